/** Selects a function's entry, its calls and its returns, whose signatures are already lowered. */

import type { Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import {
  Convention,
  Extension,
  NOT_VARIADIC,
  type Parameter,
  passedCount,
  type Signature,
} from "../../../ir/signature.ts";
import { integerOfSize, Type } from "../../../ir/types.ts";
import { fixed } from "../../machine/constraints.ts";
import type { VirtualRegister } from "../../machine/function.ts";
import { IN_STACK, type Register, RegisterClass } from "../../machine/registers.ts";
import { defineParameters, defineResults, type EntryRules } from "../../select/calls.ts";
import { NO_SLOT } from "../../select/plan.ts";
import { isFloatClass } from "../../select/selection.ts";
import { resultRegister } from "../abi/places.ts";
import { Base, Field, LEA, MOV, MOVD, NO_NAME, Shape, Size } from "../machine.ts";
import { CONVENTIONS, Reg } from "../registers.ts";
import { prepareAddress } from "./addresses.ts";
import { defineFrom } from "./constants.ts";
import { extended } from "./integers.ts";
import { loadPointer, moveName } from "./memory.ts";
import { ABSENT, MEMORY, type Selector } from "./selector.ts";

/** Where the thread's control block keeps the stack canary. */
export const GUARD_OFFSET = 0x28;
const LONGEST_UNROLLED_COPY = 128;

const ENTRY_RULES: EntryRules<Selector> = {
  appendEntry: (selector) => selector.start(Shape.Nothing, NO_NAME, ABSENT),
  locateArgument: (selector, register, offset) =>
    defineFrom(selector, register, LEA + Size.Quad, Base.Incoming, 0, offset),
  loadArgument: (selector, type, register, offset) =>
    selector.unary(moveName(type), register, selector.address.set(Base.Incoming, 0, offset)),
  placeGuard(selector: Selector): void {
    const { address, plan } = selector;
    const canary = loadPointer(selector, address.set(Base.Thread, 0, GUARD_OFFSET));
    address.set(Base.Slot, plan.guardSlot, 0);
    selector.toMemory(MOV + Size.Quad, canary);
  },
};

export function selectEntry(selector: Selector): void {
  defineParameters(selector, selector.places.assign(selector.fn.signature), ENTRY_RULES);
}

function checkGuard(selector: Selector): void {
  const { plan, code } = selector;
  if (plan.guardSlot === NO_SLOT) return;
  plan.makesCalls = true;
  selector.start(Shape.CheckGuard, NO_NAME, selector.address.set(Base.Slot, plan.guardSlot, 0));
  code.temporary(RegisterClass.Integer);
}

/** The value in a register, widened as the convention's other side may expect. */
function passed(selector: Selector, value: Value, { extension }: Parameter): VirtualRegister {
  return extension === Extension.None || extension === Extension.Chain
    ? selector.register(value)
    : extended(selector, value, extension === Extension.Sign);
}

/** How many results are on the x87 stack, as the form of a call or a return. */
function x87Form({ results }: Signature): number {
  return results.length > 0 && results[0].type === Type.F80 ? results.length << Field.Detail : 0;
}

export function selectReturn(selector: Selector, inst: Value): void {
  const { fn, code } = selector;
  const { signature } = fn;
  checkGuard(selector);
  // Callers extend a narrow result themselves, whoever compiled them.
  const registers = fn.arguments(inst).map((value) => selector.register(value));
  selector.start(Shape.Return, NO_NAME, ABSENT, ABSENT, x87Form(signature));
  for (let index = 0; index < registers.length; index++) {
    code.use(registers[index], fixed(resultRegister(signature, index)));
  }
}

/** Returns whether the call became a jump, which ends its block. */
export function selectCall(selector: Selector, inst: Value): boolean {
  const { fn, code, plan } = selector;
  const signature = fn.callSignature(inst);
  const isTail = selector.becomesJump(inst);
  const places = selector.places.assign(signature);
  const { registers, targets } = prepareArguments(
    selector,
    inst,
    isTail ? Base.Incoming : Base.Outgoing,
  );
  if (signature.fixedCount !== NOT_VARIADIC && signature.convention === Convention.Default) {
    registers.push(selector.register(fn.integer(Type.I32, places.vectorCount)));
    targets.push(Reg.Rax);
  }
  if (isTail) checkGuard(selector);

  const callee = fn.first(inst);
  const isDirect = selector.isDirectCallee(callee);
  let target = isDirect ? selector.constant(fn.immediate(callee)) : ABSENT;
  if (!isDirect) target = isTail ? selector.register(callee) : selector.registerOrMemory(callee);
  const isMapped = !isTail && passedCount(signature) < signature.parameters.length;
  const safepoint = isMapped ? noteSafepoint(selector, inst) : 0;
  selector.start(
    isTail ? Shape.TailCall : Shape.Call,
    safepoint,
    target,
    ABSENT,
    x87Form(signature),
  );
  // The epilogue would undo a callee-saved register before the jump.
  if (target >= 0) code.use(target, isTail ? fixed(Reg.R11) : undefined);
  for (let index = 0; index < registers.length; index++)
    code.use(registers[index], fixed(targets[index]));
  if (isTail) return true;

  plan.alignment = Math.max(plan.alignment, places.stackAlignment);
  defineResults(selector, inst, places, CONVENTIONS[signature.convention], resultRegister);
  selector.finish(target === MEMORY ? MEMORY : ABSENT);
  return false;
}

/** Returns the safepoint's number, which stands where another instruction has its name. */
function noteSafepoint({ fn, plan }: Selector, call: Value): number {
  const slots = fn.argument(call, fn.argumentCount(call) - 2);
  if (fn.op(slots) === Op.SlotAddress) plan.useSlot(fn.immediate(slots));
  return plan.safepoints.push(call);
}

/** Stores the arguments that go on the stack, and lists the others with their registers. */
function prepareArguments(
  selector: Selector,
  call: Value,
  area: Base,
): { registers: VirtualRegister[]; targets: Register[] } {
  const { fn, places } = selector;
  const { parameters, convention, fixedCount } = fn.callSignature(call);
  const registers: VirtualRegister[] = [];
  const targets: Register[] = [];
  const copies: number[] = [];
  for (let index = 0; index < parameters.length; index++) {
    const { aggregate } = parameters[index];
    // A tail call's aggregates may be this function's own, which others are about to overwrite.
    if (aggregate === null || area !== Base.Incoming) continue;
    copies[index] = selector.plan.useSlot(fn.addSlot(aggregate.size, aggregate.alignment));
    copyAggregate(selector, fn.argument(call, index), aggregate.size, Base.Slot, copies[index], 0);
  }
  for (let index = 0, count = passedCount(fn.callSignature(call)); index < count; index++) {
    const parameter = parameters[index];
    const value = fn.argument(call, index);
    const target = places.registers[index];
    if (parameter.aggregate !== null) {
      const source = area === Base.Incoming ? fn.slotAddress(copies[index]) : value;
      copyAggregate(selector, source, parameter.aggregate.size, area, 0, places.offsets[index]);
    } else if (target === IN_STACK) {
      const isImmediate = fn.isSmallInteger(value) && parameter.type >= Type.I32;
      const source = isImmediate
        ? selector.constant(fn.low(value))
        : passed(selector, value, parameter);
      selector.address.set(area, 0, places.offsets[index]);
      selector.toMemory(moveName(Math.max(parameter.type, Type.I32)), source);
    } else {
      registers.push(passed(selector, value, parameter));
      targets.push(target);
      // Microsoft's variadic callees look for every argument in the integer registers.
      if (
        convention !== Convention.Microsoft ||
        fixedCount === NOT_VARIADIC ||
        !isFloatClass(parameter.type)
      )
        continue;
      registers.push(selector.derive(MOVD + 1, Type.I64, selector.register(value)));
      targets.push(CONVENTIONS[convention].integerArguments[index]);
    }
  }
  return { registers, targets };
}

function copyAggregate(
  selector: Selector,
  source: Value,
  size: number,
  base: Base,
  subject: number,
  offset: number,
): void {
  const { fn, code, address } = selector;
  if (size > LONGEST_UNROLLED_COPY) {
    const to = selector.derive(LEA + Size.Quad, Type.Ptr, address.set(base, subject, offset));
    const [from, count] = [
      selector.register(source),
      selector.register(fn.integer(Type.I64, size)),
    ];
    selector.start(Shape.CopyBytes, NO_NAME, ABSENT);
    code.use(to, fixed(Reg.Rdi));
    code.use(from, fixed(Reg.Rsi));
    code.use(count, fixed(Reg.Rcx));
    code.clobber((1 << Reg.Rdi) | (1 << Reg.Rsi) | (1 << Reg.Rcx), 0);
    return;
  }
  for (let done = 0; done < size; ) {
    const width = Math.min(16, 1 << (31 - Math.clz32(size - done)));
    const type = width === 16 ? Type.I8x16 : integerOfSize(width);
    const piece = selector.derive(moveName(type), type, prepareAddress(selector, source, done));
    address.set(base, subject, offset + done);
    selector.toMemory(moveName(type), piece);
    done += width;
  }
}
