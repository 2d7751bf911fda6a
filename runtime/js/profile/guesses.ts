/**
 * The layouts that a profile foretold. Compiled code tests a layout's `guess` for a number, and then
 * relies on every *claim* of the guess with that number. A layout is given the number only once each
 * claim has been checked against it, and loses it when one may no longer hold, so a wrong profile
 * only ever leaves code on its slow paths.
 */
import { Cell, type Layout, type ValueList } from "../../heap/cell.ts";
import { isCell } from "../../heap/values.ts";
import { min, reinterpret, type uint8, type uint32, type Value } from "../../system.ts";
import { Assumption } from "../core/assumptions.ts";
import type { Key } from "../core/key.ts";
import { compareStrings } from "../core/string.ts";
import { getCached, getLength, PropertyCache, setCached } from "../language/caches.ts";
import { otherSloppyReceiver } from "../language/invocation.ts";
import { lookUp } from "../language/lookups.ts";
import { nameOfLayout, placeOf, Way, wayOf } from "./descriptions.ts";

/** The most slow accesses that a layout is left to before it is looked at again. */
const LONGEST_WAIT = 20000;

/** The compiler makes these, and the two classes below. */
export class Claim extends Cell {
  declare key: Key;
  /** The constant, the accessor or the new shape. It is filled in, unless the claim names it. */
  declare value: Value;
  declare place: uint32;
  declare mode: uint8;
  declare way: uint8;
  declare namesValue: boolean;
}

export class Guess extends Assumption {
  declare name: string;
  declare claims: ValueList<Claim>;
  /** Those that bear its number, and then zeros. */
  declare layouts: ValueList;
  declare number: uint32;
  declare setbacks: uint32;

  override forget(): void {
    for (let index = 0; index < this.layouts.length; index++) {
      const layout = this.layouts[index];
      if (layout !== 0) this.turnAway(reinterpret<Layout>(layout));
      this.layouts[index] = 0;
    }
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
    if (this.layouts[this.layouts.length - 1] !== 0) this.forget();
    let free = 0;
    while (this.layouts[free] !== 0) free++;
    this.layouts[free] = layout;
    layout.guess = this.number;
  }

  private checkClaims(receiver: Cell): boolean {
    const layout = receiver.layout;
    for (const claim of this.claims) {
      const lookup = lookUp(receiver, claim.key, claim.mode);
      const way = wayOf(lookup, receiver);
      if (way !== claim.way || placeOf(way, lookup, receiver) !== claim.place) return false;
      if (way < Way.Constant) continue;
      this.hold();
      if (lookup.value === claim.value) continue;
      if (claim.namesValue) return false;
      this.forget();
      claim.value = lookup.value;
    }
    // Looking a property up can give an object another shape.
    return receiver.layout === layout;
  }
}

/** For the slow path of an access that has guesses. */
export class GuessingCache extends PropertyCache {
  /** All of the program's, in order of name. */
  declare guesses: ValueList<Guess>;
}

/** @inline */
function noteMiss(receiver: Value, cache: GuessingCache): void {
  if (!isCell(receiver) || receiver.layout.guess > 0) return;
  if (receiver.layout.guess < 0) receiver.layout.guess++;
  else findGuess(receiver, cache.guesses);
}

/** @noinline */
function findGuess(receiver: Cell, guesses: ValueList<Guess>): void {
  const name = nameOfLayout(receiver);
  let low = 0;
  let high = guesses.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (compareStrings(guesses[middle].name, name) < 0) low = middle + 1;
    else high = middle;
  }
  if (low < guesses.length && guesses[low].name === name) guesses[low].consider(receiver);
  else receiver.layout.guess = -LONGEST_WAIT;
}

/** @noinline */
export function getUnguessed(receiver: Value, cache: GuessingCache): Value {
  noteMiss(receiver, cache);
  return getCached(receiver, cache);
}

/** @noinline */
export function getUnguessedLength(receiver: Value, cache: GuessingCache): Value {
  noteMiss(receiver, cache);
  return getLength(receiver, cache);
}

/** @noinline */
export function setUnguessed(receiver: Value, value: Value, cache: GuessingCache): void {
  noteMiss(receiver, cache);
  setCached(receiver, value, cache);
}

/** @noinline */
export function unguessedSloppyReceiver(receiver: Value, cache: GuessingCache): Value {
  noteMiss(receiver, cache);
  return otherSloppyReceiver(receiver);
}
