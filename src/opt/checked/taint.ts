/**
 * Follows uninitialised bits through a function's values. A value's taint is an `i64` mask of those
 * bits, or `NO_VALUE` if it surely has none. Where the exact mask would be costly, a smaller one is
 * taken, since that can only lose a report.
 *
 * A pointer that is copied needs no taint: if it is uninitialised it holds the poison, which no real
 * pointer does. Only an uninitialised index taints one, and only until it leaves the expression.
 */
import type { Dominators } from "../../ir/analysis/dominators.ts";
import type { Func } from "../../ir/function.ts";
import { type Block, ENTRY, NO_EDGE, NO_VALUE, type Value } from "../../ir/ids.ts";
import { fixedOperandCount, hasTrait, isPredicate, Op, Trait } from "../../ir/ops.ts";
import { isVector, sizeOf, Type } from "../../ir/types.ts";
import { Check } from "./checks.ts";
import type { Emitter } from "./emitter.ts";
import { POISON_BITS } from "./runtime.ts";

/** Joins in loops nested deeper than this may lose their taint. */
const MOST_ROUNDS = 8;
/** How many operations back a check also clears the operands. */
const DEEPEST_CLEARING = 4;
const LARGEST_SCALE_SHIFT = 8;

/** Whether any uninitialised bit of an operand shows in the result. */
export function keepsTaint(fn: Func, inst: Value): boolean {
  const op = fn.op(inst);
  if (isVector(fn.type(inst))) return false;
  if (op === Op.Shl) {
    return fn.isSmallInteger(fn.second(inst)) && fn.low(fn.second(inst)) <= LARGEST_SCALE_SHIFT;
  }
  if (op === Op.Bitcast) return fn.type(inst) !== Type.Ptr && fn.type(fn.first(inst)) !== Type.Ptr;
  if (op === Op.Xor || op === Op.Neg || op === Op.Not) return true;
  return (op >= Op.Add && op <= Op.UMulHigh) || (op >= Op.PtrAdd && op <= Op.ZeroExtend);
}

export class Taints {
  readonly isTracking: boolean;
  /** The block, as it was before any check split it, that the walk is in. */
  block = ENTRY;
  private readonly fn: Func;
  private readonly taints: Int32Array;
  /** By value: one more than a block from which on it is known to be initialised. */
  private readonly checkedIn: Int32Array;
  /** By value: whether it may be uninitialised at all, pointers too. */
  private readonly isSuspect: Uint8Array;
  /** By block: the parameters that have another for their taint, in the order of those. */
  private readonly taintedParameters = new Map<Block, Value[]>();

  constructor(
    private readonly emitter: Emitter,
    private readonly dominators: Dominators,
  ) {
    this.fn = emitter.fn;
    this.isTracking = emitter.has(Check.Uninitialised);
    const count = this.isTracking ? this.fn.valueCount : 0;
    this.taints = this.fn.sideTable(count);
    this.checkedIn = this.fn.sideTable(count);
    this.isSuspect = this.fn.sideFlags(count);
  }

  /** Gives a taint to each block parameter that may need one. */
  addParameters(blocks: readonly Block[]): void {
    const { fn } = this;
    if (!this.isTracking) return;
    for (let round = 0; round < MOST_ROUNDS && this.spreadSuspicion(blocks); round++);
    for (const block of blocks) {
      if (block === ENTRY || fn.parameterCount(block) === 0) continue;
      const tainted = fn
        .parameters(block)
        .filter((parameter) => this.isSuspect[parameter] === 1 && fn.type(parameter) !== Type.Ptr);
      for (const parameter of tainted) this.taints[parameter] = fn.addParameter(block, Type.I64);
      this.taintedParameters.set(block, tainted);
    }
  }

  /** Passes the taints of its edges' arguments out of a finished block. */
  addArguments(block: Block): void {
    const { fn } = this;
    for (let way = 0; way < fn.successorCount(block); way++) {
      const edge = fn.edge(block, way);
      for (const parameter of this.taintedParameters.get(fn.edgeTarget(edge)) ?? []) {
        const taint = this.of(fn.edgeArgument(edge, fn.immediate(parameter)));
        fn.addEdgeArgument(edge, taint || fn.zero(Type.I64));
      }
    }
  }

