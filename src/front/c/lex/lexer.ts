/**
 * Splits logical text into preprocessing tokens. The current token lives in the lexer's own
 * fields, so lexing allocates nothing. Keywords are still identifiers here.
 */
import type { Diagnostics } from "../../../source/diagnostics.ts";
import { QuernError } from "../../../source/error.ts";
import type { Position } from "../../../source/source-map.ts";
import { decodeText } from "../../../source/text.ts";
import { type Dialect, hasFeatureOf } from "../dialect.ts";
import { Byte, foldCase, isDigit } from "./bytes.ts";
import type { LogicalText } from "./logical-text.ts";
import { hashByte, type NameId, NameTable } from "./names.ts";
import { PUNCTUATORS, TokenKind } from "./token-kind.ts";

/** What stands before a token. */
export enum Spacing {
  None = 0,
  Space = 1,
  LineStart = 2,
  Any = 3,
}

const UNIVERSAL_NAME = /\\u[0-9a-fA-F]{4}|\\U000[0-9a-fA-F]{5}/g;

/** What all the lexers of one translation unit share. */
export class Lexicon {
  /** Starts with the punctuators, so that their spellings follow from their kinds. */
  readonly names = new NameTable();
  /** 1 for each ASCII byte that may continue an identifier. */
  readonly wordBytes = new Uint8Array(256);

  constructor(
    readonly dialect: Dialect,
    readonly isAssembly: boolean,
    readonly diagnostics: Diagnostics,
  ) {
    for (const spelling of PUNCTUATORS) this.names.intern(spelling);
    this.wordBytes.fill(1, Byte.Zero, Byte.Nine + 1);
    this.wordBytes.fill(1, Byte.LowerA, Byte.LowerZ + 1);
    this.wordBytes.fill(1, Byte.LowerA - 0x20, Byte.LowerZ - 0x20 + 1);
    this.wordBytes[Byte.Underscore] = 1;
    // In assembly `$NAME` is an immediate, and NAME may be a macro.
    this.wordBytes[Byte.Dollar] = isAssembly ? 0 : 1;
  }
}

export type CommentListener = (text: Uint8Array, position: Position) => void;

export class Lexer {
  name: NameId = 0;
  position: Position = 0;
  spacing: Spacing = Spacing.None;
  /** Where the current token starts in the logical text. */
  tokenOffset = 0;
  /** Where the next token is looked for. */
  offset = 0;
  /** While set, a newline is an `End` token and is not passed. */
  inDirective = false;
  comments: CommentListener | undefined = undefined;

  private readonly bytes: Uint8Array;
  private readonly names: NameTable;
  private readonly wordBytes: Uint8Array;
  // Offsets in [cutStart, cutEnd) have the position `positionBias + offset`.
  private cutIndex = 0;
  private cutStart = 0;
  private cutEnd = 0;
  private positionBias = 0;

  constructor(
    private readonly lexicon: Lexicon,
    readonly text: LogicalText,
    readonly start: Position,
  ) {
    this.bytes = text.bytes;
    this.names = lexicon.names;
    this.wordBytes = lexicon.wordBytes;
  }

  next(): TokenKind {
    const bytes = this.bytes;
    let at = this.offset;
    let spacing = at === 0 ? Spacing.LineStart : Spacing.None;
    let byte = bytes[at];
    for (; byte <= Byte.Space || byte === Byte.Slash; byte = bytes[at]) {
      if (byte === Byte.Space) {
        at++;
      } else if (byte === Byte.Newline) {
        if (this.inDirective) break;
        spacing |= Spacing.LineStart;
        at++;
      } else if (byte === Byte.Slash) {
        const end = this.skipComment(at);
        if (end === at) break;
        if (this.comments !== undefined && !this.inDirective)
          this.comments(bytes.subarray(at, end), this.positionAt(at));
        at = end;
      } else if ((byte >= Byte.Tab && byte <= Byte.Return) || (byte === 0 && at < this.text.end)) {
        at++;
      } else {
        break;
      }
      spacing |= Spacing.Space;
    }
    this.spacing = spacing;
    this.tokenOffset = at;
    this.position = this.positionAt(at);

    const wordBytes = this.wordBytes;
    if (wordBytes[byte] === 0) return this.scanSymbol(at, byte);
    if (isDigit(byte)) return this.scanNumber(at);
    const start = at;
    let hash = 0;
    do {
      hash = hashByte(hash, byte);
      byte = bytes[++at];
    } while (wordBytes[byte] !== 0);
    if (byte === Byte.DoubleQuote || byte === Byte.Quote) {
      if (this.isLiteralPrefix(start, at)) return this.scanLiteral(start, at);
    } else if (byte >= Byte.FirstNonAscii || byte === Byte.Backslash) {
      return this.scanExtendedWord(start);
    }
    this.offset = at;
    this.name = this.names.internHashed(bytes, start, at, hash);
    return TokenKind.Identifier;
  }

