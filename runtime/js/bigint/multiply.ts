/**
 * Multiplies limbs: row by row when short, by Karatsuba's three half-size products when long, and
 * by a transform when very long.
 */
import { type int, max, min, type Pointer } from "../../system.ts";
import { memcpy } from "../core/libc.ts";
import {
  addInPlace,
  addLimbs,
  addScaled,
  carryInto,
  limbAt,
  limbsFrom,
  scaleLimbs,
  setLimb,
  subtractInPlace,
} from "./limbs.ts";
import { multiplyByTransform, transformScratchCount } from "./transform.ts";

export const SHORTEST_SPLIT_FACTOR = 24;
const SHORTEST_TRANSFORMED_FACTOR = 700;

/** The limbs of scratch space that are enough for a product of factors up to these lengths. */
export function productScratchCount(count: int, otherCount: int): int {
  const forSplitting = 4 * max(count, otherCount) + 400;
  if (min(count, otherCount) < SHORTEST_TRANSFORMED_FACTOR) return forSplitting;
  return max(forSplitting, transformScratchCount(count + otherCount));
}

/** The product takes `count + otherCount` limbs, and overlaps nothing. */
export function multiplyLimbs(
  to: Pointer,
  one: Pointer,
  count: int,
  other: Pointer,
  otherCount: int,
  scratch: Pointer,
): void {
  if (count < otherCount) {
    multiplyLimbs(to, other, otherCount, one, count, scratch);
    return;
  }
  if (otherCount < SHORTEST_SPLIT_FACTOR) {
    setLimb(to, count, scaleLimbs(to, one, count, limbAt(other, 0), 0));
    for (let row = 1; row < otherCount; row++) {
      setLimb(to, count + row, addScaled(limbsFrom(to, row), one, count, limbAt(other, row)));
    }
    return;
  }
  if (otherCount >= SHORTEST_TRANSFORMED_FACTOR) {
    multiplyByTransform(to, one, count, other, otherCount, scratch);
    return;
  }
  const half = (count + 1) >> 1;
  const upper = limbsFrom(one, half);
  const upperTotal = count - half + otherCount;
  if (otherCount <= half) {
    multiplyLimbs(to, one, half, other, otherCount, scratch);
    multiplyLimbs(scratch, upper, count - half, other, otherCount, limbsFrom(scratch, upperTotal));
    memcpy(limbsFrom(to, half + otherCount), limbsFrom(scratch, otherCount), (count - half) * 8);
    addInPlace(limbsFrom(to, half), upperTotal, scratch, otherCount);
    return;
  }
  const top = limbsFrom(to, 2 * half);
  multiplyLimbs(to, one, half, other, half, scratch);
  multiplyLimbs(top, upper, count - half, limbsFrom(other, half), otherCount - half, scratch);

  const otherSum = limbsFrom(scratch, half + 1);
  const middleCount = 2 * half + 2;
  const middle = limbsFrom(scratch, middleCount);
  addHalves(scratch, one, count, half);
  addHalves(otherSum, other, otherCount, half);
  multiplyLimbs(middle, scratch, half + 1, otherSum, half + 1, limbsFrom(middle, middleCount));
  subtractInPlace(middle, middleCount, to, 2 * half);
  subtractInPlace(middle, middleCount, top, upperTotal - half);
  const used = min(middleCount, upperTotal);
  addInPlace(limbsFrom(to, half), upperTotal, middle, used);
}

/** The sum takes `half + 1` limbs. */
function addHalves(to: Pointer, limbs: Pointer, count: int, half: int): void {
  const shared = count - half;
  const carry = addLimbs(to, limbs, limbsFrom(limbs, half), shared);
  memcpy(limbsFrom(to, shared), limbsFrom(limbs, shared), (half - shared) * 8);
  setLimb(to, half, carryInto(limbsFrom(to, shared), half - shared, carry));
}
