/** Writes a module as GNU assembly text. */
import {
  type DataRelocation,
  type Global,
  Linkage,
  type Module,
  NO_GLOBAL,
} from "../../ir/module.ts";
import { SectionFlag, SectionType, SymbolType } from "../../object/elf.ts";
import type { CodeOptions } from "../options.ts";
import type { FunctionText } from "./function-code.ts";
import type { ModuleWriter, SectionChoice } from "./module-writer.ts";
import { symbolType } from "./object-writer.ts";

/** Starts a line of a function's text that holds a source position, which becomes a line marker. */
export const POSITION_MARK = "#@position ";

const VISIBILITIES = ["", ".internal", ".hidden", ".protected"];
const DATA_DIRECTIVES = [".byte", ".short", ".long", ".quad"];
const BYTES_PER_LINE = 64;
const FLAG_LETTERS: readonly (readonly [SectionFlag, string])[] = [
  [SectionFlag.Alloc, "a"],
  [SectionFlag.Write, "w"],
  [SectionFlag.Execute, "x"],
  [SectionFlag.Merge, "M"],
  [SectionFlag.Strings, "S"],
  [SectionFlag.Tls, "T"],
  [SectionFlag.Retain, "R"],
];
const SECTION_TYPES = new Map([
  [SectionType.NoBits, "nobits"],
  [SectionType.Note, "note"],
  [SectionType.InitArray, "init_array"],
  [SectionType.FiniArray, "fini_array"],
  [SectionType.PreinitArray, "preinit_array"],
]);
const SYMBOL_TYPES = new Map([
  [SymbolType.Function, "function"],
  [SymbolType.Object, "object"],
  [SymbolType.Tls, "tls_object"],
  [SymbolType.Indirect, "gnu_indirect_function"],
]);

export function symbolText(name: string): string {
  return /^[A-Za-z_.][\w.$]*$/.test(name) ? name : quoted(name);
}

export function withAddend(name: string, addend: number): string {
  return addend === 0 ? name : addend > 0 ? `${name}+${addend}` : `${name}${addend}`;
}

export function quoted(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&").replace(/\n/g, "\\n")}"`;
}

export class TextWriter implements ModuleWriter<FunctionText> {
  private readonly lines: string[] = [];
  private section = "";
  private holdsBytes = true;

  constructor(
    private readonly module: Module,
    private readonly options: CodeOptions,
  ) {
    this.directive(".file", quoted(module.sourceName.replace(/.*[\\/]/, "")));
    for (const { text, position } of module.assembly) {
      if (text !== "") this.lines.push("\t.text", this.marker(position), text, this.marker(0));
    }
  }

  finish(): string {
    // Naming a symbol that nothing uses would make the linker look for it.
    const mentioned = new Set(this.lines.join("\n").match(/[\w.$]+/g));
    for (const global of this.module.globals) {
      const isPlain = global.linkage !== Linkage.Weak && global.visibility === 0;
      if (!global.isDefined() && !isPlain && mentioned.has(global.name)) this.declare(global);
    }
    this.directive(".section", '.note.GNU-stack,"",@progbits');
    return `${this.lines.join("\n")}\n`;
  }

  enter({ name, type, flags }: SectionChoice, alignment: number): void {
    if (name !== this.section || (flags & SectionFlag.Retain) !== 0) {
      const letters = FLAG_LETTERS.map(([flag, letter]) =>
        (flags & flag) !== 0 ? letter : "",
      ).join("");
      const entrySize = (flags & SectionFlag.Merge) !== 0 ? ",1" : "";
      this.directive(
        ".section",
        `${symbolText(name)},"${letters}",@${SECTION_TYPES.get(type) ?? "progbits"}${entrySize}`,
      );
      this.section = name;
      this.holdsBytes = type !== SectionType.NoBits;
    }
    this.align(alignment);
  }

  writeFunction(global: Global, { text, alignment }: FunctionText): void {
    this.align(alignment);
    const name = symbolText(global.name);
    const body = text.replace(new RegExp(`^${POSITION_MARK}(-?\\d+)$`, "gm"), (_, position) =>
      this.marker(Number(position)),
    );
    this.declare(global);
    if (this.options.unwindTables)
      this.lines.push(`${name}:\n\t.cfi_startproc\n${body}\t.cfi_endproc`);
    else this.lines.push(`${name}:\n${body.replace(/^\t\.cfi_.*\n/gm, "")}`);
    this.directive(".size", `${name}, .-${name}`);
  }

  startData(global: Global, size: number): void {
    this.declare(global);
    this.directive(".size", `${symbolText(global.name)}, ${size}`);
    this.lines.push(`${symbolText(global.name)}:`);
  }

  writeBytes(bytes: Uint8Array): void {
    if (!this.holdsBytes) {
      this.writeZeros(bytes.length);
      return;
    }
    for (let start = 0; start < bytes.length; start += BYTES_PER_LINE) {
      let text = "";
      for (const byte of bytes.subarray(start, start + BYTES_PER_LINE)) {
        const isPrintable = byte >= 32 && byte < 127 && byte !== 34 && byte !== 92;
        text += isPrintable ? String.fromCharCode(byte) : `\\${byte.toString(8).padStart(3, "0")}`;
      }
      this.directive(".ascii", `"${text}"`);
    }
  }

  writeZeros(count: number): void {
    this.directive(".zero", `${count}`);
  }

  writeAddress({ size, target, minus, addend }: DataRelocation): void {
    const difference = minus === NO_GLOBAL ? "" : `-${this.nameOf(minus)}`;
    const offset = addend === 0 ? "" : addend > 0 ? `+${addend}` : `${addend}`;
    this.directive(
      DATA_DIRECTIVES[Math.log2(size)],
      `${this.nameOf(target)}${difference}${offset}`,
    );
  }

  defineCommon(global: Global, size: number): void {
    this.declare(global);
    this.directive(".comm", `${symbolText(global.name)},${size},${global.alignment}`);
  }

  defineAlias(global: Global): void {
    this.declare(global);
    this.directive(".set", `${symbolText(global.name)},${this.nameOf(global.aliasOf)}`);
  }

  private align(alignment: number): void {
    if (alignment > 1) this.directive(".p2align", `${Math.log2(alignment)}`);
  }

  private declare(global: Global): void {
    const name = symbolText(global.name);
    if (global.linkage === Linkage.Weak) this.directive(".weak", name);
    else if (global.linkage === Linkage.External) this.directive(".globl", name);
    if (global.visibility !== 0) this.directive(VISIBILITIES[global.visibility], name);
    const type = SYMBOL_TYPES.get(symbolType(global));
    if (type !== undefined) this.directive(".type", `${name}, @${type}`);
  }

  /** Makes the assembler report faults at a place in the source, or again in its own input. */
  private marker(position: number): string {
    const location =
      position === 0 ? null : this.module.locate(this.module.innermostPosition(position));
    return location === null ? '# 0 ""' : `# ${location.line} ${quoted(location.file)}`;
  }

  private nameOf(global: number): string {
    return symbolText(this.module.globals[global].name);
  }

  private directive(name: string, operands: string): void {
    this.lines.push(`\t${name}\t${operands}`);
  }
}
