/**
 * Macro expansion. Tokens that wait to be rescanned lie reversed on one `pending` stack, above the
 * file's own; a marker under each expansion tells when its macro may be expanded again. Arguments
 * and half-built expansions live on a second stack, `work`, which nested invocations share. So
 * expansion allocates nothing, and recurses only to expand arguments.
 */
import { QuernError } from "../../../source/error.ts";
import { NO_POSITION, type Position } from "../../../source/source-map.ts";
import { Lexer, type Lexicon, Spacing } from "../lex/lexer.ts";
import { toLogicalText } from "../lex/logical-text.ts";
import type { NameId } from "../lex/names.ts";
import { TokenKind } from "../lex/token-kind.ts";
import type { Macro, MacroTable } from "./macro.ts";
import { Speller } from "./speller.ts";
import { type Token, TokenFlag, TokenStack } from "./token-stack.ts";

const ARGUMENT_NESTING_LIMIT = 1000;
/** How many tokens one use of a macro may make, its nested expansions included. */
const EXPANSION_TOKEN_LIMIT = 2 ** 24;

/** On `pending`, ends an expansion. An `End` token there ends an argument. */
const END_OF_MACRO = TokenKind.PragmaEnd;
const NOT_EXPANDED = -1;

/** What the expander asks of the layer that knows files and directives. */
export interface TokenSource {
  /** Carries out the directive whose `#` was just read. False leaves it as ordinary tokens. */
  runDirective(): boolean;
  /** Returns to the including file. False at the end of the unit. */
  leaveFile(): boolean;
  /** Reports an error, which ends the unit unless an editor is reading it. */
  failUnlessEditing(message: string, position: Position): void;
}

/** An argument's tokens on `work`, as written and, once asked for, fully expanded. */
interface Argument {
  readonly start: number;
  readonly end: number;
  expandedStart: number;
  expandedEnd: number;
}

interface Invocation {
  readonly macro: Macro;
  readonly args: readonly Argument[];
  /** No variable arguments were given, not even an empty one. */
  readonly omitsVariadic: boolean;
  readonly position: Position;
  /** Where the expansion's positions start, if it has any. */
  readonly start: Position;
}

const NO_ARGUMENTS: readonly Argument[] = [];

export class Expander {
  // The token that `next` or `nextUnexpanded` last returned.
  name: NameId = 0;
  position: Position = NO_POSITION;
  flags = 0;
  lexer: Lexer;
  /** How many macros' arguments are being expanded. */
  argumentDepth = 0;
  /** A macro's arguments are being read. */
  isCollecting = false;

  private readonly pending = new TokenStack();
  private readonly work = new TokenStack();
  private readonly expanding: Macro[] = [];
  private readonly speller: Speller;
  /** The spacing of a macro's name passes to whichever token comes next. */
  private carriedSpacing = Spacing.None;

  private budget = 0;
  private nesting = 0;

  constructor(
    private readonly lexicon: Lexicon,
    private readonly macros: MacroTable,
    private readonly source: TokenSource,
  ) {
    this.lexer = new Lexer(lexicon, toLogicalText(new Uint8Array(0), false), NO_POSITION);
    this.speller = new Speller(lexicon);
  }

  /** The next token after macro expansion. */
  next(): TokenKind {
    for (;;) {
      const kind = this.nextUnexpanded();
      if (kind !== TokenKind.Identifier) return kind;
      const macro = this.macros.find(this.name);
      if (macro === undefined || (this.flags & TokenFlag.Painted) !== 0) return kind;
      if (!this.expand(macro)) return kind;
    }
  }

  nextUnexpanded(): TokenKind {
    if (this.pending.count > 0 && this.hasPendingToken()) return this.popPending();
    for (;;) {
      const lexer = this.lexer;
      const kind = lexer.next();
      if (kind === TokenKind.Hash) {
        if ((lexer.spacing & Spacing.LineStart) !== 0 && this.source.runDirective()) {
          if (this.pending.count > 0) return this.popPending();
          continue;
        }
      } else if (kind === TokenKind.End) {
        if (!lexer.inDirective && !this.isCollecting && this.source.leaveFile()) continue;
      }
      this.name = lexer.name;
      this.position = lexer.position;
      this.flags = lexer.spacing | this.carriedSpacing;
      this.carriedSpacing = Spacing.None;
      return kind;
    }
  }

