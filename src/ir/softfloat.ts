/**
 * IEEE 754 arithmetic in software, so that constants are exact in formats that the host lacks.
 * A value is its encoding, as a `bigint`. Every operation works out the exact result as a ratio of
 * integers and rounds it once, to nearest with ties to even.
 */

export type FloatFormat = "f16" | "f32" | "f64" | "f80" | "f128";

interface Layout {
  /** Bits of the significand, the leading one included. */
  readonly precision: number;
  /** Bits below the exponent field: x87 alone stores the leading one. */
  readonly storedBits: number;
  readonly exponentBits: number;
}

const LAYOUTS: Readonly<Record<FloatFormat, Layout>> = {
  f16: { precision: 11, storedBits: 10, exponentBits: 5 },
  f32: { precision: 24, storedBits: 23, exponentBits: 8 },
  f64: { precision: 53, storedBits: 52, exponentBits: 11 },
  f80: { precision: 64, storedBits: 64, exponentBits: 15 },
  f128: { precision: 113, storedBits: 112, exponentBits: 15 },
};

export type FloatClass = "zero" | "subnormal" | "normal" | "infinite" | "nan";

/** A finite value is `significand * 2 ** exponent`; the significand of a NaN is its fraction. */
interface Unpacked {
  readonly category: FloatClass;
  readonly negative: boolean;
  readonly significand: bigint;
  readonly exponent: number;
}

function bit(index: number): bigint {
  return 1n << BigInt(index);
}

function bitLength(value: bigint): number {
  const digits = value.toString(16);
  return digits.length * 4 - (Math.clz32(Number.parseInt(digits[0], 16)) - 28);
}

/** The exponent of the last place of a subnormal. */
function leastExponent(layout: Layout): number {
  return 3 - (1 << (layout.exponentBits - 1)) - layout.precision;
}

function unpack(format: FloatFormat, bits: bigint): Unpacked {
  const layout = LAYOUTS[format];
  const negative = floatIsNegative(format, bits);
  const allOnes = (1 << layout.exponentBits) - 1;
  const field = Number(bits >> BigInt(layout.storedBits)) & allOnes;
  const leadingOne = bit(layout.precision - 1);
  const fraction = bits & (leadingOne - 1n);
  const exponent = leastExponent(layout) + Math.max(field - 1, 0);
  if (field !== 0 && field !== allOnes) {
    return { category: "normal", negative, significand: fraction | leadingOne, exponent };
  }
  const empty = field === 0 ? "zero" : "infinite";
  const filled = field === 0 ? "subnormal" : "nan";
  return { category: fraction === 0n ? empty : filled, negative, significand: fraction, exponent };
}

function pack(layout: Layout, negative: boolean, field: number, significand: bigint): bigint {
  const top = BigInt((negative ? 1 << layout.exponentBits : 0) | field);
  return (top << BigInt(layout.storedBits)) | BigInt.asUintN(layout.storedBits, significand);
}

/** Rounds `numerator / denominator * 2 ** exponent`, where neither integer is negative. */
function round(
  format: FloatFormat,
  negative: boolean,
  numerator: bigint,
  denominator: bigint,
  exponent: number,
): bigint {
  const layout = LAYOUTS[format];
  if (numerator === 0n) return pack(layout, negative, 0, 0n);
  const least = leastExponent(layout);
  const limit = bit(layout.precision);
  const estimate = bitLength(numerator) - bitLength(denominator) + exponent - layout.precision;
  // The estimate of the last place is right or one too low.
  for (let place = Math.max(estimate, least); ; place++) {
    const dividend = numerator << BigInt(Math.max(exponent - place, 0));
    const divisor = denominator << BigInt(Math.max(place - exponent, 0));
    let quotient = dividend / divisor;
    const twiceRest = (dividend % divisor) * 2n;
    if (twiceRest > divisor || (twiceRest === divisor && (quotient & 1n) === 1n)) quotient++;
    if (quotient >= limit) continue;
    const field = quotient < limit >> 1n ? 0 : place - least + 1;
    if (field >= (1 << layout.exponentBits) - 1) return floatInfinity(format, negative);
    return pack(layout, negative, field, quotient);
  }
}

