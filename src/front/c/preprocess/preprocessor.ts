/**
 * Files and directives. The expander pulls tokens from the current file's lexer and calls back
 * here at each `#` that starts a line and at the end of each file.
 */

import type { FileReader } from "../../../host/host.ts";
import type { Diagnostics } from "../../../source/diagnostics.ts";
import { QuernError } from "../../../source/error.ts";
import { directoryOf } from "../../../source/path.ts";
import { NO_POSITION, type Position, type SourceFile } from "../../../source/source-map.ts";
import { suggestName } from "../../../source/spelling.ts";
import { decodeText, encodeText } from "../../../source/text.ts";
import { hasFeatureOf } from "../dialect.ts";
import { type CommentListener, Lexer, Lexicon, Spacing } from "../lex/lexer.ts";
import { decodeLiteral } from "../lex/literals.ts";
import type { NameId, NameTable } from "../lex/names.ts";
import { TokenKind } from "../lex/token-kind.ts";
import { defineBuiltinMacros } from "./builtin-macros.ts";
import { ConditionEvaluator } from "./condition.ts";
import { readEmbed } from "./embed.ts";
import { Expander, type TokenSource } from "./expander.ts";
import { type FoundFile, Headers, NO_GUARD, NOT_SEARCHED } from "./headers.ts";
import { MacroTable } from "./macro.ts";
import type { PreprocessOptions } from "./options.ts";
import { Pragmas } from "./pragmas.ts";
import { predefinedMacros } from "./predefined.ts";
import type { Token } from "./token-stack.ts";

const COMMON_DIRECTIVES = "include define undef ifdef ifndef elif else endif pragma error";
const INCLUDE_DEPTH_LIMIT = 200;
const INCLUSION_LIMIT = 200_000;

export type FileChange = "enter" | "return" | "rename";

/** Told of what happens between tokens, in order with them. */
export interface PreprocessListener {
  /** A pragma that is not only the preprocessor's business; `tokens` follow the word `pragma`. */
  pragma(tokens: readonly Token[], position: Position): void;
  /** Reading goes on at `position`, in another file or under another name or line number. */
  fileChanged?(change: FileChange, position: Position): void;
  macroChanged?(name: NameId, position: Position): void;
  /** Told of each comment that is outside directives and skipped groups. */
  readonly comments?: CommentListener;
  /** A directive names a header, which may be one that need not be read again. */
  included?(path: string, position: Position): void;
}

export interface Dependency {
  readonly path: string;
  readonly isSystem: boolean;
}

interface OpenFile {
  found: FoundFile;
  readonly source: SourceFile;
  readonly lexer: Lexer;
  /** How many conditionals were open on entry. */
  readonly outerConditionals: number;
  readonly firstTokenOffset: number;
}

interface Conditional {
  readonly position: Position;
  wasTaken: boolean;
  hasElse: boolean;
  /** The macro that it tests, while it may be the file's include guard. */
  guard: NameId;
}

export class Preprocessor implements TokenSource {
  readonly lexicon: Lexicon;
  readonly names: NameTable;
  readonly macros: MacroTable;
  readonly expander: Expander;
  readonly headers: Headers;
  readonly pragmas: Pragmas;
  /** Every file that was read, by path. */
  readonly dependencies = new Map<string, Dependency>();
  readonly openFiles: OpenFile[] = [];
  listener: PreprocessListener = { pragma: () => undefined };
  /** The text is half typed, so reading goes on after errors that would otherwise end it. */
  isEditing = false;

  readonly conditions: ConditionEvaluator;
  private readonly conditionals: Conditional[] = [];
  private inclusions = 0;
  /** What takes the place of the directive being run. */
  private embedded: Token[] = [];

  constructor(
    readonly options: PreprocessOptions,
    readonly files: FileReader,
    readonly diagnostics: Diagnostics,
  ) {
    this.lexicon = new Lexicon(options.dialect, options.language === "assembly", diagnostics);
    this.names = this.lexicon.names;
    this.macros = new MacroTable(this.lexicon);
    this.expander = new Expander(this.lexicon, this.macros, this);
    this.headers = new Headers(files, options.includeDirectories, options.hasTrigraphs);
    this.conditions = new ConditionEvaluator(
      this.lexicon,
      this.macros,
      this.expander,
      options.target,
    );
    this.pragmas = new Pragmas(this);
  }

  get current(): OpenFile {
    return this.openFiles[this.openFiles.length - 1];
  }

