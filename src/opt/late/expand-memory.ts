/**
 * Turns `Copy` and `Fill` into loads and stores where they are short, and into calls to the C
 * library where they are not, and drops `Forget`. Leaves the graph as it is.
 */
import { Access } from "../../ir/access.ts";
import type { Builder } from "../../ir/builder.ts";
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import { GlobalKind, type Module } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { scalarSignature } from "../../ir/signature.ts";
import { integerOfSize, Type, widestAccess } from "../../ir/types.ts";
import type { FunctionContext } from "../context.ts";
import { repeatByte } from "../transform/pieces.ts";

const MOST_ACCESSES = 8;
const MOST_ACCESSES_FOR_SIZE = 2;

/** Declares what the pass may call, while the module can still be changed. */
export function declareMemoryFunctions(module: Module): void {
  module.declare("memcpy", GlobalKind.Function);
  module.declare("memset", GlobalKind.Function);
}

export function expandMemory({ module, fn, graph, builder, options }: FunctionContext): boolean {
  const longest =
    (options.forSize ? MOST_ACCESSES_FOR_SIZE : MOST_ACCESSES) * widestAccess(fn.target);
  let changed = false;
  for (const block of graph.blocks()) {
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      const op = fn.op(inst);
      if (op === Op.Copy || op === Op.Fill) {
        const size = fn.third(inst);
        const isShort = fn.isSmallInteger(size) && fn.low(size) >>> 0 <= longest;
        if (isShort) expand(builder.at(inst), inst, fn.low(size));
        else callLibrary(module, builder.at(inst), inst);
        changed = true;
      } else if (op !== Op.Forget) {
        continue;
      }
      fn.remove(inst);
    }
  }
  return changed;
}

function expand(builder: Builder, inst: Value, size: number): void {
  const { fn } = builder;
  const access = fn.flags(inst) & Access.Volatile;
  for (let offset = 0; offset < size; ) {
    // Where it costs nothing, a ragged end is one access that overlaps the one before.
    let width = Math.min(widestAccess(fn.target), 1 << (32 - Math.clz32(size - offset - 1)));
    if (width > (fn.target.hasFastUnaligned ? size : size - offset)) width /= 2;
    offset = Math.min(offset, size - width);
    const type = width === 16 ? Type.I8x16 : integerOfSize(width);
    const value =
      fn.op(inst) === Op.Fill
        ? repeatByte(builder, fn.second(inst), type)
        : builder.load(type, fn.second(inst), offset, access);
    builder.store(fn.first(inst), value, offset, access);
    offset += width;
  }
}

function callLibrary(module: Module, builder: Builder, inst: Value): void {
  const { fn } = builder;
  const isFill = fn.op(inst) === Op.Fill;
  const callee = module.declare(isFill ? "memset" : "memcpy", GlobalKind.Function);
  const source = isFill
    ? builder.convert(Op.ZeroExtend, Type.I32, fn.second(inst))
    : fn.second(inst);
  const signature = scalarSignature([Type.Ptr, fn.type(source), builder.word], Type.Void);
  builder.call(fn.globalAddress(callee.id), signature, [fn.first(inst), source, fn.third(inst)]);
}
