/** Reads statements. Runs of labels and chains of `else if` are read in loops. */
import { type Attributes, NO_ATTRIBUTES } from "../attributes.ts";
import { convertAsIfAssigned, Purpose } from "../check/assignment.ts";
import { checkCondition, isInvalid, promote, rvalue } from "../check/conversions.ts";
import { requireInteger } from "../check/evaluate.ts";
import { isConstant } from "../check/fold.ts";
import { type FunctionBody, SwitchCases } from "../check/function-body.ts";
import { checkReturn } from "../check/functions.ts";
import { jumpOut } from "../check/nested-functions.ts";
import { TokenKind } from "../lex/token-kind.ts";
import { Attribute, type Label } from "../tree/declarations.ts";
import { type Expr, ExprKind } from "../tree/expressions.ts";
import { type IfStatement, type Statement, StatementKind } from "../tree/statements.ts";
import { quoteType } from "../types/spell.ts";
import { isInteger, Qualifier } from "../types/type.ts";
import { qualified } from "../types/variants.ts";
import { parseAsmStatement } from "./asm.ts";
import { parseAttributes, startsAttributes } from "./attributes.ts";
import { parseDeclaration, parseStaticAssert } from "./declarations.ts";
import { parseDefer } from "./defer.ts";
import { parseConditional, parseExpression } from "./expressions.ts";
import type { Parser } from "./parser.ts";
import { parsePragma } from "./pragmas.ts";
import { startsDeclaration } from "./specifiers.ts";

function currentBody(parser: Parser): FunctionBody {
  return parser.checker.body ?? parser.fail("a statement is allowed only inside a function");
}

function block(
  position: number,
  statements: readonly Statement[],
  endPosition = position,
  isUnsafe = false,
): Statement {
  return { kind: StatementKind.Block, position, statements, endPosition, isUnsafe };
}

function parseValue(parser: Parser): Expr {
  return rvalue(parser.checker, parseExpression(parser));
}

// condition = "(" expression ")"
function parseCondition(parser: Parser): Expr {
  const opening = parser.expect(TokenKind.LeftParen);
  const isPlainAssignment = parser.peek(1) === TokenKind.Assign;
  const condition = checkCondition(parser.checker, parseExpression(parser));
  if (isPlainAssignment && condition.kind === ExprKind.Assign) {
    const message = "assignment used as a condition; put it in parentheses if '==' was not meant";
    parser.checker.diagnostics.warning("parentheses", condition.position, message, "all");
  }
  parser.close(TokenKind.RightParen, opening);
  return condition;
}

// case-label = ("case" constant-expression ["..." constant-expression] | "default") ":"
function parseCase(parser: Parser, body: FunctionBody, label: Label): void {
  const { checker } = parser;
  const { cases } = body.enclosing;
  const keyword = parser.text();
  const isDefault = parser.at(TokenKind.Default);
  const position = parser.advance();
  if (cases === null) checker.error(position, `'${keyword}' statement not in switch statement`);
  else body.checkJump(position, cases.barrier, body.barrier);
  if (isDefault) {
    cases?.addDefault(label, position);
  } else {
    const first = requireInteger(checker, parseConditional(parser));
    const last = parser.accept(TokenKind.Ellipsis)
      ? requireInteger(checker, parseConditional(parser))
      : first;
    if (first !== null && last !== null) cases?.add(first, last, label, position);
  }
  parser.expect(TokenKind.Colon);
}

// labels = ([attributes] (name ":" | case-label) | pragma)* [attributes]
/** Adds the labels to `statements`, and returns the attributes of what follows them. */
function parseLabels(parser: Parser, body: FunctionBody, statements: Statement[]): Attributes {
  let caseLabel: Label | null = null;
  let named: Label | null = null;
  for (;;) {
    const attributes = parseAttributes(parser, NO_ATTRIBUTES);
    const isUnused = (attributes.flags & Attribute.Unused) !== 0;
    if (named !== null && isUnused) named.mayBeUnused = true;
    const kind = parser.kind();
    const position = parser.position();
    if (kind === TokenKind.Case || kind === TokenKind.Default) {
      if (caseLabel === null) {
        caseLabel = body.newLabel("", position);
        caseLabel.isReferenced = true;
        body.defineLabel(caseLabel, position);
        statements.push({ kind: StatementKind.Label, position, label: caseLabel });
      }
      parseCase(parser, body, caseLabel);
    } else if (kind === TokenKind.Identifier && parser.peek(1) === TokenKind.Colon) {
      named = body.findLabel(parser.expectIdentifier(), position);
      named.mayBeUnused = isUnused;
      parser.advance();
      body.defineLabel(named, position);
      statements.push({ kind: StatementKind.Label, position, label: named });
    } else if (kind === TokenKind.Pragma) {
      parsePragma(parser);
    } else {
      return attributes;
    }
  }
}

