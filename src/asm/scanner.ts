/**
 * Reads assembly text as bytes, with no token stream: parsers peek at the next character and ask
 * for a name, number or string. The text comes from a stack of inputs: the file, the files that
 * it includes, and expansions. Every input ends in a line break, so scanning needs no bound checks.
 */
import { ByteWriter } from "../back/byte-writer.ts";
import { QuernError } from "../source/error.ts";
import type { Position, SourceFile } from "../source/source-map.ts";
import { decodeText } from "../source/text.ts";
import { extendHash, type Name, NameTable } from "./names.ts";

export enum Char {
  /** What `peek` gives at the end of a statement. */
  End = -1,
  Tab = 9,
  Newline = 10,
  Return = 13,
  Space = 32,
  Bang = 33,
  Quote = 34,
  Hash = 35,
  Dollar = 36,
  Percent = 37,
  Ampersand = 38,
  Apostrophe = 39,
  Open = 40,
  Close = 41,
  Star = 42,
  Plus = 43,
  Comma = 44,
  Minus = 45,
  Dot = 46,
  Slash = 47,
  Zero = 48,
  Nine = 57,
  Colon = 58,
  Semicolon = 59,
  Less = 60,
  Equals = 61,
  Greater = 62,
  At = 64,
  OpenBracket = 91,
  Backslash = 92,
  CloseBracket = 93,
  Caret = 94,
  LowerB = 98,
  LowerF = 102,
  LowerX = 120,
  OpenBrace = 123,
  Bar = 124,
  CloseBrace = 125,
  Tilde = 126,
}

const MAX_DEPTH = 256;
const ESCAPES = new Map([
  ["b", 8],
  ["t", 9],
  ["n", 10],
  ["v", 11],
  ["f", 12],
  ["r", 13],
]);

const IN_NAME = Uint8Array.from({ length: 256 }, (_, byte) =>
  byte >= 0x80 || /[\w.$]/.test(String.fromCharCode(byte)) ? 1 : 0,
);

export function isNameByte(byte: number): boolean {
  return byte >= 0 && IN_NAME[byte] === 1;
}

export function isDigit(byte: number): boolean {
  return byte >= Char.Zero && byte <= Char.Nine;
}

/** The value of a digit in bases up to 16, and 16 for any other byte. */
export function digitValue(byte: number): number {
  if (isDigit(byte)) return byte - Char.Zero;
  const letter = (byte | 0x20) - 0x61;
  return letter >= 0 && letter < 6 ? letter + 10 : 16;
}

export class Input {
  /** Where to go on once the inputs above this one end. */
  resumeAt = 0;
  /** How many more times to read it. */
  repeats = 0;

  constructor(
    readonly bytes: Uint8Array,
    readonly start: number,
    readonly end: number,
    /** The file that `bytes` is, if it is one. Other text counts as standing at `origin`. */
    readonly file: SourceFile | undefined,
    readonly origin: Position,
    readonly isMacro = false,
  ) {}
}

export function fileInput(file: SourceFile): Input {
  let bytes = file.bytes;
  if (bytes[bytes.length - 1] !== Char.Newline) {
    bytes = new Uint8Array(bytes.length + 1).fill(Char.Newline, -1);
    bytes.set(file.bytes);
  }
  const hasByteOrderMark = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
  return new Input(bytes, hasByteOrderMark ? 3 : 0, bytes.length, file, 0);
}

export class Scanner {
  readonly names = new NameTable();
  bytes: Uint8Array;
  at: number;
  statementStart = 0;
  private readonly outerInputs: Input[] = [];
  private readonly text = new ByteWriter();
  /** The byte that begins a comment in mid-statement; a line break if only `//` does. */
  private readonly comment: Char;

  constructor(
    public input: Input,
    hashMarksImmediates: boolean,
  ) {
    this.comment = hashMarksImmediates ? Char.Newline : Char.Hash;
    this.bytes = input.bytes;
    this.at = input.start;
  }

  /** Reads `input` next. The current statement must have been read to its end. */
  push(input: Input): void {
    if (this.outerInputs.length >= MAX_DEPTH) {
      this.abandon(`macros, repeats and includes are nested more than ${MAX_DEPTH} deep`);
    }
    this.input.resumeAt = this.at;
    this.outerInputs.push(this.input);
    this.enter(input, input.start);
  }

