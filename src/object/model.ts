// A relocatable object in memory: what the compiler and the assembler make, and the linker takes.
// It is ELF without the bookkeeping: there are no symbol, string, relocation or group sections,
// and symbols may come in any order. Entry 0 of `sections` and of `symbols` is a null entry.

import { Binding, type Machine, SectionType, SymbolType, Visibility } from "./elf.ts";

export interface ObjectFile {
  readonly machine: Machine;
  /** The header's CPU-specific flags. */
  flags: number;
  readonly sections: Section[];
  readonly symbols: ObjectSymbol[];
  readonly groups: SectionGroup[];
}

export interface Section {
  name: string;
  type: SectionType;
  /** `SectionFlag` bits. The Group bit follows from `groups` and is not stored here. */
  flags: number;
  alignment: number;
  /** The size of one element of a Merge section. */
  entrySize: number;
  /** The contents; empty for NoBits. */
  data: Uint8Array;
  /** The size of a NoBits section. Others are as long as their data: see `sectionSize`. */
  zeroSize: number;
  /** For a LinkOrder section, the index of the section that it describes. */
  linkedSection: number;
  relocations: Relocations;
}

/** Values of `ObjectSymbol.section` that are not the index of a section. */
export enum SpecialSection {
  Undefined = 0,
  Absolute = -1,
  /** A tentative definition, whose `value` is its alignment. */
  Common = -2,
}

export interface ObjectSymbol {
  /** Empty for a Section symbol. A versioned one is `name@version` or `name@@version`. */
  name: string;
  /** An index into `sections`, or a `SpecialSection`. */
  section: number;
  value: number;
  size: number;
  binding: Binding;
  type: SymbolType;
  visibility: Visibility;
}

export interface SectionGroup {
  /** The index of the symbol whose name identifies the group. */
  readonly signature: number;
  /** The linker keeps only the first COMDAT group of each name. */
  readonly isComdat: boolean;
  readonly members: number[];
}

const WORDS_PER_ENTRY = 6;
const NO_WORDS = new Int32Array(0);
const NO_BYTES = new Uint8Array(0);

/** A section's relocations, held in the layout of ELF's `Rela` so that files need no conversion. */
export class Relocations {
  count: number;
  private words: Int32Array;

  constructor(words: Int32Array = NO_WORDS) {
    this.words = words;
    this.count = words.length / WORDS_PER_ENTRY;
  }

  /** Appends an entry. The offset and the addend may be any safe integers. */
  add(offset: number, type: number, symbol: number, addend: number): void {
    const at = this.count * WORDS_PER_ENTRY;
    if (at === this.words.length) {
      // Two entries still fit in an array that V8 allocates cheaply, on its own heap.
      const grown = new Int32Array(at === 0 ? 2 * WORDS_PER_ENTRY : at * 4);
      grown.set(this.words);
      this.words = grown;
    }
    const words = this.words;
    words[at] = offset;
    words[at + 1] = highWord(offset);
    words[at + 2] = type;
    words[at + 3] = symbol;
    words[at + 4] = addend;
    words[at + 5] = highWord(addend);
    this.count++;
  }

  offset(index: number): number {
    const low = this.words[index * WORDS_PER_ENTRY];
    const high = this.words[index * WORDS_PER_ENTRY + 1];
    return high === 0 ? low >>> 0 : (high >>> 0) * 0x100000000 + (low >>> 0);
  }

  type(index: number): number {
    return this.words[index * WORDS_PER_ENTRY + 2];
  }

  symbol(index: number): number {
    return this.words[index * WORDS_PER_ENTRY + 3];
  }

  /** Exact up to 2^53; `addendLow` and `addendHigh` give all 64 bits. */
  addend(index: number): number {
    const low = this.words[index * WORDS_PER_ENTRY + 4];
    const high = this.words[index * WORDS_PER_ENTRY + 5];
    return high === low >> 31 ? low : high * 0x100000000 + (low >>> 0);
  }

  addendLow(index: number): number {
    return this.words[index * WORDS_PER_ENTRY + 4];
  }

  addendHigh(index: number): number {
    return this.words[index * WORDS_PER_ENTRY + 5];
  }

  setAddendWords(index: number, low: number, high: number): void {
    this.words[index * WORDS_PER_ENTRY + 4] = low;
    this.words[index * WORDS_PER_ENTRY + 5] = high;
  }

  setSymbol(index: number, symbol: number): void {
    this.words[index * WORDS_PER_ENTRY + 3] = symbol;
  }

  /** The entries as a file stores them. */
  bytes(): Uint8Array {
    return new Uint8Array(
      this.words.buffer,
      this.words.byteOffset,
      this.count * WORDS_PER_ENTRY * 4,
    );
  }
}

/** The upper half of a safe integer's 64-bit two's complement form. */
export function highWord(value: number): number {
  return (value | 0) === value ? value >> 31 : Math.floor(value / 0x100000000);
}

export function createObject(machine: Machine): ObjectFile {
  const object: ObjectFile = { machine, flags: 0, sections: [], symbols: [], groups: [] };
  addSection(object, "", SectionType.Null, 0, 1);
  addSymbol(object, "", SpecialSection.Undefined, 0, 0, Binding.Local, SymbolType.None);
  return object;
}

/** Appends an empty section and returns its index; the caller then fills in its fields. */
export function addSection(
  object: ObjectFile,
  name: string,
  type: SectionType,
  flags: number,
  alignment: number,
): number {
  return object.sections.push(createSection(name, type, flags, alignment)) - 1;
}

export function createSection(
  name: string,
  type: SectionType,
  flags: number,
  alignment: number,
): Section {
  return {
    name,
    type,
    flags,
    alignment,
    entrySize: 0,
    data: NO_BYTES,
    zeroSize: 0,
    linkedSection: 0,
    relocations: new Relocations(),
  };
}

/** Appends a symbol and returns its index. */
export function addSymbol(
  object: ObjectFile,
  name: string,
  section: number,
  value: number,
  size: number,
  binding: Binding,
  type: SymbolType,
  visibility: Visibility = Visibility.Default,
): number {
  return object.symbols.push({ name, section, value, size, binding, type, visibility }) - 1;
}

export function sectionSize(section: Section): number {
  return section.type === SectionType.NoBits ? section.zeroSize : section.data.length;
}
