/** AArch64's compressed constants. 64-bit values come as two signed halves. */
import { NO_FIT } from "./operands.ts";

function countOnes(value: number): number {
  const pairs = value - ((value >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/**
 * Logical instructions take an element of 2 to 64 bits, repeated, that holds one rotated run of
 * ones. The result is the 13 bits N:immr:imms, or NO_FIT.
 */
export function encodeBitmask(low: number, high: number): number {
  const lowStarts = low & ~((low << 1) | (high >>> 31));
  const highStarts = high & ~((high << 1) | (low >>> 31));
  const runs = countOnes(lowStarts) + countOnes(highStarts);
  if (runs === 0 || (runs & (runs - 1)) !== 0) return NO_FIT;
  const width = 64 / runs;
  if (runs > 1 && (low !== high || ((low >>> width) | (low << -width)) !== low)) return NO_FIT;
  const starts = lowStarts === 0 ? highStarts : lowStarts;
  const start = (lowStarts === 0 ? 63 : 31) - Math.clz32(starts & -starts);
  const ones = (countOnes(low) + countOnes(high)) / runs;
  return ((width & 64) << 6) | ((-start & (width - 1)) << 6) | ((-2 * width) & 63) | (ones - 1);
}

/** The 32 bits of a bitmask that begin at bit `first`. */
export function decodeBitmask(encoded: number, first: number): number {
  const last = (1 << (31 - Math.clz32(((encoded >> 6) & 64) | (~encoded & 63) | 1))) - 1;
  let half = 0;
  for (let bit = 0; bit < 32; bit++) {
    if (((first + bit + (encoded >> 6)) & last) <= (encoded & last)) half |= 1 << bit;
  }
  return half;
}

/** A value with at most one 16-bit piece that is not zero, as that piece's number and bits. */
export function encodePiece(low: number, high: number): number {
  if (low !== 0 && high !== 0) return NO_FIT;
  const half = low | high;
  const first = high === 0 ? 0 : 2;
  if (half >>> 16 === 0) return (first << 16) | half;
  return (half & 0xffff) === 0 ? ((first + 1) << 16) | (half >>> 16) : NO_FIT;
}

/** Four bytes, from a bit for each that says whether it is all ones. */
export function spreadToBytes(bits: number): number {
  return Math.imul(Math.imul(bits & 15, 0x00204081) & 0x01010101, 0xff);
}

export function encodeByteMask(low: number, high: number): number {
  const lowBits = Math.imul(low & 0x01010101, 0x10204080) >>> 28;
  const highBits = Math.imul(high & 0x01010101, 0x10204080) >>> 28;
  const isMask = spreadToBytes(lowBits) === low && spreadToBytes(highBits) === high;
  return isMask ? (highBits << 4) | lowBits : NO_FIT;
}

/** Eight bits hold ±(16 to 31)/16 × 2^(-3 to 4). */
export function encodeSmallFloat(value: number): number {
  const scaled = Math.abs(value) * 128;
  if (!(scaled >= 16 && scaled < 4096)) return NO_FIT;
  const exponent = 27 - Math.clz32(scaled);
  const significand = scaled / (1 << exponent);
  if (!Number.isInteger(significand)) return NO_FIT;
  return (value < 0 ? 0x80 : 0) | ((exponent ^ 4) << 4) | (significand - 16);
}

export function decodeSmallFloat(encoded: number): number {
  const magnitude = ((16 + (encoded & 15)) << (((encoded >> 4) & 7) ^ 4)) / 128;
  return (encoded & 0x80) === 0 ? magnitude : -magnitude;
}
