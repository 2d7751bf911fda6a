/**
 * Replaces a loop that only fills or copies consecutive elements by one `Fill` or `Copy`, which the
 * C library does many bytes at a time. Needs rotated loops with widened counters, and spoils the
 * graph's analyses.
 */
import type { Loop } from "../../ir/analysis/loops.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Func } from "../../ir/function.ts";
import { type Block, NO_VALUE, type Value } from "../../ir/ids.ts";
import { hasTrait, negateComparison, Op, Trait } from "../../ir/ops.ts";
import { sizeOf, Type } from "../../ir/types.ts";
import { AliasAnalysis, Location } from "../analysis/alias.ts";
import { isVolatile } from "../analysis/effects.ts";
import { countUses } from "../analysis/uses.ts";
import type { FunctionContext } from "../context.ts";
import { smallRight } from "../simplify/rule.ts";
import { stepOf } from "./shape.ts";

export function replaceLoopIdioms(context: FunctionContext): boolean {
  const { module, fn, graph, options } = context;
  // The C library's own `memset` must not become a call to itself.
  if (options.isFreestanding || /^mem(set|cpy|move)$/.test(module.globals[fn.global].name))
    return false;
  const idioms: Idiom[] = [];
  for (const loop of graph.loops().innermostFirst) {
    const idiom = loop.size === 1 ? new Idiom(context, loop) : null;
    if (idiom?.matches()) idioms.push(idiom);
  }
  if (idioms.length === 0) return false;
  const uses = countUses(fn, graph.blocks());
  const usable = idioms.filter((idiom) => idiom.keepsItsValues(uses));
  for (const idiom of usable) idiom.replace();
  return usable.length > 0;
}

/** A loop of one block: `do place[i] = value; while (++i < bound)`. */
class Idiom {
  private readonly context: FunctionContext;
  private readonly fn: Func;
  private readonly builder: Builder;
  private readonly loop: Loop;
  private readonly block: Block;
  private store = NO_VALUE;
  private load = NO_VALUE;
  private counter = NO_VALUE;
  private bound = NO_VALUE;
  /** The comparison of the stepped counter with the bound under which the loop goes on. */
  private test = Op.Nop;

  constructor(context: FunctionContext, loop: Loop) {
    this.context = context;
    this.fn = context.fn;
    this.builder = context.builder;
    this.loop = loop;
    this.block = loop.header;
  }

  matches(): boolean {
    const { fn } = this;
    if (!this.findAccesses() || !this.findTest() || !this.isSequential(this.store)) return false;
    const value = fn.second(this.store);
    if (this.load === NO_VALUE)
      return this.isInvariant(value) && repeatedByte(fn, value) !== NO_VALUE;
    const aliases = new AliasAnalysis(this.context);
    const source = aliases.locate(this.load, new Location());
    const destination = aliases.locate(this.store, new Location());
    return (
      value === this.load &&
      this.isSequential(this.load) &&
      this.isInvariant(source.object) &&
      this.isInvariant(destination.object) &&
      !aliases.mayBeSame(source.object, destination.object)
    );
  }

