/**
 * Runs a pattern's steps from one position, backtracking on a stack of its own, so that the depth
 * of the machine's stack never depends on the input. It is compiled once for each width of string.
 */
import {
  advance,
  type int,
  type int32,
  likely,
  load,
  min,
  type Pointer,
  type uint8,
  type uint16,
} from "../../system.ts";
import { Ascii } from "../unicode/ascii.ts";
import {
  isAsciiLetter,
  isDecimalDigit,
  isLeadSurrogate,
  isLineTerminator,
  isTrailSurrogate,
  joinSurrogates,
  unitCountOf,
} from "../unicode/characters.ts";
import {
  choiceField,
  dropChoices,
  hasRoomForChoice,
  matchRegister,
  pushChoice,
  setMatchRegister,
  undoWrites,
  writeMatchRegister,
} from "./backtrack.ts";
import { foldCase, KELVIN_SIGN, LONG_S } from "./pattern/character-set.ts";
import {
  Attempt,
  END_ENTRY,
  ENTRY_SIZE,
  EntryField,
  PatternFlag,
  ProgramField,
  StepField,
  StepKind,
  WIDE_ENTRY,
} from "./pattern/program.ts";

/** @inline */
export function programWord(base: Pointer, offset: int): int {
  return load<int32>(base, offset);
}

/** @inline */
export function inputUnit(input: Pointer, index: int, isWide: boolean): int {
  return isWide ? load<uint16>(input, index * 2) : load<uint8>(input, index);
}

/** The table entry of a character. @inline */
export function entryOfUnit(unit: int, isWide: boolean): int {
  return isWide ? min(unit, WIDE_ENTRY) : unit;
}

/** @inline */
function nextEntry(input: Pointer, position: int, length: int, isWide: boolean): int {
  return likely(position < length)
    ? entryOfUnit(inputUnit(input, position, isWide), isWide)
    : END_ENTRY;
}

/** @inline */
function setHasEntry(program: Pointer, set: int, entry: int): boolean {
  return (load<uint8>(program, (set >> 8) + entry) & set) !== 0;
}

/** The position after the Latin-1 members of a set that come next, up to `end`. @inline */
export function skipMembers(
  program: Pointer,
  set: int,
  input: Pointer,
  start: int,
  end: int,
  isWide: boolean,
): int {
  const table = advance(program, set >> 8);
  let position = start;
  for (; position < end; position++) {
    const unit = inputUnit(input, position, isWide);
    if ((isWide && unit >= WIDE_ENTRY) || (load<uint8>(table, unit) & set) === 0) break;
  }
  return position;
}

/** @inline */
export function isInsidePair(input: Pointer, position: int, length: int): boolean {
  return (
    position > 0 &&
    position < length &&
    isTrailSurrogate(inputUnit(input, position, true)) &&
    isLeadSurrogate(inputUnit(input, position - 1, true))
  );
}

/** The character that starts at a position of wide input. @inline */
function characterAt(input: Pointer, position: int, length: int, byPoint: boolean): int {
  const unit = inputUnit(input, position, true);
  if (!byPoint || !isInsidePair(input, position + 1, length)) return unit;
  return joinSurrogates(unit, inputUnit(input, position + 1, true));
}

/** @inline */
function isMember(program: Pointer, step: Pointer, code: int): boolean {
  if (!setHasEntry(program, programWord(step, StepField.Set), entryOfUnit(code, true)))
    return false;
  return (
    code < WIDE_ENTRY || isInRanges(advance(program, programWord(step, StepField.Ranges)), code)
  );
}

function isInRanges(ranges: Pointer, code: int): boolean {
  let low = 0;
  let high = programWord(ranges, 0);
  while (low < high) {
    const middle = (low + high) >> 1;
    if (programWord(ranges, 4 + 4 * middle) <= code) low = middle + 1;
    else high = middle;
  }
  return (low & 1) === 1;
}

/** The position after at most `most` members in wide input, or -1 if there are fewer than `least`. */
export function passWideMembers(
  program: Pointer,
  step: Pointer,
  input: Pointer,
  start: int,
  length: int,
  least: int,
  most: int,
): int {
  const byPoint = programWord(step, StepField.Operand) !== 0;
  let position = start;
  let count = 0;
  for (; count < most && position < length; count++) {
    const code = characterAt(input, position, length, byPoint);
    if (!isMember(program, step, code)) break;
    position += unitCountOf(code);
  }
  return count < least ? -1 : position;
}

