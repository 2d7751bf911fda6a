/**
 * Parses character classes and class escapes. When case is ignored, each result is closed over
 * case, so that the matcher never folds and the set operations keep it closed.
 */
import type { int } from "../../../system.ts";
import { Ascii } from "../../unicode/ascii.ts";
import { isOneOf } from "../../unicode/characters.ts";
import { WordList } from "../../unicode/word-list.ts";
import {
  CharacterSet,
  ClassValue,
  characterRange,
  characterRanges,
  foldCase,
  SetOperation,
} from "./character-set.ts";
import { PatternError, PatternFlag } from "./program.ts";
import { propertyValue } from "./properties.ts";
import { END_OF_PATTERN, type PatternScanner } from "./scanner.ts";

const SPACES =
  "\t\r  \xa0\xa0\u1680\u1680\u2000\u200a\u2028\u2029\u202f\u202f\u205f\u205f\u3000\u3000\ufeff\ufeff";

export function applyCase(scanner: PatternScanner, set: CharacterSet): CharacterSet {
  return scanner.has(PatternFlag.IgnoreCase) ? set.closeOverCase(scanner.isUnicode) : set;
}

/** CharacterClassEscape with its backslash, if one comes next. */
export function parseClassEscape(scanner: PatternScanner): ClassValue | undefined {
  if (scanner.peek() !== Ascii.Backslash) return undefined;
  const letter = scanner.peek(1);
  if (!isOneOf(letter, scanner.isUnicode ? "dDsSwWpP" : "dDsSwW")) return undefined;
  scanner.position += 2;
  const kind = letter | 32;
  if (kind === Ascii.P) return parseProperty(scanner, letter !== kind);
  let set = characterRanges(kind === Ascii.D ? "09" : kind === Ascii.S ? SPACES : "09AZ__az");
  if (kind === Ascii.W && scanner.isUnicode) set = applyCase(scanner, set);
  return new ClassValue(letter === kind ? set : set.complement());
}

function parseProperty(scanner: PatternScanner, isNegated: boolean): ClassValue {
  if (!scanner.eat(Ascii.OpenBrace)) throw new PatternError("Invalid property name");
  const start = scanner.position;
  while (!scanner.eat(Ascii.CloseBrace)) {
    if (scanner.peek() === END_OF_PATTERN) throw new PatternError("Invalid property name");
    scanner.position++;
  }
  const hasSets = scanner.has(PatternFlag.UnicodeSets);
  const value = propertyValue(
    scanner.host,
    scanner.source,
    start,
    scanner.position - 1,
    hasSets && !isNegated,
  );
  if (value === undefined) throw new PatternError("Invalid property name");
  // With `u` the complement is taken before case is ignored, and with `v` after.
  if (isNegated && !hasSets) value.characters = value.characters.complement();
  value.characters = applyCase(scanner, value.characters);
  if (isNegated && hasSets) value.characters = value.characters.complement();
  return value;
}

/** CharacterClass, after its `[`. */
export function parseClass(scanner: PatternScanner): ClassValue {
  scanner.host.checkDepth();
  const isNegated = scanner.eat(Ascii.Caret);
  const value = scanner.has(PatternFlag.UnicodeSets)
    ? parseSetExpression(scanner)
    : parseClassRanges(scanner);
  if (!isNegated) return value;
  if (value.mayHaveStrings) throw new PatternError("Negated character class may contain strings");
  return new ClassValue(value.characters.complement());
}

function parseClassCharacter(scanner: PatternScanner): int {
  if (scanner.peek() === END_OF_PATTERN) throw new PatternError("Unterminated character class");
  return scanner.eat(Ascii.Backslash) ? scanner.characterEscape(true) : scanner.character();
}

function addRange(set: CharacterSet, first: int, last: int): void {
  if (first > last) throw new PatternError("Range out of order in character class");
  set.add(first, last);
}

