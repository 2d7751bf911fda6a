/** The `Math` object. The work is in functions on doubles, which compiled code can call directly. */
import type { ValueList } from "../../heap/cell.ts";
import { areIntegers, boxNumber, integerOf, isInteger } from "../../heap/values.ts";
import {
  type double,
  doubleFromBits,
  doubleToBits,
  type int,
  leadingZeros,
  magnitude,
  roundToFloat32,
  squareRoot,
  type Value,
  wrapInt32,
} from "../../system.ts";
import { INFINITY, NOT_A_NUMBER, toDouble, toInt32, toNumber, toUint32 } from "../core/convert.ts";
import { defineObject, defineProperties, type Rest } from "../core/declare.ts";
import { Attributes } from "../core/descriptor.ts";
import { asList } from "../core/list.ts";
import { GlobalObject, ObjectPrototype } from "../core/prototypes.ts";
import {
  cubeRoot,
  exponential,
  exponentialMinusOne,
  hyperbolicCosine,
  hyperbolicSine,
  hyperbolicTangent,
} from "./exponential.ts";
import { arcCosine, arcSine, arcTangent, arcTangentOfRatio } from "./inverse-trigonometric.ts";
import {
  binaryLogarithm,
  decimalLogarithm,
  inverseHyperbolicCosine,
  inverseHyperbolicSine,
  inverseHyperbolicTangent,
  logarithm,
  logarithmOfOnePlus,
} from "./logarithm.ts";
import { power } from "./power.ts";
import { randomFraction } from "./random.ts";
import { roundDownward, roundHalfUp, roundTowardZero, roundUpward } from "./rounding.ts";
import { cosine, sine, tangent } from "./trigonometric.ts";

const MathObject = defineObject(ObjectPrototype);

/** As `Math.max`. @inline */
export function greaterOf(left: double, right: double): double {
  if (left > right) return left;
  if (left < right) return right;
  return left === right ? doubleFromBits(doubleToBits(left) & doubleToBits(right)) : NOT_A_NUMBER;
}

/** As `Math.min`. @inline */
export function lesserOf(left: double, right: double): double {
  if (left < right) return left;
  if (left > right) return right;
  return left === right ? doubleFromBits(doubleToBits(left) | doubleToBits(right)) : NOT_A_NUMBER;
}

/** @inline */
function extremeOf(
  count: int,
  first: Value,
  second: Value,
  rest: ValueList,
  isMax: boolean,
): Value {
  if (count === 2 && areIntegers(first, second)) {
    return integerOf(first) > integerOf(second) === isMax ? first : second;
  }
  if (count === 0) return isMax ? -INFINITY : INFINITY;
  let best = toDouble(first);
  for (let index = 1; index < count; index++) {
    const value = toDouble(index === 1 ? second : rest[index - 2]);
    best = isMax ? greaterOf(best, value) : lesserOf(best, value);
  }
  return boxNumber(best);
}

/** Scales by the largest and sums with Kahan's compensation, as V8 does. */
function hypotenuse(values: ValueList): double {
  let largest = 0.0;
  let total = 0.0;
  for (let index = 0; index < values.length; index++) {
    values[index] = toNumber(values[index]);
    const size = magnitude(toDouble(values[index]));
    if (size > largest) largest = size;
    total += size;
  }
  if (largest === INFINITY) return INFINITY;
  if (!(total > 0)) return total;
  let sum = 0.0;
  let compensation = 0.0;
  for (const value of values) {
    const scaled = toDouble(value) / largest;
    const term = scaled * scaled - compensation;
    compensation = sum + term - sum - term;
    sum += term;
  }
  return squareRoot(sum) * largest;
}

defineProperties(GlobalObject, { Math: MathObject });

defineProperties(MathObject, {
  abs(x: Value): Value {
    return boxNumber(magnitude(toDouble(x)));
  },
  acos(x: Value): double {
    return arcCosine(toDouble(x));
  },
  acosh(x: Value): double {
    return inverseHyperbolicCosine(toDouble(x));
  },
  asin(x: Value): double {
    return arcSine(toDouble(x));
  },
  asinh(x: Value): double {
    return inverseHyperbolicSine(toDouble(x));
  },
  atan(x: Value): double {
    return arcTangent(toDouble(x));
  },
  atanh(x: Value): double {
    return inverseHyperbolicTangent(toDouble(x));
  },
  atan2(y: Value, x: Value): double {
    return arcTangentOfRatio(toDouble(y), toDouble(x));
  },
  ceil(x: Value): Value {
    return isInteger(x) ? x : boxNumber(roundUpward(toDouble(x)));
  },
  cbrt(x: Value): double {
    return cubeRoot(toDouble(x));
  },
  expm1(x: Value): double {
    return exponentialMinusOne(toDouble(x));
  },
  clz32(x: Value): int {
    return leadingZeros((toUint32(x) << 32) | (1 << 31));
  },
  cos(x: Value): double {
    return cosine(toDouble(x));
  },
  cosh(x: Value): double {
    return hyperbolicCosine(toDouble(x));
  },
  exp(x: Value): double {
    return exponential(toDouble(x));
  },
  floor(x: Value): Value {
    return isInteger(x) ? x : boxNumber(roundDownward(toDouble(x)));
  },
  fround(x: Value): double {
    return roundToFloat32(toDouble(x));
  },
  /** @length 2 */
  hypot(...values: Rest): double {
    return hypotenuse(asList(values));
  },
  imul(left: Value, right: Value): int {
    return wrapInt32(toInt32(left) * toInt32(right));
  },
  log(x: Value): double {
    return logarithm(toDouble(x));
  },
  log1p(x: Value): double {
    return logarithmOfOnePlus(toDouble(x));
  },
  log2(x: Value): double {
    return binaryLogarithm(toDouble(x));
  },
  log10(x: Value): double {
    return decimalLogarithm(toDouble(x));
  },
  max(argumentCount: int, first: Value, second: Value, ...rest: Rest): Value {
    return extremeOf(argumentCount, first, second, asList(rest), true);
  },
  min(argumentCount: int, first: Value, second: Value, ...rest: Rest): Value {
    return extremeOf(argumentCount, first, second, asList(rest), false);
  },
  pow(base: Value, exponent: Value): Value {
    return boxNumber(power(toDouble(base), toDouble(exponent)));
  },
  random(): double {
    return randomFraction();
  },
  round(x: Value): Value {
    return isInteger(x) ? x : boxNumber(roundHalfUp(toDouble(x)));
  },
  sign(x: Value): Value {
    const value = toDouble(x);
    return boxNumber(value > 0 ? 1.0 : value < 0 ? -1.0 : value);
  },
  sin(x: Value): double {
    return sine(toDouble(x));
  },
  sinh(x: Value): double {
    return hyperbolicSine(toDouble(x));
  },
  sqrt(x: Value): double {
    return squareRoot(toDouble(x));
  },
  tan(x: Value): double {
    return tangent(toDouble(x));
  },
  tanh(x: Value): double {
    return hyperbolicTangent(toDouble(x));
  },
  trunc(x: Value): Value {
    return isInteger(x) ? x : boxNumber(roundTowardZero(toDouble(x)));
  },
});

defineProperties(
  MathObject,
  {
    E: Math.E,
    LN10: Math.LN10,
    LN2: Math.LN2,
    LOG10E: Math.LOG10E,
    LOG2E: Math.LOG2E,
    PI: Math.PI,
    SQRT1_2: Math.SQRT1_2,
    SQRT2: Math.SQRT2,
  },
  Attributes.None,
);

defineProperties(MathObject, { [Symbol.toStringTag]: "Math" }, Attributes.Configurable);
