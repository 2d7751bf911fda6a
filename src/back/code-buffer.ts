/**
 * Machine code under construction, for any CPU; the compiler and the assembler both write here.
 *
 * Bytes of known size are appended to one array. What has no size yet (a branch, alignment, a
 * gap) takes no room there and is recorded as a "stretch". A position is an offset in the array
 * and the number of stretches before it, so layout only has to visit the stretches: it starts
 * with every branch short and lengthens those that do not reach, until nothing changes.
 */
import type { Relocations } from "../object/model.ts";
import { ByteWriter } from "./byte-writer.ts";

export type Label = number;

/** What layout needs to know about a CPU. Branch and fix-up kinds are the CPU's own numbers. */
export interface CodeRules {
  /** Bytes that a branch needs to land `distance` bytes from its start, when it now has `size`. */
  branchSize(kind: number, size: number, distance: number): number;
  writeBranch(bytes: Uint8Array, at: number, kind: number, size: number, distance: number): void;
  /** Stores a distance into the field at `at`. */
  writeFixup(bytes: Uint8Array, at: number, kind: number, distance: number): void;
  writeNops(bytes: Uint8Array, at: number, count: number): void;
}

export interface CodeRelocation {
  readonly offset: number;
  /** An ELF relocation type. */
  readonly type: number;
  /** Whatever number the writer gave. */
  readonly symbol: number;
  readonly addend: number;
}

export interface Code {
  readonly bytes: Uint8Array;
  /** The largest alignment asked for: the code must be placed on a multiple of it. */
  readonly alignment: number;
  readonly relocations: CodeRelocation[];
}

/** As the fill of an alignment: pad with instructions that do nothing. */
export const NOPS = -1;
/** As the base of a fix-up: measure from the field itself. */
export const FROM_FIELD = -1;

const ALIGNMENT = -1;
const GAP = -2;
const UNBOUND = -1;
const OUTSIDE = -2;
const OUT_OF_REACH = 0x3fffffff;
/** Each pass may push one more branch out of reach; past this many, all are made long. */
const MAX_PASSES = 32;

class Stretch {
  size = 0;
  /** For alignment, the most bytes that may be skipped. */
  limit = 0;
  fill = 0;
  /** How many runs of known size end here with no other stretch between them, and their bytes. */
  runsSoFar = 0;
  runBytesSoFar = 0;

  constructor(
    readonly at: number,
    /** ALIGNMENT, GAP, or a kind of branch. */
    readonly kind: number,
    /** The alignment, or the branch's label. */
    readonly argument: number,
  ) {}
}

/** A field whose value waits for layout (a fix-up) or for the linker (a relocation). */
class Field {
  constructor(
    readonly at: number,
    readonly stretchesBefore: number,
    readonly kind: number,
    readonly target: number,
    readonly base: Label,
    readonly addend: number,
  ) {}
}

export class CodeBuffer extends ByteWriter {
  alignment = 1;
  /** Where the code is to start, as alignment sees it. Offsets do not include this. */
  origin = 0;
  private stretches: Stretch[] = [];
  /** For each count of stretches, the bytes that so many take. Valid after `layOut`. */
  private growth: number[] = [0];
  private labelAt: number[] = [];
  private labelStretches: number[] = [];
  private fixups: Field[] = [];
  private relocations: Field[] = [];

  constructor(private readonly rules: CodeRules) {
    super();
  }

  /** Empties the buffer for the next function. Labels are numbered from zero again. */
  reset(): void {
    this.length = 0;
    this.alignment = 1;
    this.stretches = [];
    this.labelAt = [];
    this.labelStretches = [];
    this.fixups = [];
    this.relocations = [];
  }

  newLabel(): Label {
    this.labelAt.push(0);
    return this.labelStretches.push(UNBOUND) - 1;
  }

  bind(label: Label): void {
    this.labelAt[label] = this.length;
    this.labelStretches[label] = this.stretches.length;
  }

  /** A new label for the current position. */
  mark(): Label {
    this.labelAt.push(this.length);
    return this.labelStretches.push(this.stretches.length) - 1;
  }

  /** Places `label` at `addend` bytes past the bound label `other`. */
  bindLike(label: Label, other: Label, addend: number): void {
    this.labelAt[label] = this.labelAt[other] + addend;
    this.labelStretches[label] = this.labelStretches[other];
  }

  /** Says that `label` lies elsewhere: branches to it are long, and left for a relocation. */
  bindOutside(label: Label): void {
    this.labelStretches[label] = OUTSIDE;
  }

  /** The distance between two bound labels if layout cannot change it, else NaN. */
  fixedDistance(from: Label, to: Label): number {
    const first = this.labelStretches[from];
    const count = this.labelStretches[to] - first;
    if (count < 0) return 0 - this.fixedDistance(to, from);
    const fixed = this.labelAt[to] - this.labelAt[from];
    if (count === 0) return fixed;
    const last = this.stretches[first + count - 1];
    if (last.runsSoFar < count) return Number.NaN;
    const { runBytesSoFar, size } = this.stretches[first];
    return fixed + last.runBytesSoFar - runBytesSoFar + size;
  }

  branch(kind: number, label: Label): void {
    const stretch = new Stretch(this.length, kind, label);
    stretch.size = this.rules.branchSize(kind, 0, 0);
    this.stretches.push(stretch);
  }

  /** Pads to a multiple of `alignment`, unless that takes more than `limit` bytes. */
  alignCode(alignment: number, limit: number, fill: number): void {
    const stretch = new Stretch(this.length, ALIGNMENT, alignment);
    stretch.limit = limit;
    stretch.fill = fill;
    this.stretches.push(stretch);
    if (alignment > this.alignment) this.alignment = alignment;
  }

