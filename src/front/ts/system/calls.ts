/** Calls of functions and methods, and `new`. */
import type { CallExpression, MemberExpression, NewExpression, Node } from "@babel/types";
import { NO_VALUE, type Value } from "../../../ir/ids.ts";
import { Type } from "../../../ir/types.ts";
import { type Body, NOTHING, type Operand } from "./body.ts";
import type { ClassInfo } from "./classes.ts";
import { convert } from "./conversions.ts";
import { lowerAs, lowerExpression } from "./expressions.ts";
import { loadLink, lowerIntrinsic } from "./intrinsics.ts";
import { fieldPlace, lowerReceiver, pathOf, type Receiver, read } from "./places.ts";
import { type Header, type Parameter, provisionalSignature, type Routine } from "./routine.ts";
import { type Declaration, nameOf } from "./sources.ts";
import {
  describe,
  hasValue,
  INT,
  infer,
  instanceOf,
  Kind,
  NO_SUBSTITUTION,
  narrowAway,
  narrowTo,
  type Substitution,
  type SystemType,
  substitute,
  type TypeVariable,
  UNDEFINED,
  VALUE,
  VOID,
} from "./types.ts";

/** Still to be lowered, or lowered already. */
type Argument = Node | Operand;

interface Passed {
  readonly operands: Operand[];
  readonly substitution: Substitution;
}

export function lowerCall(body: Body, node: CallExpression, wanted?: SystemType): Operand {
  const { callee } = node;
  if (callee.type === "Super") return callParentConstructor(body, node.arguments, node);
  if (callee.type === "MemberExpression" && !callee.computed) return callMember(body, callee, node);
  if (callee.type === "CallExpression" && nameOf(callee.callee) === "linkedWith") {
    return callLinked(body, callee, node);
  }
  const declaration = findTopLevel(body, callee);
  if (declaration?.isIntrinsic) return lowerIntrinsic(body, declaration.name, node, wanted);
  const routine = body.compilation.functionOf(declaration);
  if (routine !== undefined) return callRoutine(body, routine, undefined, node.arguments, node);
  return callValue(body, lowerExpression(body, callee), node);
}

export function callMethod(
  body: Body,
  receiver: Receiver,
  name: string,
  given: readonly Argument[],
  node: Node,
): Operand {
  const method = receiver.class.methods.get(name);
  if (method === undefined)
    return body.fail(node, `${receiver.class.name} has no method '${name}'`);
  const { header, signature } = method;
  const passed = passArguments(body, header, given, node, receiver.substitution);
  const values = [receiver.value, ...passed.operands.map(({ value }) => value)];
  // An override may leave out parameters.
  for (const { type } of signature.parameters.slice(values.length)) values.push(body.fn.zero(type));
  const slot = receiver.class.slots.get(name);
  const isOpen = method.isAbsent || receiver.class.isOverriddenBelow(name);
  if (slot === undefined || receiver.isExact || !isOpen) {
    return finishCall(body, header, passed, callDirectly(body, method, values), node);
  }
  const methods = body.loadField(body.layoutOf(receiver.value), "Layout", "methods");
  const offset = slot.index * body.fn.target.pointerSize;
  const address = body.load(Type.Ptr, methods, offset, body.field("Layout", "methods").access);
  const neverReturns = header.result.kind === Kind.Never;
  const value = body.callChecked(slot.effects, address, signature, values, { neverReturns });
  return finishCall(body, header, passed, value, node);
}

/** `self` is for a function that takes `this`. */
export function callRoutine(
  body: Body,
  routine: Routine,
  self: Value | undefined,
  given: readonly Argument[],
  node: Node,
): Operand {
  const { header } = routine;
  const passed = passArguments(body, header, given, node, NO_SUBSTITUTION);
  const values = passed.operands.map(({ value }, index) =>
    routine.hasCInterface ? body.narrow(value, header.parameters[index].type.storage) : value,
  );
  if (header.thisType !== undefined) values.unshift(self ?? body.tagged(undefined));
  const value = callDirectly(body, routine, values);
  const isNarrow = routine.hasCInterface && hasValue(header.result);
  return finishCall(
    body,
    header,
    passed,
    isNarrow ? body.widen(value, header.result.storage) : value,
    node,
  );
}

export function lowerNew(body: Body, node: NewExpression, wanted?: SystemType): Operand {
  const kind = body.compilation.classNamedBy(body.scope.file, node.callee);
  const written = body.scope.typeArguments(node.typeParameters);
  const found = new Map<TypeVariable, SystemType>(
    written.map((type, index) => [kind.variables[index], type]),
  );
  if (wanted !== undefined) infer(kind.selfType, wanted, kind.variables, found);
  const operands = passToConstructor(body, kind, node.arguments, node, found);
  const cell = allocate(body, kind, operands[0]?.value ?? NO_VALUE);
  if (kind.initializer !== undefined && !isOnlyLength(kind)) {
    callDirectly(body, kind.initializer, [cell, ...operands.map(({ value }) => value)]);
  }
  const typeArguments = kind.variables.map((variable) => found.get(variable) ?? variable.fallback);
  return { type: instanceOf(kind, typeArguments), value: cell };
}

