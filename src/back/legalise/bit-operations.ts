/** Spells rotations, byte swaps and counts of zeros as shifts and masks; see expansions.ts. */
import type { Builder } from "../../ir/builder.ts";
import type { Value } from "../../ir/ids.ts";
import { Op } from "../../ir/ops.ts";
import { bitWidth } from "../../ir/types.ts";
import { countBits } from "./expansions.ts";

export function expandRotation(builder: Builder, inst: Value): Value {
  const { fn } = builder;
  const [value, count] = [fn.first(inst), fn.second(inst)];
  const mask = bitWidth(fn.type(inst)) - 1;
  const shifted = (op: Op): Value => {
    const isLeft = op === Op.Shl;
    if (fn.isSmallInteger(count))
      return builder.withConstant(op, value, (isLeft ? fn.low(count) : -fn.low(count)) & mask);
    const amount = isLeft ? count : builder.unary(Op.Neg, count);
    return builder.binary(op, value, builder.withConstant(Op.And, amount, mask));
  };
  return builder.binary(Op.Or, shifted(Op.Shl), shifted(Op.LShr));
}

/** Exchanges neighbouring bytes, then neighbouring pairs of them, and so on. */
export function expandByteSwap(builder: Builder, inst: Value): Value {
  const { fn } = builder;
  const type = fn.type(inst);
  const width = bitWidth(type);
  let value = fn.first(inst);
  for (let step = 8; step < width; step *= 2) {
    const word = step === 8 ? 0x00ff00ff : 0x0000ffff;
    const masked = (bits: Value): Value =>
      step * 2 === width ? bits : builder.binary(Op.And, bits, fn.fromWords(type, word, word));
    const raised = builder.withConstant(Op.Shl, masked(value), step);
    value = builder.binary(Op.Or, raised, masked(builder.withConstant(Op.LShr, value, step)));
  }
  return value;
}

/** Turns the zeros in question into the only ones, and counts those. */
export function expandZeroCount(builder: Builder, inst: Value): Value {
  const { fn } = builder;
  let value = fn.first(inst);
  if (fn.op(inst) === Op.TrailingZeros) {
    const below = builder.withConstant(Op.Add, value, -1);
    return countBits(builder, builder.binary(Op.And, builder.unary(Op.Not, value), below));
  }
  for (let step = 1; step < bitWidth(fn.type(inst)); step *= 2)
    value = builder.binary(Op.Or, value, builder.withConstant(Op.LShr, value, step));
  return countBits(builder, builder.unary(Op.Not, value));
}
