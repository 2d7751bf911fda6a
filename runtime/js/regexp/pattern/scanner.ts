/** The lowest layer of the pattern parser: single characters, their escapes, and names. */
import { Cell } from "../../../heap/cell.ts";
import type { int } from "../../../system.ts";
import { Ascii } from "../../unicode/ascii.ts";
import {
  codePointIn,
  digitValueOf,
  hasWordAt,
  hexadecimalAt,
  isAsciiLetter,
  isDecimalDigit,
  isLeadSurrogate,
  isOneOf,
  isTrailSurrogate,
  joinSurrogates,
  LAST_CODE_POINT,
  unitCountOf,
} from "../../unicode/characters.ts";
import { packedSetHas } from "../../unicode/packed.ts";
import { NAME_PART_SET, NAME_START_SET } from "../../unicode/tables.generated.ts";
import { WordList } from "../../unicode/word-list.ts";
import { PatternError, PatternFlag, type PatternHost, UNBOUNDED } from "./program.ts";

/** What `peek` gives past the last character. */
export const END_OF_PATTERN = -1;
const ZERO_WIDTH_NON_JOINER = 0x200c;

export class PatternScanner extends Cell {
  position: int;
  readonly isUnicode: boolean;
  /** Whether `\k` must be a reference. */
  hasNamedGroups: boolean;

  constructor(
    readonly source: string,
    readonly flags: int,
    readonly host: PatternHost,
  ) {
    super();
    this.position = 0;
    this.isUnicode = (flags & PatternFlag.EitherUnicode) !== 0;
    this.hasNamedGroups = this.isUnicode;
  }

  has(flag: PatternFlag): boolean {
    return (this.flags & flag) !== 0;
  }

  peek(distance: int = 0): int {
    const index = this.position + distance;
    return index < this.source.length ? this.source.charCodeAt(index) : END_OF_PATTERN;
  }

  eat(unit: int): boolean {
    if (this.peek() !== unit) return false;
    this.position++;
    return true;
  }

  eatWord(word: string): boolean {
    if (!hasWordAt(this.source, this.position, word)) return false;
    this.position += word.length;
    return true;
  }

  character(): int {
    const code = this.isUnicode ? codePointIn(this.source, this.position) : this.peek();
    this.position += unitCountOf(code);
    return code;
  }

  /** DecimalDigits, or -1. */
  decimal(): int {
    if (!isDecimalDigit(this.peek())) return -1;
    let value = 0;
    while (isDecimalDigit(this.peek())) {
      value = value * 10 + this.character() - Ascii.Zero;
      if (value > UNBOUNDED) value = UNBOUNDED;
    }
    return value;
  }

  /** CharacterEscape, after its backslash. */
  characterEscape(isInClass: boolean): int {
    if (this.peek() === END_OF_PATTERN) throw new PatternError("\\ at end of pattern");
    const code = this.character();
    switch (code) {
      case Ascii.F:
        return Ascii.FormFeed;
      case Ascii.N:
        return Ascii.LineFeed;
      case Ascii.R:
        return Ascii.Return;
      case Ascii.T:
        return Ascii.Tab;
      case Ascii.V:
        return Ascii.VerticalTab;
      case Ascii.C:
        return this.controlEscape(isInClass);
      case Ascii.X: {
        const value = this.hexadecimal(2);
        if (value >= 0) return value;
        break;
      }
      case Ascii.U: {
        const value = this.unicodeEscape(this.isUnicode);
        if (value >= 0) return value;
        if (this.isUnicode) throw new PatternError("Invalid Unicode escape");
        break;
      }
    }
    if (isDecimalDigit(code)) return this.octalEscape(code, isInClass);
    if (isInClass && code === Ascii.B) return Ascii.Backspace;
    if (isInClass && code === Ascii.Minus) return code;
    if (this.isUnicode ? isOneOf(code, "^$\\.*+?()[]{}|/") : code !== Ascii.K) return code;
    if (this.hasNamedGroups) throw new PatternError("Invalid escape");
    return code;
  }

  controlEscape(isInClass: boolean): int {
    const letter = this.peek();
    if (isAsciiLetter(letter)) return this.character() & 31;
    if (this.isUnicode) throw new PatternError("Invalid unicode escape");
    if (isInClass && (isDecimalDigit(letter) || letter === Ascii.Underscore)) {
      return this.character() & 31;
    }
    this.position--;
    return Ascii.Backslash;
  }

  octalEscape(first: int, isInClass: boolean): int {
    if (first === Ascii.Zero && !isDecimalDigit(this.peek())) return 0;
    if (this.isUnicode) {
      throw new PatternError(isInClass ? "Invalid class escape" : "Invalid decimal escape");
    }
    let value = first - Ascii.Zero;
    if (value > 7) return first;
    for (let count = 1; count < 3 && value < 32 && digitValueOf(this.peek()) < 8; count++) {
      value = value * 8 + this.character() - Ascii.Zero;
    }
    return value;
  }

  hexadecimal(count: int): int {
    const value = hexadecimalAt(this.source, this.position, count);
    if (value >= 0) this.position += count;
    return value;
  }

  /** RegExpUnicodeEscapeSequence, after its `u`; or -1. */
  unicodeEscape(isUnicode: boolean): int {
    if (isUnicode && this.eat(Ascii.OpenBrace)) {
      let value = this.hexadecimal(1);
      while (value >= 0 && value <= LAST_CODE_POINT && digitValueOf(this.peek()) < 16) {
        value = value * 16 + this.hexadecimal(1);
      }
      return value <= LAST_CODE_POINT && this.eat(Ascii.CloseBrace) ? value : -1;
    }
    const unit = this.hexadecimal(4);
    if (!isUnicode || !isLeadSurrogate(unit)) return unit;
    const start = this.position;
    const trail = this.eatWord("\\u") ? this.hexadecimal(4) : -1;
    if (isTrailSurrogate(trail)) return joinSurrogates(unit, trail);
    this.position = start;
    return unit;
  }

  /** GroupName, after its `<`. */
  groupName(): WordList {
    const codes = new WordList();
    do {
      if (this.peek() === END_OF_PATTERN) throw new PatternError("Invalid capture group name");
      let code = codePointIn(this.source, this.position);
      this.position += unitCountOf(code);
      if (code === Ascii.Backslash && this.eat(Ascii.U)) code = this.unicodeEscape(true);
      if (code < 0) throw new PatternError("Invalid Unicode escape");
      if (!isNameCharacter(code, codes.count === 0)) {
        throw new PatternError("Invalid capture group name");
      }
      codes.push(code);
    } while (!this.eat(Ascii.Greater));
    return codes;
  }
}

function isNameCharacter(code: int, isFirst: boolean): boolean {
  if (code < 128) {
    return isAsciiLetter(code) || isOneOf(code, "$_") || (!isFirst && isDecimalDigit(code));
  }
  if (isFirst) return packedSetHas(NAME_START_SET, code);
  return (code & ~1) === ZERO_WIDTH_NON_JOINER || packedSetHas(NAME_PART_SET, code);
}
