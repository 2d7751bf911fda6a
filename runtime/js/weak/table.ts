/**
 * The table behind WeakMap and WeakSet: ephemerons, probed in a line. A key is zero where nothing
 * has ever been, and the hole where one was deleted or has died.
 */

import { EphemeronList, WeakList } from "../../heap/cell.ts";
import {
  peekWeak,
  readEphemeronValue,
  readWeak,
  writeEphemeron,
  writeWeak,
} from "../../heap/manager.ts";
import { hole, type int, reinterpret, type Value } from "../../system.ts";
import { JSObject } from "../core/object.ts";
import { JSSymbol } from "../core/symbol.ts";

const LEAST_LENGTH = 8;
const NO_PAIRS = new EphemeronList(2);

/** CanBeHeldWeakly. @inline */
export function canBeHeldWeakly(value: Value): boolean {
  return value instanceof JSObject || (value instanceof JSSymbol && !value.isRegistered);
}

/** A list whose one item is the target, until that dies. */
export function weakHolder(target: Value): WeakList {
  const holder = new WeakList(1);
  writeWeak(holder, 0, target);
  return holder;
}

export abstract class WeakTable extends JSObject {
  private pairs: EphemeronList = NO_PAIRS;
  /** How many more zero keys may be taken. */
  private room: int = 0;

  /** The hole if it has no such key. */
  lookUp(key: Value): Value {
    const place = this.find(key);
    return place < 0 ? hole : readEphemeronValue(this.pairs, place);
  }

  /** The key must be one that can be held weakly. */
  put(key: Value, value: Value): void {
    const place = this.find(key);
    if (place >= 0) {
      writeEphemeron(this.pairs, place, key, value);
      return;
    }
    if (this.room === 0) this.rebuild();
    this.add(key, value);
  }

  remove(key: Value): boolean {
    const place = this.find(key);
    if (place < 0) return false;
    writeEphemeron(this.pairs, place, hole, hole);
    return true;
  }

  private find(key: Value): int {
    if (!canBeHeldWeakly(key)) return -1;
    const pairs = this.pairs;
    const mask = pairs.length - 1;
    for (let place = firstPlace(key) & mask; pairs[place] !== 0; place = (place + 2) & mask) {
      if (peekWeak(pairs, place) === key) return place;
    }
    return -1;
  }

  private add(key: Value, value: Value): void {
    const pairs = this.pairs;
    const mask = pairs.length - 1;
    let place = firstPlace(key) & mask;
    while (pairs[place] !== 0 && peekWeak(pairs, place) !== hole) place = (place + 2) & mask;
    if (pairs[place] === 0) this.room--;
    writeEphemeron(pairs, place, key, value);
  }

  /** @noinline */
  private rebuild(): void {
    const old = this.pairs;
    let count = 0;
    for (let place = 0; place < old.length; place += 2) {
      if (old[place] !== 0 && peekWeak(old, place) !== hole) count++;
    }
    let length = LEAST_LENGTH;
    while (length < count * 5) length *= 2;
    this.pairs = new EphemeronList(length);
    this.room = (length >> 2) + (length >> 4);
    for (let place = 0; place < old.length; place += 2) {
      const key = readWeak(old, place);
      if (key !== 0 && key !== hole) this.add(key, readEphemeronValue(old, place));
    }
  }
}

/** @inline */
function firstPlace(key: Value): int {
  return (
    2 * (key instanceof JSObject ? key.identityHash() : reinterpret<JSSymbol>(key).identityHash())
  );
}
