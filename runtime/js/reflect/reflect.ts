/** `Reflect`: the internal methods of objects, as functions. */

import type { int, Value } from "../../system.ts";
import type { JSArray } from "../core/array.ts";
import { asConstructor, constructWithList } from "../core/call.ts";
import { toKey } from "../core/convert.ts";
import { defineObject, defineProperties } from "../core/declare.ts";
import { Attributes } from "../core/descriptor.ts";
import type { JSObject } from "../core/object.ts";
import { listOfArrayLike } from "../core/properties.ts";
import { GlobalObject, ObjectPrototype } from "../core/prototypes.ts";
import { callWithArrayLike, requireApplicable } from "../function/function.ts";
import { requireTarget } from "../object/constructor.ts";
import { objectOfDescriptor, toDescriptor } from "../object/descriptors.ts";
import { listOwnKeys } from "../object/enumerate.ts";
import { requirePrototype } from "../object/integrity.ts";

const ReflectObject = defineObject(ObjectPrototype);

defineProperties(ReflectObject, {
  apply(target: Value, receiver: Value, values: Value): Value {
    return callWithArrayLike(requireApplicable(target), receiver, values);
  },

  construct(argumentCount: int, target: Value, values: Value, subclass?: Value): JSObject {
    const maker = asConstructor(target);
    const prototypeSource = argumentCount > 2 ? asConstructor(subclass) : maker;
    return constructWithList(maker, listOfArrayLike(values), prototypeSource);
  },

  /** @reflects */
  defineProperty(target: Value, name: Value, description: Value): boolean {
    const object = requireTarget(target, "Reflect.defineProperty");
    const key = toKey(name);
    return object.defineOwn(key, toDescriptor(description));
  },

  /** @reflects */
  deleteProperty(target: Value, name: Value): boolean {
    return requireTarget(target, "Reflect.deleteProperty").delete(toKey(name));
  },

  /** @reflects */
  get(argumentCount: int, target: Value, name: Value, receiver?: Value): Value {
    const object = requireTarget(target, "Reflect.get");
    return object.get(toKey(name), argumentCount > 2 ? receiver : target);
  },

  /** @reflects */
  getOwnPropertyDescriptor(target: Value, name: Value): Value {
    const object = requireTarget(target, "Reflect.getOwnPropertyDescriptor");
    return objectOfDescriptor(object.getOwn(toKey(name)));
  },

  getPrototypeOf(target: Value): Value {
    return requireTarget(target, "Reflect.getPrototypeOf").getPrototype();
  },

  /** @reflects */
  has(target: Value, name: Value): boolean {
    return requireTarget(target, "Reflect.has").has(toKey(name));
  },

  isExtensible(target: Value): boolean {
    return requireTarget(target, "Reflect.isExtensible").isExtensible();
  },

  /** @reflects */
  ownKeys(target: Value): JSArray {
    return listOwnKeys(requireTarget(target, "Reflect.ownKeys"), true, true);
  },

  preventExtensions(target: Value): boolean {
    return requireTarget(target, "Reflect.preventExtensions").preventExtensions();
  },

  /** @reflects */
  set(argumentCount: int, target: Value, name: Value, value: Value, receiver?: Value): boolean {
    const object = requireTarget(target, "Reflect.set");
    return object.set(toKey(name), value, argumentCount > 3 ? receiver : target);
  },

  setPrototypeOf(target: Value, parent: Value): boolean {
    return requireTarget(target, "Reflect.setPrototypeOf").setPrototype(requirePrototype(parent));
  },
});

defineProperties(ReflectObject, { [Symbol.toStringTag]: "Reflect" }, Attributes.Configurable);
defineProperties(GlobalObject, { Reflect: ReflectObject });