  /** Opens the main file, with the predefined macros and the command line to be read first. */
  start(path: string, bytes: Uint8Array): void {
    this.dependencies.set(path, { path, isSystem: false });
    this.enterText(path, bytes, false);
    if (this.options.language === "preprocessed") return;
    defineBuiltinMacros(this);
    this.enterText("<command line>", encodeText(this.options.commandLine.join("\n")), false);
    this.enterText("<built-in>", encodeText(predefinedMacros(this.options)), true);
  }

  leaveFile(): boolean {
    const { outerConditionals } = this.current;
    for (const { position } of this.conditionals.splice(outerConditionals)) {
      this.diagnostics.error(position, "unterminated conditional directive");
    }
    if (this.openFiles.length === 1) return false;
    this.openFiles.pop();
    const lexer = this.current.lexer;
    this.expander.lexer = lexer;
    this.listener.fileChanged?.("return", lexer.positionAt(lexer.offset && lexer.offset + 1));
    return true;
  }

  runDirective(): boolean {
    const lexer = this.expander.lexer;
    const { offset, tokenOffset, name, position, spacing } = lexer;
    lexer.inDirective = true;
    const kind = lexer.next();
    let isKnown = kind === TokenKind.End;
    if (kind === TokenKind.Identifier) {
      isKnown = this.runNamedDirective(lexer, tokenOffset === this.current.firstTokenOffset);
    } else if (kind === TokenKind.Number && !this.lexicon.isAssembly) {
      lexer.offset = lexer.tokenOffset;
      this.changeLine(lexer);
      isKnown = true;
    }
    lexer.inDirective = false;
    if (!isKnown && this.lexicon.isAssembly) {
      // In assembly `#` also starts a comment.
      lexer.offset = offset;
      lexer.name = name;
      lexer.position = position;
      lexer.spacing = spacing;
      return false;
    }
    if (!isKnown) {
      const word = this.names.text(lexer.name);
      const hint = suggestName(word, COMMON_DIRECTIVES.split(" "));
      const message = `invalid preprocessing directive #${word}${hint}`;
      this.diagnostics.error(lexer.position, message);
    }
    this.expander.discardPending();
    if (lexer.offset < lexer.text.end) lexer.skipLine();
    for (let token = this.embedded.pop(); token !== undefined; token = this.embedded.pop()) {
      const flags = this.embedded.length === 0 ? Spacing.LineStart : token.flags;
      this.expander.pushToken(token.kind, flags, token.name, token.position);
    }
    return true;
  }

  failUnlessEditing(message: string, position: Position): void {
    if (!this.isEditing) throw new QuernError(message, position);
    this.diagnostics.error(position, message);
  }

  /** Reads the operand of `#include` or `__has_include`, with its delimiters. */
  readHeaderName(): string | undefined {
    const { expander, names } = this;
    const direct = expander.hasPendingToken() ? undefined : expander.lexer.headerName();
    if (direct !== undefined) {
      expander.position = expander.lexer.position;
      return direct;
    }
    let kind = expander.next();
    let spelling = names.text(expander.name);
    if (kind === TokenKind.String && spelling[0] === '"') return spelling;
    if (kind === TokenKind.Less) {
      for (kind = expander.next(); kind !== TokenKind.End; kind = expander.next()) {
        if (kind === TokenKind.Greater) return spelling + ">";
        spelling += ((expander.flags & Spacing.Any) !== 0 ? " " : "") + names.text(expander.name);
      }
    }
    this.diagnostics.error(expander.position, 'expected "FILENAME" or <FILENAME>');
    return undefined;
  }

  /** The text that a string literal stands for. */
  stringValue(literal: NameId): string {
    const units: number[] = [];
    decodeLiteral(this.names.bytes(literal), 1, units, () => undefined);
    return decodeText(Uint8Array.from(units));
  }

  /** Treats the rest of the current file as a system header. */
  markAsSystemHeader(): void {
    const { source, lexer } = this.current;
    const { lineDelta, file } = source.markAt(lexer.position - source.start);
    this.renumber(lexer, lineDelta, file, true, "rename");
  }

  /** Empty for one that the dialect lacks: before C23, `#elifdef` may stand in a skipped group. */
  private directiveAt(lexer: Lexer): string {
    const directive = this.names.text(lexer.name);
    const isNew = directive === "elifdef" || directive === "elifndef";
    return isNew && !hasFeatureOf(this.lexicon.dialect, 2023) ? "" : directive;
  }

