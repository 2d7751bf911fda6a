/** The arithmetic operators of BigInt: signs and storage here, and the work on limbs elsewhere. */
import { IntList } from "../../heap/cell.ts";
import {
  type int,
  itemsOf,
  leadingZeros,
  min,
  multiplyHigh,
  nullPointer,
  popCount,
  unsignedLess,
  unsignedQuotient,
  unsignedRemainder,
} from "../../system.ts";
import { throwRangeError } from "../core/errors.ts";
import {
  bigIntOfLimb,
  clampedMagnitude,
  JSBigInt,
  MOST_BIGINT_BITS,
  makeBigInt,
  throwBigIntTooLarge,
} from "./bigint.ts";
import { shiftBigIntLeft } from "./bits.ts";
import { divideLimbs, quotientScratchCount } from "./divide.ts";
import {
  addLimbs,
  borrowFrom,
  borrowOf,
  carryInto,
  compareLimbs,
  divideByLimb,
  limbsFrom,
  shiftLimbsLeft,
  shiftLimbsRight,
  subtractLimbs,
} from "./limbs.ts";
import { multiplyLimbs, productScratchCount, SHORTEST_SPLIT_FACTOR } from "./multiply.ts";

function isSmallerInSize(left: JSBigInt, right: JSBigInt): boolean {
  if (left.count !== right.count) return left.count < right.count;
  return compareLimbs(itemsOf(left), itemsOf(right), left.count) < 0;
}

/** Takes the right operand with the sign given, so that it subtracts too. */
export function addBigInts(left: JSBigInt, right: JSBigInt, isRightNegative: boolean): JSBigInt {
  const isSum = left.isNegative === isRightNegative;
  if (left.count === 1 && right.count === 1) {
    if (isSum)
      return bigIntOfPair(borrowOf(~left[0], right[0]), left[0] + right[0], isRightNegative);
    if (unsignedLess(left[0], right[0])) return bigIntOfLimb(right[0] - left[0], isRightNegative);
    return bigIntOfLimb(left[0] - right[0], left.isNegative);
  }
  const isSwapped = isSmallerInSize(left, right);
  const larger = isSwapped ? right : left;
  const smaller = isSwapped ? left : right;
  const count = larger.count;
  const shared = smaller.count;
  const result = makeBigInt(count + 1);
  for (let index = shared; index < count; index++) result[index] = larger[index];
  const upper = limbsFrom(itemsOf(result), shared);
  if (isSum) {
    const carry = addLimbs(itemsOf(result), itemsOf(larger), itemsOf(smaller), shared);
    carryInto(upper, count + 1 - shared, carry);
  } else {
    const borrow = subtractLimbs(itemsOf(result), itemsOf(larger), itemsOf(smaller), shared);
    borrowFrom(upper, count - shared, borrow);
  }
  return result.signed(isSwapped ? isRightNegative : left.isNegative);
}

/** @inline */
function bigIntOfPair(high: int, low: int, isNegative: boolean): JSBigInt {
  if (high === 0) return bigIntOfLimb(low, isNegative);
  const result = new JSBigInt(2);
  result[0] = low;
  result[1] = high;
  result.signedCount = isNegative ? -2 : 2;
  return result;
}

export function multiplyBigInts(left: JSBigInt, right: JSBigInt): JSBigInt {
  if (left.isZero()) return left;
  if (right.isZero()) return right;
  const isNegative = left.isNegative !== right.isNegative;
  const count = left.count;
  const rightCount = right.count;
  if (count + rightCount === 2) {
    return bigIntOfPair(multiplyHigh(left[0], right[0]), left[0] * right[0], isNegative);
  }
  const result = makeBigInt(count + rightCount);
  if (min(count, rightCount) < SHORTEST_SPLIT_FACTOR) {
    multiplyLimbs(itemsOf(result), itemsOf(left), count, itemsOf(right), rightCount, nullPointer);
  } else {
    const scratch = new IntList(productScratchCount(count, rightCount));
    multiplyLimbs(
      itemsOf(result),
      itemsOf(left),
      count,
      itemsOf(right),
      rightCount,
      itemsOf(scratch),
    );
  }
  return result.signed(isNegative);
}

function checkDivisor(divisor: JSBigInt): void {
  if (divisor.isZero()) throwRangeError("Division by zero");
}

export function divideBigInts(left: JSBigInt, right: JSBigInt): JSBigInt {
  checkDivisor(right);
  const isNegative = left.isNegative !== right.isNegative;
  if (isSmallerInSize(left, right)) return bigIntOfLimb(0, false);
  if (left.count === 1) return bigIntOfLimb(unsignedQuotient(left[0], right[0]), isNegative);
  const result = makeQuotient(left, right);
  divideInto(result, left, right);
  return result.signed(isNegative);
}

export function remainderOfBigInts(left: JSBigInt, right: JSBigInt): JSBigInt {
  checkDivisor(right);
  if (isSmallerInSize(left, right)) return left;
  if (left.count === 1) return bigIntOfLimb(unsignedRemainder(left[0], right[0]), left.isNegative);
  return divideInto(makeQuotient(left, right), left, right);
}

export function makeQuotient(left: JSBigInt, right: JSBigInt): JSBigInt {
  return new JSBigInt(left.count - right.count + 1);
}

/** Writes the limbs of the quotient, and returns the remainder. The dividend is no shorter. */
export function divideInto(result: JSBigInt, left: JSBigInt, right: JSBigInt): JSBigInt {
  const count = left.count;
  const divisorCount = right.count;
  if (divisorCount === 1) {
    return bigIntOfLimb(
      divideByLimb(itemsOf(result), itemsOf(left), count, right[0]),
      left.isNegative,
    );
  }
  const remainder = new JSBigInt(divisorCount);
  const work = new IntList(count + 1 + divisorCount + quotientScratchCount(divisorCount));
  const dividend = itemsOf(work);
  const divisor = limbsFrom(dividend, count + 1);
  const scratch = limbsFrom(divisor, divisorCount);
  const shift = leadingZeros(right[divisorCount - 1]);
  work[count] = shiftLimbsLeft(dividend, itemsOf(left), count, shift);
  shiftLimbsLeft(divisor, itemsOf(right), divisorCount, shift);
  divideLimbs(itemsOf(result), result.length, dividend, divisor, divisorCount, scratch);
  shiftLimbsRight(itemsOf(remainder), dividend, divisorCount, shift);
  return remainder.signed(left.isNegative);
}

export function raiseBigInt(base: JSBigInt, exponent: JSBigInt): JSBigInt {
  if (exponent.isNegative) throwRangeError("Exponent must be non-negative");
  if (exponent.isZero()) return bigIntOfLimb(1, false);
  if (base.isZero()) return base;
  const times = clampedMagnitude(exponent, MOST_BIGINT_BITS);
  const leastBits = (base.bitLength() - 1) * times;
  if (leastBits >= MOST_BIGINT_BITS) throwBigIntTooLarge();
  if (base.count === 1 && popCount(base[0]) === 1) {
    return shiftBigIntLeft(bigIntOfLimb(1, base.isNegative && (exponent[0] & 1) !== 0), leastBits);
  }
  let result = base;
  for (let bit = 62 - leadingZeros(times); bit >= 0; bit--) {
    result = multiplyBigInts(result, result);
    if (((times >> bit) & 1) !== 0) result = multiplyBigInts(result, base);
  }
  return result;
}
