/** The checksums of gzip and zlib. Each goes on from an earlier value. */
let crcTable: Int32Array | undefined;

function makeCrcTable(): Int32Array {
  return Int32Array.from({ length: 256 }, (_, byte) => {
    let value = byte;
    for (let bit = 0; bit < 8; bit++) value = (value >>> 1) ^ (value & 1 ? 0xedb88320 : 0);
    return value;
  });
}

export function crc32(bytes: Uint8Array, earlier: number): number {
  crcTable ??= makeCrcTable();
  let value = ~earlier;
  for (let index = 0; index < bytes.length; index++)
    value = crcTable[(value ^ bytes[index]) & 0xff] ^ (value >>> 8);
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
