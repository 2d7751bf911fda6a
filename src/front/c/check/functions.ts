/** Checks function definitions, old-style ones too, and the statements that depend on them. */

import { integerExpr, localExpr } from "../tree/build.ts";
import {
  Attribute,
  Declared,
  type Global,
  type Initializer,
  type Local,
} from "../tree/declarations.ts";
import { type Expr, ExprKind } from "../tree/expressions.ts";
import { type Statement, StatementKind } from "../tree/statements.ts";
import { compatibleUnqualified } from "../types/compatible.ts";
import { quoteType } from "../types/spell.ts";
import { isComplete, type Type, TypeKind } from "../types/type.ts";
import { withBase } from "../types/variants.ts";
import { convertAsIfAssigned, Purpose } from "./assignment.ts";
import type { Checker } from "./checker.ts";
import { argumentType, isInvalid, rvalue, wholeObject } from "./conversions.ts";
import { type Declarer, declareLinked, markDefined, Storage } from "./declarations.ts";
import { convert } from "./fold.ts";
import type { FunctionBody } from "./function-body.ts";
import { declareNested, findNested } from "./nested-functions.ts";
import { checkPassing, isShared } from "./passing.ts";
import { isVariableRecord, refuseVariableRecord } from "./variable-records.ts";

export function usesGnuInline(checker: Checker, global: Global): boolean {
  const { gnu89Inline, dialect } = checker.options;
  return (global.attributes & Attribute.GnuInline) !== 0 || (gnu89Inline ?? dialect.year === 1989);
}

/** An old-style definition takes the prototype that came before it, if it agrees with it. */
export function oldStyleType(
  checker: Checker,
  declarer: Declarer,
  parameters: readonly Local[],
): Type {
  const { type, position } = declarer;
  const isNested = checker.depth > 0;
  const previous = isNested
    ? findNested(checker, declarer)
    : checker.linked.get(checker.names.text(declarer.name));
  if (previous === undefined || !previous.type.hasPrototype) return type;
  if (!isNested && (previous.declared & Declared.Explicitly) === 0) return type;
  const promised = previous.type.parameters;
  const agrees = (parameter: Local, index: number): boolean =>
    compatibleUnqualified(parameter.type, promised[index]) ||
    compatibleUnqualified(argumentType(checker.types, parameter.type), promised[index]);
  if (promised.length !== parameters.length || !parameters.every(agrees)) {
    const message = `the parameters of '${previous.name}' do not match its prototype`;
    checker.conflict(position, message, previous.position, "declaration");
    return previous.type;
  }
  return withBase(previous.type, type.base);
}

/** Programs define the intrinsics that older compilers lacked, and GCC lets theirs take over. */
function forgetIntrinsic(checker: Checker, { name, position, type, storage }: Declarer): void {
  const old = checker.linked.get(checker.names.text(name));
  if (old === undefined || old.definition === null || storage !== Storage.Static) return;
  const { sources } = checker.diagnostics;
  const isStandIn =
    (old.declared & Declared.DefinedExternInline) !== 0 ||
    ((old.attributes & Attribute.AlwaysInline) !== 0 && sources.isInSystemHeader(old.position));
  if (!isStandIn || old.isReferenced || sources.isInSystemHeader(position)) return;
  old.definition = null;
  old.uses = null;
  old.type = type;
  old.isExternal = false;
  old.declared = 0;
  old.attributes = 0;
  checker.definitions.splice(checker.definitions.indexOf(old), 1);
}

function warnOfMissingPrototype(checker: Checker, declarer: Declarer): void {
  const { position, storage, attributes } = declarer;
  if (storage === Storage.Static || (attributes.flags & Attribute.Inline) !== 0) return;
  const name = checker.names.text(declarer.name);
  if (name === "main" || checker.linked.has(name)) return;
  const message = `no previous prototype for '${name}'`;
  checker.diagnostics.warning("missing-prototypes", position, message, "named");
}

