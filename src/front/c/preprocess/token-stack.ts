import type { Position } from "../../../source/source-map.ts";
import { Spacing } from "../lex/lexer.ts";
import type { NameId } from "../lex/names.ts";
import type { TokenKind } from "../lex/token-kind.ts";

/** A token's flags start with its `Spacing` bits. */
export enum TokenFlag {
  /** Met inside its own macro's expansion, and so never to be expanded. */
  Painted = 4,
  // The rest occur only in macro bodies.
  /** The name is the index of a parameter. */
  Parameter = 8,
  /** `__VA_OPT__`; the name is the number of tokens that it encloses, which follow. */
  Optional = 16,
  Stringified = 32,
  /** Followed by `##`. */
  PastesRight = 64,
}

/** A token as an object, for the paths that are not hot. */
export interface Token {
  readonly kind: TokenKind;
  readonly flags: number;
  readonly name: NameId;
  readonly position: Position;
}

const STRIDE = 3;

/** A growable array of preprocessing tokens. Setting `count` drops those above it. */
export class TokenStack {
  count = 0;
  private words = new Int32Array(256 * STRIDE);

  kind(index: number): TokenKind {
    return this.words[index * STRIDE] & 0xff;
  }

  flags(index: number): number {
    return this.words[index * STRIDE] >> 8;
  }

  name(index: number): NameId {
    return this.words[index * STRIDE + 1];
  }

  position(index: number): Position {
    return this.words[index * STRIDE + 2];
  }

  set(index: number, kind: TokenKind, flags: number, name: NameId, position: Position): void {
    const words = this.words;
    const at = index * STRIDE;
    words[at] = kind | (flags << 8);
    words[at + 1] = name;
    words[at + 2] = position;
  }

  addFlags(index: number, flags: number): void {
    this.words[index * STRIDE] |= flags << 8;
  }

  setSpacing(index: number, spacing: Spacing): void {
    const at = index * STRIDE;
    this.words[at] = (this.words[at] & ~(Spacing.Any << 8)) | (spacing << 8);
  }

  push(kind: TokenKind, flags: number, name: NameId, position: Position): void {
    if ((this.count + 1) * STRIDE > this.words.length) this.grow(1);
    this.set(this.count++, kind, flags, name, position);
  }

  /** Appends the tokens in [start, end) of this same stack. */
  repeat(start: number, end: number): void {
    if ((this.count + end - start) * STRIDE > this.words.length) this.grow(end - start);
    const words = this.words;
    let to = this.count * STRIDE;
    for (let from = start * STRIDE; from < end * STRIDE; from++) words[to++] = words[from];
    this.count += end - start;
  }

  /** Appends [start, end) of another stack backwards, so that popping gives them in order. */
  pushReversed(source: TokenStack, start: number, end: number): void {
    for (let index = end - 1; index >= start; index--) {
      this.push(
        source.kind(index),
        source.flags(index),
        source.name(index),
        source.position(index),
      );
    }
  }

  remove(index: number): void {
    if (index + 1 < this.count) {
      this.words.copyWithin(index * STRIDE, (index + 1) * STRIDE, this.count * STRIDE);
    }
    this.count--;
  }

  private grow(extra: number): void {
    const words = new Int32Array((this.count + extra) * STRIDE * 2);
    words.set(this.words);
    this.words = words;
  }
}
