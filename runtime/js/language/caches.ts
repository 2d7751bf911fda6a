/**
 * Inline caches, held in data. Each place that names a property has one, for the last layouts it
 * saw. Behind them stands one table of lookups by layout and key, for places that see many.
 */
import { type Cell, ValueList } from "../../heap/cell.ts";
import { fillValues } from "../../heap/manager.ts";
import { boxInteger, isCell } from "../../heap/values.ts";
import {
  likely,
  reinterpret,
  setWordAt,
  type uint8,
  type uint16,
  unlikely,
  unsignedLess,
  type Value,
  wordAt,
} from "../../system.ts";
import { JSTypedArray } from "../buffers/typed-array.ts";
import { JSArray } from "../core/array.ts";
import { Assumption, epoch } from "../core/assumptions.ts";
import { call0, call1 } from "../core/call.ts";
import { inheritsFrom, instanceOf, ordinaryHasInstance } from "../core/compare.ts";
import { methodOf } from "../core/declare.ts";
import { Attributes } from "../core/descriptor.ts";
import { throwReferenceError } from "../core/errors.ts";
import { isCallable, JSFunction } from "../core/function.ts";
import { nextIdentityHash } from "../core/identity.ts";
import { describeKey, type Key, keyHash } from "../core/key.ts";
import { JSObject, type Overflow } from "../core/object.ts";
import { getProperty } from "../core/properties.ts";
import { NOT_FOUND } from "../core/property-table.ts";
import { FunctionPrototype, GlobalObject } from "../core/prototypes.ts";
import { type Shape, ShapeFlag } from "../core/shape.ts";
import { isString } from "../core/string.ts";
import { getPrivateMember, writeByMode } from "./access.ts";
import { AccessMode, Lookup, lookUp, Outcome } from "./lookups.ts";

const ORDINARY_INSTANCE_TEST = methodOf(FunctionPrototype, Symbol.hasInstance);
const SHARED_LOOKUPS = 2048;
/** A place that has been refilled this often sees many layouts, and keeps what it has. */
const MOST_REFILLS = 12;
/** Then it takes the layout of one miss in so many, which in time is the commonest. */
const PATIENCE = 1000;

/** The compiler makes these, with `key` and `mode` set and the rest zero. */
export class PropertyCache extends Assumption {
  declare key: Key;
  /** Receivers of this layout have the property at `ownOffset`. */
  declare ownLayout: Value;
  /**
   * For receivers of this layout, reading gives `value`, and writing makes `value` their shape and
   * stores at `heldOffset`. Under the key `length`, it is instead a typed array's.
   */
  declare heldLayout: Value;
  declare value: Value;
  /** For reading: those of this one have it at `spareOffset`, or if that is odd, in their overflow. */
  declare spareLayout: Value;
  /** What reading gives for any string, or zero. */
  declare stringMethod: Value;
  declare ownOffset: uint16;
  declare heldOffset: uint16;
  declare spareOffset: uint16;
  declare mode: uint8;
  declare refills: uint8;
  /** Of the key and mode, for the shared table; zero until it is wanted. */
  declare hash: uint16;
  /** How many more misses go to the shared table with no refill. */
  declare patience: uint16;

  override forget(): void {
    this.heldLayout = 0;
    this.value = 0;
    this.stringMethod = 0;
    this.refills = 0;
    this.patience = 0;
  }

  holdFor(lookup: Lookup): void {
    this.heldLayout = lookup.receiverLayout;
    this.value = lookup.value;
    this.hold();
  }
}

/** One for a place in the runtime that reads. */
export class ReadCache extends PropertyCache {
  constructor(key: Key) {
    super();
    this.key = key;
  }
}

/** Each item is a `Lookup`. The modes of one key never share a bucket for one layout. */
let sharedLookups: ValueList | undefined;

