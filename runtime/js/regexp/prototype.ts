/** `RegExp.prototype`. */
import type { int, Value } from "../../system.ts";
import { toBoolean, toText } from "../core/convert.ts";
import { defineProperties } from "../core/declare.ts";
import { describeValue, throwIncompatibleReceiver, throwTypeError } from "../core/errors.ts";
import { JSObject } from "../core/object.ts";
import { StringBuilder } from "../core/string-builder.ts";
import { Ascii } from "../unicode/ascii.ts";
import { isLineTerminator } from "../unicode/characters.ts";
import { providePropertyTables, toPattern } from "./constructor.ts";
import { FLAG_LETTERS, PatternFlag } from "./pattern/program.ts";
import { iterateMatches, matchRegExp, searchRegExp, splitByRegExp } from "./protocols.ts";
import {
  execBuiltIn,
  execRegExp,
  isFastRegExp,
  JSRegExp,
  RegExpPrototype,
  requireRegExp,
  runRegExp,
  setLastIndex,
} from "./regexp.ts";
import { replaceMatches } from "./replace.ts";

/** @inline */
function requireObject(receiver: Value, method: string): JSObject {
  if (receiver instanceof JSObject) return receiver;
  throwIncompatibleReceiver(method, receiver);
}

function readFlag(receiver: Value, flag: PatternFlag, name: string): Value {
  if (receiver instanceof JSRegExp) return receiver.pattern.has(flag);
  if (receiver === RegExpPrototype) return undefined;
  throwNotRegExp(receiver, name);
}

/** @cold */
function throwNotRegExp(receiver: Value, name: string): never {
  const fault =
    receiver instanceof JSObject ? "non-RegExp object" : `non-object ${describeValue(receiver)}`;
  throwTypeError(`RegExp.prototype.${name} getter called on ${fault}`);
}

function flagLetters(flags: int): string {
  const letters = new StringBuilder();
  for (let bit = 0; bit < FLAG_LETTERS.length; bit++) {
    if (((flags >> bit) & 1) !== 0) letters.appendUnit(FLAG_LETTERS.charCodeAt(bit));
  }
  return letters.finish();
}

function flagIf(object: JSObject, name: string, flag: PatternFlag): int {
  return toBoolean(object.get(name, object)) ? flag : 0;
}

/** EscapeRegExpPattern. */
function escapedSource(source: string): string {
  if (source.length === 0) return "(?:)";
  const result = new StringBuilder();
  let isInClass = false;
  let isEscaped = false;
  for (let index = 0; index < source.length; index++) {
    const unit = source.charCodeAt(index);
    const needsBackslash = isLineTerminator(unit) || (unit === Ascii.Slash && !isInClass);
    if (needsBackslash && !isEscaped) result.appendUnit(Ascii.Backslash);
    if (unit === Ascii.LineFeed || unit === Ascii.Return)
      result.append(unit === Ascii.LineFeed ? "n" : "r");
    else if (isLineTerminator(unit)) result.append(unit === 0x2028 ? "u2028" : "u2029");
    else result.appendUnit(unit);
    if (!isEscaped && unit === Ascii.OpenBracket) isInClass = true;
    if (!isEscaped && unit === Ascii.CloseBracket) isInClass = false;
    isEscaped = !isEscaped && unit === Ascii.Backslash;
  }
  return result.finish();
}

/** As a literal, without running any of the program's code. */
export function describeRegExp(regExp: JSRegExp): string {
  return `/${escapedSource(regExp.pattern.source)}/${flagLetters(regExp.pattern.flags)}`;
}

defineProperties(RegExpPrototype, {
  exec(text: Value): Value {
    return execBuiltIn(requireRegExp(this, "RegExp.prototype.exec"), toText(text));
  },
  get flags(): string {
    if (isFastRegExp(this)) return flagLetters(this.pattern.flags);
    if (!(this instanceof JSObject)) throwNotRegExp(this, "flags");
    return flagLetters(
      flagIf(this, "hasIndices", PatternFlag.HasIndices) |
        flagIf(this, "global", PatternFlag.Global) |
        flagIf(this, "ignoreCase", PatternFlag.IgnoreCase) |
        flagIf(this, "multiline", PatternFlag.Multiline) |
        flagIf(this, "dotAll", PatternFlag.DotAll) |
        flagIf(this, "unicode", PatternFlag.Unicode) |
        flagIf(this, "unicodeSets", PatternFlag.UnicodeSets) |
        flagIf(this, "sticky", PatternFlag.Sticky),
    );
  },
  get hasIndices(): Value {
    return readFlag(this, PatternFlag.HasIndices, "hasIndices");
  },
  get global(): Value {
    return readFlag(this, PatternFlag.Global, "global");
  },
  get ignoreCase(): Value {
    return readFlag(this, PatternFlag.IgnoreCase, "ignoreCase");
  },
  get multiline(): Value {
    return readFlag(this, PatternFlag.Multiline, "multiline");
  },
  get dotAll(): Value {
    return readFlag(this, PatternFlag.DotAll, "dotAll");
  },
  get unicode(): Value {
    return readFlag(this, PatternFlag.Unicode, "unicode");
  },
  get unicodeSets(): Value {
    return readFlag(this, PatternFlag.UnicodeSets, "unicodeSets");
  },
  get sticky(): Value {
    return readFlag(this, PatternFlag.Sticky, "sticky");
  },
  get source(): string {
    if (this instanceof JSRegExp) return escapedSource(this.pattern.source);
    if (this === RegExpPrototype) return "(?:)";
    return throwNotRegExp(this, "source");
  },
  compile(source: Value, flags: Value): Value {
    const regExp = requireRegExp(this, "RegExp.prototype.compile");
    if (source instanceof JSRegExp && flags !== undefined) {
      throwTypeError("Cannot supply flags when constructing one RegExp from another");
    }
    providePropertyTables();
    regExp.pattern = source instanceof JSRegExp ? source.pattern : toPattern(source, flags);
    setLastIndex(regExp, 0);
    return regExp;
  },
  toString(): string {
    const regExp = requireObject(this, "RegExp.prototype.toString");
    const source = toText(regExp.get("source", regExp));
    return `/${source}/${toText(regExp.get("flags", regExp))}`;
  },
  test(subject: Value): boolean {
    const regExp = requireObject(this, "RegExp.prototype.test");
    const text = toText(subject);
    return isFastRegExp(regExp) ? runRegExp(regExp, text) : execRegExp(regExp, text) !== null;
  },
  [Symbol.match](text: Value): Value {
    return matchRegExp(requireObject(this, "RegExp.prototype.@@match"), toText(text));
  },
  [Symbol.matchAll](text: Value): Value {
    return iterateMatches(requireObject(this, "RegExp.prototype.@@matchAll"), toText(text));
  },
  [Symbol.replace](text: Value, replacement: Value): Value {
    return replaceMatches(
      requireObject(this, "RegExp.prototype.@@replace"),
      toText(text),
      replacement,
    );
  },
  [Symbol.search](text: Value): Value {
    return searchRegExp(requireObject(this, "RegExp.prototype.@@search"), toText(text));
  },
  [Symbol.split](text: Value, limit: Value): Value {
    return splitByRegExp(requireObject(this, "RegExp.prototype.@@split"), toText(text), limit);
  },
});
