/** Builds machine-level code for dynamic operations: operands in any representation, and guards. */
import type { Func } from "../../../ir/function.ts";
import { type Block, NO_BLOCK, NO_VALUE, type Value } from "../../../ir/ids.ts";
import { BET, General, measuredFlags, SHORT_CUT } from "../../../ir/odds.ts";
import { Arithmetic, BranchHint, Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { DOUBLE_TAG, INTEGER_SHIFT, TAG_MASK } from "../image/tags.ts";
import type { Analysis } from "../infer/analysis.ts";
import { isOnly, Kind, mayBe, type ValueType } from "../infer/value-type.ts";
import { ManagedBuilder } from "../managed.ts";
import type { Statics } from "./statics.ts";

/** A value of the program. Its representation is the IR type of `value`. */
export interface Operand {
  readonly type: ValueType;
  readonly value: Value;
  /** What ToNumber makes of it, if that has been worked out already. */
  readonly double?: Value;
}

export class Emitter extends ManagedBuilder {
  readonly analysis: Analysis;
  /** Makes the block that the current operation goes to if it throws. */
  makeHandler: (() => Block) | undefined;
  /** From a profile: how often the code being made ran, as a part of all that was counted. */
  heat: number | undefined;
  /** Whether that is often enough to keep even the runtime's rare cases out of its way. */
  isBetting = false;
  /** The flags of the branch that the current test is for. */
  testFlags: number = BranchHint.None;
  /** Doubles that were never seen to be whole, and so are boxed without asking. */
  readonly fractions = new Set<Value>();
  /** The blocks that serve any values, with the flags of the tests that lead to them. */
  private readonly fallbacks = new Map<Block, number>();

  constructor(
    readonly statics: Statics,
    fn: Func,
  ) {
    super(statics.analysis.image, fn);
    this.analysis = statics.analysis;
  }

  /** Whether it bets on inference's predictions, for want of a profile. */
  get isForeseeing(): boolean {
    return this.isBetting && this.statics.origins !== undefined;
  }

  override onThrow(): Block {
    if (this.handler === NO_BLOCK && this.makeHandler !== undefined)
      this.handler = this.makeHandler();
    return super.onThrow();
  }

  /** Calls a function of the runtime that is known not to throw with these arguments. */
  callQuietly(name: string, values: readonly Value[]): Value {
    return this.callUnchecked(this.image.runtimeFunction(name), values).value;
  }

  /** Calls one that can only throw if converting an operand does. */
  callOnOperands(name: string, operands: readonly Operand[], more: readonly Value[] = []): Value {
    const values = [...operands.map((operand) => this.boxed(operand)), ...more];
    const isQuiet = operands.every(({ type }) => isOnly(type, Kind.Plain));
    return isQuiet ? this.callQuietly(name, values) : this.callRuntime(name, values);
  }

  // Representations

  /** The operand must be of a type that fits the representation. */
  as(representation: Type, operand: Operand): Value {
    const { fn } = this;
    const { value } = operand;
    if (fn.type(value) === representation) return value;
    if (fn.op(value) === Op.Undefined) return fn.zero(representation);
    if (representation === Type.Ref) return this.boxed(operand);
    if (representation === Type.F64) return this.toDouble(operand);
    if (representation === Type.I32)
      return this.binary(Op.Eq, this.boxed(operand), this.tagged(true));
    if (fn.type(value) === Type.F64) return this.convert(Op.FloatToSigned, Type.I64, value);
    return this.withConstant(Op.AShr, this.bitsOf(this.boxed(operand)), INTEGER_SHIFT);
  }

  boxed({ type, value }: Operand): Value {
    const { fn } = this;
    switch (fn.type(value)) {
      case Type.I64:
        return fn.isSmallInteger(value) ? this.tagged(fn.low(value)) : this.boxInteger(value);
      case Type.I32:
        return fn.isSmallInteger(value) ? this.tagged(fn.low(value) !== 0) : this.boxBoolean(value);
      case Type.F64:
        if (fn.op(value) === Op.Float) return this.tagged(fn.floatValue(value));
        return this.boxDouble(value, !mayBe(type, Kind.Double) && !this.fractions.has(value));
      default:
        return value;
    }
  }

  private boxDouble(double: Value, prefersInteger: boolean): Value {
    if (!this.isBetting)
      return this.callQuietly(prefersInteger ? "boxNumber" : "boxDouble", [double]);
    const merge = new Merge(this, Type.Ref);
    const rare = this.fn.addBlock();
    if (prefersInteger) {
      const [whole, other] = [this.fn.addBlock(), this.fn.addBlock()];
      this.shortCut(this.callRuntime("isWhole", [double]), whole, other);
      merge.arrive(this.atEnd(whole).boxInteger(this.convert(Op.FloatToSigned, Type.I64, double)));
      this.atEnd(other);
    }
    merge.arrive(this.selfTagged(double, rare, BET));
    merge.arrive(this.atEnd(rare).callQuietly("boxAnyNumber", [double, this.flag(prefersInteger)]));
    return merge.finish();
  }

  /** Goes on if the double can carry its own tag. */
  private selfTagged(double: Value, otherwise: Block, flags: number): Value {
    const bits = this.callRuntime("selfTaggedBits", [double]);
    this.guard(
      this.withConstant(Op.Eq, this.withConstant(Op.And, bits, TAG_MASK), 0),
      otherwise,
      flags,
    );
    return this.fromBits(this.withConstant(Op.Add, bits, DOUBLE_TAG));
  }

  /** A double that carries its own tag is stored apart from one that does not, and needs no barrier. */
  storeBoxed(operand: Operand, store: (value: Value) => void): void {
    const { fn } = this;
    const storeAny = (): Value => {
      store(this.boxed(operand));
      return NO_VALUE;
    };
    if (
      fn.type(operand.value) !== Type.F64 ||
      fn.isConstant(operand.value) ||
      this.isBetting ||
      !mayBe(operand.type, Kind.Double)
    ) {
      storeAny();
      return;
    }
    const storeCommon = (otherwise: Block): Value => {
      store(this.selfTagged(operand.value, otherwise, BranchHint.Likely));
      return NO_VALUE;
    };
    this.withFallback(Type.Void, storeCommon, storeAny);
  }

  /** ToNumber, as an `f64`. */
  toDouble(operand: Operand): Value {
    const { fn } = this;
    const { type, value } = operand;
    if (operand.double !== undefined) return operand.double;
    if (fn.type(value) === Type.F64) return value;
    const constant = this.image.constantOf(fn, value)?.value;
    if (typeof constant === "number") return fn.float(Type.F64, constant);
    if (fn.isSmallInteger(value) && fn.type(value) !== Type.Ref)
      return fn.float(Type.F64, fn.low(value));
    if (fn.type(value) === Type.I32) return this.emit(Op.SignedToFloat, Type.F64, value);
    if (fn.type(value) === Type.I64 || isOnly(type, Kind.Integer)) {
      const whole = this.as(Type.I64, operand);
      return this.emit(Op.SignedToFloat, Type.F64, whole, NO_VALUE, 0, Arithmetic.Exact);
    }
    return this.callRuntime(isOnly(type, Kind.Plain | Kind.Hole) ? "plainToDouble" : "toDouble", [
      value,
    ]);
  }

  /** ToInt32, as an `i32`. */
  toInt32(operand: Operand): Value {
    const { type, value } = operand;
    const representation = this.fn.type(value);
    if (representation === Type.I32) return value;
    const constant = this.image.constantOf(this.fn, value)?.value;
    if (typeof constant === "number") return this.fn.integer(Type.I32, constant | 0);
    let wide: Value;
    if (representation === Type.I64 || isOnly(type, Kind.Integer))
      wide = this.as(Type.I64, operand);
    else if (representation === Type.F64) wide = this.callRuntime("doubleToInt32", [value]);
    else wide = this.callRuntime(isOnly(type, Kind.Plain) ? "plainToInt32" : "toInt32", [value]);
    return this.convert(Op.Truncate, Type.I32, wide);
  }

  /** The operand as an `i64`; if it is not held as an integer, control goes to `otherwise`. */
  requireInteger(operand: Operand, otherwise: Block): Value {
    const { type, value } = operand;
    if (this.fn.type(value) === Type.F64) {
      const whole = this.convert(Op.FloatToSigned, Type.I64, value);
      this.expect(
        this.binary(Op.FEq, this.emit(Op.SignedToFloat, Type.F64, whole), value),
        otherwise,
      );
      return whole;
    }
    if (!isOnly(type, Kind.Integer)) this.expect(this.isInteger(this.boxed(operand)), otherwise);
    return this.as(Type.I64, operand);
  }

  isInteger(value: Value): Value {
    return this.withConstant(Op.Eq, this.withConstant(Op.And, this.bitsOf(value), TAG_MASK), 0);
  }

  not(flag: Value): Value {
    return this.withConstant(Op.Eq, flag, 0);
  }

  // Control

  /** Continues where the condition holds, as it is expected to. */
  expect(condition: Value, otherwise: Block): void {
    this.guard(condition, otherwise, this.fallbacks.get(otherwise) ?? BranchHint.Likely);
  }

  /** The block must give the right result whether or not the tests that lead to it hold. */
  noteFallback(block: Block, flags: number): void {
    this.fallbacks.set(block, flags);
  }

  /** As `withFallback`, where `general` is right for any values. With `isSure`, hot code bets. */
  withShortCut(
    representation: Type,
    isSure: boolean,
    fast: (otherwise: Block) => Value,
    general: () => Value,
  ): Value {
    const { isBetting } = this;
    const attempt = (otherwise: Block): Value => {
      if (isBetting) this.noteFallback(otherwise, isSure ? BET : SHORT_CUT);
      return fast(otherwise);
    };
    return this.withFallback(representation, attempt, () => {
      this.isBetting = false;
      const value = general();
      this.isBetting = isBetting;
      return value;
    });
  }

  /** Ends the open block with a test for a short cut, which `general` must do without. */
  shortCut(condition: Value, quick: Block, general: Block): void {
    this.branch(condition, quick, general, General.Second | measuredFlags(1, 1));
  }

  /** Goes on only if the value is of a class of the runtime. */
  expectInstance(value: Value, className: string, otherwise: Block): void {
    this.expect(this.isCell(value), otherwise);
    this.expect(this.cellIsInstance(value, className), otherwise);
  }

  /** Runs `fast`, which may leave for the block that it is given, where `slow` runs. */
  withFallback(representation: Type, fast: (otherwise: Block) => Value, slow: () => Value): Value {
    const merge = new Merge(this, representation);
    const otherwise = this.fn.addBlock();
    merge.arrive(fast(otherwise));
    if (this.fn.incomingCount(otherwise) > 0) {
      this.atEnd(otherwise);
      merge.arrive(slow());
    }
    return merge.finish();
  }
}

/** A place where several ways of computing one value meet. */
export class Merge {
  private readonly block: Block;
  private readonly parameter: Value;

  /** `Void` for no value. */
  constructor(
    private readonly emitter: Emitter,
    readonly representation: Type,
  ) {
    const { fn } = emitter;
    this.block = fn.addBlock();
    this.parameter =
      representation === Type.Void ? NO_VALUE : fn.addParameter(this.block, representation);
  }

  /** Ends the open block. */
  arrive(value: Value): void {
    const { emitter, block, representation } = this;
    if (representation === Type.Void) {
      emitter.jump(block);
    } else if (representation === Type.I32 && !emitter.fn.isConstant(value)) {
      // As constants, these let a branch on the result be threaded.
      emitter.branch(
        value,
        block,
        block,
        emitter.testFlags,
        [emitter.flag(true)],
        [emitter.flag(false)],
      );
    } else {
      emitter.jump(block, [value]);
    }
  }

  finish(): Value {
    this.emitter.atEnd(this.block);
    return this.parameter;
  }
}
