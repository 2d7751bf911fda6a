/**
 * Positions in source text. A position is one integer in a space shared by a whole compilation:
 * each inclusion of a file takes one range of it, a position per byte, and so does each expansion
 * of a macro, a position per byte of the macro's definition. So tokens, tree nodes and instructions carry
 * a single int32, and lines, columns and trails are worked out only when someone asks.
 */
import { QuernError } from "./error.ts";

export type Position = number;
export const NO_POSITION: Position = 0;

/** Positions stay small integers on V8. Expansions may use only the lower half of the space. */
const POSITION_LIMIT = 2 ** 30;
const EXPANSION_LIMIT = 2 ** 29;
/** A file also has positions for a missing last newline and for its end. */
const END_POSITIONS = 2;
/** The origin of a range that stands for another. */
const COPY = -1;
const NEWLINE = 10;
const RETURN = 13;

/** A place as users name it. `#line` is honoured; lines and columns (in bytes) count from 1. */
export interface Location {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

/** From `offset` on, lines are numbered and named as a `#line` directive said. */
interface LineMark {
  readonly offset: number;
  readonly lineDelta: number;
  readonly file: string;
  readonly isSystem: boolean;
}

/** The index of the last of `count` ascending values that is at most `wanted`, or -1. */
export function findLastAtMost(values: ArrayLike<number>, count: number, wanted: number): number {
  let low = 0;
  let high = count;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (values[middle] <= wanted) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** One inclusion of a file. The byte at `offset` has the position `start + offset`. */
export class SourceFile {
  private readonly lineStarts: number[] = [];
  private readonly marks: LineMark[] = [];
  private readonly markOffsets: number[] = [];

  constructor(
    readonly path: string,
    readonly bytes: Uint8Array,
    readonly start: Position,
    /** The `#include` that brought the file in, if any. */
    readonly includedAt: Position,
    isSystem: boolean,
  ) {
    this.markLine(0, 0, path, isSystem);
  }

  /** The zero-based physical line that holds `offset`. */
  lineIndex(offset: number): number {
    if (this.lineStarts.length === 0) this.findLineStarts();
    return findLastAtMost(this.lineStarts, this.lineStarts.length, offset);
  }

  lineStart(offset: number): number {
    const index = this.lineIndex(offset);
    return this.lineStarts[index];
  }

  /** The offsets of a zero-based physical line, less its ending, if the file has such a line. */
  lineRange(index: number): { start: number; end: number } | undefined {
    const { bytes, lineStarts } = this;
    if (lineStarts.length === 0) this.findLineStarts();
    if (index < 0 || index >= lineStarts.length) return undefined;
    const start = lineStarts[index];
    let end = lineStarts.at(index + 1) ?? bytes.length;
    while (end > start && (bytes[end - 1] === NEWLINE || bytes[end - 1] === RETURN)) end--;
    return { start, end };
  }

  /** Renames and renumbers everything from `offset` on. Marks must come in ascending order. */
  markLine(offset: number, lineDelta: number, file: string, isSystem: boolean): void {
    this.marks.push({ offset, lineDelta, file, isSystem });
    this.markOffsets.push(offset);
  }

  markAt(offset: number): LineMark {
    return this.marks[findLastAtMost(this.markOffsets, this.marks.length, offset)];
  }

  locate(offset: number): Location {
    const index = this.lineIndex(offset);
    const mark = this.markAt(offset);
    const column = offset - this.lineStarts[index] + 1;
    return { file: mark.file, line: index + 1 + mark.lineDelta, column };
  }

  private findLineStarts(): void {
    const { bytes, lineStarts } = this;
    lineStarts.push(0);
    for (let at = 0; at < bytes.length; at++) {
      const byte = bytes[at];
      if (byte > RETURN) continue;
      if (byte === NEWLINE || (byte === RETURN && bytes[at + 1] !== NEWLINE))
        lineStarts.push(at + 1);
    }
  }
}

/** One step outward from a position inside a macro expansion. */
export interface ExpansionStep {
  /** The macro's name in its `#define`. */
  readonly definition: Position;
  /** Where the token is written in the macro's definition. */
  readonly spelling: Position;
  /** The macro's name where it was invoked; this may itself be inside an expansion. */
  readonly invocation: Position;
}

export class SourceMap {
  /** In the order of their inclusion. */
  readonly files: SourceFile[] = [];
  private nextPosition: Position = 1;
  // One entry per range. A file's range has no invocation, and its origin indexes `files`;
  // an expansion's origin is the position of the macro's definition. A copy has what it
  // stands for as its invocation.
  private readonly starts: Position[] = [];
  private readonly origins: number[] = [];
  private readonly invocations: Position[] = [];
  /** The range that was found last. The next question is mostly about it too. */
  private lastRange = 0;

  /** For an empty map: its positions are to come after all of another's. Gives the first of them. */
  follow(other: SourceMap): Position {
    this.nextPosition = other.nextPosition;
    return this.nextPosition;
  }

  addFile(path: string, bytes: Uint8Array, includedAt = NO_POSITION, isSystem = false): SourceFile {
    if (this.nextPosition + bytes.length >= POSITION_LIMIT) {
      throw new QuernError(
        `${path}: a translation unit may hold at most 1 GiB of text`,
        includedAt,
      );
    }
    const start = this.addRange(bytes.length + END_POSITIONS, this.files.length, NO_POSITION);
    const file = new SourceFile(path, bytes, start, includedAt, isSystem);
    this.files.push(file);
    return file;
  }

  /**
   * Gives positions to one expansion of the macro defined at `definition`, and returns the first.
   * Returns no position once the space is spent; the invocation's position must then do.
   */
  addExpansion(definition: Position, length: number, invocation: Position): Position {
    if (this.nextPosition + length >= EXPANSION_LIMIT) return NO_POSITION;
    return this.addRange(length, definition, invocation);
  }

  /** A new position for a token of this length, which means the same place as `position`. */
  addCopy(position: Position, length: number): Position {
    if (this.nextPosition + length >= EXPANSION_LIMIT) return position;
    return this.addRange(length + 1, COPY, position);
  }

  /** The expansion that a position lies in, or undefined for one in a file. */
  expansionAt(given: Position): ExpansionStep | undefined {
    const position = this.originalOf(given);
    const range = this.rangeOf(position);
    const invocation = this.invocations[range];
    if (invocation === NO_POSITION) return undefined;
    const definition = this.origins[range];
    return { definition, spelling: definition + position - this.starts[range], invocation };
  }

  /** The position in a file at which the outermost macro around `position` was invoked. */
  filePosition(position: Position): Position {
    if (this.rangeOf(position) < 0)
      throw new Error(`the position ${position} is not one of this compilation's`);
    let current = this.originalOf(position);
    for (;;) {
      const invocation = this.invocations[this.rangeOf(current)];
      if (invocation === NO_POSITION) return current;
      current = invocation;
    }
  }

  fileAt(position: Position): SourceFile {
    return this.files[this.origins[this.rangeOf(this.filePosition(position))]];
  }

  /** Where a position (not 0) is; one inside a macro counts as the place of the macro's use. */
  locate(position: Position): Location {
    const inFile = this.filePosition(position);
    const file = this.fileAt(inFile);
    return file.locate(inFile - file.start);
  }

  /** `locate` as a function that also takes no position, and holds on to nothing else. */
  locator(): (position: Position) => Location | null {
    return (position) => (position === NO_POSITION ? null : this.locate(position));
  }

  /** Whether the token at `position` is written in a system header, macro bodies included. */
  isInSystemHeader(position: Position): boolean {
    const spelling = this.expansionAt(position)?.spelling ?? this.originalOf(position);
    const file = this.fileAt(spelling);
    return file.markAt(spelling - file.start).isSystem;
  }

  /** Whether the compiler reads `first` no later than `second`. */
  isAtOrBefore(first: Position, second: Position): boolean {
    const firstTrail = this.trail(first);
    const secondTrail = this.trail(second);
    for (let level = 0; level < firstTrail.length && level < secondTrail.length; level++) {
      if (firstTrail[level] !== secondTrail[level]) return firstTrail[level] < secondTrail[level];
    }
    return firstTrail.length <= secondTrail.length;
  }

  /** The inclusions and invocations that lead to `position`, outermost first. */
  private trail(position: Position): Position[] {
    const trail: Position[] = [];
    for (let step = this.originalOf(position); step !== NO_POSITION; ) {
      trail.push(step);
      step = this.expansionAt(step)?.invocation ?? this.fileAt(step).includedAt;
    }
    return trail.reverse();
  }

  private originalOf(position: Position): Position {
    const range = this.rangeOf(position);
    if (this.origins[range] !== COPY) return position;
    return this.invocations[range] + position - this.starts[range];
  }

  private addRange(length: number, origin: number, invocation: Position): Position {
    const start = this.nextPosition;
    this.nextPosition = start + length;
    this.starts.push(start);
    this.origins.push(origin);
    this.invocations.push(invocation);
    return start;
  }

  private rangeOf(position: Position): number {
    const { starts, lastRange } = this;
    const hasEnd = lastRange >= 0 && lastRange + 1 < starts.length;
    if (!hasEnd || position < starts[lastRange] || position >= starts[lastRange + 1])
      this.lastRange = findLastAtMost(starts, starts.length, position);
    return this.lastRange;
  }
}
