/**
 * The sections of DWARF 5 are made as data of the module, so that they reach an object and
 * assembly text through the same writers as any other. This file has their common encodings.
 */
import {
  type DataRelocation,
  type Global,
  GlobalKind,
  type Module,
  NO_GLOBAL,
} from "../../ir/module.ts";
import { encodeText } from "../../source/text.ts";
import { ByteWriter, storeInteger } from "../byte-writer.ts";

export const ADDRESS_SIZE = 8;
export const VERSION = 5;

/** A global, or so many bytes into it. */
export interface Address {
  readonly global: number;
  readonly offset: number;
}

export class DebugSection extends ByteWriter {
  readonly global: Global;
  readonly relocations: (DataRelocation & { offset: number })[] = [];

  constructor(module: Module, name: string) {
    super();
    this.global = module.declareUnique(`.L${name}`, GlobalKind.Data);
    this.global.section = `.${name}`;
  }

  get here(): Address {
    return { global: this.global.id, offset: this.length };
  }

  string(text: string): void {
    this.append(encodeText(text));
    this.byte(0);
  }

  address({ global, offset }: Address, size = ADDRESS_SIZE, minus = NO_GLOBAL): void {
    this.relocations.push({ offset: this.length, size, target: global, minus, addend: offset });
    this.integer(0, size);
  }

  /** Four bytes, which in assembly text only the assembler can work out. */
  distance(from: Address, to: Address): void {
    if (from.global === to.global) this.integer(to.offset - from.offset, 4);
    else this.address(to, 4, from.global);
  }

  /** Fills in the length that the section starts with, if it has one, and defines its global. */
  finish(hasLength: boolean): void {
    if (hasLength) storeInteger(this.bytes, 0, this.length - 4, 4);
    this.global.data = { size: this.length, bytes: this.toBytes(), relocations: this.relocations };
  }
}

enum ListEntry {
  End = 0,
  OffsetPair = 4,
  /** Lists of locations have one more kind of entry before these two. */
  BaseAddress = 5,
  StartEnd = 6,
}

/** `.debug_rnglists` or `.debug_loclists`, which differ only in that the second has expressions. */
export class ListSection extends DebugSection {
  private readonly shift: number;
  private base = NO_GLOBAL;

  constructor(module: Module, kind: "rng" | "loc") {
    super(module, `debug_${kind}lists`);
    this.shift = Number(kind === "loc");
    this.integer(0, 4);
    this.integer(VERSION, 2);
    this.integer(ADDRESS_SIZE, 2);
    this.integer(0, 4);
  }

  range(from: Address, to: Address): void {
    if (from.global !== to.global) {
      this.byte(ListEntry.StartEnd + this.shift);
      this.address(from);
      this.address(to);
      return;
    }
    if (from.global !== this.base) {
      this.base = from.global;
      this.byte(ListEntry.BaseAddress + this.shift);
      this.address({ global: this.base, offset: 0 });
    }
    this.byte(ListEntry.OffsetPair);
    this.unsignedLeb(from.offset);
    this.unsignedLeb(to.offset);
  }

  endList(): void {
    this.byte(ListEntry.End);
    this.base = NO_GLOBAL;
  }
}
