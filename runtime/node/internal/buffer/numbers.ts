/** A buffer's methods that read and write numbers. */
import { coded, invalidType, outOfRange } from "../errors.ts";

const BIG = true;
const LITTLE = false;
const scratch = new DataView(new ArrayBuffer(8));

function checkPlace(bytes: Uint8Array, offset: number, size: number): void {
  if (typeof offset !== "number" || bytes[offset] === undefined || offset + size > bytes.length)
    refusePlace(bytes, offset, size);
}

function refusePlace({ length }: Uint8Array, offset: number, size: number): never {
  if (typeof offset !== "number") throw invalidType("offset", "of type number", offset);
  if (!Number.isInteger(offset)) throw outOfRange("offset", "an integer", offset);
  if (size <= length) throw outOfRange("offset", `>= 0 and <= ${length - size}`, offset);
  throw coded(
    new RangeError("Attempt to access memory outside buffer bounds"),
    "ERR_BUFFER_OUT_OF_BOUNDS",
  );
}

function checkSize(size: number): number {
  if (typeof size !== "number") throw invalidType("byteLength", "of type number", size);
  if (!(Number.isInteger(size) && size >= 1 && size <= 6))
    throw outOfRange("byteLength", ">= 1 and <= 6", size);
  return size;
}

function readUnsigned(bytes: Uint8Array, offset: number, size: number, isBig: boolean): number {
  checkPlace(bytes, offset, size);
  let value = 0;
  for (let index = 0; index < size; index++)
    value = value * 256 + bytes[offset + (isBig ? index : size - 1 - index)];
  return value;
}

function read16(bytes: Uint8Array, offset: number, isBig: boolean): number {
  checkPlace(bytes, offset, 2);
  const first = bytes[offset];
  const second = bytes[offset + 1];
  return isBig ? (first << 8) | second : first | (second << 8);
}

/** Signed. */
function read32(bytes: Uint8Array, offset: number, isBig: boolean): number {
  checkPlace(bytes, offset, 4);
  const first = bytes[offset];
  const second = bytes[offset + 1];
  const third = bytes[offset + 2];
  const fourth = bytes[offset + 3];
  return isBig
    ? (first << 24) | (second << 16) | (third << 8) | fourth
    : first | (second << 8) | (third << 16) | (fourth << 24);
}

function write32(bytes: Uint8Array, bits: number, offset: number, isBig: boolean): number {
  checkPlace(bytes, offset, 4);
  bytes[offset] = isBig ? bits >> 24 : bits;
  bytes[offset + 1] = isBig ? bits >> 16 : bits >> 8;
  bytes[offset + 2] = isBig ? bits >> 8 : bits >> 16;
  bytes[offset + 3] = isBig ? bits : bits >> 24;
  return offset + 4;
}

function readSigned(bytes: Uint8Array, offset: number, size: number, isBig: boolean): number {
  const value = readUnsigned(bytes, offset, size, isBig);
  return bytes[isBig ? offset : offset + size - 1] < 0x80 ? value : value - 256 ** size;
}

/** Gives it as a number. */
function checkValue(given: number, size: number, least: number, most: number): number {
  const value = +given;
  if (value < least || value > most) refuseValue(value, size, least, most);
  return value;
}

function refuseValue(value: number, size: number, least: number, most: number): never {
  const bits = size * 8 - (least < 0 ? 1 : 0);
  const powers = `>= ${least < 0 ? `-(2 ** ${bits})` : 0} and < 2 ** ${bits}`;
  throw outOfRange("value", size > 4 ? powers : `>= ${least} and <= ${most}`, value);
}

function writeInteger(
  bytes: Uint8Array,
  value: number,
  offset: number,
  size: number,
  isBig: boolean,
): number {
  checkPlace(bytes, offset, size);
  const high = size > 4 ? Math.floor(value / 2 ** 32) : 0;
  for (let index = 0; index < size; index++)
    bytes[offset + (isBig ? size - 1 - index : index)] = (index < 4 ? value : high) >> (8 * index);
  return offset + size;
}

