/** Sets of code points, as the sorted boundaries at which membership changes. */
import { Cell } from "../../../heap/cell.ts";
import type { int } from "../../../system.ts";
import { Ascii } from "../../unicode/ascii.ts";
import { isAsciiLetter, LAST_CODE_POINT } from "../../unicode/characters.ts";
import {
  mapThroughRuns,
  RUN_SIZE,
  recordKey,
  runSpan,
  runStep,
  runTarget,
} from "../../unicode/packed.ts";
import { FOLDING_RUNS, LEGACY_FOLDING_RUNS } from "../../unicode/tables.generated.ts";
import { WordList } from "../../unicode/word-list.ts";

/** The two characters beyond ASCII that Unicode folds into it. */
export const LONG_S = 0x17f;
export const KELVIN_SIGN = 0x212a;

/** Truth tables: bit `inLeft + 2 * inRight` says whether a character is in the result. */
export enum SetOperation {
  Union = 0b1110,
  Intersection = 0b1000,
  Difference = 0b0010,
  Toggle = 0b0110,
}

export class CharacterSet extends Cell {
  boundaries: WordList;

  constructor() {
    super();
    this.boundaries = new WordList();
  }

  /** How many boundaries are at most `code`. */
  rank(code: int): int {
    let low = 0;
    let high = this.boundaries.count;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.boundaries.items[middle] <= code) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  has(code: int): boolean {
    return (this.rank(code) & 1) === 1;
  }

  hasAnyOf(first: int, last: int): boolean {
    return this.has(first) || this.rank(first) !== this.rank(last);
  }

  /** The only member, or -1. */
  single(): int {
    const items = this.boundaries.items;
    return this.boundaries.count === 2 && items[1] === items[0] + 1 ? items[0] : -1;
  }

  add(first: int, last: int): CharacterSet {
    const list = this.boundaries;
    const from = this.rank(first - 1);
    const to = this.rank(last + 1);
    const inserted = 2 - (from & 1) - (to & 1);
    const growth = inserted - (to - from);
    const count = list.count;
    list.padTo(count + growth);
    const items = list.items;
    if (growth > 0) {
      for (let index = count - 1; index >= to; index--) items[index + growth] = items[index];
    } else if (growth < 0) {
      for (let index = to; index < count; index++) items[index + growth] = items[index];
    }
    list.count = count + growth;
    if ((from & 1) === 0) items[from] = first;
    if ((to & 1) === 0) items[from + inserted - 1] = last + 1;
    return this;
  }

  combine(other: CharacterSet, operation: SetOperation): CharacterSet {
    const result = new CharacterSet();
    const left = this.boundaries;
    const right = other.boundaries;
    const beyond = LAST_CODE_POINT + 2;
    let leftIndex = 0;
    let rightIndex = 0;
    while (leftIndex < left.count || rightIndex < right.count) {
      const leftNext = leftIndex < left.count ? left.items[leftIndex] : beyond;
      const rightNext = rightIndex < right.count ? right.items[rightIndex] : beyond;
      let boundary = rightNext;
      if (leftNext < rightNext) boundary = leftNext;
      if (leftNext === boundary) leftIndex++;
      if (rightNext === boundary) rightIndex++;
      const isInside = (operation >> ((leftIndex & 1) + 2 * (rightIndex & 1))) & 1;
      if (isInside !== (result.boundaries.count & 1)) {
        result.boundaries.push(boundary);
      }
    }
    return result;
  }

  complement(): CharacterSet {
    return characterRange(0, LAST_CODE_POINT).combine(this, SetOperation.Difference);
  }

  /** Adds every character that a case-insensitive match takes for one of the members. */
  closeOverCase(isUnicode: boolean): CharacterSet {
    if (!this.hasAnyOf(128, LAST_CODE_POINT)) return this.closeOverAsciiCase(isUnicode);
    const runs = foldingRuns(isUnicode);
    return this.followRuns(runs, true).followRuns(runs, false);
  }

