/** Writes the preprocessor's output as text, for `-E` and for assembly with directives. */
import type { Position, SourceMap } from "../../../source/source-map.ts";
import { encodeText } from "../../../source/text.ts";
import { Byte } from "../lex/bytes.ts";
import { type CommentListener, Spacing } from "../lex/lexer.ts";
import type { NameId } from "../lex/names.ts";
import { TokenKind } from "../lex/token-kind.ts";
import { quoteString } from "./builtin-macros.ts";
import type { FileChange, PreprocessListener, Preprocessor } from "./preprocessor.ts";
import { Speller } from "./speller.ts";
import type { Token } from "./token-stack.ts";

export interface PrintOptions {
  /** False under `-P`. */
  readonly hasLineMarkers: boolean;
  /** True under `-C`. */
  readonly hasComments: boolean;
  /** `-dD` keeps definitions in place; `-dM` prints only those that hold at the end. */
  readonly definitions: "none" | "in place" | "only";
  /** Under `-g`: the current folder, for whichever machine compiles the text. */
  readonly folder?: string;
}

/** Up to this many blank lines are written rather than a line marker. */
const LONGEST_GAP = 8;
const MARKER_FLAGS = { enter: " 1", return: " 2", rename: "" };

export function preprocessToText(
  preprocessor: Preprocessor,
  path: string,
  bytes: Uint8Array,
  options: PrintOptions,
): Uint8Array {
  const { expander, macros } = preprocessor;
  if (options.definitions === "only") {
    preprocessor.start(path, bytes);
    while (expander.next() !== TokenKind.End);
    const defined = macros.all().filter((macro) => macro.builtin === undefined);
    return encodeText(defined.map((macro) => `#define ${macros.spell(macro)}\n`).join(""));
  }
  const printer = new Printer(preprocessor, options);
  preprocessor.listener = printer;
  preprocessor.start(path, bytes);
  for (let kind = expander.next(); kind !== TokenKind.End; kind = expander.next()) {
    printer.writeToken(kind, expander.flags, expander.name, expander.position);
  }
  return printer.finish();
}

class Printer implements PreprocessListener {
  readonly comments?: CommentListener;
  private bytes = new Uint8Array(1 << 16);
  private length = 0;
  private readonly sources: SourceMap;
  private readonly speller: Speller;
  /** The source line that the output's current line stands for. */
  private line = 1;
  private isAtLineStart = true;
  private previousKind = TokenKind.End;
  private previousName: NameId = 0;
  private previousEnd: Position = 0;

  constructor(
    private readonly preprocessor: Preprocessor,
    private readonly options: PrintOptions,
  ) {
    this.sources = preprocessor.diagnostics.sources;
    this.speller = new Speller(preprocessor.lexicon);
    if (options.hasComments) this.comments = (text, position) => this.writeComment(text, position);
  }

  writeToken(kind: TokenKind, flags: number, name: NameId, position: Position): void {
    const names = this.preprocessor.names;
    if ((flags & Spacing.LineStart) !== 0 || this.isAtLineStart || this.mustChangeLine(position)) {
      const column = this.moveTo(position);
      // A `#` that a macro made must not turn into a directive.
      const isMadeHash = kind === TokenKind.Hash && !this.preprocessor.lexicon.isAssembly;
      this.writeRepeated(Byte.Space, Math.max(column - 1, Number(isMadeHash)));
    } else if ((flags & Spacing.Space) !== 0 || this.wouldJoin(kind, name, position)) {
      this.writeRepeated(Byte.Space, 1);
    }
    if (kind === TokenKind.Bytes) this.writeText(names.bytes(name).join(","));
    else this.writeBytes(names.pool, names.start(name), names.end(name));
    this.isAtLineStart = false;
    this.previousKind = kind;
    this.previousName = name;
    this.previousEnd = position + names.end(name) - names.start(name);
  }

  pragma(tokens: readonly Token[], position: Position): void {
    const names = this.preprocessor.names;
    this.moveTo(position);
    this.writeText("#pragma");
    for (const token of tokens) {
      if (token === tokens[0] || token.flags !== Spacing.None) this.writeRepeated(Byte.Space, 1);
      this.writeBytes(names.pool, names.start(token.name), names.end(token.name));
    }
    this.endLine();
  }

