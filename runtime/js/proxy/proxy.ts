/**
 * The internal methods of a proxy, ECMA-262 §10.5. Each calls its trap, or else the target, and
 * has the trap's answer checked against what the target has promised; see invariants.ts.
 */

import type { ValueList } from "../../heap/cell.ts";
import type { Pointer, Value } from "../../system.ts";
import { call1, call2, call3, call4 } from "../core/call.ts";
import { toBoolean } from "../core/convert.ts";
import type { Descriptor } from "../core/descriptor.ts";
import { describeValue, throwTypeError } from "../core/errors.ts";
import { type FunctionInfo, JSFunction } from "../core/function.ts";
import { isPrivateKey, type Key, keyToValue } from "../core/key.ts";
import type { JSObject } from "../core/object.ts";
import { getMethod, isArray } from "../core/properties.ts";
import type { Shape } from "../core/shape.ts";
import { objectOfDescriptor } from "../object/descriptors.ts";
import { checkStack } from "../start/stack.ts";
import {
  checkTrappedAbsence,
  checkTrappedDefinition,
  checkTrappedDescriptor,
  checkTrappedKeys,
  checkTrappedPrototype,
  checkTrappedRead,
  checkTrappedWrite,
  throwBrokenTrap,
} from "./invariants.ts";

export class JSProxy extends JSFunction {
  /** `handler` is null once it has been revoked. */
  constructor(
    shape: Shape,
    entry: Pointer,
    info: FunctionInfo,
    readonly target: JSObject,
    public handler: JSObject | null,
  ) {
    super(shape, entry, info);
  }

  /** Read first, since looking up the trap may revoke the proxy. */
  liveHandler(operation: string): JSObject {
    checkStack();
    const handler = this.handler;
    if (handler !== null) return handler;
    throwTypeError(`Cannot perform '${operation}' on a proxy that has been revoked`);
  }

  override isOrdinary(key: Key): boolean {
    return isPrivateKey(key);
  }

  override prepare(): void {}

  override isProxy(): boolean {
    return true;
  }

  override standsForArray(): boolean {
    this.liveHandler("IsArray");
    return isArray(this.target);
  }

  override getPrototype(): JSObject | null {
    const handler = this.liveHandler("getPrototypeOf");
    const trap = getMethod(handler, "getPrototypeOf");
    if (trap === undefined) return this.target.getPrototype();
    return checkTrappedPrototype(this.target, call1(trap, handler, this.target));
  }

  override setPrototype(prototype: JSObject | null): boolean {
    const handler = this.liveHandler("setPrototypeOf");
    const trap = getMethod(handler, "setPrototypeOf");
    if (trap === undefined) return this.target.setPrototype(prototype);
    if (!toBoolean(call2(trap, handler, this.target, prototype))) return false;
    if (this.target.isExtensible() || this.target.getPrototype() === prototype) return true;
    throwBrokenTrap(
      "setPrototypeOf",
      "trap returned truish for setting a new prototype on the non-extensible proxy target",
    );
  }

  override isExtensible(): boolean {
    const handler = this.liveHandler("isExtensible");
    const trap = getMethod(handler, "isExtensible");
    if (trap === undefined) return this.target.isExtensible();
    const answer = toBoolean(call1(trap, handler, this.target));
    if (answer === this.target.isExtensible()) return answer;
    throwBrokenTrap(
      "isExtensible",
      `trap result does not reflect extensibility of proxy target (which is '${describeValue(!answer)}')`,
    );
  }

  override preventExtensions(): boolean {
    const handler = this.liveHandler("preventExtensions");
    const trap = getMethod(handler, "preventExtensions");
    if (trap === undefined) return this.target.preventExtensions();
    if (!toBoolean(call1(trap, handler, this.target))) return false;
    if (!this.target.isExtensible()) return true;
    throwBrokenTrap("preventExtensions", "trap returned truish but the proxy target is extensible");
  }

  override getOwn(key: Key): Descriptor | undefined {
    const handler = this.liveHandler("getOwnPropertyDescriptor");
    const trap = getMethod(handler, "getOwnPropertyDescriptor");
    if (trap === undefined) return this.target.getOwn(key);
    const answer = call2(trap, handler, this.target, keyToValue(key));
    return checkTrappedDescriptor(this.target, key, answer);
  }

  override defineOwn(key: Key, descriptor: Descriptor): boolean {
    const handler = this.liveHandler("defineProperty");
    const trap = getMethod(handler, "defineProperty");
    if (trap === undefined) return this.target.defineOwn(key, descriptor);
    const description = objectOfDescriptor(descriptor);
    if (!toBoolean(call3(trap, handler, this.target, keyToValue(key), description))) return false;
    checkTrappedDefinition(this.target, key, descriptor);
    return true;
  }

  override has(key: Key): boolean {
    const handler = this.liveHandler("has");
    const trap = getMethod(handler, "has");
    if (trap === undefined) return this.target.has(key);
    if (toBoolean(call2(trap, handler, this.target, keyToValue(key)))) return true;
    checkTrappedAbsence(this.target, key, "has", "falsish");
    return false;
  }

  override get(key: Key, receiver: Value): Value {
    const handler = this.liveHandler("get");
    const trap = getMethod(handler, "get");
    if (trap === undefined) return this.target.get(key, receiver);
    const value = call3(trap, handler, this.target, keyToValue(key), receiver);
    checkTrappedRead(this.target, key, value);
    return value;
  }

  override set(key: Key, value: Value, receiver: Value): boolean {
    const handler = this.liveHandler("set");
    const trap = getMethod(handler, "set");
    if (trap === undefined) return this.target.set(key, value, receiver);
    const answer = call4(trap, handler, this.target, keyToValue(key), value, receiver);
    if (!toBoolean(answer)) return false;
    checkTrappedWrite(this.target, key, value);
    return true;
  }

  override delete(key: Key): boolean {
    const handler = this.liveHandler("deleteProperty");
    const trap = getMethod(handler, "deleteProperty");
    if (trap === undefined) return this.target.delete(key);
    if (!toBoolean(call2(trap, handler, this.target, keyToValue(key)))) return false;
    checkTrappedAbsence(this.target, key, "deleteProperty", "truish");
    return true;
  }

  override ownKeys(): ValueList<Key> {
    const handler = this.liveHandler("ownKeys");
    const trap = getMethod(handler, "ownKeys");
    if (trap === undefined) return this.target.ownKeys();
    return checkTrappedKeys(this.target, call1(trap, handler, this.target));
  }
}
