/**
 * Linear-time arithmetic on natural numbers held as 64-bit limbs, lowest first. Nothing here
 * allocates, so the pointers may lead into cells. A result may overwrite its first operand.
 */
import {
  advance,
  type int,
  leadingZeros,
  load,
  multiplyHigh,
  type Pointer,
  store,
  unlikely,
  unsignedLess,
  unsignedQuotient,
} from "../../system.ts";

/** @inline */
export function limbAt(limbs: Pointer, index: int): int {
  return load<int>(limbs, index * 8);
}

/** @inline */
export function setLimb(limbs: Pointer, index: int, limb: int): void {
  store<int>(limbs, index * 8, limb);
}

/** @inline */
export function limbsFrom(limbs: Pointer, index: int): Pointer {
  return advance(limbs, index * 8);
}

/** 1 if `left` is below `right` without sign, else 0. @inline */
export function borrowOf(left: int, right: int): int {
  return unsignedLess(left, right) ? 1 : 0;
}

/** The count without the zeros on top. @inline */
export function significantLimbs(limbs: Pointer, count: int): int {
  let used = count;
  while (used > 0 && limbAt(limbs, used - 1) === 0) used--;
  return used;
}

export function compareLimbs(left: Pointer, right: Pointer, count: int): int {
  for (let index = count - 1; index >= 0; index--) {
    const limb = limbAt(left, index);
    if (limb !== limbAt(right, index)) return unsignedLess(limb, limbAt(right, index)) ? -1 : 1;
  }
  return 0;
}

/** Returns the carry. */
export function addLimbs(to: Pointer, left: Pointer, right: Pointer, count: int): int {
  let carry = 0;
  for (let index = 0; index < count; index++) {
    const limb = limbAt(left, index);
    const sum = limb + limbAt(right, index);
    const total = sum + carry;
    carry = borrowOf(sum, limb) + borrowOf(total, sum);
    setLimb(to, index, total);
  }
  return carry;
}

/** Returns the borrow. */
export function subtractLimbs(to: Pointer, left: Pointer, right: Pointer, count: int): int {
  let borrow = 0;
  for (let index = 0; index < count; index++) {
    const limb = limbAt(left, index);
    const other = limbAt(right, index);
    const difference = limb - other;
    setLimb(to, index, difference - borrow);
    borrow = borrowOf(limb, other) + borrowOf(difference, borrow);
  }
  return borrow;
}

/** Adds one limb in place, and returns the carry. */
export function carryInto(limbs: Pointer, count: int, addend: int): int {
  let carry = addend;
  for (let index = 0; index < count && carry !== 0; index++) {
    const sum = limbAt(limbs, index) + carry;
    setLimb(limbs, index, sum);
    carry = borrowOf(sum, carry);
  }
  return carry;
}

/** Subtracts one limb in place, and returns the borrow. */
export function borrowFrom(limbs: Pointer, count: int, subtrahend: int): int {
  let borrow = subtrahend;
  for (let index = 0; index < count && borrow !== 0; index++) {
    const limb = limbAt(limbs, index);
    setLimb(limbs, index, limb - borrow);
    borrow = borrowOf(limb, borrow);
  }
  return borrow;
}

/** Adds a number that is no longer, in place, and returns the carry. */
export function addInPlace(to: Pointer, count: int, other: Pointer, otherCount: int): int {
  const carry = addLimbs(to, to, other, otherCount);
  return carryInto(limbsFrom(to, otherCount), count - otherCount, carry);
}

export function subtractInPlace(to: Pointer, count: int, other: Pointer, otherCount: int): int {
  const borrow = subtractLimbs(to, to, other, otherCount);
  return borrowFrom(limbsFrom(to, otherCount), count - otherCount, borrow);
}

/** `to = from * factor + addend`. Returns the limb above. */
export function scaleLimbs(to: Pointer, from: Pointer, count: int, factor: int, addend: int): int {
  let carry = addend;
  for (let index = 0; index < count; index++) {
    const limb = limbAt(from, index);
    const low = limb * factor + carry;
    carry = multiplyHigh(limb, factor) + borrowOf(low, carry);
    setLimb(to, index, low);
  }
  return carry;
}

/** `to += from * factor`. Returns the limb above. */
export function addScaled(to: Pointer, from: Pointer, count: int, factor: int): int {
  let carry = 0;
  for (let index = 0; index < count; index++) {
    const limb = limbAt(from, index);
    const low = limb * factor;
    const sum = low + limbAt(to, index);
    const total = sum + carry;
    carry = multiplyHigh(limb, factor) + borrowOf(sum, low) + borrowOf(total, sum);
    setLimb(to, index, total);
  }
  return carry;
}

