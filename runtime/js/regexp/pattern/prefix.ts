/**
 * Works out which characters can stand at each of the first eight offsets of a match, so that the
 * search can pass over most of its input with one table look-up a character.
 */
import { Cell } from "../../../heap/cell.ts";
import type { int } from "../../../system.ts";
import { LAST_CODE_POINT } from "../../unicode/characters.ts";
import { WordList } from "../../unicode/word-list.ts";
import { type CharacterSet, characterRange } from "./character-set.ts";
import { WIDE_ENTRY } from "./program.ts";
import type { PatternScanner } from "./scanner.ts";
import {
  CharacterTerm,
  GroupTerm,
  ListTerm,
  ReferenceTerm,
  RepeatTerm,
  type Term,
} from "./terms.ts";

const LONGEST_PREFIX = 8;
const ALL_OFFSETS = (1 << LONGEST_PREFIX) - 1;

export class Prefix extends Cell {
  /** For each table entry, a bit for each offset at which it can stand. */
  readonly entries: WordList;
  length: int;

  constructor(readonly scanner: PatternScanner) {
    super();
    this.entries = new WordList();
    this.entries.padTo(WIDE_ENTRY + 1);
    this.length = 0;
  }

  analyse(pattern: Term): Prefix {
    const ends = this.walk(pattern, 1, 0);
    while (this.length < LONGEST_PREFIX && ((ends >> this.length) & 1) === 0) this.length++;
    return this;
  }

  /** The only Latin-1 character that can come first, or -1. */
  onlyFirst(): int {
    let only = -1;
    for (let code = 0; code < WIDE_ENTRY && this.length > 0; code++) {
      if ((this.entries.items[code] & 1) === 0) continue;
      if (only >= 0) return -1;
      only = code;
    }
    return only;
  }

  /** From the offsets at which a term can start, as bits, gives those at which it can end. */
  walk(term: Term, starts: int, loopDepth: int): int {
    if (starts === 0) return 0;
    this.scanner.host.checkDepth();
    if (term instanceof CharacterTerm) return this.mark(term.set, starts);
    if (term instanceof GroupTerm) return this.walk(term.body, starts, loopDepth);
    if (term instanceof ReferenceTerm) return this.markAnything(starts);
    if (term instanceof RepeatTerm) return this.walkRepeat(term, starts, loopDepth);
    if (!(term instanceof ListTerm)) return starts;
    let ends = term.isSequence ? starts : 0;
    for (let part = term.first; part !== undefined; part = part.after) {
      if (term.isSequence) ends = this.walk(part, ends, loopDepth);
      else ends |= this.walk(part, starts, loopDepth);
    }
    return ends;
  }

  walkRepeat(term: RepeatTerm, starts: int, loopDepth: int): int {
    // Each level of loops multiplies the work, so deep ones are not looked into.
    if (loopDepth > 1 && term.maximum > 1) return this.markAnything(starts);
    const depth = term.maximum > 1 ? loopDepth + 1 : loopDepth;
    let ends = term.minimum === 0 ? starts : 0;
    let offsets = starts;
    for (let round = 1; round <= term.maximum; round++) {
      const previous = offsets;
      offsets = this.walk(term.body, previous, depth);
      if (offsets === previous) return ends | offsets;
      if (round < term.minimum) continue;
      if ((offsets & ~ends) === 0) break;
      ends |= offsets;
    }
    return ends;
  }

  markAnything(starts: int): int {
    const offsets = (starts | -starts) & ALL_OFFSETS;
    this.mark(characterRange(0, WIDE_ENTRY), offsets);
    return offsets;
  }

  mark(set: CharacterSet, starts: int): int {
    const list = set.boundaries;
    const entries = this.entries.items;
    for (let index = 0; index < list.count && list.items[index] < WIDE_ENTRY; index += 2) {
      const end = list.items[index + 1];
      for (let code: int = list.items[index]; code < end && code < WIDE_ENTRY; code++) {
        entries[code] |= starts;
      }
    }
    if (set.hasAnyOf(WIDE_ENTRY, LAST_CODE_POINT)) entries[WIDE_ENTRY] |= starts;
    const ends = (starts << 1) & ALL_OFFSETS;
    if (!this.scanner.isUnicode || !set.hasAnyOf(0x10000, LAST_CODE_POINT)) return ends;
    entries[WIDE_ENTRY] |= ends;
    return (ends | (ends << 1)) & ALL_OFFSETS;
  }
}
