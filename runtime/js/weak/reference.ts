/** WeakRef, ECMA-262 §26.1. */

import type { WeakList } from "../../heap/cell.ts";
import { readWeak } from "../../heap/manager.ts";
import { hole, type int, type Value } from "../../system.ts";
import { shapeForNew } from "../collections/fill.ts";
import { defineConstructor, defineObject, defineProperties, defineShape } from "../core/declare.ts";
import { Attributes } from "../core/descriptor.ts";
import { throwIncompatibleReceiver, throwTypeError } from "../core/errors.ts";
import { List } from "../core/list.ts";
import { JSObject } from "../core/object.ts";
import { GlobalObject, ObjectPrototype } from "../core/prototypes.ts";
import type { Shape } from "../core/shape.ts";
import { canBeHeldWeakly, weakHolder } from "./table.ts";
import { keepForTurn, keptTargets, turnCount } from "./turns.ts";

export class JSWeakRef extends JSObject {
  /** The last turn for which the target was kept. */
  private keptTurn: int = -1;

  constructor(
    shape: Shape,
    private readonly holder: WeakList,
  ) {
    super(shape);
  }

  /** WeakRefDeref. */
  target(): Value {
    const target = readWeak(this.holder, 0);
    if (target === hole) return undefined;
    if (this.keptTurn !== turnCount) this.keep(target);
    return target;
  }

  keep(target: Value): void {
    const known = keptTargets;
    const kept = known instanceof List ? known : new List();
    kept.push(target);
    keepForTurn(kept);
    this.keptTurn = turnCount;
  }
}

const WeakRefPrototype = defineObject(ObjectPrototype);
const WeakRefConstructor = defineConstructor("WeakRef", WeakRefPrototype, constructWeakRef);
const WEAK_REF_SHAPE = defineShape(JSWeakRef, WeakRefPrototype);

defineProperties(GlobalObject, { WeakRef: WeakRefConstructor });

function constructWeakRef(newTarget: Value, target: Value): JSWeakRef {
  if (newTarget !== undefined && !canBeHeldWeakly(target))
    throwTypeError("WeakRef: invalid target");
  const shape = shapeForNew(newTarget, WeakRefConstructor, WEAK_REF_SHAPE, "WeakRef");
  const reference = new JSWeakRef(shape, weakHolder(target));
  reference.keep(target);
  return reference;
}

defineProperties(WeakRefPrototype, {
  deref(): Value {
    if (!(this instanceof JSWeakRef)) throwIncompatibleReceiver("WeakRef.prototype.deref", this);
    return this.target();
  },
});
defineProperties(WeakRefPrototype, { [Symbol.toStringTag]: "WeakRef" }, Attributes.Configurable);