  /** A run of `fill` bytes, which takes no memory until the code is finished. */
  run(size: number, fill: number): void {
    const previous = this.stretches.at(-1);
    const stretch = this.stretches[this.gap(fill)];
    stretch.size = size;
    stretch.runsSoFar = (previous?.runsSoFar ?? 0) + 1;
    stretch.runBytesSoFar = (previous?.runBytesSoFar ?? 0) + size;
  }

  /** A run of `fill` bytes whose size `resizeGap` is to give. Returns its number. */
  gap(fill: number): number {
    const stretch = new Stretch(this.length, GAP, 0);
    stretch.fill = fill;
    return this.stretches.push(stretch) - 1;
  }

  resizeGap(gap: number, size: number): void {
    this.stretches[gap].size = size;
  }

  /** The field about to be written is to hold `label - base + addend`. */
  fixUp(kind: number, label: Label, base: Label, addend: number): void {
    this.fixups.push(new Field(this.length, this.stretches.length, kind, label, base, addend));
  }

  /** The field about to be written is for the linker to fill. */
  relocate(type: number, symbol: number, addend: number): void {
    this.relocations.push(new Field(this.length, this.stretches.length, type, symbol, 0, addend));
  }

  /** Appends finished bytes along with their relocations. */
  appendRelocated(bytes: Uint8Array, relocations: Relocations): void {
    for (let index = 0; index < relocations.count; index++) {
      const at = this.length + relocations.offset(index);
      const symbol = relocations.symbol(index);
      const addend = relocations.addend(index);
      this.relocations.push(
        new Field(at, this.stretches.length, relocations.type(index), symbol, 0, addend),
      );
    }
    this.append(bytes);
  }

  /** Whether nothing but zeros has been written, as `.bss` demands. */
  isAllZero(): boolean {
    return (
      this.relocations.length === 0 &&
      this.bytes.subarray(0, this.length).every((byte) => byte === 0) &&
      this.stretches.every((stretch) => stretch.kind < 0 && stretch.fill === 0)
    );
  }

  /** Settles the size of every branch and alignment, and returns the total size. */
  layOut(): number {
    this.measure();
    for (let pass = 1; this.lengthenBranches(pass > MAX_PASSES); pass++) this.measure();
    return this.length + this.growth[this.stretches.length];
  }

  /** Where a label ended up. Valid from `layOut` or `finishCode` until `reset`. */
  offsetOf(label: Label): number {
    const stretchesBefore = this.labelStretches[label];
    if (stretchesBefore < 0) throw new Error(`label ${label} was never bound`);
    return this.labelAt[label] + this.growth[stretchesBefore];
  }

  finishCode(): Code {
    const bytes = new Uint8Array(this.layOut());
    const growth = this.growth;
    let copied = 0;
    let end = 0;
    for (const stretch of this.stretches) {
      end = this.copyFixedBytes(copied, stretch.at, bytes, end);
      copied = stretch.at;
      this.writeStretch(stretch, bytes, end);
      end += stretch.size;
    }
    this.copyFixedBytes(copied, this.length, bytes, end);
    for (const fixup of this.fixups) {
      const at = fixup.at + growth[fixup.stretchesBefore];
      const base = fixup.base === FROM_FIELD ? at : this.offsetOf(fixup.base);
      const distance = this.offsetOf(fixup.target) - base + fixup.addend;
      this.rules.writeFixup(bytes, at, fixup.kind, distance);
    }
    const relocations: CodeRelocation[] = [];
    for (const field of this.relocations) {
      const offset = field.at + growth[field.stretchesBefore];
      relocations.push({ offset, type: field.kind, symbol: field.target, addend: field.addend });
    }
    return { bytes, alignment: this.alignment, relocations };
  }

  private measure(): void {
    const { stretches, growth } = this;
    let total = 0;
    for (let index = 0; index < stretches.length; index++) {
      const stretch = stretches[index];
      if (stretch.kind === ALIGNMENT) {
        const padding = -(this.origin + stretch.at + total) & (stretch.argument - 1);
        stretch.size = padding <= stretch.limit ? padding : 0;
      }
      total += stretch.size;
      growth[index + 1] = total;
    }
  }

  private lengthenBranches(all: boolean): boolean {
    const { stretches, growth, rules } = this;
    let changed = false;
    for (let index = 0; index < stretches.length; index++) {
      const stretch = stretches[index];
      if (stretch.kind < 0) continue;
      const distance =
        all || this.labelStretches[stretch.argument] === OUTSIDE
          ? OUT_OF_REACH
          : this.offsetOf(stretch.argument) - stretch.at - growth[index];
      const size = rules.branchSize(stretch.kind, stretch.size, distance);
      if (size > stretch.size) {
        stretch.size = size;
        changed = true;
      }
    }
    return changed;
  }

  private copyFixedBytes(from: number, to: number, bytes: Uint8Array, at: number): number {
    const source = this.bytes;
    // Runs between branches are short, and a loop beats making a view for each.
    if (to - from > 128) bytes.set(source.subarray(from, to), at);
    else for (let index = from; index < to; index++) bytes[at + index - from] = source[index];
    return at + to - from;
  }

  private writeStretch(stretch: Stretch, bytes: Uint8Array, at: number): void {
    if (stretch.kind >= 0) {
      const outside = this.labelStretches[stretch.argument] === OUTSIDE;
      const distance = outside ? stretch.size : this.offsetOf(stretch.argument) - at;
      this.rules.writeBranch(bytes, at, stretch.kind, stretch.size, distance);
    } else if (stretch.fill === NOPS) {
      this.rules.writeNops(bytes, at, stretch.size);
    } else if (stretch.fill !== 0) {
      bytes.fill(stretch.fill, at, at + stretch.size);
    }
  }
}
