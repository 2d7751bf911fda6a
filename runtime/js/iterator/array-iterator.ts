/** The iterators of arrays, typed arrays, and anything else that has a length. */

import { hole, type int, type uint8, type Value } from "../../system.ts";
import { readItem } from "../array/items.ts";
import { JSTypedArray } from "../buffers/typed-array.ts";
import { JSArray, makePair } from "../core/array.ts";
import { toObject } from "../core/convert.ts";
import { defineFunction, defineProperties, defineShape } from "../core/declare.ts";
import { Attributes } from "../core/descriptor.ts";
import { describeValue, throwTypeError } from "../core/errors.ts";
import { NativeIterator } from "../core/iteration.ts";
import type { JSObject } from "../core/object.ts";
import { lengthOf } from "../core/properties.ts";
import { ArrayIteratorPrototype, ArrayPrototype } from "../core/prototypes.ts";
import type { Shape } from "../core/shape.ts";

export enum ArrayIteration {
  Values,
  Keys,
  Entries,
}

export class ArrayIterator extends NativeIterator {
  index: int = 0;

  /** `target` is undefined once the end has been reached. */
  constructor(
    shape: Shape,
    public target: JSObject | undefined,
    readonly iteration: uint8,
  ) {
    super(shape);
  }

  override step(): Value {
    const target = this.target;
    if (target === undefined) return hole;
    const index = this.index;
    if (index >= (target instanceof JSArray ? target.length : iteratedLength(target))) {
      this.target = undefined;
      return hole;
    }
    this.index = index + 1;
    if (this.iteration === ArrayIteration.Keys) return index;
    const item =
      target instanceof JSTypedArray ? target.elementAt(index) : readItem(target, index, false);
    return this.iteration === ArrayIteration.Values ? item : makePair(index, item);
  }

  override isOwnNext(method: Value): boolean {
    return method === ArrayIteratorNext;
  }
}

const ARRAY_ITERATOR_SHAPE = defineShape(ArrayIterator, ArrayIteratorPrototype);
const ArrayIteratorNext = defineFunction("next", nextOfArrayIterator);
const ArrayValues = defineFunction("values", valuesOfArray);

/** @inline */
export function makeArrayIterator(target: JSObject, iteration: ArrayIteration): ArrayIterator {
  return new ArrayIterator(ARRAY_ITERATOR_SHAPE, target, iteration);
}

/** @inline */
function iteratedLength(target: JSObject): int {
  if (!(target instanceof JSTypedArray)) return lengthOf(target);
  target.requireInBounds("Array Iterator.prototype.next");
  return target.length;
}

function nextOfArrayIterator(this: Value): JSObject {
  if (this instanceof ArrayIterator) return this.nextResult();
  throwTypeError(`next method called on incompatible receiver ${describeValue(this)}`);
}

function valuesOfArray(this: Value): JSObject {
  return makeArrayIterator(toObject(this), ArrayIteration.Values);
}

defineProperties(ArrayIteratorPrototype, { next: ArrayIteratorNext });
defineProperties(
  ArrayIteratorPrototype,
  { [Symbol.toStringTag]: "Array Iterator" },
  Attributes.Configurable,
);

defineProperties(ArrayPrototype, {
  entries(): JSObject {
    return makeArrayIterator(toObject(this), ArrayIteration.Entries);
  },

  keys(): JSObject {
    return makeArrayIterator(toObject(this), ArrayIteration.Keys);
  },

  values: ArrayValues,
  [Symbol.iterator]: ArrayValues,
});
