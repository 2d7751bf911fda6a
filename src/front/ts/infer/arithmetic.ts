/** The types that the arithmetic operators give, with ranges for integers. */
import { Dynamic } from "../../../ir/dynamic.ts";
import {
  COUNTER_BOUND,
  expecting,
  FRACTION,
  INT32,
  isOnly,
  Kind,
  LIKELY_INTEGER,
  mayBe,
  mayBeObject,
  NOTHING,
  ofKinds,
  ofRange,
  restrict,
  UINT32,
  type ValueType,
  withRange,
} from "./value-type.ts";

const LARGEST_COUNTING_STEP = 4;
/** Multiplying any 32 bits by a constant this large is taken to overflow, as hashes do. */
const LEAST_HASH_MULTIPLIER = 2 ** 23;

/** What ToNumber gives, leaving BigInts aside. */
export function numberPart(type: ValueType): ValueType {
  if (isOnly(type, Kind.Number)) return type;
  const doubles = type.kinds & Kind.Double;
  if (mayBeObject(type) || mayBe(type, Kind.String | Kind.Nullish | Kind.Boolean)) {
    const isIntegerOrMissing = isOnly(type, Kind.Number | Kind.Undefined | Kind.Hole);
    const any = expecting(ofKinds(Kind.Integer | Kind.Inexact | doubles), type.likely);
    return isIntegerOrMissing ? withRange(any, type.low, type.high) : any;
  }
  return restrict(type, Kind.Number);
}

/** Both operands are numbers. */
export function arithmeticResult(operation: Dynamic, left: ValueType, right: ValueType): ValueType {
  if (left.kinds === 0 || right.kinds === 0) return NOTHING;
  if (operation >= Dynamic.BitAnd) return bitwiseResult(operation, left, right);
  const kinds = left.kinds | right.kinds;
  if (operation === Dynamic.Divide || (kinds & Kind.Fraction) !== 0) return FRACTION;
  if (operation === Dynamic.Power) return powerResult(left, right);
  if (operation === Dynamic.Remainder) return remainderResult(left, right);
  if ((kinds & Kind.Large) !== 0) return ofKinds(Kind.Large);
  if (operation === Dynamic.Multiply && (isHashing(left, right) || isHashing(right, left))) {
    return ofKinds(Kind.Large);
  }
  if ((kinds & Kind.Inexact) !== 0)
    return expecting(LIKELY_INTEGER, left.likely & right.likely & Kind.Integer);
  if (operation === Dynamic.Multiply) return productResult(left, right);
  if (operation === Dynamic.Add) return sumResult(left, right.low, right.high);
  return sumResult(left, -right.high, -right.low);
}

function isHashing(multiplier: ValueType, other: ValueType): boolean {
  const isConstant = multiplier.kinds === Kind.Integer && multiplier.low === multiplier.high;
  return isConstant && multiplier.low >= LEAST_HASH_MULTIPLIER && other.high >= 2 ** 31 - 1;
}

function sumResult(left: ValueType, low: number, high: number): ValueType {
  const isStep = low >= -LARGEST_COUNTING_STEP && high <= LARGEST_COUNTING_STEP;
  if (!isStep || left.low < -COUNTER_BOUND || left.high > COUNTER_BOUND) {
    return ofRange(left.low + low, left.high + high);
  }
  const least = Math.max(left.low + low, -COUNTER_BOUND);
  return withRange(left, least, Math.min(left.high + high, COUNTER_BOUND));
}

function productResult(left: ValueType, right: ValueType): ValueType {
  const corners = [left.low, left.high].flatMap((one) => [one * right.low, one * right.high]);
  const mayBeMinusZero = (holdsZero(left) && right.low < 0) || (holdsZero(right) && left.low < 0);
  // Adding zero turns -0 into 0.
  return ofRange(
    Math.min(...corners) + 0,
    Math.max(...corners) + 0,
    mayBeMinusZero ? Kind.Inexact : 0,
  );
}

function holdsZero({ low, high }: ValueType): boolean {
  return low <= 0 && high >= 0;
}

function remainderResult(left: ValueType, right: ValueType): ValueType {
  if (right.kinds !== Kind.Integer) return LIKELY_INTEGER;
  const largest = Math.max(Math.max(-right.low, right.high) - 1, 0);
  if (left.kinds !== Kind.Integer) return ofRange(0 - largest, largest, Kind.Inexact);
  const low = left.low < 0 ? Math.max(left.low, 0 - largest) : 0;
  const mayBeInexact = left.low < 0 || holdsZero(right);
  return ofRange(low, Math.min(Math.max(left.high, 0), largest), mayBeInexact ? Kind.Inexact : 0);
}

function powerResult(base: ValueType, exponent: ValueType): ValueType {
  const areConstant = [base, exponent].every(
    (type) => type.kinds === Kind.Integer && type.low === type.high,
  );
  if (!areConstant) return mayBe(base, Kind.Large) ? FRACTION : LIKELY_INTEGER;
  // Exact arithmetic, so that the result does not hang on the host's `pow`.
  if (exponent.low < 0 || exponent.low > 64) return ofKinds(Kind.Integer | Kind.Fraction);
  const power = Number(BigInt(base.low) ** BigInt(exponent.low));
  return Number.isSafeInteger(power) ? ofRange(power, power) : ofKinds(Kind.Integer | Kind.Large);
}

export function negationResult(operand: ValueType): ValueType {
  if (operand.kinds === 0) return NOTHING;
  if (mayBe(operand, Kind.Double)) return ofKinds(operand.kinds & Kind.Double);
  if (mayBe(operand, Kind.Inexact)) return LIKELY_INTEGER;
  return ofRange(0 - operand.high, 0 - operand.low, holdsZero(operand) ? Kind.Inexact : 0);
}

function asInt32(type: ValueType): ValueType {
  return type.kinds === Kind.Integer && type.low >= INT32.low && type.high <= INT32.high
    ? type
    : INT32;
}

function bitwiseResult(
  operation: Dynamic,
  leftNumber: ValueType,
  rightNumber: ValueType,
): ValueType {
  const left = asInt32(leftNumber);
  const right = asInt32(rightNumber);
  const isCountKnown = right.low >= 0 && right.high <= 31;
  const leastCount = isCountKnown ? right.low : 0;
  switch (operation) {
    case Dynamic.BitAnd: {
      const limits = [left, right].filter(({ low }) => low >= 0).map(({ high }) => high);
      return limits.length === 0 ? INT32 : ofRange(0, Math.min(...limits));
    }
    case Dynamic.ShiftLeft: {
      const high = left.high * 2 ** right.high;
      if (!isCountKnown || left.low < 0 || high > INT32.high) return INT32;
      return ofRange(left.low * 2 ** right.low, high);
    }
    case Dynamic.ShiftRight:
      return ofRange(Math.min(left.low >> leastCount, 0), Math.max(left.high >> leastCount, 0));
    case Dynamic.ShiftRightUnsigned:
      return ofRange(0, (left.low >= 0 ? left.high : UINT32.high) >>> leastCount);
    default:
      if (left.low < 0 || right.low < 0) return INT32;
      return ofRange(0, 2 ** (32 - Math.clz32(left.high | right.high)) - 1);
  }
}
