/** Selects loads and stores, and folds address arithmetic into them. */
import { Access } from "../../../ir/access.ts";
import type { Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { InstructionFlag, type VirtualRegister } from "../../machine/function.ts";
import { type Address, baseOf, offsetFrom, offsetOf, useAddress } from "../../recipes/addresses.ts";
import { ZERO } from "../../recipes/selection.ts";
import { constantShift } from "../../select/shifts.ts";
import { Need } from "../../select/survey.ts";
import { ZERO_REGISTER } from "../instructions/operands.ts";
import { LOADS, Modifier, STORES, type Transfer } from "../shapes.ts";
import { widening } from "./operands.ts";
import type { Selector } from "./selector.ts";

interface IndexedAddress {
  readonly base: VirtualRegister;
  readonly index: VirtualRegister;
  readonly modifier: Modifier;
  readonly shift: number;
}

function addressOf(selector: Selector, access: Value, bytes: number): Address | IndexedAddress {
  const { fn, survey } = selector;
  const pointer = fn.first(access);
  const offset = fn.immediate(access);
  if (fn.op(pointer) !== Op.PtrAdd || survey.has(pointer, Need.Register))
    return offsetFrom(selector, pointer, offset);
  const addend = fn.second(pointer);
  if (fn.isSmallInteger(addend))
    return offsetFrom(selector, fn.first(pointer), fn.low(addend) + offset);
  if (offset !== 0) return offsetFrom(selector, pointer, offset);
  const scale = 31 - Math.clz32(bytes);
  const shift = constantShift(fn, addend, Op.Shl) === scale ? scale : 0;
  const unscaled = shift > 0 ? fn.first(addend) : addend;
  const modifier = widening(selector, unscaled);
  const index = selector.register(modifier === Modifier.Lsl ? unscaled : fn.first(unscaled));
  return { base: selector.register(fn.first(pointer)), index, modifier, shift };
}

export function selectLoad(selector: Selector, inst: Value): void {
  appendAccess(selector, inst, LOADS[selector.fn.type(inst)], selector.register(inst));
}

export function selectStore(selector: Selector, inst: Value): void {
  const value = selector.fn.second(inst);
  appendAccess(selector, inst, STORES[selector.fn.type(value)], selector.registerOrZero(value));
}

/** Does a load or store of the IR with the given instruction. A volatile one is never paired. */
export function appendAccess(
  selector: Selector,
  access: Value,
  transfer: Transfer,
  register: VirtualRegister,
): void {
  const { fn, code } = selector;
  const isLoad = fn.op(access) === Op.Load;
  const isVolatile = (fn.flags(access) & Access.Volatile) !== 0;
  const address = addressOf(selector, access, transfer.bytes);
  selector.append(
    (out, cursor) => {
      const held = register === ZERO ? ZERO_REGISTER : cursor.next();
      if (isVolatile) out.flush();
      if ("index" in address) {
        const { modifier, shift } = address;
        const unextended = shift > 0 ? "x,%#" : "x";
        const index = modifier === Modifier.Lsl ? unextended : shift > 0 ? "w,%#" : "w,%";
        const shape = `${transfer.bank},[x,${index}]`;
        out.emit(transfer.name, shape, held, cursor.next(), cursor.next(), modifier, shift);
      } else {
        out.access(transfer, held, baseOf(cursor, address), offsetOf(cursor, address));
      }
      if (isVolatile) out.flush();
    },
    isLoad && !isVolatile ? InstructionFlag.Removable : InstructionFlag.None,
  );
  if (isLoad) code.define(register);
  else if (register !== ZERO) code.use(register);
  if ("index" in address) {
    code.use(address.base);
    code.use(address.index);
  } else {
    useAddress(selector, address);
  }
}

export function selectPrefetch(selector: Selector, inst: Value): void {
  const { fn } = selector;
  const address = selector.register(fn.first(inst));
  // By locality: streaming, and then kept in the third, second or first cache.
  const policy = [1, 4, 2, 0][fn.immediate(inst) & 3];
  selector.append((out, cursor) => out.emit("prfm", "?,[x]", policy, cursor.next()));
  selector.code.use(address);
}
