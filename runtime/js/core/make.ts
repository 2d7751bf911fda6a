/** Making ordinary objects. */
import { type int, isLinked, likely, min, reinterpret, type Value } from "../../system.ts";
import { getCached, ReadCache } from "../language/caches.ts";
import { installGuesses } from "../profile/guesses.ts";
import { Attributes } from "./descriptor.ts";
import { JSFunction, OriginInfo } from "./function.ts";
import { JSObject } from "./object.ts";
import { NOT_FOUND } from "./property-table.ts";
import { OBJECT_SHAPE, ObjectPrototype } from "./prototypes.ts";
import { MOST_INLINE_SLOTS, rootShape, type Shape } from "./shape.ts";

const PROTOTYPE_CACHE = new ReadCache("prototype");

/** @inline */
export function makeObject(): JSObject {
  return new JSObject(OBJECT_SHAPE);
}

export function makeObjectWith(prototype: JSObject | null): JSObject {
  if (prototype === ObjectPrototype) return makeObject();
  const slots = OBJECT_SHAPE.inlineCount;
  if (isLinked(installGuesses) && prototype !== null)
    return new JSObject(roomyRoot(prototype, slots));
  return new JSObject(rootShape(OBJECT_SHAPE, prototype, slots));
}

/** With at least so many slots, and more if its objects are known to need them. */
function roomyRoot(prototype: JSObject, slots: int): Shape {
  let shape = rootShape(OBJECT_SHAPE, prototype, slots);
  while (shape.wantedSlots !== 0) shape = rootShape(OBJECT_SHAPE, prototype, shape.wantedSlots);
  return shape;
}

/**
 * The shape for OrdinaryCreateFromConstructor: `usual`, unless `newTarget` names another prototype.
 * The keys that `usual` has from birth are kept.
 */
export function shapeFromConstructor(newTarget: Value, usual: Shape): Shape {
  if (!(newTarget instanceof JSObject)) return usual;
  const prototype = getCached(newTarget, PROTOTYPE_CACHE);
  if (prototype === usual.prototype || !(prototype instanceof JSObject)) return usual;
  const slots = min(usual.inlineCount + expectedFieldCount(newTarget), MOST_INLINE_SLOTS);
  let shape = rootShape(usual, prototype, slots);
  for (let slot = 0; slot < usual.count; slot++) {
    const next = shape.transition(usual.table.keyAt(slot), usual.table.attributesAt(slot));
    shape = reinterpret<Shape>(next);
  }
  return shape;
}

/** The `this` of a compiled constructor. @inline */
export function makeInstance(newTarget: JSFunction): JSObject {
  const known = newTarget.shape.instanceShape;
  if (likely(known !== undefined && known.wantedSlots === 0)) {
    return new JSObject(reinterpret<Shape>(known));
  }
  return new JSObject(findInstanceShape(newTarget));
}

/** @noinline */
function findInstanceShape(newTarget: JSFunction): Shape {
  const given = newTarget.get("prototype", newTarget);
  const prototype = given instanceof JSObject ? given : ObjectPrototype;
  const expected = expectedFieldCount(newTarget);
  const shape = roomyRoot(prototype, expected > 0 ? expected : 2);
  const info = newTarget.info;
  if (info instanceof OriginInfo && prototype !== ObjectPrototype) shape.origin = info.origin;
  if (!newTarget.isOrdinary("prototype")) return shape;
  const slot = newTarget.findSlot("prototype");
  if (slot !== NOT_FOUND && (newTarget.attributesAt(slot) & Attributes.Accessor) === 0) {
    if (newTarget.watchValue(slot)) newTarget.shape.instanceShape = shape;
  }
  return shape;
}

/** What a constructor and those that it extends are known to add. */
function expectedFieldCount(newTarget: JSObject): int {
  let count = 0;
  for (
    let link: JSObject | null = newTarget;
    link instanceof JSFunction;
    link = link.shape.prototype
  ) {
    count += link.info.fieldCount;
  }
  return min(count, MOST_INLINE_SLOTS);
}
