/**
 * Splits every `i128` into two `i64` halves, and on a CPU without vector registers, every vector
 * and `f128` too. Signatures, division, and all arithmetic on floats and lanes must have been
 * rewritten already. Blocks are taken in any order: a half that is needed before its value is
 * reached gets a placeholder, which later becomes an alias.
 */
import { Builder } from "../../ir/builder.ts";
import type { Func } from "../../ir/function.ts";
import { type Block, NO_VALUE, type Value } from "../../ir/ids.ts";
import { isIntegerComparison, OPS, Op } from "../../ir/ops.ts";
import { bitWidth, integerOfSize, isVector, laneType, Type } from "../../ir/types.ts";
import { QuernError } from "../../source/error.ts";

type Halves = readonly [low: Value, high: Value];

export function splitWideIntegers(fn: Func): void {
  for (let value = 1 as Value; value < fn.valueCount; value++) {
    if (!isWide(fn, value)) continue;
    new Splitter(fn).run();
    return;
  }
}

function isWide(fn: Func, value: Value): boolean {
  const type = fn.type(value);
  return type === Type.I128 || (!fn.target.hasVectors && (type === Type.F128 || isVector(type)));
}

class Splitter {
  private readonly fn: Func;
  private readonly builder: Builder;
  private readonly placeholders = new Map<Value, Halves>();

  constructor(fn: Func) {
    this.fn = fn;
    this.builder = new Builder(fn);
  }

