import type { Position } from "../../../source/source-map.ts";
import type { NameId, NameTable } from "./names.ts";
import type { TokenKind } from "./token-kind.ts";

const INITIAL_CAPACITY = 4096;
const LOOKAHEAD = 8;

/**
 * A whole preprocessed translation unit, as parallel arrays. The last of its `count` tokens is an
 * `End`, and at least `LOOKAHEAD` more can be read after it.
 */
export class TokenList {
  count = 0;
  /** A `TokenKind` each. */
  kinds = new Uint8Array(INITIAL_CAPACITY);
  /** The spelling of every token, keywords and punctuators too. */
  spellings = new Int32Array(INITIAL_CAPACITY);
  positions = new Int32Array(INITIAL_CAPACITY);

  constructor(
    readonly names: NameTable,
    /** The macros that were defined at the end, for hints about misspelt names. */
    readonly macros: () => readonly { readonly name: NameId }[],
  ) {}

  kind(index: number): TokenKind {
    return this.kinds[index];
  }

  spelling(index: number): NameId {
    return this.spellings[index];
  }

  position(index: number): Position {
    return this.positions[index];
  }

  text(index: number): string {
    return this.names.text(this.spellings[index]);
  }

  push(kind: TokenKind, spelling: NameId, position: Position): void {
    const index = this.count++;
    if (index + LOOKAHEAD >= this.kinds.length) this.reserve(index * 2);
    this.kinds[index] = kind;
    this.spellings[index] = spelling;
    this.positions[index] = position;
  }

  reserve(capacity: number): void {
    if (capacity <= this.kinds.length) return;
    const { kinds, spellings, positions } = this;
    this.kinds = new Uint8Array(capacity);
    this.spellings = new Int32Array(capacity);
    this.positions = new Int32Array(capacity);
    this.kinds.set(kinds);
    this.spellings.set(spellings);
    this.positions.set(positions);
  }
}