/** The entry of the shared table, if it is for this access and the cache wants no refill. @inline */
function knownLookup(receiver: Cell, cache: PropertyCache): Lookup | undefined {
  if (unlikely(cache.patience === 0)) return undefined;
  cache.patience--;
  const bucket = (receiver.layout.hash ^ cache.hash) & (SHARED_LOOKUPS - 1);
  const lookup = reinterpret<Lookup>(reinterpret<ValueList>(sharedLookups)[bucket]);
  return likely(isFor(lookup, receiver, cache)) ? lookup : undefined;
}

/** @inline */
function isFor(lookup: Lookup, receiver: Cell, cache: PropertyCache): boolean {
  return likely(lookup.receiverLayout === receiver.layout) && lookup.key === cache.key;
}

function sharedLookup(receiver: Cell, cache: PropertyCache): Lookup {
  const table = sharedLookups ?? makeSharedLookups(cache);
  if (cache.hash === 0) cache.hash = (keyHash(cache.key) + cache.mode * 97) | 0x8000;
  const layout = receiver.layout;
  if (layout.hash === 0) layout.hash = nextIdentityHash();
  const known = reinterpret<Lookup>(table[(layout.hash ^ cache.hash) & (SHARED_LOOKUPS - 1)]);
  if (isFor(known, receiver, cache) && known.epoch === epoch) return known;
  const found = lookUp(receiver, cache.key, cache.mode);
  // Looking may have given the receiver another layout.
  if (found.receiverLayout === layout)
    table[(layout.hash ^ cache.hash) & (SHARED_LOOKUPS - 1)] = found;
  return found;
}

/** @cold */
function makeSharedLookups(cache: PropertyCache): ValueList {
  const table = new ValueList(SHARED_LOOKUPS);
  // No receiver has the layout of a cache.
  fillValues(table, 0, SHARED_LOOKUPS, new Lookup(cache.layout, "", AccessMode.Get));
  sharedLookups = table;
  return table;
}

/** @noinline */
function refill(receiver: Cell, cache: PropertyCache): Lookup {
  const lookup = sharedLookup(receiver, cache);
  if (cache.patience > 0) return lookup;
  remember(cache, lookup, receiver);
  if (cache.refills < MOST_REFILLS) cache.refills++;
  else cache.patience = PATIENCE;
  return lookup;
}

function remember(cache: PropertyCache, lookup: Lookup, receiver: Cell): void {
  if (lookup.outcome === Outcome.Inline) {
    cache.spareLayout = cache.ownLayout;
    cache.spareOffset = cache.ownOffset;
    cache.ownLayout = lookup.receiverLayout;
    cache.ownOffset = lookup.place;
  } else if (lookup.outcome === Outcome.Slot) {
    const index = lookup.place - reinterpret<Shape>(lookup.receiverLayout).inlineCount;
    if (!unsignedLess(index, 0x8000)) return;
    cache.spareLayout = lookup.receiverLayout;
    cache.spareOffset = index * 2 + 1;
  } else if (lookup.outcome === Outcome.Added) {
    const next = reinterpret<Shape>(lookup.value);
    if (next.count > next.inlineCount) return;
    cache.heldOffset = next.offsetOfSlot(next.count - 1);
    cache.holdFor(lookup);
  } else if (cache.key !== "length") {
    if (lookup.outcome !== Outcome.Constant) return;
    cache.holdFor(lookup);
    if (isString(receiver)) cache.stringMethod = lookup.value;
  } else if (cache.mode === AccessMode.Get && receiver instanceof JSTypedArray) {
    const getter = lookup.outcome === Outcome.Accessor ? lookup.value : undefined;
    if (getter instanceof JSFunction && getter.info.source === undefined) {
      if (getter.info.name === "get length") cache.holdFor(lookup);
    }
  }
}

/** For a place whose key is computed but seldom changes, as a private name made at run time is. @inline */
export function cacheWithKey(cache: PropertyCache, key: Key): PropertyCache {
  if (!likely(cache.key === key)) changeKey(cache, key);
  return cache;
}

/** @noinline */
function changeKey(cache: PropertyCache, key: Key): void {
  cache.forget();
  cache.key = key;
  cache.ownLayout = 0;
  cache.spareLayout = 0;
  cache.hash = 0;
}

// Reading

