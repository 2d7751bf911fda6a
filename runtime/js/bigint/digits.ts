/**
 * BigInt to and from text. Digits are handled a limb's worth, a *chunk*, at a time. A long number
 * is split in half at a power of the radix, so that the cost follows that of multiplication.
 */
import { Cell, IntList } from "../../heap/cell.ts";
import {
  type int,
  itemsOf,
  leadingZeros,
  multiplyHigh,
  popCount,
  trailingZeros,
  unsignedQuotient,
} from "../../system.ts";
import { List } from "../core/list.ts";
import { asString, checkStringLength, Latin1String, substring } from "../core/string.ts";
import { radixOfPrefix, signLengthAt } from "../number/parse.ts";
import { digitCharacter, integerToString } from "../number/print.ts";
import { trimmed } from "../string/trim.ts";
import { Ascii } from "../unicode/ascii.ts";
import { digitValueOf } from "../unicode/characters.ts";
import { addBigInts, divideInto, makeQuotient, multiplyBigInts } from "./arithmetic.ts";
import { bigIntOfLimb, bigIntToInt64, type JSBigInt, makeBigInt } from "./bigint.ts";
import { divideByLimb, scaleLimbs } from "./limbs.ts";

const MOST_UNSPLIT_LIMBS = 24;

class Radix extends Cell {
  /** How many digits a chunk has, and the radix to that power. */
  chunkDigits: int = 1;
  chunk: int;
  private readonly powers: List<JSBigInt> = new List<JSBigInt>();

  constructor(readonly radix: int) {
    super();
    this.chunk = radix;
    while (multiplyHigh(this.chunk, radix) === 0) {
      this.chunk *= radix;
      this.chunkDigits++;
    }
  }

  /** The chunk to the power of `2^level`. */
  power(level: int): JSBigInt {
    const powers = this.powers;
    if (powers.length === 0) powers.push(bigIntOfLimb(this.chunk, false));
    while (powers.length <= level) {
      const last = powers.at(powers.length - 1);
      powers.push(multiplyBigInts(last, last));
    }
    return powers.at(level);
  }

  /** Writes the magnitude's digits to end at an index, over zeros. */
  write(text: Latin1String, end: int, value: JSBigInt): void {
    if (value.count <= MOST_UNSPLIT_LIMBS) {
      this.writeChunks(text, end, value);
      return;
    }
    const level = splittingLevel(value.count);
    const upper = makeQuotient(value, this.power(level));
    this.write(text, end, divideInto(upper, value, this.power(level)));
    this.write(text, end - (this.chunkDigits << level), upper.signed(false));
  }

  private writeChunks(text: Latin1String, end: int, value: JSBigInt): void {
    let count = value.count;
    const rest = new IntList(count);
    for (let index = 0; index < count; index++) rest[index] = value[index];
    for (let chunkEnd = end; count > 0; chunkEnd -= this.chunkDigits) {
      let chunk = divideByLimb(itemsOf(rest), itemsOf(rest), count, this.chunk);
      if (rest[count - 1] === 0) count--;
      for (let index = chunkEnd - 1; chunk !== 0; index--) {
        const higher =
          this.radix === 10 ? unsignedQuotient(chunk, 10) : unsignedQuotient(chunk, this.radix);
        text[index] = digitCharacter(chunk - higher * this.radix);
        chunk = higher;
      }
    }
  }

  read(text: string, start: int, end: int): JSBigInt {
    const chunks = unsignedQuotient(end - start + this.chunkDigits - 1, this.chunkDigits);
    if (chunks > 4 * MOST_UNSPLIT_LIMBS) {
      const level = splittingLevel(chunks);
      const middle = end - (this.chunkDigits << level);
      const upper = multiplyBigInts(this.read(text, start, middle), this.power(level));
      return addBigInts(upper, this.read(text, middle, end), false);
    }
    const result = makeBigInt(chunks);
    let index = start;
    for (let count = 0; count < chunks; count++) {
      let chunk = 0;
      for (const stop = end - (chunks - 1 - count) * this.chunkDigits; index < stop; index++) {
        chunk = chunk * this.radix + digitValueOf(text.charCodeAt(index));
      }
      result[count] = scaleLimbs(itemsOf(result), itemsOf(result), count, this.chunk, chunk);
    }
    return result.signed(false);
  }
}

/** `2^level` lies between a third and two thirds of the count. */
function splittingLevel(count: int): int {
  return 63 - leadingZeros(unsignedQuotient(2 * count, 3));
}

function writeBitFields(text: Latin1String, value: JSBigInt, width: int): void {
  let index: int = text.length;
  const bitLength = value.bitLength();
  for (let position = 0; position < bitLength; position += width) {
    const limb = position >> 6;
    let field = value[limb] >>> (position & 63);
    if ((position & 63) + width > 64 && limb + 1 < value.count) {
      field |= value[limb + 1] << (64 - (position & 63));
    }
    text[--index] = digitCharacter(field & ((1 << width) - 1));
  }
}

function readBitFields(text: string, start: int, width: int): JSBigInt {
  const result = makeBigInt((((text.length - start) * width) >> 6) + 1);
  let position = 0;
  for (let index = text.length - 1; index >= start; index--) {
    const digit = digitValueOf(text.charCodeAt(index));
    result[position >> 6] |= digit << (position & 63);
    if ((position & 63) + width > 64) result[(position >> 6) + 1] = digit >> (64 - (position & 63));
    position += width;
  }
  return result.signed(false);
}

export function bigIntToText(value: JSBigInt, radix: int): string {
  if (value.isZero()) return "0";
  if (radix === 10 && value.bitLength() < 64) return integerToString(bigIntToInt64(value));
  const leastBitsPerDigit = 63 - leadingZeros(radix);
  const room = unsignedQuotient(value.bitLength(), leastBitsPerDigit) + 2;
  checkStringLength(room);
  const text = new Latin1String(room);
  for (let index = 0; index < room; index++) text[index] = Ascii.Zero;
  if (popCount(radix) === 1) writeBitFields(text, value, leastBitsPerDigit);
  else new Radix(radix).write(text, room, value);
  let start = 0;
  while (text[start] === Ascii.Zero) start++;
  if (value.isNegative) text[--start] = Ascii.Minus;
  return substring(asString(text), start, room);
}

/** StringToBigInt. */
export function parseBigInt(source: string): JSBigInt | undefined {
  const text = trimmed(source);
  if (text.length === 0) return bigIntOfLimb(0, false);
  const radix = radixOfPrefix(text, 0);
  const isNegative = text.charCodeAt(0) === Ascii.Minus;
  const start = radix !== 10 ? 2 : signLengthAt(text, 0);
  if (start === text.length) return undefined;
  let small = 0;
  for (let index = start; index < text.length; index++) {
    const digit = digitValueOf(text.charCodeAt(index));
    if (digit >= radix) return undefined;
    small = small * radix + digit;
  }
  if (radix !== 10) return readBitFields(text, start, trailingZeros(radix));
  if (text.length - start < 20) return bigIntOfLimb(small, isNegative);
  return new Radix(10).read(text, start, text.length).signed(isNegative);
}