  private runNamedDirective(lexer: Lexer, isFirstInFile: boolean): boolean {
    const directive = this.directiveAt(lexer);
    const position = lexer.position;
    switch (directive) {
      case "define":
      case "undef":
        this.changeMacro(lexer, directive);
        return true;
      case "if":
      case "ifdef":
      case "ifndef":
        this.openConditional(lexer, directive, isFirstInFile);
        return true;
      case "elif":
      case "elifdef":
      case "elifndef":
      case "else":
      case "endif":
        if (!this.continueConditional(lexer, directive)) this.skipGroups(lexer);
        return true;
      case "include":
      case "include_next":
      case "import":
        this.include(lexer, directive);
        return true;
      case "embed":
        this.embedded = readEmbed(this);
        return true;
      case "line":
        this.changeLine(lexer);
        return true;
      case "pragma":
        this.pragmas.runLine(lexer, position);
        return true;
      case "error":
        this.diagnostics.error(position, `#error ${this.readMessage(lexer)}`);
        return true;
      case "warning":
        this.diagnostics.warning("cpp", position, `#warning ${this.readMessage(lexer)}`);
        return true;
      default:
        return directive === "ident" || directive === "sccs";
    }
  }

  private readMessage(lexer: Lexer): string {
    const start = lexer.offset;
    lexer.skipLine();
    return decodeText(lexer.text.bytes.subarray(start, lexer.offset)).trim();
  }

  private readMacroName(lexer: Lexer, directive: string): boolean {
    if (lexer.next() === TokenKind.Identifier) return true;
    this.diagnostics.error(lexer.position, `expected a macro name after #${directive}`);
    return false;
  }

  private changeMacro(lexer: Lexer, directive: string): void {
    if (!this.readMacroName(lexer, directive)) return;
    const { name, position } = lexer;
    const isSystem = this.current.found.isSystem;
    if (!isSystem && this.names.text(name) === "defined") {
      this.diagnostics.error(position, "'defined' cannot be used as a macro name");
      return;
    }
    if (directive === "define") this.macros.define(lexer, isSystem);
    else this.macros.set(name, undefined);
    this.listener.macroChanged?.(name, position);
  }

  private testCondition(lexer: Lexer, directive: string): boolean {
    if (directive === "else") return true;
    if (directive === "if" || directive === "elif") {
      const holds = this.conditions.evaluate();
      this.expander.discardPending();
      return holds;
    }
    if (!this.readMacroName(lexer, directive)) return false;
    return (this.macros.find(lexer.name) === undefined) === directive.endsWith("ndef");
  }

  private openConditional(lexer: Lexer, directive: string, isFirstInFile: boolean): void {
    const position = lexer.position;
    const wasTaken = this.testCondition(lexer, directive);
    const guard = isFirstInFile && directive === "ifndef" ? lexer.name : NO_GUARD;
    this.conditionals.push({ position, wasTaken, hasElse: false, guard });
    if (!wasTaken) this.skipGroups(lexer);
  }

  /** Handles `#elif`, `#else` or `#endif`, and returns whether the text after it is compiled. */
  private continueConditional(lexer: Lexer, directive: string): boolean {
    if (this.conditionals.length === this.current.outerConditionals) {
      this.diagnostics.error(lexer.position, `#${directive} without #if`);
      return true;
    }
    const conditional = this.conditionals[this.conditionals.length - 1];
    if (directive === "endif") {
      this.conditionals.pop();
      if (conditional.guard !== NO_GUARD) {
        lexer.skipLine();
        lexer.inDirective = false;
        const isAtEnd = lexer.nextTokenOffset() === lexer.text.end;
        if (isAtEnd) this.current.found.file.guard = conditional.guard;
      }
      return true;
    }
    if (conditional.hasElse) this.diagnostics.error(lexer.position, `#${directive} after #else`);
    conditional.hasElse = directive === "else";
    conditional.guard = NO_GUARD;
    if (conditional.wasTaken) return false;
    conditional.wasTaken = this.testCondition(lexer, directive);
    return conditional.wasTaken;
  }

  /** Skips to the next group of the innermost conditional that is compiled, or past its end. */
  private skipGroups(lexer: Lexer): void {
    let depth = 0;
    while (lexer.skipToDirective()) {
      if (lexer.next() !== TokenKind.Identifier) continue;
      const directive = this.directiveAt(lexer);
      switch (directive) {
        case "if":
        case "ifdef":
        case "ifndef":
          depth++;
          break;
        case "elif":
        case "elifdef":
        case "elifndef":
        case "else":
        case "endif":
          if (depth === 0 && this.continueConditional(lexer, directive)) return;
          if (directive === "endif") depth--;
      }
    }
  }

