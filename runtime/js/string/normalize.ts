/** The normalization forms of Unicode Standard Annex 15. */
import { Uint32List } from "../../heap/cell.ts";
import { type int, max, quotient, unsignedLess, type Value } from "../../system.ts";
import { toText } from "../core/convert.ts";
import { defineProperties } from "../core/declare.ts";
import { throwRangeError } from "../core/errors.ts";
import { StringPrototype } from "../core/prototypes.ts";
import { StringBuilder } from "../core/string-builder.ts";
import { codePointIn, unitCountOf } from "../unicode/characters.ts";
import { findText, runValue, textEnd, textStart } from "../unicode/packed.ts";
import {
  CANONICAL_TEXTS,
  COMBINING_RUNS,
  COMPATIBILITY_TEXTS,
  COMPOSITION_TEXTS,
} from "../unicode/tables.generated.ts";
import { WordList } from "../unicode/word-list.ts";
import { thisText } from "./receiver.ts";

const FIRST_DECOMPOSABLE = 0xa0;
const FIRST_MARK = 0x300;
/** More than there are combining classes. */
const RANK_LIMIT = 64;

// Hangul syllables are a leading consonant, a vowel and perhaps a trailing consonant.
const FIRST_SYLLABLE = 0xac00;
const FIRST_LEADING = 0x1100;
const FIRST_VOWEL = 0x1161;
const NO_TRAILING = 0x11a7;
const LEADING_COUNT = 19;
const VOWEL_COUNT = 21;
const TRAILING_COUNT = 28;
const SYLLABLE_COUNT = LEADING_COUNT * VOWEL_COUNT * TRAILING_COUNT;

/** The tables whose answers are remembered, since a text has few different characters. */
enum Search {
  Rank,
  Canonical,
  Compatible,
  Composition,
  Count,
}

const MEMO_BITS = 9;
/** For each search, by a character's low bits: its other bits plus one, above 16 bits of answer. */
let memos: Uint32List | undefined;

/** @inline */
function remembered(search: Search, table: string, code: int): int {
  const known = memos ?? new Uint32List(Search.Count << MEMO_BITS);
  memos = known;
  const index = (search << MEMO_BITS) | (code & ((1 << MEMO_BITS) - 1));
  const tag = (code >> MEMO_BITS) + 1;
  if (known[index] >> 16 !== tag) {
    const answer = search === Search.Rank ? runValue(table, code) : findText(table, code);
    known[index] = (tag << 16) | answer;
  }
  return known[index] & 0xffff;
}

/** The place of a character's combining class among all; 0 for a starter. */
export function combiningRank(code: int): int {
  return code < FIRST_MARK ? 0 : remembered(Search.Rank, COMBINING_RUNS, code);
}

/** Appends a part of a text, decomposed through the canonical table and through `extraTexts`. */
function appendDecomposed(
  codes: WordList,
  text: string,
  start: int,
  end: int,
  extraTexts: string,
): void {
  for (let index = start; index < end; ) {
    const code = codePointIn(text, index);
    index += unitCountOf(code);
    const syllable = code - FIRST_SYLLABLE;
    if (unsignedLess(syllable, SYLLABLE_COUNT)) {
      codes.push(FIRST_LEADING + quotient(syllable, VOWEL_COUNT * TRAILING_COUNT));
      codes.push(FIRST_VOWEL + (quotient(syllable, TRAILING_COUNT) % VOWEL_COUNT));
      if (syllable % TRAILING_COUNT !== 0) codes.push(NO_TRAILING + (syllable % TRAILING_COUNT));
    } else if (
      code < FIRST_DECOMPOSABLE ||
      !(
        appendMapping(codes, Search.Canonical, code, extraTexts) ||
        appendMapping(codes, Search.Compatible, code, extraTexts)
      )
    ) {
      codes.push(code);
    }
  }
}

function appendMapping(codes: WordList, search: Search, code: int, extraTexts: string): boolean {
  const texts = search === Search.Canonical ? CANONICAL_TEXTS : extraTexts;
  const record = texts.length === 0 ? 0 : remembered(search, texts, code);
  if (record !== 0)
    appendDecomposed(codes, texts, textStart(texts, record), textEnd(texts, record), extraTexts);
  return record !== 0;
}

/** Sorts a run of marks by rank, in linear time however long it is. */
function sortMarks(items: Uint32List, start: int, end: int): void {
  const marks = new Uint32List(end - start);
  const places = new Uint32List(RANK_LIMIT + 1);
  for (let index = start; index < end; index++) {
    marks[index - start] = items[index];
    places[combiningRank(items[index]) + 1]++;
  }
  for (let rank = 1; rank < RANK_LIMIT; rank++) places[rank] += places[rank - 1];
  for (const mark of marks) items[start + places[combiningRank(mark)]++] = mark;
}

