/** Selects a function's entry, its calls and its returns, whose signatures are already lowered. */
import type { Value } from "../../ir/ids.ts";
import { Type } from "../../ir/types.ts";
import { declaredGlobal } from "../legalise/routines.ts";
import { coveringIntegers } from "../legalise/signatures.ts";
import { Constraint, fixed } from "../machine/constraints.ts";
import { InstructionFlag, type VirtualRegister } from "../machine/function.ts";
import { IN_STACK, type Register, RegisterClass } from "../machine/registers.ts";
import { bindsLocally } from "../output/binding.ts";
import { defineParameters, defineResults, type Places } from "../select/calls.ts";
import { NO_SLOT } from "../select/plan.ts";
import type { Selection } from "../select/selection.ts";
import { appendLoad, appendStore, baseOf, inStack, offsetFrom, offsetOf } from "./addresses.ts";
import type { RecipeEmitter } from "./emitter.ts";
import { Area } from "./frame.ts";
import { type RecipeSelection, ZERO } from "./selection.ts";

/** The C library's variable that holds the stack canary. */
export const GUARD_VALUE = "__stack_chk_guard";

export function selectEntry<Out extends RecipeEmitter>(selector: RecipeSelection<Out>): void {
  defineParameters(selector, selector.convention.placesOf(selector.fn.signature), {
    appendEntry: () => selector.append(() => {}),
    locateArgument: (_, register, offset) =>
      selector.defineStackAddress(register, Area.Incoming, 0, offset),
    loadArgument: (_, type, register, offset) =>
      appendLoad(selector, Math.max(type, Type.I32), register, inStack(Area.Incoming, 0, offset)),
    placeGuard,
  });
}

function placeGuard<Out extends RecipeEmitter>(selector: RecipeSelection<Out>): void {
  const canary = selector.newRegister(Type.Ptr);
  selector.plan.makesCalls = true;
  selector.expand(canary, [], (out, cursor) => loadCanary(selector, out, cursor.register()));
  appendStore(selector, Type.Ptr, canary, inStack(Area.Slot, selector.plan.guardSlot));
}

function loadCanary({ module, options }: Selection, out: RecipeEmitter, register: Register): void {
  const global = declaredGlobal(module, GUARD_VALUE);
  out.address(register, global, 0, bindsLocally(module.globals[global], options));
  out.load(Type.Ptr, register, register, 0);
}

function checkGuard<Out extends RecipeEmitter>(selector: RecipeSelection<Out>): void {
  const { plan, code } = selector;
  if (plan.guardSlot === NO_SLOT) return;
  const slot = inStack(Area.Slot, plan.guardSlot);
  selector.append((out, cursor) => {
    const [found, expected] = [cursor.register(), cursor.register()];
    out.load(Type.Ptr, found, baseOf(cursor, slot), offsetOf(cursor, slot));
    loadCanary(selector, out, expected);
    out.branchIfDifferent(found, expected, cursor.smashedStack);
  }, InstructionFlag.NeedsFrame);
  code.temporary(RegisterClass.Integer);
  code.temporary(RegisterClass.Integer);
}

export function selectReturn<Out extends RecipeEmitter>(
  selector: RecipeSelection<Out>,
  inst: Value,
): void {
  const { fn, code, convention } = selector;
  const { signature } = fn;
  const registers = signature.results.map((result, index) =>
    selector.widened(fn.argument(inst, index), result),
  );
  checkGuard(selector);
  selector.append((out, { frame }) => frame.leave(() => out.return()));
  for (let index = 0; index < registers.length; index++)
    code.use(registers[index], fixed(convention.resultRegister(signature, index)));
}

export function selectCall<Out extends RecipeEmitter>(
  selector: RecipeSelection<Out>,
  inst: Value,
): boolean {
  const { fn, code, convention } = selector;
  const signature = fn.callSignature(inst);
  const isTail = selector.becomesJump(inst);
  const places = convention.placesOf(signature);
  if (places.stackSize > 0)
    storeStackArguments(selector, inst, places, isTail ? Area.Incoming : Area.Outgoing);
  const registers = signature.parameters.map((parameter, index) =>
    places.registers[index] === IN_STACK
      ? ZERO
      : selector.widened(fn.argument(inst, index), parameter),
  );
  if (isTail) checkGuard(selector);

  const callee = fn.first(inst);
  const isDirect = selector.isDirectCallee(callee);
  const target = isDirect ? ZERO : selector.register(callee);
  selector.append((out, cursor) => {
    const transfer = (): void => {
      if (isDirect) out.callGlobal(fn.immediate(callee), isTail);
      else out.callRegister(cursor.register(), isTail);
    };
    if (isTail) cursor.frame.leave(transfer);
    else transfer();
  });
  // The epilogue would undo a callee-saved register before the jump.
  if (!isDirect) code.use(target, isTail ? fixed(convention.tailTarget) : Constraint.Register);
  for (let index = 0; index < registers.length; index++) {
    const place = places.registers[index];
    if (place !== IN_STACK) code.use(registers[index], fixed(place));
  }
  if (!isTail) defineResults(selector, inst, places, convention, convention.resultRegister);
  return isTail;
}

/** Reads everything before it writes, since a tail call overwrites this function's own arguments. */
function storeStackArguments<Out extends RecipeEmitter>(
  selector: RecipeSelection<Out>,
  call: Value,
  places: Places,
  area: Area,
): void {
  const { fn } = selector;
  const { parameters } = fn.callSignature(call);
  const stores: { type: Type; register: VirtualRegister; offset: number }[] = [];
  places.offsets.forEach((start, index) => {
    const value = fn.argument(call, index);
    const parameter = parameters[index];
    if (parameter.aggregate === null) {
      const register = fn.isInteger(value, 0) ? ZERO : selector.widened(value, parameter);
      stores.push({ type: Math.max(parameter.type, Type.I64), register, offset: start });
      return;
    }
    const { size } = parameter.aggregate;
    for (let done = 0; done < size; done += 8) {
      for (const part of coveringIntegers(done, Math.min(8, size - done))) {
        const register = selector.newRegister(part.type);
        appendLoad(selector, part.type, register, offsetFrom(selector, value, part.offset));
        stores.push({ type: part.type, register, offset: start + part.offset });
      }
    }
  });
  for (const { type, register, offset } of stores)
    appendStore(selector, type, register, inStack(area, 0, offset));
}
