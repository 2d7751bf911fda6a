/** BigInt values: a sign, and a magnitude in 64-bit limbs with no zeros on top. */
import type { Box } from "../../heap/cell.ts";
import {
  type double,
  doubleToBits,
  type int,
  type int32,
  itemsOf,
  leadingZeros,
  magnitude,
  unlikely,
  unsignedLess,
  type Value,
} from "../../system.ts";
import { compareDoubles } from "../core/compare.ts";
import { INFINITY, toPrimitive } from "../core/convert.ts";
import { defineObject } from "../core/declare.ts";
import {
  describeValue,
  throwRangeError,
  throwSyntaxError,
  throwTypeError,
} from "../core/errors.ts";
import { Arithmetic, Numeric, Order } from "../core/numeric.ts";
import type { JSObject } from "../core/object.ts";
import { ObjectPrototype } from "../core/prototypes.ts";
import { isString, mixHash } from "../core/string.ts";
import { binaryExponentOf, limbsToDouble, significandOf } from "../number/exact.ts";
import { randomSeed } from "../start/seed.ts";
import {
  addBigInts,
  divideBigInts,
  multiplyBigInts,
  raiseBigInt,
  remainderOfBigInts,
} from "./arithmetic.ts";
import { combineBigIntBits, shiftBigInt, shiftBigIntLeft } from "./bits.ts";
import { bigIntToText, parseBigInt } from "./digits.ts";
import { compareLimbs, significantLimbs } from "./limbs.ts";

export const BigIntPrototype = defineObject(ObjectPrototype);

export const MOST_BIGINT_BITS = 1 << 30;

export class JSBigInt extends Numeric {
  [index: int]: int;
  /** How many limbs are in use; negative for a negative number. */
  signedCount: int32 = 0;

  /** @inline */
  get count(): int {
    return this.signedCount < 0 ? -this.signedCount : this.signedCount;
  }

  /** @inline */
  get isNegative(): boolean {
    return this.signedCount < 0;
  }

  bitLength(): int {
    return this.isZero() ? 0 : this.count * 64 - leadingZeros(this[this.count - 1]);
  }

  /** Finishes a new number whose limbs are written. @inline */
  signed(isNegative: boolean): JSBigInt {
    const count = significantLimbs(itemsOf(this), this.length);
    this.signedCount = isNegative ? -count : count;
    return this;
  }

  operate(operation: Arithmetic, operand: Numeric): Numeric {
    const right = operand as JSBigInt;
    switch (operation) {
      case Arithmetic.Add:
        return addBigInts(this, right, right.isNegative);
      case Arithmetic.Subtract:
        return addBigInts(this, right, !right.isNegative);
      case Arithmetic.Multiply:
        return multiplyBigInts(this, right);
      case Arithmetic.Divide:
        return divideBigInts(this, right);
      case Arithmetic.Remainder:
        return remainderOfBigInts(this, right);
      case Arithmetic.Power:
        return raiseBigInt(this, right);
      case Arithmetic.ShiftLeft:
        return shiftBigInt(this, right, !right.isNegative);
      case Arithmetic.ShiftRight:
        return shiftBigInt(this, right, right.isNegative);
      case Arithmetic.ShiftRightUnsigned:
        return throwTypeError("BigInts have no unsigned right shift, use >> instead");
      default:
        return combineBigIntBits(operation, this, right);
    }
  }

  negated(): Numeric {
    return addBigInts(bigIntOfInt64(0), this, !this.isNegative);
  }

  complemented(): Numeric {
    return addBigInts(bigIntOfInt64(-1), this, !this.isNegative);
  }

  stepped(step: int): Numeric {
    return addBigInts(this, bigIntOfInt64(step), step < 0);
  }

