/** A loop of one block that counts to a bound: `do ... while (++i < bound)`. */
import type { Loop } from "../../ir/analysis/loops.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Func } from "../../ir/function.ts";
import type { Block, Edge, Value } from "../../ir/ids.ts";
import { isIntegerComparison, mirrorComparison, negateComparison, Op } from "../../ir/ops.ts";
import { sizeOf, Type } from "../../ir/types.ts";
import { accessedType } from "../analysis/effects.ts";
import { cannotWrap, smallRight } from "../simplify/rule.ts";

const RISING = [Op.SLt, Op.SLe, Op.ULt, Op.ULe];
const FALLING = [Op.SGt, Op.SGe, Op.UGt, Op.UGe];
const INCLUSIVE = [Op.SLe, Op.ULe, Op.SGe, Op.UGe];
const LONGEST_STRIDE = 64;

export function asCountedLoop(fn: Func, loop: Loop): CountedLoop | null {
  const branch = fn.terminator(loop.header);
  if (loop.size !== 1 || loop.backEdges.length !== 1 || fn.op(branch) !== Op.Branch) return null;
  if (!isIntegerComparison(fn.op(fn.first(branch)))) return null;
  const counted = new CountedLoop(fn, loop.backEdges[0]);
  return counted.isCounted() ? counted : null;
}

export class CountedLoop {
  readonly block: Block;
  readonly backEdge: Edge;
  /** The parameter that is tested, an integer or a pointer, before or after it is stepped. */
  readonly counter: Value;
  readonly stride: number;
  private readonly fn: Func;
  private readonly tested: Value;
  private readonly bound: Value;
  /** The comparison under which the loop goes on. */
  private readonly test: Op;

  constructor(fn: Func, backEdge: Edge) {
    this.fn = fn;
    this.backEdge = backEdge;
    this.block = fn.edgeTarget(backEdge);
    const condition = fn.first(fn.terminator(this.block));
    const isMirrored = this.isInvariant(fn.first(condition));
    const op = isMirrored ? mirrorComparison(fn.op(condition)) : fn.op(condition);
    const tested = fn.operand(condition, isMirrored ? 1 : 0);
    this.test = fn.edgeIndex(backEdge) === 0 ? op : negateComparison(op);
    this.tested = fn.op(tested) === Op.Truncate ? fn.first(tested) : tested;
    this.bound = fn.operand(condition, isMirrored ? 0 : 1);
    const isStep = fn.op(this.tested) === Op.Add || fn.op(this.tested) === Op.PtrAdd;
    this.counter = isStep ? fn.first(this.tested) : this.tested;
    this.stride = this.strideOf(this.counter);
  }

  isCounted(): boolean {
    const { fn, counter, stride, test } = this;
    const size = Math.abs(stride);
    if (!(size > 0 && size <= LONGEST_STRIDE) || (size & (size - 1)) !== 0) return false;
    const next = this.nextOf(counter);
    const type = fn.type(this.bound);
    return (
      (this.tested === counter || this.tested === next) &&
      (test === Op.Ne || (stride > 0 ? RISING : FALLING).includes(test)) &&
      // A longer stride could wrap round past the bound.
      (size === 1 || type === Type.Ptr || cannotWrap(fn, next)) &&
      (type === Type.I32 || type === Type.I64 || type === Type.Ptr) &&
      // The distance to the bound must fit a word, as the number of trips through memory does.
      (size === 1 || sizeOf(type, fn.target) <= fn.target.pointerSize) &&
      this.isInvariant(this.bound)
    );
  }

  isInvariant(value: Value): boolean {
    return this.fn.blockOf(value) !== this.block;
  }

  /** A parameter's value on the next trip. */
  nextOf(parameter: Value): Value {
    return this.fn.edgeArgument(this.backEdge, this.fn.immediate(parameter));
  }

  /** The constant that each trip adds to the value, if it is a parameter that has one; else NaN. */
  strideOf(value: Value): number {
    const { fn } = this;
    if (fn.op(value) !== Op.Parameter || this.isInvariant(value)) return Number.NaN;
    const next = this.nextOf(value);
    const stride = smallRight(fn, next, fn.type(value) === Type.Ptr ? Op.PtrAdd : Op.Add);
    return !Number.isNaN(stride) && fn.first(next) === value ? stride : Number.NaN;
  }

  /** Whether each trip's load or store is of the element after the last trip's. */
  isSequential(access: Value): boolean {
    const { fn } = this;
    const size = sizeOf(accessedType(fn, access), fn.target);
    const address = fn.first(access);
    if (fn.op(address) !== Op.PtrAdd) return this.strideOf(address) === size;
    const index = fn.second(address);
    const isScaled = 2 ** smallRight(fn, index, Op.Shl) === size;
    return (
      this.isInvariant(fn.first(address)) &&
      this.strideOf(isScaled ? fn.first(index) : index) === (isScaled ? 1 : size)
    );
  }

  /** A counter's value some number of trips, given as a word, after it was `first`. */
  advance(builder: Builder, counter: Value, first: Value, trips: Value): Value {
    const type = this.fn.type(counter);
    const count = type === Type.I64 ? builder.resize(type, trips, false) : trips;
    const change = builder.withConstant(Op.Mul, count, this.strideOf(counter));
    if (type === Type.Ptr) return builder.ptrAdd(first, change);
    return builder.binary(Op.Add, first, builder.resize(type, change, true));
  }

  /** How many trips follow the one on which the counter is `first`, as a word. */
  repeatCount(builder: Builder, first: Value): Value {
    const { fn, bound, test, stride } = this;
    const one = fn.integer(builder.word, 1);
    const stepped =
      this.tested === this.counter ? first : this.advance(builder, this.counter, first, one);
    const start = builder.convert(Op.Truncate, fn.type(bound), stepped);
    const [low, high] = (stride > 0 ? [start, bound] : [bound, start]).map((end) =>
      fn.type(end) === Type.Ptr ? builder.convert(Op.Bitcast, builder.word, end) : end,
    );
    const distance = builder.resize(builder.word, builder.binary(Op.Sub, high, low), false);
    const size = Math.abs(stride);
    const slack = test === Op.Ne ? 0 : INCLUSIVE.includes(test) ? size : size - 1;
    const count = builder.withConstant(
      Op.LShr,
      builder.withConstant(Op.Add, distance, slack),
      Math.log2(size),
    );
    return test === Op.Ne
      ? count
      : builder.select(builder.binary(test, start, bound), count, fn.zero(builder.word));
  }
}