/** The start of the member that ends at a position, or -1. */
export function passMemberBack(
  program: Pointer,
  step: Pointer,
  input: Pointer,
  end: int,
  length: int,
  isWide: boolean,
): int {
  if (end === 0) return -1;
  const isPair =
    isWide && programWord(step, StepField.Operand) !== 0 && isInsidePair(input, end - 1, length);
  const code = isPair
    ? characterAt(input, end - 2, length, true)
    : inputUnit(input, end - 1, isWide);
  return isMember(program, step, code) ? end - unitCountOf(code) : -1;
}

function hasFlags(program: Pointer, flags: int): boolean {
  return (programWord(program, ProgramField.Flags) & flags) !== 0;
}

/** @inline */
function isWordUnit(program: Pointer, unit: int): boolean {
  if (likely(unit < 128))
    return isAsciiLetter(unit) || isDecimalDigit(unit) || unit === Ascii.Underscore;
  if (unit !== LONG_S && unit !== KELVIN_SIGN) return false;
  return hasFlags(program, PatternFlag.IgnoreCase) && hasFlags(program, PatternFlag.EitherUnicode);
}

/** @inline */
export function isAtWordBoundary(
  program: Pointer,
  input: Pointer,
  position: int,
  length: int,
  isWide: boolean,
): boolean {
  const followsWord = position > 0 && isWordUnit(program, inputUnit(input, position - 1, isWide));
  return (
    followsWord !== (position < length && isWordUnit(program, inputUnit(input, position, isWide)))
  );
}

/** @inline */
export function isAtLineStart(input: Pointer, position: int, isWide: boolean): boolean {
  return position === 0 || isLineTerminator(inputUnit(input, position - 1, isWide));
}

/** @inline */
export function isAtLineEnd(input: Pointer, position: int, length: int, isWide: boolean): boolean {
  return position === length || isLineTerminator(inputUnit(input, position, isWide));
}

/** The position on the other side of a group's text, or -1 if that does not stand there. */
export function passReference(
  program: Pointer,
  step: Pointer,
  input: Pointer,
  position: int,
  length: int,
  isWide: boolean,
): int {
  const group = programWord(step, StepField.Operand);
  const from = matchRegister(2 * group);
  const count = matchRegister(2 * group + 1) - from;
  if (from < 0 || count < 0) return position;
  const isBackward = programWord(step, StepField.Kind) === StepKind.ReferenceBack;
  const start = isBackward ? position - count : position;
  if (start < 0 || start + count > length) return -1;
  const isUnicode = hasFlags(program, PatternFlag.EitherUnicode);
  for (let index = 0; index < count; ) {
    const wanted = isWide
      ? characterAt(input, from + index, from + count, isUnicode)
      : inputUnit(input, from + index, false);
    const found = isWide
      ? characterAt(input, start + index, start + count, isUnicode)
      : inputUnit(input, start + index, false);
    if (wanted !== found) {
      if (!hasFlags(program, PatternFlag.IgnoreCase)) return -1;
      if (foldCase(wanted, isUnicode) !== foldCase(found, isUnicode)) return -1;
    }
    index += unitCountOf(wanted);
  }
  const other = isBackward ? start : start + count;
  return isWide && isUnicode && isInsidePair(input, other, length) ? -1 : other;
}

