/** Addresses of the one kind that every CPU has, a register plus an offset, and accesses to them. */
import type { Value } from "../../ir/ids.ts";
import { Op } from "../../ir/ops.ts";
import type { Type } from "../../ir/types.ts";
import { InstructionFlag, type VirtualRegister } from "../machine/function.ts";
import type { Register } from "../machine/registers.ts";
import type { Selection } from "../select/selection.ts";
import type { Cursor } from "./cursor.ts";
import type { RecipeEmitter } from "./emitter.ts";
import { Area } from "./frame.ts";
import { type RecipeSelection, ZERO } from "./selection.ts";

const IN_FRAME = -1;

export interface Address {
  /** `IN_FRAME` for a place in the area, or in its slot. */
  readonly base: VirtualRegister;
  readonly area: Area;
  readonly slot: number;
  readonly offset: number;
}

export function inStack(area: Area, slot: number, offset = 0): Address {
  return { base: IN_FRAME, area, slot, offset };
}

export function atRegister(base: VirtualRegister, offset: number): Address {
  return { base, area: Area.Slot, slot: 0, offset };
}

export function offsetFrom(selector: Selection, pointer: Value, offset: number): Address {
  const { fn, plan } = selector;
  const op = fn.op(pointer);
  if (op !== Op.SlotAddress && op !== Op.GlobalAddress)
    return atRegister(selector.register(pointer), offset);
  const whole = fn.addressOffset(pointer) + offset;
  if (op === Op.SlotAddress) return inStack(Area.Slot, plan.useSlot(fn.immediate(pointer)), whole);
  // The fields of one global then share a register.
  return atRegister(selector.register(fn.globalAddress(fn.immediate(pointer))), whole);
}

/** Makes the address the next operand of the instruction being appended, if it needs one. */
export function useAddress({ code }: Selection, { base, area }: Address): void {
  if (base !== IN_FRAME) code.use(base);
  else if (area !== Area.Incoming) code.addFlags(InstructionFlag.NeedsFrame);
}

export function baseOf<Out extends RecipeEmitter>(cursor: Cursor<Out>, address: Address): Register {
  return address.base === IN_FRAME ? cursor.frame.baseOf(address.area) : cursor.register();
}

export function offsetOf<Out extends RecipeEmitter>(
  { frame }: Cursor<Out>,
  address: Address,
): number {
  const { base, area, slot, offset } = address;
  return base === IN_FRAME ? frame.offsetOf(area, slot) + offset : offset;
}

export function appendLoad<Out extends RecipeEmitter>(
  selector: RecipeSelection<Out>,
  type: Type,
  result: VirtualRegister,
  address: Address,
): void {
  selector.expand(result, [], (out, cursor) =>
    out.load(type, cursor.register(), baseOf(cursor, address), offsetOf(cursor, address)),
  );
  useAddress(selector, address);
}

export function appendStore<Out extends RecipeEmitter>(
  selector: RecipeSelection<Out>,
  type: Type,
  source: VirtualRegister,
  address: Address,
): void {
  selector.append((out, cursor) => {
    const register = source === ZERO ? selector.convention.zero : cursor.register();
    out.store(type, register, baseOf(cursor, address), offsetOf(cursor, address));
  });
  if (source !== ZERO) selector.code.use(source);
  useAddress(selector, address);
}
