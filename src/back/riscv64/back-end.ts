/** The RISC-V back end: legalise, select, allocate, emit. */

import { GlobalKind, type Module } from "../../ir/module.ts";
import { Machine, RiscvFlag } from "../../object/elf.ts";
import type { ObjectFile } from "../../object/model.ts";
import type { Allocation } from "../machine/allocation.ts";
import type { RegisterFile } from "../machine/registers.ts";
import type { CpuRules } from "../native.ts";
import type { CodeOptions } from "../options.ts";
import { THREAD_LOCAL_ROUTINE } from "../output/binding.ts";
import type { FunctionCode } from "../output/function-code.ts";
import { RecipeBackEnd } from "../recipes/back-end.ts";
import { GUARD_VALUE } from "../recipes/calls.ts";
import type { RecipePlan } from "../recipes/cursor.ts";
import { selectFunction } from "../select/walk.ts";
import { LP64D } from "./abi/places.ts";
import { Emitter } from "./emit/emitter.ts";
import { Frame, frameBaseOf } from "./emit/frame.ts";
import { InstructionBytes, InstructionText } from "./emit/sinks.ts";
import { RISCV64_CODE, RISCV64_UNWIND } from "./instructions/rules.ts";
import { expandBitOperations, RISCV64_LEGALITY } from "./legality.ts";
import { addThunks, isNearCall } from "./near-calls.ts";
import { REGISTER_FILES } from "./registers.ts";
import { RISCV64_SELECTION } from "./select/select.ts";
import { Selector } from "./select/selector.ts";

const RULES: CpuRules = {
  machine: Machine.RiscV,
  flags: RiscvFlag.Compressed | RiscvFlag.DoubleFloatAbi,
  code: RISCV64_CODE,
  unwind: RISCV64_UNWIND,
  functionAlignment: { least: 2, fastest: 2 },
  legality: RISCV64_LEGALITY,
  dwarfNumber: (register) => register,
  globals: [
    [GUARD_VALUE, GlobalKind.Data],
    [THREAD_LOCAL_ROUTINE, GlobalKind.Function],
  ],
};

export class Riscv64BackEnd extends RecipeBackEnd<Emitter> {
  protected readonly registerConflict =
    "s0 beside a frame pointer, or s11 beside a variable-length array";

  constructor(module: Module, options: CodeOptions) {
    super(module, options, RULES);
  }

  override buildObject(functions: readonly FunctionCode[]): ObjectFile {
    return super.buildObject(
      addThunks(
        this.module,
        functions.filter((code) => "bytes" in code),
      ),
    );
  }

  protected createEmitter(): Emitter {
    const { module, options } = this;
    // Text is not measured, so all its calls are long.
    if (this.emitsText) return new Emitter(new InstructionText(module), () => false);
    return new Emitter(new InstructionBytes(), (from, to) => isNearCall(module, options, from, to));
  }

  protected select(plan: RecipePlan<Emitter>): void {
    expandBitOperations(plan.fn);
    selectFunction(
      new Selector(this.module, this.options, this.code, plan, LP64D),
      RISCV64_SELECTION,
    );
  }

  protected registerFile(plan: RecipePlan<Emitter>): RegisterFile {
    return REGISTER_FILES[frameBaseOf(plan)];
  }

  protected createFrame(
    out: Emitter,
    plan: RecipePlan<Emitter>,
    allocation: Allocation,
    position: number,
  ): Frame {
    return new Frame(out, plan, allocation, position);
  }
}
