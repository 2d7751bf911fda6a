/** Reads declarations, at file scope and in blocks. */

import { type Attributes, NO_ATTRIBUTES } from "../attributes.ts";
import { checkAddressOf, isBitField } from "../check/access.ts";
import { checkCall } from "../check/calls.ts";
import type { Checker } from "../check/checker.ts";
import { rvalue } from "../check/conversions.ts";
import {
  type Declarer,
  declareLinked,
  declareLocal,
  declareStaticLocal,
  declareTypedef,
  markDefined,
  markTentative,
  Storage,
} from "../check/declarations.ts";
import { requireInteger } from "../check/evaluate.ts";
import { isConstant } from "../check/fold.ts";
import { declareNested } from "../check/nested-functions.ts";
import { plainData } from "../check/static-image.ts";
import { suggestDefinition } from "../check/suggestions.ts";
import { TokenKind } from "../lex/token-kind.ts";
import { globalExpr, localExpr } from "../tree/build.ts";
import {
  Attribute,
  type Cleanup,
  type Global,
  type Initializer,
  type Local,
} from "../tree/declarations.ts";
import type { Expr } from "../tree/expressions.ts";
import { type Statement, StatementKind } from "../tree/statements.ts";
import { quoteType } from "../types/spell.ts";
import {
  isComplete,
  isConst,
  isScalar,
  isVolatile,
  Qualifier,
  type Type,
  TypeKind,
} from "../types/type.ts";
import { qualified } from "../types/variants.ts";
import { declaredType, declarerOf, Naming, parseDeclarator } from "./declarators.ts";
import { parseAssignment, parseConditional } from "./expressions.ts";
import { parseFunctionDefinition } from "./functions.ts";
import { parseAutomaticInitializer, parseStaticInitializer } from "./initializers.ts";
import { parseText } from "./literals.ts";
import type { Parser } from "./parser.ts";
import {
  checkOmittedType,
  parseSpecifiers,
  type Specifiers,
  startsDeclaration,
} from "./specifiers.ts";

// static-assert = "_Static_assert" "(" constant-expression ["," string] ")" ";"
export function parseStaticAssert(parser: Parser): void {
  const position = parser.advance();
  const opening = parser.expect(TokenKind.LeftParen);
  const value = requireInteger(parser.checker, parseConditional(parser));
  const message = parser.accept(TokenKind.Comma) ? `: ${parseText(parser)}` : "";
  parser.close(TokenKind.RightParen, opening);
  if (value === 0) parser.checker.error(position, `static assertion failed${message}`);
  parser.expectSemicolon("static assertion");
}

/** Turns what the variable-length array types just read must evaluate into statements. */
export function addSizeStatements(effects: readonly Expr[], statements: Statement[]): void {
  for (const expr of effects) {
    statements.push({ kind: StatementKind.Expression, position: expr.position, expr });
  }
}

function checkComplete(checker: Checker, variable: Local | Global): void {
  const { name, position, type } = variable;
  if (isComplete(type)) return;
  const problem =
    type.kind === TypeKind.Array
      ? `array '${name}' needs an explicit size or an initializer`
      : `variable '${name}' has incomplete type ${quoteType(type)}${suggestDefinition(checker, type)}`;
  variable.type = checker.typeError(position, problem);
}

function checkCleanup(checker: Checker, local: Local, cleanup: Global | null): Cleanup | null {
  const { body } = checker;
  if (body === null || (cleanup === null && local.type.sizeVariable === null)) return null;
  if (cleanup === null) return body.addCleanup(local, null);
  const { position } = local;
  local.referenceCount++;
  const address = checkAddressOf(checker, localExpr(local, position), position);
  return body.addCleanup(
    local,
    checkCall(checker, globalExpr(cleanup, position), [address], position),
  );
}