  /** Leaves the current input. Returns false if it was the last. */
  pop(): boolean {
    const outer = this.outerInputs.pop();
    if (outer !== undefined) this.enter(outer, outer.resumeAt);
    return outer !== undefined;
  }

  get isAtStartOfInput(): boolean {
    return this.at === this.input.start;
  }

  get isInMacro(): boolean {
    return this.input.isMacro || this.outerInputs.some((input) => input.isMacro);
  }

  /** Fails, and drops all remaining input: going on would only pass the same limit again. */
  abandon(message: string, at = this.statementStart): never {
    const position = this.position(at);
    this.stop();
    throw new QuernError(message, position);
  }

  stop(): void {
    while (this.pop());
    this.at = this.input.end - 1;
  }

  private enter(input: Input, at: number): void {
    this.input = input;
    this.bytes = input.bytes;
    this.at = at;
  }

  /** Moves to the start of the next statement. Returns false at the end of all input. */
  nextStatement(): boolean {
    while (!this.nextStatementInInput()) {
      if (this.input.repeats-- > 0) this.at = this.input.start;
      else if (!this.pop()) return false;
    }
    return true;
  }

  nextStatementInInput(): boolean {
    const { bytes, input } = this;
    while (this.at < input.end) {
      const next = this.peek();
      if (this.at >= input.end) break;
      if (next !== Char.End && next !== Char.Slash && next !== Char.Hash) {
        this.statementStart = this.at;
        return true;
      }
      const byte = bytes[this.at];
      if (byte === Char.Newline || byte === Char.Semicolon) {
        this.at++;
      } else {
        const end = bytes.indexOf(Char.Newline, this.at);
        if (byte === Char.Hash) this.noteLineMarker(end);
        this.at = end;
      }
    }
    return false;
  }

  /** Follows the preprocessor's `# 12 "file"`. An empty name goes back to the file's own lines. */
  private noteLineMarker(end: number): void {
    const { bytes, at } = this;
    const file = this.input.file;
    if (file === undefined || !isDigit(bytes[at + 2]) || file.markAt(Infinity).offset > at) return;
    const marker = /^# (\d+) "(.*)"/.exec(decodeText(bytes.subarray(at, end)));
    if (marker === null) return;
    const delta = marker[2] === "" ? 0 : Number(marker[1]) - file.lineIndex(at) - 2;
    file.markLine(end + 1, delta, marker[2].replace(/\\(.)/g, "$1") || file.path, false);
  }

  /** Skips blanks and block comments, and returns the next character without taking it. */
  peek(): number {
    const bytes = this.bytes;
    let at = this.at;
    let byte = bytes[at];
    while (byte === Char.Space || byte === Char.Tab) byte = bytes[++at];
    this.at = at;
    if (byte === Char.Newline || byte === Char.Semicolon || byte === this.comment) return Char.End;
    return byte === Char.Slash || byte <= Char.Return ? this.peekPastComments() : byte;
  }

  private peekPastComments(): number {
    const bytes = this.bytes;
    for (;;) {
      const byte = bytes[this.at];
      if (byte === Char.Newline || byte === Char.Semicolon || byte === this.comment)
        return Char.End;
      if (byte === Char.Space || (byte >= Char.Tab && byte <= Char.Return)) this.at++;
      else if (byte !== Char.Slash) return byte;
      else if (bytes[this.at + 1] === Char.Slash) return Char.End;
      else if (bytes[this.at + 1] === Char.Star) this.skipBlockComment();
      else return byte;
    }
  }

  private skipBlockComment(): void {
    let end = this.at + 2;
    do {
      end = this.bytes.indexOf(Char.Slash, end + 1);
      if (end < 0) this.abandon("this comment has no end", this.at);
    } while (this.bytes[end - 1] !== Char.Star);
    this.at = end + 1;
  }

  accept(character: Char): boolean {
    if (this.peek() !== character) return false;
    this.at++;
    return true;
  }

  expect(character: Char): void {
    if (!this.accept(character)) this.unexpected(`'${String.fromCharCode(character)}'`);
  }

  atEnd(): boolean {
    return this.peek() === Char.End;
  }

  expectEnd(): void {
    if (!this.atEnd()) this.unexpected("the end of the statement");
  }

