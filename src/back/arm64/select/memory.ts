/** Selects loads and stores, and folds address arithmetic into them. */
import { Access } from "../../../ir/access.ts";
import type { Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import type { Type } from "../../../ir/types.ts";
import { InstructionFlag, type VirtualRegister } from "../../machine/function.ts";
import { Need } from "../../select/survey.ts";
import type { Recipe } from "../emit/cursor.ts";
import { Area } from "../emit/frame.ts";
import { ZERO_REGISTER } from "../instructions/operands.ts";
import { LOADS, Modifier, STORES, sizeShift, type Transfer } from "../shapes.ts";
import { constantShift, widening } from "./operands.ts";
import { type Selector, ZERO } from "./selector.ts";

export type Address =
  | { readonly kind: "stack"; readonly area: Area; readonly slot: number; readonly offset: number }
  | { readonly kind: "offset"; readonly base: VirtualRegister; readonly offset: number }
  | {
      readonly kind: "indexed";
      readonly base: VirtualRegister;
      readonly index: VirtualRegister;
      readonly modifier: Modifier;
      readonly shift: number;
    };

export function inStack(area: Area, slot: number, offset = 0): Address {
  return { kind: "stack", area, slot, offset };
}

export function offsetFrom(selector: Selector, pointer: Value, offset: number): Address {
  const { fn, plan } = selector;
  const op = fn.op(pointer);
  if (op === Op.SlotAddress)
    return inStack(
      Area.Slot,
      plan.useSlot(fn.immediate(pointer)),
      fn.addressOffset(pointer) + offset,
    );
  if (op !== Op.GlobalAddress) return { kind: "offset", base: selector.register(pointer), offset };
  // The fields of one global then share a register.
  const base = selector.register(fn.globalAddress(fn.immediate(pointer)));
  return { kind: "offset", base, offset: fn.addressOffset(pointer) + offset };
}

/** The address of a load or store of the type. */
export function addressOf(selector: Selector, access: Value, type: Type): Address {
  const { fn, survey } = selector;
  const pointer = fn.first(access);
  const offset = fn.immediate(access);
  if (fn.op(pointer) !== Op.PtrAdd || survey.has(pointer, Need.Register))
    return offsetFrom(selector, pointer, offset);
  const addend = fn.second(pointer);
  if (fn.isSmallInteger(addend))
    return offsetFrom(selector, fn.first(pointer), fn.low(addend) + offset);
  if (offset !== 0) return offsetFrom(selector, pointer, offset);
  const shift = constantShift(selector, addend, Op.Shl) === sizeShift(type) ? sizeShift(type) : 0;
  const unscaled = shift > 0 ? fn.first(addend) : addend;
  const modifier = widening(selector, unscaled);
  const index = selector.register(modifier === Modifier.Lsl ? unscaled : fn.first(unscaled));
  return { kind: "indexed", base: selector.register(fn.first(pointer)), index, modifier, shift };
}

export function selectLoad(selector: Selector, inst: Value): void {
  const type = selector.fn.type(inst);
  const address = addressOf(selector, inst, type);
  appendLoad(selector, LOADS[type], selector.register(inst), address, isVolatile(selector, inst));
}

export function selectStore(selector: Selector, inst: Value): void {
  const value = selector.fn.second(inst);
  const type = selector.fn.type(value);
  const source = selector.registerOrZero(value);
  appendStore(selector, type, source, addressOf(selector, inst, type), isVolatile(selector, inst));
}

function isVolatile({ fn }: Selector, access: Value): boolean {
  return (fn.flags(access) & Access.Volatile) !== 0;
}

export function appendLoad(
  selector: Selector,
  transfer: Transfer,
  result: VirtualRegister,
  address: Address,
  isExact = false,
): void {
  const flags = isExact ? InstructionFlag.None : InstructionFlag.Removable;
  selector.append(accessRecipe(transfer, false, address, isExact), flags);
  selector.code.define(result);
  useAddress(selector, address);
}

export function appendStore(
  selector: Selector,
  type: Type,
  source: VirtualRegister,
  address: Address,
  isExact = false,
): void {
  selector.append(accessRecipe(STORES[type], source === ZERO, address, isExact));
  if (source !== ZERO) selector.code.use(source);
  useAddress(selector, address);
}

function useAddress({ code }: Selector, address: Address): void {
  if (address.kind !== "stack") code.use(address.base);
  else if (address.area !== Area.Incoming) code.addFlags(InstructionFlag.NeedsFrame);
  if (address.kind === "indexed") code.use(address.index);
}

/** An exact access is never made half of a pair. */
function accessRecipe(
  transfer: Transfer,
  isZero: boolean,
  address: Address,
  isExact: boolean,
): Recipe {
  return (out, cursor) => {
    const register = isZero ? ZERO_REGISTER : cursor.next();
    if (isExact) out.flush();
    if (address.kind === "stack") {
      const { area, slot, offset } = address;
      const { frame } = cursor;
      out.access(transfer, register, frame.baseOf(area), frame.offsetOf(area, slot) + offset);
    } else if (address.kind === "offset") {
      out.access(transfer, register, cursor.next(), address.offset);
    } else {
      const { modifier, shift } = address;
      const unextended = shift > 0 ? "x,%#" : "x";
      const index = modifier === Modifier.Lsl ? unextended : shift > 0 ? "w,%#" : "w,%";
      out.emit(
        transfer.name,
        `${transfer.bank},[x,${index}]`,
        register,
        cursor.next(),
        cursor.next(),
        modifier,
        shift,
      );
    }
    if (isExact) out.flush();
  };
}

export function selectPrefetch(selector: Selector, inst: Value): void {
  const { fn } = selector;
  const address = selector.register(fn.first(inst));
  // By locality: streaming, and then kept in the third, second or first cache.
  const policy = [1, 4, 2, 0][fn.immediate(inst) & 3];
  selector.append((out, cursor) => out.emit("prfm", "?,[x]", policy, cursor.next()));
  selector.code.use(address);
}