/** NonemptyClassRanges, and the closing bracket. */
function parseClassRanges(scanner: PatternScanner): ClassValue {
  const listed = new CharacterSet();
  const escapes = new ClassValue(new CharacterSet());
  while (!scanner.eat(Ascii.CloseBracket)) {
    const first = parseClassAtom(scanner, escapes);
    if (first >= 0) listed.add(first, first);
    if (scanner.peek(1) === Ascii.CloseBracket || !scanner.eat(Ascii.Minus)) continue;
    const last = parseClassAtom(scanner, escapes);
    if (first >= 0 && last >= 0) {
      addRange(listed, first, last);
    } else {
      if (scanner.isUnicode) throw new PatternError("Invalid character class");
      listed.add(Ascii.Minus, Ascii.Minus);
      if (last >= 0) listed.add(last, last);
    }
  }
  return new ClassValue(applyCase(scanner, listed).combine(escapes.characters, SetOperation.Union));
}

/** ClassAtom: a character, or else -1 for a class escape, which is added to `escapes`. */
function parseClassAtom(scanner: PatternScanner, escapes: ClassValue): int {
  const value = parseClassEscape(scanner);
  if (value === undefined) return parseClassCharacter(scanner);
  escapes.unite(value);
  return -1;
}

/** ClassSetExpression, and the closing bracket. */
function parseSetExpression(scanner: PatternScanner): ClassValue {
  if (scanner.eat(Ascii.CloseBracket)) return new ClassValue(new CharacterSet());
  const value = parseSetOperand(scanner, true);
  const operator = scanner.peek();
  if (isAtSetOperator(scanner)) {
    do {
      if (!scanner.eat(operator) || !scanner.eat(operator)) throw invalidSetOperation();
      if (operator === Ascii.Ampersand && scanner.peek() === operator) {
        throw new PatternError("Invalid character in character class");
      }
      value.filter(parseSetOperand(scanner, false), operator === Ascii.Ampersand);
    } while (!scanner.eat(Ascii.CloseBracket));
    return value;
  }
  while (!scanner.eat(Ascii.CloseBracket)) {
    if (isAtSetOperator(scanner)) throw invalidSetOperation();
    value.unite(parseSetOperand(scanner, true));
  }
  return value;
}

function invalidSetOperation(): PatternError {
  return new PatternError("Invalid set operation in character class");
}

function isAtSetOperator(scanner: PatternScanner): boolean {
  return isOneOf(scanner.peek(), "&-") && scanner.peek(1) === scanner.peek();
}

/** ClassSetOperand, or ClassSetRange. */
function parseSetOperand(scanner: PatternScanner, allowsRange: boolean): ClassValue {
  if (scanner.eat(Ascii.OpenBracket)) return parseClass(scanner);
  if (scanner.eatWord("\\q{")) return parseClassStrings(scanner);
  const escaped = parseClassEscape(scanner);
  if (escaped !== undefined) return escaped;
  const first = parseSetCharacter(scanner);
  const set = characterRange(first, first);
  if (allowsRange && !isAtSetOperator(scanner) && scanner.eat(Ascii.Minus)) {
    addRange(set, first, parseSetCharacter(scanner));
    if (isAtSetOperator(scanner)) throw invalidSetOperation();
  }
  return new ClassValue(applyCase(scanner, set));
}

/** ClassStringDisjunction, after its `\q{`. */
function parseClassStrings(scanner: PatternScanner): ClassValue {
  const value = new ClassValue(new CharacterSet());
  do {
    const codes = new WordList();
    while (!isOneOf(scanner.peek(), "|}")) {
      const code = parseSetCharacter(scanner);
      codes.push(scanner.has(PatternFlag.IgnoreCase) ? foldCase(code, true) : code);
    }
    value.addString(codes);
  } while (scanner.character() === Ascii.Bar);
  value.characters = applyCase(scanner, value.characters);
  return value;
}

/** ClassSetCharacter. */
function parseSetCharacter(scanner: PatternScanner): int {
  const unit = scanner.peek();
  if (unit === Ascii.Backslash && isOneOf(scanner.peek(1), "&-!#%,:;<=>@`~")) {
    scanner.position++;
    return scanner.character();
  }
  if (isOneOf(unit, "()[]{}/-|")) throw new PatternError("Invalid character in character class");
  if (unit === scanner.peek(1) && isOneOf(unit, "&!#$%*+,.:;<=>?@^`~")) throw invalidSetOperation();
  return parseClassCharacter(scanner);
}