  /** Moves to the end of the statement, and returns where its last non-blank character ends. */
  skipStatement(): number {
    let end = this.at;
    while (!this.atEnd()) {
      const byte = this.bytes[this.at++];
      if (byte === Char.Quote) this.skipString();
      else if (byte === Char.Apostrophe && this.bytes[this.at] !== Char.Newline) this.character();
      end = this.at;
    }
    return end;
  }

  private skipString(): void {
    const bytes = this.bytes;
    while (bytes[this.at] !== Char.Newline) {
      const byte = bytes[this.at++];
      if (byte === Char.Quote) return;
      if (byte === Char.Backslash && bytes[this.at] !== Char.Newline) this.at++;
    }
  }

  /** The run of name characters that stands right here; it may be empty. */
  word(): Name {
    const bytes = this.bytes;
    const start = this.at;
    let at = start;
    let hash = 0;
    for (let byte = bytes[at]; IN_NAME[byte] === 1; byte = bytes[++at]) {
      hash = extendHash(hash, byte);
    }
    this.at = at;
    return this.names.internHashed(bytes, start, at, hash);
  }

  /** A name, which may be in quotes. */
  name(): Name {
    const next = this.peek();
    if (next === Char.Quote) return this.names.intern(this.string());
    if (!isNameByte(next) || isDigit(next)) this.unexpected("a name");
    return this.word();
  }

  /** A string, or whatever stands before the next comma or blank: a section's name, say. */
  looseWord(): string {
    if (this.peek() === Char.Quote) return decodeText(this.string());
    const start = this.at;
    for (let byte = this.bytes[start]; byte > Char.Space; byte = this.bytes[++this.at]) {
      if (byte === Char.Comma || byte === Char.Semicolon || byte === this.comment) break;
    }
    if (this.at === start) this.unexpected("a name");
    return this.names.intern(this.bytes, start, this.at).text;
  }

  string(): Uint8Array {
    this.text.length = 0;
    this.stringInto(this.text);
    return this.text.toBytes();
  }

  stringInto(out: ByteWriter): void {
    this.expect(Char.Quote);
    const bytes = this.bytes;
    for (let byte = bytes[this.at]; byte !== Char.Quote; byte = bytes[this.at]) {
      if (byte === Char.Newline) this.fail("this string has no closing quote");
      this.at++;
      out.byte(byte === Char.Backslash ? this.escape() : byte);
    }
    this.at++;
  }

  /** What follows an apostrophe. The closing one is optional. */
  character(): number {
    let value = this.bytes[this.at];
    if (value === Char.Newline) this.unexpected("a character");
    this.at++;
    if (value === Char.Backslash) value = this.escape();
    if (this.bytes[this.at] === Char.Apostrophe) this.at++;
    return value;
  }

  private escape(): number {
    const bytes = this.bytes;
    const first = bytes[this.at];
    let value = 0;
    if (isDigit(first)) {
      for (let count = 0; count < 3 && isDigit(bytes[this.at]); count++) {
        value = value * 8 + digitValue(bytes[this.at++]);
      }
      return value & 0xff;
    }
    if (first === Char.Newline) return Char.Backslash;
    this.at++;
    if ((first | 0x20) !== Char.LowerX) return ESCAPES.get(String.fromCharCode(first)) ?? first;
    while (digitValue(bytes[this.at]) < 16) value = (value << 4) | digitValue(bytes[this.at++]);
    return value & 0xff;
  }

  position(at = this.statementStart): Position {
    const { file, origin } = this.input;
    return file === undefined ? origin : file.start + Math.min(at, file.bytes.length);
  }

  fail(message: string, at = this.statementStart): never {
    let expansion = "";
    if (this.input.file === undefined) {
      const line = this.bytes.subarray(this.statementStart, this.statementStart + 100);
      expansion = ` (in the expansion '${decodeText(line).split("\n")[0].trim()}')`;
    }
    throw new QuernError(message + expansion, this.position(at));
  }

  unexpected(wanted: string): never {
    const next = this.peek();
    let found = `the byte 0x${next.toString(16)}`;
    if (next === Char.End) found = "the end of the statement";
    else if (next > Char.Space && next <= Char.Tilde) found = `'${String.fromCharCode(next)}'`;
    this.fail(`expected ${wanted}, but found ${found}`, this.at);
  }
}
