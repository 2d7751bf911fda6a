/** Turns a call of imported C on tagged words into one on machine numbers. */
import type { Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { type Lane, PROVED_IN, signatureOf, type Thunk } from "../foreign/thunks.ts";
import { isOnly, Kind, ofKinds } from "../infer/value-type.ts";
import type { Emitter, Operand } from "./emitter.ts";

export function emitForeignCall(
  emitter: Emitter,
  callee: Thunk | typeof PROVED_IN,
  operands: readonly Operand[],
): Value {
  if (callee !== PROVED_IN) return emitThunkCall(emitter, callee, operands);
  const [, value, least, most] = operands.map(({ type }) => type);
  return emitter.flag(
    isOnly(value, Kind.Integer) && value.low >= least.high && value.high <= most.low,
  );
}

/** The first operand is the gate. */
function emitThunkCall(
  emitter: Emitter,
  thunk: Thunk,
  [gate, ...operands]: readonly Operand[],
): Value {
  const values = operands.map((operand, index) => pass(emitter, thunk.parameters[index], operand));
  const value = emitter.call(gate.value, signatureOf(thunk), values);
  const { result } = thunk;
  if (result.kind === "void") return emitter.tagged(undefined);
  if (result.kind !== "wide") return value;
  const flags = [result.isSigned, result.isBig].map((flag) => emitter.flag(flag));
  return emitter.callQuietly("valueOfCBits", [value, ...flags]);
}

function pass(emitter: Emitter, lane: Lane, operand: Operand): Value {
  const isUnboxed = emitter.fn.type(operand.value) === Type.F64;
  if (lane.kind === "double") {
    const isKnown = isOnly(operand.type, Kind.Number);
    return emitter.toDouble(isKnown ? operand : { ...operand, type: ofKinds(Kind.Number) });
  }
  if (isUnboxed) return emitter.convert(Op.FloatToSigned, Type.I64, operand.value);
  if (isOnly(operand.type, Kind.Integer)) return emitter.as(Type.I64, operand);
  return emitter.callQuietly("cBitsOf", [emitter.boxed(operand)]);
}