/** The end of the match, or an `Attempt`. A failure leaves optional groups unset. @inline */
function runSteps(program: Pointer, input: Pointer, length: int, start: int, isWide: boolean): int {
  let place = programWord(program, ProgramField.Entry);
  let position = start;
  let top = 0;
  for (;;) {
    const step = advance(program, place);
    const operand = programWord(step, StepField.Operand);
    place = programWord(step, StepField.Next);
    const kind = programWord(step, StepField.Kind);
    // Forks are the commonest steps, and a plain branch is cheaper than the switch's indirect one.
    if (kind === StepKind.Fork) {
      const entry = nextEntry(input, position, length, isWide);
      const other = programWord(step, StepField.Other);
      if (!setHasEntry(program, programWord(step, StepField.Set), entry)) {
        place = other;
      } else if (setHasEntry(program, programWord(step, StepField.OtherSet), entry)) {
        if (!hasRoomForChoice(top)) return Attempt.OutOfMemory;
        top = pushChoice(top, other, position, 0);
      }
      continue;
    }
    // A step that succeeds continues; one that fails breaks out of the switch.
    switch (kind) {
      case StepKind.Match:
        return position;
      case StepKind.Unit:
        if (position < length && inputUnit(input, position++, isWide) === operand) continue;
        break;
      case StepKind.Member:
        if (position === length) break;
        if (isWide && inputUnit(input, position, isWide) >= WIDE_ENTRY) {
          position = passWideMembers(program, step, input, position, length, 1, 1);
          if (position >= 0) continue;
          break;
        }
        if (
          setHasEntry(
            program,
            programWord(step, StepField.Set),
            inputUnit(input, position++, isWide),
          )
        )
          continue;
        break;
      case StepKind.Span:
      case StepKind.Run: {
        const least = programWord(step, StepField.Minimum);
        const most = programWord(step, StepField.Maximum);
        const first = position;
        let limit = first + least;
        const set = programWord(step, StepField.Set);
        position = skipMembers(program, set, input, first, min(length, first + most), isWide);
        if (isWide && nextEntry(input, position, length, isWide) === WIDE_ENTRY) {
          const passed = position - first;
          if (passed < least)
            limit = passWideMembers(program, step, input, first, length, least, least);
          position = passWideMembers(program, step, input, position, length, 0, most - passed);
          if (limit < 0) break;
        }
        if (position < limit) break;
        if (position === limit || kind === StepKind.Span) continue;
        if (!hasRoomForChoice(top)) return Attempt.OutOfMemory;
        top = pushChoice(top, programWord(step, StepField.Other), position, limit);
        continue;
      }
      case StepKind.Retreat: {
        // The entry that led here has just been popped, and is still in place.
        const limit = choiceField(top, EntryField.Limit);
        const follow = programWord(step, StepField.Set);
        do {
          position--;
          if (isWide && operand !== 0 && position > limit && isInsidePair(input, position, length))
            position--;
        } while (
          position > limit &&
          !setHasEntry(program, follow, entryOfUnit(inputUnit(input, position, isWide), isWide))
        );
        if (position > limit) {
          top = pushChoice(top, choiceField(top, EntryField.Step), position, limit);
        }
        continue;
      }
      case StepKind.Skip:
        position = skipMembers(
          program,
          programWord(step, StepField.Set),
          input,
          position,
          length,
          isWide,
        );
        continue;
      case StepKind.Mark:
        setMatchRegister(operand, position);
        continue;
      case StepKind.Save:
        if (!hasRoomForChoice(top)) return Attempt.OutOfMemory;
        top = writeMatchRegister(top, operand, position);
        continue;
      case StepKind.Zero:
        if (!hasRoomForChoice(top)) return Attempt.OutOfMemory;
        top = writeMatchRegister(top, operand, 0);
        continue;
      case StepKind.Increment:
        if (!hasRoomForChoice(top)) return Attempt.OutOfMemory;
        top = writeMatchRegister(top, operand, matchRegister(operand) + 1);
        continue;
      case StepKind.Clear: {
        const end = programWord(step, StepField.Maximum);
        for (let register = programWord(step, StepField.Minimum); register < end; register++) {
          if (matchRegister(register) < 0) continue;
          if (!hasRoomForChoice(top)) return Attempt.OutOfMemory;
          top = writeMatchRegister(top, register, -1);
        }
        continue;
      }
      case StepKind.Below:
        if (matchRegister(operand) >= programWord(step, StepField.Maximum))
          place = programWord(step, StepField.Other);
        continue;
      case StepKind.Progress:
        if (position !== matchRegister(operand)) continue;
        break;
      case StepKind.Start:
        if (position === 0) continue;
        break;
      case StepKind.End:
        if (position === length) continue;
        break;
      case StepKind.LineStart:
        if (isAtLineStart(input, position, isWide)) continue;
        break;
      case StepKind.LineEnd:
        if (isAtLineEnd(input, position, length, isWide)) continue;
        break;
      case StepKind.Boundary:
        if (isAtWordBoundary(program, input, position, length, isWide) === (operand !== 0))
          continue;
        break;
      case StepKind.Reference:
      case StepKind.ReferenceBack:
        position = passReference(program, step, input, position, length, isWide);
        if (position >= 0) continue;
        break;
      case StepKind.MemberBack:
        position = passMemberBack(program, step, input, position, length, isWide);
        if (position >= 0) continue;
        break;
      case StepKind.Look:
        setMatchRegister(operand, position);
        setMatchRegister(operand + 1, top);
        continue;
      case StepKind.Accept:
        position = matchRegister(operand);
        top = dropChoices(matchRegister(operand + 1), top);
        continue;
      case StepKind.Reject:
        undoWrites(matchRegister(operand + 1), top);
        top = matchRegister(operand + 1);
        break;
    }
    for (;;) {
      if (top === 0) return Attempt.Failed;
      top -= ENTRY_SIZE;
      place = choiceField(top, EntryField.Step);
      position = choiceField(top, EntryField.Position);
      if (place >= 0) break;
      setMatchRegister(~place, position);
    }
  }
}

/** @noinline */
export function attemptLatin1(program: Pointer, input: Pointer, length: int, start: int): int {
  return runSteps(program, input, length, start, false);
}

/** @noinline */
export function attemptWide(program: Pointer, input: Pointer, length: int, start: int): int {
  return runSteps(program, input, length, start, true);
}
