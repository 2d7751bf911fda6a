/** The outline of a function's entry and of a call, once signatures are lowered. */

import { ENTRY, type Value } from "../../ir/ids.ts";
import type { Signature } from "../../ir/signature.ts";
import { Type } from "../../ir/types.ts";
import { fixed } from "../machine/constraints.ts";
import { InstructionFlag, type VirtualRegister } from "../machine/function.ts";
import { IN_STACK, type Register, type RegisterMask } from "../machine/registers.ts";
import { resultsOf } from "./assembly.ts";
import type { Selection } from "./selection.ts";

/** Where the arguments of a lowered signature go. */
export interface Places {
  /** By parameter: its register or `IN_STACK`, and its offset if it is there. */
  readonly registers: readonly Register[];
  readonly offsets: readonly number[];
  readonly stackSize: number;
}

export interface EntryRules<Selector> {
  /** Appends an instruction that emits nothing. */
  appendEntry(selector: Selector): void;
  /** Defines a register as the address of the argument at an offset on the stack. */
  locateArgument(selector: Selector, register: VirtualRegister, offset: number): void;
  loadArgument(selector: Selector, type: Type, register: VirtualRegister, offset: number): void;
  /** Copies the canary into the plan's `guardSlot`. */
  placeGuard(selector: Selector): void;
}

export function defineParameters<Selector extends Selection>(
  selector: Selector,
  places: Places,
  rules: EntryRules<Selector>,
): void {
  const { fn, code, plan } = selector;
  const values = fn.parameters(ENTRY);
  const registers = values.map((value) => selector.register(value));
  rules.appendEntry(selector);
  if (selector.options.framePointer) {
    plan.needsFramePointer = true;
    code.addFlags(InstructionFlag.NeedsFrame);
  }
  for (let index = 0; index < values.length; index++) {
    const place = places.registers[index];
    if (place !== IN_STACK) code.define(registers[index], fixed(place));
  }
  for (let index = 0; index < values.length; index++) {
    if (places.registers[index] !== IN_STACK) continue;
    const offset = places.offsets[index];
    if (fn.signature.parameters[index].aggregate !== null) {
      rules.locateArgument(selector, registers[index], offset);
    } else if (selector.survey.hasRequiredTailCall) {
      rules.loadArgument(selector, fn.type(values[index]), registers[index], offset);
    } else {
      code.defineStackArgument(registers[index], offset);
    }
  }
  if (!selector.wantsGuard) return;
  plan.guardSlot = plan.useSlot(fn.addSlot(8, 8));
  rules.placeGuard(selector);
}

/** What a call does to registers. */
export interface CallEffects {
  readonly clobberedIntegers: RegisterMask;
  readonly clobberedFloats: RegisterMask;
  resultRegister(signature: Signature, index: number): Register;
}

/** Completes the instruction just appended as a call that returns. */
export function defineResults(
  selector: Selection,
  call: Value,
  places: Places,
  effects: CallEffects,
): void {
  const { fn, code, plan } = selector;
  const signature = fn.callSignature(call);
  plan.makesCalls = true;
  plan.outgoingSize = Math.max(plan.outgoingSize, places.stackSize);
  code.addFlags(InstructionFlag.NeedsFrame);
  code.clobber(effects.clobberedIntegers, effects.clobberedFloats);
  if (fn.type(call) !== Type.Void) {
    code.define(selector.register(call), fixed(effects.resultRegister(signature, 0)));
  } else if (signature.results.length > 0) {
    for (const [index, result] of resultsOf(fn, call))
      code.define(selector.register(result), fixed(effects.resultRegister(signature, index)));
  }
}