/** `super(...)`, and then the fields of the class whose constructor this is. */
export function callParentConstructor(body: Body, given: readonly Argument[], node: Node): Operand {
  const owner = body.routine.owner ?? body.fail(node, "there is no parent class");
  const { parent, selfType } = owner;
  const self = body.findVariable("this")?.value ?? NO_VALUE;
  if (parent?.initializer !== undefined && !isOnlyLength(parent)) {
    const known = new Map(owner.substitutionFor(selfType.instances[0]));
    const values = passToConstructor(body, parent, given, node, known).map(({ value }) => value);
    callDirectly(body, parent.initializer, [self, ...values]);
  }
  const receiver = { value: self, class: owner, substitution: NO_SUBSTITUTION, isExact: false };
  for (const { name, isParameter, value } of owner.starts) {
    const place = fieldPlace(body, receiver, name, node);
    const source: Node = value ?? { type: "Identifier", name: isParameter ? name : "undefined" };
    const stored = lowerAs(body, source, place.type).value;
    const isZeroAlready = body.fn.isInteger(stored, 0) && !parent?.fields.has(name);
    if (!isZeroAlready) place.store?.(stored);
  }
  return { type: VOID, value: NO_VALUE };
}

/** Allocation itself sets a sequence's length. */
function isOnlyLength(kind: ClassInfo): boolean {
  return kind.initializer?.owner?.name === "Sequence";
}

function allocate(body: Body, kind: ClassInfo, first: Value): Value {
  const { compilation, image, fn } = body;
  if (kind.takesShape) {
    const size = compilation.constants.instanceSize(image.cellNamedBy(fn, first));
    return body.allocateWithLayout(
      first,
      size === undefined ? body.loadField(first, "Layout", "size") : body.int(size),
    );
  }
  if (kind.items !== undefined) return body.allocate(kind.name, first);
  const cell = body.allocate(kind.name);
  if (kind.extends(compilation.coreClass("Sequence")))
    body.storeField(cell, "Sequence", "length", first);
  return cell;
}

function passToConstructor(
  body: Body,
  kind: ClassInfo,
  given: readonly Argument[],
  node: Node,
  found: Map<TypeVariable, SystemType>,
): Operand[] {
  const header = kind.initializer?.header;
  if (header === undefined) return [];
  const parameters = header.parameters.map((parameter) => ({
    ...parameter,
    type: kind.inherit(parameter.type),
  }));
  return passEach(body, parameters, given, node, kind.variables, found);
}

function findTopLevel(body: Body, node: Node): Declaration | undefined {
  if (node.type !== "Identifier" || body.findVariable(node.name) !== undefined) return undefined;
  return body.scope.file.find(node.name);
}

function callMember(body: Body, callee: MemberExpression, node: CallExpression): Operand {
  const { compilation } = body;
  const name = nameOf(callee.property);
  const owner = findTopLevel(body, callee.object);
  const native = name === "call" ? compilation.functionOf(owner) : undefined;
  if (native !== undefined) {
    const [self, ...others] = node.arguments;
    return callRoutine(body, native, lowerAs(body, self, VALUE).value, others, node);
  }
  if (owner?.node.type === "ClassDeclaration") {
    const method = compilation.classOf(owner).staticMethods.get(name);
    return callRoutine(
      body,
      method ?? body.fail(node, "no such method"),
      undefined,
      node.arguments,
      node,
    );
  }
  const receiver = lowerReceiver(body, callee.object);
  if (name === "charCodeAt" && receiver.class.name === "StringCell") {
    const index = lowerAs(body, node.arguments[0], INT).value;
    return { type: INT, value: body.callRuntime("codeUnitAt", [receiver.value, index]) };
  }
  if (!receiver.class.fields.has(name))
    return callMethod(body, receiver, name, node.arguments, node);
  return callValue(body, read(body, fieldPlace(body, receiver, name, node)), node);
}

function callLinked(body: Body, link: CallExpression, node: CallExpression): Operand {
  const [trigger, named] = link.arguments;
  const routine = body.compilation.functionOf(findTopLevel(body, named));
  if (routine === undefined) return body.fail(named, "this must name a function");
  const passed = passArguments(body, routine.header, node.arguments, node, NO_SUBSTITUTION);
  const values = passed.operands.map(({ value }) => value);
  const value = callDirectly(body, routine, values, loadLink(body, trigger, routine.global));
  return finishCall(body, routine.header, passed, value, node);
}

