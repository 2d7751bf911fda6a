// Unwind tables. `.eh_frame` is a run of records: an FDE describes one function and points back to
// a CIE, which holds what many FDEs share. The output keeps the FDEs of live functions and one copy
// of each CIE, and `.eh_frame_hdr` lists the FDEs by address for the unwinder's binary search.

import { SectionFlag, SectionType } from "../../object/elf.ts";
import { viewOf } from "../../object/elf-file.ts";
import { Relocations } from "../../object/model.ts";
import { binaryText } from "../../object/strings.ts";
import { QuernError } from "../../source/error.ts";
import type { Context } from "../context.ts";
import type { Image } from "../cpu.ts";
import type { InputSection } from "../input/files.ts";
import type { LinkSymbol } from "../symbol.ts";
import type { OutputSection } from "./output-section.ts";

/** One record of an input's `.eh_frame`. */
export class Frame {
  readonly section: InputSection;
  readonly start: number;
  readonly size: number;
  /** The range of the section's relocations that lie in it. */
  readonly firstRelocation: number;
  endRelocation = 0;
  /** For an FDE: its CIE, and where its function starts. */
  common: Frame | undefined = undefined;
  target: LinkSymbol | undefined = undefined;
  targetOffset = 0;
  /** The next FDE for the same section of code. */
  next: Frame | undefined = undefined;
  /** For a CIE: whether a live FDE uses it. */
  isUsed = false;
  outputOffset = 0;

  constructor(section: InputSection, start: number, size: number, firstRelocation: number) {
    this.section = section;
    this.start = start;
    this.size = size;
    this.firstRelocation = firstRelocation;
  }
}

export function isFrameSection(section: InputSection): boolean {
  return section.name === ".eh_frame";
}

/** The offset in an FDE of its function's address, after its length and its pointer to the CIE. */
const FUNCTION_FIELD = 8;
const HEADER_SIZE = 12;
const LONG_TABLE = 32;

export class UnwindTables {
  private readonly context: Context;
  private readonly inputs: { readonly section: InputSection; readonly frames: Frame[] }[] = [];
  private readonly liveFunctions: Frame[] = [];
  private readonly commonOffsets = new Map<string, number>();
  private size = 0;

  constructor(context: Context) {
    this.context = context;
    for (const file of context.objects) {
      for (let index = 1; index < file.sections.length; index++) {
        const section = file.sections[index];
        if (!isFrameSection(section) || !section.isLive) continue;
        // Records must follow each other without padding, since a zero ends the table.
        section.alignment = 4;
        section.type = SectionType.ProgBits;
        section.flags &= SectionFlag.Alloc | SectionFlag.Write;
        this.inputs.push({ section, frames: splitFrames(section) });
      }
    }
  }

  /** Rewrites each input's section to hold only the records that the output needs. */
  dropUnusedRecords(): void {
    for (const { section, frames } of this.inputs) {
      for (let index = 0; index < frames.length; index++) {
        const { common, target } = frames[index];
        if (common !== undefined && target?.section?.isLive)
          frames[index].isUsed = common.isUsed = true;
      }
      // Sharing a CIE saves too little to be worth rewriting a long table that is wanted whole.
      if (frames.length > LONG_TABLE && isWhollyUsed(section, frames)) this.keep(section, frames);
      else this.compact(section, frames);
    }
    if (this.size === 0 || this.context.options.kind === "relocatable") return;
    this.context.addOwnSection(".eh_frame", SectionType.ProgBits, SectionFlag.Alloc, 4).size = 4;
  }

  private keep(section: InputSection, frames: readonly Frame[]): void {
    for (let index = 0; index < frames.length; index++) {
      const frame = frames[index];
      frame.outputOffset = this.size + frame.start;
      if (frame.common !== undefined) this.liveFunctions.push(frame);
    }
    this.size += section.size;
  }

  private compact(section: InputSection, frames: readonly Frame[]): void {
    const base = this.size;
    const data = section.data.slice();
    const view = viewOf(data);
    const old = section.relocations;
    const relocations = new Relocations();
    let size = 0;
    for (let index = 0; index < frames.length; index++) {
      const frame = frames[index];
      if (!frame.isUsed) continue;
      frame.outputOffset = base + size;
      if (frame.common === undefined && this.reuseCommon(frame)) continue;
      if (size !== frame.start) data.copyWithin(size, frame.start, frame.start + frame.size);
      if (frame.common !== undefined) {
        view.setUint32(size + 4, frame.outputOffset + 4 - frame.common.outputOffset, true);
        this.liveFunctions.push(frame);
      }
      for (let entry = frame.firstRelocation; entry < frame.endRelocation; entry++) {
        relocations.add(
          old.offset(entry) - frame.start + size,
          old.type(entry),
          old.symbol(entry),
          old.addend(entry),
        );
      }
      size += frame.size;
    }
    section.data = data.subarray(0, size);
    section.relocations = relocations;
    section.size = size;
    this.size += size;
  }