function writeUnsigned(
  bytes: Uint8Array,
  value: number,
  offset: number,
  size: number,
  isBig: boolean,
): number {
  return writeInteger(bytes, checkValue(value, size, 0, 256 ** size - 1), offset, size, isBig);
}

function writeSigned(
  bytes: Uint8Array,
  value: number,
  offset: number,
  size: number,
  isBig: boolean,
): number {
  const half = 256 ** size / 2;
  return writeInteger(bytes, checkValue(value, size, -half, half - 1), offset, size, isBig);
}

/** Gives the scratch view, with the bytes in big-endian order. */
function gather(bytes: Uint8Array, offset: number, size: 4 | 8, isBig: boolean): DataView {
  checkPlace(bytes, offset, size);
  scratch.setInt32(0, read32(bytes, isBig ? offset : offset + size - 4, isBig));
  if (size === 8) scratch.setInt32(4, read32(bytes, isBig ? offset + 4 : offset, isBig));
  return scratch;
}

function deposit(bytes: Uint8Array, offset: number, size: 4 | 8, isBig: boolean): number {
  checkPlace(bytes, offset, size);
  write32(bytes, scratch.getInt32(0), isBig ? offset : offset + size - 4, isBig);
  if (size === 8) write32(bytes, scratch.getInt32(4), isBig ? offset + 4 : offset, isBig);
  return offset + size;
}

function writeFloat(
  bytes: Uint8Array,
  value: number,
  offset: number,
  size: 4 | 8,
  isBig: boolean,
): number {
  if (size === 4) scratch.setFloat32(0, value);
  else scratch.setFloat64(0, value);
  return deposit(bytes, offset, size, isBig);
}

function writeBig(
  bytes: Uint8Array,
  value: bigint,
  offset: number,
  isBig: boolean,
  isSigned: boolean,
): number {
  if (value !== (isSigned ? BigInt.asIntN(64, value) : BigInt.asUintN(64, value)))
    throw outOfRange(
      "value",
      isSigned ? ">= -(2n ** 63n) and < 2n ** 63n" : ">= 0n and < 2n ** 64n",
      value,
    );
  scratch.setBigUint64(0, value);
  return deposit(bytes, offset, 8, isBig);
}

/** With every form of its constructor, which a type argument would hide. */
const Base: new (
  source: number | ArrayBuffer,
  offset?: number,
  length?: number,
) => Uint8Array<ArrayBuffer> = Uint8Array as never;

