/**
 * A shape is an object's layout, its prototype, and the keys of its properties. Objects that are
 * built alike share one, reached by transitions from a root. An object that is used as a dictionary
 * or as a prototype gets a *unique* shape, which changes in place until a cache has seen it.
 */
import { Layout, WeakList } from "../../heap/cell.ts";
import { readWeak, writeWeak } from "../../heap/manager.ts";
import {
  hole,
  type int,
  isLinked,
  linkedWith,
  min,
  reinterpret,
  type uint8,
  type uint16,
  type uint32,
} from "../../system.ts";
import { foretellSlots, type Guess, installGuesses } from "../profile/guesses.ts";
import { nextIdentityHash } from "./identity.ts";
import { type Key, keyHash } from "./key.ts";
import type { JSObject } from "./object.ts";
import { NO_PROPERTIES, type PropertyTable } from "./property-table.ts";

export enum ShapeFlag {
  Unique = 1,
  NotExtensible = 2,
  /** Some cache compares with this unique shape, so a change needs a new one. */
  Cached = 4,
  /** Some cache relies on which keys the object has, and on its prototype. */
  Watched = 8,
  HasIndexKeys = 16,
  /** An array whose items are ordinary properties. */
  Sparse = 32,
  /** A built-in object that still has its prototype and each of its properties, and no index keys. */
  Unchanged = 64,
  /** A built-in object that has gained no property. */
  Unextended = 128,
  /** An array whose `length` is not writable. */
  FixedLength = 256,
  /** The compiler gave the object its first fields when it allocated it. */
  Planned = 512,
  /** The static shape of a class whose plan needs confirming. It is `Planned` only while that holds. */
  Tentative = 1024,
  /** Its root has been told that objects outgrow their slots as far as this shape. */
  Noted = 2048,
}

export const MOST_INLINE_SLOTS = 60;
/** The size of the largest table of transitions, and how far a search of one goes. */
const MOST_TRANSITIONS = 256;
const MOST_PROBES = 8;

export class Shape extends Layout {
  /** The properties are the first `count` entries of the table. */
  count: uint32 = 0;
  flags: uint16 = 0;
  /** The object itself ends in this many slots. Further ones are in its `Overflow`. */
  inlineCount: uint8 = 0;
  /** In a root: how many slots its objects have turned out to need, if that is more. */
  wantedSlots: uint8 = 0;
  deletedCount: uint32 = 0;
  /** How often a change to the object has emptied the caches. */
  disturbances: uint8 = 0;
  prototype: JSObject | null = null;
  table: PropertyTable = NO_PROPERTIES;
  /** The shape with one property fewer. In a root, the next of its prototype's `roots`. */
  parent: Shape | undefined = undefined;
  transitions: WeakList | undefined = undefined;
  /** In a unique shape: the roots whose prototype is the object. */
  roots: Shape | undefined = undefined;
  /** In a constructor's unique shape: the root for its instances. */
  instanceShape: Shape | undefined = undefined;
  /** The compiler's guess for the objects of the constructor or literal that it comes from. */
  origin: Guess | undefined = undefined;

  /** @inline */
  has(flags: int): boolean {
    return (this.flags & flags) !== 0;
  }

  /** @inline */
  offsetOfSlot(slot: int): int {
    return this.size + (slot - this.inlineCount) * 8;
  }

  /** Whether an inline slot holds a bare double. Only the compiler makes such shapes. @inline */
  isUnboxed(slot: int): boolean {
    const word = this.offsetOfSlot(slot) >> 3;
    return this.rawWords !== 0 && word < 64 && ((this.rawWords >> word) & 1) !== 0;
  }

  identityHash(): int {
    if (this.hash === 0) this.hash = nextIdentityHash();
    return this.hash;
  }

  /** The same layout and properties, with no links to other shapes. */
  copy(): Shape {
    const shape = new Shape();
    shape.size = this.size;
    shape.classId = this.classId;
    shape.rawWords = this.rawWords;
    shape.methods = this.methods;
    shape.count = this.count;
    shape.flags = this.flags & ~(ShapeFlag.Cached | ShapeFlag.Tentative | ShapeFlag.Noted);
    shape.origin = this.origin;
    shape.inlineCount = this.inlineCount;
    shape.deletedCount = this.deletedCount;
    shape.disturbances = this.disturbances;
    shape.prototype = this.prototype;
    shape.table = this.table;
    return shape;
  }