  private include(lexer: Lexer, directive: string): void {
    const spelling = this.readHeaderName();
    if (spelling === undefined) return;
    const position = this.diagnostics.sources.filePosition(this.expander.position);
    const found = this.headers.find(spelling, this.current.found, directive === "include_next");
    const path = found?.file.path ?? spelling.slice(1, -1);
    if (found === undefined && !this.options.allowsMissingHeaders) {
      const hint = this.options.hintAboutHeader(path, directoryOf(this.current.found.file.path));
      this.failUnlessEditing(`'${path}' file not found${hint ? `; ${hint}` : ""}`, position);
    }
    if (found !== undefined) this.listener.included?.(path, position);
    if (!this.dependencies.has(path)) {
      this.dependencies.set(path, { path, isSystem: found?.isSystem ?? false });
    }
    if (found === undefined || this.headers.isOnceOnly(found.file)) return;
    if (found.file.guard !== NO_GUARD && this.macros.find(found.file.guard) !== undefined) return;
    if (directive === "import") {
      this.headers.markOnceOnly(found.file);
      if (this.headers.wasIncluded(found.file)) return;
    }
    found.file.isIncluded = true;
    if (this.openFiles.length > INCLUDE_DEPTH_LIMIT) {
      const message = `#include nests too deeply (the limit is ${INCLUDE_DEPTH_LIMIT})`;
      throw new QuernError(message, position);
    }
    if (++this.inclusions > INCLUSION_LIMIT) {
      throw new QuernError(`too many files included (the limit is ${INCLUSION_LIMIT})`, position);
    }
    lexer.skipLine();
    this.enter(found, position);
  }

  private enterText(path: string, bytes: Uint8Array, isSystem: boolean): void {
    const file = this.headers.prepare(path, bytes);
    this.enter({ file, directoryIndex: NOT_SEARCHED, isSystem }, NO_POSITION);
  }

  private enter(found: FoundFile, includedAt: Position): void {
    const { path, bytes, text } = found.file;
    const source = this.diagnostics.sources.addFile(path, bytes, includedAt, found.isSystem);
    const lexer = new Lexer(this.lexicon, text, source.start);
    lexer.comments = this.listener.comments;
    const outerConditionals = this.conditionals.length;
    const firstTokenOffset = lexer.nextTokenOffset();
    this.openFiles.push({ found, source, lexer, outerConditionals, firstTokenOffset });
    this.expander.lexer = lexer;
    this.listener.fileChanged?.(this.openFiles.length === 1 ? "rename" : "enter", source.start);
  }

  /** `#line NUMBER "FILE"`, or the marker `# NUMBER "FILE" FLAGS` that `-E` writes. */
  private changeLine(lexer: Lexer): void {
    const { expander, names } = this;
    const { source, found } = this.current;
    expander.next();
    const digits = names.text(expander.name).replaceAll("'", "");
    if (!/^\d{1,10}$/.test(digits)) {
      this.diagnostics.error(expander.position, "#line needs a decimal line number");
      return;
    }
    let file = source.markAt(lexer.position - source.start).file;
    let isSystem = found.isSystem;
    let change: FileChange = "rename";
    const kind = expander.next();
    if (kind === TokenKind.String) {
      file = this.stringValue(expander.name);
      if (this.options.language === "preprocessed") isSystem = false;
      while (expander.next() === TokenKind.Number) {
        const flag = names.text(expander.name);
        if (flag === "3") isSystem = true;
        else if (flag === "1" || flag === "2") change = flag === "1" ? "enter" : "return";
      }
    } else if (kind !== TokenKind.End) {
      this.diagnostics.error(expander.position, "#line needs a file name in quotes");
      return;
    }
    lexer.skipLine();
    const nextLine = source.lineIndex(lexer.positionAt(lexer.offset) - source.start) + 2;
    this.renumber(lexer, Number(digits) - nextLine, file, isSystem, change);
  }

  private renumber(
    lexer: Lexer,
    lineDelta: number,
    file: string,
    isSystem: boolean,
    change: FileChange,
  ): void {
    const current = this.current;
    const nextLine = lexer.positionAt(lexer.offset) + 1;
    current.source.markLine(nextLine - current.source.start, lineDelta, file, isSystem);
    current.found = { ...current.found, isSystem };
    this.listener.fileChanged?.(change, nextLine);
  }
}