  current(kind: TokenKind): Token {
    return { kind, flags: this.flags, name: this.name, position: this.position };
  }

  /** Makes a token the next one; this is how a built-in macro gives its value. */
  pushToken(kind: TokenKind, flags: number, name: NameId, position: Position): void {
    this.pending.push(kind, flags, name, position);
  }

  /** Whether the next token comes from an expansion. Expansions that are over are closed. */
  hasPendingToken(): boolean {
    const pending = this.pending;
    while (pending.count > 0) {
      if (pending.kind(pending.count - 1) !== END_OF_MACRO) return true;
      pending.count--;
      const macro = this.expanding.pop();
      if (macro !== undefined) macro.isExpanding = false;
    }
    return false;
  }

  /** Drops what is left of the expansions on a directive's line. */
  discardPending(): void {
    while (this.hasPendingToken()) this.pending.count--;
    this.carriedSpacing = Spacing.None;
  }

  private popPending(): TokenKind {
    const pending = this.pending;
    const index = pending.count - 1;
    const kind = pending.kind(index);
    // The end of an argument stays in place, so that nothing can read past it.
    if (kind !== TokenKind.End) pending.count = index;
    this.name = pending.name(index);
    this.position = pending.position(index);
    this.flags = pending.flags(index) | this.carriedSpacing;
    this.carriedSpacing = Spacing.None;
    if (kind === TokenKind.Identifier && this.macros.find(this.name)?.isExpanding) {
      this.flags |= TokenFlag.Painted;
    }
    return kind;
  }

  private nextIsLeftParen(): boolean {
    if (!this.hasPendingToken()) return this.lexer.nextIsLeftParen();
    return this.pending.kind(this.pending.count - 1) === TokenKind.LeftParen;
  }

  /** Expands the macro whose name is the current token. False if it is no invocation. */
  private expand(macro: Macro): boolean {
    const { position, pending, work } = this;
    const spacing = this.flags & Spacing.Any;
    if (macro.builtin !== undefined) {
      this.enterNested(position);
      const wasExpanded = macro.builtin(position);
      this.nesting--;
      if (wasExpanded) this.carriedSpacing = spacing;
      return wasExpanded;
    }
    if (!macro.isParsed) this.macros.parse(macro);
    if (pending.count === 0) this.budget = EXPANSION_TOKEN_LIMIT;
    if (macro.isFunctionLike && !this.nextIsLeftParen()) return false;

    const workStart = work.count;
    const invocation = this.readInvocation(macro, position);
    if (invocation !== undefined) {
      if (macro.isFunctionLike) this.expandArguments(invocation);
      const resultStart = work.count;
      this.substitute(invocation, macro.bodyStart, macro.bodyEnd);
      if (work.count > resultStart) work.setSpacing(resultStart, Spacing.None);
      pending.push(END_OF_MACRO, 0, 0, NO_POSITION);
      pending.pushReversed(work, resultStart, work.count);
      macro.isExpanding = true;
      this.expanding.push(macro);
    }
    work.count = workStart;
    this.carriedSpacing = spacing;
    return true;
  }

  private enterNested(position: Position): void {
    if (++this.nesting <= ARGUMENT_NESTING_LIMIT) return;
    const message = `macro arguments nest too deeply (the limit is ${ARGUMENT_NESTING_LIMIT})`;
    throw new QuernError(message, this.lexicon.diagnostics.sources.filePosition(position));
  }

  private spend(tokens: number, position: Position): void {
    this.budget -= tokens;
    if (this.budget >= 0) return;
    const message = `macro expansion is too large (the limit is ${EXPANSION_TOKEN_LIMIT} tokens)`;
    throw new QuernError(message, this.lexicon.diagnostics.sources.filePosition(position));
  }

