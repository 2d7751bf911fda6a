/** The checksums of gzip and zlib. Each goes on from an earlier value. */
let crcTable: Int32Array | undefined;

/** Eight rows of 256: what a byte adds to the sum when 0 to 7 more follow it. */
function makeCrcTable(): Int32Array {
  const table = new Int32Array(8 * 256);
  for (let index = 0; index < table.length; index++) {
    let value = index < 256 ? index : table[index - 256];
    for (let bit = 0; bit < 8; bit++) value = (value >>> 1) ^ (value & 1 ? 0xedb88320 : 0);
    table[index] = value;
  }
  return table;
}

export function crc32(bytes: Uint8Array, earlier: number): number {
  crcTable ??= makeCrcTable();
  const table = crcTable;
  const { length } = bytes;
  let value = ~earlier;
  let index = 0;
  for (; index + 8 <= length; index += 8) {
    value =
      table[0x700 + ((value ^ bytes[index]) & 0xff)] ^
      table[0x600 + (((value >> 8) ^ bytes[index + 1]) & 0xff)] ^
      table[0x500 + (((value >> 16) ^ bytes[index + 2]) & 0xff)] ^
      table[0x400 + (((value >> 24) ^ bytes[index + 3]) & 0xff)] ^
      table[0x300 + (bytes[index + 4] & 0xff)] ^
      table[0x200 + (bytes[index + 5] & 0xff)] ^
      table[0x100 + (bytes[index + 6] & 0xff)] ^
      table[bytes[index + 7] & 0xff];
  }
  for (; index < length; index++) value = table[(value ^ bytes[index]) & 0xff] ^ (value >>> 8);
  return ~value >>> 0;
}

const MODULUS = 65521;
/** The sums stay small integers for this many bytes. */
const RUN = 3800;

export function adler32(bytes: Uint8Array, earlier: number): number {
  let [low, high] = [earlier & 0xffff, earlier >>> 16];
  for (let start = 0; start < bytes.length; start += RUN) {
    for (let index = start, end = Math.min(start + RUN, bytes.length); index < end; index++) {
      low += bytes[index];
      high += low;
    }
    low %= MODULUS;
    high %= MODULUS;
  }
  return high * 0x10000 + low;
}
