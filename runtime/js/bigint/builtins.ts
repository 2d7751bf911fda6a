/** The `BigInt` function and its prototype. */
import { isNumber, numberOf } from "../../heap/values.ts";
import type { int, Value } from "../../system.ts";
import { toIndex, toPrimitive } from "../core/convert.ts";
import { defineConstructor, defineProperties } from "../core/declare.ts";
import { Attributes } from "../core/descriptor.ts";
import { describeValue, throwRangeError, throwTypeError } from "../core/errors.ts";
import { GlobalObject } from "../core/prototypes.ts";
import { JSWrapper } from "../core/wrapper.ts";
import { isWholeNumber } from "../math/rounding.ts";
import { toRadix } from "../number/formats.ts";
import { formatForLocale } from "../number/locale.ts";
import { BigIntPrototype, bigIntOfDouble, JSBigInt, toBigInt } from "./bigint.ts";
import { wrapBigInt } from "./bits.ts";

const BigIntConstructor = defineConstructor("BigInt", BigIntPrototype, convertToBigInt);

function convertToBigInt(newTarget: Value, value: Value): JSBigInt {
  if (newTarget !== undefined) throwTypeError("BigInt is not a constructor");
  const primitive = toPrimitive(value, "number");
  if (!isNumber(primitive)) return toBigInt(primitive);
  if (!isWholeNumber(numberOf(primitive))) {
    throwRangeError(
      `The number ${describeValue(primitive)} cannot be converted to a BigInt because it is not an integer`,
    );
  }
  return bigIntOfDouble(numberOf(primitive));
}

function thisBigInt(receiver: Value, method: string): JSBigInt {
  const value = receiver instanceof JSWrapper ? receiver.value : receiver;
  if (value instanceof JSBigInt) return value;
  throwTypeError(`BigInt.prototype.${method} requires that 'this' be a BigInt`);
}

function toBitCount(bits: Value): int {
  return toIndex(bits, "Invalid value: not (convertible to) a safe integer");
}

defineProperties(GlobalObject, { BigInt: BigIntConstructor });

defineProperties(BigIntConstructor, {
  asUintN(bits: Value, value: Value): JSBigInt {
    const count = toBitCount(bits);
    return wrapBigInt(toBigInt(value), count, false);
  },
  asIntN(bits: Value, value: Value): JSBigInt {
    const count = toBitCount(bits);
    return wrapBigInt(toBigInt(value), count, true);
  },
});

defineProperties(BigIntPrototype, {
  toLocaleString(locales?: Value, options?: Value): string {
    return formatForLocale(thisBigInt(this, "toLocaleString").toText(10), locales, options);
  },
  toString(radix?: Value): string {
    return thisBigInt(this, "toString").toText(toRadix(radix));
  },
  valueOf(): JSBigInt {
    return thisBigInt(this, "valueOf");
  },
});

defineProperties(BigIntPrototype, { [Symbol.toStringTag]: "BigInt" }, Attributes.Configurable);
