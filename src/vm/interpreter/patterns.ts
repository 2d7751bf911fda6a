/** The trees of IR operations that the interpreter's forms are made of, and words to write them in. */
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";

/**
 * A leaf is a `Parameter`, for a register, or an `Integer`, for a constant of any type. A load or
 * store has one more word after its operands, which is its offset.
 */
export interface Pattern {
  readonly op: Op;
  readonly type: Type;
  /** The type of the first operand; for a store, of what it writes. */
  readonly source: Type;
  readonly operands: readonly Pattern[];
}

const { I32, I64, Void } = Type;

export function register(type: Type): Pattern {
  return { op: Op.Parameter, type, source: Void, operands: [] };
}

export function constant(type: Type): Pattern {
  return { op: Op.Integer, type, source: Void, operands: [] };
}

export function typed(op: Op, type: Type, ...operands: Pattern[]): Pattern {
  return {
    op,
    type,
    source: operands.length > 0 ? Math.max(operands[0].type, I32) : Void,
    operands,
  };
}

export function arithmetic(op: Op, ...operands: Pattern[]): Pattern {
  return typed(op, Math.max(operands[0].type, I32), ...operands);
}

export function compare(op: Op, left: Pattern, right: Pattern): Pattern {
  return typed(op, I32, left, right);
}

/** Floats go to and from memory as integers, and a narrow load extends by zeros. */
export function load(type: Type, address: Pattern): Pattern {
  return typed(Op.Load, type, address);
}

export function store(type: Type, address: Pattern, value: Pattern): Pattern {
  return { op: Op.Store, type: Void, source: type, operands: [address, value] };
}

export function signExtend(source: Type, operand: Pattern): Pattern {
  return { op: Op.SignExtend, type: source === I32 ? I64 : I32, source, operands: [operand] };
}

export function areSame(one: Pattern, other: Pattern): boolean {
  const isAlike = one.op === other.op && one.type === other.type && one.source === other.source;
  return isAlike && one.operands.every((operand, index) => areSame(operand, other.operands[index]));
}