  /** Whether nothing after the loop uses what it computes. */
  keepsItsValues(uses: Int32Array): boolean {
    const { fn, block } = this;
    const own = fn.parameters(block);
    const used = fn.edgeArguments(this.loop.backEdges[0]);
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      own.push(inst);
      for (let index = 0; index < fn.operandCount(inst); index++)
        used.push(fn.operand(inst, index));
    }
    const usesInside = used.filter((value) => !this.isInvariant(value)).length;
    return own.reduce((sum, value) => sum + uses[value], 0) === usesInside;
  }

  /** Makes the loop's first trip do all the work, and leave. */
  replace(): void {
    const { fn, builder, store, load } = this;
    builder.at(store);
    const size = sizeOf(fn.type(fn.second(store)), fn.target);
    const bytes = builder.withConstant(Op.Mul, this.tripCount(), size);
    const addressOf = (access: Value): Value =>
      builder.offset(fn.first(access), fn.immediate(access));
    const source = load === NO_VALUE ? repeatedByte(fn, fn.second(store)) : addressOf(load);
    builder.emit(load === NO_VALUE ? Op.Fill : Op.Copy, Type.Void, addressOf(store), source, bytes);
    fn.remove(store);
    fn.keepOnlyEdge(fn.edge(this.block, 1 - fn.edgeIndex(this.loop.backEdges[0])));
  }

  private tripCount(): Value {
    const { fn, builder, bound, test } = this;
    const start = builder.convert(Op.Truncate, fn.type(bound), this.counter);
    const distance = builder.resize(builder.word, builder.binary(Op.Sub, bound, start), false);
    const isInclusive = test === Op.SLe || test === Op.ULe;
    const trips = isInclusive ? builder.withConstant(Op.Add, distance, 1) : distance;
    // The test comes last, so the loop runs once even if it starts past its bound.
    const once = fn.integer(builder.word, 1);
    return test === Op.Ne ? trips : builder.select(builder.binary(test, start, bound), trips, once);
  }

  private findAccesses(): boolean {
    const { fn } = this;
    const end = fn.terminator(this.block);
    for (let inst = fn.firstInstruction(this.block); inst !== end; inst = fn.next(inst)) {
      const op = fn.op(inst);
      if (hasTrait(op, Trait.Pure)) continue;
      if (isVolatile(fn, inst) || this.store !== NO_VALUE) return false;
      if (op === Op.Store) this.store = inst;
      else if (op === Op.Load && this.load === NO_VALUE) this.load = inst;
      else return false;
    }
    return this.store !== NO_VALUE;
  }

  private findTest(): boolean {
    const { fn, loop } = this;
    const branch = fn.terminator(this.block);
    const condition = fn.first(branch);
    if (fn.op(branch) !== Op.Branch || fn.op(condition) < Op.Eq || fn.op(condition) > Op.ULe)
      return false;
    const goesOn = fn.edgeIndex(loop.backEdges[0]) === 0;
    this.test = goesOn ? fn.op(condition) : negateComparison(fn.op(condition));
    const tested = fn.first(condition);
    const step = fn.op(tested) === Op.Truncate ? fn.first(tested) : tested;
    if (smallRight(fn, step, Op.Add) !== 1 || stepOf(fn, loop, fn.first(step)) !== step)
      return false;
    this.counter = fn.first(step);
    this.bound = fn.second(condition);
    const rises = [Op.Ne, Op.SLt, Op.SLe, Op.ULt, Op.ULe].includes(this.test);
    return (
      rises &&
      loop.backEdges.length === 1 &&
      fn.type(tested) >= Type.I32 &&
      this.isInvariant(this.bound)
    );
  }

  /** Whether each trip accesses the element after the last one's. */
  private isSequential(access: Value): boolean {
    const { fn } = this;
    const size = sizeOf(fn.type(access === this.load ? access : fn.second(access)), fn.target);
    const address = fn.first(access);
    if (fn.op(address) === Op.Parameter && !this.isInvariant(address)) {
      const next = fn.edgeArgument(this.loop.backEdges[0], fn.immediate(address));
      return smallRight(fn, next, Op.PtrAdd) === size && fn.first(next) === address;
    }
    if (fn.op(address) !== Op.PtrAdd || !this.isInvariant(fn.first(address))) return false;
    const index = fn.second(address);
    const isScaled = 2 ** smallRight(fn, index, Op.Shl) === size;
    const step = stepOf(fn, this.loop, isScaled ? fn.first(index) : index);
    return step !== NO_VALUE && fn.low(fn.second(step)) === (isScaled ? 1 : size);
  }

  private isInvariant(value: Value): boolean {
    return this.fn.blockOf(value) !== this.block;
  }
}

/** The `i8` that every byte of the value equals, if there is one. */
function repeatedByte(fn: Func, value: Value): Value {
  if (fn.type(value) === Type.I8) return value;
  if (fn.op(value) !== Op.Integer && fn.op(value) !== Op.Float) return NO_VALUE;
  const byte = fn.low(value) & 255;
  const word = Math.imul(byte, 0x01010101);
  return value === fn.fromWords(fn.type(value), word, word) ? fn.integer(Type.I8, byte) : NO_VALUE;
}
