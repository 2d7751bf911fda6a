/** What the back ends for real CPUs share: everything around the making of one function. */
import type { Func } from "../ir/function.ts";
import { GlobalKind, type Module } from "../ir/module.ts";
import type { ObjectFile } from "../object/model.ts";
import { addDebugSections } from "./debug/dwarf.ts";
import { Marks } from "./debug/marks.ts";
import { type LegalityRules, legalise } from "./legalise/legalise.ts";
import { declareRoutines } from "./legalise/routines.ts";
import type { Allocation } from "./machine/allocation.ts";
import { MachineFunction } from "./machine/function.ts";
import type { Register, RegisterFile } from "./machine/registers.ts";
import { type CodeOptions, Goal } from "./options.ts";
import type { FunctionCode } from "./output/function-code.ts";
import { writeModule } from "./output/module-writer.ts";
import { type ObjectRules, ObjectWriter } from "./output/object-writer.ts";
import { TextWriter } from "./output/text-writer.ts";
import { RegisterAllocator } from "./regalloc/allocator.ts";
import { checkAllocation } from "./regalloc/checker.ts";
import type { FunctionPlan } from "./select/plan.ts";

export const GUARD_ROUTINE = "__stack_chk_fail";

export interface CpuRules extends ObjectRules {
  readonly functionAlignment: { readonly least: number; readonly fastest: number };
  readonly legality: LegalityRules;
  readonly dwarfNumber: (register: Register) => number;
  /** What the CPU's code may refer to, beside the routines that every CPU has. */
  readonly globals: readonly (readonly [string, GlobalKind])[];
}

export abstract class NativeBackEnd {
  protected readonly code = new MachineFunction();
  private readonly allocator = new RegisterAllocator();

  constructor(
    protected readonly module: Module,
    protected readonly options: CodeOptions,
    protected readonly rules: CpuRules,
  ) {}

  abstract emitFunction(fn: Func): FunctionCode;

  get emitsText(): boolean {
    return this.options.asText || this.module.assembly.length > 0;
  }

  prepare(): void {
    const { module } = this;
    declareRoutines(module);
    module.declare(GUARD_ROUTINE, GlobalKind.Function);
    for (const [name, kind] of this.rules.globals) module.declare(name, kind);
    // An empty piece of file-scope assembly tells every thread that the assembler is needed.
    const hasAssembly = module.globals.some(({ body }) =>
      body?.assemblies.some(({ template }) => template.trim() !== ""),
    );
    if (hasAssembly) module.assembly.push({ text: "", position: 0 });
  }

  lowerAbi(fn: Func): void {
    legalise(fn, this.module, this.rules.legality);
  }

  buildObject(functions: readonly FunctionCode[]): ObjectFile {
    const { module, options } = this;
    const compiled = addDebugSections(
      module,
      functions.filter((code) => "bytes" in code),
      false,
    );
    const writer = new ObjectWriter(module, options, this.rules);
    writeModule(module, options, compiled, writer, this.functionAlignment);
    return writer.finish();
  }

  printAssembly(functions: readonly FunctionCode[]): string {
    const { module, options } = this;
    const printed = addDebugSections(
      module,
      functions.filter((code) => "text" in code),
      true,
    );
    const writer = new TextWriter(module, options);
    writeModule(module, options, printed, writer, this.functionAlignment);
    return writer.finish();
  }

  private get functionAlignment(): number {
    const { least, fastest } = this.rules.functionAlignment;
    return this.options.goal === Goal.Size ? least : fastest;
  }

  /** For the function that was just allocated; null if it needs none, or has no source. */
  protected createMarks(plan: FunctionPlan, allocation: Allocation): Marks | null {
    const { marksCode, observer } = this.options;
    if (!marksCode && observer === undefined) return null;
    const { module, code, allocator } = this;
    observer?.allocated?.({ module, plan, code, allocation, allocator });
    let { position } = module.globals[plan.fn.global];
    // A function that the compiler made may still hold the user's code.
    for (let next = 0; position === 0 && next < code.instructionCount; next++)
      position = code.position(next);
    if (position === 0) return null;
    return new Marks(plan, code, allocation, allocator, position, observer !== undefined);
  }

  protected allocate(file: RegisterFile): Allocation {
    const allocation = this.allocator.allocate(this.code, file, this.options.goal === Goal.Size);
    if (this.options.verify) checkAllocation(this.code, file, allocation);
    return allocation;
  }
}
