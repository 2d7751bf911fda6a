/** `#pragma` and `_Pragma`. Those that concern later stages go on to the listener. */
import type { Position } from "../../../source/source-map.ts";
import { Byte } from "../lex/bytes.ts";
import { Lexer } from "../lex/lexer.ts";
import { toLogicalText } from "../lex/logical-text.ts";
import type { NameId } from "../lex/names.ts";
import { TokenKind } from "../lex/token-kind.ts";
import type { Macro } from "./macro.ts";
import type { Preprocessor } from "./preprocessor.ts";
import type { Token } from "./token-stack.ts";

export class Pragmas {
  private readonly pushedMacros = new Map<NameId, (Macro | undefined)[]>();

  constructor(private readonly preprocessor: Preprocessor) {}

  /** Runs the pragma that is the rest of the lexer's line. */
  runLine(lexer: Lexer, position: Position): void {
    const tokens: Token[] = [];
    for (let kind = lexer.next(); kind !== TokenKind.End; kind = lexer.next()) {
      // The text of a `_Pragma` is in no file.
      const place = lexer === this.preprocessor.expander.lexer ? lexer.position : position;
      tokens.push({ kind, flags: lexer.spacing, name: lexer.name, position: place });
    }
    if (!this.run(tokens, position)) this.preprocessor.listener.pragma(tokens, position);
  }

  /** Runs the operand of `_Pragma`. */
  runString(literal: NameId, position: Position): void {
    const { names, lexicon } = this.preprocessor;
    const spelling = names.bytes(literal);
    const bytes: number[] = [];
    for (let at = spelling.indexOf(Byte.DoubleQuote) + 1; at < spelling.length - 1; at++) {
      const next = spelling[at + 1];
      const isEscapable = next === Byte.Backslash || next === Byte.DoubleQuote;
      if (spelling[at] === Byte.Backslash && isEscapable) at++;
      bytes.push(spelling[at]);
    }
    const lexer = new Lexer(lexicon, toLogicalText(Uint8Array.from(bytes), false), position);
    lexer.inDirective = true;
    this.runLine(lexer, position);
  }

  /** Returns whether the pragma is finished with. */
  private run(tokens: readonly Token[], position: Position): boolean {
    const preprocessor = this.preprocessor;
    const { names, diagnostics } = preprocessor;
    const words = tokens.map((token) => names.text(token.name));
    const operand = tokens
      .filter((token) => token.kind === TokenKind.String)
      .map((token) => preprocessor.stringValue(token.name))
      .join("");
    switch (words[0] === "GCC" ? `GCC ${words[1]}` : words[0]) {
      case "once":
        preprocessor.headers.markOnceOnly(preprocessor.current.found.file);
        return true;
      case "push_macro":
        this.pushMacro(names.intern(operand));
        return true;
      case "pop_macro":
        this.popMacro(names.intern(operand));
        return true;
      case "GCC system_header":
        if (preprocessor.openFiles.length > 1) preprocessor.markAsSystemHeader();
        return true;
      case "GCC warning":
        diagnostics.warning("cpp", position, operand);
        return true;
      case "GCC error":
        diagnostics.error(position, operand);
        return true;
      case "GCC poison":
      case "GCC dependency":
        return true;
      case "GCC diagnostic":
        this.changeDiagnostics(words[2], operand.slice("-W".length), position);
        return false;
      default:
        return false;
    }
  }

  private pushMacro(name: NameId): void {
    const stack = this.pushedMacros.get(name) ?? [];
    stack.push(this.preprocessor.macros.find(name));
    this.pushedMacros.set(name, stack);
  }

  private popMacro(name: NameId): void {
    const stack = this.pushedMacros.get(name);
    if (stack !== undefined && stack.length > 0) this.preprocessor.macros.set(name, stack.pop());
  }

  private changeDiagnostics(action: string, warning: string, position: Position): void {
    const diagnostics = this.preprocessor.diagnostics;
    // Macro arguments keep their own positions, so only positions in files are surely in order.
    const from = diagnostics.sources.filePosition(position);
    if (action === "push") diagnostics.pushLevels();
    else if (action === "pop") diagnostics.popLevelsFrom(from);
    else if (action === "ignored" || action === "warning" || action === "error") {
      diagnostics.setLevelFrom(from, warning, action);
    }
  }
}
