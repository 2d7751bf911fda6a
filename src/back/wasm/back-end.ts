/** The WebAssembly back end, step by step. docs/wasm.md describes what it makes. */
import { Builder } from "../../ir/builder.ts";
import type { Func } from "../../ir/function.ts";
import { Attribute, type Module } from "../../ir/module.ts";
import { Type } from "../../ir/types.ts";
import type { ObjectFile } from "../../object/model.ts";
import { QuernError } from "../../source/error.ts";
import { type LegalityRules, legalise } from "../legalise/legalise.ts";
import { declareRoutines } from "../legalise/routines.ts";
import { type CodeOptions, Goal } from "../options.ts";
import type { FunctionBytes, FunctionCode } from "../output/function-code.ts";
import { writeModule } from "../output/module-writer.ts";
import { TextWriter } from "../output/text-writer.ts";
import { ControlEmitter } from "./emit-control.ts";
import { StepEmitter } from "./emit-steps.ts";
import type { ModuleFacts } from "./facts.ts";
import { InstructionTable } from "./instructions.ts";
import { Colouring } from "./locals/colouring.ts";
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
import { WasmWriter } from "./writer.ts";

const NO_BYTES = new Uint8Array(0);

export class WasmBackEnd {
  readonly emitsText: boolean;
  private readonly options: CodeOptions;
  private readonly facts: ModuleFacts;
  private readonly legality: LegalityRules;
  private readonly nodes = new Nodes();
  private readonly header = new WasmWriter();
  private readonly body = new WasmWriter();
  private readonly record = new WasmWriter();

  constructor(
    private readonly module: Module,
    options: CodeOptions,
  ) {
    this.emitsText = options.asText;
    // Unused code is dropped by the section, and functions have no addresses to align.
    const layout = { functionSections: true, dataSections: true, goal: Goal.Size };
    this.options = { ...options, ...layout, unwindTables: false };
    const instructions = new InstructionTable();
    this.facts = { module, instructions, labelNumbers: numberLabels(module) };
    this.legality = wasmLegality(instructions);
  }

  prepare(): void {
    const { module } = this;
    const refuse = (feature: string, position: number): never => {
      throw new QuernError(`${feature} is not supported on ${module.target.name}`, position);
    };
    for (const { text, position } of module.assembly)
      if (text.trim() !== "") refuse("assembly", position);
    for (const global of module.globals)
      if (global.has(Attribute.Indirect)) refuse("'ifunc'", global.position);
    declareRoutines(module);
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

  private compile(fn: Func): FunctionBytes {
    const reshaper = new Reshaper(fn, this.facts);
    reshaper.run();
    const { sites } = reshaper;
    const structure = new Structure(
      fn,
      sites.map(({ block }) => block),
    );
    for (const { block, store } of sites)
      fn.setOperand(store, 1, fn.integer(Type.I32, structure.entryNumbers[block]));
    const selector = new Selector(fn, this.facts, this.nodes);
    selectFunction(selector, structure.order);
    const schedule = new Schedule(selector, structure.order);
    const colouring = new Colouring(selector, schedule, structure.order);

    const { header, body, record } = this;
    header.length = body.length = record.length = 0;
    const steps = new StepEmitter(selector, schedule, colouring, body);
    new ControlEmitter(selector, structure, steps, body).emitBody(reshaper.jumpValue);
    header.callType(callTypeOf(fn.signature));
    steps.locals.declare(header);
    record.unsignedLeb(header.length + body.length);
    record.append(header.bytes, 0, header.length);
    const start = record.length;
    record.append(body.bytes, 0, body.length);
    return {
      global: fn.global,
      bytes: record.toBytes(),
      alignment: 1,
      relocations: steps.relocations.map(({ offset, type, symbol, addend }) => ({
        offset: start + offset,
        type,
        symbol,
        addend,
      })),
      frameProgram: NO_BYTES,
      labels: [],
    };
  }
}
