/**
 * The layouts that a profile or inference foretold. Compiled code tests a layout's `guess` for a
 * number, and then relies on every *claim* of the guess with that number. A layout is given the number
 * only once each claim has been checked against it, and loses it when one may no longer hold, so a
 * wrong guess only ever leaves code on its slow paths.
 */
import { Cell, type Layout, type ValueList } from "../../heap/cell.ts";
import { isCell } from "../../heap/values.ts";
import { isLinked, linkedWith, min, type uint8, type uint32, type Value } from "../../system.ts";
import { Assumption, epoch } from "../core/assumptions.ts";
import type { Key } from "../core/key.ts";
import { List } from "../core/list.ts";
import { JSObject } from "../core/object.ts";
import type { Shape } from "../core/shape.ts";
import { compareStrings } from "../core/string.ts";
import { getCached, getLength, type PropertyCache, setCached } from "../language/caches.ts";
import { otherSloppyReceiver } from "../language/invocation.ts";
import { lookUp } from "../language/lookups.ts";
import { nameOfLayout, nameOfShape, placeOf, Way, wayOf } from "./descriptions.ts";

/** The most slow accesses that a layout is left to before it is looked at again. */
const LONGEST_WAIT = 20000;
/** How many layouts can bear one number at a time. */
const MOST_BEARERS = 128;

/** The compiler makes these, and guesses. */
export class Claim extends Cell {
  declare key: Key;
  /** The constant, the accessor or the new shape. It is filled in, unless the claim names it. */
  declare value: Value;
  /** Likewise. */
  declare place: uint32;
  declare mode: uint8;
  declare way: uint8;
  declare namesValue: boolean;
  declare namesPlace: boolean;
}

export class Guess extends Assumption {
  declare name: string;
  declare claims: ValueList<Claim>;
  /** The layouts that bear its number. */
  declare bearers: List<Layout> | undefined;
  declare number: uint32;
  declare setbacks: uint32;
  /** For a root, how many slots its objects come to need. */
  declare slots: uint8;

  override forget(): void {
    const bearers = this.bearers;
    if (bearers === undefined) return;
    while (bearers.length > 0) this.turnAway(bearers.pop());
  }

  /** The wait grows, so that checking never takes much of a program's time. */
  turnAway(layout: Layout): void {
    const wait = min(this.setbacks * this.setbacks, LONGEST_WAIT);
    if (wait < LONGEST_WAIT) this.setbacks++;
    layout.guess = -wait;
  }

  consider(receiver: Cell): void {
    const layout = receiver.layout;
    if (!this.checkClaims(receiver)) {
      this.turnAway(layout);
      return;
    }
    const bearers = this.bearers ?? new List<Layout>();
    this.bearers = bearers;
    if (bearers.length === MOST_BEARERS) this.forget();
    bearers.push(layout);
    layout.guess = this.number;
  }

  private checkClaims(receiver: Cell): boolean {
    const layout = receiver.layout;
    const firstEpoch = epoch;
    for (const claim of this.claims) {
      const lookup = lookUp(receiver, claim.key, claim.mode);
      const way = wayOf(lookup, receiver);
      if (way !== claim.way) return false;
      const place = placeOf(way, lookup, receiver);
      if (place !== claim.place) {
        if (claim.namesPlace) return false;
        this.forget();
        claim.place = place;
      }
      if (way < Way.Constant) continue;
      this.hold();
      if (lookup.value === claim.value) continue;
      if (claim.namesValue) return false;
      this.forget();
      claim.value = lookup.value;
    }
    // Looking a property up can give an object another shape, or a prototype more keys.
    return receiver.layout === layout && epoch === firstEpoch;
  }
}

/** In order of name. */
let guesses: ValueList<Guess> | undefined;

/** A program that is built from a profile calls this first. @noinline */
export function installGuesses(given: ValueList<Guess>): void {
  guesses = given;
}

function guessNamed(name: string): Guess | undefined {
  const all = guesses;
  if (all === undefined) return undefined;
  let low = 0;
  let high = all.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (compareStrings(all[middle].name, name) < 0) low = middle + 1;
    else high = middle;
  }
  return low < all.length && all[low].name === name ? all[low] : undefined;
}

function guessForLayoutOf(receiver: Cell): Guess | undefined {
  return guessNamed(nameOfLayout(receiver));
}

/** Gives even the first object of a new root the room that the profile saw its kind come to need. */
export function foretellSlots(root: Shape): void {
  const guess = guessNamed(nameOfShape(root));
  if (guess !== undefined && guess.slots > root.inlineCount) root.wantedSlots = guess.slots;
}

/** @inline */
function noteMiss(receiver: Value): void {
  if (!isCell(receiver) || receiver.layout.guess > 0) return;
  if (receiver.layout.guess < 0) receiver.layout.guess++;
  else findGuess(receiver);
}

/** @noinline */
function findGuess(receiver: Cell): void {
  let guess = receiver instanceof JSObject ? receiver.shape.origin : undefined;
  if (isLinked(installGuesses)) guess = linkedWith(installGuesses, guessForLayoutOf)(receiver);
  if (guess !== undefined) guess.consider(receiver);
  else receiver.layout.guess = -LONGEST_WAIT;
}

// The slow paths of code that tests for guesses.

/** @noinline */
export function getUnguessed(receiver: Value, cache: PropertyCache): Value {
  noteMiss(receiver);
  return getCached(receiver, cache);
}

/** @noinline */
export function getUnguessedLength(receiver: Value, cache: PropertyCache): Value {
  noteMiss(receiver);
  return getLength(receiver, cache);
}

/** @noinline */
export function setUnguessed(receiver: Value, value: Value, cache: PropertyCache): void {
  noteMiss(receiver);
  setCached(receiver, value, cache);
}

/** @noinline */
export function unguessedSloppyReceiver(receiver: Value): Value {
  noteMiss(receiver);
  return otherSloppyReceiver(receiver);
}
