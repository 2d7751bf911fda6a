/** `Boolean`. */

import { isBoolean } from "../../heap/values.ts";
import type { Value } from "../../system.ts";
import { primitiveToString, toBoolean } from "../core/convert.ts";
import { defineConstructor, defineProperties, defineShape } from "../core/declare.ts";
import { throwTypeError } from "../core/errors.ts";
import { shapeFromConstructor } from "../core/make.ts";
import { BooleanPrototype, GlobalObject } from "../core/prototypes.ts";
import { JSWrapper } from "../core/wrapper.ts";

const BOOLEAN_WRAPPER_SHAPE = defineShape(JSWrapper, BooleanPrototype);
const BooleanConstructor = defineConstructor("Boolean", BooleanPrototype, constructBoolean);

function constructBoolean(newTarget: Value, value: Value): Value {
  const truth = toBoolean(value);
  if (newTarget === undefined) return truth;
  return new JSWrapper(shapeFromConstructor(newTarget, BOOLEAN_WRAPPER_SHAPE), truth);
}

function thisBoolean(receiver: Value, method: string): Value {
  const value = receiver instanceof JSWrapper ? receiver.value : receiver;
  if (isBoolean(value)) return value;
  throwTypeError(`Boolean.prototype.${method} requires that 'this' be a Boolean`);
}

defineProperties(BooleanPrototype, {
  toString(): string {
    return primitiveToString(thisBoolean(this, "toString"));
  },

  valueOf(): Value {
    return thisBoolean(this, "valueOf");
  },
});

defineProperties(GlobalObject, { Boolean: BooleanConstructor });
