/** `Function` and its prototype. */

import { ValueList } from "../../heap/cell.ts";
import { isNullish } from "../../heap/values.ts";
import { type int, linkedWith, max, reinterpret, type Value } from "../../system.ts";
import { isFastArray } from "../core/array.ts";
import {
  asFunction,
  call0,
  callWithList,
  enterWithList,
  extraArgument,
  setExtraArgument,
} from "../core/call.ts";
import { ordinaryHasInstance, strictEquals } from "../core/compare.ts";
import { toText, typeOf } from "../core/convert.ts";
import {
  defineConstructor,
  defineFunction,
  defineProperties,
  enter,
  type Rest,
} from "../core/declare.ts";
import { AccessorPair, Attributes } from "../core/descriptor.ts";
import { describeValue, throwTypeError } from "../core/errors.ts";
import { FunctionFlag, isCallable, JSFunction } from "../core/function.ts";
import { asList } from "../core/list.ts";
import { JSObject } from "../core/object.ts";
import { listOfArrayLike } from "../core/properties.ts";
import { FunctionPrototype, GlobalObject } from "../core/prototypes.ts";
import { evaluateGlobally, requireCompiler, runInMachine } from "../start/machine.ts";
import { checkStack } from "../start/stack.ts";
import { BoundFunction, bindFunction } from "./bound.ts";

export const FunctionConstructor = defineConstructor(
  "Function",
  FunctionPrototype,
  constructFunction,
);

/** %ThrowTypeError%, which guards `caller`, `arguments` and a strict function's `callee`. */
export const RestrictedAccess = defineFunction("", refuseAccess);
const RESTRICTED_ACCESSORS = new AccessorPair(RestrictedAccess, RestrictedAccess);

defineProperties(RestrictedAccess, { length: 0, name: "" }, Attributes.None);

/** A function that was compiled with the program, and the strings that it was made of. */
let offered: JSFunction | undefined;
let offeredParts: ValueList | undefined;

/** Comes before a `super(...)` whose constant strings may reach `Function` through other classes. */
export function offerFunction(made: JSFunction, parts: ValueList): void {
  offered = made;
  offeredParts = parts;
}

function isOffered(parts: ValueList): boolean {
  const known = offeredParts;
  if (known === undefined || known.length !== parts.length) return false;
  for (let index = 0; index < parts.length; index++) {
    if (!strictEquals(known[index], parts[index])) return false;
  }
  return true;
}

/** @length 1 */
function constructFunction(newTarget: Value, ...rest: Rest): Value {
  const parts = asList(rest);
  const made = offered;
  if (made === undefined || !isOffered(parts))
    return functionFromText("function", parts, newTarget);
  offered = undefined;
  return asInstanceOf(made, newTarget);
}

/** CreateDynamicFunction. Calls with constant text are replaced when the program is built. */
export function functionFromText(keywords: string, parts: ValueList, newTarget: Value): Value {
  requireCompiler();
  return linkedWith(runInMachine, compileFunction)(keywords, parts, newTarget);
}

function compileFunction(keywords: string, parts: ValueList, newTarget: Value): Value {
  const texts = new ValueList(parts.length);
  for (let index = 0; index < parts.length; index++) {
    const text = toText(parts[index]);
    texts[index] = text;
  }
  return asInstanceOf(reinterpret<JSFunction>(evaluateGlobally(keywords, texts)), newTarget);
}

function asInstanceOf(made: JSFunction, newTarget: Value): Value {
  if (!(newTarget instanceof JSObject)) return made;
  const prototype = newTarget.get("prototype", newTarget);
  if (prototype instanceof JSObject) made.setPrototype(prototype);
  return made;
}

function refuseAccess(this: Value): Value {
  // Engines let sloppy functions be asked, and may answer that they do not know.
  if (this instanceof JSFunction && this.hasFlag(FunctionFlag.IsSloppy)) return undefined;
  throwTypeError(
    "'caller', 'callee', and 'arguments' properties may not be accessed on strict mode " +
      "functions or the arguments objects for calls to them",
  );
}

export function requireApplicable(value: Value): JSFunction {
  if (isCallable(value)) return value;
  const kind = value === null ? "null" : typeOf(value);
  const article = isNullish(value) ? "" : value instanceof JSObject ? "an " : "a ";
  throwTypeError(
    `Function.prototype.apply was called on ${describeValue(value)}, which is ${article}${kind} and not a function`,
  );
}

export function callWithArrayLike(target: JSFunction, receiver: Value, values: Value): Value {
  checkStack();
  if (!isFastArray(values)) return callWithList(target, receiver, listOfArrayLike(values));
  return enterWithList(target.entry, target, receiver, values.items, 0, values.length);
}

defineProperties(
  FunctionPrototype,
  { arguments: RESTRICTED_ACCESSORS, caller: RESTRICTED_ACCESSORS },
  Attributes.Accessor | Attributes.Configurable,
);

defineProperties(FunctionPrototype, {
  apply(receiver: Value, values: Value): Value {
    const target = requireApplicable(this);
    if (isNullish(values)) return call0(target, receiver);
    return callWithArrayLike(target, receiver, values);
  },

  bind(receiver: Value, ...leading: Rest): JSFunction {
    if (!isCallable(this)) throwTypeError("Bind must be called on a function");
    return bindFunction(this, receiver, asList(leading));
  },

  call(argumentCount: int, receiver: Value, first?: Value, second?: Value): Value {
    const target = asFunction(this);
    const third = extraArgument(argumentCount, 3);
    for (let index = 4; index < argumentCount; index++) {
      setExtraArgument(index - 1, extraArgument(argumentCount, index));
    }
    return enter(target.entry, target, receiver, max(argumentCount - 1, 0), first, second, third);
  },

  toString(): string {
    if (!isCallable(this)) {
      throwTypeError("Function.prototype.toString requires that 'this' be a Function");
    }
    const name = this instanceof BoundFunction ? "" : this.info.name;
    return this.info.source ?? `function ${name}() { [native code] }`;
  },
});

defineProperties(
  FunctionPrototype,
  {
    [Symbol.hasInstance](value: Value): boolean {
      return ordinaryHasInstance(this, value);
    },
  },
  Attributes.None,
);

defineProperties(GlobalObject, { Function: FunctionConstructor });
