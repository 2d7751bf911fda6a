/**
 * Macro definitions. `#define` only notes where a definition stands; it is parsed on first use,
 * since a unit uses few of the thousands of macros that system headers define.
 */
import { NO_POSITION, type Position } from "../../../source/source-map.ts";
import { Lexer, type Lexicon, Spacing } from "../lex/lexer.ts";
import type { LogicalText } from "../lex/logical-text.ts";
import type { NameId } from "../lex/names.ts";
import { TokenKind } from "../lex/token-kind.ts";
import { TokenFlag, TokenStack } from "./token-stack.ts";

/** Computes a built-in macro such as `__LINE__`, given where its name is. False leaves it be. */
export type BuiltinMacro = (position: Position) => boolean;

const NO_PARAMETERS: readonly NameId[] = [];

export class Macro {
  isExpanding = false;
  isParsed = false;
  isFunctionLike = false;
  isVariadic = false;
  parameters = NO_PARAMETERS;
  /** The body is [bodyStart, bodyEnd) of the table's `bodies`. */
  bodyStart = 0;
  bodyEnd = 0;
  /** How far the body's last token lies from the macro's name. */
  span = 0;
  builtin: BuiltinMacro | undefined = undefined;

  constructor(
    readonly name: NameId,
    readonly position: Position,
    /** The rest of the definition is at `offset` in `text`, whose file starts at `textStart`. */
    readonly text: LogicalText | undefined,
    readonly textStart: Position,
    readonly offset: number,
  ) {}
}

export class MacroTable {
  readonly bodies = new TokenStack();
  private readonly byName: (Macro | undefined)[] = [];
  private readonly variadicName: NameId;
  private readonly optionalName: NameId;

  constructor(private readonly lexicon: Lexicon) {
    this.variadicName = lexicon.names.intern("__VA_ARGS__");
    this.optionalName = lexicon.names.intern("__VA_OPT__");
  }

  find(name: NameId): Macro | undefined {
    return name < this.byName.length ? this.byName[name] : undefined;
  }

  set(name: NameId, macro: Macro | undefined): void {
    const byName = this.byName;
    while (byName.length <= name) byName.push(undefined);
    byName[name] = macro;
  }

  all(): Macro[] {
    return this.byName.filter((macro) => macro !== undefined);
  }

  defineBuiltin(spelling: string, builtin: BuiltinMacro): void {
    const macro = new Macro(this.lexicon.names.intern(spelling), NO_POSITION, undefined, 0, 0);
    macro.builtin = builtin;
    this.set(macro.name, macro);
  }

  /** Defines the macro whose name the lexer has just read. */
  define(lexer: Lexer, isInSystemHeader: boolean): void {
    const macro = new Macro(lexer.name, lexer.position, lexer.text, lexer.start, lexer.offset);
    const previous = this.find(macro.name);
    this.set(macro.name, macro);
    if (isInSystemHeader) return;

    this.parseFrom(macro, lexer);
    if (previous !== undefined && this.spell(previous) !== this.spell(macro)) {
      const { diagnostics, names } = this.lexicon;
      const message = `'${names.text(macro.name)}' macro redefined`;
      diagnostics.warning("macro-redefined", macro.position, message);
      if (previous.builtin === undefined) {
        diagnostics.note(previous.position, "previous definition is here");
      }
    }
  }

  parse(macro: Macro): void {
    if (macro.text !== undefined) this.parseFrom(macro, this.lexerFor(macro, macro.text));
  }

  /** The definition as `-dM` prints it after `#define`. Equal definitions are spelled alike. */
  spell(macro: Macro): string {
    const names = this.lexicon.names;
    let text = names.text(macro.name);
    if (macro.text === undefined) return text;
    const lexer = this.lexerFor(macro, macro.text);
    let kind = lexer.next();
    if (kind === TokenKind.LeftParen && lexer.spacing === Spacing.None) {
      for (; kind !== TokenKind.End && !text.endsWith(")"); kind = lexer.next()) {
        text += names.text(lexer.name);
      }
    }
    text += " " + names.text(lexer.name);
    while (lexer.next() !== TokenKind.End) {
      text += (lexer.spacing === Spacing.None ? "" : " ") + names.text(lexer.name);
    }
    return text;
  }

  private lexerFor(macro: Macro, text: LogicalText): Lexer {
    const lexer = new Lexer(this.lexicon, text, macro.textStart);
    lexer.offset = macro.offset;
    lexer.inDirective = true;
    return lexer;
  }

