/** Selects the addresses of thread-local variables. */
import type { Value } from "../../../ir/ids.ts";
import { TlsModel } from "../../../ir/module.ts";
import { fixed } from "../../machine/constraints.ts";
import { InstructionFlag } from "../../machine/function.ts";
import { tlsModelOf } from "../../output/binding.ts";
import type { Emitter } from "../emit/emitter.ts";
import type { SymbolReference } from "../emit/sinks.ts";
import { SCRATCH } from "../registers.ts";
import { Modifier } from "../shapes.ts";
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
    if (model === TlsModel.InitialExec) out.loadTableEntry(result, global, "gottprel");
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
