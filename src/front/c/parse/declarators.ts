/**
 * Reads declarators and type names. A declarator is read into steps, from its name outward, and
 * its type is then built by applying them in the other order.
 */
import { type Attributes, NO_ATTRIBUTES } from "../attributes.ts";
import type { Checker } from "../check/checker.ts";
import { type Declarer, declareLocal, Storage } from "../check/declarations.ts";
import {
  adjustParameter,
  applyTypeAttributes,
  attributedType,
  checkArrayType,
  checkQualifiers,
  checkResultType,
  checkVectorSize,
} from "../check/derived-types.ts";
import type { Binding } from "../check/scopes.ts";
import type { NameId } from "../lex/names.ts";
import { TokenKind } from "../lex/token-kind.ts";
import { Attribute, type Declaration, type Local } from "../tree/declarations.ts";
import type { Expr } from "../tree/expressions.ts";
import { quoteType } from "../types/spell.ts";
import { Qualifier, type Type, TypeKind } from "../types/type.ts";
import { aliasing, annotated } from "../types/variants.ts";
import { parseAttributes, startsAttributes } from "./attributes.ts";
import { parseAssignment } from "./expressions.ts";
import { parseText } from "./literals.ts";
import type { Parser } from "./parser.ts";
import {
  checkOmittedType,
  parseSpecifiers,
  qualifierOf,
  type Specifiers,
  startsDeclaration,
  startsSpecifiers,
} from "./specifiers.ts";

export enum Naming {
  Required,
  Optional,
  Forbidden,
}

export interface ParameterName {
  readonly name: NameId;
  readonly position: number;
}

/** A parameter list, with what a definition needs to open its scope again. */
export class ParameterList {
  hasPrototype = true;
  isVariadic = false;
  readonly parameters: Local[] = [];
  /** Those of an old-style list, which has no types. */
  readonly names: ParameterName[] = [];
  readonly locals: Local[] = [];
  sizeEffects: readonly Expr[] = [];
  bindings: readonly Binding<Declaration>[] = [];
  tags: readonly Binding<Type>[] = [];
}

interface Step {
  readonly kind: TypeKind.Pointer | TypeKind.Array | TypeKind.Function;
  readonly position: number;
  readonly qualifiers: number;
  /** A set of `Ownership`s. */
  ownership: number;
  readonly length: Expr | "*" | null;
  readonly list: ParameterList | null;
}

export interface Declarator {
  /** 0 if there is none. */
  name: NameId;
  position: number;
  readonly steps: Step[];
  /** Those of the specifiers too. */
  attributes: Attributes;
  asmLabel: string;
}

function makeStep(
  kind: Step["kind"],
  position: number,
  qualifiers: number,
  length: Step["length"] = null,
  list: Step["list"] = null,
): Step {
  return { kind, position, qualifiers, ownership: 0, length, list };
}

// qualifiers = (type-qualifier | attributes)*
function parseQualifiers(parser: Parser, declarator: Declarator): number {
  for (let qualifiers = 0; ; ) {
    const qualifier = qualifierOf(parser.kind());
    qualifiers |= qualifier;
    if (qualifier !== Qualifier.None) parser.advance();
    else if (!startsAttributes(parser)) return qualifiers;
    else declarator.attributes = parseAttributes(parser, declarator.attributes);
  }
}

// pointer = "*" qualifiers
function parsePointer(parser: Parser, declarator: Declarator): Step {
  const { contract } = declarator.attributes;
  const step = makeStep(TypeKind.Pointer, parser.advance(), parseQualifiers(parser, declarator));
  const { attributes } = declarator;
  if (attributes.contract.ownership === contract.ownership) return step;
  // Annotations that follow a star are for that pointer, and not for what is declared.
  step.ownership = attributes.contract.ownership & ~contract.ownership;
  const { ownership } = contract;
  declarator.attributes = { ...attributes, contract: { ...attributes.contract, ownership } };
  return step;
}