function callValue(body: Body, { type, value }: Operand, node: CallExpression): Operand {
  if (type.kind !== Kind.Function) return body.fail(node, `${describe(type)} cannot be called`);
  const values = type.parameters.map(
    (parameter, index) => lowerAs(body, node.arguments[index] ?? node.callee, parameter).value,
  );
  const signature = provisionalSignature(type.parameters, type.result);
  const family = type.isCompiled ? body.compilation.anything : body.compilation.familyOf(signature);
  const neverReturns = type.result.kind === Kind.Never;
  return {
    type: type.result,
    value: body.callChecked(family, value, signature, values, { neverReturns }),
  };
}

function callDirectly(
  body: Body,
  routine: Routine,
  values: readonly Value[],
  address = body.addressOf(routine.global),
): Value {
  const { effects, signature, header, startsWithStatus } = routine;
  routine.useCount++;
  return body.callChecked(effects, address, signature, values, {
    hasStatus: startsWithStatus,
    neverReturns: header.result.kind === Kind.Never,
  });
}

/** Gives the result its type, and what a predicate says of its subject. */
function finishCall(body: Body, header: Header, passed: Passed, value: Value, node: Node): Operand {
  const { predicate, result } = header;
  if (result.kind === Kind.Never) return NOTHING;
  const operand = { type: substitute(result, passed.substitution), value };
  if (predicate === undefined || node.type !== "CallExpression") return operand;
  const isOnThis = predicate.parameter < 0;
  const subject =
    isOnThis && "object" in node.callee ? node.callee.object : node.arguments[predicate.parameter];
  const path = subject === undefined ? "" : pathOf(body, subject);
  const before = isOnThis ? body.typeAt(path, VALUE) : passed.operands[predicate.parameter].type;
  const tested = substitute(predicate.type, passed.substitution);
  if (before.kind !== Kind.Tagged || tested.kind !== Kind.Tagged) return operand;
  const whenTrue = narrowTo(before, tested);
  if (result.kind === Kind.Void) body.learn(path, whenTrue);
  if (isOnThis && body.facts?.has(path) !== true) return { ...operand, test: { path, whenTrue } };
  return { ...operand, test: { path, whenTrue, whenFalse: narrowAway(before, tested) } };
}

function passArguments(
  body: Body,
  header: Header,
  given: readonly Argument[],
  node: Node,
  outer: Substitution,
): Passed {
  const { variables, parameters } = header;
  const found = new Map(outer);
  const written =
    node.type === "CallExpression" ? body.scope.typeArguments(node.typeParameters) : [];
  for (const [index, type] of written.entries()) found.set(variables[index], type);
  const operands = passEach(body, parameters, given, node, variables, found);
  for (const variable of variables)
    if (!found.has(variable)) found.set(variable, variable.fallback);
  return { operands, substitution: found };
}

function passEach(
  body: Body,
  parameters: readonly Parameter[],
  given: readonly Argument[],
  node: Node,
  variables: readonly TypeVariable[],
  found: Map<TypeVariable, SystemType>,
): Operand[] {
  const operands: Operand[] = [];
  if (given.length > parameters.length && !parameters.at(-1)?.isRest)
    body.fail(node, "too many arguments");
  for (const [index, parameter] of parameters.entries()) {
    const argument = given[index];
    const wanted = substitute(parameter.type, found);
    let operand: Operand;
    if (parameter.isRest) operand = passRest(body, given.slice(index), wanted);
    else if (argument === undefined) operand = lowerDefault(body, parameters, operands, node);
    else operand = isOperand(argument) ? argument : lowerExpression(body, argument, wanted);
    if (variables.length > 0) infer(parameter.type, operand.type, variables, found);
    operands.push(
      convert(
        body,
        operand,
        wanted,
        argument === undefined || isOperand(argument) ? node : argument,
      ),
    );
  }
  return operands;
}

function isOperand(argument: Argument): argument is Operand {
  return typeof argument.type !== "string";
}

function passRest(body: Body, given: readonly Argument[], type: SystemType): Operand {
  const [first] = given;
  if (given.length === 1 && isOperand(first)) return first;
  if (given.length === 1 && first.type === "SpreadElement")
    return lowerExpression(body, first.argument);
  const values = given.map((one) => (isOperand(one) ? one : lowerAs(body, one, VALUE)).value);
  return { type, value: body.list(values) };
}

/** The default of the parameter after `earlier`, lowered where it was written. */
export function lowerDefault(
  body: Body,
  parameters: readonly Parameter[],
  earlier: readonly Operand[],
  node: Node,
): Operand {
  const { initializer, isOptional, scope, type } = parameters[earlier.length];
  if (!isOptional) body.fail(node, "too few arguments");
  if (initializer === undefined) return { type: UNDEFINED, value: body.tagged(undefined) };
  const outer = { scope: body.scope, scopes: body.scopes };
  Object.assign(body, { scope, scopes: [new Map()] });
  try {
    for (const [index, { value }] of earlier.entries()) {
      body.bind(parameters[index].name, parameters[index].type, value);
    }
    return lowerAs(body, initializer, type);
  } finally {
    Object.assign(body, outer);
  }
}
