/**
 * Reads JSON without recursion. The members of open arrays and objects wait on one stack, so that
 * each is made at its final size. Keys and shapes that were seen lately are found without hashing
 * their text or following transitions.
 */
import { Cell, ValueList } from "../../heap/cell.ts";
import { boxNumber, integerOf } from "../../heap/values.ts";
import { type int, likely, reinterpret, type Value } from "../../system.ts";
import { arrayOfRange, makeArray } from "../core/array.ts";
import { throwSyntaxError } from "../core/errors.ts";
import { type Key, keyHash, keyOfString } from "../core/key.ts";
import { List } from "../core/list.ts";
import { makeObject } from "../core/make.ts";
import { JSObject } from "../core/object.ts";
import { OBJECT_SHAPE, ObjectPrototype } from "../core/prototypes.ts";
import { MOST_INLINE_SLOTS, rootShape, Shape, ShapeFlag } from "../core/shape.ts";
import {
  baseOf,
  copyOfUnits,
  flatUnitAt,
  Latin1String,
  type StringCell,
  startOf,
  stringOfUnit,
  substring,
} from "../core/string.ts";
import { StringBuilder } from "../core/string-builder.ts";
import { readSignedDecimal } from "../number/parse.ts";
import { exactPowerOfTen } from "../number/print.ts";
import { isListed } from "../string/locale.ts";
import { Ascii } from "../unicode/ascii.ts";
import { digitValueOf, indexOfUnit, isDecimalDigit, isSurrogate } from "../unicode/characters.ts";
import { ESCAPE_LETTERS, ESCAPED_CHARACTERS, endOfPlainUnits } from "./strings.ts";

const END_OF_TEXT = -1;
/** So many digits make an integer that a double holds exactly. */
const EXACT_DIGITS = 15;
/** How much of the text an error shows on each side. */
const CONTEXT = 10;

const recentKeys = new ValueList(512);
const recentShapes = new ValueList(128);

class JsonParser extends Cell {
  private readonly base: StringCell;
  private readonly start: int;
  private readonly end: int;
  private position: int;
  private readonly stack: List = new List();

  constructor(private readonly text: string) {
    super();
    this.base = baseOf(text);
    this.start = startOf(text);
    this.end = this.start + text.length;
    this.position = this.start;
  }

  /** @inline */
  private unitAt(index: int): int {
    return likely(index < this.end) ? flatUnitAt(this.base, index) : END_OF_TEXT;
  }

  /** The next unit that is not white space. @inline */
  private peek(): int {
    let index = this.position;
    let unit = this.unitAt(index);
    while (
      unit <= Ascii.Space &&
      (unit === Ascii.Space ||
        unit === Ascii.LineFeed ||
        unit === Ascii.Tab ||
        unit === Ascii.Return)
    ) {
      unit = this.unitAt(++index);
    }
    this.position = index;
    return unit;
  }

  /** @inline */
  private eat(unit: int): boolean {
    if (this.peek() !== unit) return false;
    this.position++;
    return true;
  }

  document(): Value {
    const stack = this.stack;
    // Where the innermost open value's members start on the stack, negated for an object; or 0.
    // The word below them is the same for the value around it.
    let open = 0;
    for (;;) {
      let value: Value;
      const unit = this.peek();
      if (unit === Ascii.OpenBrace || unit === Ascii.OpenBracket) {
        this.position++;
        const isObject = unit === Ascii.OpenBrace;
        if (!this.eat(isObject ? Ascii.CloseBrace : Ascii.CloseBracket)) {
          stack.push(open);
          open = isObject ? -stack.length : stack.length;
          if (isObject) stack.push(this.key(true));
          continue;
        }
        value = isObject ? makeObject() : makeArray();
      } else {
        value = this.scalar(unit);
      }
      for (;;) {
        if (open === 0) return this.last(value);
        stack.push(value);
        if (this.eat(Ascii.Comma)) break;
        const first = open < 0 ? -open : open;
        value = open < 0 ? this.closeObject(first) : this.closeArray(first);
        open = integerOf(stack.at(first - 1));
        stack.length = first - 1;
      }
      if (open < 0) stack.push(this.key(false));
    }
  }

  private last(value: Value): Value {
    if (this.peek() === END_OF_TEXT) return value;
    throwSyntaxError(
      `Unexpected non-whitespace character after JSON at position ${this.position - this.start}`,
    );
  }