  /** The shared shape with one more property, or undefined if this one has too many such. */
  transition(key: Key, attributes: int): Shape | undefined {
    const transitions = this.transitions;
    if (transitions !== undefined) {
      const start = firstBucket(transitions, key);
      for (let probe = 0; probe < min(transitions.length, MOST_PROBES); probe++) {
        const item = readWeak(transitions, (start + probe) & (transitions.length - 1));
        if (item === 0 || item === hole) continue;
        const known = reinterpret<Shape>(item);
        const table = known.table;
        if (table.keyAt(this.count) === key && table.attributesAt(this.count) === attributes)
          return known;
      }
    }
    return this.addTransition(key, attributes);
  }

  /** @noinline */
  private addTransition(key: Key, attributes: int): Shape | undefined {
    let transitions = this.transitions ?? new WeakList(1);
    while (freeBucket(transitions, key) < 0) {
      if (transitions.length >= MOST_TRANSITIONS) return undefined;
      transitions = this.doubleTransitions(transitions);
    }
    const child = this.copy();
    child.table = this.table.extended(this.count, key, attributes);
    child.count++;
    child.parent = this;
    writeWeak(transitions, freeBucket(transitions, key), child);
    this.transitions = transitions;
    return child;
  }

  /** One that finds no room is forgotten, and so is made anew for later objects. */
  private doubleTransitions(old: WeakList): WeakList {
    const transitions = new WeakList(old.length * 2);
    for (let index = 0; index < old.length; index++) {
      const item = readWeak(old, index);
      if (item === 0 || item === hole) continue;
      const bucket = freeBucket(transitions, reinterpret<Shape>(item).table.keyAt(this.count));
      if (bucket >= 0) writeWeak(transitions, bucket, item);
    }
    this.transitions = transitions;
    return transitions;
  }

  /** Notes that an object of this shared shape has outgrown its slots, for the sake of later ones. */
  noteOverflow(): void {
    if (this.has(ShapeFlag.Noted)) return;
    this.flags |= ShapeFlag.Noted;
    let root: Shape = this;
    while (root.count > 0) {
      const parent = root.parent;
      if (parent === undefined) return;
      root = parent;
    }
    const wanted = min(this.count, MOST_INLINE_SLOTS);
    if (wanted > root.inlineCount && wanted > root.wantedSlots) root.wantedSlots = wanted;
  }
}

/** A short table is searched whole, with no need for a hash. @inline */
function firstBucket(transitions: WeakList, key: Key): int {
  return transitions.length <= MOST_PROBES ? 0 : keyHash(key);
}

function freeBucket(transitions: WeakList, key: Key): int {
  const start = firstBucket(transitions, key);
  for (let probe = 0; probe < min(transitions.length, MOST_PROBES); probe++) {
    const bucket = (start + probe) & (transitions.length - 1);
    const item = readWeak(transitions, bucket);
    if (item === 0 || item === hole) return bucket;
  }
  return -1;
}

/** The empty shape of the same class as `model`, with another prototype and number of slots. */
export function rootShape(model: Shape, prototype: JSObject | null, inlineCount: int): Shape {
  const size = model.size + (inlineCount - model.inlineCount) * 8;
  if (prototype !== null) prototype.makeUnique();
  const first = prototype === null ? rootsWithoutPrototype : prototype.shape.roots;
  for (let root = first; root !== undefined; root = root.parent) {
    if (root.classId === model.classId && root.size === size && root.inlineCount === inlineCount) {
      return root;
    }
  }
  const root = model.copy();
  root.size = size;
  root.inlineCount = inlineCount;
  root.prototype = prototype;
  root.count = 0;
  root.table = NO_PROPERTIES;
  root.flags = 0;
  root.origin = undefined;
  root.parent = first;
  if (prototype === null) rootsWithoutPrototype = root;
  else prototype.shape.roots = root;
  if (isLinked(installGuesses)) linkedWith(installGuesses, foretellSlots)(root);
  return root;
}

let rootsWithoutPrototype: Shape | undefined;