// if-statement = "if" condition statement ["else" statement]
function parseIf(parser: Parser, body: FunctionBody): Statement {
  const position = parser.advance();
  const condition = parseCondition(parser);
  if (parser.at(TokenKind.Semicolon) && parser.peek(1) !== TokenKind.Else) {
    const message = "this ';' is the whole body of the 'if'";
    parser.checker.diagnostics.warning("empty-body", parser.position(), message, "extra");
  }
  const consequent = parseStatement(parser, body);
  const first: IfStatement = {
    kind: StatementKind.If,
    position,
    condition,
    consequent,
    otherwise: null,
  };
  for (let last = first; parser.accept(TokenKind.Else); ) {
    if (!parser.at(TokenKind.If)) {
      last.otherwise = parseStatement(parser, body);
      break;
    }
    const next: IfStatement = {
      kind: StatementKind.If,
      position: parser.advance(),
      condition: parseCondition(parser),
      consequent: parseStatement(parser, body),
      otherwise: null,
    };
    last.otherwise = next;
    last = next;
  }
  return first;
}

// switch-statement = "switch" "(" expression ")" statement
function parseSwitch(parser: Parser, body: FunctionBody): Statement {
  const { checker } = parser;
  const position = parser.advance();
  const opening = parser.expect(TokenKind.LeftParen);
  let value = promote(checker, parseValue(parser));
  parser.close(TokenKind.RightParen, opening);
  if (!isInteger(value.type) && !isInvalid(value)) {
    value = checker.error(
      value.position,
      `'switch' needs an integer, not ${quoteType(value.type)}`,
    );
  }
  const { enclosing } = body;
  const cases = new SwitchCases(checker, value.type, body.barrier);
  body.enclosing = { cases, isInLoop: enclosing.isInLoop };
  const inner = parseStatement(parser, body);
  body.enclosing = enclosing;
  const { defaultLabel } = cases;
  return {
    kind: StatementKind.Switch,
    position,
    value,
    body: inner,
    cases: cases.finish(),
    defaultLabel,
  };
}

function parseLoopBody(parser: Parser, body: FunctionBody): Statement {
  const { enclosing } = body;
  if (!enclosing.isInLoop) body.enclosing = { cases: enclosing.cases, isInLoop: true };
  const statement = parseStatement(parser, body);
  body.enclosing = enclosing;
  return statement;
}

function loop(
  position: number,
  condition: Expr | null,
  step: Expr | null,
  body: Statement,
  testsFirst: boolean,
): Statement {
  return { kind: StatementKind.Loop, position, condition, step, body, testsFirst };
}

// do-statement = "do" statement "while" condition ";"
function parseDo(parser: Parser, body: FunctionBody): Statement {
  const position = parser.advance();
  const inner = parseLoopBody(parser, body);
  parser.expect(TokenKind.While);
  const condition = parseCondition(parser);
  parser.expectSemicolon("do/while statement");
  return loop(position, condition, null, inner, false);
}

// for-statement = "for" "(" (declaration | [expression] ";") [expression] ";" [expression] ")"
//                 statement
function parseFor(parser: Parser, body: FunctionBody): Statement {
  const position = parser.advance();
  const opening = parser.expect(TokenKind.LeftParen);
  const statements: Statement[] = [];
  const attributes = parseAttributes(parser, NO_ATTRIBUTES);
  if (
    !parseBlockDeclaration(parser, statements, attributes) &&
    !parser.accept(TokenKind.Semicolon)
  ) {
    statements.push(parseExpressionStatement(parser));
  }
  const condition = parser.at(TokenKind.Semicolon)
    ? null
    : checkCondition(parser.checker, parseExpression(parser));
  parser.expect(TokenKind.Semicolon);
  const step = parser.at(TokenKind.RightParen) ? null : parseValue(parser);
  parser.close(TokenKind.RightParen, opening);
  statements.push(loop(position, condition, step, parseLoopBody(parser, body), true));
  return statements.length === 1 ? statements[0] : block(position, statements);
}

