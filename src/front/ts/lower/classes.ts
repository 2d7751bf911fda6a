/** Classes: their definitions, their fields, and `super()`. */
import type * as t from "@babel/types";
import { Dynamic } from "../../../ir/dynamic.ts";
import { NO_VALUE, type Value } from "../../../ir/ids.ts";
import { type Field, isField } from "../parse/nodes.ts";
import { bindsThisOnce } from "../scopes/classes.ts";
import {
  type Binding,
  CLASS,
  type ClassScopes,
  CONSTRUCTOR,
  DECORATIONS,
  expected,
  FIELDS,
  HOME,
  NEW_TARGET,
  type Scope,
  THIS,
} from "../scopes/model.ts";
import { emitConstruct, lowerArguments } from "./calls.ts";
import type { Context } from "./context.ts";
import { applyDecorators, callForDecorated, lowerDecorators, noteDecorated } from "./decorators.ts";
import { offerEvaluation } from "./evaluation.ts";
import { lowerExpression, lowerNamed } from "./expressions.ts";
import { type FunctionName, makeClosure } from "./functions.ts";
import { defineMethod, lowerDefinedKey } from "./literals.ts";
import { lowerBlock } from "./statements.ts";
import {
  enterScope,
  inScope,
  readChecked,
  readHidden,
  readVariable,
  supply,
  writeVariable,
} from "./variables.ts";

export function lowerClass(context: Context, node: t.Class, name: FunctionName): Value {
  const { analysis } = context;
  const scopes = expected(analysis.classes.get(node));
  const decorators = lowerDecorators(context, node);
  return inScope(context, scopes.name, () => {
    const parent = node.superClass
      ? lowerExpression(context, node.superClass)
      : context.builder.hole();
    enterScope(context.at(node), scopes.members);
    makePrivateNames(context, scopes);
    const maker = makeClosure(context, scopes.constructorCode, name);
    const prototype = context.emit(Dynamic.MakeClass, maker, parent);
    supply(context, CLASS, () => maker);
    supply(context, HOME, () => prototype);
    supply(context, FIELDS, () =>
      makeClosure(context, expected(analysis.functions.get(node.body)), ""),
    );
    supply(context, DECORATIONS, () => context.runtime("makeDecorations"));
    for (const member of node.body.body) {
      const values = lowerDecorators(context, member);
      const holder = "static" in member && member.static ? maker : prototype;
      noteDecorated(context, member, defineMember(context, member, holder), values);
    }
    const [own] = scopes.name.bindings.values();
    if (own) writeVariable(context, own, maker);
    let result = maker;
    if (scopes.decorated !== null) {
      result = applyDecorators(context, scopes, maker, prototype, decorators);
      if (own) writeVariable(context, own, result);
    }
    initializeMembers(context, scopes, scopes.statics, result);
    callForDecorated(context, scopes, node, "runMemberAdditions", result);
    return result;
  });
}

/** The private methods of a class's instances share one name, its brand, and so do static ones. */
function makePrivateNames(context: Context, { members }: ClassScopes): void {
  const { image, staticNames } = context.program;
  const brands = new Map<boolean, Binding>();
  for (const binding of members.bindings.values()) {
    if (!binding.name.startsWith("#")) continue;
    const isStatic = context.analysis.privateMethods.get(binding)?.isStatic;
    const brand = isStatic === undefined ? undefined : brands.get(isStatic);
    if (isStatic !== undefined && brand === undefined) brands.set(isStatic, binding);
    if (members.runsOnce) {
      const fields = { description: binding.name, isPrivate: true };
      staticNames.set(binding, (brand && staticNames.get(brand)) ?? image.cell("JSSymbol", fields));
    } else {
      const symbol = brand
        ? readVariable(context, brand)
        : context.runtime("makePrivateName", context.constant(binding.name));
      writeVariable(context, binding, symbol);
    }
  }
}

function privateNameOf(context: Context, key: t.PrivateName): Binding {
  return context.scope.binding(`#${key.id.name}`);
}

/** Gives its key, or its private name. */
function defineMember(context: Context, member: t.Node, holder: Value): Value {
  const { analysis } = context.at(member);
  if (member.type === "ClassMethod" && member.kind !== "constructor") {
    return defineMethod(context, holder, member);
  }
  if (member.type === "ClassProperty") {
    const { key } = lowerDefinedKey(context, member);
    const kept = analysis.computedKeys.get(member);
    if (kept !== undefined) writeVariable(context, kept, key);
    return key;
  }
  if (member.type !== "ClassPrivateMethod" && member.type !== "ClassPrivateProperty")
    return NO_VALUE;
  const name = privateNameOf(context, member.key);
  if (member.type === "ClassPrivateMethod") {
    const closure = makeClosure(context, expected(analysis.functions.get(member)), name.name);
    writeVariable(context, expected(analysis.privateMethods.get(name)?.[member.kind]), closure);
  }
  return readVariable(context, name);
}

