/** A program's memory as its host sees it: every access is checked, and addresses are unsigned. */
import { fail } from "./errors.ts";

const LONGEST_PATH = 4096;
const MOST_PIECES = 1024;

export class GuestMemory {
  private readonly decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  private view: DataView = new DataView(new ArrayBuffer(0));

  constructor(private readonly buffer: () => ArrayBuffer) {}

  bytes(address: number, length: number): Uint8Array {
    return new Uint8Array(this.covering(address, length >>> 0).buffer, address >>> 0, length >>> 0);
  }

  word(address: number): number {
    return this.covering(address, 4).getUint32(address >>> 0, true);
  }

  wide(address: number): bigint {
    return this.covering(address, 8).getBigUint64(address >>> 0, true);
  }

  setWord(address: number, word: number): void {
    this.covering(address, 4).setUint32(address >>> 0, word, true);
  }

  /** Stores 64-bit words in a row. A smaller field that has eight bytes to itself is one too. */
  setWides(address: number, ...words: (bigint | number)[]): void {
    const view = this.covering(address, words.length * 8);
    for (const [index, word] of words.entries())
      view.setBigUint64((address >>> 0) + index * 8, BigInt(word), true);
  }

  path(address: number, length: number): string {
    if (length >>> 0 >= LONGEST_PATH) fail("ENAMETOOLONG");
    const bytes = this.bytes(address, length);
    if (bytes.includes(0)) fail("EINVAL");
    try {
      return this.decoder.decode(bytes);
    } catch {
      // The host's paths are text, and another name must not take the place of one that is not.
      return fail("EILSEQ");
    }
  }

  /** The buffers of an array of `iovec`s. */
  pieces(address: number, count: number): Uint8Array[] {
    if (count >>> 0 > MOST_PIECES) fail("EINVAL");
    return Array.from({ length: count }, (_, index) =>
      this.bytes(this.word(address + index * 8), this.word(address + index * 8 + 4)),
    );
  }

  private covering(address: number, length: number): DataView {
    const buffer = this.buffer();
    if (this.view.buffer !== buffer) this.view = new DataView(buffer);
    return (address >>> 0) + length <= buffer.byteLength ? this.view : fail("EFAULT");
  }
}