  private readInvocation(macro: Macro, position: Position): Invocation | undefined {
    let args = NO_ARGUMENTS;
    let omitsVariadic = false;
    if (macro.isFunctionLike) {
      const given = this.collectArguments(macro, position);
      if (given === undefined) return undefined;
      const wanted = macro.parameters.length;
      const isEmpty = given.length === 1 && given[0].start === given[0].end;
      if (macro.isVariadic && given.length === wanted - 1) {
        given.push({ start: 0, end: 0, expandedStart: NOT_EXPANDED, expandedEnd: 0 });
        omitsVariadic = true;
      } else if (given.length === wanted || (wanted === 0 && isEmpty)) {
        omitsVariadic = isEmpty && this.lexicon.dialect.gnu;
      } else {
        const { diagnostics, names } = this.lexicon;
        const problem = given.length < wanted ? "too few" : "too many";
        const name = names.text(macro.name);
        diagnostics.error(position, `${problem} arguments given to macro '${name}'`);
        diagnostics.note(macro.position, `macro '${name}' is defined here`);
        return undefined;
      }
      args = given;
    }
    const sources = this.lexicon.diagnostics.sources;
    const start = sources.addExpansion(macro.position, macro.span + 1, position);
    return { macro, args, omitsVariadic, position, start };
  }

  private collectArguments(macro: Macro, position: Position): Argument[] | undefined {
    const work = this.work;
    const args: Argument[] = [];
    const variadicIndex = macro.isVariadic ? macro.parameters.length - 1 : -1;
    const wasCollecting = this.isCollecting;
    this.isCollecting = true;
    this.nextUnexpanded();
    let start = work.count;
    for (let depth = 0; depth >= 0; ) {
      const kind = this.nextUnexpanded();
      if (kind === TokenKind.End) {
        const name = this.lexicon.names.text(macro.name);
        this.source.failUnlessEditing(`unterminated argument list of macro '${name}'`, position);
        this.isCollecting = wasCollecting;
        this.unread(args.at(0)?.start ?? start, args, position);
        return undefined;
      }
      if (kind === TokenKind.LeftParen) depth++;
      else if (kind === TokenKind.RightParen) depth--;
      if (depth < 0 || (depth === 0 && kind === TokenKind.Comma && args.length !== variadicIndex)) {
        args.push({ start, end: work.count, expandedStart: NOT_EXPANDED, expandedEnd: 0 });
        start = work.count;
      } else {
        // A newline among arguments is only a space.
        work.push(kind, this.flags & ~Spacing.LineStart, this.name, this.position);
      }
    }
    this.isCollecting = wasCollecting;
    return args;
  }

  /** Puts back the tokens of an argument list that never ends, to be read as ordinary text. */
  private unread(start: number, args: readonly Argument[], position: Position): void {
    const { pending, work } = this;
    const comma = this.lexicon.names.intern(",");
    this.spend(work.count - start, position);
    let end = work.count;
    for (const argument of args.toReversed()) {
      pending.pushReversed(work, argument.end, end);
      pending.push(TokenKind.Comma, 0, comma, work.position(Math.max(argument.end - 1, start)));
      end = argument.end;
    }
    pending.pushReversed(work, start, end);
  }

  /** Expands each argument that the body uses other than under `#` or `##`. */
  private expandArguments({ macro, args, position }: Invocation): void {
    const bodies = this.macros.bodies;
    let optionalEnd = -1;
    let optionalPastes = false;
    let isPasted = false;
    for (let index = macro.bodyStart; index < macro.bodyEnd; index++) {
      const flags = bodies.flags(index);
      const isOperand = isPasted || (flags & (TokenFlag.Stringified | TokenFlag.PastesRight)) !== 0;
      isPasted = (flags & TokenFlag.PastesRight) !== 0;
      if ((flags & TokenFlag.Optional) !== 0) {
        this.expandArgument(args[args.length - 1], position);
        optionalEnd = index + bodies.name(index);
        optionalPastes = isPasted;
        isPasted = false;
      } else if ((flags & TokenFlag.Parameter) !== 0 && !isOperand) {
        this.expandArgument(args[bodies.name(index)], position);
      }
      if (index === optionalEnd) isPasted = optionalPastes;
    }
  }

