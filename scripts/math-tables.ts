/**
 * Rewrites the constants and tables of the C library's mathematical functions:
 * `npx tsx scripts/math-tables.ts`. Everything is summed from series in fixed-point integers, with
 * hundreds of bits to spare. The result is committed, so that every build has the same.
 */
import { writeFileSync } from "node:fs";
import { join } from "node:path";

const BITS = 640n;
const ONE = 1n << BITS;
/** The significand widths of double, x87's long double and binary128. */
const PRECISIONS = [53, 64, 113];
/** Enough for the compiler to round a literal to any of them. */
const LITERAL_BITS = 117;
/** A head this short times half of any significand is exact. */
const HEAD_BITS = 26;

const absolute = (x: bigint): bigint => (x < 0n ? -x : x);
const bitLength = (x: bigint): number => absolute(x).toString(2).length;
const times = (x: bigint, y: bigint): bigint => (x * y) / ONE;
const over = (x: bigint, y: bigint): bigint => (x * ONE) / y;
const ratio = (x: number, y: number): bigint => over(BigInt(x), BigInt(y));
const range = (length: number): number[] => Array.from({ length }, (_, index) => index);

/** Sums a series, each of whose terms is made from the one before and its own number. */
function series(first: bigint, next: (term: bigint, n: bigint) => bigint): bigint {
  let sum = 0n;
  for (let term = first, n = 1n; term !== 0n; term = next(term, n++)) sum += term;
  return sum;
}

const exp = (x: bigint): bigint => series(ONE, (term, n) => times(term, x) / n);
const sin = (x: bigint): bigint =>
  series(x, (term, n) => -times(times(term, x), x) / (2n * n * (2n * n + 1n)));

/** Euler's series for the arctangent of p / q. */
const atan = (p: bigint, q: bigint, one = ONE): bigint =>
  series(
    (one * p * q) / (p * p + q * q),
    (term, n) => (term * 2n * n * p * p) / ((2n * n + 1n) * (p * p + q * q)),
  );

/** The logarithm of p / q, as twice an inverse hyperbolic tangent. */
const log = (p: bigint, q = 1n): bigint =>
  series(
    over(2n * (p - q), p + q),
    (term, n) => (term * (p - q) ** 2n * (2n * n - 1n)) / ((p + q) ** 2n * (2n * n + 1n)),
  );

const pi = (one: bigint): bigint => 16n * atan(1n, 5n, one) - 4n * atan(1n, 239n, one);

/** Brent and McMillan's quotient, whose error is about e^(-4 order). */
function eulerGamma(): bigint {
  const order = 64n;
  let [weighted, weights, harmonic] = [0n, 0n, 0n];
  for (let term = ONE, n = 1n; term !== 0n; term = (term * order ** 2n) / (n++) ** 2n) {
    weighted += times(term, harmonic);
    weights += term;
    harmonic += ONE / n;
  }
  return over(weighted, weights) - log(order);
}

const PI = pi(ONE);
const LN2 = log(2n);
const LN10 = log(10n);
/** The series for `log` converges fastest near 1. */
const LOG_PI = log(PI / 4n, ONE) + 2n * LN2;
const TWO_OVER_ROOT_PI = 2n * exp(-LOG_PI / 2n);

/** e^(x²) erfc(x). */
function scaledErfc(x: bigint): bigint {
  const square = times(x, x);
  const sum = series(x, (term, n) => times(term, 2n * square) / (2n * n + 1n));
  return exp(square) - times(TWO_OVER_ROOT_PI, sum);
}

/** Rounds to a multiple of 2^-places. */
function toPlaces(x: bigint, places: number): bigint {
  const shift = BITS - BigInt(places);
  return ((x + (1n << (shift - 1n))) >> shift) << shift;
}

const toBits = (x: bigint, bits: number): bigint => toPlaces(x, Number(BITS) - bitLength(x) + bits);

/** A C literal. What is left of an exact value is only the noise of the series, and becomes 0. */
function literal(exact: bigint): string {
  if (bitLength(exact) < 64) return "0";
  const x = toBits(exact, LITERAL_BITS);
  const length = bitLength(x);
  const digits = (absolute(x) >> BigInt(length - LITERAL_BITS)).toString(16);
  const fraction = digits.slice(1).replace(/0+$/, "");
  const sign = x < 0n ? "-" : "";
  return `${sign}0x1${fraction && "."}${fraction}p${length - 1 - Number(BITS)}L`;
}

