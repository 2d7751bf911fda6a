/**
 * The first translation phases, done once per file so that the lexer never meets them: the
 * byte-order mark and line splices are removed, trigraphs replaced, and a last newline added.
 * A short table leads from offsets in the result back to offsets in the file.
 */
import { Byte } from "./bytes.ts";

export interface LogicalText {
  /** Ends in a newline, then zeros, so that scanning needs no bounds checks. */
  readonly bytes: Uint8Array;
  /** The offset of the first of those zeros. */
  readonly end: number;
  /** Ascending; from `cuts[i]` on, `removed[i]` bytes in all have been dropped. */
  readonly cuts: readonly number[];
  readonly removed: readonly number[];
}

export const TEXT_PADDING = 4;
const NO_MORE_CUTS = 2 ** 30 - 1;
const TRIGRAPH_ENDS = "=(/)'<!>-";
const TRIGRAPH_MEANINGS = "#[\\]^{|}~";

/** Text that is already logical, such as the result of pasting two tokens. */
export function uncutText(bytes: Uint8Array, end: number): LogicalText {
  return { bytes, end, cuts: [0, NO_MORE_CUTS], removed: [0, 0] };
}

export function toLogicalText(source: Uint8Array, hasTrigraphs: boolean): LogicalText {
  const bytes = new Uint8Array(source.length + 1 + TEXT_PADDING);
  bytes.set(source);
  endLinesAtLoneReturns(bytes);

  let copied = source[0] === 0xef && source[1] === 0xbb && source[2] === 0xbf ? 3 : 0;
  let length = 0;
  const cuts = [0];
  const removed = [copied];
  const cut = (start: number, end: number): void => {
    bytes.copyWithin(length, copied, start);
    length += start - copied;
    copied = end;
    cuts.push(length);
    removed.push(copied - length);
  };

  let trigraph = hasTrigraphs ? findTrigraph(source, 0) : -1;
  let backslash = source.indexOf(Byte.Backslash);
  while (backslash >= 0 || trigraph >= 0) {
    if (trigraph >= 0 && (backslash < 0 || trigraph < backslash)) {
      const meaning = TRIGRAPH_MEANINGS.charCodeAt(trigraphIndex(source, trigraph));
      const end = meaning === Byte.Backslash ? spliceEnd(bytes, trigraph + 3) : -1;
      bytes[trigraph] = meaning;
      if (end >= 0) cut(trigraph, end);
      else cut(trigraph + 1, trigraph + 3);
      trigraph = findTrigraph(source, trigraph + 3);
    } else {
      const end = spliceEnd(bytes, backslash + 1);
      if (end >= 0) cut(backslash, end);
      backslash = source.indexOf(Byte.Backslash, backslash + 1);
    }
  }
  if (copied > 0) bytes.copyWithin(length, copied, source.length);
  length += source.length - copied;
  bytes[length++] = Byte.Newline;
  bytes.fill(0, length, length + TEXT_PADDING);
  cuts.push(NO_MORE_CUTS);
  removed.push(0);
  return { bytes, end: length, cuts, removed };
}

function endLinesAtLoneReturns(bytes: Uint8Array): void {
  for (let at = bytes.indexOf(Byte.Return); at >= 0; at = bytes.indexOf(Byte.Return, at + 1)) {
    if (bytes[at + 1] !== Byte.Newline) bytes[at] = Byte.Newline;
  }
}

/** Where a splice ends, or -1. Like gcc, this allows blanks between backslash and newline. */
function spliceEnd(bytes: Uint8Array, afterBackslash: number): number {
  let at = afterBackslash;
  while (bytes[at] === Byte.Space || bytes[at] === Byte.Tab || bytes[at] === Byte.Return) at++;
  return bytes[at] === Byte.Newline ? at + 1 : -1;
}

function trigraphIndex(source: Uint8Array, at: number): number {
  if (source[at + 1] !== Byte.Question) return -1;
  return TRIGRAPH_ENDS.indexOf(String.fromCharCode(source[at + 2]));
}

function findTrigraph(source: Uint8Array, from: number): number {
  let at = source.indexOf(Byte.Question, from);
  while (at >= 0 && trigraphIndex(source, at) < 0) at = source.indexOf(Byte.Question, at + 1);
  return at;
}