/** `given` is the initialiser, if it had to be read first to find the type. */
function defineAutomatic(parser: Parser, declarer: Declarer, given: Expr | null): Statement {
  const { checker } = parser;
  const local = declareLocal(checker, declarer);
  let initializer: Initializer | null = null;
  if (given !== null || parser.accept(TokenKind.Assign)) {
    initializer = parseAutomaticInitializer(parser, local, given);
    const value = initializer.entries.at(0)?.value;
    const isFixed = isConst(local.type) && !isVolatile(local.type) && isScalar(local.type);
    if (isFixed && value !== undefined && isConstant(value)) local.constant = value;
  }
  checkComplete(checker, local);
  const cleanup = checkCleanup(checker, local, declarer.attributes.cleanup);
  return { kind: StatementKind.Declare, position: local.position, local, initializer, cleanup };
}

function defineStatic(parser: Parser, declarer: Declarer, given: Expr | null): void {
  const { checker } = parser;
  const { storage, position } = declarer;
  if (checker.depth === 0 && parser.listener?.initialize(declarer, given)) return;
  const isLocal = checker.depth > 0 && storage !== Storage.Extern;
  const global = isLocal
    ? declareStaticLocal(checker, declarer)
    : declareLinked(checker, declarer, false);
  if (given !== null || parser.accept(TokenKind.Assign)) {
    if (checker.depth > 0 && !isLocal) {
      checker.error(position, "a block-scope 'extern' declaration cannot have an initializer");
    }
    markDefined(checker, global, position);
    parseStaticInitializer(parser, global, given);
  } else if ((declarer.attributes.flags & Attribute.Constexpr) !== 0) {
    checker.error(position, `constexpr variable '${global.name}' needs an initializer`);
  } else if (isLocal && declarer.attributes.alias === "") {
    checkComplete(checker, global);
    markDefined(checker, global, position);
    global.data = plainData(global.type.size);
  } else if (storage !== Storage.Extern && (global.attributes & Attribute.WeakReference) === 0) {
    markTentative(checker, global);
  }
}

function storageProblem(checker: Checker, declarer: Declarer): string {
  const { storage, isThreadLocal, type } = declarer;
  const isAutomatic = storage === Storage.Auto || storage === Storage.Register;
  const isConstexpr = (declarer.attributes.flags & Attribute.Constexpr) !== 0;
  if (type.kind === TypeKind.Function && storage !== Storage.Typedef) {
    const isInvalid = isThreadLocal || isConstexpr || storage === Storage.Register;
    const isMisplaced = storage === (checker.depth > 0 ? Storage.Static : Storage.Auto);
    return isInvalid || isMisplaced ? "invalid storage class for a function" : "";
  }
  if (isAutomatic && checker.depth === 0) {
    if (declarer.asmLabel !== "") return "global register variables are not supported";
    return "invalid storage class for a file-scope variable";
  }
  if (isConstexpr && (isThreadLocal || storage === Storage.Extern || storage === Storage.Typedef)) {
    return "'constexpr' cannot be combined with this storage class";
  }
  const isLasting = storage === Storage.Static || storage === Storage.Extern;
  if (isThreadLocal && !isLasting && (checker.depth > 0 || storage !== Storage.None)) {
    return "a thread-local variable in a block must be 'static' or 'extern'";
  }
  return "";
}

/** Declares a name, and reads its initialiser if it has one. */
function declare(
  parser: Parser,
  written: Declarer,
  given: Expr | null,
  statements: Statement[],
): void {
  const { checker } = parser;
  const problem = storageProblem(checker, written);
  if (problem !== "") checker.error(written.position, problem);
  let declarer = written;
  if ((written.attributes.flags & Attribute.Constexpr) !== 0 && problem === "") {
    // Nothing can tell a constant from one copy of it that lasts for ever.
    declarer = {
      ...written,
      storage: Storage.Static,
      type: qualified(written.type, Qualifier.Const),
    };
  }
  const { storage, type } = declarer;
  if (storage === Storage.Typedef || type.kind === TypeKind.Function) {
    if (storage === Storage.Typedef) declareTypedef(checker, declarer);
    else if (storage === Storage.Auto && checker.body !== null && checker.depth > 0)
      declareNested(checker, checker.body, declarer);
    else declareLinked(checker, declarer, false);
    if (parser.at(TokenKind.Assign)) parser.fail("only variables can be initialized");
  } else if (checker.depth === 0 || storage === Storage.Static || storage === Storage.Extern) {
    defineStatic(parser, declarer, given);
  } else {
    statements.push(defineAutomatic(parser, declarer, given));
  }
}