const pair = (x: bigint, head: bigint): string => `{${literal(head)}, ${literal(x - head)}}`;
const shortPair = (x: bigint): string => pair(x, bitLength(x) < 64 ? 0n : toBits(x, HEAD_BITS));
/** Logarithms' heads share their last place, so that sums of them are exact. */
const logPair = (x: bigint): string => pair(x, toPlaces(x, 42));

function table(comment: string, declaration: string, rows: readonly string[]): string {
  const body = rows.map((row) => `    ${row},\n`).join("");
  return `/* ${comment} */\nstatic const ${declaration} = {\n${body}};\n`;
}

/** A step of argument reduction, in pieces whose products with a count of steps are exact. */
function pieces(name: string, x: bigint, widths: readonly number[]): string {
  let rest = x;
  const heads = widths.map((width) => {
    const head = toBits(rest, width);
    rest -= head;
    return head;
  });
  return [...heads, rest]
    .map((piece, index) => `#define ${name}_${index + 1} ((Real)${literal(piece)})\n`)
    .join("");
}

function constants(): string {
  const values = Object.entries({
    PI,
    INVERSE_PI: over(ONE, PI),
    TWO_OVER_ROOT_PI,
    LOG_PI,
    LN2,
    LN10,
    INVERSE_LN2: over(ONE, LN2),
    INVERSE_LN10: over(ONE, LN10),
    EULER_GAMMA: eulerGamma(),
  });
  const blocks = PRECISIONS.map((precision) => {
    const lines = values.map(([name, x]) => {
      const head = toBits(x, precision);
      return `#define ${name} \\\n  ((Pair)${pair(head + toBits(x - head, precision), head)})\n`;
    });
    return `if PRECISION == ${precision}\n${lines.join("")}`;
  });
  return `#${blocks.join("#el")}#endif\n`;
}

function logRow(index: number): string {
  // The last row halves, so that just under 1 its logarithm cancels the exponent's exactly.
  const scaled = index === 255 ? 256 : Math.round((512 * 256) / (256 + index));
  return `{${scaled} / 512.0, ${logPair(log(512n, BigInt(scaled)))}}`;
}

function erfcRow(index: number): string {
  const x = ratio(index, 8);
  const value = scaledErfc(x);
  return `{${shortPair(value)},\n     ${shortPair(2n * times(x, value) - TWO_OVER_ROOT_PI)}}`;
}

/** The fraction 1/2π in 32-bit words, as far as the largest exponent needs. */
function turnRows(): string[] {
  const [rows, wordsInRow] = [66, 8];
  const bits = BigInt(rows * wordsInRow * 32);
  const one = 1n << (bits + 64n);
  const digits = ((one << bits) / (2n * pi(one))).toString(16);
  const word = (index: number): string => `0x${digits.slice(8 * index, 8 * index + 8)}`;
  return range(rows).map((row) =>
    range(wordsInRow)
      .map((column) => word(row * wordsInRow + column))
      .join(", "),
  );
}

const sections = [
  `/* Written by scripts/math-tables.ts. In a table, the high part of a pair is short and the same for
 * every type; the compiler rounds the low part to the type at hand. */
#pragma once

#include "pair.h"

/* clang-format off */`,
  constants(),
  `/* ln 2 / 128, π / 128 and ln 2, each as a sum. */\n${[
    pieces("EXP_STEP", LN2 / 128n, [32]),
    pieces("SINE_STEP", PI / 128n, [26, 24]),
    pieces("LOG_STEP", LN2, [42]),
  ].join("")}`,
  table(
    "2^(i / 128).",
    "Pair exp_table[128]",
    range(128).map((index) => shortPair(exp(times(LN2, ratio(index, 128))))),
  ),
  table(
    "A 9-bit number near 1 / (1 + i / 256), and minus its logarithm.",
    "struct log_row { Real inverse; Pair log; } log_table[256]",
    range(256).map(logRow),
  ),
  table(
    "sin(i π / 128).",
    "Pair sine_table[256]",
    range(256).map((index) => shortPair(sin(times(PI, ratio(index, 128))))),
  ),
  table(
    "atan(i / 64).",
    "Pair atan_table[65]",
    range(65).map((index) => shortPair(atan(BigInt(index), 64n))),
  ),
  table(
    "exp(x²) erfc(x) and its derivative, at x = i / 8.",
    "struct erfc_row { Pair value, slope; } erfc_table[65]",
    range(65).map(erfcRow),
  ),
  table("The bits of 1 / 2π.", "uint32_t turns_per_radian[]", turnRows()),
];

writeFileSync(
  join(import.meta.dirname, "../runtime/libc/math/generic/tables.h"),
  sections.join("\n"),
);