export class NumberBuffer extends Base {
  readUInt8(offset = 0): number {
    checkPlace(this, offset, 1);
    return this[offset];
  }
  writeUInt8(value: number, offset = 0): number {
    return writeInteger(this, checkValue(value, 1, 0, 0xff), offset, 1, BIG);
  }
  readUInt16LE(offset = 0): number {
    return read16(this, offset, LITTLE);
  }
  writeUInt16LE(value: number, offset = 0): number {
    return writeInteger(this, checkValue(value, 2, 0, 0xffff), offset, 2, LITTLE);
  }
  readUInt32LE(offset = 0): number {
    return read32(this, offset, LITTLE) >>> 0;
  }
  writeUInt32LE(value: number, offset = 0): number {
    return write32(this, checkValue(value, 4, 0, 0xffffffff), offset, LITTLE);
  }
  readUIntLE(offset: number, size: number): number {
    return readUnsigned(this, offset, checkSize(size), LITTLE);
  }
  writeUIntLE(value: number, offset: number, size: number): number {
    return writeUnsigned(this, value, offset, checkSize(size), LITTLE);
  }
  readBigUInt64LE(offset = 0): bigint {
    return gather(this, offset, 8, LITTLE).getBigUint64(0);
  }
  writeBigUInt64LE(value: bigint, offset = 0): number {
    return writeBig(this, value, offset, LITTLE, false);
  }
  readUInt16BE(offset = 0): number {
    return read16(this, offset, BIG);
  }
  writeUInt16BE(value: number, offset = 0): number {
    return writeInteger(this, checkValue(value, 2, 0, 0xffff), offset, 2, BIG);
  }
  readUInt32BE(offset = 0): number {
    return read32(this, offset, BIG) >>> 0;
  }
  writeUInt32BE(value: number, offset = 0): number {
    return write32(this, checkValue(value, 4, 0, 0xffffffff), offset, BIG);
  }
  readUIntBE(offset: number, size: number): number {
    return readUnsigned(this, offset, checkSize(size), BIG);
  }
  writeUIntBE(value: number, offset: number, size: number): number {
    return writeUnsigned(this, value, offset, checkSize(size), BIG);
  }
  readBigUInt64BE(offset = 0): bigint {
    return gather(this, offset, 8, BIG).getBigUint64(0);
  }
  writeBigUInt64BE(value: bigint, offset = 0): number {
    return writeBig(this, value, offset, BIG, false);
  }
  readInt8(offset = 0): number {
    checkPlace(this, offset, 1);
    return (this[offset] << 24) >> 24;
  }
  writeInt8(value: number, offset = 0): number {
    return writeInteger(this, checkValue(value, 1, -0x80, 0x7f), offset, 1, BIG);
  }
  readInt16LE(offset = 0): number {
    return (read16(this, offset, LITTLE) << 16) >> 16;
  }
  writeInt16LE(value: number, offset = 0): number {
    return writeInteger(this, checkValue(value, 2, -0x8000, 0x7fff), offset, 2, LITTLE);
  }
  readInt32LE(offset = 0): number {
    return read32(this, offset, LITTLE);
  }
  writeInt32LE(value: number, offset = 0): number {
    return write32(this, checkValue(value, 4, -0x80000000, 0x7fffffff), offset, LITTLE);
  }
  readIntLE(offset: number, size: number): number {
    return readSigned(this, offset, checkSize(size), LITTLE);
  }
  writeIntLE(value: number, offset: number, size: number): number {
    return writeSigned(this, value, offset, checkSize(size), LITTLE);
  }
  readBigInt64LE(offset = 0): bigint {
    return gather(this, offset, 8, LITTLE).getBigInt64(0);
  }
  writeBigInt64LE(value: bigint, offset = 0): number {
    return writeBig(this, value, offset, LITTLE, true);
  }
  readInt16BE(offset = 0): number {
    return (read16(this, offset, BIG) << 16) >> 16;
  }
  writeInt16BE(value: number, offset = 0): number {
    return writeInteger(this, checkValue(value, 2, -0x8000, 0x7fff), offset, 2, BIG);
  }
  readInt32BE(offset = 0): number {
    return read32(this, offset, BIG);
  }
  writeInt32BE(value: number, offset = 0): number {
    return write32(this, checkValue(value, 4, -0x80000000, 0x7fffffff), offset, BIG);
  }
  readIntBE(offset: number, size: number): number {
    return readSigned(this, offset, checkSize(size), BIG);
  }
  writeIntBE(value: number, offset: number, size: number): number {
    return writeSigned(this, value, offset, checkSize(size), BIG);
  }
  readBigInt64BE(offset = 0): bigint {
    return gather(this, offset, 8, BIG).getBigInt64(0);
  }
  writeBigInt64BE(value: bigint, offset = 0): number {
    return writeBig(this, value, offset, BIG, true);
  }
  readFloatLE(offset = 0): number {
    return gather(this, offset, 4, LITTLE).getFloat32(0);
  }
  writeFloatLE(value: number, offset = 0): number {
    return writeFloat(this, value, offset, 4, LITTLE);
  }
  readFloatBE(offset = 0): number {
    return gather(this, offset, 4, BIG).getFloat32(0);
  }
  writeFloatBE(value: number, offset = 0): number {
    return writeFloat(this, value, offset, 4, BIG);
  }
  readDoubleLE(offset = 0): number {
    return gather(this, offset, 8, LITTLE).getFloat64(0);
  }
  writeDoubleLE(value: number, offset = 0): number {
    return writeFloat(this, value, offset, 8, LITTLE);
  }
  readDoubleBE(offset = 0): number {
    return gather(this, offset, 8, BIG).getFloat64(0);
  }
  writeDoubleBE(value: number, offset = 0): number {
    return writeFloat(this, value, offset, 8, BIG);
  }
}
