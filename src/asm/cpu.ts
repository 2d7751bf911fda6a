/** What the assembler's core asks of a CPU. */
import type { CodeRules } from "../back/code-buffer.ts";
import type { UnwindRules } from "../back/unwind.ts";
import type { Machine } from "../object/elf.ts";
import type { ObjectFile } from "../object/model.ts";
import type { Assembly } from "./assembly.ts";
import type { Name } from "./names.ts";
import type { AsmSymbol } from "./symbols.ts";

export const NO_RELOCATION = 0;

/** How the assembler may treat a type of relocation. */
export enum RelocationKind {
  /** The symbol's address; it is filled in here if that is a constant. */
  Absolute,
  /** The distance to the symbol; it is filled in here if the symbol is local to the section. */
  Relative,
  /** About the symbol itself, such as its slot in the GOT: always left to the linker. */
  Symbolic,
  /** Symbolic, and it makes the symbol a thread-local one. */
  ThreadLocal,
}

export interface InstructionParser {
  /** Assembles the instruction at the scanner; `name` is its first word, which may be empty. */
  instruction(name: Name): void;
  /** Takes the register that stands at the scanner, if one does; else gives NOT_A_REGISTER. */
  register(): number;
  /** The same, but gives DWARF's number for the register. */
  dwarfRegister(): number;
  /** Handles a directive of this CPU's own. Returns false if there is none of that name. */
  directive(name: string): boolean;
  /** Emits what has been put off, such as a pool of literals, once the last line is read. */
  finish?(): void;
  /** Adds what the CPU's ABI wants of the finished file, such as flags in its header. */
  completeObject?(object: ObjectFile): void;
}

export interface Cpu {
  readonly machine: Machine;
  readonly code: CodeRules;
  readonly unwind: UnwindRules;
  /** The `.cfi_` directives of its own, each of which adds one byte to the program. */
  readonly frameOpcodes?: Readonly<Record<string, number>>;
  /** The spellings of `symbol@NAME`, in upper case. The first is empty. */
  readonly modifiers: readonly string[];
  /** Whether `#` begins a comment only at the start of a statement. */
  readonly hashMarksImmediates?: boolean;
  /** The size of `.word`, and whether `.align` takes a number of bytes or its logarithm. */
  readonly wordSize: number;
  readonly alignsInBytes: boolean;
  /** A fill byte that means "any instructions that do nothing", or -1. */
  readonly nopByte: number;
  /** The relocation of a long branch, and how far before the branch's end its field starts. */
  readonly branchRelocation: number;
  readonly branchFieldOffset: number;
  /** Its addend, if the CPU does not measure from the end of the branch. */
  readonly branchAddend?: number;

  createParser(assembly: Assembly): InstructionParser;
  /** The type for `size` bytes of data, or NO_RELOCATION. */
  dataRelocation(size: number, modifier: number): number;
  relocationKind(type: number): RelocationKind;
  /** The type for the same field when `symbol - .` is wanted, or NO_RELOCATION. */
  relativeRelocation(type: number): number;
  /** The two types that add one symbol to the same field and subtract another, if there are such. */
  differenceRelocations?(type: number): readonly [number, number] | undefined;
  /** The type to write to the file, now that the symbol is known. `isDirect` if it needs no PLT. */
  finalRelocation(type: number, symbol: AsmSymbol, isDirect: boolean): number;
  /** Fills in the field of an Absolute or Relative relocation. False if the value does not fit. */
  store(bytes: Uint8Array, at: number, type: number, value: number | bigint): boolean;
}