  private closeArray(first: int): Value {
    if (!this.eat(Ascii.CloseBracket)) this.fail("Expected ',' or ']' after array element");
    return arrayOfRange(this.stack.items, first, this.stack.length - first);
  }

  private closeObject(first: int): Value {
    if (!this.eat(Ascii.CloseBrace)) this.fail("Expected ',' or '}' after property value");
    return objectOfPairs(this.stack.items, first, (this.stack.length - first) >> 1);
  }

  /** @inline */
  private scalar(unit: int): Value {
    if (unit === Ascii.Quote) return this.string();
    if (isDecimalDigit(unit) || unit === Ascii.Minus) return this.number();
    if (unit === Ascii.T) return this.word("true", true);
    return unit === Ascii.F ? this.word("false", false) : this.word("null", null);
  }

  private word(spelling: string, value: Value): Value {
    for (let index = 0; index < spelling.length; index++) {
      if (this.unitAt(this.position) !== spelling.charCodeAt(index)) this.failAtToken();
      this.position++;
    }
    return value;
  }

  private number(): Value {
    const first = this.position;
    const isNegative = this.unitAt(first) === Ascii.Minus;
    const digitsStart = isNegative ? first + 1 : first;
    let index = digitsStart;
    let digits = 0;
    let point = -1;
    for (let unit = this.unitAt(index); ; unit = this.unitAt(++index)) {
      if (isDecimalDigit(unit)) digits = digits * 10 + unit - Ascii.Zero;
      else if (unit === Ascii.Dot && point < 0) point = index;
      else break;
    }
    const wholeCount = (point < 0 ? index : point) - digitsStart;
    this.position = digitsStart;
    if (wholeCount === 0) this.fail("No number after minus sign");
    this.position++;
    if (wholeCount > 1 && this.unitAt(digitsStart) === Ascii.Zero) this.failAtToken();
    this.position = index;
    if (point === index - 1) this.fail("Unterminated fractional number");
    if ((this.unitAt(index) | 32) === Ascii.E) {
      this.passExponent();
    } else if (index - digitsStart <= EXACT_DIGITS) {
      if (point < 0 && (digits !== 0 || !isNegative)) return isNegative ? -digits : digits;
      const size = digits / exactPowerOfTen(point < 0 ? 0 : index - point - 1);
      return boxNumber(isNegative ? -size : size);
    }
    return boxNumber(readSignedDecimal(this.text, first - this.start));
  }

  private passExponent(): void {
    const sign = this.unitAt(++this.position);
    if (sign === Ascii.Plus || sign === Ascii.Minus) this.position++;
    if (!isDecimalDigit(this.unitAt(this.position))) this.fail("Exponent part is missing a number");
    while (isDecimalDigit(this.unitAt(this.position))) this.position++;
  }

  /** A key and its colon. */
  private key(isFirst: boolean): Key {
    if (this.peek() !== Ascii.Quote) {
      this.fail(isFirst ? "Expected property name or '}'" : "Expected double-quoted property name");
    }
    const first = this.position + 1;
    const end = endOfPlainUnits(this.base, first, this.end);
    let key: Key;
    if (end > first && this.unitAt(end) === Ascii.Quote) {
      key = recentKey(this.base, first, end - first);
      this.position = end + 1;
    } else {
      key = keyOfString(this.string());
    }
    if (this.eat(Ascii.Colon)) return key;
    if (isFirst) this.fail("Expected ':' after property name");
    this.failAtToken();
  }

  /** A copy, since a slice would keep the whole text alive. */
  private string(): string {
    const first = this.position + 1;
    const end = endOfPlainUnits(this.base, first, this.end);
    if (this.unitAt(end) !== Ascii.Quote) return this.escapedString(first);
    this.position = end + 1;
    if (end - first <= 1) return end === first ? "" : stringOfUnit(this.unitAt(first));
    return copyOfUnits(this.base, first, end - first);
  }

  private escapedString(first: int): string {
    const result = new StringBuilder();
    for (this.position = first; ; this.position++) {
      const end = endOfPlainUnits(this.base, this.position, this.end);
      result.appendRange(this.text, this.position - this.start, end - this.start);
      this.position = end;
      const unit = this.unitAt(end);
      if (unit === Ascii.Quote) break;
      if (unit === END_OF_TEXT) this.fail("Unterminated string");
      if (unit < Ascii.Space) this.fail("Bad control character in string literal");
      result.appendUnit(isSurrogate(unit) ? unit : this.escape());
    }
    this.position++;
    return result.finish();
  }

