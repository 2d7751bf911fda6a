/** Stores the values of expressions as data. */
import { storeInteger } from "../back/byte-writer.ts";
import { type Integer, wrap } from "./arithmetic.ts";

export function storeValue(bytes: Uint8Array, at: number, value: Integer, size: number): void {
  if (typeof value === "number" && size <= 8) {
    storeInteger(bytes, at, value, size);
    return;
  }
  for (let index = 0, rest = BigInt(value); index < size; index++, rest >>= 8n) {
    bytes[at + index] = Number(rest & 0xffn);
  }
}

function asLebOperand(value: Integer, isSigned: boolean): Integer {
  if (isSigned) return wrap(value);
  return value < 0 ? BigInt.asUintN(64, BigInt(value)) : value;
}

function shiftOutSeven(value: Integer): Integer {
  return typeof value === "number" ? Math.floor(value / 0x80) : value >> 7n;
}

export function lebSize(value: Integer, isSigned: boolean): number {
  const limit = isSigned ? 0x40 : 0x80;
  let size = 1;
  for (let rest = asLebOperand(value, isSigned); rest >= limit || rest < -limit; size++) {
    rest = shiftOutSeven(rest);
  }
  return size;
}

/** Stores a LEB128 number in exactly `size` bytes, which may be more than it needs. */
export function storeLeb(
  bytes: Uint8Array,
  at: number,
  value: Integer,
  isSigned: boolean,
  size: number,
): void {
  let rest = asLebOperand(value, isSigned);
  for (let index = 0; index < size; index++, rest = shiftOutSeven(rest)) {
    const low = typeof rest === "number" ? rest & 0x7f : Number(rest & 0x7fn);
    bytes[at + index] = index + 1 < size ? low | 0x80 : low;
  }
}
