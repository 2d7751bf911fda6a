/** The `String` function, and the methods that read, cut and join strings. */
import type { ValueList } from "../../heap/cell.ts";
import { type int, max, min, truncate, unsignedLess, type Value } from "../../system.ts";
import { isNotANumber } from "../core/compare.ts";
import {
  INFINITY,
  NOT_A_NUMBER,
  STRING_WRAPPER_SHAPE,
  toClampedInteger,
  toDouble,
  toInt32,
  toIntegerOrInfinity,
  toLength,
  toNumber,
  toObject,
  toRelativeIndex,
  toText,
} from "../core/convert.ts";
import { defineConstructor, defineFunction, defineProperties, type Rest } from "../core/declare.ts";
import { describeValue, throwRangeError, throwTypeError } from "../core/errors.ts";
import { asList } from "../core/list.ts";
import { shapeFromConstructor } from "../core/make.ts";
import { getIndex, lengthOf } from "../core/properties.ts";
import { GlobalObject, StringPrototype } from "../core/prototypes.ts";
import { isString, isWide, LONGEST_STRING, stringOfUnit, substring } from "../core/string.ts";
import { StringBuilder } from "../core/string-builder.ts";
import { JSSymbol } from "../core/symbol.ts";
import { JSWrapper, StringWrapper } from "../core/wrapper.ts";
import { isRegExp } from "../regexp/regexp.ts";
import { codePointIn, isSurrogate, LAST_CODE_POINT, unitCountOf } from "../unicode/characters.ts";
import { thisText } from "./receiver.ts";
import { repeatedTo } from "./repeat.ts";
import { hasTextAt, indexOfText, lastIndexOfText } from "./search.ts";
import { trimmed, trimmedEnd, trimmedStart } from "./trim.ts";

const REPLACEMENT_CHARACTER = 0xfffd;

const StringConstructor = defineConstructor("String", StringPrototype, convertToString);
const TrimStart = defineFunction("trimStart", trimStart);
const TrimEnd = defineFunction("trimEnd", trimEnd);

function convertToString(newTarget: Value, argumentCount: int, value: Value): Value {
  if (newTarget === undefined && value instanceof JSSymbol) return value.describe();
  const text = argumentCount === 0 ? "" : toText(value);
  if (newTarget === undefined) return text;
  return new StringWrapper(shapeFromConstructor(newTarget, STRING_WRAPPER_SHAPE), text);
}

function trimStart(this: Value): string {
  const text = thisText(this, "trimStart");
  return substring(text, trimmedStart(text), text.length);
}

function trimEnd(this: Value): string {
  const text = thisText(this, "trimEnd");
  return substring(text, 0, trimmedEnd(text));
}

function toCodePoint(value: Value): int {
  const number = toDouble(value);
  if (number >= 0 && number <= LAST_CODE_POINT && truncate(number) === number)
    return truncate(number);
  throwRangeError(`Invalid code point ${describeValue(value)}`);
}

function textOfCodes(first: Value, rest: ValueList, arePoints: boolean): string {
  const result = new StringBuilder();
  for (let index = -1; index < rest.length; index++) {
    const code = index < 0 ? first : rest[index];
    result.appendCodePoint(arePoints ? toCodePoint(code) : toInt32(code) & 0xffff);
  }
  return result.finish();
}

function thisString(receiver: Value, method: string): string {
  const value = receiver instanceof JSWrapper ? receiver.value : receiver;
  if (isString(value)) return value;
  throwTypeError(`String.prototype.${method} requires that 'this' be a String`);
}

/** A position within the text. @inline */
function toPosition(value: Value, text: string, ifUndefined: int): int {
  return value === undefined ? ifUndefined : min(max(toClampedInteger(value), 0), text.length);
}

/** @inline */
function toSearchText(value: Value, method: string): string {
  if (!isString(value) && isRegExp(value)) {
    throwTypeError(`First argument to String.prototype.${method} must not be a regular expression`);
  }
  return toText(value);
}

function paddingFor(text: string, wantedLength: Value, filler: Value): string {
  const missing = toLength(wantedLength) - text.length;
  if (missing <= 0) return "";
  const unit = filler === undefined ? " " : toText(filler);
  return unit.length === 0 ? "" : repeatedTo(unit, missing);
}

/** The index of the next lone surrogate, or -1. */
function findLoneSurrogate(text: string, from: int): int {
  for (let index = isWide(text) ? from : text.length; index < text.length; ) {
    const code = codePointIn(text, index);
    if (isSurrogate(code)) return index;
    index += unitCountOf(code);
  }
  return -1;
}

defineProperties(GlobalObject, { String: StringConstructor });