/** @noinline */
export function getCached(receiver: Value, cache: PropertyCache): Value {
  if (!isCell(receiver)) return getUncached(receiver, cache);
  if (receiver.layout === cache.ownLayout) return wordAt(receiver, cache.ownOffset);
  if (receiver.layout === cache.heldLayout) return cache.value;
  if (receiver.layout !== cache.spareLayout) return getShared(receiver, cache);
  const offset = cache.spareOffset;
  if ((offset & 1) === 0) return wordAt(receiver, offset);
  return reinterpret<Overflow>(reinterpret<JSObject>(receiver).extra)[offset >> 1];
}

/** The usual outcomes need no frame. @inline */
function getShared(receiver: Cell, cache: PropertyCache): Value {
  const lookup = knownLookup(receiver, cache);
  if (lookup === undefined) return getMissed(receiver, cache);
  if (lookup.outcome === Outcome.Inline) return wordAt(receiver, lookup.place);
  if (unlikely(lookup.epoch !== epoch)) return getMissed(receiver, cache);
  return lookup.outcome === Outcome.Constant ? lookup.value : getBy(receiver, cache, lookup);
}

/** @inline */
function hasLayout(value: Value, layout: Value): boolean {
  return likely(isCell(value)) && reinterpret<Cell>(value).layout === layout;
}

/** @inline */
export function getLengthInline(receiver: Value, cache: PropertyCache): Value {
  if (receiver instanceof JSArray) return boxInteger(receiver.length);
  if (hasLayout(receiver, cache.heldLayout))
    return boxInteger(reinterpret<JSTypedArray>(receiver).length);
  return isString(receiver) ? boxInteger(receiver.length) : getOtherLength(receiver, cache);
}

/** @noinline */
export function getLength(receiver: Value, cache: PropertyCache): Value {
  return getLengthInline(receiver, cache);
}

/** @noinline */
function getOtherLength(receiver: Value, cache: PropertyCache): Value {
  if (!isCell(receiver)) return getUncached(receiver, cache);
  if (receiver.layout === cache.ownLayout) return wordAt(receiver, cache.ownOffset);
  return getShared(receiver, cache);
}

/** @noinline */
function getMissed(receiver: Cell, cache: PropertyCache): Value {
  return getBy(receiver, cache, refill(receiver, cache));
}

/** @noinline */
function getBy(receiver: Cell, cache: PropertyCache, lookup: Lookup): Value {
  switch (lookup.outcome) {
    case Outcome.Inline:
      return wordAt(receiver, lookup.place);
    case Outcome.Slot:
      return reinterpret<JSObject>(receiver).slotAt(lookup.place);
    case Outcome.OwnAccessor:
      return reinterpret<JSObject>(receiver).readProperty(lookup.place, receiver);
    case Outcome.Constant:
      return lookup.value;
    case Outcome.Accessor:
      return call0(lookup.value, receiver);
    default:
      return getUncached(receiver, cache);
  }
}

function getUncached(receiver: Value, cache: PropertyCache): Value {
  if (cache.mode === AccessMode.GetPrivate) return getPrivateMember(receiver, cache.key);
  return getProperty(receiver, cache.key);
}

/** `instanceof`. The cache holds the layout of one ordinary constructor, and its prototype. @inline */
export function instanceOfInline(value: Value, target: Value, cache: PropertyCache): boolean {
  if (!likely(hasLayout(target, cache.heldLayout))) return instanceOfCached(value, target, cache);
  if (!(value instanceof JSObject)) return false;
  const prototype = reinterpret<JSObject>(cache.value);
  return value.shape.prototype === prototype || inheritsFrom(value, prototype);
}

/** @noinline */
export function instanceOfCached(value: Value, target: Value, cache: PropertyCache): boolean {
  if (!hasLayout(target, cache.heldLayout)) {
    if (!(target instanceof JSFunction) || !hasOrdinaryInstanceTest(target, cache))
      return instanceOf(value, target);
    if (cache.refills < MOST_REFILLS) rememberConstructor(target, cache);
    if (target.layout !== cache.heldLayout) return ordinaryHasInstance(target, value);
  }
  return value instanceof JSObject && inheritsFrom(value, reinterpret<JSObject>(cache.value));
}

