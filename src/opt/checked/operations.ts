/** The checks of integer arithmetic: signed overflow, shifts and division. */
import type { Func } from "../../ir/function.ts";
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import { Arithmetic, Op } from "../../ir/ops.ts";
import { bitWidth, isInteger, Type } from "../../ir/types.ts";
import { Check } from "./checks.ts";
import type { Emitter } from "./emitter.ts";
import { Routine } from "./runtime.ts";
import type { Taints } from "./taint.ts";

const DEEPEST_LOOK = 3;

export function checkOperation(emitter: Emitter, taints: Taints, inst: Value): void {
  const { fn } = emitter;
  const op = fn.op(inst);
  if (op > Op.Neg || !isInteger(fn.type(inst))) return;
  const check = new OperationCheck(emitter, taints, inst);
  if (op >= Op.SDiv && op <= Op.URem) check.division();
  else if (op >= Op.Shl && op <= Op.AShr) check.shift();
  else if (fn.flags(inst) === Arithmetic.NoSignedWrap) check.overflow();
}

class OperationCheck {
  private readonly fn: Func;
  private readonly op: Op;
  private readonly type: Type;
  private readonly width: number;
  private readonly left: Value;
  private readonly right: Value;

  constructor(
    private readonly emitter: Emitter,
    private readonly taints: Taints,
    private readonly inst: Value,
  ) {
    const { fn } = emitter;
    this.fn = fn;
    this.type = fn.type(inst);
    this.width = bitWidth(this.type);
    const negates = fn.op(inst) === Op.Neg;
    this.op = negates ? Op.Sub : fn.op(inst);
    this.left = negates ? fn.zero(this.type) : fn.first(inst);
    this.right = negates ? fn.first(inst) : fn.second(inst);
  }

  overflow(): void {
    const { fn, op, left, right } = this;
    if (!this.emitter.has(Check.Overflow)) {
      // The program may count on wrapping where it asks not to be checked.
      fn.setFlags(this.inst, Arithmetic.Wraps);
    } else if (this.width >= 32 && resultWidth(fn, op, left, right, 0) > this.width) {
      this.reportOverflow(this.overflows(), op === Op.Add ? "+" : op === Op.Sub ? "-" : "*");
    }
  }

  division(): void {
    const { emitter, fn, op, type, left, right } = this;
    const { builder } = emitter;
    const isKnown = fn.isSmallInteger(right);
    if (emitter.has(Check.Division) && (!isKnown || fn.low(right) === 0)) {
      const isZero = builder.binary(Op.Eq, right, fn.zero(type));
      emitter.failIf(isZero, "division", () => [emitter.site()]);
    }
    const isSigned = op === Op.SDiv || op === Op.SRem;
    if (!isSigned || !emitter.has(Check.Overflow) || (isKnown && fn.low(right) !== -1)) return;
    if (signedWidth(fn, left, 0) < this.width) return;
    const least = fn.fromBits(type, 1n << BigInt(this.width - 1));
    const isLeast = builder.binary(Op.Eq, left, least);
    const both = builder.binary(Op.And, isLeast, builder.withConstant(Op.Eq, right, -1));
    this.reportOverflow(both, op === Op.SDiv ? "/" : "%");
  }

  shift(): void {
    const { emitter, fn, width, left, right } = this;
    const { builder } = emitter;
    const isInRange = largestValue(fn, right) < width;
    if (emitter.has(Check.ShiftCount) && !isInRange) {
      this.failIf(builder.withConstant(Op.UGe, right, width), "shift_count", () => [
        this.reported(right),
      ]);
    }
    if (fn.flags(this.inst) !== Arithmetic.NoSignedWrap) return;
    fn.setFlags(this.inst, Arithmetic.Wraps);
    const fits = Math.log2(largestValue(fn, left) + 1) + largestValue(fn, right) < width;
    if (!emitter.has(Check.ShiftedValue) || fits) return;
    // The bits that reach the sign or go beyond it, the old sign among them.
    const kept = builder.binary(Op.Sub, fn.integer(Type.I32, width - 1), right);
    const lost = builder.binary(Op.LShr, left, kept);
    this.failIf(emitter.isNonZero(lost), "shifted_value", () => [
      this.reported(left),
      this.reported(right),
    ]);
  }

