/** Selects what concerns the running thread and its stack. */
import type { Value } from "../../../ir/ids.ts";
import { TlsModel } from "../../../ir/module.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { fixed } from "../../machine/constraints.ts";
import { InstructionFlag, type VirtualRegister } from "../../machine/function.ts";
import { tlsModelOf } from "../../output/binding.ts";
import type { Emitter } from "../emit/emitter.ts";
import type { SymbolReference } from "../emit/sinks.ts";
import { STACK_POINTER } from "../instructions/operands.ts";
import { FRAME_POINTER, SCRATCH, SECOND_SCRATCH } from "../registers.ts";
import { LOADS, Modifier } from "../shapes.ts";
import { loadTableEntry } from "./constants.ts";
import { appendLoad } from "./memory.ts";
import type { Selector } from "./selector.ts";

/** The system register `tpidr_el0`. */
const THREAD_POINTER = 0x5e82;

export function selectThreadLocal(selector: Selector, inst: Value): void {
  const { fn, code, module } = selector;
  const global = fn.immediate(inst);
  const model = tlsModelOf(module.globals[global], selector.options);
  const part = (operator: string): SymbolReference => ({ global, addend: 0, operator });
  selector.append((out, cursor) => {
    const result = cursor.next();
    if (model === TlsModel.LocalExec) {
      out.emit("mrs", "x,?", result, THREAD_POINTER);
      out.refer(part("tprel_hi12"), "add", "x,x,#,%#", result, result, 0, Modifier.Lsl, 12);
      out.refer(part("tprel_lo12_nc"), "add", "x,x,#", result, result, 0);
      return;
    }
    if (model === TlsModel.InitialExec) loadTableEntry(out, result, global, "gottprel");
    else callDescriptor(out, part);
    out.emit("mrs", "x,?", SCRATCH, THREAD_POINTER);
    out.emit("add", "x,x,x", result, result, SCRATCH);
  }, InstructionFlag.Removable);
  if (model >= TlsModel.InitialExec) {
    code.define(selector.register(inst));
  } else {
    selector.plan.makesCalls = true;
    code.addFlags(InstructionFlag.NeedsFrame);
    code.define(selector.register(inst), fixed(0));
  }
}

/** Leaves the variable's offset in x0. The descriptor's function keeps every other register. */
function callDescriptor(out: Emitter, part: (operator: string) => SymbolReference): void {
  const low = part("tlsdesc_lo12");
  out.refer(part("tlsdesc"), "adrp", "x,#", 0, 0);
  out.refer(low, "ldr", "x,[x,#]", SCRATCH, 0, 0);
  out.refer(low, "add", "x,x,#", 0, 0, 0);
  out.sink.descriptorCall(low.global);
  out.emit("blr", "x", SCRATCH);
}

export function selectStackChange(selector: Selector, inst: Value): void {
  const { fn, code, plan } = selector;
  const op = fn.op(inst);
  const operands = op === Op.StackSave ? [] : [selector.register(fn.first(inst))];
  plan.allocatesDynamically = true;
  selector.append((out, cursor) => {
    const register = cursor.next();
    if (op === Op.StackSave) {
      out.emit("mov", "x,x", register, STACK_POINTER);
    } else if (op === Op.StackRestore) {
      out.emit("mov", "x,x", STACK_POINTER, register);
    } else {
      // The new room lies above the arguments of calls.
      const { outgoingSize } = cursor.frame;
      const alignment = Math.max(fn.immediate(inst), plan.alignment);
      out.addOffset(SECOND_SCRATCH, STACK_POINTER, outgoingSize);
      out.emit("sub", "x,x,x", register, SECOND_SCRATCH, cursor.next());
      out.emit("and", "x,x,#", register, register, -alignment, -1);
      out.addOffset(STACK_POINTER, register, 0 - outgoingSize);
    }
  }, InstructionFlag.NeedsFrame);
  if (op !== Op.StackRestore) code.define(selector.register(inst));
  for (const register of operands) code.use(register);
}

/** Follows the chain of frame records, each of which holds the previous one and a return address. */
export function selectFrameQuery(selector: Selector, inst: Value): void {
  const { fn, code, plan } = selector;
  const load = (base: VirtualRegister, offset: number): VirtualRegister => {
    const result = selector.newRegister(Type.Ptr);
    appendLoad(selector, LOADS[Type.Ptr], result, { kind: "offset", base, offset });
    return result;
  };
  let record = selector.newRegister(Type.Ptr);
  plan.needsFramePointer = true;
  selector.expand(record, [], (out, cursor) =>
    out.emit("mov", "x,x", cursor.next(), FRAME_POINTER),
  );
  code.addFlags(InstructionFlag.NeedsFrame);
  for (let level = 0; level < fn.immediate(inst); level++) record = load(record, 0);
  selector.alias(inst, fn.op(inst) === Op.FrameAddress ? record : load(record, 8));
}
