/** Finds the first match of a compiled pattern, trying only where its prefix says one can start. */
import { Cell, type ValueList } from "../../heap/cell.ts";
import {
  advance,
  type int,
  itemsOf,
  load,
  max,
  type Pointer,
  trailingZeros,
  type uint8,
  unlikely,
} from "../../system.ts";
import { baseOf, cellOfString, Latin1String, startOf, substring } from "../core/string.ts";
import { throwStackOverflow } from "../start/stack.ts";
import { findByte } from "../string/search.ts";
import {
  matchRegister,
  reserveMatchRegisters,
  setMatchRegister,
  trimChoiceStack,
} from "./backtrack.ts";
import {
  attemptLatin1,
  attemptWide,
  entryOfUnit,
  inputUnit,
  isInsidePair,
  programWord,
  skipMembers,
} from "./matcher.ts";
import { Attempt, PatternFlag, ProgramField } from "./pattern/program.ts";

/** How many characters the table checks between two calls of the C library's search for a byte. */
const STRIDE = 12;

type Matcher = (program: Pointer, input: Pointer, length: int, start: int) => int;

/** A pattern with its flags, which all regular expressions made from it share. */
export class Pattern extends Cell {
  readonly flags: int;
  readonly groupCount: int;
  /** Pairs of a group's name and its number, once they have been wanted. */
  names: ValueList | undefined = undefined;
  /** For Latin-1 input. A literal may have one that Quern has compiled for it. */
  readonly matcher: Matcher = attemptLatin1;
  /** For other input, which only a profile gets one compiled for. */
  readonly wideMatcher: Matcher = attemptWide;

  /** `program` is flat, and holds the bytes that pattern/program.ts describes. */
  constructor(
    readonly source: string,
    readonly program: string,
  ) {
    super();
    this.flags = this.wordAt(ProgramField.Flags);
    this.groupCount = this.wordAt(ProgramField.GroupCount);
  }

  /** @inline */
  wordAt(place: int): int {
    return programWord(itemsOf(cellOfString(this.program)), place);
  }

  /** @inline */
  has(flags: int): boolean {
    return (this.flags & flags) !== 0;
  }

  /** @inline */
  hasNames(): boolean {
    return this.wordAt(this.wordAt(ProgramField.Names)) !== 0;
  }
}

/** The latest match, which is found again if `RegExp.$1` or one of its kin is read. */
export let latestPattern: Pattern | undefined;
export let latestSubject: string = "";
export let latestStart: int = 0;

/** Where the match starts, or an `Attempt`. @inline */
function searchUnits(
  matcher: Matcher,
  program: Pointer,
  input: Pointer,
  length: int,
  from: int,
  isSticky: boolean,
  isWide: boolean,
): int {
  const isUnicode =
    isWide && (programWord(program, ProgramField.Flags) & PatternFlag.EitherUnicode) !== 0;
  const triesOnce = isSticky || programWord(program, ProgramField.IsAnchored) !== 0;
  let start = isUnicode && isInsidePair(input, from, length) ? from - 1 : from;
  while (start <= length) {
    if (!triesOnce) start = nextCandidate(program, input, length, start, isWide);
    if (start < 0) break;
    if (!isUnicode || !isInsidePair(input, start, length)) {
      const end = matcher(program, input, length, start);
      if (end >= 0) {
        setMatchRegister(0, start);
        setMatchRegister(1, end);
        return start;
      }
      if (triesOnce || end === Attempt.OutOfMemory) return end;
    }
    const leading = programWord(program, ProgramField.LeadingSet);
    start =
      leading === 0
        ? start + 1
        : max(start + 1, skipMembers(program, leading, input, start, length, isWide));
  }
  return Attempt.Failed;
}

/** The next position whose characters fit the prefix, or -1. @inline */
function nextCandidate(
  program: Pointer,
  input: Pointer,
  length: int,
  from: int,
  isWide: boolean,
): int {
  const count = programWord(program, ProgramField.PrefixLength);
  if (count === 0) return from;
  const table = advance(program, programWord(program, ProgramField.Prefix));
  const first = isWide ? -1 : programWord(program, ProgramField.FirstCharacter) - 1;
  if (count === 1 && first < 0) return nextInTable(table, input, length, from, isWide);
  const whole = 1 << (count - 1);
  // Bit `n` says that the last `n + 1` characters fit the start of the prefix.
  let fits = 0;
  let position = from;
  while (position < length) {
    const stop = first < 0 || length - position < 2 * STRIDE ? length : position + STRIDE;
    while (position < stop) {
      fits = (2 * fits + 1) & prefixBits(table, input, position++, isWide);
      if ((fits & whole) !== 0) return position - count;
    }
    if (fits === 0 && position < length) position = findByte(input, first, position, length);
    if (position < 0) break;
  }
  return -1;
}

/** @inline */
function prefixBits(table: Pointer, input: Pointer, position: int, isWide: boolean): int {
  return load<uint8>(table, entryOfUnit(inputUnit(input, position, isWide), isWide));
}

/** `nextCandidate` for a prefix of one character, four at a time. @inline */
function nextInTable(table: Pointer, input: Pointer, length: int, from: int, isWide: boolean): int {
  let position = from;
  for (; position + 4 <= length; position += 4) {
    const fits =
      prefixBits(table, input, position, isWide) |
      (prefixBits(table, input, position + 1, isWide) << 1) |
      (prefixBits(table, input, position + 2, isWide) << 2) |
      (prefixBits(table, input, position + 3, isWide) << 3);
    if (fits !== 0) return position + trailingZeros(fits);
  }
  for (; position < length; position++) {
    if (prefixBits(table, input, position, isWide) !== 0) return position;
  }
  return -1;
}

/** Whether there is a match at `from` or, unless sticky, later. It is left in the registers. */
export function findMatch(pattern: Pattern, text: string, from: int, isSticky: boolean): boolean {
  const base = baseOf(text);
  if (!reserveMatchRegisters(pattern.wordAt(ProgramField.RegisterCount))) throwStackOverflow();
  for (let index = 2 * pattern.groupCount - 1; index > 1; index--) setMatchRegister(index, -1);
  const program = itemsOf(cellOfString(pattern.program));
  const start =
    base instanceof Latin1String
      ? searchUnits(
          pattern.matcher,
          program,
          advance(itemsOf(base), startOf(text)),
          text.length,
          from,
          isSticky,
          false,
        )
      : searchUnits(
          pattern.wideMatcher,
          program,
          advance(itemsOf(base), 2 * startOf(text)),
          text.length,
          from,
          isSticky,
          true,
        );
  trimChoiceStack();
  if (unlikely(start === Attempt.OutOfMemory)) throwStackOverflow();
  if (start < 0) return false;
  latestPattern = pattern;
  latestSubject = text;
  latestStart = start;
  return true;
}

/** @inline */
export function groupStart(group: int): int {
  return matchRegister(2 * group);
}

/** @inline */
export function groupEnd(group: int): int {
  return matchRegister(2 * group + 1);
}

/** What a group of the match in the registers captured. @inline */
export function groupText(text: string, group: int): string | undefined {
  return groupStart(group) < 0 ? undefined : substring(text, groupStart(group), groupEnd(group));
}