function signBit(format: FloatFormat): bigint {
  return bit(LAYOUTS[format].storedBits + LAYOUTS[format].exponentBits);
}

function signedSignificand(value: Unpacked): bigint {
  return value.negative ? -value.significand : value.significand;
}

function quiet(format: FloatFormat, nan: bigint): bigint {
  return nan | bit(LAYOUTS[format].precision - 2);
}

export function floatInfinity(format: FloatFormat, negative = false): bigint {
  const layout = LAYOUTS[format];
  return pack(layout, negative, (1 << layout.exponentBits) - 1, bit(layout.precision - 1));
}

/** A positive NaN. A signalling one without a payload gets the bit below the quiet bit. */
export function floatNan(format: FloatFormat, payload = 0n, signalling = false): bigint {
  const payloadBits = LAYOUTS[format].precision - 2;
  const kept = BigInt.asUintN(payloadBits, payload);
  if (!signalling) return quiet(format, floatInfinity(format) | kept);
  return floatInfinity(format) | (kept === 0n ? bit(payloadBits - 1) : kept);
}

/** The least positive value that is not subnormal. */
export function floatLeastNormal(format: FloatFormat): bigint {
  const layout = LAYOUTS[format];
  return pack(layout, false, 1, bit(layout.precision - 1));
}

export function floatClass(format: FloatFormat, bits: bigint): FloatClass {
  return unpack(format, bits).category;
}

/** Whether the sign bit is set, as it is in -0 and in some NaNs. */
export function floatIsNegative(format: FloatFormat, bits: bigint): boolean {
  return (bits & signBit(format)) !== 0n;
}

export function floatNegate(format: FloatFormat, bits: bigint): bigint {
  return bits ^ signBit(format);
}

export function floatAbsolute(format: FloatFormat, bits: bigint): bigint {
  return bits & (signBit(format) - 1n);
}

export function floatAdd(format: FloatFormat, left: bigint, right: bigint): bigint {
  const a = unpack(format, left);
  const b = unpack(format, right);
  if (a.category === "nan") return quiet(format, left);
  if (b.category === "nan") return quiet(format, right);
  if (a.category === "infinite") {
    return b.category === "infinite" && a.negative !== b.negative ? floatNan(format) : left;
  }
  if (b.category === "infinite") return right;
  const exponent = Math.min(a.exponent, b.exponent);
  const sum =
    (signedSignificand(a) << BigInt(a.exponent - exponent)) +
    (signedSignificand(b) << BigInt(b.exponent - exponent));
  const negative = sum === 0n ? a.negative && b.negative : sum < 0n;
  return round(format, negative, sum < 0n ? -sum : sum, 1n, exponent);
}

export function floatSubtract(format: FloatFormat, left: bigint, right: bigint): bigint {
  const isNan = floatClass(format, right) === "nan";
  return floatAdd(format, left, isNan ? right : floatNegate(format, right));
}

export function floatMultiply(format: FloatFormat, left: bigint, right: bigint): bigint {
  const a = unpack(format, left);
  const b = unpack(format, right);
  const negative = a.negative !== b.negative;
  if (a.category === "nan") return quiet(format, left);
  if (b.category === "nan") return quiet(format, right);
  if (a.category === "infinite" || b.category === "infinite") {
    const invalid = a.category === "zero" || b.category === "zero";
    return invalid ? floatNan(format) : floatInfinity(format, negative);
  }
  return round(format, negative, a.significand * b.significand, 1n, a.exponent + b.exponent);
}

