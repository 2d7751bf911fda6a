/** Reads function definitions, with a prototype or in the old style. */
import { NO_ATTRIBUTES } from "../attributes.ts";
import { argumentType } from "../check/conversions.ts";
import type { Declarer } from "../check/declarations.ts";
import { FunctionBody } from "../check/function-body.ts";
import {
  addImpliedReturn,
  declareDefinition,
  oldStyleType,
  receiveParameter,
} from "../check/functions.ts";
import { TokenKind } from "../lex/token-kind.ts";
import { DeclarationKind, type Local } from "../tree/declarations.ts";
import { type Statement, StatementKind } from "../tree/statements.ts";
import { TypeKind } from "../types/type.ts";
import { addSizeStatements } from "./declarations.ts";
import { declareParameter, Naming, type ParameterList, parseDeclarator } from "./declarators.ts";
import type { Parser } from "./parser.ts";
import { checkOmittedType, parseSpecifiers, startsDeclaration } from "./specifiers.ts";
import { parseBlockItems } from "./statements.ts";

// parameter-declarations = (specifiers declarator ("," declarator)* ";")*
/** Reads the types of an old-style definition's parameters, and completes `list` with them. */
function parseParameterDeclarations(parser: Parser, list: ParameterList): void {
  const { checker } = parser;
  const listed = new Set(list.names.map(({ name }) => name));
  checker.openScope();
  checker.isInPrototype = true;
  while (startsDeclaration(parser)) {
    const specifiers = parseSpecifiers(parser, NO_ATTRIBUTES);
    if (parser.accept(TokenKind.Semicolon)) continue;
    do {
      const declarator = parseDeclarator(parser, specifiers.attributes, Naming.Required);
      const { name, position } = declareParameter(checker, specifiers, declarator);
      if (!listed.has(declarator.name))
        checker.error(position, `there is no parameter named '${name}'`);
    } while (parser.accept(TokenKind.Comma));
    parser.expectSemicolon("parameter declaration");
  }
  for (const { name, position } of list.names) {
    const text = parser.names.text(name);
    if (!listed.delete(name)) checker.error(position, `redefinition of parameter '${text}'`);
    let parameter = checker.ordinary.findAt(name, checker.depth);
    if (parameter?.kind !== DeclarationKind.Local) {
      checkOmittedType(checker, position);
      parameter = checker.addLocal(text, position, checker.types.int);
      checker.bind(name, parameter, position);
    }
    list.parameters.push(parameter);
  }
  checker.isInPrototype = false;
  list.sizeEffects = checker.takeSizeEffects(0);
  list.bindings = checker.ordinary.boundAt(checker.depth);
  list.tags = checker.tags.boundAt(checker.depth);
  checker.closeScope();
}

// function-definition = specifiers declarator parameter-declarations "{" block-item* "}"
export function parseFunctionDefinition(
  parser: Parser,
  written: Declarer,
  list: ParameterList,
): void {
  const { checker } = parser;
  if (written.type.kind !== TypeKind.Function) parser.abandon();
  const { locals, uses } = checker;
  const around = checker.depth > 0 ? checker.body : null;
  checker.locals = list.locals;
  let declarer = written;
  if (!list.hasPrototype) {
    parseParameterDeclarations(parser, list);
    declarer = { ...written, type: oldStyleType(checker, written, list.parameters) };
  }
  const { type } = declarer;
  checker.locals = locals;
  const global = declareDefinition(checker, declarer, around);
  checker.locals = list.locals;
  if (around !== null) checker.uses = [];
  const body = new FunctionBody(checker, global, type, around);
  const firstToken = parser.index;
  const position = parser.expect(TokenKind.LeftBrace);

  checker.body = body;
  checker.openScope();
  for (const { name, value } of list.bindings) checker.ordinary.bind(name, value, checker.depth);
  for (const { name, value } of list.tags) checker.tags.bind(name, value, checker.depth);
  const statements: Statement[] = [];
  const parameters = list.parameters.map((parameter, index): Local => {
    const passed = type.parameters.at(index) ?? argumentType(checker.types, parameter.type);
    return receiveParameter(checker, parameter, passed, statements);
  });
  addSizeStatements(list.sizeEffects, statements);
  if (around !== null) parser.enter();
  parseBlockItems(parser, statements);
  if (around !== null) parser.leave();
  const endPosition = parser.close(TokenKind.RightBrace, position);
  addImpliedReturn(checker, body, statements, endPosition);
  body.checkLabels();
  checker.closeScope();
  global.uses = checker.uses;
  checker.body = around;
  checker.locals = locals;
  checker.uses = uses;

  global.definition = {
    parameters,
    locals: list.locals,
    labels: body.labels,
    body: { kind: StatementKind.Block, position, statements, endPosition, isUnsafe: false },
    endPosition,
    tokenCount: parser.index - firstToken,
  };
}
