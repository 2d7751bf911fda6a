/** `asin`, `acos`, `atan` and `atan2`. See words.ts for the method. */
import { type double, doubleToBits, magnitude, squareRoot } from "../../system.ts";
import { INFINITY, NOT_A_NUMBER } from "../core/convert.ts";
import { withSignOf } from "./rounding.ts";
import { HALF_PI, HALF_PI_LOW } from "./trigonometric.ts";
import { leadingPart, sizeWordOf } from "./words.ts";

const QUARTER_PI = HALF_PI / 2;

/** `asin(x) / x - 1`, from the square of `x`. */
function arcSineRatio(z: double): double {
  const tail = -0.04005553450067941 + z * (0.0007915349942898145 + z * 3.479331075960212e-5);
  const inner = -0.3255658186224009 + z * (0.20121253213486293 + z * tail);
  const below = 2.0209457602335057 + z * (-0.6882839716054533 + z * 0.07703815055590194);
  return (z * (0.16666666666666666 + z * inner)) / (1 + z * (-2.403394911734414 + z * below));
}

export function arcSine(x: double): double {
  const size = magnitude(x);
  if (!(size < 1)) return size === 1 ? x * HALF_PI : NOT_A_NUMBER;
  if (size < 0.5) return sizeWordOf(x) < 0x3e500000 ? x : x + x * arcSineRatio(x * x);
  const z = (1 - size) * 0.5;
  const root = squareRoot(z);
  const ratio = arcSineRatio(z);
  if (sizeWordOf(x) >= 0x3fef3333)
    return withSignOf(HALF_PI - (2 * (root + root * ratio) - HALF_PI_LOW), x);
  const high = leadingPart(root);
  const low = (z - high * high) / (root + high);
  const rest = 2 * root * ratio - (HALF_PI_LOW - 2 * low);
  return withSignOf(QUARTER_PI - (rest - (QUARTER_PI - 2 * high)), x);
}

export function arcCosine(x: double): double {
  const size = magnitude(x);
  if (!(size < 1)) return x === 1 ? 0.0 : x === -1 ? Math.PI : NOT_A_NUMBER;
  if (size < 0.5) return HALF_PI - (x - (HALF_PI_LOW - x * arcSineRatio(x * x)));
  const z = (1 - size) * 0.5;
  const root = squareRoot(z);
  const rest = arcSineRatio(z) * root;
  if (x < 0) return Math.PI - 2 * (root + (rest - HALF_PI_LOW));
  const high = leadingPart(root);
  return 2 * (high + (rest + (z - high * high) / (root + high)));
}

/** `x - atan(x)`. */
function arcTangentShortfall(x: double): double {
  const z = x * x;
  const w = z * z;
  const oddTail = 0.06661073137387531 + w * (0.049768779946159324 + w * 0.016285820115365782);
  const odd =
    0.3333333333333293 + w * (0.14285714272503466 + w * (0.09090887133436507 + w * oddTail));
  const evenTail = -0.0769187620504483 + w * (-0.058335701337905735 + w * -0.036531572744216916);
  const even = -0.19999999999876483 + w * (-0.11111110405462356 + w * evenTail);
  return x * (z * odd + w * even);
}

/** A known angle, in two parts, plus `atan(x)`. */
function angleBeyond(high: double, low: double, x: double): double {
  return high - (arcTangentShortfall(x) - low - x);
}

function positiveArcTangent(x: double): double {
  if (x < 0.4375) return sizeWordOf(x) < 0x3e400000 ? x : x - arcTangentShortfall(x);
  if (x < 0.6875)
    return angleBeyond(0.4636476090008061, 2.2698777452961687e-17, (2 * x - 1) / (2 + x));
  if (x < 1.1875) return angleBeyond(QUARTER_PI, HALF_PI_LOW / 2, (x - 1) / (x + 1));
  if (x < 2.4375)
    return angleBeyond(0.982793723247329, 1.3903311031230998e-17, (x - 1.5) / (1 + 1.5 * x));
  return angleBeyond(HALF_PI, HALF_PI_LOW, -1 / x);
}

export function arcTangent(x: double): double {
  return withSignOf(positiveArcTangent(magnitude(x)), x);
}

export function arcTangentOfRatio(y: double, x: double): double {
  if (!(magnitude(x) + magnitude(y) >= 0)) return NOT_A_NUMBER;
  const isLeft = doubleToBits(x) < 0;
  if (y === 0) return isLeft ? withSignOf(Math.PI, y) : y;
  if (magnitude(x) === INFINITY && magnitude(y) === INFINITY) {
    return withSignOf(isLeft ? 3 * QUARTER_PI : QUARTER_PI, y);
  }
  if (magnitude(x) === INFINITY) return withSignOf(isLeft ? Math.PI : 0.0, y);
  const steepness = (sizeWordOf(y) - sizeWordOf(x)) >> 20;
  if (x === 0 || magnitude(y) === INFINITY || steepness > 60) return withSignOf(HALF_PI, y);
  const angle = positiveArcTangent(magnitude(y / x));
  return withSignOf(isLeft ? Math.PI - (angle - 2 * HALF_PI_LOW) : angle, y);
}
