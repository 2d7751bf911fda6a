import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  floatAdd,
  floatClass,
  floatCompare,
  floatConvert,
  floatDivide,
  floatFromInteger,
  floatFromNumber,
  floatFromText,
  floatMultiply,
  floatSubtract,
  floatToInteger,
  floatToNumber,
} from "../../src/ir/softfloat.ts";

const holds = (...property) => fc.assert(fc.property(...property), { seed: 1, numRuns: 1000 });

describe.each([
  ["f32", fc.float(), Math.fround],
  ["f64", fc.double(), (value) => value],
])("%s agrees with the hardware", (format, values, round) => {
  const encode = (value) => floatFromNumber(format, value);

  test.each([
    ["add", floatAdd, (a, b) => a + b],
    ["subtract", floatSubtract, (a, b) => a - b],
    ["multiply", floatMultiply, (a, b) => a * b],
    ["divide", floatDivide, (a, b) => a / b],
  ])("%s", (_, soft, hard) => {
    holds(values, values, (a, b) => {
      expect(floatToNumber(format, soft(format, encode(a), encode(b)))).toBe(round(hard(a, b)));
    });
  });

  test("compare", () => {
    holds(values, values, (a, b) => {
      const order = floatCompare(format, encode(a), encode(b));
      expect([order < 0, order === 0, order > 0]).toEqual([a < b, a === b, a > b]);
    });
  });

  test("rounding from double", () => {
    holds(fc.double(), (value) => Object.is(floatToNumber(format, encode(value)), round(value)));
  });
});

test("decimal text is rounded correctly", () => {
  holds(fc.bigInt(0n, 10n ** 30n), fc.integer({ min: -360, max: 320 }), (digits, exponent) => {
    const text = `${digits}e${exponent}`;
    expect(floatToNumber("f64", floatFromText("f64", text))).toBe(Number(text));
  });
});

test.each(["f80", "f128"])("%s holds every double and every 64-bit integer", (format) => {
  holds(fc.double(), (value) =>
    Object.is(floatToNumber(format, floatFromNumber(format, value)), value),
  );
  holds(
    fc.bigInt(-(2n ** 64n), 2n ** 64n),
    (value) => floatToInteger(format, floatFromInteger(format, value)) === value,
  );
});

test.each([
  ["f80", "0.1", 0x3ffb_cccccccccccccccdn],
  ["f80", "0x1p-16445", 1n],
  ["f80", "1e99999999999", 0x7fff_8000000000000000n],
  ["f128", "0.1", 0x3ffb_999999999999_999999999999999an],
  ["f32", "0x1.000001p0", 0x3f800000n],
  ["f32", "0x1.000003p0", 0x3f800002n],
  ["f64", "1e-99999999999", 0n],
  ["f64", "1.2.3", null],
])("%s reads %s", (format, text, bits) => {
  expect(floatFromText(format, text)).toBe(bits);
});

test("a NaN keeps its sign and payload when it is widened", () => {
  const wide = floatConvert("f32", "f80", 0xffc00001n);
  expect(wide).toBe(0xffff_c000010000000000n);
  expect(floatClass("f80", wide)).toBe("nan");
});
