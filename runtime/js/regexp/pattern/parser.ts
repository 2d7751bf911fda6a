/** Parses a pattern into terms, by recursive descent, with the extensions of Annex B. */
import { Cell } from "../../../heap/cell.ts";
import type { int } from "../../../system.ts";
import { Ascii } from "../../unicode/ascii.ts";
import { isOneOf, LAST_CODE_POINT } from "../../unicode/characters.ts";
import type { WordList } from "../../unicode/word-list.ts";
import {
  type CharacterSet,
  type ClassValue,
  characterRange,
  characterRanges,
  SetOperation,
} from "./character-set.ts";
import { applyCase, parseClass, parseClassEscape } from "./classes.ts";
import { PatternError, PatternFlag, StepKind, UNBOUNDED } from "./program.ts";
import { END_OF_PATTERN, type PatternScanner } from "./scanner.ts";
import {
  AssertionTerm,
  CharacterTerm,
  GroupName,
  GroupTerm,
  ListTerm,
  LookTerm,
  ReferenceTerm,
  RepeatTerm,
  type Term,
} from "./terms.ts";

const MOST_GROUPS = 32767;

export class PatternParser extends Cell {
  /** The groups opened so far, with the whole match. */
  groupCount: int;
  /** The same for the whole pattern, since a reference may come before its group. */
  totalGroups: int;
  names: GroupName | undefined;
  hasReferences: boolean;
  /** The bounds of the quantifier last parsed. */
  minimum: int;
  maximum: int;

  constructor(readonly scanner: PatternScanner) {
    super();
    this.groupCount = 1;
    this.totalGroups = 1;
    this.names = undefined;
    this.hasReferences = false;
    this.minimum = 0;
    this.maximum = 0;
  }

  /** Pattern. */
  pattern(): Term {
    this.countGroups();
    const term = this.disjunction();
    if (this.scanner.peek() !== END_OF_PATTERN) throw new PatternError("Unmatched ')'");
    return term;
  }

  countGroups(): void {
    const scanner = this.scanner;
    let classDepth = 0;
    while (scanner.peek() !== END_OF_PATTERN) {
      const unit = scanner.character();
      if (unit === Ascii.Backslash) {
        scanner.position++;
      } else if (unit === Ascii.OpenBracket) {
        if (classDepth === 0 || scanner.has(PatternFlag.UnicodeSets)) classDepth++;
      } else if (classDepth > 0) {
        if (unit === Ascii.CloseBracket) classDepth--;
      } else if (unit === Ascii.OpenParenthesis) {
        const isNamed = scanner.eatWord("?<") && !isOneOf(scanner.peek(), "=!");
        if (isNamed) scanner.hasNamedGroups = true;
        if (isNamed || !this.followsQuestionMark()) this.totalGroups++;
      }
    }
    if (this.totalGroups > MOST_GROUPS) throw new PatternError("Too many captures");
    scanner.position = 0;
  }

  followsQuestionMark(): boolean {
    return this.scanner.peek() === Ascii.Question || this.scanner.peek(-1) === Ascii.Less;
  }

  /** The number of the group with a name, or 0. */
  groupNamed(codes: WordList): int {
    for (let name = this.names; name !== undefined; name = name.next) {
      if (name.codes.equals(codes)) return name.group;
    }
    return 0;
  }

  /** Disjunction. Neighbouring alternatives of one character become one set. */
  disjunction(): Term {
    this.scanner.host.checkDepth();
    const choice = new ListTerm(false);
    let pending = this.alternative();
    while (this.scanner.eat(Ascii.Bar)) {
      const term = this.alternative();
      if (pending instanceof CharacterTerm && term instanceof CharacterTerm) {
        pending = new CharacterTerm(pending.set.combine(term.set, SetOperation.Union));
      } else {
        choice.add(pending);
        pending = term;
      }
    }
    return choice.add(pending).simplified();
  }

  /** Alternative. */
  alternative(): Term {
    const sequence = new ListTerm(true);
    while (this.scanner.peek() !== END_OF_PATTERN && !isOneOf(this.scanner.peek(), "|)")) {
      sequence.add(this.assertion() ?? this.quantifiedAtom());
    }
    return sequence.simplified();
  }

  /** Assertion, but for a lookahead that may take a quantifier. */
  assertion(): Term | undefined {
    const scanner = this.scanner;
    const isMultiline = scanner.has(PatternFlag.Multiline);
    if (scanner.eat(Ascii.Caret)) {
      return new AssertionTerm(isMultiline ? StepKind.LineStart : StepKind.Start, 0);
    }
    if (scanner.eat(Ascii.Dollar)) {
      return new AssertionTerm(isMultiline ? StepKind.LineEnd : StepKind.End, 0);
    }
    if (scanner.eatWord("\\b")) return new AssertionTerm(StepKind.Boundary, 1);
    if (scanner.eatWord("\\B")) return new AssertionTerm(StepKind.Boundary, 0);
    if (scanner.eatWord("(?<=")) return new LookTerm(this.groupBody(), true, false);
    if (scanner.eatWord("(?<!")) return new LookTerm(this.groupBody(), true, true);
    return scanner.isUnicode ? this.lookahead() : undefined;
  }

