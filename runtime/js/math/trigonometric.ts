/** `sin`, `cos` and `tan`, of an angle reduced by quarter turns. See words.ts for the method. */
import {
  type double,
  type int,
  leadingZeros,
  magnitude,
  multiplyHigh,
  table,
  truncate,
  type uint32,
} from "../../system.ts";
import { borrowOf, topBitsOf } from "../bigint/limbs.ts";
import { binaryExponentOf, significandOf } from "../number/exact.ts";
import { fromHighWord, INFINITE_WORD, leadingPart, powerOfTwo, sizeWordOf } from "./words.ts";

const EIGHTH_TURN_WORD = 0x3fe921fb;
const TINY_WORD = 0x3e400000;
export const HALF_PI = Math.PI / 2;
export const HALF_PI_LOW = 6.123233995736766e-17;
const SINE_CUBIC = -0.16666666666666632;

/** The bits of `2 / pi`, after 64 zeros. */
const TWO_OVER_PI = table<uint32>([
  0, 0, 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab,
  0xdebbc561, 0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c, 0xfe1deb1c, 0xb129a73e, 0xe88235f5,
  0x2ebb4484, 0xe99c7026, 0xb45f7e41, 0x3991d639, 0x835339f4, 0x9c845f8b, 0xbdf9283b, 0x1ff897ff,
  0xde05980f, 0xef2f118b, 0x5a0a6d1f, 0x6d367ecf, 0x27cb09b7, 0x4f463f66, 0x9e5fea2d, 0x7527bac7,
  0xebe5f17b, 0x3d0739f7, 0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046, 0xfc7b6bab, 0xf0cfbc20,
]);

/** What is left of the angle last reduced, in two parts. */
let angleHigh: double = 0.0;
let angleLow: double = 0.0;

/** Returns the number of quarter turns taken from a positive angle. @inline */
function reduceAngle(angle: double): int {
  const word = sizeWordOf(angle);
  if (word > 0x413921fb) return reduceHugeAngle(angle);
  // pi/2 is taken in pieces of 33 bits, and in more of them as more of the angle cancels.
  const turns = truncate(angle * 0.6366197723675814 + 0.5);
  let rest = angle - turns * 1.5707963267341256;
  let correction = turns * 6.077100506506192e-11;
  if (cancelledBits(word, rest - correction) > 16 && isNearTurn(word, turns)) {
    let before = rest;
    let piece = turns * 6.077100506303966e-11;
    rest = before - piece;
    correction = turns * 2.0222662487959506e-21 - (before - rest - piece);
    if (turns > 1 && cancelledBits(word, rest - correction) > 49) {
      before = rest;
      piece = turns * 2.0222662487111665e-21;
      rest = before - piece;
      correction = turns * 8.4784276603689e-32 - (before - rest - piece);
    }
  }
  angleHigh = rest - correction;
  angleLow = rest - angleHigh - correction;
  return turns;
}

/** @inline */
function cancelledBits(word: int, rest: double): int {
  return (word >> 20) - (sizeWordOf(rest) >> 20);
}

function isNearTurn(word: int, turns: int): boolean {
  return turns >= 32 || word === sizeWordOf(turns * HALF_PI);
}

function twoOverPiAt(position: int): int {
  const index = position >> 5;
  const limb = (TWO_OVER_PI[index] << 32) | TWO_OVER_PI[index + 1];
  return (limb << (position & 31)) | ((TWO_OVER_PI[index + 2] << (position & 31)) >> 32);
}

/** Payne and Hanek's method: multiplies by the 192 bits of `2 / pi` that matter. @cold */
function reduceHugeAngle(angle: double): int {
  const significand = significandOf(angle);
  const position = binaryExponentOf(angle) + 62;
  const middleBits = twoOverPiAt(position + 64);
  const lowBits = twoOverPiAt(position + 128);
  const carried = multiplyHigh(significand, lowBits);
  const middle = significand * middleBits + carried;
  const top =
    significand * twoOverPiAt(position) +
    multiplyHigh(significand, middleBits) +
    borrowOf(middle, carried);

  // The top two bits count quarter turns, and the rest are a signed fraction of one.
  const sign = (top << 2) >> 63;
  const high = ((top << 2) | (middle >>> 62)) ^ sign;
  const low = ((middle << 2) | ((significand * lowBits) >>> 62)) ^ sign;
  const shift = leadingZeros(high);
  const fractionHigh = (high << shift) | topBitsOf(low, shift);
  const quarterHigh = (0xc90fdaa2 << 32) | 0x2168c234;
  const quarterLow = (0xc4c6628b << 32) | 0x80dc1cd1;
  const productHigh = multiplyHigh(fractionHigh, quarterHigh);
  const productLow =
    ((fractionHigh * quarterHigh) >>> 16) +
    (multiplyHigh(fractionHigh, quarterLow) >>> 16) +
    (multiplyHigh(low << shift, quarterHigh) >>> 16);
  const scale = (sign === 0 ? 1.0 : -1.0) * powerOfTwo(-52 - shift);
  const leading = (productHigh >>> 11) * scale;
  const trailing = (((productHigh & 0x7ff) << 48) + productLow) * scale * powerOfTwo(-59);
  angleHigh = leading + trailing;
  angleLow = leading - angleHigh + trailing;
  return (top >>> 62) - sign;
}

