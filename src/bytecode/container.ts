/**
 * The `.qbc` file: a header, and named sections that may repeat. docs/reference/bytecode.md has the layout.
 * A reader refuses a section that it does not know, so a new kind needs no new version.
 */
import { damaged, Reader, Writer } from "../ir/binary/stream.ts";
import { QuernError } from "../source/error.ts";

const MAGIC: readonly number[] = [0, 0x71, 0x62, 0x63];
/** Raised only when an older reader would misread a file. Every earlier one stays readable. */
export const FORMAT_VERSION = 1;

enum Header {
  Version = 4,
  Checksum = 8,
  Size = 12,
}

export interface Section {
  readonly name: string;
  readonly bytes: Uint8Array;
}

export function isBytecode(bytes: Uint8Array): boolean {
  return MAGIC.every((byte, index) => bytes[index] === byte);
}

export function writeContainer(sections: readonly Section[]): Uint8Array {
  const out = new Writer();
  out.list(sections, ({ name, bytes }) => {
    out.text(name);
    out.bytes(bytes);
  });
  const file = new Uint8Array(Header.Size + out.length);
  file.set(MAGIC);
  file.set(out.take(), Header.Size);
  headerOf(file).setUint32(Header.Version, FORMAT_VERSION, true);
  seal(file);
  return file;
}

/** Makes the checksum fit the contents. */
export function seal(file: Uint8Array): void {
  headerOf(file).setUint32(Header.Checksum, crc32(file.subarray(Header.Size)), true);
}

export function formatOf(file: Uint8Array): number {
  return headerOf(file).getUint32(Header.Version, true);
}

export function readContainer(file: Uint8Array): Section[] {
  if (!isBytecode(file)) throw new QuernError("is not Quern bytecode");
  if (file.length < Header.Size) throw new QuernError("the bytecode is cut short");
  const version = formatOf(file);
  if (version > FORMAT_VERSION) {
    const problem = `the bytecode has format ${version}, and this Quern reads up to ${FORMAT_VERSION}`;
    throw new QuernError(`${problem}; run it with a newer Quern`);
  }
  const contents = file.subarray(Header.Size);
  if (version === 0 || headerOf(file).getUint32(Header.Checksum, true) !== crc32(contents))
    throw new QuernError("the bytecode is damaged or cut short: its checksum is wrong");
  const input = new Reader(contents);
  const sections = input.list(() => ({ name: input.text(), bytes: input.bytes() }));
  return input.isAtEnd ? sections : damaged();
}

function headerOf(file: Uint8Array): DataView {
  return new DataView(file.buffer, file.byteOffset, Header.Size);
}

/** zlib's CRC-32, which Node 20 and browsers do not offer. */
export function crc32(bytes: Uint8Array): number {
  const table = new Int32Array(256);
  for (let byte = 0; byte < table.length; byte++) {
    let remainder = byte;
    for (let bit = 0; bit < 8; bit++)
      remainder = (remainder >>> 1) ^ (-(remainder & 1) & 0xedb88320);
    table[byte] = remainder;
  }
  let sum = -1;
  for (let index = 0; index < bytes.length; index++)
    sum = (sum >>> 8) ^ table[(sum ^ bytes[index]) & 0xff];
  return ~sum >>> 0;
}
