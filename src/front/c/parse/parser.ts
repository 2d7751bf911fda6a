/**
 * The cursor over the tokens, and recovery from syntax errors. A rule that meets one reports it and
 * throws; the nearest list of declarations, members or statements skips the item and goes on.
 */

import { QuernError } from "../../../source/error.ts";
import type { BuiltinFunction } from "../builtins.ts";
import type { Checker } from "../check/checker.ts";
import type { Declarer } from "../check/declarations.ts";
import type { BinaryOperator } from "../check/operators.ts";
import type { NameId, NameTable } from "../lex/names.ts";
import { spellKind, TokenKind } from "../lex/token-kind.ts";
import type { TokenList } from "../lex/tokens.ts";
import type { Global } from "../tree/declarations.ts";
import type { Expr } from "../tree/expressions.ts";
import { mayWarnOfOperators } from "../warn/operators.ts";

/** How deeply expressions, statements, declarators and initialisers may nest, all told. */
const NESTING_LIMIT = 10000;

/** Unwinds to a point of recovery. The error has already been reported. */
class SyntaxFailure extends Error {}

/** How the REPL has its say in declarations at file scope. */
export interface FileScopeListener {
  /** Comes before the name is declared. */
  prepare(declarer: Declarer, isDefinition: boolean): void;
  /** Returns whether it has declared the variable, and read its initialiser. */
  initialize(declarer: Declarer, given: Expr | null): boolean;
}

export class Parser {
  index = 0;
  nesting = 0;
  listener: FileScopeListener | null = null;
  /** The outermost operator of the binary expression that was read last, if it had one. */
  lastOperator: BinaryOperator | null = null;
  readonly warnsOfOperators: boolean;
  readonly names: NameTable;
  /** `_BitInt` is the one keyword that arrives as an identifier. */
  readonly bitIntName: NameId;
  /** Equal string literals are one object. */
  readonly strings = new Map<NameId, Global>();
  readonly builtins = new Map<NameId, BuiltinFunction | undefined>();
  /** What `#pragma pack(push)` has saved. */
  readonly savedPacks: { readonly name: string; readonly value: number }[] = [];

  private readonly kinds: Uint8Array;
  private readonly spellings: Int32Array;
  private readonly positions: Int32Array;
  private lastErrorIndex = -1;

  constructor(
    tokens: TokenList,
    readonly checker: Checker,
    /** Reads what it can of the rest of an item that failed. */
    private readonly salvage: ((parser: Parser, end: number) => void) | null,
  ) {
    this.warnsOfOperators = mayWarnOfOperators(checker);
    this.names = tokens.names;
    this.bitIntName = tokens.names.intern("_BitInt");
    this.kinds = tokens.kinds;
    this.spellings = tokens.spellings;
    this.positions = tokens.positions;
  }

  kind(): TokenKind {
    return this.kinds[this.index];
  }

  peek(ahead: number): TokenKind {
    return this.kinds[this.index + ahead];
  }

  at(kind: TokenKind): boolean {
    return this.kinds[this.index] === kind;
  }

  spelling(ahead = 0): NameId {
    return this.spellings[this.index + ahead];
  }

  text(): string {
    return this.names.text(this.spellings[this.index]);
  }

  position(): number {
    return this.positions[this.index];
  }

  /** Moves past a token that is not the end, and returns its position. */
  advance(): number {
    return this.positions[this.index++];
  }

  accept(kind: TokenKind): boolean {
    if (this.kinds[this.index] !== kind) return false;
    this.index++;
    return true;
  }

  expect(kind: TokenKind): number {
    if (this.kinds[this.index] !== kind) this.failExpecting(kind);
    return this.positions[this.index++];
  }

  /** Expects the bracket that closes the one at `opening`. */
  close(kind: TokenKind, opening: number): number {
    if (this.kinds[this.index] === kind) return this.positions[this.index++];
    if (this.report(this.position(), `expected '${spellKind(kind)}'`)) {
      this.checker.diagnostics.note(opening, `to match this '${spellKind(kind - 1)}'`);
    }
    throw new SyntaxFailure();
  }

  expectIdentifier(): NameId {
    if (!this.at(TokenKind.Identifier)) this.fail("expected identifier");
    return this.spellings[this.index++];
  }

  /** A semicolon that is missing at the end of a line is reported, and taken as read. */
  expectSemicolon(after: string): void {
    if (this.accept(TokenKind.Semicolon)) return;
    const { sources } = this.checker.diagnostics;
    const previous = this.positions[this.index - 1];
    const isWritten = sources.expansionAt(previous) === undefined;
    const name = this.spellings[this.index - 1];
    const end = isWritten ? previous + this.names.end(name) - this.names.start(name) : previous;
    this.report(end, `expected ';' after ${after}`);
    const endsLine = sources.locate(previous).line !== sources.locate(this.position()).line;
    if (!endsLine && !this.at(TokenKind.RightBrace)) throw new SyntaxFailure();
  }

  fail(message: string, position = this.position()): never {
    this.report(position, message);
    throw new SyntaxFailure();
  }

