/** A growing array of bytes, with the little-endian and LEB128 numbers that object files use. */
export class ByteWriter {
  bytes = new Uint8Array(64);
  length = 0;

  /** Makes room for `count` more bytes, which a hot path may then store into `bytes` itself. */
  reserve(count: number): void {
    if (this.length + count <= this.bytes.length) return;
    const grown = new Uint8Array(Math.max(this.length + count, this.bytes.length * 2));
    grown.set(this.bytes);
    this.bytes = grown;
  }

  byte(value: number): void {
    if (this.length === this.bytes.length) this.reserve(1);
    this.bytes[this.length++] = value;
  }

  /** Any safe integer, in `size` bytes. */
  integer(value: number, size: number): void {
    this.reserve(size);
    storeInteger(this.bytes, this.length, value, size);
    this.length += size;
  }

  /** Appends the bytes from `start` up to `end`. */
  append(bytes: Uint8Array, start = 0, end = bytes.length): void {
    this.reserve(end - start);
    if (start === 0 && end === bytes.length) this.bytes.set(bytes, this.length);
    else this.bytes.set(bytes.subarray(start, end), this.length);
    this.length += end - start;
  }

  unsignedLeb(value: number): void {
    let rest = value;
    for (; rest > 0x7f; rest = Math.floor(rest / 0x80)) this.byte(rest | 0x80);
    this.byte(rest);
  }

  signedLeb(value: number): void {
    let rest = value;
    for (; rest > 0x3f || rest < -0x40; rest = Math.floor(rest / 0x80)) this.byte(rest | 0x80);
    this.byte(rest & 0x7f);
  }

  /** A copy of what has been written. */
  toBytes(): Uint8Array {
    return this.bytes.slice(0, this.length);
  }
}

/** Stores the low `size` bytes of a safe integer's two's complement form. */
export function storeInteger(bytes: Uint8Array, at: number, value: number, size: number): void {
  let rest = value | 0;
  for (let index = 0; index < size; index++) {
    if (index === 4) rest = Math.floor(value / 0x100000000) | 0;
    bytes[at + index] = rest;
    rest >>= 8;
  }
}
