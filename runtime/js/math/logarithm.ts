/** The logarithms and the inverse hyperbolic functions. See words.ts for the method. */
import { type double, type int, magnitude, squareRoot } from "../../system.ts";
import { INFINITY, NOT_A_NUMBER } from "../core/convert.ts";
import { withSignOf } from "./rounding.ts";
import {
  LN2_HIGH,
  LN2_LOW,
  leadingPart,
  ONE_WORD,
  sizeWordOf,
  TWO_TO_54,
  withHighWord,
} from "./words.ts";

const FRACTION_MASK = 0xfffff;

// The odd series of `log((1 + s) / (1 - s))`, after its first term.
const L1 = 0.6666666666666735;
const L2 = 0.3999999999940942;
const L3 = 0.2857142874366239;
const L4 = 0.22222198432149784;
const L5 = 0.1818357216161805;
const L6 = 0.15313837699209373;
const L7 = 0.14798198605116586;

/** @inline */
function hasFiniteLogarithm(x: double): boolean {
  return x > 0 && x < INFINITY;
}

function unusualLogarithm(x: double): double {
  return x === 0 ? -INFINITY : x < 0 ? NOT_A_NUMBER : x;
}

/** @inline */
function normalised(x: double): double {
  return sizeWordOf(x) <= FRACTION_MASK ? x * TWO_TO_54 : x;
}

/** @inline */
export function floorOfLog2(x: double): int {
  return (sizeWordOf(normalised(x)) >> 20) - (sizeWordOf(x) <= FRACTION_MASK ? 1023 + 54 : 1023);
}

/** The top 20 bits of the fraction. @inline */
export function fractionWordOf(x: double): int {
  return sizeWordOf(normalised(x)) & FRACTION_MASK;
}

/** The value with its exponent replaced by 0 or -1. @inline */
export function nearOne(x: double, halvings: int): double {
  return withHighWord(normalised(x), fractionWordOf(x) | (ONE_WORD - (halvings << 20)));
}

/** 1 if the significand is above the root of 2, else 0. @inline */
function halvingsOf(x: double): int {
  return (fractionWordOf(x) + 0x95f64) >> 20;
}

/** @inline */
function logarithmSeries(s: double): double {
  const z = s * s;
  const w = z * z;
  return z * (L1 + w * (L3 + w * (L5 + w * L7))) + w * (L2 + w * (L4 + w * L6));
}

export function logarithm(x: double): double {
  if (!hasFiniteLogarithm(x)) return unusualLogarithm(x);
  const word = fractionWordOf(x);
  const k: double = floorOfLog2(x) + halvingsOf(x);
  const f = nearOne(x, halvingsOf(x)) - 1;
  if (((word + 2) & FRACTION_MASK) < 3) {
    return k * LN2_HIGH - (f * f * (0.5 - 0.3333333333333333 * f) - k * LN2_LOW - f);
  }
  const s = f / (2 + f);
  const series = logarithmSeries(s);
  if (word < 0x6147a || word > 0x6b851) return k * LN2_HIGH - (s * (f - series) - k * LN2_LOW - f);
  const halfSquare = 0.5 * f * f;
  return k * LN2_HIGH - (halfSquare - (s * (halfSquare + series) + k * LN2_LOW) - f);
}

export function binaryLogarithm(x: double): double {
  if (!hasFiniteLogarithm(x)) return unusualLogarithm(x);
  const inverseHigh = 1.4426950407214463;
  const inverseLow = 1.6751713164886512e-10;
  const k: double = floorOfLog2(x) + halvingsOf(x);
  const f = nearOne(x, halvingsOf(x)) - 1;
  const halfSquare = 0.5 * f * f;
  const s = f / (2 + f);
  const high = leadingPart(f - halfSquare);
  const low = f - high - halfSquare + s * (halfSquare + logarithmSeries(s));
  const sum = k + high * inverseHigh;
  return (low + high) * inverseLow + low * inverseHigh + (k - sum + high * inverseHigh) + sum;
}

export function decimalLogarithm(x: double): double {
  if (!hasFiniteLogarithm(x)) return unusualLogarithm(x);
  const halvings = x < 1 ? 1 : 0;
  const k: double = floorOfLog2(x) + halvings;
  const rest = k * 3.694239077158931e-13 + Math.LOG10E * logarithm(nearOne(x, halvings));
  return rest + k * 0.30102999566361177;
}

export function logarithmOfOnePlus(x: double): double {
  if (!hasFiniteLogarithm(1 + x)) return unusualLogarithm(1 + x);
  const word = sizeWordOf(x);
  if (word < 0x3e200000) return word < 0x3c900000 ? x : x - x * x * 0.5;
  let k = 0;
  let f = x;
  let lost = 0.0;
  if (x > 0 ? word >= 0x3fda827a : word > 0x3fd2bec4) {
    const u = word < 0x43400000 ? 1 + x : x;
    k = floorOfLog2(u);
    if (word < 0x43400000) lost = (k > 0 ? 1 - (u - x) : x - (u - 1)) / u;
    const fraction = fractionWordOf(u);
    const halvings = fraction < 0x6a09e ? 0 : 1;
    k += halvings;
    f = nearOne(u, halvings) - 1;
    if (fraction === 0 || fraction > FRACTION_MASK - 3) {
      const short = 0.5 * f * f * (1 - 0.6666666666666666 * f);
      return k * LN2_HIGH - (short - (k * LN2_LOW + lost) - f);
    }
  }
  const halfSquare = 0.5 * f * f;
  const s = f / (2 + f);
  const z = s * s;
  const series = z * (L1 + z * (L2 + z * (L3 + z * (L4 + z * (L5 + z * (L6 + z * L7))))));
  const tail = s * (halfSquare + series);
  if (k === 0) return f - (halfSquare - tail);
  return k * LN2_HIGH - (halfSquare - (tail + (k * LN2_LOW + lost)) - f);
}

export function inverseHyperbolicSine(x: double): double {
  const word = sizeWordOf(x);
  const size = magnitude(x);
  if (word < 0x3e300000) return x;
  if (word > 0x41b00000) return withSignOf(logarithm(size) + Math.LN2, x);
  const root = squareRoot(x * x + 1);
  if (word > 0x40000000) return withSignOf(logarithm(2 * size + 1 / (root + size)), x);
  return withSignOf(logarithmOfOnePlus(size + (x * x) / (1 + root)), x);
}

export function inverseHyperbolicCosine(x: double): double {
  if (!(x >= 1)) return NOT_A_NUMBER;
  if (sizeWordOf(x) >= 0x41b00000) return logarithm(x) + Math.LN2;
  if (sizeWordOf(x) > 0x40000000) return logarithm(2 * x - 1 / (x + squareRoot(x * x - 1)));
  const t = x - 1;
  return logarithmOfOnePlus(t + squareRoot(2 * t + t * t));
}

export function inverseHyperbolicTangent(x: double): double {
  const size = magnitude(x);
  if (!(size <= 1)) return NOT_A_NUMBER;
  if (sizeWordOf(x) < 0x3e300000) return x;
  const twice = size + size;
  const argument = size < 0.5 ? twice + (twice * size) / (1 - size) : twice / (1 - size);
  return withSignOf(0.5 * logarithmOfOnePlus(argument), x);
}
