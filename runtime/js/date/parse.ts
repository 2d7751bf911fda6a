/**
 * `Date.parse`. It reads as much as fits the standard's format, and the rest by the loose rules
 * that V8 has kept from early browsers: numbers fill the day or the time by what surrounds them,
 * and words name months, zones, and halves of the day.
 */
import { Cell, IntList } from "../../heap/cell.ts";
import { type double, type int, min, quotient } from "../../system.ts";
import { NOT_A_NUMBER } from "../core/convert.ts";
import { substring } from "../core/string.ts";
import { StringBuilder } from "../core/string-builder.ts";
import { integerPower } from "../number/exact.ts";
import { unitOrZero } from "../number/parse.ts";
import { indexOfText } from "../string/search.ts";
import { Ascii } from "../unicode/ascii.ts";
import { isDecimalDigit, isWhiteSpace } from "../unicode/characters.ts";
import { clipTime, makeDay, makeTime, ONE_DAY, ONE_HOUR, ONE_MINUTE } from "./calendar.ts";
import { universalTimeOf } from "./zone.ts";

const NONE = 1 << 40;
const MOST_DIGITS = 9;
const MONTHS = " jan feb mar apr may jun jul aug sep oct nov dec ";
/** Each zone is followed by how many hours it is behind. */
const ZONES = " z:0 ut:0 utc:0 gmt:0 edt:4 est:5 cdt:5 cst:6 mdt:6 mst:7 pdt:7 pst:8";

/** Any other token is a single character, and is named by its code. */
enum Token {
  End = 0,
  Number = -1,
  Word = -2,
  Space = -3,
}

function isWordUnit(unit: int): boolean {
  return unit >= Ascii.UpperA && !isWhiteSpace(unit);
}

/** Holds the next token. */
class DateScanner extends Cell {
  token: int = Token.End;
  /** Of a number: the value of its first significant digits, and how many it has in all. */
  value: int = 0;
  length: int = 0;
  private position: int = 0;

  constructor(private readonly text: string) {
    super();
    this.advance();
  }

  private peek(): int {
    return unitOrZero(this.text, this.position);
  }

  advance(): void {
    const start = this.position;
    const unit = this.peek();
    this.token = unit;
    if (isDecimalDigit(unit)) {
      this.token = Token.Number;
      for (this.value = 0; isDecimalDigit(this.peek()); this.position++) {
        if (this.value < 100000000) this.value = this.value * 10 + this.peek() - Ascii.Zero;
      }
    } else if (isWordUnit(unit)) {
      this.token = Token.Word;
      while (isWordUnit(this.peek())) this.position++;
    } else if (isWhiteSpace(unit)) {
      this.token = Token.Space;
      while (isWhiteSpace(this.peek())) this.position++;
    } else if (unit === Ascii.OpenParenthesis) {
      let depth = 0;
      do {
        if (this.peek() === Ascii.OpenParenthesis) depth++;
        if (this.peek() === Ascii.CloseParenthesis) depth--;
        this.position++;
      } while (depth > 0 && this.peek() !== 0);
    } else if (unit !== 0) {
      this.position++;
    }
    this.length = this.position - start;
  }

  eat(token: int): boolean {
    if (this.token !== token) return false;
    this.advance();
    return true;
  }

  takeNumber(): int {
    const value = this.value;
    this.advance();
    return value;
  }

  /** Whether the token is a number of so many digits, within limits. */
  isNumber(length: int, least: int, most: int): boolean {
    return (
      this.token === Token.Number &&
      this.length === length &&
      this.value >= least &&
      this.value <= most
    );
  }

  isSign(): boolean {
    return this.token === Ascii.Plus || this.token === Ascii.Minus;
  }

  takeSign(): int {
    const sign = this.token === Ascii.Minus ? -1 : 1;
    this.advance();
    return sign;
  }

  isLetter(letter: int): boolean {
    return (
      this.token === Token.Word &&
      this.length === 1 &&
      (this.text.charCodeAt(this.position - 1) | 32) === letter
    );
  }

  /** The start of a word, which is enough to tell the known ones apart, in lower case. */
  word(): string {
    const word = new StringBuilder();
    for (let index = 0; index < min(this.length, 4); index++) {
      word.appendUnit(this.text.charCodeAt(this.position - this.length + index) | 32);
    }
    return word.finish();
  }

