/** The x86-64 back end: legalise, select, allocate, emit. */
import type { Func } from "../../ir/function.ts";
import { GlobalKind, type Module } from "../../ir/module.ts";
import { Machine } from "../../object/elf.ts";
import type { ObjectFile } from "../../object/model.ts";
import type { BackEnd } from "../back-end.ts";
import { legalise } from "../legalise/legalise.ts";
import { declareRoutines } from "../legalise/routines.ts";
import { MachineFunction } from "../machine/function.ts";
import type { CodeOptions } from "../options.ts";
import type { FunctionCode } from "../output/function-code.ts";
import { writeModule } from "../output/module-writer.ts";
import { ObjectWriter } from "../output/object-writer.ts";
import { symbolText, TextWriter } from "../output/text-writer.ts";
import { RegisterAllocator } from "../regalloc/allocator.ts";
import { checkAllocation } from "../regalloc/checker.ts";
import { Cursor } from "./emit/cursor.ts";
import { FunctionEmitter, GUARD_ROUTINE, THREAD_LOCAL_ROUTINE } from "./emit/emit.ts";
import { Frame } from "./emit/frame.ts";
import type { Emitter } from "./instructions/emitter.ts";
import { CodeEmitter } from "./instructions/encode.ts";
import { TextEmitter } from "./instructions/print.ts";
import { X64_CODE, X64_UNWIND } from "./instructions/rules.ts";
import { X64_LEGALITY } from "./legality.ts";
import { FunctionPlan } from "./plan.ts";
import { REGISTER_FILES } from "./registers.ts";
import { selectFunction } from "./select/select.ts";
import { Selector } from "./select/selector.ts";

export class X64BackEnd implements BackEnd {
  private readonly code = new MachineFunction();
  private readonly allocator = new RegisterAllocator();
  private readonly encoder = new CodeEmitter();

  constructor(
    private readonly module: Module,
    private readonly options: CodeOptions,
  ) {}

  get emitsText(): boolean {
    return this.options.asText || this.module.assembly.length > 0;
  }

  prepare(): void {
    const { module } = this;
    declareRoutines(module);
    for (const name of [GUARD_ROUTINE, THREAD_LOCAL_ROUTINE])
      module.declare(name, GlobalKind.Function);
    // An empty piece of file-scope assembly tells every thread that the assembler is needed.
    const hasAssembly = module.globals.some(({ body }) =>
      body?.assemblies.some(({ template }) => template.trim() !== ""),
    );
    if (hasAssembly) module.assembly.push({ text: "", position: 0 });
  }

  lowerAbi(fn: Func): void {
    legalise(fn, this.module, X64_LEGALITY);
  }

  emitFunction(fn: Func): FunctionCode {
    const { module, encoder } = this;
    const { global } = fn;
    if (this.emitsText) {
      const nameOf = (id: number): string => symbolText(module.globals[id].name);
      const out = new TextEmitter(nameOf);
      out.beginFunction(`.L${global}_`);
      const { labelPlaces } = this.compile(fn, out, (word) => out.verbatim(`\t.long\t${word}`));
      for (const [label, place] of labelPlaces)
        out.verbatim(`\t.set\t${nameOf(label)},${out.labelName(place)}`);
      return { global, text: out.finishFunction() };
    }
    encoder.beginFunction();
    const { labelPlaces } = this.compile(fn, encoder, (word) => encoder.code.integer(word, 4));
    const { bytes, alignment, relocations, frameProgram } = encoder.finishFunction();
    const labels = Array.from(
      labelPlaces,
      ([label, place]) => [label, encoder.code.offsetOf(place)] as const,
    );
    return { global, bytes, alignment, relocations, frameProgram, labels };
  }

  buildObject(functions: readonly FunctionCode[]): ObjectFile {
    const { module, options } = this;
    const writer = new ObjectWriter(module, options, {
      machine: Machine.X86_64,
      code: X64_CODE,
      unwind: X64_UNWIND,
    });
    writeModule(
      module,
      options,
      functions.filter((code) => "bytes" in code),
      writer,
    );
    return writer.finish();
  }

  printAssembly(functions: readonly FunctionCode[]): string {
    const writer = new TextWriter(this.module, this.options);
    writeModule(
      this.module,
      this.options,
      functions.filter((code) => "text" in code),
      writer,
    );
    return writer.finish();
  }

  private compile(fn: Func, out: Emitter, emitWord: (word: number) => void): FunctionEmitter {
    const { module, options, code } = this;
    const plan = new FunctionPlan(fn);
    selectFunction(new Selector(module, options, code, plan));
    const file = REGISTER_FILES[fn.signature.convention][plan.frameBase];
    const allocation = this.allocator.allocate(code, file);
    if (options.verify) checkAllocation(code, file, allocation);
    const frame = new Frame(out, plan, allocation, module.globals[fn.global].position);
    const emitter = new FunctionEmitter(
      module,
      new Cursor(out, code, allocation, plan, frame, options),
      emitWord,
    );
    emitter.run();
    return emitter;
  }
}
