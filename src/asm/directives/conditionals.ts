/** `.if` and its family. A branch that is not taken is skipped on the spot. */
import type { Position } from "../../source/source-map.ts";
import { decodeText } from "../../source/text.ts";
import { wrap } from "../arithmetic.ts";
import type { Assembly, DirectiveTable } from "../assembly.ts";
import { Char, type Scanner } from "../scanner.ts";
import { NOT_A_REGISTER } from "../symbols.ts";

/** Moves to the next statement of the current input and reads its first word, past any labels. */
export function nextFirstWord(scanner: Scanner): string | undefined {
  while (scanner.nextStatementInInput()) {
    const word = scanner.word().text;
    if (word === "" || !scanner.accept(Char.Colon)) return word.toLowerCase();
  }
  return undefined;
}

export class Conditionals {
  /** Where each open conditional began. */
  readonly open: Position[] = [];
  private readonly scanner: Scanner;

  constructor(private readonly assembly: Assembly) {
    this.scanner = assembly.scanner;
  }

  directives(): DirectiveTable {
    return {
      ".if": () => this.begin(this.value() !== 0),
      ".ifne": () => this.begin(this.value() !== 0),
      ".ifeq": () => this.begin(this.value() === 0),
      ".iflt": () => this.begin(this.value() < 0),
      ".ifle": () => this.begin(this.value() <= 0),
      ".ifgt": () => this.begin(this.value() > 0),
      ".ifge": () => this.begin(this.value() >= 0),
      ".ifdef": () => this.begin(this.isDefined()),
      ".ifndef": () => this.begin(!this.isDefined()),
      ".ifnotdef": () => this.begin(!this.isDefined()),
      ".ifb": () => this.begin(this.restOfStatement() === ""),
      ".ifnb": () => this.begin(this.restOfStatement() !== ""),
      ".ifc": () => this.begin(this.textsAreEqual()),
      ".ifnc": () => this.begin(!this.textsAreEqual()),
      ".ifeqs": () => this.begin(this.textsAreEqual()),
      ".ifnes": () => this.begin(!this.textsAreEqual()),
      ".elseif": () => this.skipBranches(false),
      ".else": () => this.skipBranches(false),
      ".endif": () => this.end(),
    };
  }

  checkClosed(): void {
    for (const position of this.open)
      this.assembly.diagnostics.error(position, "no .endif follows");
  }

  private value(): number {
    return Number(wrap(this.assembly.expressions.constant()));
  }

  private isDefined(): boolean {
    const symbol = this.scanner.name().symbol;
    return symbol !== undefined && (symbol.isDefined || symbol.register !== NOT_A_REGISTER);
  }

  private restOfStatement(): string {
    const scanner = this.scanner;
    scanner.peek();
    return decodeText(scanner.bytes.subarray(scanner.at, scanner.skipStatement()));
  }

  private textsAreEqual(): boolean {
    const parts = /^("[^"]*"\s*|[^,]*),(.*)$/s.exec(this.restOfStatement());
    if (parts === null) this.scanner.fail("expected two texts with a comma between them");
    return parts[1].trim() === parts[2].trim();
  }

  private begin(isTaken: boolean): void {
    this.scanner.expectEnd();
    this.open.push(this.scanner.position());
    if (!isTaken) this.skipBranches(true);
  }

  private end(): void {
    if (this.open.pop() === undefined) this.scanner.fail("no .if is open");
  }

  /** Skips to the `.endif`, or if `wantsBranch` to the first branch whose condition holds. */
  private skipBranches(wantsBranch: boolean): void {
    const scanner = this.scanner;
    if (this.open.length === 0) scanner.fail("no .if is open");
    const start = scanner.statementStart;
    for (let depth = 0; ; ) {
      scanner.skipStatement();
      const word = nextFirstWord(scanner);
      if (word === undefined) this.scanner.abandon("no .endif follows", start);
      if (word.startsWith(".if")) {
        depth++;
      } else if (word === ".endif" && depth-- === 0) {
        this.end();
        return;
      } else if (depth === 0 && wantsBranch) {
        if (word === ".else" || (word === ".elseif" && this.value() !== 0)) return;
      }
    }
  }
}
