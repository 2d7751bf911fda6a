// The tokens of linker scripts, version scripts and dynamic lists. A token is a punctuation mark,
// a quoted string, or a run of anything else, so that paths and patterns need no quotes.

import { QuernError } from "../../source/error.ts";
import { decodeText } from "../../source/text.ts";

/** What a word may hold differs: `a-b.so` is one path, but `a-4` in an expression is three tokens. */
export type TokenSyntax = "word" | "path" | "operand";

export class ScriptTokens {
  private readonly text: string;
  private readonly fileName: string;
  private position = 0;
  private readonly blank = /\s+|\/\*[\s\S]*?\*\/|#.*/y;
  private readonly patterns: Record<TokenSyntax, RegExp> = {
    word: /"[^"]*"|(?:::|[^\s(){};:,="#/]|\/(?!\*))+|[^"]/y,
    path: /"[^"]*"|(?:[^\s(),;"/]|\/(?!\*))+|[^"]/y,
    operand: /"[^"]*"|[\w.$@]+|[^"]/y,
  };

  constructor(text: string, fileName: string) {
    this.text = text;
    this.fileName = fileName;
  }

  static fromFile(bytes: Uint8Array, fileName: string): ScriptTokens {
    if (bytes.includes(0)) throw new QuernError(`${fileName}: file format not recognized`);
    return new ScriptTokens(decodeText(bytes), fileName);
  }

  error(cause: string): QuernError {
    const line = this.text.slice(0, this.position).split("\n").length;
    return new QuernError(`${this.fileName}:${line}: ${cause}`);
  }

  private match(pattern: RegExp): string {
    pattern.lastIndex = this.position;
    return pattern.exec(this.text)?.[0] ?? "";
  }

  /** The next token, with its quotes if it has any; empty at the end. */
  peek(syntax: TokenSyntax = "word"): string {
    for (let blank = this.match(this.blank); blank !== ""; blank = this.match(this.blank))
      this.position += blank.length;
    if (this.position >= this.text.length) return "";
    if (this.text.startsWith("/*", this.position)) throw this.error("unterminated comment");
    const token = this.match(this.patterns[syntax]);
    if (token === "") throw this.error("unterminated string");
    return token;
  }

  accept(token: string, syntax: TokenSyntax = "word"): boolean {
    if (this.peek(syntax) !== token) return false;
    this.position += token.length;
    return true;
  }

  expect(token: string): void {
    if (!this.accept(token)) throw this.unexpected(`'${token}'`);
  }

  /** Takes a name, a path or a pattern, without its quotes. */
  name(syntax: TokenSyntax = "word"): string {
    const token = this.peek(syntax);
    if (token === "" || /^[(){};:,=]$/.test(token)) throw this.unexpected("a name");
    this.position += token.length;
    return token.startsWith('"') ? token.slice(1, -1) : token;
  }

  unexpected(wanted: string): QuernError {
    const token = this.peek();
    const found = token === "" ? "the end of the script" : `'${token.slice(0, 40)}'`;
    return this.error(`expected ${wanted}, but found ${found}`);
  }
}