  run(): void {
    const { fn } = this;
    // Nothing wide is removed until the end, because its users still ask for its type.
    const finished: Value[] = [];
    for (let block = 0 as Block; block < fn.blockCount; block++) {
      for (const parameter of fn.parameters(block)) {
        if (!isWide(fn, parameter)) continue;
        this.splitParameter(block, parameter);
        finished.push(parameter);
      }
      for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
        this.builder.at(inst);
        if (!isWide(fn, inst)) {
          this.rewriteUser(inst);
        } else {
          this.define(inst, this.split(inst));
          finished.push(inst);
        }
      }
    }
    for (const value of finished) {
      if (fn.op(value) === Op.Parameter) fn.removeParameter(value);
      else fn.remove(value);
    }
  }

  private halves(value: Value): Halves {
    const { fn } = this;
    if (fn.op(value) === Op.Undefined) return [this.constant(0), this.constant(0)];
    if (fn.op(value) === Op.Wide) {
      const bits = fn.bits(value);
      return [fn.fromBits(Type.I64, bits), fn.fromBits(Type.I64, bits >> 64n)];
    }
    let halves = this.placeholders.get(value);
    if (halves === undefined) {
      halves = [fn.create(Op.Nop, Type.I64, 0, 0, 0), fn.create(Op.Nop, Type.I64, 0, 0, 0)];
      this.placeholders.set(value, halves);
    }
    return halves;
  }

  private define(value: Value, halves: Halves): void {
    const waiting = this.placeholders.get(value);
    if (waiting !== undefined) {
      this.fn.redefine(waiting[0], halves[0]);
      this.fn.redefine(waiting[1], halves[1]);
    }
    this.placeholders.set(value, halves);
  }

  private constant(value: number): Value {
    return this.fn.integer(Type.I64, value);
  }

  private splitParameter(block: Block, parameter: Value): void {
    const { fn } = this;
    for (const edge of fn.incomingEdges(block)) {
      const argument = fn.edgeArgument(edge, fn.immediate(parameter));
      for (const half of this.halves(argument)) fn.addEdgeArgument(edge, half);
    }
    this.define(parameter, [fn.addParameter(block, Type.I64), fn.addParameter(block, Type.I64)]);
  }

  /** Rewrites an instruction that gives nothing wide, if it takes something that is. */
  private rewriteUser(inst: Value): void {
    const { fn, builder } = this;
    const op = fn.op(inst);
    for (let index = 0; index < fn.operandCount(inst); index++) {
      if (!isWide(fn, fn.operand(inst, index))) continue;
      const halves = this.halves(fn.operand(inst, index));
      if (op === Op.Assembly) {
        this.checkAssembly(inst);
        fn.setOperand(inst, index, this.toVector(halves));
        continue;
      }
      if (op === Op.Store) {
        builder.store(fn.first(inst), halves[0], fn.immediate(inst), fn.flags(inst));
        builder.store(fn.first(inst), halves[1], fn.immediate(inst) + 8, fn.flags(inst));
        fn.remove(inst);
      } else if (op === Op.ExtractLane) {
        fn.replace(inst, this.extractLane(inst));
      } else if (isIntegerComparison(op)) {
        fn.replace(inst, this.compare(op, halves, this.halves(fn.second(inst))));
      } else {
        const narrowed = op === Op.Truncate ? halves[0] : this.toVector(halves);
        fn.replace(inst, builder.convert(op, fn.type(inst), narrowed));
      }
      return;
    }
  }

  private toVector([low, high]: Halves): Value {
    const lower = this.builder.emit(Op.InsertLane, Type.I64x2, this.fn.zero(Type.I64x2), low, 0);
    return this.builder.emit(Op.InsertLane, Type.I64x2, lower, high, 1);
  }

  private fromVector(vector: Value): Halves {
    const lane = (index: number): Value =>
      this.builder.emit(Op.ExtractLane, Type.I64, vector, NO_VALUE, index);
    return [lane(0), lane(1)];
  }

  private checkAssembly(inst: Value): void {
    const { fn } = this;
    if (fn.target.hasVectors) return;
    const message = `an operand of inline assembly cannot have 16 bytes on ${fn.target.name}`;
    throw new QuernError(message, fn.position(inst));
  }

  private asWord(lane: Value): Value {
    const { fn, builder } = this;
    const bits = builder.convert(Op.Bitcast, integerOfSize(bitWidth(fn.type(lane)) / 8), lane);
    return builder.resize(Type.I64, bits, false);
  }

  private insertLane(inst: Value): Halves {
    const { fn, builder } = this;
    const width = bitWidth(laneType(fn.type(inst)));
    const start = fn.immediate(inst) * width;
    const [low, high] = this.halves(fn.first(inst));
    const hole = ((1n << BigInt(width)) - 1n) << BigInt(start & 63);
    const kept = builder.binary(Op.And, start < 64 ? low : high, fn.fromBits(Type.I64, ~hole));
    const placed = builder.withConstant(Op.Shl, this.asWord(fn.second(inst)), start & 63);
    const half = builder.binary(Op.Or, kept, placed);
    return start < 64 ? [half, high] : [low, half];
  }

  /** A lane that was just put in is taken as it was, so chains of operations pack only their last. */
  private extractLane(inst: Value): Value {
    const { fn, builder } = this;
    const type = fn.type(inst);
    let vector = fn.first(inst);
    for (let left = 16; left > 0 && fn.op(vector) === Op.InsertLane; left--) {
      if (fn.immediate(vector) === fn.immediate(inst)) return fn.second(vector);
      vector = fn.first(vector);
    }
    if (fn.op(vector) === Op.Splat) return fn.first(vector);
    const start = fn.immediate(inst) * bitWidth(type);
    const lowered = builder.withConstant(Op.LShr, this.halves(vector)[start >> 6], start & 63);
    const bits = builder.resize(integerOfSize(bitWidth(type) / 8), lowered, false);
    return builder.convert(Op.Bitcast, type, bits);
  }

  private compare(op: Op, left: Halves, right: Halves): Value {
    const { builder } = this;
    if (op === Op.Eq || op === Op.Ne) {
      const [low, high] = this.eachHalf(Op.Xor, left, right);
      return builder.withConstant(op, builder.binary(Op.Or, low, high), 0);
    }
    const unsigned = op >= Op.ULt ? op : op - Op.SLt + Op.ULt;
    return builder.select(
      builder.binary(Op.Eq, left[1], right[1]),
      builder.binary(unsigned, left[0], right[0]),
      builder.binary(op, left[1], right[1]),
    );
  }

  private eachHalf(op: Op, left: Halves, right: Halves): Halves {
    return [this.builder.binary(op, left[0], right[0]), this.builder.binary(op, left[1], right[1])];
  }

  private select(condition: Value, whenTrue: Halves, whenFalse: Halves): Halves {
    return [
      this.builder.select(condition, whenTrue[0], whenFalse[0]),
      this.builder.select(condition, whenTrue[1], whenFalse[1]),
    ];
  }

  private split(inst: Value): Halves {
    const { fn, builder } = this;
    const op = fn.op(inst);
    const first = fn.first(inst);
    switch (op) {
      case Op.Load: {
        const load = (offset: number): Value =>
          builder.load(Type.I64, first, fn.immediate(inst) + offset, fn.flags(inst));
        return [load(0), load(8)];
      }
      case Op.ZeroExtend:
        return [builder.resize(Type.I64, first, false), this.constant(0)];
      case Op.SignExtend: {
        const low = builder.resize(Type.I64, first, true);
        return [low, builder.withConstant(Op.AShr, low, 63)];
      }
      case Op.Splat: {
        const ones = ((1n << 64n) - 1n) / ((1n << BigInt(bitWidth(fn.type(first)))) - 1n);
        const half = builder.binary(Op.Mul, this.asWord(first), fn.fromBits(Type.I64, ones));
        return [half, half];
      }
      case Op.InsertLane:
        return this.insertLane(inst);
      case Op.Bitcast:
        if (isWide(fn, first)) return this.halves(first);
        return this.fromVector(builder.convert(op, Type.I64x2, first));
      case Op.Result: {
        this.checkAssembly(first);
        const vector = builder.result(first, fn.immediate(inst), Type.I64x2);
        let following = inst;
        while (fn.op(following) === Op.Result) following = fn.next(following);
        builder.at(following);
        return this.fromVector(vector);
      }
      case Op.Select:
        return this.select(first, this.halves(fn.second(inst)), this.halves(fn.third(inst)));
      default:
        return this.splitArithmetic(inst, this.halves(first));
    }
  }

  private splitArithmetic(inst: Value, left: Halves): Halves {
    const { fn, builder } = this;
    const op = fn.op(inst);
    switch (op) {
      case Op.And:
      case Op.Or:
      case Op.Xor:
        return this.eachHalf(op, left, this.halves(fn.second(inst)));
      case Op.Not:
        return [builder.unary(op, left[0]), builder.unary(op, left[1])];
      case Op.ByteSwap:
        return [builder.unary(op, left[1]), builder.unary(op, left[0])];
      case Op.Add:
      case Op.Sub:
        return this.addOrSubtract(op, left, this.halves(fn.second(inst)));
      case Op.Neg:
        return this.addOrSubtract(Op.Sub, [this.constant(0), this.constant(0)], left);
      case Op.Mul:
        return this.multiply(fn.first(inst), fn.second(inst));
      case Op.Shl:
      case Op.LShr:
      case Op.AShr:
        return this.shift(op, left, fn.second(inst));
      case Op.RotateLeft: {
        const count = builder.withConstant(Op.And, fn.second(inst), 127);
        const back = builder.withConstant(Op.And, builder.unary(Op.Neg, count), 127);
        return this.eachHalf(
          Op.Or,
          this.shift(Op.Shl, left, count),
          this.shift(Op.LShr, left, back),
        );
      }
      case Op.LeadingZeros:
      case Op.TrailingZeros: {
        const [near, far] = op === Op.TrailingZeros ? left : [left[1], left[0]];
        const beyond = builder.withConstant(Op.Add, builder.unary(op, far), 64);
        const isEmpty = builder.withConstant(Op.Eq, near, 0);
        return [builder.select(isEmpty, beyond, builder.unary(op, near)), this.constant(0)];
      }
      default:
        throw new Error(`cannot split ${OPS[op].name} of i128`);
    }
  }

  private addOrSubtract(op: Op, left: Halves, right: Halves): Halves {
    const { builder } = this;
    const [low, high] = this.eachHalf(op, left, right);
    const carry = builder.binary(Op.ULt, op === Op.Add ? low : left[0], right[0]);
    return [low, builder.binary(op, high, builder.resize(Type.I64, carry, false))];
  }

  private multiply(leftValue: Value, rightValue: Value): Halves {
    const { fn, builder } = this;
    const left = this.halves(leftValue);
    const right = this.halves(rightValue);
    const low = builder.binary(Op.Mul, left[0], right[0]);
    if (fn.op(leftValue) === Op.SignExtend && fn.op(rightValue) === Op.SignExtend) {
      return [low, builder.binary(Op.SMulHigh, left[0], right[0])];
    }
    const [one, other] = this.eachHalf(Op.Mul, left, [right[1], right[0]]);
    const carried = builder.binary(Op.UMulHigh, left[0], right[0]);
    return [low, builder.binary(Op.Add, carried, builder.binary(Op.Add, one, other))];
  }

  private shift(op: Op, value: Halves, count: Value): Halves {
    const { builder } = this;
    const isLeft = op === Op.Shl;
    // Bits leave the giving half for the taking one.
    const [giving, taking] = isLeft ? value : [value[1], value[0]];
    const ordered = (given: Value, taken: Value): Halves =>
      isLeft ? [given, taken] : [taken, given];
    const [forward, backward] = isLeft ? [Op.Shl, Op.LShr] : [Op.LShr, Op.Shl];
    const within = builder.withConstant(Op.And, count, 63);
    const shifted = builder.binary(op, giving, within);
    // Two steps, since one shift by 64 would be unspecified.
    const crossing = builder.binary(
      backward,
      builder.withConstant(backward, giving, 1),
      builder.withConstant(Op.Xor, within, 63),
    );
    const joined = builder.binary(Op.Or, builder.binary(forward, taking, within), crossing);
    const emptied = op === Op.AShr ? builder.withConstant(op, giving, 63) : this.constant(0);
    const isFar = builder.withConstant(Op.Ne, builder.withConstant(Op.And, count, 64), 0);
    return this.select(isFar, ordered(emptied, shifted), ordered(shifted, joined));
  }
}