  of(value: Value): Value {
    if (value >= this.taints.length || this.isChecked(value)) return NO_VALUE;
    if (this.fn.op(value) !== Op.Undefined) return this.taints[value] as Value;
    return this.fn.type(value) === Type.Ptr ? NO_VALUE : this.allBits(this.fn.type(value));
  }

  /** The taint that goes with a value into memory or across a call. */
  ofCopy(value: Value): Value {
    return this.fn.type(value) === Type.Ptr ? NO_VALUE : this.of(value);
  }

  set(value: Value, taint: Value): void {
    if (value < this.taints.length) this.taints[value] = taint;
  }

  /** Reports if any bit of the value is uninitialised. */
  require(value: Value): void {
    const taint = this.of(value);
    if (taint !== NO_VALUE) this.failIf(this.emitter.isNonZero(taint));
    this.noteChecked(value);
  }

  requireCondition(condition: Value): void {
    const { emitter, fn } = this;
    if (!this.isTracking) return;
    if (!isPredicate(fn.op(condition))) {
      this.require(condition);
      return;
    }
    const [left, right] = [fn.first(condition), fn.second(condition)];
    const isEquality = fn.op(condition) === Op.Eq || fn.op(condition) === Op.Ne;
    const taint = emitter.or(this.of(left), this.of(right));
    if (isEquality && fn.type(left) === Type.Ptr) {
      this.requirePointer(left);
      this.requirePointer(right);
    }
    if (taint !== NO_VALUE && isEquality && (isMasking(fn, left) || isMasking(fn, right))) {
      // A difference in the initialised bits settles it.
      emitter.rarely(emitter.isNonZero(taint), () => {
        const { builder } = emitter;
        const differences = builder.binary(Op.Xor, emitter.bitsOf(left), emitter.bitsOf(right));
        this.failIf(builder.binary(Op.Eq, emitter.or(differences, taint), taint));
      });
    } else if (taint !== NO_VALUE) {
      this.failIf(emitter.isNonZero(taint));
    }
    if (isEquality || fn.type(left) !== Type.Ptr) this.noteChecked(condition);
  }

  requirePointer(pointer: Value): void {
    const { fn } = this;
    const isSuspect = this.isSuspect[pointer] === 1 || fn.op(pointer) === Op.Undefined;
    if (!this.isTracking || !isSuspect || this.isChecked(pointer)) return;
    if (fn.op(pointer) === Op.PtrAdd) return;
    this.failIf(this.emitter.builder.binary(Op.Eq, pointer, fn.fromBits(Type.Ptr, POISON_BITS)));
    this.noteChecked(pointer);
  }

  /** Works out the taint of a pure instruction. */
  propagate(inst: Value): void {
    const { fn } = this;
    const count = fixedOperandCount(fn.op(inst));
    if (!this.isTracking || count === 0) return;
    const first = this.of(fn.first(inst));
    const second = count > 1 ? this.of(fn.second(inst)) : NO_VALUE;
    const third = count > 2 ? this.of(fn.third(inst)) : NO_VALUE;
    if (first === NO_VALUE && second === NO_VALUE && third === NO_VALUE) return;
    if (isVector(fn.type(inst)) || isVector(fn.type(fn.first(inst)))) return;
    this.set(inst, this.resultTaint(inst, first, second, third));
  }

  private resultTaint(inst: Value, first: Value, second: Value, third: Value): Value {
    const { emitter, fn } = this;
    const { builder } = emitter;
    const [op, type] = [fn.op(inst), fn.type(inst)];
    if (isPredicate(op)) return emitter.bitsOf(emitter.isNonZero(emitter.or(first, second)));
    if (op === Op.Select) {
      const zero = fn.zero(Type.I64);
      const chosen = builder.select(fn.first(inst), second || zero, third || zero);
      return emitter.or(chosen, first && this.clip(builder.unary(Op.Neg, first), type));
    }
    if (op >= Op.FloatConvert && op <= Op.FloatToUnsigned) return this.clip(first, type);
    // A value wider than its taint is uninitialised as a whole, which says nothing of its parts.
    const isWide = Math.max(this.sizeOf(type), this.sizeOf(fn.type(fn.first(inst)))) > 8;
    if (keepsTaint(fn, inst) && op !== Op.Shl) return emitter.or(first, second);
    if (isWide) return NO_VALUE;
    switch (op) {
      case Op.And:
      case Op.Or:
        return this.maskedTaint(inst, first, second);
      case Op.Shl:
      case Op.LShr:
      case Op.AShr: {
        const shift = op === Op.Shl ? op : Op.LShr;
        const moved = first && builder.binary(shift, first, fn.second(inst));
        return this.clip(emitter.or(moved, second), type);
      }
      case Op.Truncate:
        return this.clip(first, type);
      case Op.ByteSwap:
        return builder.withConstant(Op.LShr, builder.unary(op, first), 64 - this.sizeOf(type) * 8);
      default:
        return NO_VALUE;
    }
  }

