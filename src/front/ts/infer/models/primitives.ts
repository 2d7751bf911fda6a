/**
 * Models of the built-ins that give primitives. Where one says that a result is an integer, the
 * runtime's function must give it in that form.
 */
import { numberPart } from "../arithmetic.ts";
import { isUntouched, STRING_LENGTH } from "../properties.ts";
import { Group } from "../things.ts";
import {
  BOOLEAN,
  FOREIGN,
  FRACTION,
  INT32,
  isOnly,
  Kind,
  LIKELY_INTEGER,
  mayBe,
  mayBeObject,
  ofKinds,
  ofRange,
  ofThing,
  TEXT,
  UNDEFINED,
  type ValueType,
  withRange,
} from "../value-type.ts";
import { argument, giving, type Model, type Models, predicting, sharing } from "./model.ts";

const CODE_UNIT = ofRange(0, 0xffff, Kind.Inexact);
const POSITION = ofRange(-1, STRING_LENGTH.high);

/** A function of numbers, which gives integers for integers. */
function numeric(
  ofIntegers: (values: readonly ValueType[]) => ValueType,
  keepsFractions: boolean,
): Model {
  return (call) => {
    call.convert();
    const values = call.values.map(numberPart);
    if (values.length > 0 && values.every((type) => isOnly(type, Kind.Integer)))
      return ofIntegers(values);
    const isDouble = values.some((type) => mayBe(type, keepsFractions ? Kind.Double : Kind.Large));
    return isDouble ? ofKinds(Kind.Integer | Kind.Fraction) : LIKELY_INTEGER;
  };
}

function extreme(pick: (...numbers: number[]) => number): Model {
  const ofIntegers = (values: readonly ValueType[]): ValueType =>
    withRange(
      values[0],
      pick(...values.map(({ low }) => low)),
      pick(...values.map(({ high }) => high)),
    );
  return numeric(ofIntegers, true);
}

/** With an object for a pattern, these give whatever that object's method does. */
function withPlainPattern(model: Model): Model {
  return (call) => {
    const { analysis } = call;
    const isPlain =
      !mayBeObject(argument(call, 0)) &&
      isUntouched(analysis, analysis.heirOf("StringPrototype"), [Group.Symbols]);
    return isPlain ? model(call) : predicting(call, model(call));
  };
}

/** What is only wrapped when it is called with `new`. */
function conversion(result: (value: ValueType) => ValueType): Model {
  return (call) => {
    call.convert();
    return call.isNew ? FOREIGN : result(argument(call, 0));
  };
}

export const PRIMITIVE_MODELS: Models = {
  ...sharing(
    "Math.",
    `sqrt cbrt sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp expm1 log log2
    log10 log1p hypot random fround`,
    giving(FRACTION),
  ),
  ...sharing(
    "Math.",
    "floor ceil round trunc",
    numeric(([value]) => value, false),
  ),
  "Math.abs": numeric(([{ low, high }]) => ofRange(0, Math.max(0 - low, high)), true),
  "Math.min": extreme(Math.min),
  "Math.max": extreme(Math.max),
  "Math.pow": numeric(() => LIKELY_INTEGER, true),
  "Math.sign": giving(LIKELY_INTEGER),
  "Math.imul": giving(INT32),
  "Math.clz32": giving(ofRange(0, 32)),
  ...sharing("Number.", "isInteger isFinite isNaN isSafeInteger", () => BOOLEAN),
  ...sharing("", "isNaN isFinite", giving(BOOLEAN)),
  ...sharing("", "parseInt Date.now", giving(LIKELY_INTEGER)),
  ...sharing("", "parseFloat performance.now", giving(FRACTION)),
  ...sharing("Number.prototype.", "toString toFixed toPrecision toExponential", giving(TEXT)),
  Number: conversion((value) => ofKinds(Kind.Integer | Kind.Inexact | (value.kinds & Kind.Double))),
  String: conversion(() => TEXT),
  Boolean: (call) => (call.isNew ? FOREIGN : BOOLEAN),
  Symbol: giving(ofKinds(Kind.Symbol)),
  BigInt: giving(ofKinds(Kind.BigInt)),
  ...sharing("String.", "fromCharCode fromCodePoint", giving(TEXT)),
  ...sharing(
    "String.prototype.",
    `charAt slice substring substr toUpperCase toLowerCase trim trimStart trimEnd padStart padEnd
    repeat concat toString normalize`,
    giving(TEXT),
  ),
  ...sharing("String.prototype.", "includes startsWith endsWith", giving(BOOLEAN)),
  ...sharing("String.prototype.", "indexOf lastIndexOf", giving(POSITION)),
  ...sharing("String.prototype.", "replace replaceAll", withPlainPattern(giving(TEXT))),
  "String.prototype.charCodeAt": giving(CODE_UNIT),
  "String.prototype.codePointAt": giving(ofRange(0, 0x10ffff, Kind.Undefined)),
  "String.prototype.localeCompare": giving(LIKELY_INTEGER),
  "String.prototype.split": withPlainPattern((call) => {
    const pieces = call.analysis.arrayHere();
    call.convert();
    call.analysis.writeField(pieces, Group.Elements, TEXT);
    return ofThing(pieces);
  }),
  "JSON.stringify": (call) => {
    // A replacer is handed the values.
    if (mayBeObject(argument(call, 1))) call.foreign();
    else call.convert();
    return ofKinds(Kind.Text | Kind.Undefined);
  },
  ...sharing("console.", "log error warn info", giving(UNDEFINED)),
};