  /** Whether `(` is the next token. Nothing is consumed. */
  nextIsLeftParen(): boolean {
    return this.bytes[this.nextTokenOffset()] === Byte.LeftParen;
  }

  /** Where the next token starts, or the end of the text. */
  nextTokenOffset(): number {
    const bytes = this.bytes;
    let at = this.skipBlanks(this.offset);
    while (bytes[at] === Byte.Newline && !this.inDirective) at = this.skipBlanks(at + 1);
    return at;
  }

  /** Reads `<name>` or `"name"`, in which nothing is a comment or an escape, if one is next. */
  headerName(): string | undefined {
    const bytes = this.bytes;
    const start = this.skipBlanks(this.offset);
    if (bytes[start] !== Byte.Less && bytes[start] !== Byte.DoubleQuote) return undefined;
    const closer = bytes[start] === Byte.Less ? Byte.Greater : Byte.DoubleQuote;
    let at = start + 1;
    while (bytes[at] !== closer) if (bytes[at++] === Byte.Newline) return undefined;
    this.position = this.positionAt(start);
    this.offset = at + 1;
    return this.names.text(this.names.internBytes(bytes, start, at + 1));
  }

  /** Moves to the newline that ends the current line, without making tokens. */
  skipLine(): void {
    const bytes = this.bytes;
    let at = this.offset;
    for (let byte = bytes[at]; byte !== Byte.Newline; byte = bytes[at]) {
      if (byte > Byte.Slash) at++;
      else if (byte === Byte.Slash) at = Math.max(this.skipComment(at), at + 1);
      else if (byte !== Byte.DoubleQuote && byte !== Byte.Quote) at++;
      else if (this.isDigitSeparator(at)) at++;
      else at = Math.abs(this.literalEnd(at));
    }
    this.offset = at;
  }

  /** Moves past the `#` of the next directive. Returns false at the end of the text. */
  skipToDirective(): boolean {
    const bytes = this.bytes;
    for (;;) {
      this.skipLine();
      const at = this.skipBlanks(this.offset + 1);
      this.offset = at;
      if (at >= this.text.end) return false;
      if (bytes[at] === Byte.Hash || (bytes[at] === Byte.Percent && bytes[at + 1] === Byte.Colon)) {
        if (this.next() === TokenKind.Hash) return true;
      }
    }
  }

  positionAt(offset: number): Position {
    if (offset >= this.cutEnd || offset < this.cutStart) this.findCut(offset);
    return this.positionBias + offset;
  }