// goto-statement = "goto" (name | "*" expression) ";"
function parseGoto(parser: Parser, body: FunctionBody): Statement {
  const { checker } = parser;
  const position = parser.advance();
  let statement: Statement;
  if (parser.accept(TokenKind.Star)) {
    const pointer = checker.types.pointerTo(qualified(checker.types.void, Qualifier.Const));
    const expr = convertAsIfAssigned(checker, parseExpression(parser), pointer, Purpose.Passing);
    statement = { kind: StatementKind.ComputedGoto, position, expr };
  } else {
    const place = parser.position();
    const label = body.findLabel(parser.expectIdentifier(), place);
    if (label.owner === body.global) {
      body.noteJump(label, place);
      statement = { kind: StatementKind.Goto, position, label };
    } else {
      const expr = jumpOut(checker, body, label, place);
      statement = { kind: StatementKind.Expression, position, expr };
    }
  }
  parser.expectSemicolon("goto statement");
  return statement;
}

// loop-exit = ("break" | "continue") ";"
function parseLoopExit(parser: Parser, body: FunctionBody): Statement {
  const { cases, isInLoop } = body.enclosing;
  const isBreak = parser.at(TokenKind.Break);
  const position = parser.advance();
  if (!isInLoop && !(isBreak && cases !== null)) {
    const message = isBreak
      ? "'break' statement not in loop or switch"
      : "'continue' statement not in loop";
    parser.checker.error(position, message);
  }
  parser.expectSemicolon(isBreak ? "break statement" : "continue statement");
  return { kind: isBreak ? StatementKind.Break : StatementKind.Continue, position };
}

// return-statement = "return" [expression] ";"
function parseReturn(parser: Parser, body: FunctionBody, attributes: Attributes): Statement {
  const position = parser.advance();
  const value = parser.at(TokenKind.Semicolon) ? null : parseExpression(parser);
  const isMustTail = (attributes.flags & Attribute.MustTail) !== 0;
  const statement = checkReturn(parser.checker, body, value, position, isMustTail);
  parser.expectSemicolon("return statement");
  return statement;
}

// expression-statement = expression ";"
function parseExpressionStatement(parser: Parser): Statement {
  const position = parser.position();
  const expr = parseValue(parser);
  parser.expectSemicolon("expression");
  return { kind: StatementKind.Expression, position, expr };
}

// compound-statement = "{" block-item* "}"
function parseBraces(parser: Parser, statements: Statement[]): Statement {
  const opening = parser.advance();
  parseBlockItems(parser, statements);
  return block(opening, statements, parser.close(TokenKind.RightBrace, opening));
}

/** C99 made a scope of each selection and loop, and of each statement under one. */
function hasImplicitScopes(parser: Parser): boolean {
  return parser.checker.options.dialect.year >= 1999;
}

/** Reads one of the statements that are scopes of their own. */
function parseScoped(parser: Parser, body: FunctionBody): Statement {
  const { cleanup, barrier } = body;
  const isScope =
    hasImplicitScopes(parser) || parser.at(TokenKind.LeftBrace) || parser.at(TokenKind.For);
  let statement: Statement;
  parser.enter();
  if (isScope) parser.checker.openScope();
  switch (parser.kind()) {
    case TokenKind.If:
      statement = parseIf(parser, body);
      break;
    case TokenKind.For:
      statement = parseFor(parser, body);
      break;
    case TokenKind.While:
      statement = loop(
        parser.advance(),
        parseCondition(parser),
        null,
        parseLoopBody(parser, body),
        true,
      );
      break;
    case TokenKind.Do:
      statement = parseDo(parser, body);
      break;
    case TokenKind.Switch:
      statement = parseSwitch(parser, body);
      break;
    default:
      statement = parseBraces(parser, []);
  }
  if (isScope) parser.checker.closeScope();
  parser.leave();
  body.cleanup = cleanup;
  body.barrier = barrier;
  return statement;
}