// array-suffix = "[" ["static"] qualifiers ["static"] [assignment-expression | "*"] "]"
function parseArraySuffix(parser: Parser, declarator: Declarator): Step {
  const { checker } = parser;
  const position = parser.advance();
  let isStatic = parser.accept(TokenKind.Static);
  const qualifiers = parseQualifiers(parser, declarator);
  isStatic ||= parser.accept(TokenKind.Static);
  let length: Step["length"] = null;
  if (parser.at(TokenKind.Star) && parser.peek(1) === TokenKind.RightBracket) {
    parser.advance();
    length = "*";
  } else if (isStatic || !parser.at(TokenKind.RightBracket)) {
    length = parseAssignment(parser);
  }
  parser.close(TokenKind.RightBracket, position);
  const isOutermost = checker.isInPrototype && declarator.steps.length === 0;
  if ((isStatic || qualifiers !== 0) && !isOutermost) {
    checker.error(position, "'static' or a qualifier in brackets is only for an array parameter");
  } else if (length === "*" && !checker.isInPrototype) {
    checker.error(position, "'[*]' is allowed only in a prototype");
  }
  return makeStep(TypeKind.Array, position, qualifiers, length);
}

/** What one declarator declares, given the specifiers before it. */
export function declarerOf(specifiers: Specifiers, declarator: Declarator, type: Type): Declarer {
  const { name, position, attributes, asmLabel } = declarator;
  const { storage, isThreadLocal } = specifiers;
  return { name, position, type, storage, isThreadLocal, attributes, asmLabel };
}

export function declareParameter(
  checker: Checker,
  specifiers: Specifiers,
  declarator: Declarator,
): Local {
  const { storage, origin } = specifiers;
  const isPlain = storage === Storage.None || storage === Storage.Register;
  if (!isPlain || specifiers.isThreadLocal || origin === "inferred") {
    checker.error(specifiers.position, "invalid storage class for a parameter");
  }
  if (origin === "omitted") checkOmittedType(checker, declarator.position);
  const written = declaredType(checker, specifiers.type, declarator);
  const type = adjustParameter(checker, written, declarator.steps.at(0)?.qualifiers ?? 0);
  const parameter = declareLocal(checker, declarerOf(specifiers, declarator, type));
  parameter.isWrittenAsArray = written.kind === TypeKind.Array;
  return parameter;
}

// parameters = "..." | parameter ("," parameter)* ["," "..."]
// parameter  = specifiers (declarator | abstract-declarator)
function parseParameters(parser: Parser, list: ParameterList): void {
  const { checker } = parser;
  const { parameters } = list;
  do {
    list.isVariadic = parser.accept(TokenKind.Ellipsis);
    if (list.isVariadic) break;
    const isUnknownType = parser.at(TokenKind.Identifier) && !startsSpecifiers(parser);
    if (!startsDeclaration(parser) && !startsAttributes(parser)) {
      parser.fail(
        isUnknownType ? `unknown type name '${parser.text()}'` : "expected parameter declaration",
      );
    }
    const specifiers = parseSpecifiers(parser, NO_ATTRIBUTES);
    const declarator = parseDeclarator(parser, specifiers.attributes, Naming.Optional);
    parameters.push(declareParameter(checker, specifiers, declarator));
  } while (parser.accept(TokenKind.Comma));
  if (
    parser.at(TokenKind.Semicolon) &&
    startsSpecifiers(parser, 1) &&
    parameters.some(({ name }) => name !== "")
  ) {
    parser.fail("expected ')'; forward declarations of parameters are not supported");
  }

  const empty = parameters.find(({ type, name }) => type.kind === TypeKind.Void && name === "");
  if (empty === undefined) return;
  if (parameters.length > 1 || list.isVariadic || empty.type.qualifiers !== 0) {
    checker.error(empty.position, "'void' must be the only parameter, and unqualified");
  }
  parameters.length = 0;
  list.locals.length = 0;
}

