/** What the constructors of the four collections share. */
import { isNullish } from "../../heap/values.ts";
import { hole, type Value } from "../../system.ts";
import { call1, call2 } from "../core/call.ts";
import { describeValue, throwTypeError } from "../core/errors.ts";
import { isCallable } from "../core/function.ts";
import { getIterator } from "../core/iteration.ts";
import { shapeFromConstructor } from "../core/make.ts";
import { JSObject } from "../core/object.ts";
import { getIndex } from "../core/properties.ts";
import type { Shape } from "../core/shape.ts";

/** The shape for a constructor that only `new` may call. @inline */
export function shapeForNew(newTarget: Value, own: JSObject, usual: Shape, name: string): Shape {
  if (newTarget === own) return usual;
  if (newTarget === undefined) throwTypeError(`Constructor ${name} requires 'new'`);
  return shapeFromConstructor(newTarget, usual);
}

/** Passes each item to the target's `add`, or the halves of each to its `set`. */
export function addFromIterable(target: JSObject, iterable: Value, takesPairs: boolean): JSObject {
  if (isNullish(iterable)) return target;
  const name = takesPairs ? "set" : "add";
  const adder = target.get(name, target);
  if (!isCallable(adder)) {
    const found = describeValue(adder);
    throwTypeError(
      `'${found}' returned for property '${name}' of object '${describeValue(target)}' is not a function`,
    );
  }
  const items = getIterator(iterable);
  try {
    for (let item = items.step(); item !== hole; item = items.step()) {
      if (!takesPairs) {
        call1(adder, target, item);
        continue;
      }
      if (!(item instanceof JSObject)) {
        throwTypeError(`Iterator value ${describeValue(item)} is not an entry object`);
      }
      const key = getIndex(item, 0);
      call2(adder, target, key, getIndex(item, 1));
    }
  } catch (exception) {
    items.abort();
    throw exception;
  }
  return target;
}
