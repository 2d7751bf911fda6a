/**
 * Computes a loop's values for several trips at once, one trip in each lane. A value is wanted at
 * some width, and is then held in as many vectors, its *parts*, as the trips need at that width. An
 * integer may be wanted narrower than it is, which is enough for the operations whose low bits depend
 * only on low bits: so C's promotion of `char` and `short` costs nothing.
 *
 * Double vectors work as two vectors side by side: the lower halves of a value's parts hold the first
 * half of the trips, so that no lane crosses between halves when a value changes width.
 *
 * Only operations that every vector unit has are used, since legalisation is already past.
 */
import type { Builder } from "../../ir/builder.ts";
import type { Func } from "../../ir/function.ts";
import type { Value } from "../../ir/ids.ts";
import {
  Arithmetic,
  isFloatComparison,
  isIntegerComparison,
  isPredicate,
  narrowComparison,
  Op,
} from "../../ir/ops.ts";
import { doubleOf, integerOfSize, isFloat, sizeOf, Type, vectorOf } from "../../ir/types.ts";
import { isBoolean } from "../analysis/bits.ts";
import { isExtension } from "../simplify/rule.ts";
import type { CountedLoop } from "./counted.ts";
import { Half, joinHalves, shuffleEachHalf } from "./halves.ts";
import { fitsSigned, fitsUnsigned, joined, type Range, Ranges } from "./ranges.ts";

export const VECTOR_SIZE = 16;

export type Parts = readonly Value[];

/** Where the vectors are built, and what the loop's parameters are in the first lane. */
export interface Site {
  readonly inside: Builder;
  readonly outside: Builder;
  readonly scalars: readonly Value[];
}

/** The vector whose lanes hold scalars of the type, or for an integer their low `width` bytes. */
export function vectorFor(type: Type, width: number, isDouble: boolean): Type {
  const vector = vectorOf(isFloat(type) ? type : integerOfSize(width));
  return isDouble && vector !== Type.Void ? doubleOf(vector) : vector;
}

export class Lanes {
  /** Set once a value is wanted that has no vector. What was built is then of no use. */
  hasFailed = false;
  private readonly known = new Map<number, Parts>();
  private readonly ranges: Ranges;

  /** `narrowest` is the width at which a value has one part. */
  constructor(
    private readonly fn: Func,
    private readonly loop: CountedLoop,
    private readonly narrowest: number,
    private readonly isDouble: boolean,
    private readonly site: Site,
  ) {
    this.ranges = new Ranges(fn);
  }

  /** For a load or a reduction, at its own width. */
  give(value: Value, parts: Parts): void {
    this.known.set(value * VECTOR_SIZE + this.widthOf(value), parts);
  }

  widthOf(value: Value): number {
    return sizeOf(this.fn.type(value), this.fn.target);
  }

  /** `width` is at most the value's own. The recursion is bounded by the size of the loop. */
  get(value: Value, width = this.widthOf(value)): Parts {
    const key = value * VECTOR_SIZE + width;
    const parts = this.known.get(key) ?? this.compute(value, width);
    this.known.set(key, parts);
    return parts;
  }

  private compute(value: Value, width: number): Parts {
    const { fn } = this;
    const type = fn.type(value);
    const hasLanes = vectorOf(type) !== Type.Void && width >= this.narrowest;
    if (!hasLanes || this.hasFailed) return this.fail(type, width);
    if (this.loop.isInvariant(value)) {
      const vector = this.splat(this.site.outside, value, width);
      return this.eachPart(width, () => vector);
    }
    const own = this.widthOf(value);
    const given = this.known.get(value * VECTOR_SIZE + own);
    if (given !== undefined && fn.op(value) === Op.Load)
      return this.resize(given, own, width, false);
    if (isFloat(type)) return this.computeFloat(value);
    const range = this.ranges.of(value);
    const enough = this.widthFor(range, width);
    // A small result is cheaper to widen than its operands are.
    if (enough < width && !isPredicate(fn.op(value)))
      return this.resize(this.get(value, enough), enough, width, range.low < 0);
    return this.computeInteger(value, width);
  }

  private computeInteger(value: Value, width: number): Parts {
    const { fn } = this;
    const op = fn.op(value);
    if (op === Op.Parameter) return this.parameter(value, width);
    if (op === Op.Truncate) return this.get(fn.first(value), width);
    if (isExtension(op)) {
      const from = Math.min(this.widthOf(fn.first(value)), width);
      return this.resize(this.get(fn.first(value), from), from, width, op === Op.SignExtend);
    }
    if (isPredicate(op)) return this.apply(Op.Neg, this.mask(value, width));
    if (op === Op.Select) return this.select(value, width);
    if (op >= Op.Shl && op <= Op.AShr) return this.shift(value, width);
    if (op === Op.Mul) return this.multiply(value, width);
    if (op === Op.FloatToSigned && fn.type(value) === Type.I32)
      return this.resize(this.convert(value, Type.F32), 4, width, false);
    const isLanewise =
      op === Op.Add ||
      op === Op.Sub ||
      op === Op.Neg ||
      op === Op.Not ||
      (op >= Op.And && op <= Op.Xor);
    return isLanewise ? this.lanewise(value, width) : this.fail(fn.type(value), width);
  }

