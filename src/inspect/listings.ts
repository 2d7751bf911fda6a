/** A function's machine code as rows: by the disassemblers, and by the marks of its source lines. */
import { cpuOfMachine, cpuOfTarget, type KnownCpu } from "../asm/cpus.ts";
import type { Disassembler } from "../asm/dump/disassembler.ts";
import { hex } from "../asm/dump/dumped-file.ts";
import type { FunctionBytes, FunctionCode, FunctionText } from "../back/output/function-code.ts";
import { InstructionTable } from "../back/wasm/instructions.ts";
import { Printer } from "../back/wasm/print.ts";
import type { Module } from "../ir/module.ts";
import type { Machine } from "../object/elf.ts";
import { WasmRelocation } from "../object/wasm.ts";
import { type CodeRow, PADDING } from "./model.ts";
import { NO_ORIGIN, type Origin } from "./program.ts";
import { type Survey, shortened } from "./survey.ts";

const HEX_BYTES = Array.from({ length: 256 }, (_, byte) => hex(byte, 2));
const MNEMONIC_WIDTH = 7;
const DEEPEST_INDENT = 10;
const DATA_BYTES_PER_ROW = 4;
/** Stands for an address until it is known whether a relocation fills it. */
const ADDRESS = "\0";
/** The many spellings of an instruction that only takes up room. */
const NOTHING_DONE = /^((data16|cs) +)*(nop|xchg +%ax,%ax)/;

export function hexBytes(bytes: Uint8Array): string {
  let text = "";
  for (const byte of bytes) text += text === "" ? HEX_BYTES[byte] : ` ${HEX_BYTES[byte]}`;
  return text;
}

export function relocationName(machine: Machine, type: number): string {
  return cpuOfMachine(machine)?.relocationName(type) ?? WasmRelocation[type];
}

/** One serves any number of builds, since its tables take time to make. */
export class Listings {
  private readonly disassemblers = new Map<Machine, Disassembler>();
  private wasmInstructions: InstructionTable | undefined = undefined;

  list(survey: Survey, module: Module, code: FunctionCode): CodeRow[] {
    const origins = (code.debug?.positions ?? []).map((position) =>
      survey.originIn(module, position),
    );
    if (!("bytes" in code)) return listText(code, origins);
    const marks = (code.debug?.marks ?? []).map(Number);
    const dataStart = Number(code.debug?.dataStart ?? code.bytes.length);
    const pieces =
      module.target.cpu === "wasm32"
        ? this.printWasm(module, code)
        : this.disassemble(module, code, dataStart);
    let [offset, mark] = [0, -1];
    return pieces.map(({ end, text }) => {
      while (mark + 1 < origins.length && marks[mark + 1] <= offset) mark++;
      const origin =
        offset < dataStart && text !== PADDING ? (origins[mark] ?? NO_ORIGIN) : NO_ORIGIN;
      const bytes = shortened(hexBytes(code.bytes.subarray(offset, end)));
      const row = { origin, offset, bytes, text: shortened(text) };
      offset = end;
      return row;
    });
  }

  /** The instruction at an offset in some bytes. `nameOf` spells the address that it leads to. */
  decode(
    machine: Machine,
    bytes: Uint8Array,
    offset: number,
    address: number,
    nameOf = (target: number): string => `0x${hex(target)}`,
  ): { text: string; length: number } {
    const disassembler =
      this.disassemblers.get(machine) ?? (cpuOfMachine(machine) as KnownCpu).createDisassembler();
    this.disassemblers.set(machine, disassembler);
    const { text, length } = disassembler.disassemble(bytes, offset, address, nameOf);
    return { text: aligned(text), length };
  }

  private printWasm(module: Module, code: FunctionBytes): { end: number; text: string }[] {
    this.wasmInstructions ??= new InstructionTable();
    const lines = new Printer(module, this.wasmInstructions, code).list();
    return lines.map(({ end, text }) => ({ end, text: narrowed(text.replace("\t", " ")) }));
  }

  private disassemble(
    module: Module,
    code: FunctionBytes,
    dataStart: number,
  ): { end: number; text: string }[] {
    const { machine } = cpuOfTarget(module.target.name);
    const { bytes } = code;
    const holes = code.relocations
      .filter(({ symbol }) => symbol >= 0)
      .sort((a, b) => b.offset - a.offset);
    const pieces: { end: number; text: string }[] = [];
    for (let offset = 0; offset < dataStart; ) {
      let target = "";
      const { text, length } = this.decode(machine, bytes, offset, offset, (address) => {
        target = `0x${hex(address)}`;
        return ADDRESS;
      });
      offset += length;
      if (NOTHING_DONE.test(text)) {
        pieces.push({ end: offset, text: PADDING });
        continue;
      }
      let symbol = "";
      for (
        let hole = holes.at(-1);
        hole !== undefined && hole.offset < offset;
        hole = holes.at(-1)
      ) {
        symbol = module.globals[hole.symbol].name;
        holes.pop();
      }
      const note = target === "" && symbol !== "" ? ` # ${symbol}` : "";
      pieces.push({ end: offset, text: text.replace(ADDRESS, () => symbol || target) + note });
    }
    for (let offset = dataStart; offset < bytes.length; offset += DATA_BYTES_PER_ROW)
      pieces.push({ end: Math.min(offset + DATA_BYTES_PER_ROW, bytes.length), text: "# data" });
    return pieces;
  }
}

/** A column has little room for the indents of nested scopes. */
function narrowed(text: string): string {
  const rest = text.trimStart();
  return " ".repeat(Math.min((text.length - rest.length) / 2, DEEPEST_INDENT)) + rest;
}

function aligned(text: string): string {
  const [mnemonic, ...rest] = text.trim().split(/\s+/);
  return `${mnemonic.padEnd(MNEMONIC_WIDTH - 1)} ${rest.join(" ")}`.trimEnd();
}

/** Beside inline assembly, code is text on its way to the assembler, and its marks are labels. */
function listText({ text, debug }: FunctionText, origins: readonly Origin[]): CodeRow[] {
  const marks = new Map(
    debug?.marks.map((label, index) => [`${label}:`, origins[index] ?? NO_ORIGIN]),
  );
  const rows: CodeRow[] = [];
  let origin = NO_ORIGIN;
  for (const line of text.split("\n")) {
    origin = marks.get(line) ?? origin;
    if (marks.has(line) || /^\s*($|#|\.cfi_)/.test(line)) continue;
    rows.push({ origin, offset: -1, bytes: "", text: shortened(aligned(line)) });
  }
  return rows;
}
