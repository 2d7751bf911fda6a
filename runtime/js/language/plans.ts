/**
 * Tentative plans. The compiler would give a class's instances their fields at birth, but cannot
 * prove that the constructor's assignments meet no setter. So that is checked here, and the
 * prototypes are watched from then on.
 */
import { type int, likely, type Value } from "../../system.ts";
import { Assumption } from "../core/assumptions.ts";
import { Attributes } from "../core/descriptor.ts";
import type { Key } from "../core/key.ts";
import type { JSObject } from "../core/object.ts";
import { NOT_FOUND } from "../core/property-table.ts";
import { type Shape, ShapeFlag } from "../core/shape.ts";
import { type PropertyCache, setCached } from "./caches.ts";
import { watchKeys } from "./lookups.ts";

class Confirmation extends Assumption {
  constructor(private readonly confirmed: Shape) {
    super();
  }

  override forget(): void {
    this.confirmed.flags &= ~ShapeFlag.Planned;
  }
}

/** @inline */
export function isPlannedShape(shape: Shape): boolean {
  return shape.has(ShapeFlag.Planned);
}

/** Whether instances may be allocated in a tentative shape now. @inline */
export function confirmPlan(shape: Shape): boolean {
  return likely(isPlannedShape(shape)) || checkPlan(shape);
}

/** @cold */
function checkPlan(shape: Shape): boolean {
  for (let slot = 0; slot < shape.count; slot++) {
    if (!isFreeToAdd(shape.prototype, shape.table.keyAt(slot))) return false;
  }
  shape.flags |= ShapeFlag.Planned;
  new Confirmation(shape).hold();
  return true;
}

function isFreeToAdd(first: JSObject | null, key: Key): boolean {
  for (let holder = first; holder !== null; holder = holder.shape.prototype) {
    if (!watchKeys(holder, key)) return false;
    const slot = holder.findSlot(key);
    if (slot !== NOT_FOUND) return (holder.attributesAt(slot) & Attributes.Writable) !== 0;
  }
  return true;
}

/**
 * One of a constructor's early stores, to the instance that it was handed. If the plan has failed
 * since that was allocated, it loses the fields that it has not been given yet.
 * @noinline
 */
export function setEarly(
  instance: JSObject,
  value: Value,
  cache: PropertyCache,
  slot: int,
  filled: int,
): void {
  const shape = instance.shape;
  const isTentative = shape.has(ShapeFlag.Tentative);
  if (isPlannedShape(shape) || (isTentative && checkPlan(shape))) {
    instance.setSlot(slot, value);
    return;
  }
  if (isTentative) {
    instance.makeUnique();
    for (let unfilled = filled; unfilled < shape.count; unfilled++) instance.removeSlot(unfilled);
  }
  setCached(instance, value, cache);
}