  private computeFloat(value: Value): Parts {
    const { fn } = this;
    const op = fn.op(value);
    const width = this.widthOf(value);
    if (op >= Op.FAdd && op <= Op.FSqrt) return this.lanewise(value, width);
    if (op === Op.Select) return this.select(value, width);
    if (op === Op.SignedToFloat && fn.type(value) === Type.F32)
      return this.convert(value, Type.I32);
    return this.fail(fn.type(value), width);
  }

  private lanewise(value: Value, width: number): Parts {
    const { fn } = this;
    const left = this.get(fn.first(value), width);
    const right = fn.operandCount(value) === 1 ? undefined : this.get(fn.second(value), width);
    return this.apply(fn.op(value), left, right);
  }

  private convert(value: Value, from: Type): Parts {
    const { fn } = this;
    const to = this.vectorFor(fn.type(value), 4);
    if (fn.type(fn.first(value)) !== from) return this.fail(fn.type(value), 4);
    return this.get(fn.first(value)).map((part) => this.site.inside.emit(fn.op(value), to, part));
  }

  private parameter(value: Value, width: number): Parts {
    const { fn } = this;
    const own = this.widthOf(value);
    const given = this.known.get(value * VECTOR_SIZE + own);
    const stride = this.loop.strideOf(value);
    if (Number.isNaN(stride))
      return given === undefined
        ? this.fail(fn.type(value), width)
        : this.resize(given, own, width, false);
    const { inside, scalars } = this.site;
    const first = this.splat(inside, scalars[fn.immediate(value)], width);
    return this.eachPart(width, (part) =>
      inside.binary(Op.Add, first, this.ramp(stride, width, part)),
    );
  }

  /** No vector unit shifts or multiplies bytes, and few multiply the widest lanes. */
  private multiply(value: Value, width: number): Parts {
    const { fn } = this;
    if (width === 8 || this.widthOf(value) === 1) return this.fail(fn.type(value), width);
    if (width === 1) return this.resize(this.lanewise(value, 2), 2, 1, false);
    const parts = this.lanewise(value, width);
    const areShort = [0, 1].every((at) => fitsSigned(this.ranges.of(fn.operand(value, at)), 2));
    if (width === 4 && areShort && !this.hasFailed)
      for (const part of parts) fn.setFlags(part, Arithmetic.ShortOperands);
    return parts;
  }

  private shift(value: Value, width: number): Parts {
    const { fn } = this;
    const [operand, amount] = [fn.first(value), fn.second(value)];
    const own = this.widthOf(value);
    if (!this.loop.isInvariant(amount) || own === 1) return this.fail(fn.type(value), width);
    const count = fn.isSmallInteger(amount) ? fn.low(amount) >>> 0 : own * 8 - 1;
    const range = this.ranges.of(operand);
    let op = fn.op(value);
    // The bits that move down into the wanted ones must be there, or be copies of the top one.
    const holdsAll = (bytes: number): boolean =>
      fitsUnsigned(range, bytes) || (op === Op.AShr && fitsSigned(range, bytes));
    const suffices = (bytes: number): boolean =>
      count < bytes * 8 && (op === Op.Shl || width * 8 + count <= bytes * 8 || holdsAll(bytes));
    let working = Math.max(width, 2);
    while (working < own && !suffices(working)) working *= 2;
    if (op === Op.AShr && range.low >= 0) op = Op.LShr;
    if (count >= own * 8 || (op === Op.AShr && working === 8))
      return this.fail(fn.type(value), width);
    const parts = this.get(operand, working).map((part) =>
      this.site.inside.binary(op, part, amount),
    );
    return this.resize(parts, working, width, false);
  }

  private select(value: Value, width: number): Parts {
    const { fn } = this;
    const { inside } = this.site;
    const mask = this.mask(fn.first(value), width);
    const [yes, no] = [this.get(fn.second(value), width), this.get(fn.third(value), width)];
    return mask.map((chosen, part) => {
      const [one, other] = [yes, no].map((arm) =>
        inside.convert(Op.Bitcast, fn.type(chosen), arm[part]),
      );
      const change = inside.binary(Op.And, inside.binary(Op.Xor, one, other), chosen);
      return inside.convert(Op.Bitcast, fn.type(no[part]), inside.binary(Op.Xor, other, change));
    });
  }