  lookahead(): Term | undefined {
    if (this.scanner.eatWord("(?=")) return new LookTerm(this.groupBody(), false, false);
    if (this.scanner.eatWord("(?!")) return new LookTerm(this.groupBody(), false, true);
    return undefined;
  }

  groupBody(): Term {
    const body = this.disjunction();
    if (!this.scanner.eat(Ascii.CloseParenthesis)) throw new PatternError("Unterminated group");
    return body;
  }

  /** Atom Quantifier? */
  quantifiedAtom(): Term {
    const firstGroup = this.groupCount;
    const atom = this.lookahead() ?? this.atom();
    if (!this.quantifierPrefix()) return atom;
    const isGreedy = !this.scanner.eat(Ascii.Question);
    return new RepeatTerm(atom, this.minimum, this.maximum, isGreedy, firstGroup, this.groupCount);
  }

  /** QuantifierPrefix, if one comes next. */
  quantifierPrefix(): boolean {
    const scanner = this.scanner;
    const start = scanner.position;
    if (isOneOf(scanner.peek(), "*+?")) {
      const unit = scanner.character();
      this.minimum = unit === Ascii.Plus ? 1 : 0;
      this.maximum = unit === Ascii.Question ? 1 : UNBOUNDED;
      return true;
    }
    if (!scanner.eat(Ascii.OpenBrace)) return false;
    this.minimum = scanner.decimal();
    this.maximum = scanner.eat(Ascii.Comma) ? scanner.decimal() : this.minimum;
    if (this.minimum >= 0 && scanner.eat(Ascii.CloseBrace)) {
      if (this.maximum < 0) this.maximum = UNBOUNDED;
      if (this.minimum <= this.maximum) return true;
      throw new PatternError("numbers out of order in {} quantifier");
    }
    if (scanner.isUnicode) throw new PatternError("Incomplete quantifier");
    scanner.position = start;
    return false;
  }

  /** Atom. */
  atom(): Term {
    const scanner = this.scanner;
    if (this.quantifierPrefix()) throw new PatternError("Nothing to repeat");
    const escaped = parseClassEscape(scanner);
    if (escaped !== undefined) return this.classTerm(escaped);
    const code = scanner.character();
    switch (code) {
      case Ascii.Dot:
        return new CharacterTerm(this.dotSet());
      case Ascii.OpenParenthesis:
        return this.group();
      case Ascii.OpenBracket:
        return this.classTerm(parseClass(scanner));
      case Ascii.Backslash:
        return this.reference() ?? this.characterTerm(scanner.characterEscape(false));
    }
    if (scanner.isUnicode && isOneOf(code, "]}")) {
      throw new PatternError("Lone quantifier brackets");
    }
    return this.characterTerm(code);
  }

  dotSet(): CharacterSet {
    if (this.scanner.has(PatternFlag.DotAll)) return characterRange(0, LAST_CODE_POINT);
    return characterRanges("\n\n\r\r\u2028\u2029").complement();
  }

  group(): Term {
    const scanner = this.scanner;
    if (scanner.eatWord("?:")) return this.groupBody();
    const group = this.groupCount++;
    if (scanner.eatWord("?<")) this.addName(new GroupName(scanner.groupName(), group));
    else if (scanner.peek() === Ascii.Question) throw new PatternError("Invalid group");
    return new GroupTerm(group, this.groupBody());
  }

  addName(name: GroupName): void {
    if (this.groupNamed(name.codes) !== 0) throw new PatternError("Duplicate capture group name");
    let last: GroupName | undefined;
    for (let each = this.names; each !== undefined; each = each.next) last = each;
    if (last === undefined) this.names = name;
    else last.next = name;
  }

  /** DecimalEscape or `k` GroupName, if one comes next. */
  reference(): Term | undefined {
    const scanner = this.scanner;
    if (scanner.hasNamedGroups && scanner.eat(Ascii.K)) {
      if (!scanner.eat(Ascii.Less)) throw new PatternError("Invalid named reference");
      this.hasReferences = true;
      return new ReferenceTerm(0, scanner.groupName());
    }
    const start = scanner.position;
    const group = scanner.peek() === Ascii.Zero ? -1 : scanner.decimal();
    if (group > 0 && group < this.totalGroups) {
      this.hasReferences = true;
      return new ReferenceTerm(group, undefined);
    }
    if (group > 0 && scanner.isUnicode) throw new PatternError("Invalid escape");
    scanner.position = start;
    return undefined;
  }

  characterTerm(code: int): Term {
    return new CharacterTerm(applyCase(this.scanner, characterRange(code, code)));
  }

  /** A class tries its strings from the longest down, with its characters as those of length 1. */
  classTerm(value: ClassValue): Term {
    let longest = 1;
    for (let each = value.strings; each !== undefined; each = each.next) {
      if (each.codes.count > longest) longest = each.codes.count;
    }
    const choice = new ListTerm(false);
    for (let length = longest; length >= 0; length--) {
      if (length === 1) choice.add(new CharacterTerm(value.characters));
      for (let each = value.strings; each !== undefined; each = each.next) {
        if (each.codes.count === length) choice.add(this.stringTerm(each.codes));
      }
    }
    return choice.simplified();
  }

  stringTerm(codes: WordList): Term {
    const sequence = new ListTerm(true);
    for (let index = 0; index < codes.count; index++) {
      sequence.add(this.characterTerm(codes.items[index]));
    }
    return sequence;
  }
}
