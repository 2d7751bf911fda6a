/** Cuts the IR's text into words, numbers, strings and punctuation. */
import { QuernError } from "../../source/error.ts";

const TOKEN = /;[^\n]*|\n|"(?:[^"\\\n]|\\.)*"|->|\.\.\.|[+-]?\d\w*|[%$]\w+|@[\w.$]+|[a-z_]\w*|\S/g;

export const END_OF_LINE = "\n";
export const END_OF_TEXT = "";

export class Scanner {
  /** Which token is next. A parser may come back to one. */
  index = 0;
  private readonly tokens: string[];

  constructor(text: string) {
    this.tokens = (`${text}\n`.match(TOKEN) ?? []).filter((token) => !token.startsWith(";"));
  }

  peek(ahead = 0): string {
    return this.tokens[this.index + ahead] ?? END_OF_TEXT;
  }

  take(): string {
    if (this.peek() === END_OF_TEXT) this.fail("the text ends too soon");
    return this.tokens[this.index++];
  }

  accept(token: string): boolean {
    if (this.peek() !== token) return false;
    this.index++;
    return true;
  }

  expect(token: string): void {
    if (!this.accept(token)) this.fail(`expected ${JSON.stringify(token)}`);
  }

  skipBlankLines(): void {
    while (this.accept(END_OF_LINE));
  }

  /** The index of the next token among the words, which is then taken; or -1. */
  acceptWord(words: readonly string[]): number {
    const index = this.peek() === END_OF_TEXT ? -1 : words.indexOf(this.peek());
    if (index >= 0) this.index++;
    return index;
  }

  atNumber(): boolean {
    return /^[+-]?(\d+|0x[\da-f]+)$/.test(this.peek()) && !/^[+-]0x/.test(this.peek());
  }

  bigNumber(): bigint {
    return this.atNumber() ? BigInt(this.take()) : this.fail("expected a number");
  }

  number(): number {
    return Number(this.bigNumber());
  }

  /** A number with its sign, as after an address; zero if there is none. */
  offset(): number {
    return this.atNumber() && /^[+-]/.test(this.peek()) ? this.number() : 0;
  }

  string(): string {
    try {
      return JSON.parse(this.peek().startsWith('"') ? this.take() : "");
    } catch {
      return this.fail("expected a string");
    }
  }

  /** Items separated by commas, up to a closing token. */
  list<Item>(close: string, read: () => Item): Item[] {
    const items: Item[] = [];
    while (!this.accept(close)) {
      if (items.length > 0) this.expect(",");
      items.push(read());
    }
    return items;
  }

  fail(message: string): never {
    const line =
      1 + this.tokens.slice(0, this.index).filter((token) => token === END_OF_LINE).length;
    throw new QuernError(`IR line ${line}: ${message}, at ${JSON.stringify(this.peek())}`);
  }
}
