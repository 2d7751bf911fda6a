/** The `RegExp` function, which compiles patterns while the program runs. */
import { ValueList } from "../../heap/cell.ts";
import { type int, isLinked, itemsOf, linkedWith, type Value } from "../../system.ts";
import { toText } from "../core/convert.ts";
import { defineConstructor, defineProperties } from "../core/declare.ts";
import { Attributes } from "../core/descriptor.ts";
import { throwSyntaxError } from "../core/errors.ts";
import type { JSFunction } from "../core/function.ts";
import { memcpy } from "../core/libc.ts";
import { shapeFromConstructor } from "../core/make.ts";
import type { JSObject } from "../core/object.ts";
import { GlobalObject } from "../core/prototypes.ts";
import { asString, Latin1String, stringHash } from "../core/string.ts";
import { checkStack } from "../start/stack.ts";
import { PROPERTY_DATA, PROPERTY_NAMES } from "../unicode/tables.generated.ts";
import { compilePattern } from "./pattern/compile.ts";
import { PatternError, PatternHost, parsePatternFlags } from "./pattern/program.ts";
import { BARE_REGEXP_SHAPE, isRegExp, JSRegExp, makeRegExp, RegExpPrototype } from "./regexp.ts";
import { Pattern } from "./search.ts";

export const RegExpConstructor: JSFunction = defineConstructor(
  "RegExp",
  RegExpPrototype,
  constructRegExp,
);

/** Patterns that were compiled lately, by hash. */
const recentPatterns = new ValueList(256);

function checkNesting(): void {
  checkStack();
}

const host = new PatternHost(checkNesting, "", "");

/**
 * The tables are large, and are linked only with this function. Quern keeps it in a program that
 * names a way to compile a pattern of its own choosing (src/front/ts/regexp/patterns.ts), and a
 * program that computes keys has it through `RegExp.prototype.compile`.
 * @noinline
 */
export function providePropertyTables(): void {
  host.propertyNames = PROPERTY_NAMES;
  host.propertyData = PROPERTY_DATA;
}

/** The patterns that a profile saw, which the compiler has given machine code. */
let foretoldPatterns: ValueList<Pattern> | undefined;

export function installPatterns(patterns: ValueList<Pattern>): void {
  foretoldPatterns = patterns;
}

function patternWithFlags(source: string, flags: int, letters: string): Pattern {
  const bucket = (stringHash(source) + flags) & (recentPatterns.length - 1);
  const known = recentPatterns[bucket];
  if (known instanceof Pattern && known.flags === flags && known.source === source) return known;
  const foretold = foretoldPatterns;
  for (let index = 0; foretold !== undefined && index < foretold.length; index++) {
    if (foretold[index].flags !== flags || foretold[index].source !== source) continue;
    recentPatterns[bucket] = foretold[index];
    return foretold[index];
  }
  if (isLinked(providePropertyTables)) linkedWith(providePropertyTables, providePropertyTables)();
  try {
    const words = compilePattern(source, flags, host).words;
    const program = new Latin1String(4 * words.count);
    memcpy(itemsOf(program), itemsOf(words.items), program.length);
    const pattern = new Pattern(source, asString(program));
    recentPatterns[bucket] = pattern;
    return pattern;
  } catch (error) {
    if (!(error instanceof PatternError)) throw error;
    throwSyntaxError(`Invalid regular expression: /${source}/${letters}: ${error.message}`);
  }
}

/** The first half of RegExpInitialize. */
export function toPattern(source: Value, flags: Value): Pattern {
  const text = source === undefined ? "" : toText(source);
  const letters = flags === undefined ? "" : toText(flags);
  const parsed = parsePatternFlags(letters);
  if (parsed < 0) throwSyntaxError(`Invalid flags supplied to RegExp constructor '${letters}'`);
  return patternWithFlags(text, parsed, letters);
}

function constructRegExp(newTarget: Value, model: Value, givenFlags: Value): Value {
  const isLikeRegExp = isRegExp(model);
  const object = model as JSObject;
  if (newTarget === undefined && isLikeRegExp && givenFlags === undefined) {
    if (object.get("constructor", object) === RegExpConstructor) return model;
  }
  let source = model;
  let flags = givenFlags;
  let pattern: Pattern | undefined;
  if (model instanceof JSRegExp) {
    source = model.pattern.source;
    if (flags === undefined) pattern = model.pattern;
  } else if (isLikeRegExp) {
    source = object.get("source", object);
    if (flags === undefined) flags = object.get("flags", object);
  }
  const shape = shapeFromConstructor(newTarget, BARE_REGEXP_SHAPE);
  pattern ??= toPattern(source, flags);
  if (shape === BARE_REGEXP_SHAPE) return makeRegExp(pattern);
  const regExp = new JSRegExp(shape, pattern);
  regExp.addProperty("lastIndex", 0, Attributes.Writable);
  return regExp;
}

defineProperties(GlobalObject, { RegExp: RegExpConstructor });

defineProperties(RegExpConstructor, {
  get [Symbol.species](): Value {
    return this;
  },
});
