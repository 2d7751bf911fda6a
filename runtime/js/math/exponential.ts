/** `exp`, `expm1`, the hyperbolic functions and `cbrt`. See words.ts for the method. */
import {
  type double,
  doubleFromBits,
  doubleToBits,
  type int,
  magnitude,
  quotient,
  truncate,
} from "../../system.ts";
import { INFINITY } from "../core/convert.ts";
import { withSignOf } from "./rounding.ts";
import {
  fromHighWord,
  INFINITE_WORD,
  LN2_HIGH,
  LN2_LOW,
  ONE_WORD,
  powerOfTwo,
  sizeWordOf,
  TWO_TO_54,
  timesPowerOfTwo,
} from "./words.ts";

const OVERFLOWS_ABOVE = 709.782712893384;
const UNDERFLOWS_BELOW = -745.1332191019411;
const HYPERBOLIC_OVERFLOWS_ABOVE = 710.4758600739439;

/** How many times `ln 2` to take away. @inline */
function multipleOfLn2(x: double): int {
  const word = sizeWordOf(x);
  if (word <= 0x3fd62e42) return 0;
  if (word < 0x3ff0a2b2) return x < 0 ? -1 : 1;
  return truncate(Math.LOG2E * x + (x < 0 ? -0.5 : 0.5));
}

/** The `c` for which `exp(r) = 1 + r + r c / (2 - c)`. @inline */
export function exponentialCorrection(r: double): double {
  const t = r * r;
  const tail = 6.613756321437934e-5 + t * (-1.6533902205465252e-6 + t * 4.1381367970572385e-8);
  return r - t * (0.16666666666666602 + t * (-0.0027777777777015593 + t * tail));
}

export function exponential(x: double): double {
  if (!(x <= OVERFLOWS_ABOVE)) return x + INFINITY;
  if (x < UNDERFLOWS_BELOW) return 0.0;
  if (x === 1) return Math.E;
  if (sizeWordOf(x) < 0x3e300000) return 1 + x;
  const k = multipleOfLn2(x);
  const high = x - k * LN2_HIGH;
  const low = k * LN2_LOW;
  const r = high - low;
  const c = exponentialCorrection(r);
  if (k === 0) return 1 - ((r * c) / (c - 2) - r);
  return timesPowerOfTwo(1 - (low - (r * c) / (2 - c) - high), k);
}

export function exponentialMinusOne(x: double): double {
  if (!(x <= OVERFLOWS_ABOVE)) return x + INFINITY;
  if (x < 0 && sizeWordOf(x) >= 0x4043687a) return -1.0;
  if (sizeWordOf(x) < 0x3c900000) return x;
  const k = multipleOfLn2(x);
  const high = x - k * LN2_HIGH;
  const r = high - k * LN2_LOW;
  const lost = high - r - k * LN2_LOW;

  const half = 0.5 * r;
  const s = r * half;
  const tail = -7.93650757867488e-5 + s * (4.008217827329362e-6 + s * -2.0109921818362437e-7);
  const series = 1 + s * (-0.03333333333333313 + s * (0.0015873015872548146 + s * tail));
  const t = 3 - series * half;
  const ratio = s * ((series - t) / (6 - r * t));
  if (k === 0) return r - (r * ratio - s);
  const error = r * (ratio - lost) - lost - s;
  if (k === -1) return 0.5 * (r - error) - 0.5;
  if (k === 1) return r < -0.25 ? -2 * (error - (r + 0.5)) : 1 + 2 * (r - error);
  if (k < 0 || k > 56) return timesPowerOfTwo(1 - (error - r), k) - 1;
  const unit = powerOfTwo(-k);
  return (k < 20 ? 1 - unit - (error - r) : r - (error + unit) + 1) * powerOfTwo(k);
}

/** `exp(size) / 2`, for a size so large that `exp(-size)` does not count. */
function halfExponential(size: double, overflows: boolean): double {
  if (!overflows) return 0.5 * exponential(size);
  if (size > HYPERBOLIC_OVERFLOWS_ABOVE) return INFINITY;
  const root = exponential(0.5 * size);
  return 0.5 * root * root;
}

export function hyperbolicSine(x: double): double {
  const size = magnitude(x);
  if (size < powerOfTwo(-28)) return x;
  if (!(size < 22)) return withSignOf(halfExponential(size, size > 709.7822265625), x);
  const t = exponentialMinusOne(size);
  return withSignOf(0.5 * (size < 1 ? 2 * t - (t * t) / (t + 1) : t + t / (t + 1)), x);
}

export function hyperbolicCosine(x: double): double {
  const size = magnitude(x);
  const word = sizeWordOf(x);
  if (word >= 0x40360000) return halfExponential(size, word >= 0x40862e42);
  if (word >= 0x3fd62e43) {
    const whole = exponential(size);
    return 0.5 * whole + 0.5 / whole;
  }
  const t = exponentialMinusOne(size);
  return 1 + (t * t) / (2 * (1 + t));
}

export function hyperbolicTangent(x: double): double {
  const word = sizeWordOf(x);
  if (word < 0x3e300000) return x;
  if (magnitude(x) >= 22) return withSignOf(1.0, x);
  if (word >= ONE_WORD) return withSignOf(1 - 2 / (exponentialMinusOne(2 * magnitude(x)) + 2), x);
  const t = exponentialMinusOne(-2 * magnitude(x));
  return withSignOf(-t / (t + 2), x);
}

/** A guess from the bits, a polynomial to 23 bits, and one step of Halley's method. */
export function cubeRoot(x: double): double {
  const word = sizeWordOf(x);
  if (x === 0 || word >= INFINITE_WORD) return x;
  const guessWord =
    word < 0x100000
      ? quotient(sizeWordOf(x * TWO_TO_54), 3) + 696219795
      : quotient(word, 3) + 715094163;
  const guess = withSignOf(fromHighWord(guessWord), x);
  const r = guess * guess * (guess / x);
  const low = 1.87595182427177 + r * (-1.8849797954337717 + r * 1.6214297201053545);
  const better = guess * (low + r * r * r * (-0.758397934778766 + r * 0.14599619288661245));
  const t = doubleFromBits((doubleToBits(better) + 0x80000000) & (-1 << 30));
  const ratio = x / (t * t);
  return t + t * ((ratio - t) / (t + t + ratio));
}
