/** Exponentiation, as `2^(y log2 x)` with the product held in two parts. See words.ts. */
import {
  type double,
  doubleToBits,
  type int,
  magnitude,
  squareRoot,
  truncate,
} from "../../system.ts";
import { INFINITY, NOT_A_NUMBER } from "../core/convert.ts";
import { exponentialCorrection } from "./exponential.ts";
import { floorOfLog2, fractionWordOf, nearOne } from "./logarithm.ts";
import { isWholeNumber } from "./rounding.ts";
import { fromHighWord, leadingPart, sizeWordOf, timesPowerOfTwo } from "./words.ts";

export function power(base: double, exponent: double): double {
  if (exponent === 2) return base * base;
  if (exponent === 0) return 1.0;
  const size = magnitude(base);
  if (!(size + magnitude(exponent) >= 0)) return NOT_A_NUMBER;
  if (magnitude(exponent) === INFINITY) {
    return size === 1 ? NOT_A_NUMBER : size > 1 === exponent > 0 ? INFINITY : 0.0;
  }
  if (magnitude(exponent) === 1) return exponent < 0 ? 1 / base : base;
  if (doubleToBits(base) >= 0)
    return exponent === 0.5 ? squareRoot(base) : raiseSize(size, exponent);
  if (!isWholeNumber(exponent)) {
    return size === 0 || size === INFINITY ? raiseSize(size, exponent) : NOT_A_NUMBER;
  }
  return isWholeNumber(exponent * 0.5) ? raiseSize(size, exponent) : -raiseSize(size, exponent);
}

/** For `x` that is not negative and finite `y`. */
function raiseSize(x: double, y: double): double {
  if (x === 0 || x === 1 || x === INFINITY) return y < 0 ? 1 / x : x;
  if (sizeWordOf(y) > 0x41e00000) return raiseFar(x, y);
  if (y > 0 && y < EXACT_BITS && isWholeNumber(x) && isWholeNumber(y)) {
    const product = repeatedProduct(x, truncate(y));
    if (product < LEAST_INEXACT) return product;
  }

  // With x = 2^n m and m near `centre`, which is 1 or 1.5: s = (m - centre) / (m + centre).
  const fraction = fractionWordOf(x);
  const halvings = fraction < 0xbb67a ? 0 : 1;
  const isUpper = fraction > 0x3988e && halvings === 0;
  const centre = isUpper ? 1.5 : 1.0;
  const n: double = floorOfLog2(x) + halvings;
  const m = nearOne(x, halvings);
  const inverse = 1 / (m + centre);
  const s = (m - centre) * inverse;
  const sHigh = leadingPart(s);
  const sumHigh = fromHighWord(((sizeWordOf(m) >> 1) | 0x20000000) + (isUpper ? 0xc0000 : 0x80000));
  const sLow = inverse * (m - centre - sHigh * sumHigh - sHigh * (m - (sumHigh - centre)));

  // log(m / centre) = 2/3 s (3 + s^2 + series)
  const z = s * s;
  const tail = 0.272728123808534 + z * (0.23066074577556175 + z * 0.20697501780033842);
  const inner = 0.4285714285785502 + z * (0.33333332981837743 + z * tail);
  const series = z * z * (0.5999999999999946 + z * inner) + sLow * (sHigh + s);
  const factorHigh = leadingPart(3 + sHigh * sHigh + series);
  const factorLow = series - (factorHigh - 3 - sHigh * sHigh);
  const crossed = sLow * factorHigh + factorLow * s;
  const productHigh = leadingPart(sHigh * factorHigh + crossed);
  const productLow = crossed - (productHigh - sHigh * factorHigh);

  // Times 2 / (3 ln 2), plus log2(centre) and n.
  const centreHigh = isUpper ? 0.5849624872207642 : 0.0;
  const centreLow = isUpper ? 1.350039202129749e-8 : 0.0;
  const high = 0.9617967009544373 * productHigh;
  const low = -7.028461650952758e-9 * productHigh + productLow * 0.9617966939259756 + centreLow;
  const logHigh = leadingPart(high + low + centreHigh + n);
  return twoToProduct(y, logHigh, low - (logHigh - n - centreHigh - high));
}

const EXACT_BITS = 53;
const LEAST_INEXACT = 9007199254740992.0;

/** Exact for a whole number, as long as the result is below `LEAST_INEXACT`. @inline */
function repeatedProduct(x: double, count: int): double {
  let product = 1.0;
  let square = x;
  for (let rest = count; rest > 0; rest >>= 1) {
    if ((rest & 1) !== 0) product *= square;
    square *= square;
  }
  return product;
}

/** For an exponent so large that only a base next to 1 gives a finite result. @cold */
function raiseFar(x: double, y: double): double {
  const word = sizeWordOf(x);
  if (word < 0x3fefffff || word > 0x3ff00000 || sizeWordOf(y) > 0x43f00000) {
    return x > 1 === y > 0 ? INFINITY : 0.0;
  }
  const t = x - 1;
  const high = (Math.LOG2E - INVERSE_LN2_LOW) * t;
  const series = t * t * (0.5 - t * (0.3333333333333333 - t * 0.25));
  const low = t * INVERSE_LN2_LOW - series * Math.LOG2E;
  const logHigh = leadingPart(high + low);
  return twoToProduct(y, logHigh, low - (logHigh - high));
}

/** What `1 / ln 2` and `ln 2` have beyond their first 24 bits. */
const INVERSE_LN2_LOW = 1.9259629911266175e-8;
const LN2_REST = -1.904654299957768e-9;

function twoToProduct(y: double, logHigh: double, logLow: double): double {
  const yHigh = leadingPart(y);
  const low = (y - yHigh) * logHigh + y * logLow;
  const whole = yHigh * logHigh;
  const sum = low + whole;
  if (sum > 1025) return INFINITY;
  if (sum < -1076) return 0.0;
  const n: int = sizeWordOf(sum) > 0x3fe00000 ? truncate(sum + (sum < 0 ? -0.5 : 0.5)) : 0;
  const high = whole - n;
  const t = leadingPart(low + high);
  const u = t * (Math.LN2 - LN2_REST);
  const v = (low - (t - high)) * Math.LN2 + t * LN2_REST;
  const r = u + v;
  const lost = v - (r - u);
  const c = exponentialCorrection(r);
  return timesPowerOfTwo(1 - ((r * c) / (c - 2 - (lost + r * lost)) - r), n);
}
