/** The WebAssembly back end, step by step. docs/reference/wasm.md describes what it makes. */
import { Builder } from "../../ir/builder.ts";
import type { Func } from "../../ir/function.ts";
import { ENTRY } from "../../ir/ids.ts";
import { Attribute, type Module } from "../../ir/module.ts";
import { Type } from "../../ir/types.ts";
import type { ObjectFile } from "../../object/model.ts";
import { LARGEST_BODY } from "../../object/wasm.ts";
import { QuernError } from "../../source/error.ts";
import { type LegalityRules, legalise } from "../legalise/legalise.ts";
import { declareRoutines } from "../legalise/routines.ts";
import { type CodeOptions, Goal, StackGuard } from "../options.ts";
import type { FunctionBytes, FunctionCode } from "../output/function-code.ts";
import { writeModule } from "../output/module-writer.ts";
import { TextWriter } from "../output/text-writer.ts";
import { ControlEmitter } from "./emit/control.ts";
import { PartEmitter, splitLongBlocks } from "./emit/parts.ts";
import { Records } from "./emit/records.ts";
import { StepEmitter } from "./emit/steps.ts";
import type { ModuleFacts } from "./facts.ts";
import { InstructionTable } from "./instructions.ts";
import { Colouring } from "./locals/colouring.ts";
import { Locals } from "./locals/locals.ts";
import { callTypeOf, passVariableArguments } from "./lower/abi.ts";
import { numberLabels } from "./lower/labels.ts";
import { wasmLegality } from "./lower/legality.ts";
import { Reshaper } from "./lower/reshape.ts";
import { Nodes } from "./nodes.ts";
import { WasmObjectWriter } from "./object.ts";
import { Printer } from "./print.ts";
import { selectFunction } from "./select/select.ts";
import { Selector } from "./select/selector.ts";
import { Schedule } from "./stackify.ts";
import { Structure } from "./structure.ts";

interface Plan {
  readonly structure: Structure;
  readonly selector: Selector;
  readonly schedule: Schedule;
  readonly colouring: Colouring;
}

export class WasmBackEnd {
  readonly emitsText: boolean;
  private readonly options: CodeOptions;
  readonly facts: ModuleFacts;
  private readonly legality: LegalityRules;
  private readonly nodes = new Nodes();
  private readonly records: Records;

  /** Code that `marksPositions` is for the VM, and cannot go in an object. */
  constructor(
    private readonly module: Module,
    options: CodeOptions,
    marksPositions = false,
  ) {
    this.records = new Records(marksPositions, options.observer !== undefined);
    this.emitsText = options.asText;
    // Unused code is dropped by the section, and functions have no addresses to align.
    const layout = { functionSections: true, dataSections: true, goal: Goal.Size };
    this.options = { ...options, ...layout, unwindTables: false };
    const instructions = new InstructionTable();
    this.facts = { module, instructions, labelNumbers: numberLabels(module) };
    this.legality = wasmLegality(instructions);
  }

  prepare(): void {
    this.refuseWhatIsLacking();
    declareRoutines(this.module);
  }

  /** Of the module as a whole. */
  refuseWhatIsLacking(): void {
    const { module } = this;
    const refuse = (feature: string, position: number): never => {
      throw new QuernError(`${feature} is not supported on ${module.target.name}`, position);
    };
    for (const { text, position } of module.assembly)
      if (text.trim() !== "") refuse("assembly", position);
    for (const global of module.globals)
      if (global.has(Attribute.Indirect)) refuse("'ifunc'", global.position);
  }

  lowerAbi(fn: Func): void {
    passVariableArguments(new Builder(fn));
    legalise(fn, this.module, this.legality);
  }

  emitFunction(fn: Func): FunctionCode {
    const code = this.compile(fn);
    if (!this.emitsText) return code;
    const text = new Printer(this.module, this.facts.instructions, code).print();
    return { global: fn.global, text, alignment: 1 };
  }

  buildObject(functions: readonly FunctionCode[]): ObjectFile {
    const { module, options } = this;
    const writer = new WasmObjectWriter(module, options, this.facts.labelNumbers);
    writeModule(
      module,
      options,
      functions.filter((code) => "bytes" in code),
      writer,
    );
    writer.writeHostNames();
    writer.writeCastTypes();
    return writer.finish();
  }

  printAssembly(functions: readonly FunctionCode[]): string {
    const { module, options } = this;
    const writer = new TextWriter(module, options);
    writeModule(
      module,
      options,
      functions.filter((code) => "text" in code),
      writer,
    );
    return writer.finish();
  }

  compile(fn: Func): FunctionBytes {
    const { records } = this;
    const reshaper = new Reshaper(fn, this.facts);
    reshaper.run();
    const whole = this.plan(fn, reshaper, false);
    const locals = new Locals(fn.parameterCount(ENTRY));
    locals.placeColours(whole.colouring, whole.selector.frame);
    whole.selector.frame.checkSize(this.module.globals[fn.global]);
    const steps = new StepEmitter(whole.selector, whole.schedule, whole.colouring, locals, records);
    new ControlEmitter(whole.selector, whole.structure, steps).emitBody(reshaper.jumpValue);
    records.finishRecord(callTypeOf(fn.signature), locals);
    if (records.linkedSize > LARGEST_BODY) {
      splitLongBlocks(fn, whole.structure.order);
      const { selector, structure, schedule, colouring } = this.plan(fn, reshaper, true);
      new PartEmitter(selector, structure, schedule, colouring, records).emit(reshaper.jumpValue);
    }
    return records.take();
  }

  private plan(fn: Func, { sites }: Reshaper, isInParts: boolean): Plan {
    this.records.start(fn.global);
    const structure = new Structure(
      fn,
      sites.map(({ block }) => block),
    );
    const numbers = isInParts ? structure.positions : structure.entryNumbers;
    for (const { block, store } of sites)
      fn.setOperand(store, 1, fn.integer(Type.I32, numbers[block]));
    const selector = new Selector(fn, this.facts, this.nodes);
    selectFunction(selector, structure.order);
    const { frame } = selector;
    const isExempt = this.module.globals[fn.global].has(Attribute.NoStackGuard);
    const least = frame.holdsArray || frame.grows ? StackGuard.Arrays : StackGuard.All;
    if (this.options.stackGuard >= least && !isExempt) frame.guard = frame.reserve(4, 4);
    const schedule = new Schedule(selector, structure.order);
    const colouring = new Colouring(selector, schedule, structure.order);
    return { structure, selector, schedule, colouring };
  }
}