/** `to -= from * factor`. Returns what is borrowed from the limb above. */
export function subtractScaled(to: Pointer, from: Pointer, count: int, factor: int): int {
  let borrow = 0;
  for (let index = 0; index < count; index++) {
    const limb = limbAt(from, index);
    const low = limb * factor;
    const old = limbAt(to, index);
    const difference = old - low;
    setLimb(to, index, difference - borrow);
    borrow = multiplyHigh(limb, factor) + borrowOf(old, low) + borrowOf(difference, borrow);
  }
  return borrow;
}

/** The top `shift` bits of a limb, for a shift from 0 to 63. @inline */
export function topBitsOf(limb: int, shift: int): int {
  return (limb >>> 1) >>> (63 - shift);
}

/** By fewer than 64 bits; `to` may lie above `from`. Returns the bits shifted out. */
export function shiftLimbsLeft(to: Pointer, from: Pointer, count: int, shift: int): int {
  const above = topBitsOf(limbAt(from, count - 1), shift);
  for (let index = count - 1; index > 0; index--) {
    setLimb(to, index, (limbAt(from, index) << shift) | topBitsOf(limbAt(from, index - 1), shift));
  }
  setLimb(to, 0, limbAt(from, 0) << shift);
  return above;
}

/** By fewer than 64 bits; `to` may lie below `from`. */
export function shiftLimbsRight(to: Pointer, from: Pointer, count: int, shift: int): void {
  for (let index = 0; index < count - 1; index++) {
    const incoming = (limbAt(from, index + 1) << 1) << (63 - shift);
    setLimb(to, index, (limbAt(from, index) >>> shift) | incoming);
  }
  setLimb(to, count - 1, limbAt(from, count - 1) >>> shift);
}

/** Whether any bit below a position, which lies within the number, is set. */
export function hasBitsBelow(limbs: Pointer, position: int): boolean {
  const whole = position >> 6;
  const partial = limbAt(limbs, whole) & ((1 << (position & 63)) - 1);
  return partial !== 0 || significantLimbs(limbs, whole) > 0;
}

/** One 32-bit digit of a quotient: `high` and a further digit of ones, over the divisor. */
function reciprocalDigit(high: int, divisor: int): int {
  let digit = unsignedQuotient(high, divisor >>> 32);
  let rest = high - digit * (divisor >>> 32);
  while (
    rest >>> 32 === 0 &&
    (digit >>> 32 !== 0 || unsignedLess((rest << 32) | 0xffffffff, digit * (divisor & 0xffffffff)))
  ) {
    digit--;
    rest += divisor >>> 32;
  }
  return digit;
}

/** `(2^128 - 1) / divisor - 2^64`, for a divisor whose top bit is set. */
export function reciprocalOf(divisor: int): int {
  const high = reciprocalDigit(~divisor, divisor);
  const rest = ((~divisor << 32) | 0xffffffff) - high * divisor;
  return (high << 32) | reciprocalDigit(rest, divisor);
}

/** Two limbs over one, by Möller and Granlund's method. `high` is below the divisor. @inline */
export function divideTwoLimbs(high: int, low: int, divisor: int, reciprocal: int): int {
  const fraction = high * reciprocal + low;
  const estimate = multiplyHigh(high, reciprocal) + high + borrowOf(fraction, low) + 1;
  const digit = estimate - borrowOf(fraction, low - estimate * divisor);
  return unlikely(!unsignedLess(low - digit * divisor, divisor)) ? digit + 1 : digit;
}

/** Programs tend to divide by one number many times, so the last reciprocal is kept. */
let lastDivisor: int = 0;
let lastReciprocal: int = 0;

/** Returns the remainder. */
export function divideByLimb(to: Pointer, from: Pointer, count: int, divisor: int): int {
  const shift = leadingZeros(divisor);
  const scaled = divisor << shift;
  if (scaled !== lastDivisor) {
    lastDivisor = scaled;
    lastReciprocal = reciprocalOf(scaled);
  }
  const reciprocal = lastReciprocal;
  let rest = 0;
  for (let index = count - 1; index >= 0; index--) {
    const limb = limbAt(from, index);
    const digit = divideTwoLimbs(rest | topBitsOf(limb, shift), limb << shift, scaled, reciprocal);
    rest = (limb << shift) - digit * scaled;
    setLimb(to, index, digit);
  }
  return rest >>> shift;
}