function parseUnlabeled(parser: Parser, body: FunctionBody, attributes: Attributes): Statement {
  if (attributes.contract.isUnsafe) {
    const position = parser.position();
    return block(position, [parseUnlabeled(parser, body, NO_ATTRIBUTES)], position, true);
  }
  switch (parser.kind()) {
    case TokenKind.LeftBrace:
    case TokenKind.If:
    case TokenKind.For:
    case TokenKind.While:
    case TokenKind.Do:
    case TokenKind.Switch:
      return parseScoped(parser, body);
    case TokenKind.Return:
      return parseReturn(parser, body, attributes);
    case TokenKind.Break:
    case TokenKind.Continue:
      return parseLoopExit(parser, body);
    case TokenKind.Goto:
      return parseGoto(parser, body);
    case TokenKind.Asm:
      return parseAsmStatement(parser, body);
    case TokenKind.Semicolon:
      return block(parser.advance(), []);
    case TokenKind.Defer:
      return parser.fail("a deferred statement must stand directly in a block");
    case TokenKind.Else:
      return parser.fail("'else' without a previous 'if'");
    default:
      return parseExpressionStatement(parser);
  }
}

// statement = labels unlabeled-statement
function parseStatement(parser: Parser, body: FunctionBody): Statement {
  if (parser.at(TokenKind.LeftBrace)) return parseScoped(parser, body);
  const statements: Statement[] = [];
  if (hasImplicitScopes(parser)) parser.checker.openScope();
  const statement = parseUnlabeled(parser, body, parseLabels(parser, body, statements));
  if (hasImplicitScopes(parser)) parser.checker.closeScope();
  if (statements.length === 0) return statement;
  statements.push(statement);
  return block(statements[0].position, statements);
}

// local-labels = "__label__" name ("," name)* ";"
function parseLocalLabels(parser: Parser, body: FunctionBody): void {
  const { checker } = parser;
  parser.advance();
  do {
    const label = body.newLabel(parser.text(), parser.position());
    checker.localLabels.bind(parser.expectIdentifier(), label, checker.depth);
  } while (parser.accept(TokenKind.Comma));
  parser.expectSemicolon("'__label__' declaration");
}

/** Reads a declaration if one is next, and returns whether one was. */
function parseBlockDeclaration(
  parser: Parser,
  statements: Statement[],
  attributes: Attributes,
): boolean {
  while (parser.accept(TokenKind.Extension));
  if (parser.at(TokenKind.StaticAssert)) parseStaticAssert(parser);
  else if (startsDeclaration(parser) || startsAttributes(parser))
    parseDeclaration(parser, statements, attributes);
  else return false;
  return true;
}

// block-item = labels [declaration | local-labels | defer-statement | unlabeled-statement]
export function parseBlockItem(parser: Parser, statements: Statement[]): void {
  const body = currentBody(parser);
  const attributes = parseLabels(parser, body, statements);
  if (parser.at(TokenKind.RightBrace) || parser.accept(TokenKind.Semicolon)) return;
  if (parser.at(TokenKind.Label)) parseLocalLabels(parser, body);
  else if (parser.at(TokenKind.Defer)) {
    statements.push(parseDefer(parser, body, () => parseStatement(parser, body)));
  } else if (!parseBlockDeclaration(parser, statements, attributes)) {
    statements.push(parseUnlabeled(parser, body, attributes));
  }
}

/** Reads up to the `}` that ends a block. */
export function parseBlockItems(parser: Parser, statements: Statement[]): void {
  parser.readItems(TokenKind.RightBrace, statements, parseBlockItem);
}

// statement-expression = "(" compound-statement ")"
/** Starts at the `{`. */
export function parseStatementExpression(parser: Parser): Expr {
  const { checker } = parser;
  const body = currentBody(parser);
  const { cleanup, barrier } = body;
  const { isInPrototype, isInStaticInitializer } = checker;
  const statements: Statement[] = [];
  body.addBarrier(parser.position(), "a statement expression");
  checker.isInPrototype = false;
  checker.isInStaticInitializer = false;
  checker.openScope();
  parser.enter();
  const { position } = parseBraces(parser, statements);
  parser.leave();
  checker.closeScope();
  checker.isInPrototype = isInPrototype;
  checker.isInStaticInitializer = isInStaticInitializer;
  body.cleanup = cleanup;
  body.barrier = barrier;

  const last = statements.at(-1);
  const value = last?.kind === StatementKind.Expression ? last.expr : null;
  if (value !== null) statements.pop();
  if (value !== null && statements.length === 0 && isConstant(value)) return value;
  const type = value === null ? checker.types.void : value.type.plain;
  return { kind: ExprKind.Statements, type, position, statements, value };
}