  /** Points a CIE at an equal one that is already in the output, if there is one. */
  private reuseCommon(frame: Frame): boolean {
    // One that names a personality routine is rare in C, and equal only if that routine is.
    if (frame.endRelocation > frame.firstRelocation) return false;
    const key = binaryText(frame.section.data.subarray(frame.start, frame.start + frame.size));
    const known = this.commonOffsets.get(key);
    if (known === undefined) this.commonOffsets.set(key, frame.outputOffset);
    else frame.outputOffset = known;
    return known !== undefined;
  }

  /** The size of `.eh_frame_hdr`. */
  get indexSize(): number {
    return this.liveFunctions.length === 0 ? 0 : HEADER_SIZE + this.liveFunctions.length * 8;
  }

  writeIndex({ view }: Image, index: OutputSection): void {
    const frames = this.liveFunctions;
    const table = frames[0].section.output?.address ?? 0;
    // Version 1; then the encodings of the table's address, the count, and the entries.
    view.setUint32(index.offset, 0x011b033b);
    view.setInt32(index.offset + 4, table - (index.address + 4), true);
    view.setUint32(index.offset + 8, frames.length, true);
    // Read as a little-endian 64-bit integer, a pair sorts by its second word.
    const pairs = new Int32Array(frames.length * 2);
    for (let entry = 0; entry < frames.length; entry++) {
      const frame = frames[entry];
      pairs[entry * 2] = table + frame.outputOffset - index.address;
      pairs[entry * 2 + 1] = (frame.target?.address ?? 0) + frame.targetOffset - index.address;
    }
    new BigInt64Array(pairs.buffer).sort();
    for (let word = 0; word < pairs.length; word++) {
      view.setInt32(index.offset + HEADER_SIZE + word * 4, pairs[word ^ 1], true);
    }
  }
}

function isWhollyUsed(section: InputSection, frames: readonly Frame[]): boolean {
  let size = 0;
  for (let index = 0; index < frames.length; index++)
    if (frames[index].isUsed) size += frames[index].size;
  return size === section.size;
}

function splitFrames(section: InputSection): Frame[] {
  const malformed = (cause: string): QuernError =>
    new QuernError(`${section.file.name}: section .eh_frame is malformed: ${cause}`);
  section.relocations = sortedByOffset(section.relocations);
  const { data, relocations } = section;
  const view = viewOf(data);
  const frames: Frame[] = [];
  const commons = new Map<number, Frame>();
  let entry = 0;
  for (let start = 0; start + 4 <= data.length; ) {
    const size = view.getUint32(start, true) + 4;
    if (size === 4) {
      start += size;
      continue;
    }
    if (size < FUNCTION_FIELD || size % 4 !== 0 || start + size > data.length) {
      throw malformed("a record has an impossible length");
    }
    while (entry < relocations.count && relocations.offset(entry) < start) entry++;
    const frame = new Frame(section, start, size, entry);
    while (entry < relocations.count && relocations.offset(entry) < start + size) entry++;
    frame.endRelocation = entry;
    const distance = view.getUint32(start + 4, true);
    if (distance === 0) {
      commons.set(start, frame);
    } else {
      frame.common = commons.get(start + 4 - distance);
      if (frame.common === undefined) throw malformed("an FDE has no CIE");
      attachToFunction(frame);
    }
    frames.push(frame);
    start += size;
  }
  return frames;
}

function attachToFunction(frame: Frame): void {
  const { relocations, file } = frame.section;
  const entry = frame.firstRelocation;
  if (entry === frame.endRelocation || relocations.offset(entry) !== frame.start + FUNCTION_FIELD)
    return;
  const target: LinkSymbol | undefined = file.symbols[relocations.symbol(entry)];
  const code = target?.section;
  // A global name may have gone to another object's function, which has its own FDE.
  if (code === undefined || code.file !== file) return;
  frame.target = target;
  frame.targetOffset = relocations.addend(entry);
  frame.next = code.firstFrame;
  code.firstFrame = frame;
}

function sortedByOffset(relocations: Relocations): Relocations {
  let next = 1;
  while (next < relocations.count && relocations.offset(next - 1) <= relocations.offset(next))
    next++;
  if (next >= relocations.count) return relocations;
  const order = Array.from({ length: relocations.count }, (_, index) => index);
  order.sort((left, right) => relocations.offset(left) - relocations.offset(right));
  const sorted = new Relocations();
  for (const index of order) {
    sorted.add(
      relocations.offset(index),
      relocations.type(index),
      relocations.symbol(index),
      relocations.addend(index),
    );
  }
  return sorted;
}
