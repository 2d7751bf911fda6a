/** Where an access goes, as far as the instructions that make its address show. */
import type { Func } from "../../ir/function.ts";
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import { Op } from "../../ir/ops.ts";

/** Bounds the work on a long chain of offsets. */
const MOST_STEPS = 16;

export interface Address {
  /** For a slot or a global, its plain address. */
  readonly base: Value;
  readonly offset: number;
}

/** Gathers the constant offsets of a pointer. */
export function splitAddress(fn: Func, pointer: Value, extra = 0): Address {
  let [base, offset] = [pointer, extra];
  for (let steps = 0; steps < MOST_STEPS && fn.op(base) === Op.PtrAdd; steps++) {
    if (!fn.isSmallInteger(fn.second(base))) break;
    offset += fn.low(fn.second(base));
    base = fn.first(base);
  }
  const op = fn.op(base);
  if (op !== Op.SlotAddress && op !== Op.GlobalAddress) return { base, offset };
  const number = fn.immediate(base);
  offset += fn.addressOffset(base);
  return {
    base: op === Op.SlotAddress ? fn.slotAddress(number) : fn.globalAddress(number),
    offset,
  };
}

export function overlapPartly(one: Address, other: Address, size: number): boolean {
  const distance = Math.abs(one.offset - other.offset);
  return one.base === other.base && distance > 0 && distance < size;
}

/** The pointer that is left without any of its offsets. */
export function rootOf(fn: Func, pointer: Value): Value {
  let root = pointer;
  for (let steps = 0; steps < MOST_STEPS && fn.op(root) === Op.PtrAdd; steps++) {
    root = fn.first(root);
  }
  return splitAddress(fn, root).base;
}

/** Takes off a pointer the offsets that are surely multiples of `alignment`. */
export function withoutMultiples(fn: Func, pointer: Value, alignment: number): Value {
  let rest = pointer;
  for (let steps = 0; steps < MOST_STEPS && fn.op(rest) === Op.PtrAdd; steps++) {
    if (!isMultiple(fn, fn.second(rest), alignment)) break;
    rest = fn.first(rest);
  }
  return rest;
}

function isMultiple(fn: Func, bytes: Value, alignment: number): boolean {
  const value = fn.op(bytes) === Op.Neg ? fn.first(bytes) : bytes;
  const op = fn.op(value);
  const factor = op === Op.Mul || op === Op.Shl ? fn.second(value) : NO_VALUE;
  if (op === Op.Integer) return fn.low(value) % alignment === 0;
  if (factor === NO_VALUE || !fn.isSmallInteger(factor)) return false;
  return (op === Op.Shl ? 2 ** fn.low(factor) : fn.low(factor)) % alignment === 0;
}