  takeMilliseconds(): int {
    const length = min(this.length, MOST_DIGITS);
    return quotient(this.takeNumber() * 1000, integerPower(10, length));
  }
}

class DateParser extends DateScanner {
  private readonly day: IntList = new IntList(3);
  private dayCount: int = 0;
  private namedMonth: int = NONE;
  private isStandard: boolean = false;
  private readonly time: IntList = new IntList(4);
  private timeCount: int = 0;
  private halfDay: int = NONE;
  /** 0 if no zone is given. */
  private zoneSign: int = 0;
  private zoneHour: int = NONE;
  private zoneMinute: int = NONE;
  private hasReadNumber: boolean = false;

  private addDay(value: int): boolean {
    if (this.dayCount === 3) return false;
    this.day[this.dayCount++] = value;
    return true;
  }

  private addTime(value: int, isLast: boolean = false): boolean {
    if (this.timeCount === 4) return false;
    this.time[this.timeCount++] = value;
    if (isLast) this.timeCount = 4;
    return true;
  }

  private expectsTime(value: int): boolean {
    return this.timeCount === 3
      ? value < 1000
      : this.timeCount > 0 && this.timeCount < 3 && value < 60;
  }

  private setZone(sign: int, hour: int, minute: int): void {
    this.zoneSign = sign;
    this.zoneHour = hour;
    this.zoneMinute = minute;
  }

  /** Returns false for a fault that the loose rules may not make up for. */
  private readStandard(): boolean {
    if (this.isSign()) {
      const sign = this.takeSign();
      if (!this.isNumber(6, 0, NONE)) return true;
      const year = sign * this.takeNumber();
      if (sign < 0 && year === 0) return true;
      this.addDay(year);
    } else {
      if (!this.isNumber(4, 0, NONE)) return true;
      this.addDay(this.takeNumber());
    }
    for (let most = 12; most <= 31 && this.eat(Ascii.Minus); most += 31 - 12) {
      if (!this.isNumber(2, 1, most)) return true;
      this.addDay(this.takeNumber());
    }
    if (this.isLetter(Ascii.T)) {
      this.advance();
      if (!this.readStandardTime() || !this.readStandardZone() || this.token !== Token.End)
        return false;
    } else {
      if (this.token !== Token.End) return true;
      this.setZone(1, 0, 0);
    }
    this.isStandard = true;
    return true;
  }

  private readStandardTime(): boolean {
    if (!this.isNumber(2, 0, 24)) return false;
    const most = this.value === 24 ? 0 : 59;
    this.addTime(this.takeNumber());
    while (this.timeCount < 3 && this.eat(Ascii.Colon)) {
      if (!this.isNumber(2, 0, most)) return false;
      this.addTime(this.takeNumber());
    }
    if (this.timeCount < 3 || !this.eat(Ascii.Dot)) return this.timeCount > 1;
    if (this.token !== Token.Number || (most === 0 && this.value > 0)) return false;
    return this.addTime(this.takeMilliseconds());
  }

  private readStandardZone(): boolean {
    if (this.isLetter(Ascii.Z)) {
      this.advance();
      this.setZone(1, 0, 0);
    } else if (this.isSign()) {
      const sign = this.takeSign();
      if (this.isNumber(4, 0, 2359)) {
        this.setZone(sign, quotient(this.value, 100), this.value % 100);
        return this.takeNumber() % 100 < 60;
      }
      if (!this.isNumber(2, 0, 23)) return false;
      const hour = this.takeNumber();
      if (!this.eat(Ascii.Colon) || !this.isNumber(2, 0, 59)) return false;
      this.setZone(sign, hour, this.takeNumber());
    }
    return true;
  }

  private readLooseToken(): boolean {
    if (this.token === Token.Number) return this.readNumber();
    if (this.token === Token.Word) return this.readWord();
    const isUniversal = this.zoneHour === 0 && this.zoneMinute === 0;
    if (this.isSign() && (isUniversal || this.timeCount > 0)) return this.readOffset();
    if (this.hasReadNumber && (this.isSign() || this.token === Ascii.CloseParenthesis))
      return false;
    this.advance();
    return true;
  }