  private findCut(offset: number): void {
    const { cuts, removed } = this.text;
    let low = offset < this.cutStart ? 0 : this.cutIndex;
    let high = cuts.length - 1;
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (cuts[middle] <= offset) low = middle;
      else high = middle;
    }
    this.cutIndex = low;
    this.cutStart = cuts[low];
    this.cutEnd = cuts[low + 1];
    this.positionBias = this.start + removed[low];
  }

  /** Skips blanks and comments, but no newline outside a comment. */
  private skipBlanks(from: number): number {
    const bytes = this.bytes;
    let at = from;
    for (;;) {
      const byte = bytes[at];
      if (byte === Byte.Slash) {
        const end = this.skipComment(at);
        if (end === at) return at;
        at = end;
      } else if (byte === Byte.Space || (byte >= Byte.Tab && byte <= Byte.Return)) {
        if (byte === Byte.Newline) return at;
        at++;
      } else {
        return at;
      }
    }
  }

  /** Returns the end of the comment that starts at a slash, or `slash` itself if none does. */
  private skipComment(slash: number): number {
    const bytes = this.bytes;
    let at = slash + 2;
    if (bytes[slash + 1] === Byte.Star) {
      const last = this.text.end - 1;
      // Only every second byte need be looked at to find a pair.
      for (; at < last; at += 2) {
        const byte = bytes[at];
        if (byte > Byte.Slash) continue;
        if (byte === Byte.Slash && bytes[at - 1] === Byte.Star && at > slash + 2) return at + 1;
        if (byte === Byte.Star && bytes[at + 1] === Byte.Slash) return at + 2;
      }
      throw new QuernError("unterminated comment", this.positionAt(slash));
    }
    if (bytes[slash + 1] !== Byte.Slash) return slash;
    // In ISO C89 `a //* comment */ b` divides.
    if (bytes[at] === Byte.Star && !hasFeatureOf(this.lexicon.dialect, 1999)) return slash;
    while (bytes[at] !== Byte.Newline) at++;
    return at;
  }

  private finish(kind: TokenKind, start: number, end: number): TokenKind {
    this.offset = end;
    this.name = this.names.internBytes(this.bytes, start, end);
    return kind;
  }

  private isDigitSeparator(at: number): boolean {
    const { bytes, wordBytes } = this;
    if (this.lexicon.dialect.year < 2023 || bytes[at] !== Byte.Quote) return false;
    let start = at;
    while (start > 0 && wordBytes[bytes[start - 1]] !== 0) start--;
    const followsNumber = isDigit(bytes[start]) || bytes[start - 1] === Byte.Quote;
    return followsNumber && start < at && wordBytes[bytes[at + 1]] !== 0;
  }

  private scanNumber(start: number): TokenKind {
    const { bytes, wordBytes } = this;
    let at = start + 1;
    for (; ; at++) {
      const byte = bytes[at];
      if (wordBytes[byte] !== 0 || byte === Byte.Dot) continue;
      if (byte === Byte.Plus || byte === Byte.Minus) {
        const previous = foldCase(bytes[at - 1]);
        const isHexExponent = previous === Byte.LowerP && hasFeatureOf(this.lexicon.dialect, 1999);
        if (previous !== Byte.LowerE && !isHexExponent) break;
      } else if (byte !== Byte.Quote || !this.isDigitSeparator(at)) {
        break;
      }
    }
    return this.finish(TokenKind.Number, start, at);
  }

  private isLiteralPrefix(start: number, quote: number): boolean {
    const { bytes, lexicon } = this;
    const first = bytes[start];
    if (quote === start + 1 && first === Byte.UpperL) return true;
    const { year, gnu } = lexicon.dialect;
    if (year < (gnu ? 1999 : 2011)) return false;
    if (quote === start + 1) return foldCase(first) === Byte.LowerU;
    if (quote !== start + 2 || first !== Byte.LowerU || bytes[start + 1] !== Byte.Eight)
      return false;
    return bytes[quote] === Byte.DoubleQuote || year >= 2023;
  }

  /** The offset after the closing quote, or minus that of the newline that came first. */
  private literalEnd(quote: number): number {
    const bytes = this.bytes;
    const closer = bytes[quote];
    for (let at = quote + 1; ; at++) {
      const byte = bytes[at];
      if (byte === closer) return at + 1;
      if (byte === Byte.Newline) return -at;
      if (byte === Byte.Backslash && bytes[at + 1] !== Byte.Newline) at++;
    }
  }

  private scanLiteral(start: number, quote: number): TokenKind {
    const end = this.literalEnd(quote);
    if (end < 0) return this.finish(TokenKind.Stray, start, -end);
    const kind = this.bytes[quote] === Byte.Quote ? TokenKind.Character : TokenKind.String;
    return this.finish(kind, start, end);
  }

  /** An identifier with UTF-8 or `\u` characters in it. Both forms get the UTF-8 spelling. */
  private scanExtendedWord(start: number): TokenKind {
    const { bytes, wordBytes } = this;
    let at = start;
    for (; ; at++) {
      const byte = bytes[at];
      if (byte === Byte.Backslash) {
        if (decodeText(bytes.subarray(at, at + 10)).search(UNIVERSAL_NAME) !== 0) break;
      } else if (wordBytes[byte] === 0 && byte < Byte.FirstNonAscii) {
        break;
      }
    }
    if (at === start) return this.finish(TokenKind.Stray, start, start + 1);
    const word = decodeText(bytes.subarray(start, at)).replace(UNIVERSAL_NAME, (name) =>
      String.fromCodePoint(Number.parseInt(name.slice(2), 16)),
    );
    // Bytes that are not UTF-8, and the spaces and quotes that word processors put in.
    if (/[\ufffd\u00a0\u2000-\u200a\u2010-\u2029]/.test(word)) {
      return this.finish(TokenKind.Stray, start, at);
    }
    this.offset = at;
    this.name = this.names.intern(word);
    return TokenKind.Identifier;
  }

  private punctuator(kind: TokenKind, end: number): TokenKind {
    this.offset = end;
    this.name = punctuatorName(kind);
    return kind;
  }

  /** Chooses between an operator, which ends at `end`, and its form with `=` after it. */
  private operator(plain: TokenKind, withEqual: TokenKind, end: number): TokenKind {
    if (this.bytes[end] === Byte.Equal) return this.punctuator(withEqual, end + 1);
    return this.punctuator(plain, end);
  }

  private scanSymbol(at: number, byte: number): TokenKind {
    const second = this.bytes[at + 1];
    switch (byte) {
      case Byte.LeftParen:
        return this.punctuator(TokenKind.LeftParen, at + 1);
      case Byte.RightParen:
        return this.punctuator(TokenKind.RightParen, at + 1);
      case Byte.Comma:
        return this.punctuator(TokenKind.Comma, at + 1);
      case Byte.Semicolon:
        return this.punctuator(TokenKind.Semicolon, at + 1);
      case Byte.LeftBracket:
        return this.punctuator(TokenKind.LeftBracket, at + 1);
      case Byte.RightBracket:
        return this.punctuator(TokenKind.RightBracket, at + 1);
      case Byte.LeftBrace:
        return this.punctuator(TokenKind.LeftBrace, at + 1);
      case Byte.RightBrace:
        return this.punctuator(TokenKind.RightBrace, at + 1);
      case Byte.Tilde:
        return this.punctuator(TokenKind.Tilde, at + 1);
      case Byte.Question:
        return this.punctuator(TokenKind.Question, at + 1);
      case Byte.Star:
        return this.operator(TokenKind.Star, TokenKind.StarAssign, at + 1);
      case Byte.Slash:
        return this.operator(TokenKind.Slash, TokenKind.SlashAssign, at + 1);
      case Byte.Caret:
        return this.operator(TokenKind.Caret, TokenKind.CaretAssign, at + 1);
      case Byte.Bang:
        return this.operator(TokenKind.Bang, TokenKind.BangEqual, at + 1);
      case Byte.Equal:
        return this.operator(TokenKind.Assign, TokenKind.EqualEqual, at + 1);
      case Byte.Plus:
        if (second === byte) return this.punctuator(TokenKind.PlusPlus, at + 2);
        return this.operator(TokenKind.Plus, TokenKind.PlusAssign, at + 1);
      case Byte.Minus:
        if (second === Byte.Greater) return this.punctuator(TokenKind.Arrow, at + 2);
        if (second === byte) return this.punctuator(TokenKind.MinusMinus, at + 2);
        return this.operator(TokenKind.Minus, TokenKind.MinusAssign, at + 1);
      case Byte.Ampersand:
        if (second === byte) return this.punctuator(TokenKind.AmpersandAmpersand, at + 2);
        return this.operator(TokenKind.Ampersand, TokenKind.AmpersandAssign, at + 1);
      case Byte.Pipe:
        if (second === byte) return this.punctuator(TokenKind.PipePipe, at + 2);
        return this.operator(TokenKind.Pipe, TokenKind.PipeAssign, at + 1);
      case Byte.Less:
        if (second === byte) {
          return this.operator(TokenKind.ShiftLeft, TokenKind.ShiftLeftAssign, at + 2);
        }
        if (second === Byte.Colon) return this.finish(TokenKind.LeftBracket, at, at + 2);
        if (second === Byte.Percent) return this.finish(TokenKind.LeftBrace, at, at + 2);
        return this.operator(TokenKind.Less, TokenKind.LessEqual, at + 1);
      case Byte.Greater:
        if (second === byte) {
          return this.operator(TokenKind.ShiftRight, TokenKind.ShiftRightAssign, at + 2);
        }
        return this.operator(TokenKind.Greater, TokenKind.GreaterEqual, at + 1);
      case Byte.Colon:
        if (second === Byte.Greater) return this.finish(TokenKind.RightBracket, at, at + 2);
        return this.punctuator(TokenKind.Colon, at + 1);
      case Byte.Percent:
        if (second === Byte.Greater) return this.finish(TokenKind.RightBrace, at, at + 2);
        if (second === Byte.Colon) return this.scanHashDigraph(at);
        return this.operator(TokenKind.Percent, TokenKind.PercentAssign, at + 1);
      case Byte.Hash:
        if (second === byte) return this.punctuator(TokenKind.HashHash, at + 2);
        return this.punctuator(TokenKind.Hash, at + 1);
      case Byte.Dot:
        if (isDigit(second)) return this.scanNumber(at);
        if (second === byte && this.bytes[at + 2] === byte) {
          return this.punctuator(TokenKind.Ellipsis, at + 3);
        }
        return this.punctuator(TokenKind.Dot, at + 1);
      case Byte.DoubleQuote:
      case Byte.Quote:
        return this.scanLiteral(at, at);
      case Byte.Newline:
      case 0:
        this.offset = at;
        this.name = 0;
        return TokenKind.End;
      default:
        if (byte >= Byte.FirstNonAscii || byte === Byte.Backslash) return this.scanExtendedWord(at);
        return this.finish(TokenKind.Stray, at, at + 1);
    }
  }

  private scanHashDigraph(at: number): TokenKind {
    const isDouble = this.bytes[at + 2] === Byte.Percent && this.bytes[at + 3] === Byte.Colon;
    if (isDouble) return this.finish(TokenKind.HashHash, at, at + 4);
    return this.finish(TokenKind.Hash, at, at + 2);
  }
}

function punctuatorName(kind: TokenKind): NameId {
  return kind - TokenKind.LeftParen + 1;
}
