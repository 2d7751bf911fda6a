/** Throwing. While a status is on its way up the stack, the thrown value waits here. */
import type { Value } from "../../system.ts";
import { makeError } from "../error/error.ts";
import { JSArray } from "./array.ts";
import { primitiveToString } from "./convert.ts";
import { JSFunction } from "./function.ts";
import { JSObject } from "./object.ts";
import { NOT_FOUND } from "./property-table.ts";
import {
  RangeErrorPrototype,
  ReferenceErrorPrototype,
  SyntaxErrorPrototype,
  TypeErrorPrototype,
} from "./prototypes.ts";
import { JSSymbol } from "./symbol.ts";

let pendingException: Value;

/** What `throw` does before it returns a status of 1. @cold @neverDrops */
export function raise(exception: Value): void {
  pendingException = exception;
}

/** What `catch` does. */
export function takeException(): Value {
  const exception = pendingException;
  pendingException = undefined;
  return exception;
}

/** @cold @neverDrops */
export function throwTypeError(message: string): never {
  throw makeError(TypeErrorPrototype, message);
}

/** @cold @neverDrops */
export function throwRangeError(message: string): never {
  throw makeError(RangeErrorPrototype, message);
}

/** @cold @neverDrops */
export function throwReferenceError(message: string): never {
  throw makeError(ReferenceErrorPrototype, message);
}

/** @cold */
export function throwSyntaxError(message: string): never {
  throw makeError(SyntaxErrorPrototype, message);
}

/** @cold @neverDrops */
export function throwIncompatibleReceiver(method: string, receiver: Value): never {
  throwTypeError(`Method ${method} called on incompatible receiver ${describeValue(receiver)}`);
}

/** A value as V8 writes it in messages. It runs none of the program's code. @neverDrops */
export function describeValue(value: Value): string {
  if (value instanceof JSSymbol) return value.describe();
  if (!(value instanceof JSObject)) return primitiveToString(value);
  if (value instanceof JSArray) return "[object Array]";
  if (value instanceof JSFunction) {
    return value.info.source ?? `function ${value.info.name}() { [native code] }`;
  }
  for (let holder: JSObject | null = value; holder !== null; holder = holder.shape.prototype) {
    const slot = holder.findSlot("constructor");
    if (slot === NOT_FOUND) continue;
    const maker = holder.slotAt(slot);
    if (maker instanceof JSFunction && maker.info.name !== "") return `#<${maker.info.name}>`;
  }
  return "[object Object]";
}