  private readNumber(): boolean {
    const value = this.takeNumber();
    this.hasReadNumber = true;
    if (this.eat(Ascii.Colon)) {
      if (this.eat(Ascii.Colon))
        return this.timeCount === 0 && this.addTime(value) && this.addTime(0);
      this.eat(Ascii.Dot);
      return this.addTime(value);
    }
    if (this.eat(Ascii.Dot) && this.expectsTime(value)) {
      this.addTime(value);
      if (this.token !== Token.Number) return false;
      this.addTime(this.takeMilliseconds(), true);
    } else if (this.zoneHour !== NONE && this.zoneMinute === NONE && value < 60) {
      this.zoneMinute = value;
    } else if (this.expectsTime(value)) {
      this.addTime(value, true);
      return (
        this.token === Token.End ||
        this.token === Token.Space ||
        this.isLetter(Ascii.Z) ||
        this.isSign()
      );
    } else {
      this.eat(Ascii.Minus);
      return this.addDay(value);
    }
    return true;
  }

  private readWord(): boolean {
    const word = this.word();
    this.advance();
    const month = word.length < 3 ? -1 : indexOfText(MONTHS, ` ${substring(word, 0, 3)} `, 0);
    const zone = indexOfText(ZONES, ` ${word}:`, 0);
    if ((word === "am" || word === "pm") && this.timeCount > 0) {
      this.halfDay = word === "am" ? 0 : 12;
    } else if (month >= 0) {
      this.namedMonth = (month >> 2) + 1;
      this.eat(Ascii.Minus);
    } else if (zone >= 0 && this.hasReadNumber) {
      this.setZone(-1, ZONES.charCodeAt(zone + word.length + 2) - Ascii.Zero, 0);
    } else {
      return !this.hasReadNumber && this.token !== Token.Number;
    }
    return true;
  }

  private readOffset(): boolean {
    const sign = this.takeSign();
    const length = this.token === Token.Number ? this.length : 0;
    const value = length > 0 ? this.takeNumber() : 0;
    this.hasReadNumber = true;
    if (this.token === Ascii.Colon) this.setZone(sign, value, NONE);
    else if (length === 0 || length > 4) return false;
    else if (length <= 2) this.setZone(sign, value, 0);
    else this.setZone(sign, quotient(value, 100), value % 100);
    return true;
  }

  private composeDay(): double {
    if (this.dayCount === 0) return NOT_A_NUMBER;
    while (this.addDay(1));
    const parts = this.day;
    const startsWithYear = this.isStandard || parts[0] < 1 || parts[0] > 31;
    const isNamed = this.namedMonth !== NONE;
    let year = startsWithYear ? parts[0] : parts[isNamed ? 1 : 2];
    const month = isNamed ? this.namedMonth : parts[startsWithYear ? 1 : 0];
    const day = parts[(startsWithYear ? 2 : 1) - (isNamed ? 1 : 0)];
    if (!this.isStandard && year >= 0 && year < 100) year += year < 50 ? 2000 : 1900;
    return month < 1 || month > 12 || day < 1 || day > 31
      ? NOT_A_NUMBER
      : makeDay(year, month - 1, day);
  }

  private composeTime(): double {
    const parts = this.time;
    if (this.halfDay !== NONE) {
      if (parts[0] > 12) return NOT_A_NUMBER;
      parts[0] = (parts[0] % 12) + this.halfDay;
    }
    const time = makeTime(parts[0], parts[1], parts[2], parts[3]);
    return time <= ONE_DAY && parts[1] < 60 && parts[2] < 60 && parts[3] < 1000
      ? time
      : NOT_A_NUMBER;
  }

  parse(): double {
    if (!this.readStandard()) return NOT_A_NUMBER;
    this.hasReadNumber = this.dayCount > 0;
    while (this.token !== Token.End) if (!this.readLooseToken()) return NOT_A_NUMBER;
    const time = this.composeDay() * ONE_DAY + this.composeTime();
    if (this.zoneSign === 0) return clipTime(universalTimeOf(time));
    const minute = this.zoneMinute === NONE ? 0 : this.zoneMinute;
    return clipTime(time - this.zoneSign * (this.zoneHour * ONE_HOUR + minute * ONE_MINUTE));
  }
}

export function parseDate(text: string): double {
  return new DateParser(text).parse();
}