  fileChanged(change: FileChange, position: Position): void {
    this.endLine();
    const { file, line } = this.sources.locate(position);
    this.line = line;
    if (!this.options.hasLineMarkers) return;
    const system = this.sources.isInSystemHeader(this.sources.filePosition(position)) ? " 3" : "";
    const isFirst = this.length === 0;
    this.writeText(`# ${line} ${quoteString(file)}${MARKER_FLAGS[change]}${system}\n`);
    const { folder } = this.options;
    if (isFirst && folder !== undefined) this.writeText(`# 1 ${quoteString(`${folder}//`)}\n`);
    this.isAtLineStart = true;
  }

  macroChanged(name: NameId, position: Position): void {
    if (this.options.definitions === "none") return;
    const { macros, names } = this.preprocessor;
    const macro = macros.find(name);
    this.moveTo(position);
    this.writeText(macro ? `#define ${macros.spell(macro)}` : `#undef ${names.text(name)}`);
    this.endLine();
  }

  finish(): Uint8Array {
    this.endLine();
    return this.bytes.subarray(0, this.length);
  }

  private writeComment(text: Uint8Array, position: Position): void {
    const isOnThisLine = !this.isAtLineStart && this.sources.locate(position).line === this.line;
    this.writeRepeated(Byte.Space, isOnThisLine ? 1 : this.moveTo(position) - 1);
    this.writeBytes(text, 0, text.length);
    this.isAtLineStart = false;
    for (const byte of text) if (byte === Byte.Newline) this.line++;
    if (text[1] === Byte.Slash) this.endLine();
  }

  /**
   * A macro's arguments, and what follows a splice, go on the line that is already begun. But not
   * under `-g`, where the text is to compile to the same lines as its source would.
   */
  private mustChangeLine(position: Position): boolean {
    const { folder, hasLineMarkers } = this.options;
    if (folder === undefined || !hasLineMarkers || this.preprocessor.lexicon.isAssembly)
      return false;
    return this.sources.locate(position).line !== this.line;
  }

  /** Whether a token would read as part of the one before, were nothing between them. */
  private wouldJoin(kind: TokenKind, name: NameId, position: Position): boolean {
    const previous = this.previousKind;
    if (position === this.previousEnd || isSeparator(kind) || isSeparator(previous)) return false;
    if (kind === TokenKind.Bytes || previous === TokenKind.Bytes) return false;
    if (previous === TokenKind.Dot && kind === TokenKind.Dot) return true;
    if (previous === TokenKind.Identifier && kind === TokenKind.Number) return true;
    return this.speller.runsOn(this.previousName, name);
  }

  /** Starts a fresh output line that stands for the line of `position`, and returns its column. */
  private moveTo(position: Position): number {
    this.endLine();
    const { line, column } = this.sources.locate(position);
    const gap = line - this.line;
    if (gap < 0 || gap > LONGEST_GAP) this.fileChanged("rename", position);
    else if (this.options.hasLineMarkers) this.writeRepeated(Byte.Newline, gap);
    this.line = line;
    return column;
  }

  private endLine(): void {
    if (this.isAtLineStart) return;
    this.writeRepeated(Byte.Newline, 1);
    this.line++;
    this.isAtLineStart = true;
  }

  private writeText(text: string): void {
    const bytes = encodeText(text);
    this.writeBytes(bytes, 0, bytes.length);
    this.isAtLineStart = false;
  }

  private writeBytes(source: Uint8Array, start: number, end: number): void {
    const bytes = this.reserve(end - start);
    for (let at = start; at < end; at++) bytes[this.length++] = source[at];
  }

  private writeRepeated(byte: number, count: number): void {
    const bytes = this.reserve(count);
    for (let left = count; left > 0; left--) bytes[this.length++] = byte;
  }

  private reserve(count: number): Uint8Array {
    if (this.length + count > this.bytes.length) {
      const grown = new Uint8Array((this.length + count) * 2);
      grown.set(this.bytes);
      this.bytes = grown;
    }
    return this.bytes;
  }
}

/** Brackets and separators never join their neighbours. */
function isSeparator(kind: TokenKind): boolean {
  const isBracket = kind >= TokenKind.LeftParen && kind <= TokenKind.RightBrace;
  return isBracket || kind === TokenKind.Comma || kind === TokenKind.Semicolon;
}
