/** Names that are looked up as the program runs: those of the global object, and of `with`. */
import type { ValueList } from "../../heap/cell.ts";
import type { int, Value } from "../../system.ts";
import { toBoolean } from "../core/convert.ts";
import { defineProperties } from "../core/declare.ts";
import { Attributes, dataDescriptor } from "../core/descriptor.ts";
import { throwReferenceError, throwSyntaxError, throwTypeError } from "../core/errors.ts";
import { JSFunction } from "../core/function.ts";
import { JSObject } from "../core/object.ts";
import { throwRefusedSet } from "../core/properties.ts";
import { GlobalObject } from "../core/prototypes.ts";
import { isString } from "../core/string.ts";
import { evaluateGlobally } from "../start/machine.ts";

function requireName(object: JSObject, name: string): void {
  if (!object.has(name)) throwReferenceError(`${name} is not defined`);
}

/** Strict code may not make a global variable by assigning to it. */
export function requireGlobal(name: string): void {
  requireName(GlobalObject, name);
}

/** All that a script or an `eval` declares is checked before any of it is made. */
export function declareGlobals(
  global: JSObject,
  lexicals: ValueList<string>,
  functions: ValueList<string>,
  variables: ValueList<string>,
  blockFunctions: ValueList<string>,
  isEval: boolean,
): void {
  for (const name of lexicals) {
    const existing = global.getOwn(name);
    if (existing !== undefined && !existing.isConfigurable) {
      throwSyntaxError(`Identifier '${name}' has already been declared`);
    }
  }
  for (const name of functions) {
    const existing = global.getOwn(name);
    if (existing === undefined) requireRoom(global, name);
    else if (!existing.isConfigurable && !(existing.isWritable && existing.isEnumerable)) {
      throwTypeError(`Cannot redefine property: ${name}`);
    }
  }
  for (const name of variables) if (!global.hasOwn(name)) requireRoom(global, name);

  const attributes = isEval ? Attributes.Plain : Attributes.Writable | Attributes.Enumerable;
  addMissing(global, blockFunctions, attributes);
  // The closures are assigned next, which a property that cannot be redefined allows too.
  for (const name of functions) global.defineOwn(name, dataDescriptor(undefined, attributes));
  addMissing(global, variables, attributes);
}

function requireRoom(global: JSObject, name: string): void {
  if (!global.isExtensible())
    throwTypeError(`Cannot add property ${name}, object is not extensible`);
}

function addMissing(global: JSObject, names: ValueList<string>, attributes: int): void {
  for (const name of names) {
    if (!global.hasOwn(name)) global.defineOwn(name, dataDescriptor(undefined, attributes));
  }
}

export function hasScopedName(object: JSObject, name: string): boolean {
  if (!object.has(name)) return false;
  const hidden = object.get(Symbol.unscopables, object);
  return !(hidden instanceof JSObject && toBoolean(hidden.get(name, hidden)));
}

export function getScopedName(object: JSObject, name: string, isStrict: boolean): Value {
  if (isStrict) requireName(object, name);
  return isStrict || object.has(name) ? object.get(name, object) : undefined;
}

export function setScopedName(
  object: JSObject,
  name: string,
  value: Value,
  isStrict: boolean,
): void {
  if (isStrict) requireName(object, name);
  else object.has(name);
  if (!object.set(name, value, object) && isStrict) throwRefusedSet(object, name);
}

/** Whether a call whose constant strings were compiled really is of `eval`, `Function` or the like. */
export function isBuiltInNamed(callee: Value, name: string): boolean {
  return (
    callee instanceof JSFunction && callee.info.source === undefined && callee.info.name === name
  );
}

defineProperties(GlobalObject, {
  eval(text: Value): Value {
    return isString(text) ? evaluateGlobally("indirect", text) : text;
  },
});
