/**
 * FinalizationRegistry, ECMA-262 §26.2. Only a major collection clears weak references, so after a
 * turn in which there was one, every live registry looks through its records.
 */
import { Cell, type WeakList } from "../../heap/cell.ts";
import { clearingCount, readWeak } from "../../heap/manager.ts";
import { hole, type int, reinterpret, type Value } from "../../system.ts";
import { shapeForNew } from "../collections/fill.ts";
import { call1 } from "../core/call.ts";
import { defineConstructor, defineObject, defineProperties, defineShape } from "../core/declare.ts";
import { Attributes } from "../core/descriptor.ts";
import { describeValue, throwIncompatibleReceiver, throwTypeError } from "../core/errors.ts";
import { isCallable } from "../core/function.ts";
import { List } from "../core/list.ts";
import { JSObject } from "../core/object.ts";
import { GlobalObject, ObjectPrototype } from "../core/prototypes.ts";
import type { Shape } from "../core/shape.ts";
import { type JSWeakMap, makeWeakMap } from "./collections.ts";
import { canBeHeldWeakly, weakHolder } from "./table.ts";
import { cleanUpAfterTurns } from "./turns.ts";

class Registration extends Cell {
  /** The one before it with the same token. */
  sibling: Value = hole;

  /** `held` becomes the hole when it has been cleaned up or withdrawn. */
  constructor(
    readonly target: WeakList,
    public held: Value,
  ) {
    super();
  }
}

class JSFinalizationRegistry extends JSObject {
  registrations: List<Registration> = new List<Registration>();
  /** The latest registration for each token. */
  readonly tokens: JSWeakMap = makeWeakMap();

  constructor(
    shape: Shape,
    private readonly callback: Value,
  ) {
    super(shape);
  }

  cleanUp(): void {
    const old = this.registrations;
    this.registrations = new List<Registration>();
    for (let index = 0; index < old.length; index++) {
      const registration = old.at(index);
      const held = registration.held;
      if (held === hole) continue;
      if (readWeak(registration.target, 0) !== hole) {
        this.registrations.push(registration);
      } else {
        registration.held = hole;
        call1(this.callback, undefined, held);
      }
    }
  }
}

/** A registry that has died calls nothing. */
let registries: List<WeakList> | undefined;
let collectionsSeen: int = 0;

function cleanUpRegistries(): void {
  const old = registries;
  if (old === undefined || collectionsSeen === clearingCount()) return;
  collectionsSeen = clearingCount();
  registries = undefined;
  for (let index = 0; index < old.length; index++) {
    const registry = readWeak(old.at(index), 0);
    if (!(registry instanceof JSFinalizationRegistry)) continue;
    watchRegistry(registry);
    registry.cleanUp();
  }
}

function watchRegistry(registry: JSFinalizationRegistry): void {
  const list = registries ?? new List<WeakList>();
  list.push(weakHolder(registry));
  registries = list;
  cleanUpAfterTurns(cleanUpRegistries);
}

const RegistryPrototype = defineObject(ObjectPrototype);
const RegistryConstructor = defineConstructor(
  "FinalizationRegistry",
  RegistryPrototype,
  constructRegistry,
);
const REGISTRY_SHAPE = defineShape(JSFinalizationRegistry, RegistryPrototype);

defineProperties(GlobalObject, { FinalizationRegistry: RegistryConstructor });

function constructRegistry(newTarget: Value, callback: Value): JSObject {
  if (newTarget !== undefined && !isCallable(callback)) {
    throwTypeError("FinalizationRegistry: cleanup must be callable");
  }
  const shape = shapeForNew(newTarget, RegistryConstructor, REGISTRY_SHAPE, "FinalizationRegistry");
  const registry = new JSFinalizationRegistry(shape, callback);
  watchRegistry(registry);
  return registry;
}

function checkToken(token: Value): void {
  if (!canBeHeldWeakly(token))
    throwTypeError(`Invalid unregisterToken ('${describeValue(token)}')`);
}

defineProperties(RegistryPrototype, {
  register(target: Value, held: Value, token?: Value): undefined {
    const method = "FinalizationRegistry.prototype.register";
    if (!(this instanceof JSFinalizationRegistry)) throwIncompatibleReceiver(method, this);
    if (!canBeHeldWeakly(target)) throwTypeError(`${method}: invalid target`);
    if (target === held) throwTypeError(`${method}: target and holdings must not be same`);
    const registration = new Registration(weakHolder(target), held);
    if (token !== undefined) {
      checkToken(token);
      registration.sibling = this.tokens.lookUp(token);
      this.tokens.put(token, registration);
    }
    this.registrations.push(registration);
    return undefined;
  },
  unregister(token: Value): boolean {
    if (!(this instanceof JSFinalizationRegistry)) {
      throwIncompatibleReceiver("FinalizationRegistry.prototype.unregister", this);
    }
    checkToken(token);
    let hasWithdrawn = false;
    for (let link = this.tokens.lookUp(token); link !== hole; ) {
      const registration = reinterpret<Registration>(link);
      if (registration.held !== hole) hasWithdrawn = true;
      registration.held = hole;
      link = registration.sibling;
    }
    this.tokens.remove(token);
    return hasWithdrawn;
  },
});
defineProperties(
  RegistryPrototype,
  { [Symbol.toStringTag]: "FinalizationRegistry" },
  Attributes.Configurable,
);
