/** Prints a function's record as WebAssembly's flat text, with names where it has relocations. */
import type { Module } from "../../ir/module.ts";
import { type CallType, Opcode, ValueType, WasmReader, WasmRelocation } from "../../object/wasm.ts";
import type { CodeRelocation } from "../code-buffer.ts";
import type { FunctionBytes } from "../output/function-code.ts";
import { symbolText, withAddend } from "../output/text-writer.ts";
import { type InstructionTable, isAccess, memoryIndexCount } from "./instructions.ts";

const TYPE_NAMES = ["i32", "i64", "f32", "f64", "v128"];
/** Deeper scopes are indented no further, so that the text stays in proportion to the code. */
const DEEPEST_INDENT = 24;
const FIRST_PREFIX = 0xfc;

function nameOfType(type: ValueType): string {
  return TYPE_NAMES[ValueType.I32 - type];
}

function typeText({ parameters, results, isVariadic }: CallType): string {
  const names = parameters.map(nameOfType);
  if (isVariadic) names[names.length - 1] = "...";
  return `(${names.join(", ")}) -> (${results.map(nameOfType).join(", ")})`;
}

export interface PrintedLine {
  /** Where its bytes end. They start where those of the line before end. */
  readonly end: number;
  readonly text: string;
}

export class Printer {
  private readonly input: WasmReader;
  private readonly lines: PrintedLine[] = [];
  private nextRelocation = 0;

  constructor(
    private readonly module: Module,
    private readonly table: InstructionTable,
    private readonly code: FunctionBytes,
  ) {
    this.input = new WasmReader(code.bytes);
  }

  print(): string {
    return this.list()
      .map(({ text }) => `\t${text}\n`)
      .join("");
  }

  list(): readonly PrintedLine[] {
    while (this.input.offset < this.code.bytes.length) this.printRecord();
    return this.lines;
  }

  private add(text: string): void {
    this.lines.push({ end: this.input.offset, text });
  }

  private printRecord(): void {
    const { input } = this;
    const end = input.unsigned() + input.offset;
    this.add(`.functype\t${typeText(input.callType())}`);
    for (let runs = input.unsigned(); runs > 0; runs--)
      this.add(`.local\t${input.unsigned()} x ${nameOfType(input.byte())}`);
    let depth = 0;
    while (input.offset < end - 1) {
      const opcode = this.opcode();
      if (opcode === Opcode.End || opcode === Opcode.Catch) depth--;
      const indent = "  ".repeat(Math.min(depth, DEEPEST_INDENT));
      this.add(`${indent}${this.table.mnemonics.get(opcode)} ${this.operands(opcode)}`.trimEnd());
      if (opcode >= Opcode.Block && opcode <= Opcode.Catch) depth++;
    }
    input.byte();
    this.add("end_function");
  }

  /** The relocation at the current place, if it has this type. */
  private relocation(type: WasmRelocation): CodeRelocation | undefined {
    const next = this.code.relocations.at(this.nextRelocation);
    if (next?.offset !== this.input.offset || next.type !== type) return undefined;
    this.nextRelocation++;
    return next;
  }

  private address(type: WasmRelocation): string | undefined {
    const found = this.relocation(type);
    return found && withAddend(symbolText(this.module.globals[found.symbol].name), found.addend);
  }

  private opcode(): number {
    if (this.relocation(WasmRelocation.IndirectCall)) return Opcode.CallIndirect;
    if (this.relocation(WasmRelocation.IndirectTailCall)) return Opcode.ReturnCallIndirect;
    const first = this.input.byte();
    return first >= FIRST_PREFIX ? (first << 8) | this.input.unsigned() : first;
  }

  private operands(opcode: number): string {
    const { input } = this;
    if (isAccess(opcode)) {
      input.byte();
      const offset = this.address(WasmRelocation.Offset) ?? input.unsigned();
      return offset === 0 ? "" : `offset=${offset}`;
    }
    const isLane = opcode >= Opcode.FirstLane && opcode <= Opcode.LastLane;
    const isLocal = opcode >= Opcode.LocalGet && opcode <= Opcode.LocalTee;
    if (isLane || isLocal || opcode === Opcode.Br || opcode === Opcode.BrIf)
      return `${input.unsigned()}`;
    switch (opcode) {
      case Opcode.Block:
      case Opcode.Loop:
      case Opcode.If:
      case Opcode.Try:
        input.byte();
        return "";
      case Opcode.Catch:
      case Opcode.Throw:
        this.relocation(WasmRelocation.Tag);
        return "__c_longjmp";
      case Opcode.BrTable:
        return Array.from({ length: input.unsigned() + 1 }, () => input.unsigned()).join(" ");
      case Opcode.Call:
      case Opcode.ReturnCall: {
        const part = this.relocation(WasmRelocation.Part);
        if (part !== undefined) return `part ${part.addend}`;
        return `${this.address(WasmRelocation.Callee)} ${typeText(input.callType())}`;
      }
      case Opcode.CallIndirect:
      case Opcode.ReturnCallIndirect:
        return typeText(input.callType());
      case Opcode.GlobalGet:
      case Opcode.GlobalSet:
        input.byte();
        return "__stack_pointer";
      case Opcode.I32Const:
      case Opcode.I64Const:
        return this.address(WasmRelocation.Constant) ?? `${input.signed()}`;
      case Opcode.F32Const:
        return floatText(new Float32Array(input.take(4).slice().buffer)[0]);
      case Opcode.F64Const:
        return floatText(new Float64Array(input.take(8).slice().buffer)[0]);
      case Opcode.V128Const:
        return `i8x16 ${input.take(16).join(" ")}`;
      case Opcode.Shuffle:
        return input.take(16).join(" ");
      default:
        input.take(memoryIndexCount(opcode));
        return "";
    }
  }
}

function floatText(value: number): string {
  return Object.is(value, -0) ? "-0" : `${value}`.replace("Infinity", "inf").toLowerCase();
}