defineProperties(StringConstructor, {
  fromCharCode(argumentCount: int, first: Value, ...rest: Rest): string {
    if (argumentCount === 1) return stringOfUnit(toInt32(first) & 0xffff);
    return argumentCount === 0 ? "" : textOfCodes(first, asList(rest), false);
  },
  fromCodePoint(argumentCount: int, first: Value, ...rest: Rest): string {
    return argumentCount === 0 ? "" : textOfCodes(first, asList(rest), true);
  },
  raw(template: Value, ...rest: Rest): string {
    const cooked = toObject(template);
    const pieces = toObject(cooked.get("raw", cooked));
    const substitutions = asList(rest);
    const count = lengthOf(pieces);
    const result = new StringBuilder();
    for (let index = 0; index < count; index++) {
      result.append(toText(getIndex(pieces, index)));
      if (index + 1 < count && index < substitutions.length)
        result.append(toText(substitutions[index]));
    }
    return result.finish();
  },
});

defineProperties(StringPrototype, {
  at(position: Value): Value {
    const text = thisText(this, "at");
    let index = toClampedInteger(position);
    if (index < 0) index += text.length;
    return unsignedLess(index, text.length) ? stringOfUnit(text.charCodeAt(index)) : undefined;
  },
  charAt(position: Value): string {
    const text = thisText(this, "charAt");
    const index = toClampedInteger(position);
    return unsignedLess(index, text.length) ? stringOfUnit(text.charCodeAt(index)) : "";
  },
  charCodeAt(position: Value): Value {
    const text = thisText(this, "charCodeAt");
    const index = toClampedInteger(position);
    if (unsignedLess(index, text.length)) return text.charCodeAt(index);
    return NOT_A_NUMBER;
  },
  codePointAt(position: Value): Value {
    const text = thisText(this, "codePointAt");
    const index = toClampedInteger(position);
    return unsignedLess(index, text.length) ? codePointIn(text, index) : undefined;
  },
  /** @length 1 */
  concat(...rest: Rest): string {
    let text = thisText(this, "concat");
    for (const piece of asList(rest)) text += toText(piece);
    return text;
  },
  endsWith(search: Value, end?: Value): boolean {
    const text = thisText(this, "endsWith");
    const wanted = toSearchText(search, "endsWith");
    return hasTextAt(text, toPosition(end, text, text.length) - wanted.length, wanted);
  },
  includes(search: Value, start?: Value): boolean {
    const text = thisText(this, "includes");
    const wanted = toSearchText(search, "includes");
    return indexOfText(text, wanted, toPosition(start, text, 0)) >= 0;
  },
  indexOf(search: Value, start?: Value): int {
    const text = thisText(this, "indexOf");
    const wanted = toText(search);
    return indexOfText(text, wanted, toPosition(start, text, 0));
  },
  isWellFormed(): boolean {
    return findLoneSurrogate(thisText(this, "isWellFormed"), 0) < 0;
  },
  lastIndexOf(search: Value, start?: Value): int {
    const text = thisText(this, "lastIndexOf");
    const wanted = toText(search);
    const position = toNumber(start);
    return lastIndexOfText(
      text,
      wanted,
      isNotANumber(position) ? text.length : toPosition(position, text, 0),
    );
  },
  padEnd(length: Value, filler?: Value): string {
    const text = thisText(this, "padEnd");
    return text + paddingFor(text, length, filler);
  },
  padStart(length: Value, filler?: Value): string {
    const text = thisText(this, "padStart");
    return paddingFor(text, length, filler) + text;
  },
  repeat(times: Value): string {
    const text = thisText(this, "repeat");
    const count = toIntegerOrInfinity(times);
    if (count < 0 || count === INFINITY)
      throwRangeError(`Invalid count value: ${describeValue(times)}`);
    return repeatedTo(text, truncate(min(count * text.length, LONGEST_STRING + 1.0)));
  },
  slice(start: Value, end: Value): string {
    const text = thisText(this, "slice");
    const from = toRelativeIndex(start, text.length, 0);
    return substring(text, from, toRelativeIndex(end, text.length, text.length));
  },
  substr(start: Value, length: Value): string {
    const text = thisText(this, "substr");
    const from = toRelativeIndex(start, text.length, 0);
    return substring(text, from, min(from + toPosition(length, text, text.length), text.length));
  },
  substring(start: Value, end: Value): string {
    const text = thisText(this, "substring");
    const from = toPosition(start, text, 0);
    const to = toPosition(end, text, text.length);
    return substring(text, min(from, to), max(from, to));
  },
  startsWith(search: Value, start?: Value): boolean {
    const text = thisText(this, "startsWith");
    const wanted = toSearchText(search, "startsWith");
    return hasTextAt(text, toPosition(start, text, 0), wanted);
  },
  toString(): string {
    return thisString(this, "toString");
  },
  toWellFormed(): string {
    const text = thisText(this, "toWellFormed");
    const result = new StringBuilder();
    let copied = 0;
    for (let lone = findLoneSurrogate(text, 0); lone >= 0; lone = findLoneSurrogate(text, copied)) {
      result.appendRange(text, copied, lone);
      result.appendUnit(REPLACEMENT_CHARACTER);
      copied = lone + 1;
    }
    return result.finish() + substring(text, copied, text.length);
  },
  trim(): string {
    return trimmed(thisText(this, "trim"));
  },
  trimStart: TrimStart,
  trimLeft: TrimStart,
  trimEnd: TrimEnd,
  trimRight: TrimEnd,
  valueOf(): string {
    return thisString(this, "valueOf");
  },
});
