/** The outline of a function's entry and of a call, once signatures are lowered. */

import { ENTRY, type Value } from "../../ir/ids.ts";
import type { Signature } from "../../ir/signature.ts";
import { Type } from "../../ir/types.ts";
import { fixed } from "../machine/constraints.ts";
import { InstructionFlag, type VirtualRegister } from "../machine/function.ts";
import { IN_STACK, type Register, type RegisterMask } from "../machine/registers.ts";
import { resultsOf } from "./assembly.ts";
import { isFloatClass, type Selection } from "./selection.ts";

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
  plan.probesStack = selector.options.probesStack;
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

export type ResultRule = (signature: Signature, index: number) => Register;

/** The registers that a call destroys. */
export interface Clobbers {
  readonly clobberedIntegers: RegisterMask;
  readonly clobberedFloats: RegisterMask;
}

/** For a convention whose results take consecutive registers of their classes. */
export function nthResultRegister(
  { results }: Signature,
  index: number,
  firstInteger: Register,
  firstFloat: Register,
): Register {
  const isFloat = isFloatClass(results[index].type);
  let register = isFloat ? firstFloat : firstInteger;
  for (let earlier = 0; earlier < index; earlier++) {
    if (isFloatClass(results[earlier].type) === isFloat) register++;
  }
  return register;
}

/** Completes the instruction just appended as a call that returns. */
export function defineResults(
  selector: Selection,
  call: Value,
  places: Places,
  { clobberedIntegers, clobberedFloats }: Clobbers,
  resultRegister: ResultRule,
): void {
  const { fn, code, plan } = selector;
  const signature = fn.callSignature(call);
  plan.makesCalls = true;
  plan.outgoingSize = Math.max(plan.outgoingSize, places.stackSize);
  code.addFlags(InstructionFlag.NeedsFrame);
  code.clobber(clobberedIntegers, clobberedFloats);
  if (fn.type(call) !== Type.Void) {
    code.define(selector.register(call), fixed(resultRegister(signature, 0)));
  } else if (signature.results.length > 0) {
    for (const [index, result] of resultsOf(fn, call))
      code.define(selector.register(result), fixed(resultRegister(signature, index)));
  }
}