/** @inline */
function sineSeries(z: double): double {
  const tail = 2.7557313707070068e-6 + z * (-2.5050760253406863e-8 + z * 1.58969099521155e-10);
  return 0.00833333333332249 + z * (-0.0001984126982985795 + z * tail);
}

function reducedSine(x: double, low: double): double {
  if (sizeWordOf(x) < TINY_WORD) return x;
  const z = x * x;
  const cube = z * x;
  return x - (z * (0.5 * low - cube * sineSeries(z)) - low - cube * SINE_CUBIC);
}

function reducedCosine(x: double, low: double): double {
  const word = sizeWordOf(x);
  if (word < TINY_WORD) return 1.0;
  const z = x * x;
  const tail = -2.7557314351390663e-7 + z * (2.087572321298175e-9 + z * -1.1359647557788195e-11);
  const inner = -0.001388888888887411 + z * (2.480158728947673e-5 + z * tail);
  const series = z * (0.0416666666666666 + z * inner);
  // Taking the same short number from both 1 and z / 2 makes their difference exact.
  const offset =
    word < 0x3fd33333 ? 0.0 : word > 0x3fe90000 ? 0.28125 : fromHighWord(word - 0x200000);
  return 1 - offset - (0.5 * z - offset - (z * series - x * low));
}

/** The sine of the reduced angle plus some quarter turns. @inline */
function sineAfterTurns(turns: int): double {
  const value =
    (turns & 1) === 0 ? reducedSine(angleHigh, angleLow) : reducedCosine(angleHigh, angleLow);
  return (turns & 2) === 0 ? value : -value;
}

export function sine(x: double): double {
  const word = sizeWordOf(x);
  if (word < TINY_WORD) return x;
  if (word <= EIGHTH_TURN_WORD) return x + x * x * x * (SINE_CUBIC + x * x * sineSeries(x * x));
  if (word >= INFINITE_WORD) return x - x;
  return sineAfterTurns(reduceAngle(magnitude(x)) + (x < 0 ? 2 : 0));
}

export function cosine(x: double): double {
  const word = sizeWordOf(x);
  if (word <= EIGHTH_TURN_WORD) return reducedCosine(x, 0);
  if (word >= INFINITE_WORD) return x - x;
  return sineAfterTurns(reduceAngle(magnitude(x)) + 1);
}

/** The tangent, or else minus its inverse. */
function reducedTangent(angle: double, lowPart: double, isInverse: boolean): double {
  if (sizeWordOf(angle) < 0x3e300000) return isInverse ? negatedInverse(angle, lowPart) : angle;
  // Near an eighth of a turn, the series is in the distance from there.
  const isLarge = sizeWordOf(angle) >= 0x3fe59428;
  const sign = angle < 0 ? -1.0 : 1.0;
  const x = isLarge ? HALF_PI / 2 - sign * angle + (HALF_PI_LOW / 2 - sign * lowPart) : angle;
  const low = isLarge ? 0.0 : lowPart;
  const z = x * x;
  const w = z * z;
  const oddTail = 0.0005880412408202641 + w * (7.817944429395571e-5 + w * -1.8558637485527546e-5);
  const odd =
    0.13333333333320124 + w * (0.021869488294859542 + w * (0.0035920791075913124 + w * oddTail));
  const evenTail = 0.0002464631348184699 + w * (7.140724913826082e-5 + w * 2.590730518636337e-5);
  const even =
    0.05396825397622605 + w * (0.0088632398235993 + w * (0.0014562094543252903 + w * evenTail));
  const cube = z * x;
  const rest = low + z * (cube * (odd + z * even) + low) + 0.3333333333333341 * cube;
  const sum = x + rest;
  if (!isLarge) return isInverse ? negatedInverse(x, rest) : sum;
  const unit = isInverse ? -1.0 : 1.0;
  return sign * (unit - 2 * (x - ((sum * sum) / (sum + unit) - rest)));
}

/** `-1 / (high + low)`. */
function negatedInverse(high: double, low: double): double {
  const leading = leadingPart(high + low);
  const inverse = -1 / (high + low);
  const short = leadingPart(inverse);
  return short + inverse * (1 + short * leading + short * (low - (leading - high)));
}

export function tangent(x: double): double {
  const word = sizeWordOf(x);
  if (word <= EIGHTH_TURN_WORD) return reducedTangent(x, 0, false);
  if (word >= INFINITE_WORD) return x - x;
  const turns = reduceAngle(magnitude(x));
  const value = reducedTangent(angleHigh, angleLow, (turns & 1) !== 0);
  return x < 0 ? -value : value;
}