  compare(operand: Numeric): Order {
    const right = operand as JSBigInt;
    if (this.signedCount !== right.signedCount) {
      return this.signedCount < right.signedCount ? Order.Less : Order.Greater;
    }
    const order = compareLimbs(itemsOf(this), itemsOf(right), this.count);
    return this.isNegative ? -order : order;
  }

  compareWithNumber(right: double): Order {
    if (magnitude(right) === INFINITY) return compareDoubles(0, right);
    // Rounding keeps the order, so only a tie needs a closer look.
    const order = compareDoubles(this.toDouble(), right);
    return order === Order.Equal ? this.compare(bigIntOfDouble(right)) : order;
  }

  compareWithString(right: string): Order {
    const parsed = parseBigInt(right);
    return parsed === undefined ? Order.None : this.compare(parsed);
  }

  isZero(): boolean {
    return this.signedCount === 0;
  }

  toDouble(): double {
    const size = limbsToDouble(itemsOf(this), this.count, 0, false);
    return this.isNegative ? -size : size;
  }

  toText(radix: int): string {
    return bigIntToText(this, radix);
  }

  hash(): int {
    let state = randomSeed() + this.signedCount;
    for (let index = 0; index < this.count; index++) state = mixHash(state, this[index]);
    return mixHash(state, 0) >>> 33;
  }

  prototypeObject(): JSObject {
    return BigIntPrototype;
  }
}

/** Zero, with room for some limbs. @inline */
export function makeBigInt(count: int): JSBigInt {
  if (unlikely(count > (MOST_BIGINT_BITS >> 6) + 1)) throwBigIntTooLarge();
  return new JSBigInt(count);
}

/** @cold */
export function throwBigIntTooLarge(): never {
  throwRangeError("Maximum BigInt size exceeded");
}

/** @inline */
export function bigIntOfLimb(limb: int, isNegative: boolean): JSBigInt {
  const result = new JSBigInt(1);
  result[0] = limb;
  result.signedCount = limb === 0 ? 0 : isNegative ? -1 : 1;
  return result;
}

export function bigIntOfInt64(value: int): JSBigInt {
  return bigIntOfLimb(value < 0 ? -value : value, value < 0);
}

export function bigIntOfUint64(bits: int): JSBigInt {
  return bigIntOfLimb(bits, false);
}

/** The low 64 bits, in two's complement. */
export function bigIntToInt64(value: JSBigInt): int {
  if (value.isZero()) return 0;
  return value.isNegative ? -value[0] : value[0];
}

/** The magnitude, or `limit` if that is less. */
export function clampedMagnitude(value: JSBigInt, limit: int): int {
  if (value.isZero()) return 0;
  return value.count === 1 && unsignedLess(value[0], limit) ? value[0] : limit;
}

/** The number must be whole. */
export function bigIntOfDouble(value: double): JSBigInt {
  const exponent = binaryExponentOf(value);
  const isNegative = doubleToBits(value) < 0;
  if (exponent > 0)
    return shiftBigIntLeft(bigIntOfLimb(significandOf(value), isNegative), exponent);
  return bigIntOfLimb(value === 0 ? 0 : significandOf(value) >> -exponent, isNegative);
}

/** A literal's digits, with any `0x`, `0o` or `0b`, but with no separators and no `n`. @inline */
export function cachedBigInt(site: Box, digits: string): JSBigInt {
  site.value ??= parseBigInt(digits);
  return site.value as JSBigInt;
}

/** ToBigInt. */
export function toBigInt(value: Value): JSBigInt {
  const primitive = toPrimitive(value, "number");
  if (primitive instanceof JSBigInt) return primitive;
  if (primitive === true || primitive === false) return bigIntOfInt64(primitive === true ? 1 : 0);
  if (!isString(primitive))
    throwTypeError(`Cannot convert ${describeValue(primitive)} to a BigInt`);
  const parsed = parseBigInt(primitive);
  if (parsed === undefined) throwSyntaxError(`Cannot convert ${primitive} to a BigInt`);
  return parsed;
}
