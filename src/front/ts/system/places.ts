/** Whatever can be read or assigned to: variables, fields, accessors and items. */
import type { MemberExpression, Node } from "@babel/types";
import { NO_VALUE, type Value } from "../../../ir/ids.ts";
import { isReference } from "../image/cells.ts";
import { type Field, itemAccess, Storage } from "../image/storage.ts";
import type { Body, Operand } from "./body.ts";
import { callMethod } from "./calls.ts";
import type { ClassInfo } from "./classes.ts";
import { operandOf } from "./conversions.ts";
import { lowerAs, lowerExpression } from "./expressions.ts";
import { nameOf, SubsetError } from "./sources.ts";
import {
  describe,
  hasMember,
  INT,
  Kind,
  Member,
  machineType,
  narrowByAssignment,
  type Substitution,
  type SystemType,
  substitute,
  withBounds,
} from "./types.ts";

export interface Place {
  readonly type: SystemType;
  /** Its key among the facts, or the empty string. */
  readonly path: string;
  load(): Value;
  readonly store?: (value: Value) => void;
}

/** A value that has members, and the class that has them. */
export interface Receiver {
  readonly value: Value;
  readonly class: ClassInfo;
  readonly substitution: Substitution;
  /** It was `super`, so no method is called through the layout. */
  readonly isExact: boolean;
}

export function read(body: Body, place: Place): Operand {
  return { type: body.typeAt(place.path, place.type), value: place.load() };
}

/** The operand has been converted already. */
export function write(body: Body, place: Place, operand: Operand, node: Node): void {
  if (place.store === undefined) body.fail(node, "this cannot be assigned to");
  else place.store(operand.value);
  body.forget(place.path);
  const narrowed = narrowByAssignment(place.type, operand.type);
  if (narrowed !== place.type) body.learn(place.path, narrowed);
}

export function lowerPlace(body: Body, node: Node): Place {
  if (node.type === "MemberExpression") return memberPlace(body, node);
  if (node.type === "ThisExpression") return namedPlace(body, node, "this");
  if (node.type === "Identifier") return namedPlace(body, node, node.name);
  return body.fail(node, "this cannot be assigned to");
}

/** The key among the facts of what an expression names, or the empty string. */
export function pathOf(body: Body, node: Node): string {
  switch (node.type) {
    case "ThisExpression":
      return body.findVariable("this")?.path ?? "";
    case "Identifier":
      return body.findVariable(node.name)?.path ?? `<${node.name}>`;
    case "NumericLiteral":
      return `${node.value}`;
    case "MemberExpression": {
      const base = pathOf(body, node.object);
      const step = node.computed ? pathOf(body, node.property) : nameOf(node.property);
      return base === "" || step === "" ? "" : `${base}[${step}]`;
    }
    default:
      return "";
  }
}

export function lowerReceiver(body: Body, node: Node): Receiver {
  if (node.type !== "Super") return receiverOf(body, lowerExpression(body, node), node);
  const self = receiverOf(body, read(body, namedPlace(body, node, "this")), node);
  const parent = body.routine.owner?.parent ?? body.fail(node, "there is no parent class");
  return { ...self, class: parent, isExact: true };
}

/** Since `tsc` has seen that it is not absent, only its classes matter. */
export function receiverOf(body: Body, { type, value }: Operand, node: Node): Receiver {
  const refuse = (): never =>
    body.fail(node, `${describe(type)} has no members; narrow or cast it`);
  if (type.kind !== Kind.Tagged) return refuse();
  const bounded = withBounds(type);
  const instances = [...bounded.instances];
  if (hasMember(bounded, Member.String)) {
    instances.push({ class: body.compilation.coreClass("StringCell"), typeArguments: [] });
  }
  const [first] = instances;
  if (first === undefined || hasMember(bounded, Member.Anything)) return refuse();
  let common = first.class;
  while (!instances.every((other) => other.class.extends(common)))
    common = common.parent ?? refuse();
  return { value, class: common, substitution: first.class.substitutionFor(first), isExact: false };
}

export function fieldPlace(
  body: Body,
  receiver: Receiver,
  name: string,
  node: Node,
  path = "",
): Place {
  const field = receiver.class.fields.get(name);
  if (field === undefined) return accessorPlace(body, receiver, name, node, path);
  return storedPlace(body, substitute(field.type, receiver.substitution), path, field, () =>
    body.cellAddress(receiver.value),
  );
}

