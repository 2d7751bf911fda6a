/** The standard decorators, applied as TypeScript 5 applies them. */
import { Cell, type ValueList } from "../../heap/cell.ts";
import { type int, reinterpret, type Value } from "../../system.ts";
import { call0, call1, call2 } from "../core/call.ts";
import { toKey } from "../core/convert.ts";
import { entryOf } from "../core/declare.ts";
import { Attributes, type Descriptor, dataDescriptor } from "../core/descriptor.ts";
import { throwTypeError } from "../core/errors.ts";
import {
  FunctionInfo,
  isCallable,
  type JSFunction,
  makeNativeClosure,
  type NativeClosure,
} from "../core/function.ts";
import { isPrivateKey, type Key, keyToValue } from "../core/key.ts";
import { List } from "../core/list.ts";
import { makeObject, makeObjectWith } from "../core/make.ts";
import { JSObject } from "../core/object.ts";
import { defineProperty, getProperty, setProperty } from "../core/properties.ts";
import { GlobalObject } from "../core/prototypes.ts";
import { JSSymbol } from "../core/symbol.ts";
import { getPrivateMember, hasKey, writeByMode } from "./access.ts";
import { AccessMode } from "./lookups.ts";
import { hasPrivateMember } from "./members.ts";

/** A class, or one of its members, that has decorators. */
class Decorated extends Cell {
  /** The class, or the method or getter; and the setter. */
  value: Value = undefined;
  setter: Value = undefined;
  /** What gives a field its value, and what `addInitializer` adds to. */
  readonly initializers: List = new List();
  additions: List = new List();
  isFinished: boolean = false;

  /** `decorators` holds a receiver and then a function for each. */
  constructor(
    readonly kind: string,
    readonly key: Key,
    readonly name: Value,
    readonly isStatic: boolean,
    readonly decorators: ValueList,
  ) {
    super();
  }

  get hasStorage(): boolean {
    return this.kind === "field" || this.kind === "accessor";
  }

  apply(metadata: Value): void {
    for (let index = this.decorators.length - 2; index >= 0; index -= 2) {
      const context = this.makeContext(metadata);
      this.isFinished = false;
      const result = call2(
        this.decorators[index + 1],
        this.decorators[index],
        this.subject(),
        context,
      );
      this.isFinished = true;
      if (result !== undefined) this.accept(result);
    }
  }

  private subject(): Value {
    if (this.kind !== "accessor") return this.kind === "setter" ? this.setter : this.value;
    const pair = makeObject();
    pair.create("get", this.value);
    pair.create("set", this.setter);
    return pair;
  }

  private accept(result: Value): void {
    if (this.kind === "field") this.initializers.push(functionOr(result, undefined));
    else if (this.kind === "setter") this.setter = functionOr(result, undefined);
    else if (this.kind !== "accessor") this.value = functionOr(result, undefined);
    else if (!(result instanceof JSObject)) throwTypeError("Object expected");
    else {
      this.value = functionOr(result.get("get", result), this.value);
      this.setter = functionOr(result.get("set", result), this.setter);
      const initializer = functionOr(result.get("init", result), undefined);
      if (initializer !== undefined) this.initializers.push(initializer);
    }
  }

  private makeContext(metadata: Value): JSObject {
    const context = makeObject();
    context.create("kind", this.kind);
    context.create("name", this.name);
    if (this.kind !== "class") {
      const access = makeObject();
      access.create("has", makeNativeClosure(entryOf(hasMember), HAS_INFO, this));
      if (this.kind !== "setter")
        access.create("get", makeNativeClosure(entryOf(getMember), GET_INFO, this));
      if (this.kind === "setter" || this.hasStorage) {
        access.create("set", makeNativeClosure(entryOf(setMember), SET_INFO, this));
      }
      context.create("static", this.isStatic);
      context.create("private", isPrivateKey(this.key));
      context.create("access", access);
    }
    context.create("metadata", metadata);
    context.create("addInitializer", makeNativeClosure(entryOf(addInitializer), ADD_INFO, this));
    return context;
  }
}

const HAS_INFO = new FunctionInfo("has", 1);
const GET_INFO = new FunctionInfo("get", 1);
const SET_INFO = new FunctionInfo("set", 2);
const ADD_INFO = new FunctionInfo("", 1);

function functionOr(given: Value, otherwise: Value): Value {
  if (given !== undefined && !isCallable(given)) throwTypeError("Function expected");
  return given ?? otherwise;
}

function hasMember(callee: NativeClosure, object: Value): boolean {
  const key = reinterpret<Decorated>(callee.state).key;
  return isPrivateKey(key)
    ? hasPrivateMember(object, reinterpret<JSSymbol>(key))
    : hasKey(key, object);
}