  private expandArgument(argument: Argument, position: Position): void {
    if (argument.expandedStart !== NOT_EXPANDED) return;
    const { pending, work, macros } = this;
    let first = argument.start;
    while (first < argument.end && macros.find(work.name(first)) === undefined) first++;
    if (first === argument.end) {
      argument.expandedStart = argument.start;
      argument.expandedEnd = argument.end;
      return;
    }
    this.enterNested(position);
    this.argumentDepth++;
    this.spend(argument.end - argument.start, position);
    pending.push(TokenKind.End, 0, 0, position);
    pending.pushReversed(work, argument.start, argument.end);
    argument.expandedStart = work.count;
    for (let kind = this.next(); kind !== TokenKind.End; kind = this.next()) {
      work.push(kind, this.flags, this.name, this.position);
    }
    argument.expandedEnd = work.count;
    pending.count--;
    this.argumentDepth--;
    this.nesting--;
  }

  /** Appends [from, to) of the macro's body to `work`, with arguments put in and pastes done. */
  private substitute(invocation: Invocation, from: number, to: number): void {
    const { macro, args } = invocation;
    const work = this.work;
    const bodies = this.macros.bodies;
    let isPasted = false;
    // Where the operands joined by the current run of `##` start.
    let chainStart = 0;
    let spacing = Spacing.None;
    for (let index = from; index < to; index++) {
      const flags = bodies.flags(index);
      const name = bodies.name(index);
      const position =
        invocation.start === NO_POSITION
          ? invocation.position
          : invocation.start + bodies.position(index) - macro.position;
      const start = work.count;
      if (!isPasted) {
        chainStart = start;
        spacing |= flags & Spacing.Space;
      }
      if ((flags & TokenFlag.Parameter) !== 0) {
        const argument = args[name];
        if (isPasted || (flags & (TokenFlag.Stringified | TokenFlag.PastesRight)) !== 0) {
          work.repeat(argument.start, argument.end);
        } else {
          work.repeat(argument.expandedStart, argument.expandedEnd);
        }
        if (isPasted && this.isCommaBeforeVariadic(macro, index)) {
          // GNU's `, ## __VA_ARGS__` pastes nothing; it drops the comma when nothing follows.
          if (invocation.omitsVariadic) work.count--;
          isPasted = false;
          if (work.count > start) spacing = work.flags(start) & Spacing.Space;
        }
      } else if ((flags & TokenFlag.Optional) !== 0) {
        const variadic = args[args.length - 1];
        if (variadic.expandedEnd > variadic.expandedStart) {
          this.substitute(invocation, index + 1, index + 1 + name);
        }
        index += name;
      } else {
        work.push(bodies.kind(index), 0, name, position);
      }
      if ((flags & TokenFlag.Stringified) !== 0) this.stringify(start, position);
      this.spend(work.count - start + 1, position);
      if (work.count > start) {
        work.setSpacing(start, spacing);
        spacing = Spacing.None;
        if (isPasted && start > chainStart) this.paste(start, position);
      }
      isPasted = (flags & TokenFlag.PastesRight) !== 0;
    }
  }

  private isCommaBeforeVariadic(macro: Macro, index: number): boolean {
    const bodies = this.macros.bodies;
    if (!macro.isVariadic || bodies.name(index) !== macro.parameters.length - 1) return false;
    const isStringified = (bodies.flags(index) & TokenFlag.Stringified) !== 0;
    const isPastingComma =
      bodies.kind(index - 1) === TokenKind.Comma &&
      (bodies.flags(index - 1) & TokenFlag.PastesRight) !== 0;
    return isPastingComma && !isStringified;
  }

  /** Replaces the tokens on `work` from `start` on with the string that spells them. */
  private stringify(start: number, position: Position): void {
    const work = this.work;
    const name = this.speller.stringify(work, start, work.count);
    this.spend(this.speller.length >> 2, position);
    work.count = start;
    work.push(TokenKind.String, 0, name, position);
  }

  /** Joins the token at `right` on `work` to the one before it. */
  private paste(right: number, position: Position): void {
    const { work, speller } = this;
    const kind = speller.paste(work.name(right - 1), work.name(right));
    this.spend(speller.length >> 2, position);
    if (kind !== TokenKind.End) {
      work.set(right - 1, kind, work.flags(right - 1) & Spacing.Any, speller.pasted, position);
      work.remove(right);
    } else if (!this.lexicon.isAssembly) {
      const { names, diagnostics } = this.lexicon;
      const operands = `'${names.text(work.name(right - 1))}' and '${names.text(work.name(right))}'`;
      diagnostics.error(position, `pasting ${operands} does not give a valid token`);
    }
  }
}
