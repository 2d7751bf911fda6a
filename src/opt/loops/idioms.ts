/**
 * Replaces a loop that only fills or copies consecutive elements by one `Fill` or `Copy`, which the
 * C library does many bytes at a time. Needs rotated loops with widened counters, and spoils the
 * graph's analyses.
 */
import type { Builder } from "../../ir/builder.ts";
import type { Func } from "../../ir/function.ts";
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import { hasTrait, Op, Trait } from "../../ir/ops.ts";
import { sizeOf, Type } from "../../ir/types.ts";
import { AliasAnalysis, objectOf } from "../analysis/alias.ts";
import { isVolatile } from "../analysis/effects.ts";
import { countUses } from "../analysis/uses.ts";
import type { FunctionContext } from "../context.ts";
import { asCountedLoop, type CountedLoop } from "./counted.ts";

export function replaceLoopIdioms(context: FunctionContext): boolean {
  const { module, fn, graph, builder, options } = context;
  // The C library's own `memset` must not become a call to itself.
  if (options.isFreestanding || /^mem(set|cpy|move)$/.test(module.globals[fn.global].name))
    return false;
  const aliases = new AliasAnalysis(context);
  const idioms: [CountedLoop, Value][] = [];
  for (const loop of graph.loops().innermostFirst) {
    const counted = asCountedLoop(fn, loop);
    const store = counted === null ? NO_VALUE : onlyStore(fn, counted);
    if (counted !== null && store !== NO_VALUE && isIdiom(fn, aliases, counted, store))
      idioms.push([counted, store]);
  }
  if (idioms.length === 0) return false;
  const uses = countUses(fn, graph.blocks());
  const usable = idioms.filter(([loop]) => keepsItsValues(fn, loop, uses));
  for (const [loop, store] of usable) replace(builder.at(store), loop, store);
  return usable.length > 0;
}

/** The loop's store, if it does nothing else but load what it stores. */
function onlyStore(fn: Func, { block }: CountedLoop): Value {
  const effects: Value[] = [];
  for (let inst = fn.firstInstruction(block); inst !== fn.terminator(block); inst = fn.next(inst)) {
    if (!hasTrait(fn.op(inst), Trait.Pure)) effects.push(inst);
  }
  const store = effects.pop() ?? NO_VALUE;
  if (fn.op(store) !== Op.Store || isVolatile(fn, store)) return NO_VALUE;
  const isItsLoad = (inst: Value): boolean =>
    inst === fn.second(store) && fn.op(inst) === Op.Load && !isVolatile(fn, inst);
  return effects.every(isItsLoad) ? store : NO_VALUE;
}

function isIdiom(fn: Func, aliases: AliasAnalysis, loop: CountedLoop, store: Value): boolean {
  const value = fn.second(store);
  if (!loop.isSequential(store)) return false;
  if (loop.isInvariant(value)) return repeatedByte(fn, value) !== NO_VALUE;
  if (fn.op(value) !== Op.Load || !loop.isSequential(value)) return false;
  const objects = [value, store].map((access) => objectOf(fn, fn.first(access)));
  return (
    objects.every((object) => loop.isInvariant(object)) &&
    !aliases.mayBeSame(objects[0], objects[1])
  );
}

/** Whether nothing after the loop uses what it computes. */
function keepsItsValues(fn: Func, loop: CountedLoop, uses: Int32Array): boolean {
  const own = fn.parameters(loop.block);
  const used = fn.edgeArguments(loop.backEdge);
  for (let inst = fn.firstInstruction(loop.block); inst !== NO_VALUE; inst = fn.next(inst)) {
    own.push(inst);
    for (let index = 0; index < fn.operandCount(inst); index++) used.push(fn.operand(inst, index));
  }
  const usesInside = used.filter((value) => !loop.isInvariant(value)).length;
  return own.reduce((sum, value) => sum + uses[value], 0) === usesInside;
}

/** Makes the loop's first trip do all the work, and leave. */
function replace(builder: Builder, loop: CountedLoop, store: Value): void {
  const { fn } = builder;
  const value = fn.second(store);
  const size = sizeOf(fn.type(value), fn.target);
  const trips = builder.withConstant(Op.Add, loop.repeatCount(builder, loop.counter), 1);
  const bytes = builder.withConstant(Op.Mul, trips, size);
  const addressOf = (access: Value): Value =>
    builder.offset(fn.first(access), fn.immediate(access));
  const isFill = loop.isInvariant(value);
  const source = isFill ? repeatedByte(fn, value) : addressOf(value);
  builder.emit(isFill ? Op.Fill : Op.Copy, Type.Void, addressOf(store), source, bytes);
  fn.remove(store);
  fn.keepOnlyEdge(fn.edge(loop.block, 1 - fn.edgeIndex(loop.backEdge)));
}

/** The `i8` that every byte of the value equals, if there is one. */
function repeatedByte(fn: Func, value: Value): Value {
  if (fn.type(value) === Type.I8) return value;
  if (fn.op(value) !== Op.Integer && fn.op(value) !== Op.Float) return NO_VALUE;
  const byte = fn.low(value) & 255;
  const word = Math.imul(byte, 0x01010101);
  return value === fn.fromWords(fn.type(value), word, word) ? fn.integer(Type.I8, byte) : NO_VALUE;
}
