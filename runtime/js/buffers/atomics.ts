/** `Atomics`. A program has one thread, so plain reads and writes are atomic. */

import { Clock, MILLISECOND, readClock } from "../../heap/clock.ts";
import { boxNumber } from "../../heap/values.ts";
import { type int, truncate, type Value } from "../../system.ts";
import { toBigInt } from "../bigint/bigint.ts";
import {
  MAX_SAFE_INTEGER,
  toClampedInteger,
  toDouble,
  toIndex,
  toIntegerOrInfinity,
} from "../core/convert.ts";
import { defineObject, defineProperties } from "../core/declare.ts";
import { Attributes } from "../core/descriptor.ts";
import { throwRangeError, throwTypeError } from "../core/errors.ts";
import { makeObject } from "../core/make.ts";
import { JSObject } from "../core/object.ts";
import { GlobalObject, ObjectPrototype } from "../core/prototypes.ts";
import { taggedText } from "../object/prototype.ts";
import { sleepUntil } from "../timers/queue.ts";
import { ElementKind, holdsBigInts, holdsFloats } from "./element.ts";
import { JSTypedArray } from "./typed-array.ts";
import { addWaiter, wakeWaiters } from "./waiters.ts";

const AtomicsObject = defineObject(ObjectPrototype);

/** A century, in milliseconds, stands for an endless wait. */
const LONGEST_WAIT = 3.2e12;

enum Update {
  Add,
  Subtract,
  And,
  Or,
  Xor,
  Exchange,
}

/** ValidateIntegerTypedArray. */
function integerArray(value: Value, isForWaiting: boolean): JSTypedArray {
  if (value instanceof JSTypedArray) {
    value.requireInBounds("an atomic operation");
    const kind = value.kind;
    if (kind === ElementKind.Int32 || kind === ElementKind.BigInt64) return value;
    if (!isForWaiting && !holdsFloats(kind) && kind !== ElementKind.Uint8Clamped) return value;
  }
  const wanted = isForWaiting ? "int32 or BigInt64" : "integer";
  throwTypeError(`${taggedText(value)} is not an ${wanted} typed array.`);
}

const INVALID_INDEX = "Invalid atomic access index";

/** ValidateAtomicAccess. */
function atomicIndex(array: JSTypedArray, position: Value): int {
  const length = array.length;
  const index = toIndex(position, INVALID_INDEX);
  if (index >= length) throwRangeError(INVALID_INDEX);
  return index;
}

/** Reads an element after RevalidateAtomicAccess, since conversions may have changed the buffer. */
function currentBits(array: JSTypedArray, index: int): int {
  array.requireInBounds("an atomic operation");
  if (index >= array.length) throwRangeError(INVALID_INDEX);
  return array.bitsAt(index);
}

function haveSameBits(array: JSTypedArray, one: int, other: int): boolean {
  return (one ^ other) << (64 - (8 << array.shift)) === 0;
}

function updatedBits(update: Update, old: int, operand: int): int {
  switch (update) {
    case Update.Add:
      return old + operand;
    case Update.Subtract:
      return old - operand;
    case Update.And:
      return old & operand;
    case Update.Or:
      return old | operand;
    case Update.Xor:
      return old ^ operand;
    default:
      return operand;
  }
}

/** AtomicReadModifyWrite. */
function updateElement(target: Value, position: Value, value: Value, update: Update): Value {
  const array = integerArray(target, false);
  const index = atomicIndex(array, position);
  const operand = array.encode(value);
  const old = currentBits(array, index);
  array.setBitsAt(index, updatedBits(update, old, operand));
  return array.decode(old);
}

/** DoWait. Gives the outcome, or a promise of it. A wait that blocks can only be a sleep. */
function waitOnElement(
  target: Value,
  position: Value,
  expected: Value,
  timeout: Value,
  isAsync: boolean,
): Value {
  const array = integerArray(target, true);
  if (!array.buffer.isShared) throwTypeError(`${taggedText(array)} is not a shared typed array.`);
  const index = atomicIndex(array, position);
  const expectedBits = array.encode(expected);
  const milliseconds = toDouble(timeout);
  if (!haveSameBits(array, array.bitsAt(index), expectedBits)) return "not-equal";
  if (milliseconds <= 0) return "timed-out";
  const isEndless = !(milliseconds < LONGEST_WAIT);
  const delay = truncate((isEndless ? LONGEST_WAIT : milliseconds) * MILLISECOND) + 1;
  if (isAsync) return addWaiter(array, index, isEndless ? undefined : delay);
  sleepUntil(readClock(Clock.Monotonic) + delay);
  return "timed-out";
}

defineProperties(AtomicsObject, {
  load(target: Value, position: Value): Value {
    const array = integerArray(target, false);
    return array.decode(currentBits(array, atomicIndex(array, position)));
  },

  store(target: Value, position: Value, value: Value): Value {
    const array = integerArray(target, false);
    const index = atomicIndex(array, position);
    const whole: Value = holdsBigInts(array.kind)
      ? toBigInt(value)
      : boxNumber(toIntegerOrInfinity(value));
    currentBits(array, index);
    array.setElementAt(index, whole);
    return whole;
  },

  add(target: Value, position: Value, value: Value): Value {
    return updateElement(target, position, value, Update.Add);
  },

  sub(target: Value, position: Value, value: Value): Value {
    return updateElement(target, position, value, Update.Subtract);
  },

  and(target: Value, position: Value, value: Value): Value {
    return updateElement(target, position, value, Update.And);
  },

  or(target: Value, position: Value, value: Value): Value {
    return updateElement(target, position, value, Update.Or);
  },

  xor(target: Value, position: Value, value: Value): Value {
    return updateElement(target, position, value, Update.Xor);
  },

  exchange(target: Value, position: Value, value: Value): Value {
    return updateElement(target, position, value, Update.Exchange);
  },

  compareExchange(target: Value, position: Value, expected: Value, replacement: Value): Value {
    const array = integerArray(target, false);
    const index = atomicIndex(array, position);
    const expectedBits = array.encode(expected);
    const replacementBits = array.encode(replacement);
    const old = currentBits(array, index);
    if (haveSameBits(array, old, expectedBits)) array.setBitsAt(index, replacementBits);
    return array.decode(old);
  },

  isLockFree(size: Value): boolean {
    const bytes = toClampedInteger(size);
    return bytes === 1 || bytes === 2 || bytes === 4 || bytes === 8;
  },

  wait(target: Value, position: Value, expected: Value, timeout: Value): Value {
    return waitOnElement(target, position, expected, timeout, false);
  },

  waitAsync(target: Value, position: Value, expected: Value, timeout: Value): JSObject {
    const outcome = waitOnElement(target, position, expected, timeout, true);
    const result = makeObject();
    result.create("async", outcome instanceof JSObject);
    result.create("value", outcome);
    return result;
  },

  notify(target: Value, position: Value, count: Value): int {
    const array = integerArray(target, true);
    const index = atomicIndex(array, position);
    const most = count === undefined ? MAX_SAFE_INTEGER : toClampedInteger(count);
    return array.buffer.isShared ? wakeWaiters(array, index, most) : 0;
  },
});

defineProperties(AtomicsObject, { [Symbol.toStringTag]: "Atomics" }, Attributes.Configurable);
defineProperties(GlobalObject, { Atomics: AtomicsObject });
