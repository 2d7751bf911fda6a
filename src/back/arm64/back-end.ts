import { GlobalKind, type Module } from "../../ir/module.ts";
import { Machine } from "../../object/elf.ts";
import type { Allocation } from "../machine/allocation.ts";
import type { RegisterFile } from "../machine/registers.ts";
import type { CpuRules } from "../native.ts";
import type { CodeOptions } from "../options.ts";
import { RecipeBackEnd } from "../recipes/back-end.ts";
import { GUARD_VALUE } from "../recipes/calls.ts";
import type { RecipePlan } from "../recipes/cursor.ts";
import { selectFunction } from "../select/walk.ts";
import { Emitter } from "./emit/emitter.ts";
import { dwarfNumber, Frame } from "./emit/frame.ts";
import { InstructionBytes, InstructionText } from "./emit/sinks.ts";
import { ARM64_CODE, ARM64_UNWIND } from "./instructions/rules.ts";
import { ARM64_LEGALITY } from "./legality.ts";
import { registerFile } from "./registers.ts";
import { ARM64_SELECTION } from "./select/select.ts";
import { Selector } from "./select/selector.ts";

const RULES: CpuRules = {
  machine: Machine.AArch64,
  functionAlignment: { least: 4, fastest: 4 },
  code: ARM64_CODE,
  unwind: ARM64_UNWIND,
  legality: ARM64_LEGALITY,
  dwarfNumber,
  globals: [[GUARD_VALUE, GlobalKind.Data]],
};

export class Arm64BackEnd extends RecipeBackEnd<Emitter> {
  protected readonly registerConflict =
    "x19 beside a variable-length array, or v8 to v15 beside a 16-byte value";

  constructor(module: Module, options: CodeOptions) {
    super(module, options, RULES);
  }

  protected createEmitter(): Emitter {
    return new Emitter(this.emitsText ? new InstructionText(this.module) : new InstructionBytes());
  }

  protected select(plan: RecipePlan<Emitter>, out: Emitter): void {
    selectFunction(new Selector(this.module, this.options, this.code, plan, out), ARM64_SELECTION);
  }

  protected registerFile(plan: RecipePlan<Emitter>): RegisterFile {
    return registerFile(plan.allocatesDynamically, plan.hasWideValues);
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
