/** Closures, and the bodies of the functions that they are made of. */
import type * as t from "@babel/types";
import { Dynamic } from "../../../ir/dynamic.ts";
import { ENTRY, type Value } from "../../../ir/ids.ts";
import type { Unit } from "../modules/unit.ts";
import { isConstructor } from "../parse/nodes.ts";
import {
  BodyParameter,
  bodySignature,
  FunctionKind,
  type ScriptFunction,
  TrailingList,
} from "../program.ts";
import {
  BindingKind,
  CONSTRUCTOR,
  type FunctionScopes,
  NEW_TARGET,
  THIS,
} from "../scopes/model.ts";
import { bindArguments } from "./arguments.ts";
import { finishDerivedConstructor, initializeOwnInstance } from "./classes.ts";
import { Context, type ProgramContext } from "./context.ts";
import { describe } from "./describe.ts";
import { lowerEvalText } from "./evaluation.ts";
import { lowerLateCode } from "./late-code.ts";
import { lowerUnitBody } from "./modules.ts";
import { prepareTarget } from "./patterns.ts";
import { lowerBody, lowerReturn } from "./statements.ts";
import { Pause, suspend } from "./suspension.ts";
import { enterScope, holderOf, readVariable, supply, writeVariable } from "./variables.ts";

/** Known now, or a property key that is computed. */
export type FunctionName = string | Value;

export function makeClosure(context: Context, code: FunctionScopes, name: FunctionName): Value {
  const { node } = code;
  const prefix =
    "kind" in node && (node.kind === "get" || node.kind === "set") ? `${node.kind} ` : "";
  const written = typeof name === "string" ? prefix + name : "";
  const { body } = declareFunction(context.program, context.unit, code, written);
  const captured = [...code.captures.keys()].map((binding) => holderOf(context, binding));
  const address = context.builder.addressOf(body);
  const closure = context.emitWith(Dynamic.MakeClosure, [address, ...captured]);
  if (typeof name !== "string")
    context.runtime("nameFunction", closure, name, context.constant(prefix));
  return closure;
}

function kindOf(program: ProgramContext, unit: Unit, code: FunctionScopes): FunctionKind {
  const { node } = code;
  if (code === unit.code && unit.hasTopLevelAwait) return FunctionKind.Async;
  if (node.type === "Program" || node.type === "ClassBody") return FunctionKind.Method;
  if (node.generator) return node.async ? FunctionKind.AsyncGenerator : FunctionKind.Generator;
  if (node.async) return FunctionKind.Async;
  if (node.type === "FunctionDeclaration" || node.type === "FunctionExpression") {
    return FunctionKind.Ordinary;
  }
  const owner = program.analysis.classes.get(code)?.node;
  if (owner === undefined) return FunctionKind.Method;
  return owner.superClass ? FunctionKind.DerivedConstructor : FunctionKind.BaseConstructor;
}

function parametersOf({ node }: FunctionScopes): readonly t.Node[] {
  return "params" in node ? node.params : [];
}

/** A derived class that has no constructor of its own passes all its arguments on. */
function forwardsArguments(program: ProgramContext, code: FunctionScopes): boolean {
  const owner = program.analysis.classes.get(code)?.node;
  return (
    code.node.type === "ClassMethod" &&
    Boolean(owner?.superClass) &&
    !owner?.body.body.some((member) => isConstructor(member) && !member.extra?.isImplicit)
  );
}

/** As a stack trace shows it. */
function traceName(program: ProgramContext, code: FunctionScopes, name: string): string {
  const { node } = code;
  const holder = name === "" ? program.holders.get(node) : undefined;
  if (holder !== undefined) return describe(holder).replace(/\.prototype\b|^this\./, "");
  if (node.type === "ClassBody") return "<instance_members_initializer>";
  if (isConstructor(node)) return `new ${name || "<anonymous>"}`;
  if (name === "" || ("kind" in node && node.kind !== "method")) return name;
  if (node.type === "ObjectMethod") return `Object.${name}`;
  if (node.type !== "ClassMethod" && node.type !== "ClassPrivateMethod") return name;
  const [className] = code.name.parent?.parent?.bindings.keys() ?? [];
  return className === undefined ? name : `${className}.${name}`;
}