  private parseFrom(macro: Macro, lexer: Lexer): void {
    macro.isParsed = true;
    let kind = lexer.next();
    if (kind === TokenKind.LeftParen && lexer.spacing === Spacing.None) {
      macro.isFunctionLike = true;
      if (!this.parseParameters(macro, lexer)) return;
      kind = lexer.next();
    }
    macro.bodyStart = this.bodies.count;
    const problem = this.parseBody(macro, lexer, kind);
    if (problem !== undefined) {
      this.lexicon.diagnostics.error(lexer.position, problem);
      this.bodies.count = macro.bodyStart;
    }
    macro.bodyEnd = this.bodies.count;
    macro.span = lexer.position - macro.position;
  }

  private parseParameters(macro: Macro, lexer: Lexer): boolean {
    const parameters: NameId[] = [];
    macro.parameters = parameters;
    let kind = lexer.next();
    if (kind === TokenKind.RightParen) return true;
    let problem = "expected a parameter name";
    for (; kind === TokenKind.Identifier || kind === TokenKind.Ellipsis; kind = lexer.next()) {
      const name = kind === TokenKind.Ellipsis ? this.variadicName : lexer.name;
      if (parameters.includes(name)) {
        problem = `duplicate macro parameter '${this.lexicon.names.text(name)}'`;
        break;
      }
      parameters.push(name);
      if (kind === TokenKind.Identifier) kind = lexer.next();
      macro.isVariadic = kind === TokenKind.Ellipsis;
      if (macro.isVariadic) kind = lexer.next();
      if (kind === TokenKind.RightParen) return true;
      if (kind !== TokenKind.Comma || macro.isVariadic) {
        problem = "expected ')' to end the macro's parameters";
        break;
      }
    }
    this.lexicon.diagnostics.error(lexer.position, problem);
    return false;
  }

  /** Stores the body with `#` and `##` turned into flags. Returns what is wrong with it, if any. */
  private parseBody(macro: Macro, lexer: Lexer, firstKind: TokenKind): string | undefined {
    const bodies = this.bodies;
    // The token that a following `##` would paste, and the open `__VA_OPT__`; -1 for none.
    let operand = -1;
    let optional = -1;
    let depth = 0;
    let needsOperand = false;
    for (let kind = firstKind; kind !== TokenKind.End; kind = lexer.next()) {
      let flags: number = lexer.spacing;
      if (kind === TokenKind.HashHash) {
        if (operand < 0) return "'##' cannot appear at the start of a macro expansion";
        bodies.addFlags(operand, TokenFlag.PastesRight);
        needsOperand = true;
        continue;
      }
      if (kind === TokenKind.Hash && macro.isFunctionLike) {
        if (this.nextIsParameter(macro, lexer)) {
          kind = lexer.next();
          flags |= TokenFlag.Stringified;
        } else if (!this.lexicon.isAssembly) {
          return "'#' is not followed by a macro parameter";
        }
      }
      if (optional >= 0 && kind === TokenKind.LeftParen) depth++;
      if (optional >= 0 && kind === TokenKind.RightParen && --depth === 0) {
        if (needsOperand) return "'##' cannot appear at the end of __VA_OPT__";
        const length = bodies.count - optional - 1;
        bodies.set(optional, kind, bodies.flags(optional), length, bodies.position(optional));
        operand = optional;
        optional = -1;
        continue;
      }
      needsOperand = false;
      operand = bodies.count;
      const { name, position } = lexer;
      const parameter = macro.isFunctionLike ? macro.parameters.indexOf(name) : -1;
      if (parameter >= 0) {
        bodies.push(kind, flags | TokenFlag.Parameter, parameter, position);
      } else if (name === this.optionalName && macro.isVariadic) {
        if (optional >= 0) return "__VA_OPT__ cannot be nested";
        if (lexer.next() !== TokenKind.LeftParen) return "expected '(' after __VA_OPT__";
        bodies.push(kind, flags | TokenFlag.Optional, 0, position);
        optional = operand;
        operand = -1;
        depth = 1;
      } else {
        bodies.push(kind, flags, name, position);
      }
    }
    if (optional >= 0) return "unterminated __VA_OPT__";
    return needsOperand ? "'##' cannot appear at the end of a macro expansion" : undefined;
  }

  private nextIsParameter(macro: Macro, lexer: Lexer): boolean {
    const { offset, name, position } = lexer;
    lexer.next();
    const isOptional = lexer.name === this.optionalName && macro.isVariadic;
    const isParameter = isOptional || macro.parameters.includes(lexer.name);
    lexer.offset = offset;
    lexer.name = name;
    lexer.position = position;
    return isParameter;
  }
}