  /** Gives up on a construct whose error has been reported. */
  abandon(): never {
    throw new SyntaxFailure();
  }

  enter(): void {
    if (++this.nesting <= NESTING_LIMIT) return;
    const message = `code is nested too deeply (the limit is ${NESTING_LIMIT} levels)`;
    throw new QuernError(message, this.position());
  }

  leave(): void {
    this.nesting--;
  }

  /** Skips the rest of a parenthesised list, whose `(` has been read, up to its `)`. */
  skipToClosingParen(): void {
    for (let open = 0; open > 0 || !this.at(TokenKind.RightParen); this.index++) {
      if (this.at(TokenKind.End)) this.failExpecting(TokenKind.RightParen);
      if (this.at(TokenKind.LeftParen)) open++;
      else if (this.at(TokenKind.RightParen)) open--;
    }
  }

  /**
   * Reads the items of a list up to `end`, which is left unread. After a syntax error it restores
   * the state and skips the item. Returns whether every item was read.
   */
  readItems<List>(
    end: TokenKind,
    list: List,
    readItem: (parser: Parser, list: List) => void,
  ): boolean {
    const restore = this.saveState();
    const { body } = this.checker;
    let isWhole = true;
    while (!this.at(end) && !this.at(TokenKind.End)) {
      const start = this.index;
      const enclosing = body?.enclosing;
      try {
        readItem(this, list);
      } catch (failure) {
        if (!(failure instanceof SyntaxFailure)) throw failure;
        isWhole = false;
        this.skipItem(start);
        restore();
        if (body !== null && enclosing !== undefined) body.recover(enclosing);
      }
    }
    this.noteIfAtEnd();
    return isWhole;
  }

  /** Reads something that may have a syntax error, after which all but the place is restored. */
  attempt(read: (parser: Parser) => void): void {
    const restore = this.saveState();
    try {
      read(this);
    } catch (failure) {
      if (!(failure instanceof SyntaxFailure)) throw failure;
      this.noteIfAtEnd();
      restore();
    }
  }

  private noteIfAtEnd(): void {
    if (this.at(TokenKind.End)) this.checker.observer?.end?.(this.checker);
  }

  /** Gives the function that brings back the present state of checking. */
  private saveState(): () => void {
    const { checker, nesting } = this;
    const { depth, body, locals, sizeEffects, isInPrototype, isInStaticInitializer } = checker;
    const { unevaluatedDepth } = checker;
    const effectCount = sizeEffects.length;
    return () => {
      this.nesting = nesting;
      checker.closeScopesTo(depth);
      checker.body = body;
      checker.locals = locals;
      sizeEffects.length = effectCount;
      checker.isInPrototype = isInPrototype;
      checker.isInStaticInitializer = isInStaticInitializer;
      checker.unevaluatedDepth = unevaluatedDepth;
    };
  }

  private failExpecting(kind: TokenKind): never {
    return this.fail(`expected '${spellKind(kind)}'`);
  }

  /** Each token gets at most one syntax error. */
  private report(position: number, message: string): boolean {
    if (this.index === this.lastErrorIndex) return false;
    this.lastErrorIndex = this.index;
    this.checker.error(position, message);
    return true;
  }

  /** Whether the `{` here opens a block, rather than a list that more of the item follows. */
  private opensBlock(): boolean {
    const previous = this.peek(-1);
    return (
      previous === TokenKind.RightParen ||
      previous === TokenKind.Else ||
      previous === TokenKind.Semicolon
    );
  }

  /** Moves past the rest of the item that begins at `start`, and has just failed. */
  private skipItem(start: number): void {
    const failed = this.index;
    this.findEndOfItem(start, failed);
    if (this.salvage === null) return;
    const end = this.index;
    this.index = failed;
    this.salvage(this, end);
    this.index = end;
    this.noteIfAtEnd();
  }

  /** A declaration or a statement ends with its braces or its `;`. */
  private findEndOfItem(start: number, failed: number): void {
    let braces = 0;
    let isBlock = false;
    // The parentheses that are open in the header of a `for`, whose semicolons end nothing.
    let headerParens = 0;
    for (this.index = start; !this.at(TokenKind.End); ) {
      const kind = this.kind();
      let ends = false;
      if (kind === TokenKind.LeftBrace && braces++ === 0) {
        isBlock = this.index === start || this.opensBlock();
        headerParens = 0;
      } else if (kind === TokenKind.RightBrace) {
        if (braces === 0 && this.index > start) return;
        ends = --braces < 0 || (braces === 0 && isBlock);
      } else if (kind === TokenKind.LeftParen) {
        if (headerParens > 0 || (braces === 0 && this.peek(-1) === TokenKind.For)) headerParens++;
      } else if (kind === TokenKind.RightParen) {
        if (headerParens > 0) headerParens--;
      } else if (kind === TokenKind.Semicolon || kind === TokenKind.PragmaEnd) {
        ends = braces === 0 && headerParens === 0;
      }
      this.index++;
      if (ends && this.index >= failed && !this.at(TokenKind.Else)) return;
    }
    this.lastErrorIndex = this.index;
  }
}
