/**
 * Joins stores of constants to neighbouring bytes into wider ones, as when a struct is set up a
 * member at a time. Leaves the graph as it is.
 */
import type { Builder } from "../../ir/builder.ts";
import type { Func } from "../../ir/function.ts";
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import { hasTrait, Op, Trait } from "../../ir/ops.ts";
import { integerOfSize, sizeOf, Type, widestAccess } from "../../ir/types.ts";
import { isVolatile } from "../analysis/effects.ts";
import type { FunctionContext } from "../context.ts";

const LONGEST_RUN = 32;

export function mergeStores({ fn, graph, builder }: FunctionContext): boolean {
  let changed = false;
  // Constant stores through one pointer, with nothing between them that could touch their bytes.
  const run: Value[] = [];
  for (const block of graph.blocks()) {
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      const op = fn.op(inst);
      if (hasTrait(op, Trait.Pure)) continue;
      const isStore = op === Op.Store && !isVolatile(fn, inst);
      if (run.length > 0 && (!isStore || !staysApart(fn, run, inst))) {
        if (run.length > 1 && mergeRun(builder, run)) changed = true;
        run.length = 0;
      }
      if (isStore && fn.op(fn.second(inst)) === Op.Integer) run.push(inst);
    }
  }
  return changed;
}

function sizeStored(fn: Func, store: Value): number {
  return sizeOf(fn.type(fn.second(store)), fn.target);
}

function staysApart(fn: Func, run: readonly Value[], store: Value): boolean {
  if (fn.first(store) !== fn.first(run[0]) || run.length === LONGEST_RUN) return false;
  const start = fn.immediate(store);
  const end = start + sizeStored(fn, store);
  return run.every(
    (other) => fn.immediate(other) >= end || fn.immediate(other) + sizeStored(fn, other) <= start,
  );
}

function mergeRun(builder: Builder, run: Value[]): boolean {
  const { fn } = builder;
  const address = fn.first(run[0]);
  builder.at(fn.next(run[run.length - 1]));
  run.sort((a, b) => fn.immediate(a) - fn.immediate(b));
  const widest = widestAccess(fn.target);
  let changed = false;
  for (let start = 0; start < run.length; ) {
    const offset = fn.immediate(run[start]);
    let merged = NO_VALUE;
    let stop = start + 1;
    let size = 0;
    let bits = 0n;
    for (let index = start; index < run.length && size < widest; index++) {
      if (fn.immediate(run[index]) !== offset + size) break;
      bits |= fn.bits(fn.second(run[index])) << BigInt(size * 8);
      size += sizeStored(fn, run[index]);
      // A wide constant that needs an instruction of its own saves nothing over two stores.
      const isCheap =
        size <= 4 || (size === 8 && (index > start + 1 || bits < 1n << 31n)) || bits === 0n;
      if (index === start || !isCheap || (size & (size - 1)) !== 0) continue;
      if (size > widest || (!fn.target.hasFastUnaligned && offset % size !== 0)) break;
      merged = fn.fromBits(size === 16 ? Type.I8x16 : integerOfSize(size), bits);
      stop = index + 1;
    }
    if (merged !== NO_VALUE) {
      builder.store(address, merged, offset);
      for (const store of run.slice(start, stop)) fn.remove(store);
      changed = true;
    }
    start = stop;
  }
  return changed;
}
