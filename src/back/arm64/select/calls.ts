/** Selects a function's entry, its calls and its returns, whose signatures are already lowered. */
import { ENTRY, type Value } from "../../../ir/ids.ts";
import { Type } from "../../../ir/types.ts";
import { declaredGlobal } from "../../legalise/routines.ts";
import { coveringIntegers } from "../../legalise/signatures.ts";
import { fixed } from "../../machine/constraints.ts";
import { InstructionFlag, type VirtualRegister } from "../../machine/function.ts";
import { IN_STACK } from "../../machine/registers.ts";
import { bindsLocally } from "../../output/binding.ts";
import { resultsOf } from "../../select/assembly.ts";
import { NO_SLOT } from "../../select/plan.ts";
import { ArgumentPlaces, resultRegister } from "../abi/places.ts";
import type { Emitter } from "../emit/emitter.ts";
import { Area, type Frame } from "../emit/frame.ts";
import { CLOBBERED_INTEGERS, CLOBBERED_VECTORS, SCRATCH, SECOND_SCRATCH } from "../registers.ts";
import { Condition, LOADS, STORES, type Transfer } from "../shapes.ts";
import { defineStackAddress, emitAddress } from "./constants.ts";
import { appendLoad, appendStore, inStack, offsetFrom } from "./memory.ts";
import type { Selector } from "./selector.ts";

/** The C library's variable that holds the stack canary. */
export const GUARD_VALUE = "__stack_chk_guard";
/** Neither an argument nor kept by callees. */
const TAIL_TARGET = 9;

export function selectEntry(selector: Selector): void {
  const { fn, code, plan } = selector;
  const places = new ArgumentPlaces(fn.signature);
  const values = fn.parameters(ENTRY);
  const registers = values.map((value) => selector.register(value));
  plan.needsFramePointer = selector.options.framePointer;
  selector.append(
    () => {},
    plan.needsFramePointer ? InstructionFlag.NeedsFrame : InstructionFlag.None,
  );
  places.registers.forEach((place, index) => {
    if (place !== IN_STACK) code.define(registers[index], fixed(place));
  });
  places.offsets.forEach((offset, index) => {
    if (fn.signature.parameters[index].aggregate !== null) {
      defineStackAddress(selector, registers[index], Area.Incoming, 0, offset);
    } else if (selector.survey.hasRequiredTailCall) {
      appendLoad(
        selector,
        LOADS[fn.type(values[index])],
        registers[index],
        inStack(Area.Incoming, 0, offset),
      );
    } else {
      code.defineStackArgument(registers[index], offset);
    }
  });
  if (!selector.wantsGuard) return;
  plan.guardSlot = plan.useSlot(fn.addSlot(8, 8));
  plan.makesCalls = true;
  selector.append((out, { frame }) => {
    loadCanary(selector, out, SECOND_SCRATCH);
    accessGuardSlot(selector, out, frame, STORES[Type.Ptr]);
  }, InstructionFlag.NeedsFrame);
}

function loadCanary({ module, options }: Selector, out: Emitter, register: number): void {
  const global = declaredGlobal(module, GUARD_VALUE);
  emitAddress(out, register, global, 0, bindsLocally(module.globals[global], options));
  out.emit("ldr", "x,[x]", register, register);
}

function accessGuardSlot({ plan }: Selector, out: Emitter, frame: Frame, transfer: Transfer): void {
  out.access(
    transfer,
    SECOND_SCRATCH,
    frame.baseOf(Area.Slot),
    frame.offsetOf(Area.Slot, plan.guardSlot),
  );
}

function checkGuard(selector: Selector): void {
  if (selector.plan.guardSlot === NO_SLOT) return;
  selector.append((out, cursor) => {
    accessGuardSlot(selector, out, cursor.frame, LOADS[Type.Ptr]);
    loadCanary(selector, out, SCRATCH);
    out.emit("cmp", "x,x", SCRATCH, SECOND_SCRATCH);
    out.branchIf(Condition.NotEqual, cursor.smashedStack);
  }, InstructionFlag.NeedsFrame);
}

export function selectReturn(selector: Selector, inst: Value): void {
  const { fn, code } = selector;
  checkGuard(selector);
  const registers = fn.arguments(inst).map((value) => selector.register(value));
  selector.append((out, { frame }) => frame.leave(() => out.emit("ret", "")));
  for (const [index, register] of registers.entries())
    code.use(register, fixed(resultRegister(fn.signature, index)));
}

export function selectCall(selector: Selector, inst: Value): boolean {
  const { fn, code, plan } = selector;
  const signature = fn.callSignature(inst);
  const isTail = selector.becomesJump(inst);
  const places = new ArgumentPlaces(signature);
  storeStackArguments(selector, inst, places, isTail ? Area.Incoming : Area.Outgoing);
  const passed = places.registers.flatMap((place, index) =>
    place === IN_STACK ? [] : [{ place, register: selector.register(fn.argument(inst, index)) }],
  );
  if (isTail) checkGuard(selector);

  const callee = fn.first(inst);
  const isDirect = selector.isDirectCallee(callee);
  const target: VirtualRegister[] = isDirect ? [] : [selector.register(callee)];
  selector.append((out, cursor) => {
    const transfer = (): void => {
      if (isDirect) out.transferTo(isTail ? "b" : "bl", fn.immediate(callee));
      else out.emit(isTail ? "br" : "blr", "x", cursor.next());
    };
    if (isTail) cursor.frame.leave(transfer);
    else transfer();
  });
  // The epilogue would undo a callee-saved register before the jump.
  for (const register of target) code.use(register, isTail ? fixed(TAIL_TARGET) : undefined);
  for (const { place, register } of passed) code.use(register, fixed(place));
  if (isTail) return true;

  plan.makesCalls = true;
  plan.outgoingSize = Math.max(plan.outgoingSize, places.stackSize);
  code.addFlags(InstructionFlag.NeedsFrame);
  code.clobber(CLOBBERED_INTEGERS, CLOBBERED_VECTORS);
  const results = fn.type(inst) === Type.Void ? resultsOf(fn, inst) : new Map([[0, inst]]);
  for (const [index, result] of results)
    code.define(selector.register(result), fixed(resultRegister(signature, index)));
  return false;
}

/** Reads everything before it writes, since a tail call overwrites this function's own arguments. */
function storeStackArguments(
  selector: Selector,
  call: Value,
  places: ArgumentPlaces,
  area: Area,
): void {
  const { fn } = selector;
  const { parameters } = fn.callSignature(call);
  const stores: { type: Type; register: VirtualRegister; offset: number }[] = [];
  places.offsets.forEach((start, index) => {
    const value = fn.argument(call, index);
    const { type, aggregate } = parameters[index];
    if (aggregate === null)
      stores.push({ type, register: selector.registerOrZero(value), offset: start });
    for (let done = 0; done < (aggregate?.size ?? 0); done += 8) {
      for (const part of coveringIntegers(done, Math.min(8, (aggregate?.size ?? 0) - done))) {
        const register = selector.newRegister(part.type);
        appendLoad(selector, LOADS[part.type], register, offsetFrom(selector, value, part.offset));
        stores.push({ type: part.type, register, offset: start + part.offset });
      }
    }
  });
  for (const { type, register, offset } of stores)
    appendStore(selector, type, register, inStack(area, 0, offset));
}
