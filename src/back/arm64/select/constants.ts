/** Puts constants in registers, with code that the allocator may move and repeat. */
import type { Func } from "../../../ir/function.ts";
import type { Value } from "../../../ir/ids.ts";
import { Type } from "../../../ir/types.ts";
import type { Recipe } from "../../recipes/cursor.ts";
import { isFloatClass } from "../../select/selection.ts";
import type { Emitter } from "../emit/emitter.ts";
import { SCRATCH } from "../registers.ts";
import { shaped } from "../shapes.ts";

const SPLATS = [
  ["v.16b,#", 8n],
  ["v.8h,#", 16n],
  ["v.4s,#", 32n],
] as const;

/** The upper half of an integer constant, as the instructions of its width want it. */
export function upperHalf(fn: Func, value: Value): number {
  return fn.type(value) <= Type.I32 ? 0 : fn.high(value);
}

export function recipeForNumber(fn: Func, value: Value): Recipe<Emitter> {
  if (isFloatClass(fn.type(value)))
    return (out, cursor) => emitFloat(out, cursor.next(), fn, value);
  return (out, cursor) => out.constant(cursor.next(), fn.low(value), upperHalf(fn, value));
}

/** Makes a vector whose lanes all hold one byte, if it is such. */
function emitSplat(out: Emitter, register: number, bits: bigint): boolean {
  const byte = bits & 0xffn;
  const arrangement = SPLATS.find(
    ([, width]) => bits === (((1n << 128n) - 1n) / ((1n << width) - 1n)) * byte,
  );
  if (arrangement !== undefined) out.emit("movi", arrangement[0], register, Number(byte));
  return arrangement !== undefined;
}

function emitFloat(out: Emitter, register: number, fn: Func, value: Value): void {
  const type = fn.type(value);
  const bits = fn.bits(value);
  const loadHalf = (half: bigint): void =>
    out.constant(SCRATCH, Number(BigInt.asIntN(32, half)), Number(BigInt.asIntN(32, half >> 32n)));
  if (bits === 0n) {
    out.emit("movi", "v.2d,#", register, 0, 0);
  } else if (type <= Type.F64 && out.fits("fmov", shaped("R,#", type), 0, fn.floatValue(value))) {
    out.emit("fmov", shaped("R,#", type), register, fn.floatValue(value));
  } else if (type <= Type.F128 || !emitSplat(out, register, bits)) {
    const upper = bits >> 64n;
    const isRepeated = upper === BigInt.asUintN(64, bits);
    loadHalf(bits);
    out.emit(isRepeated ? "dup" : "fmov", isRepeated ? "v.2d,x" : "d,x", register, SCRATCH);
    if (isRepeated || upper === 0n) return;
    loadHalf(upper);
    out.emit("mov", "v.d[#],x", register, 1, SCRATCH);
  }
}