function getMember(callee: NativeClosure, object: Value): Value {
  const member = reinterpret<Decorated>(callee.state);
  if (!isPrivateKey(member.key)) return getProperty(object, member.key);
  const field = getPrivateMember(object, member.key);
  if (member.kind === "field") return field;
  return member.kind === "method" ? member.value : call0(member.value, object);
}

function setMember(callee: NativeClosure, object: Value, value: Value): undefined {
  const member = reinterpret<Decorated>(callee.state);
  if (!isPrivateKey(member.key)) setProperty(object, member.key, value);
  else if (member.kind === "field") writeByMode(object, member.key, value, AccessMode.SetPrivate);
  else {
    getPrivateMember(object, member.key);
    call1(member.setter, object, value);
  }
  return undefined;
}

function addInitializer(callee: NativeClosure, initializer: Value): undefined {
  const member = reinterpret<Decorated>(callee.state);
  if (member.isFinished) throwTypeError("Cannot add initializers after decoration has completed");
  member.additions.push(functionOr(initializer ?? null, undefined));
  return undefined;
}

/** The compiler numbers a class's decorated members from 0, and the class itself after them. */
export class Decorations extends Cell {
  readonly members: List<Decorated> = new List<Decorated>();
  /** What the decorators of methods add, which runs before any field is set up. */
  readonly forInstances: List = new List();
  readonly forClass: List = new List();
}

export function makeDecorations(): Decorations {
  return new Decorations();
}

/** A private member comes with its name, and with its functions if it has any. */
export function addDecorated(
  all: Decorations,
  kind: string,
  isStatic: boolean,
  decorators: ValueList,
  given: Value,
  privateName: Value,
  value: Value,
  setter: Value,
): void {
  const key = toKey(given);
  const member = new Decorated(kind, key, privateName ?? keyToValue(key), isStatic, decorators);
  member.value = value;
  member.setter = setter;
  if (!member.hasStorage) member.additions = isStatic ? all.forClass : all.forInstances;
  all.members.push(member);
}

/** Gives the class, or what its own decorators put in its place. */
export function applyDecorators(
  all: Decorations,
  maker: JSFunction,
  prototype: JSObject,
  decorators: ValueList,
): Value {
  const symbol = getProperty(GlobalObject.get("Symbol", GlobalObject), "metadata");
  const inherited = symbol instanceof JSSymbol ? maker.get(symbol, maker) : null;
  const metadata =
    symbol instanceof JSSymbol
      ? makeObjectWith(inherited instanceof JSObject ? inherited : null)
      : undefined;
  // Static methods, instance methods, static fields, instance fields.
  for (let group = 0; group < 4; group++) {
    for (let index = 0; index < all.members.length; index++) {
      const member = all.members.at(index);
      if ((member.kind === "field" ? 2 : 0) + (member.isStatic ? 0 : 1) !== group) continue;
      decorateMember(member, member.isStatic ? maker : prototype, metadata);
    }
  }
  const whole = new Decorated("class", "", maker.get("name", maker), false, decorators);
  all.members.push(whole);
  whole.value = maker;
  whole.apply(metadata);
  if (symbol instanceof JSSymbol) {
    defineProperty(
      reinterpret<JSObject>(whole.value),
      symbol,
      dataDescriptor(metadata, Attributes.Plain),
    );
  }
  return whole.value;
}

function decorateMember(member: Decorated, holder: JSObject, metadata: Value): void {
  if (member.kind === "field" || isPrivateKey(member.key)) {
    member.apply(metadata);
    return;
  }
  const property = reinterpret<Descriptor>(holder.getOwn(member.key));
  member.value = property.isAccessor ? property.getter : property.value;
  member.setter = property.setter;
  member.apply(metadata);
  if (property.isAccessor) property.getter = member.value;
  else property.value = member.value;
  property.setter = member.setter;
  defineProperty(holder, member.key, property);
}

export function decoratedFunction(all: Decorations, index: int, isSetter: boolean): Value {
  return isSetter ? all.members.at(index).setter : all.members.at(index).value;
}

/** Passes a field's value through what its decorators gave, the outermost first. */
export function decoratedValue(
  all: Decorations,
  index: int,
  receiver: Value,
  initial: Value,
): Value {
  const initializers = all.members.at(index).initializers;
  let value = initial;
  for (let at = initializers.length - 1; at >= 0; at--)
    value = call1(initializers.at(at), receiver, value);
  return value;
}

export function runMemberAdditions(all: Decorations, index: int, receiver: Value): void {
  callEach(all.members.at(index).additions, receiver);
}

export function runMethodAdditions(all: Decorations, isStatic: boolean, receiver: Value): void {
  callEach(isStatic ? all.forClass : all.forInstances, receiver);
}

function callEach(functions: List, receiver: Value): void {
  for (let index = 0; index < functions.length; index++) call0(functions.at(index), receiver);
}