/** The cache's key is `Symbol.hasInstance`. */
function hasOrdinaryInstanceTest(target: JSFunction, cache: PropertyCache): boolean {
  const lookup = sharedLookup(target, cache);
  return lookup.outcome === Outcome.Constant && lookup.value === ORDINARY_INSTANCE_TEST;
}

function rememberConstructor(target: JSFunction, cache: PropertyCache): void {
  cache.refills++;
  if (target.boundTarget() !== undefined || !isCallable(target)) return;
  if (!target.isOrdinary("prototype")) return;
  const slot = target.findSlot("prototype");
  if (slot === NOT_FOUND || !(target.slotAt(slot) instanceof JSObject)) return;
  // Watching may give it another shape, which the test must then be looked up for too.
  if (!target.watchValue(slot) || !hasOrdinaryInstanceTest(target, cache)) return;
  cache.heldLayout = target.layout;
  cache.value = target.slotAt(slot);
  cache.hold();
}

/** The cache holds the variable's value while `heldLayout` is not zero. @inline */
export function getGlobalInline(cache: PropertyCache, isRequired: boolean): Value {
  return likely(cache.heldLayout !== 0) ? cache.value : getGlobalCached(cache, isRequired);
}

/** @noinline */
export function getGlobalCached(cache: PropertyCache, isRequired: boolean): Value {
  if (cache.heldLayout !== 0) return cache.value;
  const slot = GlobalObject.findSlot(cache.key);
  if (slot === NOT_FOUND) {
    if (isRequired && !GlobalObject.has(cache.key)) {
      throwReferenceError(`${describeKey(cache.key)} is not defined`);
    }
    return GlobalObject.get(cache.key, GlobalObject);
  }
  if (
    (GlobalObject.attributesAt(slot) & Attributes.Accessor) === 0 &&
    GlobalObject.watchValue(slot)
  ) {
    GlobalObject.shape.flags |= ShapeFlag.Watched;
    cache.heldLayout = true;
    cache.value = GlobalObject.slotAt(slot);
    cache.hold();
  }
  return GlobalObject.readProperty(slot, GlobalObject);
}

// Writing

/** @noinline */
export function setCached(receiver: Value, value: Value, cache: PropertyCache): void {
  if (!isCell(receiver)) {
    writeByMode(receiver, cache.key, value, cache.mode);
  } else if (receiver.layout === cache.ownLayout) {
    setWordAt(receiver, cache.ownOffset, value);
  } else if (receiver.layout === cache.heldLayout) {
    addHeld(receiver, value, cache);
  } else {
    const lookup = knownLookup(receiver, cache);
    if (lookup === undefined || lookup.epoch !== epoch) setMissed(receiver, value, cache);
    else if (lookup.outcome === Outcome.Inline) setWordAt(receiver, lookup.place, value);
    else setBy(receiver, value, cache, lookup);
  }
}

/** @inline */
function addHeld(receiver: Cell, value: Value, cache: PropertyCache): void {
  receiver.layout = reinterpret<Shape>(cache.value);
  setWordAt(receiver, cache.heldOffset, value);
}

/** @noinline */
function setMissed(receiver: Cell, value: Value, cache: PropertyCache): void {
  setBy(receiver, value, cache, refill(receiver, cache));
}

/** @noinline */
function setBy(receiver: Cell, value: Value, cache: PropertyCache, lookup: Lookup): void {
  switch (lookup.outcome) {
    case Outcome.Inline:
      setWordAt(receiver, lookup.place, value);
      break;
    case Outcome.Slot:
      reinterpret<JSObject>(receiver).setSlot(lookup.place, value);
      break;
    case Outcome.Added:
      reinterpret<JSObject>(receiver).advanceTo(reinterpret<Shape>(lookup.value), value);
      break;
    case Outcome.Accessor:
      call1(lookup.value, receiver, value);
      break;
    default:
      writeByMode(receiver, cache.key, value, cache.mode);
  }
}
