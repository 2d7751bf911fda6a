/** A loop of one block that counts up by one to a bound: `do ... while (++i < bound)`. */
import type { Loop } from "../../ir/analysis/loops.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Func } from "../../ir/function.ts";
import { type Block, type Edge, NO_VALUE, type Value } from "../../ir/ids.ts";
import { isIntegerComparison, negateComparison, Op } from "../../ir/ops.ts";
import { sizeOf, Type } from "../../ir/types.ts";
import { accessedType } from "../analysis/effects.ts";
import { smallRight } from "../simplify/rule.ts";

const RISING = [Op.Ne, Op.SLt, Op.SLe, Op.ULt, Op.ULe];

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
  /** The parameter that is tested, after it is stepped. */
  readonly counter: Value;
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
    const tested = fn.first(condition);
    this.test =
      fn.edgeIndex(backEdge) === 0 ? fn.op(condition) : negateComparison(fn.op(condition));
    this.tested = fn.op(tested) === Op.Truncate ? fn.first(tested) : tested;
    this.bound = fn.second(condition);
    this.counter = fn.op(this.tested) === Op.Add ? fn.first(this.tested) : NO_VALUE;
  }

  isCounted(): boolean {
    return (
      this.strideOf(this.counter) === 1 &&
      this.nextOf(this.counter) === this.tested &&
      RISING.includes(this.test) &&
      this.fn.type(this.bound) >= Type.I32 &&
      this.fn.type(this.bound) <= Type.I64 &&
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

  /** How many trips there are from the one on which the counter is `first`, as a word. */
  tripCount(builder: Builder, first: Value): Value {
    const { fn, bound, test } = this;
    const start = builder.convert(Op.Truncate, fn.type(bound), first);
    const distance = builder.resize(builder.word, builder.binary(Op.Sub, bound, start), false);
    const isInclusive = test === Op.SLe || test === Op.ULe;
    const trips = isInclusive ? builder.withConstant(Op.Add, distance, 1) : distance;
    // The test comes last, so the loop runs once even if it starts past its bound.
    const once = fn.integer(builder.word, 1);
    return test === Op.Ne ? trips : builder.select(builder.binary(test, start, bound), trips, once);
  }
}
