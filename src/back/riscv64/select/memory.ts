/** Selects loads and stores, and the addresses of thread-local variables. */

import { Access } from "../../../ir/access.ts";
import type { Func } from "../../../ir/function.ts";
import { NO_VALUE, type Value } from "../../../ir/ids.ts";
import { TlsModel } from "../../../ir/module.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { Riscv64Relocation as Relocation } from "../../../object/riscv64-relocations.ts";
import { declaredGlobal } from "../../legalise/routines.ts";
import { fixed } from "../../machine/constraints.ts";
import { InstructionFlag, type VirtualRegister } from "../../machine/function.ts";
import { bindsLocally, THREAD_LOCAL_ROUTINE, tlsModelOf } from "../../output/binding.ts";
import {
  type Address,
  atRegister,
  baseOf,
  offsetFrom,
  offsetOf,
  useAddress,
} from "../../recipes/addresses.ts";
import { ZERO } from "../../recipes/selection.ts";
import { Need } from "../../select/survey.ts";
import { isImmediate, LOADS, STORES } from "../emit/emitter.ts";
import { lowPart } from "../instructions/constants.ts";
import { A0, CLOBBERED, SCRATCH, THREAD_POINTER } from "../registers.ts";
import { located, type Selector } from "./selector.ts";

/** By type: the load that extends the other way than that in `LOADS`. */
const OTHER_LOADS = ["", "lb", "lh", "lwu"];
/** With more accesses than this, a global's address is worth a register. */
const MOST_DIRECT_ACCESSES = 2;
const NEARBY = 4;

export function selectLoad(selector: Selector, inst: Value): void {
  const { fn, upperBits } = selector;
  const type = fn.type(inst);
  if (type === Type.I32 && upperBits.loadsSigned(inst) && isZeroExtendedSoon(fn, inst)) {
    // One instruction gets the signed word from the unsigned one, where the other way takes two.
    const unsigned = selector.newRegister(Type.I64);
    appendAccess(selector, inst, "lwu", unsigned);
    selector.unsignedLoads.set(inst, unsigned);
    selector.unary("addiw", unsigned, 0, selector.register(inst));
    return;
  }
  const isUsual = type > Type.I32 || upperBits.loadsSigned(inst) === (type === Type.I32);
  appendAccess(selector, inst, (isUsual ? LOADS : OTHER_LOADS)[type], selector.register(inst));
}

function isZeroExtendedSoon(fn: Func, load: Value): boolean {
  let inst = fn.next(load);
  for (let left = NEARBY; left > 0 && inst !== NO_VALUE; left--, inst = fn.next(inst)) {
    if (fn.op(inst) === Op.ZeroExtend && fn.first(inst) === load) return true;
  }
  return false;
}

export function selectStore(selector: Selector, inst: Value): void {
  const { fn } = selector;
  const value = fn.second(inst);
  const type = fn.type(value);
  if (fn.op(value) === Op.Float && fn.low(value) === 0 && fn.high(value) === 0)
    appendAccess(selector, inst, type === Type.F32 ? "sw" : "sd", ZERO);
  else appendAccess(selector, inst, STORES[type], selector.registerOrZero(value));
}

function appendAccess(
  selector: Selector,
  inst: Value,
  name: string,
  register: VirtualRegister,
): void {
  const { fn, code, survey } = selector;
  const isLoad = fn.op(inst) === Op.Load;
  const isRemovable = isLoad && (fn.flags(inst) & Access.Volatile) === 0;
  const flags = isRemovable ? InstructionFlag.Removable : InstructionFlag.None;
  let pointer = fn.first(inst);
  let offset = fn.immediate(inst);
  if (
    fn.op(pointer) === Op.PtrAdd &&
    !survey.has(pointer, Need.Register) &&
    selector.isImmediate(fn.second(pointer))
  ) {
    offset += fn.low(fn.second(pointer));
    pointer = fn.first(pointer);
  }
  const address = isReachedDirectly(selector, pointer, offset)
    ? null
    : withinReach(selector, pointer, offset);
  selector.append((out, cursor) => {
    const held = located(cursor, register);
    if (address !== null) {
      out.access(name, held, baseOf(cursor, address), offsetOf(cursor, address));
    } else {
      const spare = isLoad && fn.type(inst) <= Type.Ptr ? held : SCRATCH;
      out.accessGlobal(
        name,
        held,
        spare,
        fn.immediate(pointer),
        fn.addressOffset(pointer) + offset,
      );
    }
  }, flags);
  if (isLoad) code.define(register);
  else if (register !== ZERO) code.use(register);
  if (address !== null) useAddress(selector, address);
}

/** The accesses of a block to one part of a large struct share a pointer to that part. */
function withinReach(selector: Selector, pointer: Value, offset: number): Address {
  const address = offsetFrom(selector, pointer, offset);
  if (isImmediate(offset) || selector.fn.isConstant(pointer)) return address;
  const distance = offset - lowPart(offset);
  const key = `${selector.block} ${pointer} ${distance}`;
  const base =
    selector.movedPointers.get(key) ??
    selector.binary("add", address.base, selector.number(distance));
  selector.movedPointers.set(key, base);
  return atRegister(base, lowPart(offset));
}

/** Whether the pointer is a global's address that is best made by the access itself. */
function isReachedDirectly(selector: Selector, pointer: Value, offset: number): boolean {
  const { fn, module, options, survey } = selector;
  if (
    fn.op(pointer) !== Op.GlobalAddress ||
    !bindsLocally(module.globals[fn.immediate(pointer)], options)
  )
    return false;
  if (!isImmediate(fn.addressOffset(pointer) + offset)) return true;
  return !selector.isInLoop && survey.uses[pointer] <= MOST_DIRECT_ACCESSES;
}

export function selectThreadLocal(selector: Selector, inst: Value): void {
  const { fn, code, module } = selector;
  const global = fn.immediate(inst);
  const model = tlsModelOf(module.globals[global], selector.options);
  selector.append((out, cursor) => {
    const result = cursor.register();
    if (model === TlsModel.LocalExec) {
      out.relocated("lui", result, 0, Relocation.TpRelHi20, global);
      out.emit("add", result, result, THREAD_POINTER);
      out.relocated("addi", result, result, Relocation.TpRelLo12I, global);
    } else if (model === TlsModel.InitialExec) {
      out.loadTableEntry(result, Relocation.TlsGotHi20, global);
      out.emit("add", result, result, THREAD_POINTER);
    } else {
      out.locate(result, Relocation.TlsGdHi20, global);
      out.callGlobal(declaredGlobal(module, THREAD_LOCAL_ROUTINE), false);
    }
  }, InstructionFlag.Removable);
  if (model >= TlsModel.InitialExec) {
    code.define(selector.register(inst));
    return;
  }
  selector.plan.makesCalls = true;
  code.addFlags(InstructionFlag.NeedsFrame);
  code.clobber(CLOBBERED, CLOBBERED);
  code.define(selector.register(inst), fixed(A0));
}