  closeOverAsciiCase(isUnicode: boolean): CharacterSet {
    const others = new CharacterSet();
    const list = this.boundaries;
    for (let index = 0; index < list.count; index += 2) {
      for (let code: int = list.items[index]; code < list.items[index + 1]; code++) {
        if (!isAsciiLetter(code)) continue;
        others.add(code ^ 32, code ^ 32);
        if (isUnicode && (code | 32) === Ascii.S) others.add(LONG_S, LONG_S);
        if (isUnicode && (code | 32) === Ascii.K) others.add(KELVIN_SIGN, KELVIN_SIGN);
      }
    }
    return this.combine(others, SetOperation.Union);
  }

  /** Adds what the members fold to, or else what folds to a member. */
  followRuns(runs: string, isForward: boolean): CharacterSet {
    const others = new CharacterSet();
    for (let record = 1; record < runs.length; record += RUN_SIZE) {
      const first = recordKey(runs, record);
      const span = runSpan(runs, record);
      const target = runTarget(runs, record, first);
      const from = isForward ? first : target;
      const to = isForward ? target : first;
      if (!this.hasAnyOf(from, from + span)) continue;
      for (let offset = 0; offset <= span; offset += runStep(runs, record)) {
        if (this.has(from + offset)) others.add(to + offset, to + offset);
      }
    }
    return this.combine(others, SetOperation.Union);
  }
}

function foldingRuns(isUnicode: boolean): string {
  return isUnicode ? FOLDING_RUNS : LEGACY_FOLDING_RUNS;
}

/** The specification's Canonicalize. */
export function foldCase(code: int, isUnicode: boolean): int {
  return mapThroughRuns(foldingRuns(isUnicode), code);
}

export function characterRange(first: int, last: int): CharacterSet {
  return new CharacterSet().add(first, last);
}

/** The set whose ranges are given as pairs of a first and a last character. */
export function characterRanges(pairs: string): CharacterSet {
  const set = new CharacterSet();
  for (let index = 0; index < pairs.length; index += 2) {
    set.add(pairs.charCodeAt(index), pairs.charCodeAt(index + 1));
  }
  return set;
}

/** One of a class's strings, which have any length but one. */
export class ClassString extends Cell {
  constructor(
    readonly codes: WordList,
    readonly next: ClassString | undefined,
  ) {
    super();
  }
}

/** What a class matches. Only with the `v` flag can it hold strings. */
export class ClassValue extends Cell {
  strings: ClassString | undefined;
  /** By the grammar's rule, which does not look at the strings themselves. */
  mayHaveStrings: boolean;

  constructor(public characters: CharacterSet) {
    super();
    this.strings = undefined;
    this.mayHaveStrings = false;
  }

  addString(codes: WordList): void {
    if (codes.count === 1) {
      this.characters.add(codes.items[0], codes.items[0]);
    } else {
      this.strings = new ClassString(codes, this.strings);
      this.mayHaveStrings = true;
    }
  }

  hasString(codes: WordList): boolean {
    for (let each = this.strings; each !== undefined; each = each.next) {
      if (each.codes.equals(codes)) return true;
    }
    return false;
  }

  unite(other: ClassValue): void {
    this.characters = this.characters.combine(other.characters, SetOperation.Union);
    for (let each = other.strings; each !== undefined; each = each.next) this.addString(each.codes);
    if (other.mayHaveStrings) this.mayHaveStrings = true;
  }

  /** Keeps what is also in the other, or else what is not. */
  filter(other: ClassValue, keepsShared: boolean): void {
    const operation = keepsShared ? SetOperation.Intersection : SetOperation.Difference;
    this.characters = this.characters.combine(other.characters, operation);
    let kept: ClassString | undefined;
    for (let each = this.strings; each !== undefined; each = each.next) {
      if (other.hasString(each.codes) === keepsShared) kept = new ClassString(each.codes, kept);
    }
    this.strings = kept;
    if (keepsShared && !other.mayHaveStrings) this.mayHaveStrings = false;
  }
}
