/** The AArch64 back end: legalise, select, allocate, emit. */
import type { Func } from "../../ir/function.ts";
import { GlobalKind, type Module } from "../../ir/module.ts";
import { Machine } from "../../object/elf.ts";
import { QuernError } from "../../source/error.ts";
import { declaredGlobal } from "../legalise/routines.ts";
import { type CpuRules, GUARD_ROUTINE, NativeBackEnd } from "../native.ts";
import type { CodeOptions } from "../options.ts";
import type { FunctionCode } from "../output/function-code.ts";
import { selectFunction } from "../select/walk.ts";
import { Arm64Plan, Cursor } from "./emit/cursor.ts";
import { Emitter } from "./emit/emitter.ts";
import { Frame } from "./emit/frame.ts";
import { ByteSink, TextSink } from "./emit/sinks.ts";
import { ARM64_CODE, ARM64_UNWIND } from "./instructions/rules.ts";
import { ARM64_LEGALITY } from "./legality.ts";
import { registerFile } from "./registers.ts";
import { GUARD_VALUE } from "./select/calls.ts";
import { ARM64_SELECTION } from "./select/select.ts";
import { Selector } from "./select/selector.ts";

const RULES: CpuRules = {
  machine: Machine.AArch64,
  functionAlignment: { least: 4, fastest: 4 },
  code: ARM64_CODE,
  unwind: ARM64_UNWIND,
  legality: ARM64_LEGALITY,
  globals: [[GUARD_VALUE, GlobalKind.Data]],
};

export class Arm64BackEnd extends NativeBackEnd {
  /** Made late, since `prepare` decides whether functions come out as text. */
  private emitter: Emitter | undefined = undefined;

  constructor(module: Module, options: CodeOptions) {
    super(module, options, RULES);
  }

  emitFunction(fn: Func): FunctionCode {
    const { module, options, code } = this;
    this.emitter ??= new Emitter(this.emitsText ? new TextSink(module) : new ByteSink());
    const out = this.emitter;
    const plan = new Arm64Plan(fn);
    selectFunction(new Selector(module, options, code, plan, out), ARM64_SELECTION);
    const file = registerFile(plan.allocatesDynamically, plan.hasWideValues);
    const { position } = module.globals[fn.global];
    // A callee-saved register that is outside the file would not be saved, or has a job already.
    if (
      plan.namedRegisters.some(
        (one) =>
          registerFile(false, false).calleeSaved.includes(one) && !file.calleeSaved.includes(one),
      )
    ) {
      throw new QuernError(
        "inline assembly cannot name x19 beside a variable-length array, or v8 to v15 beside a 16-byte value",
        position,
      );
    }
    const allocation = this.allocate(file);
    let labelPlaces = new Map<number, number>();
    out.writeFunction(fn.global, () => {
      const frame = new Frame(out, plan, allocation, position);
      const cursor = new Cursor(out, code, allocation, plan, frame);
      cursor.run(declaredGlobal(module, GUARD_ROUTINE));
      labelPlaces = cursor.labelPlaces;
    });
    return out.sink.finish(labelPlaces);
  }
}