/** An item of a sequence or of a table; `index` gives the `int` once the owner is evaluated. */
export function itemPlace(body: Body, owner: Operand, index: Value, node: Node, path = ""): Place {
  if (owner.type.kind === Kind.Table) {
    const { item } = owner.type;
    const field = { offset: 0, storage: item.storage, access: itemAccess(item.storage) };
    return storedPlace(body, item, path, field, () => body.itemBase(owner.value, field, index));
  }
  const receiver = receiverOf(body, owner, node);
  const items = receiver.class.items ?? body.fail(node, `${receiver.class.name} has no items`);
  return storedPlace(body, substitute(items.type, receiver.substitution), path, items, () =>
    body.itemBase(body.cellAddress(owner.value), items, index),
  );
}

export function lengthOf(body: Body, owner: Operand, node: Node): Value {
  if (owner.type.kind === Kind.Table) return body.int(owner.type.length);
  return fieldPlace(body, receiverOf(body, owner, node), "length", node).load();
}

/** The address is worked out at each access, since the cell may have moved in between. */
function storedPlace(
  body: Body,
  type: SystemType,
  path: string,
  field: Field,
  base: () => Value,
): Place {
  return {
    type,
    path,
    load: () => body.loadStored(base(), field),
    store: (value) => body.storeStored(base(), field, value),
  };
}

function fixedPlace({ type, value }: Operand, path = ""): Place {
  return { type, path, load: () => value };
}

function namedPlace(body: Body, node: Node, name: string): Place {
  const variable = body.findVariable(name);
  if (variable === undefined) return topLevelPlace(body, node, name);
  const { type, value, isInSlot, path } = variable;
  if (type === undefined) throw new SubsetError(body.scope.file, 0, "");
  if (!isInSlot) return fixedPlace({ type, value }, path);
  return {
    type,
    path,
    load: () => body.load(machineType(type), value),
    store: (stored) => body.store(value, stored),
  };
}

function topLevelPlace(body: Body, node: Node, name: string): Place {
  const { constants } = body.compilation;
  const declaration = body.scope.file.find(name);
  const path = `<${name}>`;
  if (!declaration?.isMutable) {
    return fixedPlace(operandOf(body, constants.named(body.scope, node, name)), path);
  }
  const { type, value } = constants.ofDeclaration(declaration);
  const address = isReference(value) ? body.addressOf(value) : NO_VALUE;
  const access = itemAccess(type.storage === Storage.Tagged ? Storage.Int64 : type.storage);
  return storedPlace(body, type, path, { offset: 0, storage: type.storage, access }, () => address);
}

function memberPlace(body: Body, node: MemberExpression): Place {
  const { object, property } = node;
  const path = pathOf(body, node);
  if (node.computed) {
    const owner = lowerExpression(body, object);
    return itemPlace(body, owner, lowerAs(body, property, INT).value, node, path);
  }
  if (object.type === "Identifier" && body.findVariable(object.name) === undefined) {
    const known = body.compilation.constants.qualified(body.scope, node);
    if (known !== undefined) return fixedPlace(operandOf(body, known));
  }
  const name = nameOf(property);
  if (object.type === "Super") return fieldPlace(body, lowerReceiver(body, object), name, node);
  const owner = lowerExpression(body, object);
  if (owner.type.kind === Kind.Table)
    return fixedPlace({ type: INT, value: lengthOf(body, owner, node) });
  return fieldPlace(body, receiverOf(body, owner, node), name, node, path);
}

function accessorPlace(
  body: Body,
  receiver: Receiver,
  name: string,
  node: Node,
  path: string,
): Place {
  const { methods } = receiver.class;
  const setter = methods.get(`set ${name}`);
  const declared = methods.get(`get ${name}`)?.header.result ?? setter?.header.parameters[0].type;
  if (declared === undefined)
    return body.fail(node, `${receiver.class.name} has no field '${name}'`);
  const type = substitute(declared, receiver.substitution);
  return {
    type,
    path,
    load: () => callMethod(body, receiver, `get ${name}`, [], node).value,
    store: (value) => callMethod(body, receiver, `set ${name}`, [{ type, value }], node),
  };
}
