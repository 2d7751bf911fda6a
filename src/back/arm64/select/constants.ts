/** Puts constants in registers, with code that the allocator may move and repeat. */
import type { Func } from "../../../ir/function.ts";
import type { Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { InstructionFlag, type VirtualRegister } from "../../machine/function.ts";
import { bindsLocally } from "../../output/binding.ts";
import { isFloatClass } from "../../select/selection.ts";
import type { Recipe } from "../emit/cursor.ts";
import type { Emitter } from "../emit/emitter.ts";
import { Area } from "../emit/frame.ts";
import { NO_OPERATOR } from "../instructions/operators.ts";
import { SCRATCH } from "../registers.ts";
import { shaped } from "../shapes.ts";
import type { Selector } from "./selector.ts";

export function defineConstant(selector: Selector, value: Value, register: VirtualRegister): void {
  const { fn, plan } = selector;
  const op = fn.op(value);
  if (op === Op.Undefined) return;
  if (op === Op.SlotAddress) {
    const slot = plan.useSlot(fn.immediate(value));
    defineStackAddress(selector, register, Area.Slot, slot, fn.addressOffset(value));
    return;
  }
  selector.append(recipeFor(selector, value), InstructionFlag.Rematerialisable);
  selector.code.define(register);
}

export function defineStackAddress(
  selector: Selector,
  register: VirtualRegister,
  area: Area,
  slot: number,
  offset: number,
): void {
  selector.append(
    (out, cursor) => {
      const { frame } = cursor;
      out.addOffset(cursor.next(), frame.baseOf(area), frame.offsetOf(area, slot) + offset);
    },
    InstructionFlag.Rematerialisable | (area === Area.Slot ? InstructionFlag.NeedsFrame : 0),
  );
  selector.code.define(register);
}

/** The upper half of an integer constant, as the instructions of its width want it. */
export function upperHalf(fn: Func, value: Value): number {
  return fn.type(value) <= Type.I32 ? 0 : fn.high(value);
}

function recipeFor({ fn, module, options }: Selector, value: Value): Recipe {
  if (fn.op(value) === Op.GlobalAddress) {
    const global = fn.immediate(value);
    const addend = fn.addressOffset(value);
    const isLocal = bindsLocally(module.globals[global], options);
    return (out, cursor) => emitAddress(out, cursor.next(), global, addend, isLocal);
  }
  if (isFloatClass(fn.type(value)))
    return (out, cursor) => emitFloat(out, cursor.next(), fn, value);
  return (out, cursor) => out.constant(cursor.next(), fn.low(value), upperHalf(fn, value));
}

export function emitAddress(
  out: Emitter,
  register: number,
  global: number,
  addend: number,
  isLocal: boolean,
): void {
  if (isLocal) {
    out.refer({ global, addend, operator: NO_OPERATOR }, "adrp", "x,#", register, 0);
    out.refer({ global, addend, operator: "lo12" }, "add", "x,x,#", register, register, 0);
    return;
  }
  loadTableEntry(out, register, global, "got");
  if (addend !== 0) out.addOffset(register, register, addend);
}

/** Loads the global's entry of the kind that the operator names from the global offset table. */
export function loadTableEntry(
  out: Emitter,
  register: number,
  global: number,
  operator: string,
): void {
  out.refer({ global, addend: 0, operator }, "adrp", "x,#", register, 0);
  const low = { global, addend: 0, operator: `${operator}_lo12` };
  out.refer(low, "ldr", "x,[x,#]", register, register, 0);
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
  } else {
    const upper = bits >> 64n;
    const isRepeated = upper === BigInt.asUintN(64, bits);
    loadHalf(bits);
    out.emit(isRepeated ? "dup" : "fmov", isRepeated ? "v.2d,x" : "d,x", register, SCRATCH);
    if (isRepeated || upper === 0n) return;
    loadHalf(upper);
    out.emit("mov", "v.d[#],x", register, 1, SCRATCH);
  }
}
