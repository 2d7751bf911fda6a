// Merges equal strings and constants. A section flagged Merge is cut into pieces, and the pieces
// of all sections of one kind go into a single pool that holds each once.

import { alignUp, SectionFlag, SectionType } from "../../object/elf.ts";
import { binaryText } from "../../object/strings.ts";
import { QuernError } from "../../source/error.ts";
import type { Context } from "../context.ts";
import type { InputSection } from "../input/files.ts";
import { outputName } from "./gather.ts";

export class Pieces {
  /** Where each piece starts in the input section, followed by the section's size. */
  readonly starts: number[];
  /** Where each lies in `pool`. Until they are merged: 0 if the piece is live, else `DEAD`. */
  readonly offsets: number[];
  pool: InputSection | undefined = undefined;

  constructor(starts: number[], isLive: boolean) {
    this.starts = starts;
    this.offsets = new Array<number>(starts.length - 1).fill(isLive ? 0 : DEAD);
  }

  /** The piece that holds an offset of the input section; the nearest one if none does. */
  private find(offset: number): number {
    const starts = this.starts;
    let low = 0;
    let high = starts.length - 2;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (starts[middle] <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  markLive(offset: number): void {
    this.offsets[this.find(offset)] = 0;
  }

  /** Where an offset of the input section went in the pool, or `DEAD`. */
  poolOffset(offset: number): number {
    const piece = this.find(offset);
    const start = this.offsets[piece];
    return start === DEAD ? DEAD : start + offset - this.starts[piece];
  }
}

export const DEAD = -0x40000000;

export function splitMergeableSections(context: Context): void {
  for (const file of context.objects) {
    for (let index = 1; index < file.sections.length; index++) {
      const section = file.sections[index];
      if (!(section.flags & SectionFlag.Merge) || !isMergeable(section)) continue;
      const isLive = !context.options.gcSections || !(section.flags & SectionFlag.Alloc);
      section.pieces = new Pieces(pieceStarts(section), isLive);
    }
  }
}

function isMergeable(section: InputSection): boolean {
  const { flags, data, source } = section;
  if (flags & (SectionFlag.Write | SectionFlag.Execute | SectionFlag.Tls | SectionFlag.Retain))
    return false;
  if (!section.isLive || section.relocations.count > 0 || data.length === 0) return false;
  // A program may walk a section with a name of its own from `__start_NAME`, and expect it whole.
  if (!section.name.startsWith(".") || section.alignment > 64) return false;
  return source.entrySize > 0 && data.length % source.entrySize === 0;
}

function pieceStarts(section: InputSection): number[] {
  const data = section.data;
  const unit = section.source.entrySize;
  const starts = [0];
  if (!(section.flags & SectionFlag.Strings)) {
    for (let at = unit; at <= data.length; at += unit) starts.push(at);
  } else if (unit === 1) {
    for (let at = data.indexOf(0); at >= 0; at = data.indexOf(0, at + 1)) starts.push(at + 1);
  } else {
    for (let at = 0; at < data.length; at += unit) {
      let bits = 0;
      for (let byte = at; byte < at + unit; byte++) bits |= data[byte];
      if (bits === 0) starts.push(at + unit);
    }
  }
  if (starts.at(-1) !== data.length) {
    throw new QuernError(
      `${section.file.name}: the last string in section ${section.name} has no end`,
    );
  }
  return starts;
}

export function mergeSections(context: Context): void {
  const kinds = new Map<string, InputSection[]>();
  for (const file of context.objects) {
    for (let index = 1; index < file.sections.length; index++) {
      const section = file.sections[index];
      if (section.pieces === undefined || !section.isLive) continue;
      const kind = `${outputName(section)} ${section.flags} ${section.source.entrySize} ${section.alignment}`;
      const sections = kinds.get(kind);
      if (sections === undefined) kinds.set(kind, [section]);
      else sections.push(section);
    }
  }
  for (const sections of kinds.values()) {
    const { name, flags, alignment, source } = sections[0];
    const target = context.addOwnSection(name, SectionType.ProgBits, flags, alignment);
    target.source.entrySize = source.entrySize;
    const pool = new Pool(sections, alignment);
    for (const { pieces, data } of sections) {
      if (pieces === undefined) continue;
      pieces.pool = target;
      pool.addPieces(data, pieces);
    }
    target.data = pool.bytes.subarray(0, pool.size);
    target.size = pool.size;
  }
}

/** Byte strings stored end to end, each once. They are looked up as text, which V8 hashes natively. */
class Pool {
  readonly bytes: Uint8Array;
  size = 0;
  private readonly alignment: number;
  private readonly offsets = new Map<string, number>();

  constructor(sections: readonly InputSection[], alignment: number) {
    let size = 0;
    for (const section of sections)
      size += section.size + (section.pieces?.offsets.length ?? 0) * (alignment - 1);
    this.alignment = alignment;
    this.bytes = new Uint8Array(size);
  }

  addPieces(data: Uint8Array, { starts, offsets }: Pieces): void {
    const text = binaryText(data);
    // New pieces that follow each other in both places are copied together.
    let runStart = 0;
    let runEnd = 0;
    let shift = 0;
    for (let piece = 0; piece < offsets.length; piece++) {
      if (offsets[piece] === DEAD) continue;
      const start = starts[piece];
      const key = text.slice(start, starts[piece + 1]);
      let offset = this.offsets.get(key);
      if (offset === undefined) {
        offset = alignUp(this.size, this.alignment);
        this.offsets.set(key, offset);
        this.size = offset + key.length;
        if (start !== runEnd || offset - start !== shift) {
          this.bytes.set(data.subarray(runStart, runEnd), runStart + shift);
          runStart = start;
          shift = offset - start;
        }
        runEnd = start + key.length;
      }
      offsets[piece] = offset;
    }
    this.bytes.set(data.subarray(runStart, runEnd), runStart + shift);
  }
}
