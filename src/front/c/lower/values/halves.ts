/**
 * `_Float16`, which the IR lacks. As in GCC, arithmetic on it is done in `float`, and is rounded
 * only by a conversion, an assignment or a call. So the IR value of one is an `f32`. In memory it is
 * 16 bits, and between functions it is *boxed*: those bits are the low half of a float register.
 */
import type { Value } from "../../../../ir/ids.ts";
import { Op } from "../../../../ir/ops.ts";
import { Type } from "../../../../ir/types.ts";
import { type Type as CType, isHalf } from "../../types/type.ts";
import { callSupport } from "../calls/calls.ts";
import type { Context } from "../context.ts";

const MODES = ["sf", "df", "xf", "tf"];

/** Rounds a float of any width. */
function box(context: Context, value: Value): Value {
  const mode = MODES[context.fn.type(value) - Type.F32];
  return callSupport(context, `__trunc${mode}hf2`, Type.F32, [value]);
}

function unbox(context: Context, boxed: Value): Value {
  return callSupport(context, "__extendhfsf2", Type.F32, [boxed]);
}

export function roundToHalf(context: Context, value: Value): Value {
  return unbox(context, box(context, value));
}

export function halfToBits(context: Context, value: Value): Value {
  const { builder } = context;
  return builder.resize(
    Type.I16,
    builder.convert(Op.Bitcast, Type.I32, box(context, value)),
    false,
  );
}

export function halfFromBits(context: Context, bits: Value): Value {
  const { builder } = context;
  const word = builder.resize(Type.I32, bits, false);
  return unbox(context, builder.convert(Op.Bitcast, Type.F32, word));
}

/** A value of any type, as an argument or a result has to be. */
export function asPassed(context: Context, value: Value, type: CType): Value {
  return isHalf(type) ? box(context, value) : value;
}

export function asReceived(context: Context, value: Value, type: CType): Value {
  return isHalf(type) ? unbox(context, value) : value;
}