function declareFunction(
  program: ProgramContext,
  unit: Unit,
  code: FunctionScopes,
  name: string,
): ScriptFunction {
  const known = program.functions.get(code);
  if (known !== undefined) return known;
  const { node, source } = code;
  const parameters = parametersOf(code);
  const hasRest = parameters.at(-1)?.type === "RestElement";
  const firstOptional = parameters.findIndex(({ type }) =>
    /^(AssignmentPattern|RestElement)$/.test(type),
  );
  const wantsAll = code.argumentsObject?.isUsed || forwardsArguments(program, code);
  const shownName = traceName(program, code, name);
  const written = program.analysis.classes.get(code)?.node ?? node;
  const text = sourceOf(code, written);
  const declared: ScriptFunction = {
    body: program.declareFunction(shownName, unit),
    kind: kindOf(program, unit, code),
    name,
    length: firstOptional < 0 ? parameters.length : firstOptional,
    isStrict: code.parameters.isStrict,
    source: text,
    place: { text: source, start: (written.end ?? 0) - text.length },
    parameterCount: parameters.length - (hasRest ? 1 : 0),
    trailingList: wantsAll ? TrailingList.All : hasRest ? TrailingList.Rest : TrailingList.None,
  };
  declared.body.position = source.positionOf(node);
  if (node.type !== "ClassBody") {
    program.owners.add(source.positionOf(node), source.position(node.end ?? 0), shownName);
  }
  program.functions.set(code, declared);
  program.pending.push(() => {
    const signature = bodySignature(declared.parameterCount, declared.trailingList);
    const builder = program.startBody(declared.body, signature);
    lowerFunction(new Context(program, unit, code, builder), declared);
  });
  return declared;
}

/** `written` is the function, or for a constructor its class. */
function sourceOf({ node, source }: FunctionScopes, written: t.Node): string {
  if (node.type === "Program" || node.type === "ClassBody") return "";
  const text = source.textOf(written);
  const isStatic = "static" in node && node.static;
  return isStatic ? text.replace(/^static(\s|\/\*.*?\*\/|\/\/[^\n\r]*)*/s, "") : text;
}

function lowerFunction(context: Context, declared: ScriptFunction): void {
  const { code, fn, control } = context;
  const { node } = code;
  const { kind } = declared;
  const given = fn.parameters(ENTRY);
  context.callee = given[BodyParameter.Callee];
  context.allowsTailCalls = kind === FunctionKind.Method || kind === FunctionKind.Ordinary;
  context.allowInterrupt();
  const { late } = context.unit;
  if (code === late?.code) lowerLateCode(context, late, given[BodyParameter.This]);
  else if (code === context.unit.code) lowerUnitBody(context);
  else {
    bindImplicitVariables(context, declared, given);
    if (kind === FunctionKind.BaseConstructor || node.type === "ClassBody") {
      initializeOwnInstance(context, given[BodyParameter.This]);
    }
    const finish = kind === FunctionKind.DerivedConstructor && finishDerivedConstructor(context);
    bindParameters(context, declared, given.slice(BodyParameter.FirstNamed));
    if (node.type !== "ClassBody") lowerFunctionBody(context, node);
    control.return(context.undefined());
    if (finish) finish();
  }
  context.builder.unreachable();
}

function lowerFunctionBody(context: Context, node: t.Function | t.Program): void {
  const { body } = context.code;
  enterScope(context, body);
  for (const binding of body.bindings.values()) {
    if (binding.kind !== BindingKind.Var || binding.target === null) continue;
    writeVariable(context, binding, readVariable(context, binding.target));
  }
  if (node.type === "Program") context.control.return(lowerEvalText(context, node));
  else if (node.body.type !== "BlockStatement") lowerReturn(context, node.body);
  else {
    // A generator's parameters are bound by its call, and the rest waits for `next`.
    if (node.generator) suspend(context, Pause.Yield, context.undefined());
    lowerBody(context, node.body.body);
  }
}

function bindImplicitVariables(context: Context, declared: ScriptFunction, given: Value[]): void {
  const { code } = context;
  enterScope(context, code.name);
  for (const name of code.name.bindings.keys()) supply(context, name, () => context.callee);
  enterScope(context, code.parameters);
  supply(context, NEW_TARGET, () => given[BodyParameter.NewTarget]);
  supply(context, CONSTRUCTOR, () => context.callee);
  if (declared.kind === FunctionKind.DerivedConstructor) return;
  const receiver = given[BodyParameter.This];
  supply(context, THIS, () =>
    declared.isStrict ? receiver : context.emit(Dynamic.SloppyThis, receiver),
  );
}

function bindParameters(context: Context, declared: ScriptFunction, values: Value[]): void {
  const { code, builder } = context;
  const parameters = parametersOf(code);
  const list = values[declared.parameterCount];
  if (forwardsArguments(context.program, code)) context.forwardedArguments = list;
  bindArguments(context, list);
  for (const [index, parameter] of parameters.entries()) {
    if (parameter.type !== "RestElement") prepareTarget(context, parameter, true)(values[index]);
    else {
      const rest =
        declared.trailingList === TrailingList.Rest
          ? context.runtime("arrayOfList", list)
          : context.runtime("restOfArguments", list, builder.int(index));
      prepareTarget(context, parameter.argument, true)(rest);
    }
  }
}