/** Reads the initialiser of a variable whose type is `auto` or `__auto_type`. */
function parseInferredValue(parser: Parser, isPlainName: boolean): Expr {
  if (!isPlainName || !parser.accept(TokenKind.Assign)) {
    parser.fail("a variable with an inferred type must be a plain name with an initializer");
  }
  const value = rvalue(parser.checker, parseAssignment(parser));
  if (!isBitField(value)) return value;
  return parser.checker.error(value.position, "cannot infer a type from a bit-field");
}

function checkEmptyDeclaration(checker: Checker, specifiers: Specifiers): void {
  const { type, origin, position } = specifiers;
  const declaresTag = origin === "tag" && (type.tag?.name !== "" || type.tag.keyword === "enum");
  if (declaresTag || origin === "omitted" || type.kind === TypeKind.Error) return;
  checker.diagnostics.warning(
    "missing-declarations",
    position,
    "declaration does not declare anything",
  );
}

// declaration     = specifiers [init-declarator ("," init-declarator)*] ";" | function-definition
// init-declarator = full-declarator ["=" initializer]
/** Adds to `statements` whatever the declaration does when it is reached. */
export function parseDeclaration(
  parser: Parser,
  statements: Statement[],
  attributes: Attributes = NO_ATTRIBUTES,
): void {
  const { checker } = parser;
  const effectCount = checker.sizeEffects.length;
  const specifiers = parseSpecifiers(parser, attributes);
  if (parser.accept(TokenKind.Semicolon)) {
    checkEmptyDeclaration(checker, specifiers);
    addSizeStatements(checker.takeSizeEffects(effectCount), statements);
    return;
  }
  let isFirst = true;
  do {
    const declarator = parseDeclarator(parser, specifiers.attributes, Naming.Required);
    if (specifiers.origin === "omitted") checkOmittedType(checker, declarator.position);
    const isInferred = specifiers.origin === "inferred";
    const given = isInferred ? parseInferredValue(parser, declarator.steps.length === 0) : null;
    const type: Type =
      given === null
        ? declaredType(checker, specifiers.type, declarator)
        : qualified(given.type.plain, specifiers.type.qualifiers);
    const declarer = declarerOf(specifiers, declarator, type);
    if (checker.depth === 0 && parser.listener !== null) {
      const hasNoValue =
        given === null && (parser.at(TokenKind.Semicolon) || parser.at(TokenKind.Comma));
      parser.listener.prepare(declarer, !hasNoValue);
    }
    const list = declarator.steps.at(0)?.list ?? null;
    const isOldStyle = list !== null && list.names.length > 0;
    if (
      isFirst &&
      list !== null &&
      (parser.at(TokenKind.LeftBrace) || (isOldStyle && startsDeclaration(parser)))
    ) {
      addSizeStatements(checker.takeSizeEffects(effectCount), statements);
      parseFunctionDefinition(parser, declarer, list);
      return;
    }
    if (isOldStyle) {
      const message = "parameter names without types in a declaration that is not a definition";
      checker.diagnostics.warning("missing-parameter-type", list.names[0].position, message);
    }
    if (checker.sizeEffects.length > effectCount) {
      addSizeStatements(checker.takeSizeEffects(effectCount), statements);
    }
    declare(parser, declarer, given, statements);
    isFirst = false;
  } while (parser.accept(TokenKind.Comma));
  parser.expectSemicolon("declaration");
}
