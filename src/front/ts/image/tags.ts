/** The compiler's copy of the tagging that runtime/heap/values.ts defines. */

export const TAG_MASK = 3;
export const DOUBLE_TAG = 2;
export const INTEGER_SHIFT = 10;

export enum Oddball {
  Undefined = 3,
  Null = 7,
  False = 11,
  True = 15,
  Hole = 19,
}

const DOUBLE_BIAS = BigInt(1 + 2 * DOUBLE_TAG) << 59n;
const DOUBLE_ROTATION = 4n;

const scratch = new DataView(new ArrayBuffer(8));

export function isTaggableInteger(value: number): boolean {
  return Number.isSafeInteger(value) && !Object.is(value, -0);
}

/** The word for a number, as an integer if it is one; undefined if it needs a `HeapNumber`. */
export function tagNumber(value: number): bigint | undefined {
  if (isTaggableInteger(value)) return BigInt.asUintN(64, BigInt(value) << BigInt(INTEGER_SHIFT));
  scratch.setFloat64(0, Number.isNaN(value) ? Number.NaN : value);
  const biased = BigInt.asUintN(64, scratch.getBigUint64(0) + DOUBLE_BIAS);
  const word = BigInt.asUintN(64, biased << DOUBLE_ROTATION) | (biased >> (64n - DOUBLE_ROTATION));
  return Number(word & BigInt(TAG_MASK)) === DOUBLE_TAG ? word : undefined;
}

/** The number in a word that is tagged as an integer or as a double. */
export function untagNumber(word: bigint): number {
  if ((word & BigInt(TAG_MASK)) === 0n) {
    return Number(BigInt.asIntN(64, word) >> BigInt(INTEGER_SHIFT));
  }
  const rotated = (word >> DOUBLE_ROTATION) | (word << (64n - DOUBLE_ROTATION));
  scratch.setBigUint64(0, BigInt.asUintN(64, rotated - DOUBLE_BIAS));
  return scratch.getFloat64(0);
}
