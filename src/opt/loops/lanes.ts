/**
 * Computes a loop's values for several trips at once, one trip in each lane of a vector. All lanes
 * have one width. A wider integer is held cut to that width, which is enough for the operations
 * whose low bits depend only on low bits: so C's promotion of `char` and `short` costs nothing.
 *
 * Only operations that every vector unit has are used, since legalisation is already past.
 */
import type { Builder } from "../../ir/builder.ts";
import type { Func } from "../../ir/function.ts";
import type { Value } from "../../ir/ids.ts";
import { isFloatComparison, isIntegerComparison, Op } from "../../ir/ops.ts";
import {
  integerOfSize,
  isFloat,
  isVector,
  laneCount,
  sizeOf,
  Type,
  vectorOf,
} from "../../ir/types.ts";
import { isExtension, smallRight } from "../simplify/rule.ts";
import type { CountedLoop } from "./counted.ts";

export class Lanes {
  /** The vectors of loads and of reductions, which the caller gives, and of all made from them. */
  readonly vectors = new Map<Value, Value>();
  private readonly isPossible = new Set<Value>();
  private readonly fn: Func;
  private readonly loop: CountedLoop;
  private readonly size: number;
  private readonly integer: Type;

  constructor(fn: Func, loop: CountedLoop, size: number) {
    this.fn = fn;
    this.loop = loop;
    this.size = size;
    this.integer = integerOfSize(size);
  }

  /** The vector that holds values of the type. */
  typeFor(scalar: Type): Type {
    return vectorOf(isFloat(scalar) ? scalar : this.integer);
  }

  /** Notes whether a value can have a vector. Call it on the loop's values in their order. */
  consider(value: Value, isGiven: boolean): void {
    if (this.fits(value) && (isGiven || this.canCompute(value))) this.isPossible.add(value);
  }

  has(value: Value): boolean {
    return this.loop.isInvariant(value) ? this.fits(value) : this.isPossible.has(value);
  }

  /**
   * The vector of a value that `has` one. `outside` builds before the loop, and `scalarOf` gives a
   * counter's value in the first lane. The recursion is bounded by the size of the loop.
   */
  get(value: Value, inside: Builder, outside: Builder, scalarOf: (counter: Value) => Value): Value {
    const { fn, loop } = this;
    const known = this.vectors.get(value);
    if (known !== undefined) return known;
    const operand = (index: number, of = value): Value =>
      this.get(fn.operand(of, index), inside, outside, scalarOf);
    const op = fn.op(value);
    const type = this.typeFor(fn.type(value));
    let vector: Value;
    if (loop.isInvariant(value)) {
      vector = this.splat(outside, value);
    } else if (op === Op.Parameter) {
      vector = inside.binary(
        Op.Add,
        this.splat(inside, scalarOf(value)),
        this.ramp(loop.strideOf(value)),
      );
    } else if (op === Op.Truncate || isExtension(op)) {
      vector = operand(0);
    } else if (op >= Op.Shl && op <= Op.AShr) {
      vector = inside.binary(op, operand(0), fn.second(value));
    } else if (op === Op.Select) {
      const test = fn.first(value);
      const mask = inside.binary(fn.op(test), operand(0, test), operand(1, test));
      const [yes, no] = [1, 2].map((index) =>
        inside.convert(Op.Bitcast, fn.type(mask), operand(index)),
      );
      const change = inside.binary(Op.And, inside.binary(Op.Xor, yes, no), mask);
      vector = inside.convert(Op.Bitcast, type, inside.binary(Op.Xor, no, change));
    } else {
      vector =
        fn.operandCount(value) === 1
          ? inside.emit(op, type, operand(0))
          : inside.binary(op, operand(0), operand(1));
    }
    this.vectors.set(value, vector);
    return vector;
  }

  private canCompute(value: Value): boolean {
    const { fn, size } = this;
    const op = fn.op(value);
    if (op === Op.Parameter) return !Number.isNaN(this.loop.strideOf(value));
    const hasOperands = (inst: Value, start = 0): boolean =>
      [0, 1, 2]
        .slice(start, fn.operandCount(inst))
        .every((index) => this.has(fn.operand(inst, index)));
    if (op === Op.Select) {
      const test = fn.first(value);
      const compares =
        isFloatComparison(fn.op(test)) || (isIntegerComparison(fn.op(test)) && size < 8);
      return compares && this.isExact(fn.first(test)) && hasOperands(test) && hasOperands(value, 1);
    }
    if (op >= Op.Shl && op <= Op.AShr) {
      const isPlain =
        size > 1 &&
        smallRight(fn, value, op) >>> 0 < size * 8 &&
        fn.isSmallInteger(fn.second(value));
      const keepsMeaning = op === Op.Shl || (this.isExact(value) && (op === Op.LShr || size < 8));
      return isPlain && keepsMeaning && this.has(fn.first(value));
    }
    if (op === Op.SignedToFloat || op === Op.FloatToSigned) {
      return (
        size === 4 && this.isExact(value) && this.isExact(fn.first(value)) && hasOperands(value)
      );
    }
    const isLanewise =
      op === Op.Add ||
      op === Op.Sub ||
      op === Op.Neg ||
      op === Op.Not ||
      op === Op.Truncate ||
      (op === Op.Mul && (size === 2 || size === 4)) ||
      (op >= Op.And && op <= Op.Xor) ||
      (op >= Op.FAdd && op <= Op.FSqrt) ||
      isExtension(op);
    return isLanewise && hasOperands(value);
  }

  private fits(value: Value): boolean {
    const type = this.fn.type(value);
    if (type === Type.Void || type === Type.Ptr || isVector(type)) return false;
    return isFloat(type) ? this.isExact(value) : type >= this.integer;
  }

  private isExact(value: Value): boolean {
    return sizeOf(this.fn.type(value), this.fn.target) === this.size;
  }

  private splat(builder: Builder, scalar: Value): Value {
    const type = this.fn.type(scalar);
    const lane = isFloat(type) ? scalar : builder.convert(Op.Truncate, this.integer, scalar);
    return builder.emit(Op.Splat, this.typeFor(type), lane);
  }

  /** Zero in the first lane, and `stride` more in each that follows. */
  private ramp(stride: number): Value {
    const type = vectorOf(this.integer);
    let bits = 0n;
    for (let lane = laneCount(type) - 1; lane >= 0; lane--) {
      bits = (bits << BigInt(this.size * 8)) | BigInt.asUintN(this.size * 8, BigInt(lane * stride));
    }
    return this.fn.fromBits(type, bits);
  }
}
