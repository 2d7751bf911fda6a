/** objdump's disassembly listing. */
import type { SectionHeader } from "../../object/elf-file.ts";
import { AddressBook } from "./addresses.ts";
import type { Disassembler } from "./disassembler.ts";
import {
  type DumpedFile,
  type DumpedRelocation,
  hex,
  printable,
  signedHex,
} from "./dumped-file.ts";

export interface ListingOptions {
  readonly showsBytes: boolean;
  readonly showsRelocations: boolean;
  readonly skipsZeros: boolean;
}

/** Zeros are skipped in runs of this many, and at the end of a symbol if fewer than that many. */
const LONG_ZERO_RUN = 8;
const TRAILING_ZEROS = 3;
const DATA_BYTES_PER_LINE = 16;
const BYTE_TEXTS = Array.from({ length: 256 }, (_, byte) => hex(byte, 2) + " ");

export class Listing {
  private readonly addresses: AddressBook;
  private text = "";
  private addressWidth = 0;
  /** Those of the current section that are still to be shown, last first. */
  private relocations: DumpedRelocation[] = [];

  constructor(
    private readonly file: DumpedFile,
    private readonly disassembler: Disassembler,
    private readonly options: ListingOptions,
    private readonly write: (text: string) => void,
  ) {
    this.addresses = new AddressBook(file, disassembler);
  }

  /** Symbols of data are shown as bytes, unless `takesAllAsCode`. */
  section(section: SectionHeader, takesAllAsCode: boolean): void {
    const bytes = this.file.elf.contents(section);
    if (bytes.length === 0) return;
    const end = section.address + bytes.length;
    this.addressWidth = Math.min((hex(end).length + 4) & ~3, 16);
    this.relocations = this.options.showsRelocations ? this.file.relocationsFor(section) : [];
    this.relocations.sort((left, right) => left.offset - right.offset).reverse();
    this.text = `\nDisassembly of section ${section.name}:\n`;
    const landmarks = this.addresses
      .landmarksIn(section)
      .filter(({ address }) => address >= section.address && address < end);
    const starts =
      landmarks[0]?.address === section.address
        ? landmarks
        : [{ address: section.address, isData: false }, ...landmarks];
    starts.forEach(({ address, isData }, index) => {
      this.text += `\n${hex(address, 16)} ${this.addresses.nameWithin(section, address)}:\n`;
      const stop = (starts[index + 1]?.address ?? end) - section.address;
      this.range(
        section,
        bytes.subarray(0, stop),
        address - section.address,
        isData && !takesAllAsCode,
      );
    });
    this.write(this.text);
  }

  private range(section: SectionHeader, bytes: Uint8Array, start: number, isData: boolean): void {
    const nameOf = (address: number): string => this.addresses.describe(section, address);
    for (let at = start; at < bytes.length; ) {
      const address = section.address + at;
      let length = this.options.skipsZeros ? skippedZeros(bytes, at) : 0;
      if (length > 0) {
        this.text += "\t...\n";
      } else if (isData) {
        length = Math.min(DATA_BYTES_PER_LINE, bytes.length - at);
        this.dataLine(bytes.subarray(at, at + length), address);
      } else if (this.addresses.isDataInCode(section, address)) {
        const isWord = address % 4 === 0 && at + 4 <= bytes.length;
        length = isWord && this.addresses.isDataInCode(section, address + 3) ? 4 : 1;
        const text = `${length === 4 ? ".word" : ".byte"}\t0x${wordText(bytes, at, length)}`;
        this.instructionLines(bytes, at, length, address, text);
      } else {
        const instruction = this.disassembler.disassemble(bytes, at, address, nameOf);
        length = instruction.length;
        this.instructionLines(bytes, at, length, address, instruction.text);
      }
      at += length;
      this.relocationLines(section.address + at);
      if (this.text.length > 1 << 16) {
        this.write(this.text);
        this.text = "";
      }
    }
  }

  private addressText(address: number): string {
    return hex(address).padStart(this.addressWidth) + ":\t";
  }

  private instructionLines(
    bytes: Uint8Array,
    at: number,
    length: number,
    address: number,
    text: string,
  ): void {
    if (!this.options.showsBytes) {
      this.text += `${this.addressText(address)}${text}\n`;
      return;
    }
    const perLine = this.disassembler.bytesPerLine;
    if (this.disassembler.showsWords) {
      const word = wordText(bytes, at, length);
      this.text += `${this.addressText(address)}${word.padEnd(perLine * 2)} \t${text}\n`;
      return;
    }
    for (let done = 0; done < length; done += perLine) {
      let line = bytesText(bytes, at + done, at + Math.min(done + perLine, length));
      if (done === 0) line = `${line.padEnd(perLine * 3)}\t${text}`;
      this.text += `${this.addressText(address + done)}${line}\n`;
    }
  }

  private dataLine(bytes: Uint8Array, address: number): void {
    const digits = bytesText(bytes, 0, bytes.length).padEnd(DATA_BYTES_PER_LINE * 3);
    this.text += `${this.addressText(address)}${digits}    ${printable(bytes)}\n`;
  }

  private relocationLines(end: number): void {
    const relocations = this.relocations;
    for (
      let next = relocations.at(-1);
      next !== undefined && next.offset < end;
      next = relocations.at(-1)
    ) {
      this.text += `\t\t\t${hex(next.offset)}: ${next.typeName}\t${next.symbolName}${signedHex(next.addend)}\n`;
      relocations.pop();
    }
  }
}

function bytesText(bytes: Uint8Array, start: number, end: number): string {
  let text = "";
  for (let at = start; at < end; at++) text += BYTE_TEXTS[bytes[at]];
  return text;
}

function wordText(bytes: Uint8Array, at: number, length: number): string {
  let text = "";
  for (let index = length - 1; index >= 0; index--) text += hex(bytes[at + index], 2);
  return text;
}

function skippedZeros(bytes: Uint8Array, at: number): number {
  let count = 0;
  while (bytes[at + count] === 0) count++;
  if (at + count === bytes.length)
    return count >= LONG_ZERO_RUN || count < TRAILING_ZEROS ? count : 0;
  // The next instruction may well begin with a zero.
  return count >= LONG_ZERO_RUN ? count & ~3 : 0;
}