function warnOfHiddenTags(checker: Checker, list: ParameterList): void {
  for (const { value: type } of list.tags) {
    if (type.tag === null || type.tag.isComplete) continue;
    const message = `declaration of ${quoteType(type)} will not be visible outside of this function`;
    checker.diagnostics.warning("visibility", type.tag.position, message);
  }
}

function startsIdentifierList(parser: Parser): boolean {
  if (!parser.at(TokenKind.Identifier) || startsSpecifiers(parser)) return false;
  return parser.peek(1) === TokenKind.Comma || parser.peek(1) === TokenKind.RightParen;
}

// function-suffix = "(" [parameters | name ("," name)*] ")"
function parseFunctionSuffix(parser: Parser): Step {
  const { checker } = parser;
  const position = parser.advance();
  const list = new ParameterList();
  if (parser.at(TokenKind.RightParen)) {
    list.hasPrototype = checker.isC23;
  } else if (startsIdentifierList(parser)) {
    list.hasPrototype = false;
    do list.names.push({ position: parser.position(), name: parser.expectIdentifier() });
    while (parser.accept(TokenKind.Comma));
  } else {
    const { locals, isInPrototype } = checker;
    const effectCount = checker.sizeEffects.length;
    checker.locals = list.locals;
    checker.isInPrototype = true;
    checker.openScope();
    parseParameters(parser, list);
    list.sizeEffects = checker.takeSizeEffects(effectCount);
    list.bindings = checker.ordinary.boundAt(checker.depth);
    list.tags = checker.tags.boundAt(checker.depth);
    warnOfHiddenTags(checker, list);
    checker.closeScope();
    checker.locals = locals;
    checker.isInPrototype = isInPrototype;
  }
  parser.close(TokenKind.RightParen, position);
  return makeStep(TypeKind.Function, position, 0, null, list);
}

/** Whether a `(` where a name could stand groups a declarator, rather than opening parameters. */
function opensGroup(parser: Parser, naming: Naming): boolean {
  if (naming === Naming.Required) return true;
  const start = parser.index;
  parser.advance();
  while (parser.accept(TokenKind.Attribute) && parser.accept(TokenKind.LeftParen)) {
    parser.skipToClosingParen();
    parser.advance();
  }
  const isList =
    parser.at(TokenKind.RightParen) ||
    parser.at(TokenKind.Ellipsis) ||
    startsSpecifiers(parser) ||
    startsAttributes(parser);
  parser.index = start;
  return !isList;
}

/** In `(attributes *p)(...)`, promises about calls are for the function pointed at, and not for `p`. */
function parseGroupAttributes(parser: Parser, declarator: Declarator): void {
  const inherited = declarator.attributes;
  const attributes = parseAttributes(parser, inherited);
  const promises = (Attribute.NoReturn | Attribute.Const | Attribute.Pure) & ~inherited.flags;
  const isForPointee = parser.at(TokenKind.Star) && (attributes.flags & promises) !== 0;
  declarator.attributes = isForPointee
    ? { ...attributes, flags: attributes.flags & ~promises }
    : attributes;
}

// declarator = pointer* (name | "(" declarator ")") (array-suffix | function-suffix)*
function parseSteps(parser: Parser, declarator: Declarator, naming: Naming): void {
  const { steps } = declarator;
  const { nesting } = parser;
  parser.enter();
  declarator.attributes = parseAttributes(parser, declarator.attributes);
  if (parser.at(TokenKind.Star)) {
    const step = parsePointer(parser, declarator);
    parseSteps(parser, declarator, naming);
    steps.push(step);
    parser.leave();
    return;
  }
  if (naming !== Naming.Forbidden && parser.at(TokenKind.Identifier)) {
    declarator.name = parser.spelling();
    declarator.position = parser.advance();
  } else if (parser.at(TokenKind.LeftParen) && opensGroup(parser, naming)) {
    const opening = parser.advance();
    parseGroupAttributes(parser, declarator);
    parseSteps(parser, declarator, naming);
    parser.close(TokenKind.RightParen, opening);
  } else if (naming === Naming.Required) {
    parser.fail("expected identifier or '('");
  }
  for (; ; parser.enter()) {
    declarator.attributes = parseAttributes(parser, declarator.attributes);
    if (parser.at(TokenKind.LeftParen)) steps.push(parseFunctionSuffix(parser));
    else if (parser.at(TokenKind.LeftBracket)) steps.push(parseArraySuffix(parser, declarator));
    else break;
  }
  parser.nesting = nesting;
}

