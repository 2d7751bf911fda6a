/**
 * Decides what the upper bits of narrow integers' registers hold.
 *
 * Comparisons and the calling convention see all 64 bits, and want an `i32` sign-extended. Most
 * instructions have a form that leaves it so at no cost; bitwise ones, selects and block parameters
 * merely pass it on. So the wish is traced back from the users to where each value is made, and
 * only a truncation ever pays for it. Bytes and halves are extended at each use, unless they are
 * known to be.
 */

import type { Func } from "../../../ir/function.ts";
import { ENTRY, NO_EDGE, NO_VALUE, type Value } from "../../../ir/ids.ts";
import { isPredicate, Op } from "../../../ir/ops.ts";
import { Extension } from "../../../ir/signature.ts";
import { Type } from "../../../ir/types.ts";
import { isNonNegative } from "../../../opt/analysis/bits.ts";

const DEEPEST = 3;

const MOST_ROUNDS = 4;

enum Wish {
  Signed = 1,
  Unsigned = 2,
}

export class UpperBits {
  private readonly wishes: Uint8Array;
  /** The narrow block parameters whose every argument is zero-extended. */
  private readonly cleanParameters = new Set<Value>();

  constructor(private readonly fn: Func) {
    this.wishes = fn.sideFlags(fn.valueCount);
    const pending: Value[] = [];
    for (const block of fn.layout?.order ?? []) {
      for (let index = 0; block !== ENTRY && index < fn.parameterCount(block); index++) {
        const parameter = fn.parameter(block, index);
        if (fn.type(parameter) < Type.I32) this.cleanParameters.add(parameter);
      }
      for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
        const op = fn.op(inst);
        if (op === Op.ZeroExtend) this.wishUnsigned(fn.first(inst), pending);
        else if (op === Op.Select) this.wishSigned(fn.first(inst), pending);
        else if (readsWholeRegisters(op)) this.noteOperands(inst, pending);
      }
    }
    for (let value = pending.pop(); value !== undefined; value = pending.pop())
      this.traceBack(value, pending);
    this.settleCleanParameters();
  }

  /** For an `i32`: whether whatever makes it must sign-extend it. */
  isWantedSigned(value: Value): boolean {
    return (this.wishes[value] & Wish.Signed) !== 0;
  }

  /** Whether a load of an integer narrower than its register is to sign-extend it. */
  loadsSigned(load: Value): boolean {
    const wishes = this.wishes[load];
    return this.fn.type(load) === Type.I32 ? wishes !== Wish.Unsigned : wishes === Wish.Signed;
  }

  /** Whether the register holds the value extended to 64 bits, with its sign or with zeros. */
  isExtended(value: Value, isSigned: boolean): boolean {
    const { fn } = this;
    const type = fn.type(value);
    if (type > Type.I32) return true;
    if (type === Type.I32 && this.isWantedSigned(value) && (isSigned || isNonNegative(fn, value)))
      return true;
    const op = fn.op(value);
    if (op === Op.Load) return this.loadsSigned(value) === isSigned;
    if (op === Op.Integer) return isSigned || fn.low(value) >= 0;
    if (op === Op.SignExtend && isSigned) return true;
    if (op === Op.Parameter && !isSigned && this.cleanParameters.has(value)) return true;
    const promised = this.promisedExtension(value);
    if (promised !== Extension.None) return (promised === Extension.Sign) === isSigned;
    return this.isClearAbove(value, 0);
  }

  /** Whether the register holds only zeros from the value's sign bit up. */
  private isClearAbove(value: Value, depth: number): boolean {
    const { fn } = this;
    const op = fn.op(value);
    if (op === Op.Integer) return fn.low(value) >= 0;
    if (op === Op.ZeroExtend || isPredicate(op)) return true;
    if (op === Op.LShr)
      return fn.isSmallInteger(fn.second(value)) && (fn.low(fn.second(value)) & 31) > 0;
    if (depth === DEEPEST || (op !== Op.Select && (op < Op.And || op > Op.Xor))) return false;
    const other = this.isClearAbove(fn.second(value), depth + 1);
    if (op === Op.And) return other || this.isClearAbove(fn.first(value), depth + 1);
    return (
      other && this.isClearAbove(op === Op.Select ? fn.third(value) : fn.first(value), depth + 1)
    );
  }

  /** What the calling convention says of a parameter or of a call's result. */
  private promisedExtension(value: Value): Extension {
    const { fn } = this;
    if (fn.op(value) === Op.Call) return fn.callSignature(value).results[0].extension;
    const isParameter = fn.op(value) === Op.Parameter && fn.blockOf(value) === ENTRY;
    return isParameter ? fn.signature.parameters[fn.immediate(value)].extension : Extension.None;
  }

  private noteOperands(inst: Value, pending: Value[]): void {
    const { fn } = this;
    const op = fn.op(inst);
    const widensNarrow = op === Op.SignExtend || (op >= Op.SLt && op <= Op.SLe);
    for (let index = fn.operandCount(inst) - 1; index >= 0; index--) {
      const operand = fn.operand(inst, index);
      if (widensNarrow || fn.type(operand) === Type.I32) this.wishSigned(operand, pending);
    }
  }

  /** For a word that cannot be negative, the two extensions are one, and the signed is free. */
  private wishUnsigned(value: Value, pending: Value[]): void {
    const { fn } = this;
    if (fn.type(value) === Type.I32 && isNonNegative(fn, value)) this.wishSigned(value, pending);
    else this.wishes[value] |= Wish.Unsigned;
  }

  /** Assumes that all are clean, and strikes out those that turn out not to be. */
  private settleCleanParameters(): void {
    const { fn, cleanParameters } = this;
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const count = cleanParameters.size;
      for (const parameter of cleanParameters) {
        const isClean = fn
          .incomingEdges(fn.blockOf(parameter))
          .every((edge) => this.isExtended(fn.edgeArgument(edge, fn.immediate(parameter)), false));
        if (!isClean) cleanParameters.delete(parameter);
      }
      if (cleanParameters.size === count) return;
    }
    cleanParameters.clear();
  }

  private wishSigned(value: Value, pending: Value[]): void {
    if (this.isWantedSigned(value)) return;
    this.wishes[value] |= Wish.Signed;
    if (this.fn.type(value) === Type.I32) pending.push(value);
  }

  private traceBack(value: Value, pending: Value[]): void {
    const { fn } = this;
    const op = fn.op(value);
    if (op === Op.Parameter) {
      const first = fn.firstIncoming(fn.blockOf(value));
      for (let edge = first; edge !== NO_EDGE; edge = fn.nextIncoming(edge))
        this.wishSigned(fn.edgeArgument(edge, fn.immediate(value)), pending);
    } else if (op === Op.Select || op === Op.Not || (op >= Op.And && op <= Op.Xor)) {
      if (this.isClearAbove(value, 0)) return;
      for (let index = fn.operandCount(value) - 1; index >= 0; index--)
        this.wishSigned(fn.operand(value, index), pending);
    }
  }
}

function readsWholeRegisters(op: Op): boolean {
  return (
    isPredicate(op) ||
    op === Op.SignExtend ||
    op === Op.SMulHigh ||
    op === Op.AtomicCompareExchange ||
    op === Op.Call ||
    op === Op.Assembly ||
    op === Op.Branch ||
    op === Op.Return
  );
}