  /** All ones in the lanes where a value that is 0 or 1 is 1. */
  private mask(condition: Value, width: number): Parts {
    const { fn } = this;
    const op = fn.op(condition);
    if (this.loop.isInvariant(condition) || !isPredicate(op)) {
      const [left, right] = [fn.first(condition), fn.second(condition)];
      const isJoined = !this.loop.isInvariant(condition) && op >= Op.And && op <= Op.Xor;
      if (isJoined && isBoolean(fn, left) && isBoolean(fn, right))
        return this.apply(op, this.mask(left, width), this.mask(right, width));
      const from = Math.min(width, this.widthOf(condition));
      return this.resize(this.apply(Op.Neg, this.get(condition, from)), from, width, true);
    }
    const [left, right] = [fn.first(condition), fn.second(condition)];
    let working = this.widthOf(left);
    let test = op;
    if (vectorOf(fn.type(left)) === Type.Void) return this.fail(Type.I32, width);
    if (isIntegerComparison(op)) {
      const both = joined(this.ranges.of(left), this.ranges.of(right));
      const enough = this.widthFor(both, working);
      if (enough < working && !fitsSigned(both, enough)) test = narrowComparison(op, Op.ZeroExtend);
      working = enough;
    }
    const exists = isFloatComparison(op) || (isIntegerComparison(op) && working < 8);
    if (!exists) return this.fail(Type.I32, width);
    const mask = this.apply(test, this.get(left, working), this.get(right, working));
    return this.resize(mask, working, width, true);
  }

  /** The least width up to `widest` that holds the range, as signed numbers or else as unsigned. */
  private widthFor(range: Range, widest: number): number {
    let width = this.narrowest;
    while (width < widest && !fitsSigned(range, width) && !fitsUnsigned(range, width)) width *= 2;
    return Math.min(width, widest);
  }

  private resize(parts: Parts, from: number, to: number, isSigned: boolean): Parts {
    if (Math.min(from, to) < this.narrowest || this.hasFailed) return this.fail(Type.I32, to);
    let resized = parts;
    for (let width = from; width < to; width *= 2)
      resized = resized.flatMap((part) => this.widened(part, width, isSigned));
    for (let width = from; width > to; width /= 2) {
      const wide = resized;
      resized = this.eachPart(width / 2, (part) =>
        this.narrowed(wide[2 * part], wide[2 * part + 1], width / 2),
      );
    }
    return resized;
  }

  /** Interleaves each half of the lanes with what goes above them. */
  private widened(vector: Value, width: number, isSigned: boolean): Value[] {
    const { fn } = this;
    const { inside } = this.site;
    const count = VECTOR_SIZE / width;
    const zero = fn.zero(fn.type(vector));
    const above = isSigned ? inside.binary(Op.SLt, vector, zero) : zero;
    return [0, count / 2].map((start) => {
      const picks = Array.from(
        { length: count },
        (_, lane) => start + (lane >> 1) + (lane & 1) * count,
      );
      return inside.convert(
        Op.Bitcast,
        this.vectorFor(Type.I32, width * 2),
        shuffleEachHalf(inside, vector, above, picks),
      );
    });
  }

  private narrowed(low: Value, high: Value, width: number): Value {
    const { inside } = this.site;
    const [left, right] = [low, high].map((half) =>
      inside.convert(Op.Bitcast, this.vectorFor(Type.I32, width), half),
    );
    return shuffleEachHalf(
      inside,
      left,
      right,
      Array.from({ length: VECTOR_SIZE / width }, (_, lane) => lane * 2),
    );
  }

  private apply(op: Op, left: Parts, right?: Parts): Parts {
    const { inside } = this.site;
    return left.map((part, index) =>
      right === undefined ? inside.unary(op, part) : inside.binary(op, part, right[index]),
    );
  }

  private splat(builder: Builder, scalar: Value, width: number): Value {
    const type = this.fn.type(scalar);
    const lane = isFloat(type)
      ? scalar
      : builder.convert(Op.Truncate, integerOfSize(width), scalar);
    return builder.emit(Op.Splat, this.vectorFor(type, width), lane);
  }

  /** How far a counter is, in each lane of a part, from its value in the very first. */
  private ramp(stride: number, width: number, part: number): Value {
    const lower = this.constantRamp(stride, width, part);
    if (!this.isDouble) return lower;
    const upper = this.constantRamp(stride, width, part + width / this.narrowest);
    return joinHalves(this.site.outside, lower, upper, Half.Lower);
  }

  private constantRamp(stride: number, width: number, part: number): Value {
    const count = VECTOR_SIZE / width;
    let bits = 0n;
    for (let lane = count - 1; lane >= 0; lane--) {
      const distance = BigInt((part * count + lane) * stride);
      bits = (bits << BigInt(width * 8)) | BigInt.asUintN(width * 8, distance);
    }
    return this.fn.fromBits(this.vectorFor(Type.I32, width), bits);
  }

  private vectorFor(type: Type, width: number): Type {
    return vectorFor(type, width, this.isDouble);
  }

  private eachPart(width: number, make: (part: number) => Value): Parts {
    return Array.from({ length: Math.max(width / this.narrowest, 1) }, (_, part) => make(part));
  }

  /** Gives stand-ins, so that the callers need not check. */
  private fail(type: Type, width: number): Parts {
    this.hasFailed = true;
    const vector = this.vectorFor(type, width) || Type.I64x2;
    return this.eachPart(width, () => this.fn.undefinedValue(vector));
  }
}
