import { Cell } from "../../heap/cell.ts";
import type { int, uint32 } from "../../system.ts";
import { nextIdentityHash } from "./identity.ts";

export class JSSymbol extends Cell {
  private hash: uint32 = 0;
  /** It came from `Symbol.for`. */
  isRegistered: boolean = false;

  /** A private one names a `#member`: it is never listed, and no proxy sees it. */
  constructor(
    readonly description: string | undefined,
    readonly isPrivate: boolean = false,
  ) {
    super();
  }

  identityHash(): int {
    if (this.hash === 0) this.hash = nextIdentityHash();
    return this.hash;
  }

  describe(): string {
    return this.isPrivate ? (this.description ?? "") : `Symbol(${this.description ?? ""})`;
  }
}