/** NFD, or with `COMPATIBILITY_TEXTS` NFKD. */
export function decomposed(text: string, extraTexts: string): WordList {
  const codes = new WordList();
  appendDecomposed(codes, text, 0, text.length, extraTexts);
  orderMarks(codes);
  return codes;
}

function orderMarks(codes: WordList): void {
  for (let start = 0; start < codes.count; start++) {
    let end = start;
    while (end < codes.count && combiningRank(codes.items[end]) !== 0) end++;
    if (end - start > 1) sortMarks(codes.items, start, end);
    start = end;
  }
}

/** The character that two compose to, or 0. */
function compositeOf(first: int, second: int): int {
  if (second < FIRST_MARK) return 0;
  if (
    unsignedLess(first - FIRST_LEADING, LEADING_COUNT) &&
    unsignedLess(second - FIRST_VOWEL, VOWEL_COUNT)
  ) {
    return (
      FIRST_SYLLABLE +
      ((first - FIRST_LEADING) * VOWEL_COUNT + second - FIRST_VOWEL) * TRAILING_COUNT
    );
  }
  if (unsignedLess(first - FIRST_SYLLABLE, SYLLABLE_COUNT)) {
    const isOpen = (first - FIRST_SYLLABLE) % TRAILING_COUNT === 0;
    return isOpen && unsignedLess(second - NO_TRAILING - 1, TRAILING_COUNT - 1)
      ? first + second - NO_TRAILING
      : 0;
  }
  const texts = COMPOSITION_TEXTS;
  const record = remembered(Search.Composition, texts, first);
  if (record === 0) return 0;
  for (let index = textStart(texts, record); index < textEnd(texts, record); ) {
    const partner = codePointIn(texts, index);
    const composite = codePointIn(texts, index + unitCountOf(partner));
    if (partner === second) return composite;
    index += unitCountOf(partner) + unitCountOf(composite);
  }
  return 0;
}

function compose(codes: WordList): void {
  const items = codes.items;
  let kept = 0;
  let starter = -1;
  let lastRank = 0;
  for (let index = 0; index < codes.count; index++) {
    const code = items[index];
    const rank = combiningRank(code);
    const isReachable = starter >= 0 && (starter === kept - 1 || lastRank < rank);
    const composite = isReachable ? compositeOf(items[starter], code) : 0;
    if (composite !== 0) {
      items[starter] = composite;
      continue;
    }
    if (rank === 0) starter = kept;
    lastRank = rank;
    items[kept++] = code;
  }
  codes.count = kept;
}

/** The first index from `start` on whose unit is at least `limit`, or else the length. */
function skipBelow(text: string, start: int, limit: int): int {
  let index = start;
  while (index < text.length && text.charCodeAt(index) < limit) index++;
  return index;
}

/**
 * A character below `limit` is in the form already, and nothing before it affects it. So only runs
 * of the others are worked on, each with the character before it.
 */
function normalized(text: string, limit: int, extraTexts: string, composes: boolean): string {
  let next = skipBelow(text, 0, limit);
  if (next === text.length) return text;
  const result = new StringBuilder();
  const codes = new WordList();
  let done = 0;
  for (; next < text.length; next = skipBelow(text, done, limit)) {
    const start = max(next - 1, done);
    result.appendRange(text, done, start);
    for (done = next; done < text.length && text.charCodeAt(done) >= limit; ) done++;
    codes.count = 0;
    appendDecomposed(codes, text, start, done, extraTexts);
    orderMarks(codes);
    if (composes) compose(codes);
    for (let index = 0; index < codes.count; index++) result.appendCodePoint(codes.items[index]);
  }
  result.appendRange(text, done, text.length);
  return result.finish();
}

defineProperties(StringPrototype, {
  normalize(given?: Value): string {
    const text = thisText(this, "normalize");
    const form = given === undefined ? "NFC" : toText(given);
    const isCompatible = form === "NFKC" || form === "NFKD";
    if (!isCompatible && form !== "NFC" && form !== "NFD") {
      throwRangeError("The normalization form should be one of NFC, NFD, NFKC, NFKD.");
    }
    return normalized(
      text,
      form === "NFC" ? FIRST_MARK : FIRST_DECOMPOSABLE,
      isCompatible ? COMPATIBILITY_TEXTS : "",
      form === "NFC" || form === "NFKC",
    );
  },
});
