/** Selects what moves the stack pointer, or asks about frames. */
import type { Value } from "../../ir/ids.ts";
import { Op, ROUGH_STACK_TOP } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { InstructionFlag, type VirtualRegister } from "../machine/function.ts";
import { RegisterClass } from "../machine/registers.ts";
import { appendLoad, atRegister } from "./addresses.ts";
import type { RecipeEmitter } from "./emitter.ts";
import { Area } from "./frame.ts";
import { probeDownTo } from "./probes.ts";
import type { RecipeSelection } from "./selection.ts";

export function selectStackChange<Out extends RecipeEmitter>(
  selector: RecipeSelection<Out>,
  inst: Value,
): void {
  const { fn, code, plan } = selector;
  const { stackPointer } = selector.convention;
  const op = fn.op(inst);
  if (op === Op.StackSave && fn.flags(inst) === ROUGH_STACK_TOP) {
    selector.expand(selector.register(inst), [], (out, cursor) =>
      out.addOffset(cursor.register(), stackPointer, 0),
    );
    return;
  }
  const operands = op === Op.StackSave ? [] : [selector.register(fn.first(inst))];
  const isProbed = op === Op.StackAllocate && plan.probesStack;
  plan.allocatesDynamically = true;
  selector.append((out, cursor) => {
    const register = cursor.register();
    if (op === Op.StackSave) {
      out.addOffset(register, stackPointer, 0);
    } else if (op === Op.StackRestore) {
      out.addOffset(stackPointer, register, 0);
    } else {
      // The new room lies above the arguments of calls.
      const { outgoingSize } = cursor.frame;
      out.subtract(register, stackPointer, cursor.register());
      if (outgoingSize > 0) out.addOffset(register, register, outgoingSize);
      out.alignDown(register, register, Math.max(fn.immediate(inst), plan.alignment));
      if (isProbed) {
        out.addOffset(register, register, 0 - outgoingSize);
        probeDownTo(out, selector.convention, register, cursor.register());
        out.addOffset(register, register, outgoingSize);
      } else {
        out.addOffset(stackPointer, register, 0 - outgoingSize);
      }
    }
  }, InstructionFlag.NeedsFrame);
  if (op !== Op.StackRestore) code.define(selector.register(inst));
  for (const register of operands) code.use(register);
  if (isProbed) code.temporary(RegisterClass.Integer);
}

/** Follows the chain of frame records, each of which holds the previous one and a return address. */
export function selectFrameQuery<Out extends RecipeEmitter>(
  selector: RecipeSelection<Out>,
  inst: Value,
): void {
  const { fn, code, plan } = selector;
  const { framePointer, frameRecordOffset } = selector.convention;
  const load = (base: VirtualRegister, offset: number): VirtualRegister => {
    const result = selector.newRegister(Type.Ptr);
    appendLoad(selector, Type.Ptr, result, atRegister(base, frameRecordOffset + offset));
    return result;
  };
  let record = selector.newRegister(Type.Ptr);
  plan.needsFramePointer = true;
  selector.expand(record, [], (out, cursor) => out.addOffset(cursor.register(), framePointer, 0));
  code.addFlags(InstructionFlag.NeedsFrame);
  for (let level = 0; level < fn.immediate(inst); level++) record = load(record, 0);
  selector.alias(inst, fn.op(inst) === Op.FrameAddress ? record : load(record, 8));
}

export function selectStackArguments<Out extends RecipeEmitter>(
  selector: RecipeSelection<Out>,
  inst: Value,
): void {
  const address = selector.newRegister(Type.Ptr);
  selector.defineStackAddress(address, Area.Incoming, 0, 0);
  // A variadic function may keep its argument registers just below.
  selector.code.addFlags(InstructionFlag.NeedsFrame);
  selector.alias(inst, address);
}