  /** An initialised 0 settles a bit of `And`, and an initialised 1 a bit of `Or`. */
  private maskedTaint(inst: Value, first: Value, second: Value): Value {
    const { emitter, fn } = this;
    const { builder } = emitter;
    const unsettling = (operand: Value, taint: Value): Value => {
      const bits = emitter.bitsOf(operand);
      return emitter.or(fn.op(inst) === Op.And ? bits : builder.unary(Op.Not, bits), taint);
    };
    const fromFirst = first && builder.binary(Op.And, first, unsettling(fn.second(inst), second));
    const fromSecond =
      second && builder.binary(Op.And, second, unsettling(fn.first(inst), NO_VALUE));
    return emitter.or(fromFirst, fromSecond);
  }

  private sizeOf(type: Type): number {
    return sizeOf(type, this.fn.target);
  }

  private allBits(type: Type): Value {
    return this.fn.integer(Type.I64, this.sizeOf(type) >= 8 ? -1 : 256 ** this.sizeOf(type) - 1);
  }

  private clip(taint: Value, type: Type): Value {
    if (this.sizeOf(type) >= 8) return taint;
    return this.emitter.builder.binary(Op.And, taint, this.allBits(type));
  }

  private failIf(condition: Value): void {
    this.emitter.failIf(condition, "uninitialised", () => [this.emitter.site()]);
  }

  private isChecked(value: Value): boolean {
    const block = (this.checkedIn[value] - 1) as Block;
    return block >= 0 && this.dominators.dominates(block, this.block);
  }

  private noteChecked(value: Value, depth = 0): void {
    const { fn } = this;
    if (value >= this.checkedIn.length || fn.isConstant(value) || this.isChecked(value)) return;
    this.checkedIn[value] = this.block + 1;
    if (depth === DEEPEST_CLEARING || !keepsTaint(fn, value)) return;
    for (let index = fixedOperandCount(fn.op(value)) - 1; index >= 0; index--) {
      this.noteChecked(fn.operand(value, index), depth + 1);
    }
  }

  /** One round; returns whether it found a new suspect among the parameters. */
  private spreadSuspicion(blocks: readonly Block[]): boolean {
    const { fn, isSuspect } = this;
    const suspects = (value: Value): boolean =>
      isSuspect[value] === 1 || fn.op(value) === Op.Undefined;
    let changed = false;
    for (const block of blocks) {
      for (let index = 0; index < fn.parameterCount(block); index++) {
        const parameter = fn.parameter(block, index);
        if (isSuspect[parameter] === 1) continue;
        let edge = fn.firstIncoming(block);
        while (edge !== NO_EDGE && !suspects(fn.edgeArgument(edge, index))) {
          edge = fn.nextIncoming(edge);
        }
        if (edge === NO_EDGE && block !== ENTRY) continue;
        isSuspect[parameter] = 1;
        changed = true;
      }
      for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
        const op = fn.op(inst);
        if (op === Op.Load || op === Op.Call) isSuspect[inst] = 1;
        if (!hasTrait(op, Trait.Pure) || op === Op.PtrAdd) continue;
        for (let index = fixedOperandCount(op) - 1; index >= 0; index--) {
          if (suspects(fn.operand(inst, index))) isSuspect[inst] = 1;
        }
      }
    }
    return changed;
  }
}

function isMasking(fn: Func, value: Value): boolean {
  return fn.op(value) === Op.And || fn.op(value) === Op.Or;
}
