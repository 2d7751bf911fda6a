/** Rules for tagged references: what is known of their tags, and when two must differ. */
import type { Builder } from "../../ir/builder.ts";
import type { Func } from "../../ir/function.ts";
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import { CELL_TAG } from "../../ir/managed.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { areDistinctCells } from "../analysis/alias.ts";
import { become, smallRight } from "./rule.ts";

const LOW_BITS = 7;
const UNKNOWN = -1;

/** Folds a mask that keeps no more than the tag. */
export function foldTagMask(fn: Func, inst: Value): Value {
  const mask = smallRight(fn, inst, Op.And);
  const bits = mask >= 0 && mask <= LOW_BITS ? lowBits(fn, fn.first(inst)) : UNKNOWN;
  return bits === UNKNOWN ? NO_VALUE : fn.integer(fn.type(inst), bits & mask);
}

/**
 * Equality of two references, or of their bits. It is left comparing the references themselves,
 * since the bits of one go stale at a safepoint.
 */
export function simplifyReferenceEquality(builder: Builder, inst: Value): Value {
  const { fn } = builder;
  const op = fn.op(inst);
  const [x, y] = [fn.first(inst), fn.second(inst)];
  const [xBits, yBits] = [lowBits(fn, x), lowBits(fn, y)];
  const tagsDiffer = xBits !== UNKNOWN && yBits !== UNKNOWN && xBits !== yBits;
  if (tagsDiffer || areDistinctCells(fn, x, y)) return fn.integer(Type.I32, op === Op.Ne ? 1 : 0);
  if (fn.op(x) !== Op.Bitcast) return NO_VALUE;
  const inner = fn.type(fn.first(x));
  const isCast = inner === Type.Ref || (inner === Type.I64 && fn.type(x) === Type.Ref);
  if (!isCast) return NO_VALUE;
  if (fn.op(y) === Op.Integer) {
    return become(fn, inst, op, fn.first(x), fn.fromWords(inner, fn.low(y), fn.high(y)));
  }
  const isSameCast = fn.op(y) === Op.Bitcast && fn.type(fn.first(y)) === inner;
  return isSameCast ? become(fn, inst, op, fn.first(x), fn.first(y)) : NO_VALUE;
}

/** The exact low three bits of a word, or `UNKNOWN`. */
function lowBits(fn: Func, value: Value, depth = 0): number {
  const op = fn.op(value);
  switch (op) {
    case Op.Integer:
      return fn.low(value) & LOW_BITS;
    case Op.Allocate:
    case Op.CellOf:
      return CELL_TAG;
    case Op.Shl:
      return smallRight(fn, value, op) >= 3 ? 0 : UNKNOWN;
    case Op.Bitcast:
      return depth > 2 ? UNKNOWN : lowBits(fn, fn.first(value), depth + 1);
    case Op.Add:
    case Op.Or: {
      const constant = smallRight(fn, value, op);
      if (depth > 2 || Number.isNaN(constant)) return UNKNOWN;
      const bits = lowBits(fn, fn.first(value), depth + 1);
      if (bits === UNKNOWN) return UNKNOWN;
      return (op === Op.Add ? bits + constant : bits | constant) & LOW_BITS;
    }
    default:
      return UNKNOWN;
  }
}