/** `around` is the function that this one is nested in. */
export function declareDefinition(
  checker: Checker,
  declarer: Declarer,
  around: FunctionBody | null,
): Global {
  const { type, position, storage, attributes } = declarer;
  const isLasting = storage === Storage.Extern || storage === Storage.Static;
  if (storage !== Storage.None && !(around === null ? isLasting : storage === Storage.Auto)) {
    checker.error(position, "invalid storage class for a function definition");
  }
  if (type.base.kind !== TypeKind.Void && !isComplete(type.base)) {
    checker.error(position, `function has incomplete result type ${quoteType(type.base)}`);
  }
  if (isVariableRecord(type.base)) refuseVariableRecord(checker, type.base, position);
  if (around !== null) {
    const nested = declareNested(checker, around, declarer);
    nested.symbol = `${nested.name}.${checker.definitions.length}`;
    markDefined(checker, nested, position);
    return nested;
  }
  warnOfMissingPrototype(checker, declarer);
  forgetIntrinsic(checker, declarer);
  const global = declareLinked(checker, declarer, true);
  for (const passed of [type.base, ...type.parameters])
    checkPassing(checker, passed, isShared(global), position);
  const isExternInline = storage === Storage.Extern && (attributes.flags & Attribute.Inline) !== 0;
  const wasExternInline = (global.declared & Declared.DefinedExternInline) !== 0;
  // In GNU C, an `extern inline` body is a stand-in that a real definition may replace.
  if (wasExternInline && !isExternInline) {
    global.declared &= ~Declared.DefinedExternInline;
    global.attributes &= ~(Attribute.AlwaysInline | Attribute.ForwardsArguments);
  } else {
    markDefined(checker, global, position);
  }
  if (isExternInline && usesGnuInline(checker, global)) {
    global.declared |= Declared.DefinedExternInline;
  }
  return global;
}

export function scalarInitializer(value: Expr): Initializer {
  return { zeroFill: false, entries: [{ offset: 0, bitField: null, value }] };
}

/**
 * The local that receives an argument. Where an old-style parameter is passed in a wider type, it
 * is a hidden one, and a statement that converts it is added to `prologue`.
 */
export function receiveParameter(
  checker: Checker,
  parameter: Local,
  passed: Type,
  prologue: Statement[],
): Local {
  const { position, type } = parameter;
  parameter.isParameter = true;
  if (!isComplete(type)) {
    checker.error(position, `parameter '${parameter.name}' has incomplete type ${quoteType(type)}`);
  }
  if (isVariableRecord(type)) refuseVariableRecord(checker, type, position);
  if (passed.kind === type.kind && passed.size === type.size) return parameter;
  if (passed.isTransparent || passed.kind === TypeKind.Error) return parameter;
  const received = checker.addLocal("", position, passed.plain);
  const initializer = scalarInitializer(convert(localExpr(received, position), type));
  const kind = StatementKind.Declare;
  prologue.push({ kind, position, local: parameter, initializer, cleanup: null });
  return received;
}

function warnOfLocalAddress(checker: Checker, value: Expr): void {
  const pointer = value.kind === ExprKind.Convert ? value.operand : value;
  const object = pointer.kind === ExprKind.AddressOf ? wholeObject(pointer.operand) : null;
  if (object?.kind !== ExprKind.Local) return;
  // An enclosing function's variable outlives this call.
  if (checker.locals[object.local.index] !== object.local) return;
  const message = `address of local variable '${object.local.name}' is returned`;
  checker.diagnostics.warning("return-local-addr", value.position, message);
}

function checkReturnValue(checker: Checker, body: FunctionBody, expr: Expr): Expr {
  const result = body.type.base;
  if (result.kind !== TypeKind.Void) {
    const value = convertAsIfAssigned(checker, expr, result, Purpose.Returning);
    if (result.kind === TypeKind.Pointer) warnOfLocalAddress(checker, value);
    return value;
  }
  const value = rvalue(checker, expr);
  if (value.type.kind !== TypeKind.Void && !isInvalid(value)) {
    const message = `void function '${body.global.name}' should not return a value`;
    checker.diagnostics.warning("return-mismatch", value.position, message);
  }
  return convert(value, result);
}

export function checkReturn(
  checker: Checker,
  body: FunctionBody,
  expr: Expr | null,
  position: number,
  isMustTail: boolean,
): Statement {
  let value = expr === null ? null : checkReturnValue(checker, body, expr);
  const result = body.type.base;
  if (value === null && result.kind !== TypeKind.Void && result.kind !== TypeKind.Error) {
    const message = `non-void function '${body.global.name}' should return a value`;
    const group = checker.options.dialect.year > 1989 ? "default" : "all";
    checker.diagnostics.warning("return-type", position, message, group);
  }
  if (isMustTail && (value === null || !isInvalid(value))) {
    const returnsPointer = result.kind === TypeKind.Pointer;
    if (returnsPointer && expr?.type.kind === TypeKind.Pointer) value = expr;
    if (value?.kind !== ExprKind.Call) {
      checker.error(position, "'musttail' needs a call whose result is returned unconverted");
    } else if (body.cleanup !== null) {
      checker.error(position, "'musttail' cannot be used while a cleanup is pending");
    }
  }
  return { kind: StatementKind.Return, position, value, isMustTail };
}

/** Reaching the end of `main` returns 0. */
export function addImpliedReturn(
  checker: Checker,
  body: FunctionBody,
  statements: Statement[],
  position: number,
): void {
  const { int } = checker.types;
  if (body.global.name !== "main" || body.type.base.plain !== int) return;
  statements.push(checkReturn(checker, body, integerExpr(int, position, 0), position, false));
}