  private overflows(): Value {
    const { emitter, fn, op, type, left, right } = this;
    const { builder } = emitter;
    if (type === Type.I32 && op !== Op.Mul && fn.isSmallInteger(right)) {
      // As a comparison it is one instruction, and one that the branches around it may settle.
      const step = op === Op.Add ? fn.low(right) : -fn.low(right);
      if (step >= 0) return builder.withConstant(Op.SGt, left, 2 ** 31 - 1 - step);
      return builder.withConstant(Op.SLt, left, -(2 ** 31) - step);
    }
    if (type !== Type.I128) return builder.binary(Op.SAddOverflows + op - Op.Add, left, right);
    if (op === Op.Mul) {
      return emitter.call("wide_product_overflows", Routine.Examines, [left, right], Type.I32);
    }
    const fell = builder.binary(Op.SLt, builder.binary(op, left, right), left);
    const shouldFall = builder.withConstant(op === Op.Add ? Op.SLt : Op.SGt, right, 0);
    return builder.binary(Op.Xor, fell, shouldFall);
  }

  private reportOverflow(condition: Value, symbol: string): void {
    this.failIf(condition, "overflow", () => [
      this.reported(this.left),
      this.fn.integer(Type.I32, symbol.charCodeAt(0)),
      this.reported(this.right),
    ]);
  }

  /** Arithmetic on something uninitialised is no fault; its result is checked where it is used. */
  private failIf(condition: Value, routine: string, emitOperands: () => Value[]): void {
    const { emitter, taints } = this;
    const emitArguments = (): Value[] => [...emitOperands(), emitter.site(this.width / 8)];
    const [left, right] = [taints.of(this.left), taints.of(this.right)];
    if (left === NO_VALUE && right === NO_VALUE) {
      emitter.failIf(condition, routine, emitArguments);
      return;
    }
    emitter.rarely(condition, () => {
      const isInitialised = emitter.builder.withConstant(Op.Eq, emitter.or(left, right), 0);
      emitter.failIf(isInitialised, routine, emitArguments);
    });
  }

  private reported(value: Value): Value {
    return this.emitter.builder.resize(Type.I64, value, true);
  }
}

/** At least the bits that a value needs as a signed number. */
function signedWidth(fn: Func, value: Value, depth: number): number {
  const op = fn.op(value);
  const width = bitWidth(fn.type(value));
  if (fn.isSmallInteger(value)) return 33 - Math.clz32(fn.low(value) ^ (fn.low(value) >> 31));
  if (op === Op.SignExtend) return bitWidth(fn.type(fn.first(value)));
  if (op >= Op.Add && op <= Op.Mul && depth < DEEPEST_LOOK) {
    return Math.min(width, resultWidth(fn, op, fn.first(value), fn.second(value), depth + 1));
  }
  return Math.min(width, Math.ceil(Math.log2(largestValue(fn, value) + 1)) + 1);
}

function resultWidth(fn: Func, op: Op, left: Value, right: Value, depth: number): number {
  const [one, other] = [signedWidth(fn, left, depth), signedWidth(fn, right, depth)];
  return op === Op.Mul ? one + other : Math.max(one, other) + 1;
}

/** A bound on a value that is surely not negative; else infinity. */
function largestValue(fn: Func, value: Value): number {
  const op = fn.op(value);
  const bound = op === Op.And ? fn.second(value) : value;
  if (fn.isSmallInteger(bound) && fn.low(bound) >= 0) return fn.low(bound);
  if (op !== Op.ZeroExtend || fn.type(fn.first(value)) > Type.I32) return Number.POSITIVE_INFINITY;
  return 2 ** bitWidth(fn.type(fn.first(value))) - 1;
}
