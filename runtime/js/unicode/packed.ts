/**
 * Reads the tables that scripts/build/unicode.ts writes. Each is a string, so that it is plain data
 * in an executable, is left out unless used, and can be read by Quern itself as well.
 *
 * - A *set* is a stream of numbers: a count, then the gaps between the code points at which
 *   membership changes. A number is five bits a character, lowest first; bit 5 says more follow.
 * - *Runs* and *texts* are a count and then records, sorted by a code point in their first two
 *   units. A run goes on with its span, its step (1 or 2) and a value. A text goes on with where
 *   in the table its characters start; they end where the next record's start.
 */
import { Cell } from "../../heap/cell.ts";
import type { int } from "../../system.ts";

export const RUN_SIZE = 5;
const TEXT_SIZE = 3;

export class PackedReader extends Cell {
  constructor(
    readonly data: string,
    public position: int,
  ) {
    super();
  }

  next(): int {
    let value = 0;
    for (let shift = 0; ; shift += 5) {
      const digit = this.data.charCodeAt(this.position++) - 48;
      value |= (digit & 31) << shift;
      if (digit < 32) return value;
    }
  }
}

export function packedSetHas(data: string, code: int): boolean {
  const reader = new PackedReader(data, 0);
  const count = reader.next();
  let boundary = 0;
  for (let index = 0; index < count; index++) {
    boundary += reader.next();
    if (code < boundary) return (index & 1) === 1;
  }
  return false;
}

/** @inline */
export function recordKey(table: string, record: int): int {
  return (table.charCodeAt(record) << 15) | table.charCodeAt(record + 1);
}

/** The last record whose code point is at most `code`, or else the first. */
function findRecord(table: string, size: int, code: int): int {
  let low = 0;
  for (let count = table.charCodeAt(0); count > 1; ) {
    const half = count >> 1;
    if (recordKey(table, 1 + (low + half) * size) <= code) low += half;
    count -= half;
  }
  return 1 + low * size;
}

/** @inline */
export function runSpan(runs: string, record: int): int {
  return runs.charCodeAt(record + 2);
}

/** @inline */
export function runStep(runs: string, record: int): int {
  return runs.charCodeAt(record + 3);
}

/** Where a run of a case mapping takes a character, which stays in its plane. @inline */
export function runTarget(runs: string, record: int, code: int): int {
  return movedInPlane(code, runs.charCodeAt(record + 4));
}

function movedInPlane(code: int, distance: int): int {
  return (code & 0x1f0000) | ((code + distance) & 0xffff);
}

/** The value of the run that holds a code point, or 0. */
export function runValue(runs: string, code: int): int {
  const record = findRecord(runs, RUN_SIZE, code);
  const offset = code - recordKey(runs, record);
  if (offset < 0 || offset > runSpan(runs, record)) return 0;
  return (offset & (runStep(runs, record) - 1)) === 0 ? runs.charCodeAt(record + 4) : 0;
}

export function mapThroughRuns(runs: string, code: int): int {
  return movedInPlane(code, runValue(runs, code));
}

/** The record of a code point's text, or 0. */
export function findText(texts: string, code: int): int {
  const record = findRecord(texts, TEXT_SIZE, code);
  return recordKey(texts, record) === code ? record : 0;
}

/** @inline */
export function textStart(texts: string, record: int): int {
  return texts.charCodeAt(record + 2);
}

/** @inline */
export function textEnd(texts: string, record: int): int {
  return textStart(texts, record + TEXT_SIZE);
}