// full-declarator = declarator ["asm" "(" string ")"] [attributes]
export function parseDeclarator(
  parser: Parser,
  attributes: Attributes,
  naming: Naming,
): Declarator {
  const position = parser.position();
  const declarator: Declarator = { name: 0, position, steps: [], attributes, asmLabel: "" };
  parseSteps(parser, declarator, naming);
  if (naming === Naming.Required && parser.accept(TokenKind.Asm)) {
    const opening = parser.expect(TokenKind.LeftParen);
    // A leading star asks for the name exactly as written, which it always is in ELF.
    declarator.asmLabel = parseText(parser).replace(/^\*/, "");
    parser.close(TokenKind.RightParen, opening);
    declarator.attributes = parseAttributes(parser, declarator.attributes);
  }
  return declarator;
}

function applyStep(checker: Checker, type: Type, step: Step): Type {
  const { types } = checker;
  const { position, list } = step;
  if (list !== null) {
    const parameters = list.hasPrototype ? list.parameters.map((local) => local.type) : null;
    return types.functionOf(checkResultType(checker, type, position), parameters, list.isVariadic);
  }
  if (step.kind === TypeKind.Array) return checkArrayType(checker, type, step.length, position);
  const pointer = annotated(types.pointerTo(type), step.ownership);
  return checkQualifiers(checker, pointer, step.qualifiers, position);
}

export function declaredType(checker: Checker, base: Type, declarator: Declarator): Type {
  const { steps, attributes, position } = declarator;
  const { vectorSize } = attributes;
  let type = vectorSize === 0 ? base : checkVectorSize(checker, base, vectorSize, position);
  // Wherever `may_alias` stands, it is safe to give it to everything that is pointed at.
  const mayAlias = (attributes.flags & Attribute.MayAlias) !== 0;
  for (let index = steps.length - 1; index >= 0; index--) {
    type = applyStep(checker, mayAlias ? aliasing(type) : type, steps[index]);
  }
  type = annotated(type, attributes.contract.ownership);
  return applyTypeAttributes(checker, type, attributes, position);
}

/** The rest of a type name whose specifiers have been read. */
export function parseAbstractType(parser: Parser, specifiers: Specifiers): Type {
  const { checker } = parser;
  if (specifiers.origin === "inferred")
    checker.error(specifiers.position, "no initializer to infer a type from");
  if (specifiers.origin === "omitted") checkOmittedType(checker, specifiers.position);
  const declarator = parseDeclarator(parser, specifiers.attributes, Naming.Forbidden);
  const type = declaredType(checker, specifiers.type, declarator);
  const { attributes } = declarator;
  if (attributes === NO_ATTRIBUTES || type.kind === TypeKind.Error) return type;
  return attributedType(type, attributes);
}

export function checkNoStorage(checker: Checker, specifiers: Specifiers): void {
  if (specifiers.storage === Storage.None && !specifiers.isThreadLocal) return;
  checker.error(specifiers.position, "a type name cannot have a storage class");
}

// type-name = specifiers abstract-declarator
export function parseTypeName(parser: Parser): Type {
  if (!startsDeclaration(parser)) parser.fail("expected a type");
  const specifiers = parseSpecifiers(parser, NO_ATTRIBUTES);
  checkNoStorage(parser.checker, specifiers);
  return parseAbstractType(parser, specifiers);
}