export function floatDivide(format: FloatFormat, left: bigint, right: bigint): bigint {
  const a = unpack(format, left);
  const b = unpack(format, right);
  const negative = a.negative !== b.negative;
  if (a.category === "nan") return quiet(format, left);
  if (b.category === "nan") return quiet(format, right);
  if (a.category === "infinite" || b.category === "zero") {
    return a.category === b.category ? floatNan(format) : floatInfinity(format, negative);
  }
  if (b.category === "infinite") return round(format, negative, 0n, 1n, 0);
  return round(format, negative, a.significand, b.significand, a.exponent - b.exponent);
}

/** -1, 0 or 1; NaN if the two are unordered, so that it can be compared with 0 as they would be. */
export function floatCompare(format: FloatFormat, left: bigint, right: bigint): number {
  if (floatClass(format, left) === "nan" || floatClass(format, right) === "nan") return Number.NaN;
  const a = floatIsNegative(format, left) ? -floatAbsolute(format, left) : left;
  const b = floatIsNegative(format, right) ? -floatAbsolute(format, right) : right;
  if (a === b) return 0;
  return a < b ? -1 : 1;
}

export function floatConvert(from: FloatFormat, to: FloatFormat, bits: bigint): bigint {
  if (from === to) return bits;
  const value = unpack(from, bits);
  if (value.category === "infinite") return floatInfinity(to, value.negative);
  if (value.category !== "nan") {
    return round(to, value.negative, value.significand, 1n, value.exponent);
  }
  const widening = BigInt(LAYOUTS[to].precision - LAYOUTS[from].precision);
  return quiet(to, floatInfinity(to, value.negative) | (value.significand << widening));
}

export function floatFromInteger(format: FloatFormat, value: bigint): bigint {
  return round(format, value < 0n, value < 0n ? -value : value, 1n, 0);
}

/** Truncates toward zero; null for an infinity or a NaN. */
export function floatToInteger(format: FloatFormat, bits: bigint): bigint | null {
  const value = unpack(format, bits);
  if (value.category === "infinite" || value.category === "nan") return null;
  const magnitude = value.significand << BigInt(value.exponent);
  return value.negative ? -magnitude : magnitude;
}

export function floatFromNumber(format: FloatFormat, value: number): bigint {
  const view = new DataView(new ArrayBuffer(8));
  view.setFloat64(0, value);
  return floatConvert("f64", format, view.getBigUint64(0));
}

/** The nearest double. */
export function floatToNumber(format: FloatFormat, bits: bigint): number {
  const view = new DataView(new ArrayBuffer(8));
  view.setBigUint64(0, floatConvert(format, "f64", bits));
  return view.getFloat64(0);
}

const DECIMAL = /^(?=\.?\d)(\d*)\.?(\d*)(?:e([+-]?\d+))?$/i;
const HEXADECIMAL = /^0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?p([+-]?\d+)$/i;
/** Powers of two and of ten beyond the range of every format, where huge exponents are cut off. */
const BINARY_RANGE = 17000;
const DECIMAL_RANGE = 5000;

/** Reads an unsigned decimal or hexadecimal number as C spells it, without a suffix. */
export function floatFromText(format: FloatFormat, text: string): bigint | null {
  const hexadecimal = HEXADECIMAL.exec(text);
  const match = hexadecimal ?? DECIMAL.exec(text);
  if (match === null) return null;
  const fraction = match[2] ?? "";
  const digits = match[1] + fraction;
  const range =
    hexadecimal === null ? DECIMAL_RANGE + digits.length : BINARY_RANGE + digits.length * 4;
  const power = Math.max(-range, Math.min(range, Number(match[3] ?? "0")));
  if (hexadecimal !== null) {
    return round(format, false, BigInt("0x" + digits), 1n, power - fraction.length * 4);
  }
  const exponent = power - fraction.length;
  const scale = 5n ** BigInt(Math.abs(exponent));
  if (exponent < 0) return round(format, false, BigInt(digits), scale, exponent);
  return round(format, false, BigInt(digits) * scale, 1n, exponent);
}