/** Gives a class its static members, or an instance its fields. */
function initializeMembers(
  context: Context,
  scopes: ClassScopes,
  scope: Scope,
  target: Value,
): void {
  const isStatic = scope === scopes.statics;
  const members = scopes.node.body.body.filter(
    (member) => (member.type === "StaticBlock" || Boolean(member.static)) === isStatic,
  );
  const { completion, source } = context;
  context.completion = NO_VALUE;
  context.source = scopes.constructorCode.source;
  inScope(context, scope, () => {
    supply(context, THIS, () => target);
    supply(context, NEW_TARGET, () => context.undefined());
    const method = members.find((member) => member.type === "ClassPrivateMethod");
    if (method !== undefined) {
      const brand = readVariable(context, privateNameOf(context, method.key));
      context.emit(Dynamic.DefinePrivate, target, brand, context.constant(true));
    }
    if (scopes.decorated !== null) {
      const all = readHidden(context, DECORATIONS);
      context.runtime("runMethodAdditions", all, context.builder.flag(isStatic), target);
    }
    for (const member of members) {
      if (isField(member)) defineField(context.at(member), scopes, member, target);
      else if (member.type === "StaticBlock")
        lowerBlock(context, context.scopeOf(member), member.body);
    }
  });
  context.completion = completion;
  context.source = source;
}

function defineField(context: Context, scopes: ClassScopes, field: Field, target: Value): void {
  const define = (operation: Dynamic, key: Value, name: FunctionName): void => {
    const value = field.value ? lowerNamed(context, field.value, name) : context.undefined();
    const decorated = callForDecorated(
      context.at(field),
      scopes,
      field,
      "decoratedValue",
      target,
      value,
    );
    context.emit(operation, target, key, decorated ?? value);
    callForDecorated(context, scopes, field, "runMemberAdditions", target);
  };
  const kept = context.analysis.computedKeys.get(field);
  if (field.type === "ClassPrivateProperty") {
    const name = privateNameOf(context, field.key);
    define(Dynamic.DefinePrivate, readVariable(context, name), name.name);
  } else if (kept !== undefined) {
    const key = readVariable(context, kept);
    define(Dynamic.Define, key, key);
  } else {
    const { key, name } = lowerDefinedKey(context, field);
    define(Dynamic.Define, key, name);
  }
}

/** In a constructor, or in the function that sets up fields for one. */
export function initializeOwnInstance(context: Context, instance: Value): void {
  const scopes = expected(context.analysis.classes.get(context.code));
  if (scopes.instances !== null) initializeMembers(context, scopes, scopes.instances, instance);
}

export function lowerSuperCall(
  context: Context,
  node: t.CallExpression | t.OptionalCallExpression,
): Value {
  const own = context.scope.binding(THIS);
  const code = expected(own.scope.owner);
  const parent = context.emit(Dynamic.PrototypeOf, readHidden(context, CONSTRUCTOR));
  const values = lowerArguments(context, node.arguments);
  offerEvaluation(context, node);
  const newTarget = readHidden(context.at(node), NEW_TARGET);
  const name = "Super constructor";
  const list = context.forwardedArguments;
  const instance =
    list === NO_VALUE
      ? emitConstruct(context, parent, name, values, newTarget)
      : context.emit(Dynamic.ConstructWithList, parent, context.constant(name), newTarget, list);
  if (bindsThisOnce(code)) {
    writeVariable(context, own, instance);
    initializeOwnInstance(context, instance);
    return instance;
  }
  context.when(context.not(context.emit(Dynamic.IsHole, readVariable(context, own))), () => {
    context.fail("throwReferenceError", "Super constructor may only be called once");
  });
  writeVariable(context, own, instance);
  if (context.analysis.classes.get(code)?.instances) {
    context.emit(Dynamic.Call, readHidden(context, FIELDS), context.constant(FIELDS), instance);
  }
  return instance;
}

/**
 * Sends a derived constructor's returns to one block, outside any `try`, and gives the step that
 * writes it. That block picks the object to return, or throws.
 */
export function finishDerivedConstructor(context: Context): () => void {
  const { builder, code, fn } = context;
  const plainExit = fn.addBlock();
  const valueExit = context.joinBlock();
  context.finish = (value) => {
    if (value === context.undefined()) builder.jump(plainExit);
    else builder.jump(valueExit, [value]);
  };
  return () => {
    const value = context.at(code.node).join(valueExit, context.undefined());
    context.leaveIf(context.emit(Dynamic.StrictEquals, value, context.undefined()), plainExit);
    context.runtime("checkDerivedResult", value);
    builder.returnNormally(value);
    builder.atEnd(plainExit);
    builder.returnNormally(readChecked(context, code.parameters.binding(THIS)));
    builder.continueUnreachable();
  };
}
