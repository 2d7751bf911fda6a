/** ECMA-262's references: a name or a property, evaluated so far that it can be read or written. */
import type * as t from "@babel/types";
import { Dynamic } from "../../../ir/dynamic.ts";
import { type Block, NO_BLOCK, type Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { resolveExport } from "../modules/link.ts";
import { constantKey, isMember, type Member } from "../parse/nodes.ts";
import { Binding, BindingKind, expected, type Reference, THIS } from "../scopes/model.ts";
import { lowerChainLink } from "./calls.ts";
import type { Context } from "./context.ts";
import { lowerExpression } from "./expressions.ts";
import {
  globalObject,
  readChecked,
  readName,
  readVariable,
  writeName,
  writeVariable,
} from "./variables.ts";

export interface Place {
  read(): Value;
  write(value: Value): void;
  /** `delete`, which gives an `i32`. */
  remove(): Value;
  /** The `this` of a call of what it holds. */
  receiver(): Value;
}

export enum Purpose {
  Read,
  /** A read that a missing global does not stop. */
  Typeof,
  /** A write or a `delete`. */
  Change,
  /** A read and then a write, which must convert a key only once. */
  Update,
}

/** In an optional chain, `shortCircuit` is where a nullish object leads. */
export function placeOf(
  context: Context,
  node: t.Node,
  purpose: Purpose,
  shortCircuit: Block = NO_BLOCK,
): Place {
  if (node.type === "Identifier") return namePlace(context, node, purpose);
  if (!isMember(node)) {
    // Sloppy code may assign to a call, which fails only when it runs.
    const value = lowerExpression(context, node);
    context.at(node).fail("throwReferenceError", "Invalid left-hand side in assignment");
    return readOnlyPlace(context, () => value);
  }
  if (node.object.type === "Super") return superPlace(context, node, purpose);
  const known = purpose <= Purpose.Typeof ? knownMember(context, node) : undefined;
  if (known !== undefined) return known;
  const object = lowerChainLink(context, node, node.object, shortCircuit);
  if (node.optional) context.leaveIf(context.emit(Dynamic.IsNullish, object), shortCircuit);
  if (node.property.type === "PrivateName") return privatePlace(context, node.property, object);
  let key = lowerKey(context, node.property, node.computed);
  if (purpose === Purpose.Update && !isConstantKey(node)) {
    const given = key;
    // A missing object is reported before the key is converted.
    context.at(node.property).when(context.emit(Dynamic.IsNullish, object), () => {
      context.emit(Dynamic.Get, object, given);
      context.builder.unreachable();
      context.builder.continueUnreachable();
    });
    key = context.emit(Dynamic.ToKey, key);
  }
  return propertyPlace(context, node.property, object, key);
}

function isConstantKey({ property, computed }: Member): boolean {
  return constantKey(property, computed) !== undefined;
}

/** A key as it is written, not yet converted. */
export function lowerKey(context: Context, key: t.Node, isComputed?: boolean | null): Value {
  if (key.type === "NumericLiteral") return context.constant(key.value);
  const text = constantKey(key, isComputed);
  return text === undefined ? lowerExpression(context, key) : context.constant(text);
}

function propertyPlace(context: Context, node: t.Node, object: Value, key: Value): Place {
  const { isStrict } = context.scope;
  return {
    read: () => context.at(node).emit(Dynamic.Get, object, key),
    write: (value) => {
      context.at(node).emit(isStrict ? Dynamic.Set : Dynamic.SetSloppy, object, key, value);
    },
    remove: () =>
      context.at(node).runtime("deleteMember", object, key, context.builder.flag(isStrict)),
    receiver: () => object,
  };
}

function readOnlyPlace(context: Context, read: () => Value): Place {
  return {
    read,
    write: () => undefined,
    remove: () => context.builder.flag(false),
    receiver: () => context.undefined(),
  };
}

/** A constant member of an enum, or an export read through its module's namespace. */
function knownMember(context: Context, { object, property, computed }: Member): Place | undefined {
  if (object.type !== "Identifier") return undefined;
  const { binding, detours } = context.reference(object);
  if (binding === null || detours !== null) return undefined;
  const { origin } = binding;
  if (origin.kind !== BindingKind.Namespace && origin.enumValues === undefined) return undefined;
  const key = constantKey(property, computed);
  if (key === undefined) return undefined;
  if (origin.kind !== BindingKind.Namespace) {
    const value = origin.enumValues?.get(key);
    return value === undefined ? undefined : readOnlyPlace(context, () => context.constant(value));
  }
  const exported = resolveExport(context.program.unitOf(origin), key);
  if (!(exported instanceof Binding)) return undefined;
  const place = readOnlyPlace(context, () =>
    exported.scope.isCyclic
      ? readChecked(context.at(property), exported, key)
      : readVariable(context, exported),
  );
  const code = exported.isAssigned ? null : exported.definition;
  const ignoresThis = code !== null && !code.parameters.bindings.get(THIS)?.isUsed;
  return ignoresThis ? place : { ...place, receiver: () => readVariable(context, origin) };
}

function superPlace(context: Context, node: Member, purpose: Purpose): Place {
  const receiver = readName(context.at(node), context.reference(node.object));
  let key = lowerKey(context, node.property, node.computed);
  const home = readVariable(context, expected(context.scope.thisScope()?.home));
  const object = context.at(node.property).emit(Dynamic.PrototypeOf, home);
  if (purpose === Purpose.Update && !isConstantKey(node)) key = context.emit(Dynamic.ToKey, key);
  const isStrict = context.builder.flag(context.scope.isStrict);
  return {
    read: () => context.emit(Dynamic.GetFor, object, key, receiver),
    write: (value) => {
      context.at(node.property).runtime("setOnBehalf", object, key, value, receiver, isStrict);
    },
    remove: () => {
      context.fail("throwReferenceError", "Unsupported reference to 'super'");
      return context.builder.flag(false);
    },
    receiver: () => receiver,
  };
}

/** The name of a private method holds its class's brand, which each instance has as a field. */
function privatePlace(context: Context, node: t.PrivateName, object: Value): Place {
  const binding = context.scope.binding(`#${node.id.name}`);
  const methods = context.analysis.privateMethods.get(binding);
  const readField = (): Value =>
    context.at(node).emit(Dynamic.GetPrivate, object, readVariable(context, binding));
  const callAccessor = (kind: "get" | "set", ...values: Value[]): Value => {
    readField();
    const accessor = methods?.[kind];
    if (accessor === undefined) {
      return context.fail("throwTypeError", `'${binding.name}' was defined without a ${kind}ter`);
    }
    const name = context.constant(binding.name);
    return context.emit(Dynamic.Call, readVariable(context, accessor), name, object, ...values);
  };
  const read = (): Value => {
    if (methods === undefined) return readField();
    if (methods.method === undefined) return callAccessor("get");
    readField();
    return readVariable(context, methods.method);
  };
  const write = (value: Value): void => {
    if (methods === undefined) {
      context.at(node).emit(Dynamic.SetPrivate, object, readVariable(context, binding), value);
    } else if (methods.method === undefined) callAccessor("set", value);
    else context.fail("throwTypeError", `Private method '${binding.name}' is not writable`);
  };
  return { ...readOnlyPlace(context, read), write, receiver: () => object };
}

function namePlace(context: Context, node: t.Identifier, purpose: Purpose): Place {
  const reference = context.reference(node);
  const place: Place = {
    read: () => readName(context.at(node), reference, purpose === Purpose.Typeof),
    write: (value) => writeName(context.at(node), reference, value),
    remove: () => {
      if (reference.binding !== null) return context.builder.flag(false);
      return propertyPlace(
        context,
        node,
        globalObject(context),
        context.constant(node.name),
      ).remove();
    },
    receiver: () => context.undefined(),
  };
  return reference.detours === null ? place : withDetours(context.at(node), reference, place);
}

/** Which of the objects and variables on the way has the name is decided once, here. */
function withDetours(context: Context, { name, detours }: Reference, last: Place): Place {
  const { builder, fn } = context;
  const found = context.joinBlock(Type.I32);
  const places = (detours ?? []).map((binding, index) => {
    const held = readVariable(context, binding);
    const isObject = binding.kind !== BindingKind.EvalVar;
    const hasName = isObject
      ? context.runtime("hasScopedName", held, context.constant(name))
      : context.not(context.emit(Dynamic.IsHole, held));
    const next = fn.addBlock();
    builder.branch(hasName, found, next, undefined, [fn.integer(Type.I32, index)]);
    builder.atEnd(next);
    return isObject ? withObjectPlace(context, binding, name) : evalVariablePlace(context, binding);
  });
  const way = context.join(found, fn.integer(Type.I32, places.length));
  const use = (act: (place: Place) => Value, index = 0): Value =>
    index === places.length
      ? act(last)
      : context.choose(
          builder.withConstant(Op.Eq, way, index),
          () => act(places[index]),
          () => use(act, index + 1),
        );
  return {
    read: () => use((place) => place.read()),
    write: (value) => {
      use((place) => {
        place.write(value);
        return value;
      });
    },
    remove: () => use((place) => place.remove()),
    receiver: () => use((place) => place.receiver()),
  };
}

function withObjectPlace(context: Context, binding: Binding, name: string): Place {
  const isStrict = context.builder.flag(context.scope.isStrict);
  const call = (helper: string, ...values: Value[]): Value =>
    context.runtime(
      helper,
      readVariable(context, binding),
      context.constant(name),
      ...values,
      isStrict,
    );
  return {
    read: () => call("getScopedName"),
    write: (value) => {
      call("setScopedName", value);
    },
    remove: () => call("deleteMember"),
    receiver: () =>
      binding.kind === BindingKind.WithObject
        ? readVariable(context, binding)
        : context.undefined(),
  };
}

function evalVariablePlace(context: Context, binding: Binding): Place {
  return {
    read: () => readChecked(context, binding),
    write: (value) => writeVariable(context, binding, value),
    remove: () => {
      writeVariable(context, binding, context.builder.hole());
      return context.builder.flag(true);
    },
    receiver: () => context.undefined(),
  };
}
