/**
 * The entries of a REPL session, as one translation unit. C cannot be parsed without all that came
 * before, so the earlier entries are read again each time; but they are in the machine already, so
 * only the last one's definitions are kept.
 *
 * An entry holds declarations and statements in any order. The statements go to a function of the
 * entry's own. What it declares hides what earlier entries did, except that a function or variable
 * of the same type is the same one, with a new body or value.
 */
import type { Diagnostics } from "../../../source/diagnostics.ts";
import { checkCall } from "../check/calls.ts";
import { Checker, type CheckOptions } from "../check/checker.ts";
import { rvalue, takeAddress } from "../check/conversions.ts";
import { type Declarer, declareLinked, markTentative, Storage } from "../check/declarations.ts";
import { finishUnit } from "../check/finish-unit.ts";
import { FunctionBody } from "../check/function-body.ts";
import { TokenKind } from "../lex/token-kind.ts";
import type { TokenList } from "../lex/tokens.ts";
import { parseAutomaticInitializer } from "../parse/initializers.ts";
import { parseExternalDeclaration } from "../parse/parse.ts";
import { type FileScopeListener, Parser } from "../parse/parser.ts";
import { startsDeclaration } from "../parse/specifiers.ts";
import { parseBlockItem } from "../parse/statements.ts";
import { assignExpr, globalExpr, integerExpr, localExpr } from "../tree/build.ts";
import { Declared, Global, type Local, type TranslationUnit } from "../tree/declarations.ts";
import { type Expr, ExprKind } from "../tree/expressions.ts";
import { type Statement, StatementKind } from "../tree/statements.ts";
import { compatible } from "../types/compatible.ts";
import { isComplete, isConst, type Type, TypeKind } from "../types/type.ts";
import { warnAboutUnit } from "../warn/warn.ts";

const MARKER = "__quern_entry";
const COPY = "__quern_copy";
const OUTSIDE_STATEMENTS = [TokenKind.Pragma, TokenKind.StaticAssert, TokenKind.Extension];

/** What the first entry must hold. */
export const ENTRY_SUPPORT = `void ${COPY}(void *to, void *from, int size) {
  __builtin_memmove(to, from, size);
}`;

export interface Entry {
  /** Counts all entries, refused ones too. */
  readonly number: number;
  readonly text: string;
  /** Whether its variables get their first values as it runs, so that those need not be constant. */
  readonly initializesLate: boolean;
}

/** The variable that holds the value of an entry's last expression, or if that is an array, its address. */
export interface EntryResult {
  readonly symbol: string;
  readonly type: Type;
}

export interface ParsedEntry {
  readonly unit: TranslationUnit;
  /** The symbol of the function that has its statements. */
  readonly runner: string;
  readonly result: EntryResult | undefined;
  /** If not, no later entry can depend on it. */
  readonly declaresAnything: boolean;
}

/** The last semicolon of an entry may be left out. */
export function spellEntries(entries: readonly Entry[]): string {
  const spell = ({ number, text }: Entry): string =>
    `${MARKER}\n#line 1 "<entry ${number}>"\n${text}\n;\n`;
  return entries.map(spell).join("");
}

/** The tokens are those of `spellEntries`. Reading stops at the first faulty item. */
export function parseEntries(
  entries: readonly Entry[],
  tokens: TokenList,
  diagnostics: Diagnostics,
  options: CheckOptions,
): ParsedEntry {
  const checker = new Checker(tokens, diagnostics, options);
  const parser = new Parser(tokens, checker, null);
  const inMachine = new Set<Global>();
  const readers = entries.map((entry) => {
    for (const global of checker.definitions) inMachine.add(global);
    const reader = new EntryReader(parser, entry, inMachine);
    reader.read();
    return reader;
  });
  for (const global of inMachine) {
    Object.assign(global, { definition: null, data: null, uses: null, isTentative: false });
  }
  const unit = finishUnit(checker);
  if (!diagnostics.hasErrors) warnAboutUnit(checker, unit);
  const { runner, result, declaresAnything } = readers[readers.length - 1];
  return { unit, runner: runner.symbol, result, declaresAnything };
}

class EntryReader implements FileScopeListener {
  readonly runner: Global;
  result: EntryResult | undefined = undefined;
  declaresAnything: boolean;
  private readonly checker: Checker;
  private readonly body: FunctionBody;
  private readonly statements: Statement[] = [];
  private readonly locals: Local[] = [];
  private readonly uses: Global[] = [];
  /** The names whose earlier meanings it has replaced by others, which need symbols of their own. */
  private readonly replaced = new Set<string>();
  private readonly earlier: ReadonlySet<Global>;

  constructor(
    private readonly parser: Parser,
    private readonly entry: Entry,
    private readonly inMachine: Set<Global>,
  ) {
    const { checker } = parser;
    this.checker = checker;
    this.earlier = new Set(checker.linked.values());
    this.declaresAnything = entry.text.includes("#");
    const type = checker.types.functionOf(checker.types.void, []);
    this.runner = new Global(`entry.${entry.number}`, parser.position(), type);
    this.body = new FunctionBody(checker, this.runner, type);
  }

