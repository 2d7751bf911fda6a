/**
 * Induction variables. A 32-bit counter that indexes memory becomes a 64-bit one, which saves
 * extending it on every trip; and a counter times a constant or invariant becomes a second counter
 * (strength reduction). Adds preheaders.
 */
import { blocksOf, type Loop, type Loops } from "../../ir/analysis/loops.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Func } from "../../ir/function.ts";
import { type Edge, NO_VALUE, type Value } from "../../ir/ids.ts";
import { Arithmetic, isIntegerComparison, negateComparison, Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { isNonNegative } from "../analysis/bits.ts";
import type { FunctionContext } from "../context.ts";
import { cannotWrap, isExtension, smallRight } from "../simplify/rule.ts";
import { addPreheaders, enteringEdges, hasShallowLoops, stepOf } from "./shape.ts";

/** Each new counter takes a register, and an addition on every trip. */
const MOST_NEW_COUNTERS = 3;
const MOST_NEW_BASES = 6;

/** A header's parameter, and its value on the next trip. */
interface Counter {
  readonly current: Value;
  readonly next: Value;
}

export function simplifyCounters(context: FunctionContext): boolean {
  if (!hasShallowLoops(context)) return false;
  const loops = addPreheaders(context);
  let changed = false;
  for (const loop of loops.innermostFirst) {
    const counters = new LoopCounters(context, loops, loop);
    if (counters.splitIndexes()) changed = true;
    if (counters.widenAll()) changed = true;
    if (counters.reduceProducts()) changed = true;
  }
  return changed;
}

class LoopCounters {
  private readonly context: FunctionContext;
  private readonly fn: Func;
  private readonly builder: Builder;
  private readonly loops: Loops;
  private readonly loop: Loop;
  private readonly entry: Edge;

  constructor(context: FunctionContext, loops: Loops, loop: Loop) {
    this.context = context;
    this.fn = context.fn;
    this.builder = context.builder;
    this.loops = loops;
    this.loop = loop;
    [this.entry] = enteringEdges(this.fn, loops, loop);
  }

  /** Moves the part of an index that the loop does not change into the base: `a[i * n + j]`. */
  splitIndexes(): boolean {
    const { fn, loop, builder } = this;
    let count = 0;
    for (const block of loop.children.length === 0 ? loop.ownBlocks : []) {
      for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
        if (
          fn.op(inst) !== Op.PtrAdd ||
          !this.isInvariant(fn.first(inst)) ||
          count === MOST_NEW_BASES
        )
          continue;
        const shift = smallRight(fn, fn.second(inst), Op.Shl) || 0;
        const index = shift > 0 ? fn.first(fn.second(inst)) : fn.second(inst);
        const sum = fn.op(index) === Op.SignExtend ? fn.first(index) : index;
        const isDifference = fn.op(sum) === Op.Sub;
        if ((fn.op(sum) !== Op.Add && !isDifference) || (sum !== index && !cannotWrap(fn, sum)))
          continue;
        const side = !isDifference && this.isInvariant(fn.first(sum)) ? 0 : 1;
        const [fixed, varying] = [fn.operand(sum, side), fn.operand(sum, 1 - side)];
        if (!this.isInvariant(fixed) || fn.isConstant(fixed) || this.isInvariant(varying)) continue;
        const scaled = (value: Value): Value =>
          builder.withConstant(Op.Shl, this.extended(value), shift);
        this.inPreheader();
        const distance = isDifference ? builder.unary(Op.Neg, scaled(fixed)) : scaled(fixed);
        fn.setOperand(inst, 0, builder.ptrAdd(fn.first(inst), distance));
        builder.at(inst);
        fn.setOperand(inst, 1, scaled(varying));
        count++;
      }
    }
    return count > 0;
  }

  widenAll(): boolean {
    const { fn } = this;
    const isNarrowCounter = (parameter: Value): boolean => this.safeExtension(parameter) !== Op.Nop;
    if (this.builder.word !== Type.I64 || !fn.parameters(this.loop.header).some(isNarrowCounter)) {
      return false;
    }
    const extensions = new Map<Value, Value[]>();
    for (const block of blocksOf(this.loop)) {
      for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
        if (!isExtension(fn.op(inst)) || fn.type(inst) !== Type.I64) continue;
        const counter = this.counterBehind(fn.first(inst));
        if (counter === null || !isNarrowCounter(counter.current)) continue;
        if (fn.op(inst) !== this.safeExtension(counter.current) && !this.staysNonNegative(counter))
          continue;
        if (extensions.get(counter.current)?.push(inst) === undefined) {
          extensions.set(counter.current, [inst]);
        }
      }
    }
    for (const [parameter, users] of extensions) this.widen(parameter, users);
    return extensions.size > 0;
  }

  reduceProducts(): boolean {
    const { fn, loop } = this;
    const dominators = this.context.graph.dominators();
    let count = 0;
    for (const block of loop.ownBlocks) {
      if (!dominators.dominates(block, fn.edgeSource(loop.backEdges[0]))) continue;
      for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
        if (fn.op(inst) !== Op.Mul || fn.type(inst) > Type.I64 || count === MOST_NEW_COUNTERS)
          continue;
        const factorIndex = this.isInvariant(fn.second(inst)) ? 1 : 0;
        const factor = fn.operand(inst, factorIndex);
        const varying = fn.operand(inst, 1 - factorIndex);
        const step = stepOf(fn, loop, varying);
        if (step === NO_VALUE || !this.isInvariant(factor)) continue;
        const builder = this.inPreheader();
        const start = builder.binary(Op.Mul, this.startOf(varying), factor);
        const stride = builder.binary(Op.Mul, factor, fn.second(step));
        fn.replace(inst, this.addCounter(start, stride, step, Arithmetic.Wraps).current);
        count++;
      }
    }
    return count > 0;
  }

  private isInvariant(value: Value): boolean {
    return !this.loops.contains(this.loop, this.fn.blockOf(value));
  }

  /** A signed value as a word, with a counter's product done at that width, where it can be reduced. */
  private extended(value: Value): Value {
    const { fn, builder } = this;
    const widen = (narrow: Value): Value => builder.convert(Op.SignExtend, builder.word, narrow);
    if (fn.op(value) !== Op.Mul || !cannotWrap(fn, value) || this.isInvariant(value))
      return widen(value);
    const side = this.isInvariant(fn.first(value)) ? 0 : 1;
    if (!this.isInvariant(fn.operand(value, side))) return widen(value);
    const counter = widen(fn.operand(value, 1 - side));
    const product = builder.binary(Op.Mul, counter, counter);
    this.inPreheader();
    fn.setOperand(product, 1, widen(fn.operand(value, side)));
    builder.at(fn.next(product));
    return product;
  }

  /** The counter whose current or next value this is. */
  private counterBehind(value: Value): Counter | null {
    const { fn } = this;
    const current = fn.op(value) === Op.Add ? fn.first(value) : value;
    const next = stepOf(fn, this.loop, current);
    return next !== NO_VALUE && (value === current || value === next) ? { current, next } : null;
  }

  private staysNonNegative({ current, next }: Counter): boolean {
    const rises = this.fn.low(this.fn.second(next)) > 0;
    return (
      rises &&
      this.safeExtension(current) === Op.SignExtend &&
      isNonNegative(this.fn, this.startOf(current))
    );
  }

  /** For a 32-bit counter that never wraps as a signed or as an unsigned number, that extension. */
  private safeExtension(parameter: Value): Op {
    const { fn, loop } = this;
    const step = fn.type(parameter) === Type.I32 ? stepOf(fn, loop, parameter) : NO_VALUE;
    if (step === NO_VALUE || cannotWrap(fn, step))
      return step === NO_VALUE ? Op.Nop : Op.SignExtend;
    // One that starts low and goes on only while it is less than something has room for one more.
    const start = this.startOf(parameter);
    const [backEdge] = loop.backEdges;
    const branch = fn.terminator(fn.edgeSource(backEdge));
    const startsLow = fn.isSmallInteger(start) && fn.low(start) >>> 30 === 0;
    if (!startsLow || !fn.isInteger(fn.second(step), 1) || loop.backEdges.length > 1) return Op.Nop;
    const test = fn.op(branch) === Op.Branch ? fn.first(branch) : NO_VALUE;
    if (!isIntegerComparison(fn.op(test)) || fn.first(test) !== step) return Op.Nop;
    const goesOn = fn.edgeIndex(backEdge) === 0 ? fn.op(test) : negateComparison(fn.op(test));
    return goesOn === Op.SLt ? Op.SignExtend : goesOn === Op.ULt ? Op.ZeroExtend : Op.Nop;
  }

  private widen(parameter: Value, extensions: readonly Value[]): void {
    const { fn, builder } = this;
    const step = stepOf(fn, this.loop, parameter);
    const extension = this.safeExtension(parameter);
    const narrowed = (value: Value): Value =>
      builder.emit(
        Op.Truncate,
        Type.I32,
        value,
        NO_VALUE,
        0,
        extension === Op.SignExtend ? Arithmetic.NoSignedWrap : Arithmetic.Wraps,
      );
    const start = this.inPreheader().convert(extension, Type.I64, this.startOf(parameter));
    const stride = fn.integer(Type.I64, fn.low(fn.second(step)));
    const wide = this.addCounter(start, stride, step, Arithmetic.NoSignedWrap);
    for (const inst of extensions)
      fn.replace(inst, fn.first(inst) === step ? wide.next : wide.current);
    builder.at(step);
    fn.replace(step, narrowed(wide.next));
    builder.at(fn.firstInstruction(this.loop.header));
    fn.removeParameter(parameter, narrowed(wide.current));
  }

  private addCounter(start: Value, stride: Value, beside: Value, flags: Arithmetic): Counter {
    const { fn } = this;
    const current = fn.addParameter(this.loop.header, fn.type(start));
    const next = this.builder.at(beside).binary(Op.Add, current, stride, flags);
    fn.addEdgeArgument(this.entry, start);
    for (const edge of this.loop.backEdges) fn.addEdgeArgument(edge, next);
    return { current, next };
  }

  private startOf(parameter: Value): Value {
    return this.fn.edgeArgument(this.entry, this.fn.immediate(parameter));
  }

  private inPreheader(): Builder {
    return this.builder.at(this.fn.terminator(this.fn.edgeSource(this.entry)));
  }
}
