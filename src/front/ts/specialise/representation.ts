/**
 * How a value is held in machine-level code: as an `i64` if it is proved an integer, an `f64` if it
 * is a number that is expected to be a double, an `i32` if it is a boolean, and else as a `ref`.
 */
import { Dynamic } from "../../../ir/dynamic.ts";
import type { Func } from "../../../ir/function.ts";
import type { Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { Oddball } from "../image/tags.ts";
import type { Analysis } from "../infer/analysis.ts";
import { type Flow, forEachUse } from "../infer/flow.ts";
import { Form } from "../infer/things.ts";
import { isEmpty, isOnly, Kind, mayBe, type ValueType } from "../infer/value-type.ts";

export function representationOf(type: ValueType): Type {
  if (isEmpty(type)) return Type.Ref;
  if (isOnly(type, Kind.Integer)) return Type.I64;
  if (isOnly(type, Kind.Number) && mayBe(type, Kind.Double)) return Type.F64;
  return isOnly(type, Kind.Boolean) ? Type.I32 : Type.Ref;
}

/** How the values of one function are used. */
export class Usage {
  private readonly isUsed: Uint8Array;
  private readonly hasNumericUse: Uint8Array;
  private readonly hasOtherUse: Uint8Array;
  private readonly hasUntruncatedUse: Uint8Array;
  private readonly hasTest: Uint8Array;

  constructor(
    private readonly analysis: Analysis,
    private readonly flow: Flow,
  ) {
    const { fn } = flow;
    this.isUsed = new Uint8Array(fn.valueCount);
    this.hasNumericUse = new Uint8Array(fn.valueCount);
    this.hasOtherUse = new Uint8Array(fn.valueCount);
    this.hasUntruncatedUse = new Uint8Array(fn.valueCount);
    this.hasTest = new Uint8Array(fn.valueCount);
    const feeders = new Map<Value, Value[]>();
    const pending: Value[] = [];
    forEachUse(flow, (value, user, index) => {
      this.isUsed[value] = 1;
      if (!analysis.isSolved) return;
      const operation: Dynamic = fn.immediate(user);
      const truncates =
        (operation >= Dynamic.BitAnd && operation <= Dynamic.ShiftRightUnsigned) ||
        operation === Dynamic.BitNot;
      if (fn.op(user) !== Op.Dynamic || !truncates) this.hasUntruncatedUse[value] = 1;
      if (isTestForNothing(fn, user)) this.hasTest[value] = 1;
      if (fn.op(user) === Op.Parameter && this.mayBeMissingDouble(user)) {
        feeders.set(user, [...(feeders.get(user) ?? []), value]);
      } else if (this.isNumericUse(user, index)) {
        this.hasNumericUse[value] = 1;
      } else if (this.hasOtherUse[value] === 0) {
        this.hasOtherUse[value] = 1;
        pending.push(value);
      }
    });
    for (const value of pending) {
      for (const feeder of feeders.get(value) ?? []) {
        if (this.hasOtherUse[feeder] === 0) pending.push(feeder);
        this.hasOtherUse[feeder] = 1;
      }
    }
  }

  uses(value: Value): boolean {
    return this.isUsed[value] === 1;
  }

  /** Whether anything asks if it is undefined. */
  isTested(value: Value): boolean {
    return this.hasTest[value] === 1;
  }

  /** A double or undefined that is only ever converted to a number can be NaN for undefined. */
  representationOf(value: Value): Type {
    const { analysis, flow } = this;
    if (flow.fn.type(value) !== Type.Ref) return flow.fn.type(value);
    if (this.mayBeMissingDouble(value) && this.hasOtherUse[value] === 0) return Type.F64;
    return representationOf(analysis.unnarrowedType(flow, value));
  }

  /** Whether only bitwise operators use it, to which undefined is 0. */
  isOnlyTruncated(value: Value): boolean {
    return this.analysis.isSolved && this.hasUntruncatedUse[value] === 0;
  }

  /** Whether it pays to unbox a value once, where it is defined, rather than at each use. */
  wantsDouble(value: Value): boolean {
    const type = this.analysis.unnarrowedType(this.flow, value);
    return (
      this.hasNumericUse[value] === 1 &&
      isOnly(type, Kind.Plain | Kind.Hole) &&
      mayBe(type, Kind.Double)
    );
  }

  private mayBeMissingDouble(value: Value): boolean {
    const type = this.analysis.unnarrowedType(this.flow, value);
    return (
      isOnly(type, Kind.Number | Kind.Undefined) &&
      mayBe(type, Kind.Double) &&
      mayBe(type, Kind.Undefined)
    );
  }

  private isNumericUse(user: Value, index: number): boolean {
    const { analysis, flow } = this;
    const { fn } = flow;
    if (fn.op(user) !== Op.Dynamic) return false;
    const operation: Dynamic = fn.immediate(user);
    const typeOf = (operand: number): ValueType =>
      analysis.typeAt(flow, fn.argument(user, operand), fn.blockOf(user));
    if (operation === Dynamic.Add) return isOnly(typeOf(1 - index), Kind.Plain);
    if (operation <= Dynamic.ToNumeric) return true;
    if (operation >= Dynamic.Less && operation <= Dynamic.GreaterOrEqual) return true;
    if (operation === Dynamic.Call || operation === Dynamic.TailCall) {
      const callee = typeOf(0);
      const isMath = callee.things.every((thing) =>
        analysis.builtIns.pathOf(thing)?.startsWith("Math."),
      );
      return index > 2 && isMath && callee.kinds === 0;
    }
    if ((operation !== Dynamic.Set && operation !== Dynamic.SetSloppy) || index !== 2) return false;
    const target = typeOf(0);
    const isTyped =
      target.things.every(({ form }) => form === Form.TypedArray) && !mayBe(target, ~Kind.Nullish);
    return isTyped && isOnly(typeOf(1), Kind.Number);
  }
}

function isTestForNothing(fn: Func, user: Value): boolean {
  if (fn.op(user) !== Op.Dynamic) return false;
  const operation: Dynamic = fn.immediate(user);
  if (operation === Dynamic.LooseEquals || operation === Dynamic.StrictEquals)
    return fn
      .arguments(user)
      .some((value) => fn.isInteger(value, Oddball.Undefined) || fn.isInteger(value, Oddball.Null));
  return (
    operation === Dynamic.IsTruthy ||
    operation === Dynamic.IsNullish ||
    operation === Dynamic.TypeOf
  );
}
