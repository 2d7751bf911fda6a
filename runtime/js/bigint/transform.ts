/**
 * Multiplies very long numbers in `n log n` time. The limbs are convolved by number-theoretic
 * transforms modulo three primes, whose product exceeds any sum of products of two limbs, and the
 * three results are joined by the Chinese remainder theorem.
 *
 * Products modulo a prime use Montgomery's form: `product(a, b)` is `a b / 2^64`.
 */
import {
  type int,
  leadingZeros,
  multiplyHigh,
  type Pointer,
  unsignedRemainder,
} from "../../system.ts";
import { borrowOf, limbAt, limbsFrom, setLimb } from "./limbs.ts";

/** Each is just below 2^62, and one more than a multiple of 2^32. They are in rising order. */
const FIRST_PRIME = (0x3fffffa0 << 32) + 1;
const SECOND_PRIME = (0x3fffffb4 << 32) + 1;
const THIRD_PRIME = (0x3fffffee << 32) + 1;
/** It is a square modulo none of them, so its powers include the roots of unity of order 2^32. */
const NON_SQUARE = 31;

function transformSize(productCount: int): int {
  return 1 << (64 - leadingZeros(productCount - 2));
}

export function transformScratchCount(productCount: int): int {
  return 5 * transformSize(productCount);
}

/** For a value that may be below zero by less than the prime. @inline */
function lifted(value: int, prime: int): int {
  return value + ((value >> 63) & prime);
}

/** `left` may be any limb. The inverse of `k 2^32 + 1` modulo 2^64 is `2` less it. @inline */
function product(left: int, right: int, prime: int): int {
  return lifted(multiplyHigh(left, right) - multiplyHigh(left * right * (2 - prime), prime), prime);
}

/** `value * 2^64`. */
function toMontgomery(value: int, prime: int): int {
  let result = unsignedRemainder(value, prime);
  for (let bit = 0; bit < 64; bit++) result = lifted(2 * result - prime, prime);
  return result;
}

/** The power of a plain number, in Montgomery's form. */
function modularPower(base: int, exponent: int, prime: int): int {
  let result = toMontgomery(1, prime);
  let square = toMontgomery(base, prime);
  for (let rest = exponent; rest !== 0; rest >>= 1) {
    if ((rest & 1) !== 0) result = product(result, square, prime);
    square = product(square, square, prime);
  }
  return result;
}

/** From index `half` on, for each power of two `half`: the powers of a root of order `2 half`. */
function fillRoots(roots: Pointer, size: int, prime: int): void {
  const root = modularPower(NON_SQUARE, (prime - 1) >> (63 - leadingZeros(size)), prime);
  let power = toMontgomery(1, prime);
  for (let index = size >> 1; index < size; index++) {
    setLimb(roots, index, power);
    power = product(power, root, prime);
  }
  for (let index = (size >> 1) - 1; index > 0; index--)
    setLimb(roots, index, limbAt(roots, 2 * index));
}

/** Leaves the result in bit-reversed order. It recurses, so that small parts stay in the cache. */
function transformForward(values: Pointer, size: int, roots: Pointer, prime: int): void {
  const half = size >> 1;
  for (let index = 0; index < half; index++) {
    const low = limbAt(values, index);
    const high = limbAt(values, half + index);
    setLimb(values, index, lifted(low + high - prime, prime));
    setLimb(values, half + index, product(low - high + prime, limbAt(roots, half + index), prime));
  }
  if (half === 1) return;
  transformForward(values, half, roots, prime);
  transformForward(limbsFrom(values, half), half, roots, prime);
}

/** Takes bit-reversed order. With the same roots, it gives the inverse transform back to front. */
function transformBack(values: Pointer, size: int, roots: Pointer, prime: int): void {
  const half = size >> 1;
  if (half > 1) {
    transformBack(values, half, roots, prime);
    transformBack(limbsFrom(values, half), half, roots, prime);
  }
  for (let index = 0; index < half; index++) {
    const low = limbAt(values, index);
    const high = product(limbAt(values, half + index), limbAt(roots, half + index), prime);
    setLimb(values, index, lifted(low + high - prime, prime));
    setLimb(values, half + index, lifted(low - high, prime));
  }
}

function loadAndTransform(
  values: Pointer,
  size: int,
  limbs: Pointer,
  count: int,
  roots: Pointer,
  prime: int,
): void {
  const one = toMontgomery(1, prime);
  for (let index = 0; index < size; index++) {
    setLimb(values, index, index < count ? product(limbAt(limbs, index), one, prime) : 0);
  }
  transformForward(values, size, roots, prime);
}

/** As `multiplyLimbs`. */
export function multiplyByTransform(
  to: Pointer,
  one: Pointer,
  count: int,
  other: Pointer,
  otherCount: int,
  scratch: Pointer,
): void {
  const size = transformSize(count + otherCount);
  const roots = limbsFrom(scratch, 4 * size);
  const isSquare = one === other && count === otherCount;
  for (let which = 0; which < 3; which++) {
    const prime = which === 0 ? FIRST_PRIME : which === 1 ? SECOND_PRIME : THIRD_PRIME;
    const values = limbsFrom(scratch, which * size);
    const otherValues = isSquare ? values : limbsFrom(values, size);
    fillRoots(roots, size, prime);
    loadAndTransform(values, size, one, count, roots, prime);
    if (!isSquare) loadAndTransform(otherValues, size, other, otherCount, roots, prime);
    const scale = toMontgomery(modularPower(size, prime - 2, prime), prime);
    for (let index = 0; index < size; index++) {
      const point = product(limbAt(values, index), limbAt(otherValues, index), prime);
      setLimb(values, index, product(point, scale, prime));
    }
    transformBack(values, size, roots, prime);
  }
  joinResidues(to, count + otherCount, scratch, size);
}

/** Garner's method: each sum is `first + FIRST_PRIME * (second + SECOND_PRIME * third)`. */
function joinResidues(to: Pointer, count: int, residues: Pointer, size: int): void {
  const firstInSecond = modularPower(FIRST_PRIME, SECOND_PRIME - 2, SECOND_PRIME);
  const firstInThird = modularPower(FIRST_PRIME, THIRD_PRIME - 2, THIRD_PRIME);
  const secondInThird = modularPower(SECOND_PRIME, THIRD_PRIME - 2, THIRD_PRIME);
  let carryLow = 0;
  let carryHigh = 0;
  for (let index = 0; index < count - 1; index++) {
    const place = -index & (size - 1);
    const first = limbAt(residues, place);
    const second = product(
      limbAt(residues, size + place) - first + SECOND_PRIME,
      firstInSecond,
      SECOND_PRIME,
    );
    const rest = product(
      limbAt(residues, 2 * size + place) - first + THIRD_PRIME,
      firstInThird,
      THIRD_PRIME,
    );
    const third = product(rest - second + THIRD_PRIME, secondInThird, THIRD_PRIME);

    const innerLow = third * SECOND_PRIME + second;
    const innerHigh = multiplyHigh(third, SECOND_PRIME) + borrowOf(innerLow, second);
    const low = innerLow * FIRST_PRIME + first;
    const limb = low + carryLow;
    const carried =
      multiplyHigh(innerLow, FIRST_PRIME) + borrowOf(low, first) + borrowOf(limb, low) + carryHigh;
    setLimb(to, index, limb);
    carryLow = innerHigh * FIRST_PRIME + carried;
    carryHigh = multiplyHigh(innerHigh, FIRST_PRIME) + borrowOf(carryLow, carried);
  }
  setLimb(to, count - 1, carryLow);
}
