/** Makes the new tokens that `#` and `##` call for. */
import { Byte } from "../lex/bytes.ts";
import { Lexer, type Lexicon, Spacing } from "../lex/lexer.ts";
import { TEXT_PADDING, uncutText } from "../lex/logical-text.ts";
import type { NameId } from "../lex/names.ts";
import { TokenKind } from "../lex/token-kind.ts";
import type { TokenStack } from "./token-stack.ts";

export class Speller {
  /** The spelling that the last `paste` made. */
  pasted: NameId = 0;
  /** How many bytes the last call made. */
  length = 0;
  private bytes = new Uint8Array(256);

  constructor(private readonly lexicon: Lexicon) {}

  /** The string literal that spells the tokens in [start, end). */
  stringify(tokens: TokenStack, start: number, end: number): NameId {
    this.length = 0;
    this.bytes[this.length++] = Byte.DoubleQuote;
    for (let index = start; index < end; index++) {
      const kind = tokens.kind(index);
      if (index > start && (tokens.flags(index) & Spacing.Any) !== 0) {
        this.bytes[this.length++] = Byte.Space;
      }
      this.append(tokens.name(index), kind === TokenKind.String || kind === TokenKind.Character);
    }
    // A lone backslash at the end would swallow the closing quote.
    let last = this.length;
    while (this.bytes[last - 1] === Byte.Backslash) last--;
    this.length -= (this.length - last) & 1;
    this.bytes[this.length++] = Byte.DoubleQuote;
    return this.lexicon.names.internBytes(this.bytes, 0, this.length);
  }

  /** The kind of the one token that two spellings make together, or `End` if they make none. */
  paste(left: NameId, right: NameId): TokenKind {
    const lexer = this.join(left, right);
    if (lexer === undefined) return TokenKind.End;
    const kind = lexer.next();
    this.pasted = lexer.name;
    return lexer.offset === this.length ? kind : TokenKind.End;
  }

  /** Whether the left token would no longer end where it does if the right one touched it. */
  runsOn(left: NameId, right: NameId): boolean {
    const lexer = this.join(left, right);
    if (lexer === undefined) return true;
    lexer.next();
    return lexer.name !== left;
  }

  /** A lexer over two spellings side by side, unless they open a comment. */
  private join(left: NameId, right: NameId): Lexer | undefined {
    this.length = 0;
    this.append(left, false);
    this.append(right, false);
    const { bytes, length } = this;
    const opensComment = bytes[1] === Byte.Slash || bytes[1] === Byte.Star;
    if (bytes[0] === Byte.Slash && opensComment) return undefined;
    bytes[length] = Byte.Newline;
    return new Lexer(this.lexicon, uncutText(bytes, length + 1), 0);
  }

  private append(name: NameId, isEscaped: boolean): void {
    const names = this.lexicon.names;
    const start = names.start(name);
    const end = names.end(name);
    const needed = this.length + (end - start) * 2 + TEXT_PADDING;
    if (needed > this.bytes.length) {
      const grown = new Uint8Array(needed * 2);
      grown.set(this.bytes);
      this.bytes = grown;
    }
    const bytes = this.bytes;
    for (let at = start; at < end; at++) {
      const byte = names.pool[at];
      if (isEscaped && (byte === Byte.DoubleQuote || byte === Byte.Backslash)) {
        bytes[this.length++] = Byte.Backslash;
      }
      bytes[this.length++] = byte;
    }
  }
}