  read(): void {
    const { parser, checker, runner, locals } = this;
    const position = parser.advance();
    checker.ordinary.moveOutside(() => true);
    checker.tags.moveOutside(isComplete);
    parser.listener = this;
    while (!parser.at(TokenKind.End) && parser.text() !== MARKER && !checker.diagnostics.hasErrors)
      parser.attempt(() => this.readItem());
    this.body.checkLabels();
    const { statements } = this;
    runner.uses = this.uses;
    runner.definition = {
      parameters: [],
      locals,
      labels: this.body.labels,
      body: {
        kind: StatementKind.Block,
        position,
        statements,
        endPosition: position,
        isUnsafe: false,
      },
      endPosition: position,
      tokenCount: 0,
    };
    this.publish(runner);
    for (const global of checker.linked.values()) this.share(global);
  }

  private publish(global: Global): void {
    global.isExternal = true;
    this.checker.definitions.push(global);
  }

  /** Later entries are other units, so each name must be external, and still clash with no library's. */
  private share(global: Global): void {
    const isNew = !this.earlier.has(global);
    if (isNew && (!global.isExternal || this.replaced.has(global.name)))
      global.symbol = `${global.name}.entry.${this.entry.number}`;
    global.isExternal = true;
    if (!this.checker.diagnostics.sources.isInSystemHeader(global.position))
      global.declared |= Declared.NotOnlyInline;
  }

  private readItem(): void {
    const { parser, checker, statements } = this;
    if (parser.accept(TokenKind.Semicolon)) return;
    if (startsDeclaration(parser) || OUTSIDE_STATEMENTS.includes(parser.kind())) {
      this.declaresAnything = true;
      parseExternalDeclaration(parser);
      return;
    }
    this.inBody(() => {
      checker.openScope();
      parseBlockItem(parser, statements);
      checker.closeScope();
      const last = statements.at(-1);
      // The semicolon that `spellEntries` adds has ended it.
      if (parser.at(TokenKind.End) && last?.kind === StatementKind.Expression)
        this.keepValue(last.expr);
    });
  }

  private inBody(read: () => void): void {
    const { checker } = this;
    const { locals, uses } = checker;
    Object.assign(checker, { body: this.body, locals: this.locals, uses: this.uses });
    try {
      read();
    } finally {
      Object.assign(checker, { body: null, locals, uses });
    }
  }

  private evaluate(expr: Expr): void {
    this.statements.push({ kind: StatementKind.Expression, position: expr.position, expr });
  }

  private keepValue(expr: Expr): void {
    const { checker } = this;
    const value = rvalue(checker, expr);
    if (!isComplete(value.type) || value.type.kind === TypeKind.Error) return;
    const holder = new Global(`result.${this.entry.number}`, expr.position, value.type.plain);
    holder.isTentative = true;
    this.publish(holder);
    checker.use(holder);
    this.statements.pop();
    this.evaluate(assignExpr(globalExpr(holder, expr.position), value, expr.position));
    // The parser has turned an array into a pointer to its first element.
    const whole = expr.kind === ExprKind.AddressOf ? expr.operand.type : value.type;
    const isArray = whole.kind === TypeKind.Array && whole !== value.type.base;
    this.result = { symbol: holder.symbol, type: isArray ? whole : value.type };
  }

  prepare(declarer: Declarer, isDefinition: boolean): void {
    const { checker } = this;
    const name = checker.names.text(declarer.name);
    const previous = checker.linked.get(name);
    if (previous === undefined || !this.earlier.has(previous)) return;
    const { type } = declarer;
    const isFunction = type.kind === TypeKind.Function;
    const isSameObject =
      !this.inMachine.has(previous) ||
      !isDefinition ||
      (type.size === previous.type.size && !isConst(type));
    if (!compatible(previous.type, type) || !(isFunction || isSameObject)) {
      checker.linked.delete(name);
      this.replaced.add(name);
      return;
    }
    previous.isExternal = declarer.storage !== Storage.Static;
    if (!isFunction || !isDefinition) return;
    previous.declared &= ~Declared.Defined;
    this.inMachine.delete(previous);
  }

  initialize(declarer: Declarer, given: Expr | null): boolean {
    const { parser, checker } = this;
    const { position } = declarer;
    if (!this.entry.initializesLate || (given === null && !parser.accept(TokenKind.Assign)))
      return false;
    const global = declareLinked(checker, declarer, false);
    markTentative(checker, global);
    this.inBody(() => {
      const local = checker.addLocal("", position, declarer.type);
      // A compound literal must outlive the entry.
      checker.isInStaticInitializer = true;
      const initializer = parseAutomaticInitializer(parser, local, given);
      checker.isInStaticInitializer = false;
      global.type = local.type;
      this.statements.push({
        kind: StatementKind.Declare,
        position,
        local,
        initializer,
        cleanup: null,
      });
      const { types } = checker;
      const copy = checker.linked.get(COPY) as Global;
      const addresses = [globalExpr(global, position), localExpr(local, position)].map((object) =>
        takeAddress(checker, object, types.pointerTo(types.void), position),
      );
      for (const used of [global, copy]) checker.use(used);
      const size = integerExpr(types.int, position, local.type.size);
      this.evaluate(checkCall(checker, globalExpr(copy, position), [...addresses, size], position));
    });
    return true;
  }
}
