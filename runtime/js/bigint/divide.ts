/**
 * Divides limbs: by Knuth's algorithm D when short, and by Burnikel and Ziegler's recursion, which
 * costs a few multiplications, when long. The divisor has two limbs or more, and its top bit is
 * set. The remainder is left in the dividend's place.
 */
import { type int, multiplyHigh, type Pointer, unsignedLess } from "../../system.ts";
import {
  addLimbs,
  borrowFrom,
  compareLimbs,
  divideTwoLimbs,
  limbAt,
  limbsFrom,
  reciprocalOf,
  setLimb,
  subtractLimbs,
  subtractScaled,
} from "./limbs.ts";
import { multiplyLimbs, productScratchCount } from "./multiply.ts";

const SHORTEST_SPLIT_QUOTIENT = 48;

export function quotientScratchCount(divisorCount: int): int {
  return divisorCount < SHORTEST_SPLIT_QUOTIENT
    ? 0
    : divisorCount + productScratchCount(divisorCount, divisorCount);
}

/** The dividend has `count + divisorCount` limbs, and the quotient must fit in `count`. */
export function divideLimbs(
  to: Pointer,
  count: int,
  dividend: Pointer,
  divisor: Pointer,
  divisorCount: int,
  scratch: Pointer,
): void {
  if (divisorCount < SHORTEST_SPLIT_QUOTIENT) {
    divideByDigits(to, count, dividend, divisor, divisorCount);
    return;
  }
  for (let end = count; end > 0; end -= divisorCount) {
    const start = end > divisorCount ? end - divisorCount : 0;
    const part = limbsFrom(dividend, start);
    divideBlock(limbsFrom(to, start), end - start, part, divisor, divisorCount, scratch);
  }
}

/** `count` is at most the divisor's. Returns the quotient's bit above its `count` limbs. */
function divideBlock(
  to: Pointer,
  count: int,
  dividend: Pointer,
  divisor: Pointer,
  divisorCount: int,
  scratch: Pointer,
): int {
  if (count < SHORTEST_SPLIT_QUOTIENT)
    return divideByDigits(to, count, dividend, divisor, divisorCount);
  if (count === divisorCount) {
    const low = count >> 1;
    const upper = limbsFrom(dividend, low);
    const above = divideBlock(limbsFrom(to, low), count - low, upper, divisor, count, scratch);
    divideBlock(to, low, dividend, divisor, count, scratch);
    return above;
  }
  // Divide by the divisor's top limbs alone, then take the others into account.
  const rest = divisorCount - count;
  const upper = limbsFrom(dividend, rest);
  let above = divideBlock(to, count, upper, limbsFrom(divisor, rest), count, scratch);
  multiplyLimbs(scratch, to, count, divisor, rest, limbsFrom(scratch, divisorCount));
  let borrow = subtractLimbs(dividend, dividend, scratch, divisorCount);
  if (above !== 0) {
    borrow += subtractLimbs(limbsFrom(dividend, count), limbsFrom(dividend, count), divisor, rest);
  }
  while (borrow !== 0) {
    above -= borrowFrom(to, count, 1);
    borrow -= addLimbs(dividend, dividend, divisor, divisorCount);
  }
  return above;
}

function divideByDigits(
  to: Pointer,
  count: int,
  dividend: Pointer,
  divisor: Pointer,
  divisorCount: int,
): int {
  const head = limbsFrom(dividend, count);
  const above = compareLimbs(head, divisor, divisorCount) >= 0 ? 1 : 0;
  if (above !== 0) subtractLimbs(head, head, divisor, divisorCount);
  const leading = limbAt(divisor, divisorCount - 1);
  const second = limbAt(divisor, divisorCount - 2);
  const reciprocal = reciprocalOf(leading);
  for (let index = count - 1; index >= 0; index--) {
    const part = limbsFrom(dividend, index);
    let top = limbAt(part, divisorCount);
    let digit = -1;
    if (top !== leading) {
      const next = limbAt(part, divisorCount - 1);
      digit = divideTwoLimbs(top, next, leading, reciprocal);
      if (unsignedLess(next - digit * leading, multiplyHigh(digit, second))) digit--;
    }
    top -= subtractScaled(part, divisor, divisorCount, digit);
    for (; top !== 0; digit--) top += addLimbs(part, part, divisor, divisorCount);
    setLimb(to, index, digit);
  }
  return above;
}
