/** `Atomics`. A program has one thread, so plain reads and writes are atomic, and no one waits. */

import { Clock, MILLISECOND, readClock } from "../../heap/clock.ts";
import { boxNumber } from "../../heap/values.ts";
import { type int, max, truncate, type Value } from "../../system.ts";
import { toBigInt } from "../bigint/bigint.ts";
import { toClampedInteger, toDouble, toIndex, toIntegerOrInfinity } from "../core/convert.ts";
import { defineObject, defineProperties } from "../core/declare.ts";
import { Attributes } from "../core/descriptor.ts";
import { throwRangeError, throwTypeError } from "../core/errors.ts";
import { GlobalObject, ObjectPrototype } from "../core/prototypes.ts";
import { taggedText } from "../object/prototype.ts";
import { sleepUntil } from "../timers/queue.ts";
import { ElementKind, holdsBigInts, holdsFloats } from "./element.ts";
import { JSTypedArray } from "./typed-array.ts";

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

  /** Programs use it to sleep. */
  wait(target: Value, position: Value, expected: Value, timeout: Value): string {
    const array = integerArray(target, true);
    if (!array.buffer.isShared) throwTypeError(`${taggedText(array)} is not a shared typed array.`);
    const index = atomicIndex(array, position);
    const expectedBits = array.encode(expected);
    const milliseconds = toDouble(timeout);
    if (!haveSameBits(array, array.bitsAt(index), expectedBits)) return "not-equal";
    const delay = milliseconds < LONGEST_WAIT ? max(milliseconds, 0.0) : LONGEST_WAIT;
    sleepUntil(readClock(Clock.Monotonic) + truncate(delay * MILLISECOND));
    return "timed-out";
  },

  notify(target: Value, position: Value, count: Value): int {
    atomicIndex(integerArray(target, true), position);
    toDouble(count);
    return 0;
  },
});

defineProperties(AtomicsObject, { [Symbol.toStringTag]: "Atomics" }, Attributes.Configurable);
defineProperties(GlobalObject, { Atomics: AtomicsObject });