  /** Stops at the escape's last unit. */
  private escape(): int {
    const letter = this.unitAt(++this.position);
    if (letter !== Ascii.U) {
      const index = indexOfUnit(letter, ESCAPE_LETTERS);
      if (letter === END_OF_TEXT || letter > 0xff) this.failAtToken();
      if (index < 0) this.fail("Bad escaped character");
      return ESCAPED_CHARACTERS.charCodeAt(index);
    }
    let unit = 0;
    for (let count = 0; count < 4; count++) {
      const digit = digitValueOf(this.unitAt(++this.position));
      if (digit >= 16) this.fail("Bad Unicode escape");
      unit = unit * 16 + digit;
    }
    return unit;
  }

  /** @cold */
  private fail(fault: string): never {
    throwSyntaxError(`${fault} in JSON at position ${this.position - this.start}`);
  }

  /** @cold */
  private failAtToken(): never {
    const text = this.text;
    const unit = this.unitAt(this.position);
    if (unit === END_OF_TEXT) throwSyntaxError("Unexpected end of JSON input");
    if (unit === Ascii.Quote) this.fail("Unexpected string");
    if (isDecimalDigit(unit) || unit === Ascii.Minus) this.fail("Unexpected number");
    if (isListed(text, " undefined NaN Infinity [object Object] "))
      throwSyntaxError(`"${text}" is not valid JSON`);
    const index = this.position - this.start;
    const isLong = text.length > 2 * CONTEXT;
    const cutsStart = isLong && index >= CONTEXT;
    const cutsEnd = isLong && index < text.length - CONTEXT;
    const shown = substring(
      text,
      cutsStart ? index - CONTEXT : 0,
      cutsEnd ? index + CONTEXT : text.length,
    );
    const quoted = `${cutsStart ? "..." : ""}"${shown}"${cutsEnd ? "..." : ""}`;
    throwSyntaxError(`Unexpected token '${stringOfUnit(unit)}', ${quoted} is not valid JSON`);
  }
}

/** @inline */
function recentKey(base: StringCell, start: int, length: int): Key {
  const ends = flatUnitAt(base, start) * 31 + flatUnitAt(base, start + length - 1) * 7;
  const bucket =
    (ends + flatUnitAt(base, start + (length >> 1)) * 3 + length * 61) & (recentKeys.length - 1);
  const known = recentKeys[bucket];
  if (known instanceof Latin1String && known.length === length) {
    let same = 0;
    while (same < length && known[same] === flatUnitAt(base, start + same)) same++;
    if (same === length) return reinterpret<Key>(known);
  }
  const key = keyOfString(copyOfUnits(base, start, length));
  recentKeys[bucket] = key;
  return key;
}

function hasKeys(shape: Shape, pairs: ValueList, first: int, count: int): boolean {
  if (shape.count !== count) return false;
  for (let slot = 0; slot < count; slot++) {
    if (shape.table.keyAt(slot) !== pairs[first + 2 * slot]) return false;
  }
  return true;
}

function objectOfPairs(pairs: ValueList, first: int, count: int): JSObject {
  const ends =
    keyHash(reinterpret<Key>(pairs[first])) +
    3 * keyHash(reinterpret<Key>(pairs[first + 2 * count - 2]));
  const bucket = (ends + count) & (recentShapes.length - 1);
  const known = recentShapes[bucket];
  if (known instanceof Shape && hasKeys(known, pairs, first, count)) {
    const object = new JSObject(known);
    for (let slot = 0; slot < count; slot++) object.setSlot(slot, pairs[first + 2 * slot + 1]);
    return object;
  }
  const fitsInline = count <= MOST_INLINE_SLOTS;
  const object = fitsInline
    ? new JSObject(rootShape(OBJECT_SHAPE, ObjectPrototype, count))
    : makeObject();
  for (let index = first; index < first + 2 * count; index += 2) {
    object.create(reinterpret<Key>(pairs[index]), pairs[index + 1]);
  }
  if (fitsInline && !object.shape.has(ShapeFlag.Unique)) recentShapes[bucket] = object.shape;
  return object;
}

export function parseJson(text: string): Value {
  return new JsonParser(text).document();
}
