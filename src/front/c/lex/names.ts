/**
 * Interns the spellings of tokens. Equal spellings get the same small, dense id, so later stages
 * compare integers and index arrays by name. Spellings stay bytes until someone asks for text.
 */
import { decodeText, encodeText } from "../../../source/text.ts";

/** Indexes a `NameTable`. Id 0 is the empty spelling. */
export type NameId = number;

const INITIAL_NAMES = 2048;
const SHORT_NAME = 48;

/** Folds one more byte into a spelling's hash, which starts at 0. */
export function hashByte(hash: number, byte: number): number {
  return (Math.imul(hash, 0x01000193) + byte) | 0;
}

export class NameTable {
  /** One more than the highest id. */
  count = 0;
  /** Every spelling, end to end. It is replaced when it grows. */
  pool = new Uint8Array(INITIAL_NAMES * 16);
  private offsets = new Int32Array(INITIAL_NAMES + 1);
  private hashes = new Int32Array(INITIAL_NAMES);
  /** Open addressing; a slot holds an id plus one. */
  private slots = new Int32Array(INITIAL_NAMES * 2);
  private slotShift = Math.clz32(INITIAL_NAMES * 2) + 1;
  private readonly texts: (string | undefined)[] = [];

  constructor() {
    this.intern("");
  }

  /** Where a spelling starts in `pool`. */
  start(name: NameId): number {
    return this.offsets[name];
  }

  end(name: NameId): number {
    return this.offsets[name + 1];
  }

  /** The bytes as they stood in the source, line splices removed. */
  bytes(name: NameId): Uint8Array {
    return this.pool.subarray(this.offsets[name], this.offsets[name + 1]);
  }

  /** The spelling as a string, made once. Use `bytes` for literals, which need not be UTF-8. */
  text(name: NameId): string {
    const texts = this.texts;
    while (texts.length <= name) texts.push(undefined);
    texts[name] ??= this.decode(name);
    return texts[name];
  }

  intern(text: string): NameId {
    const start = this.reserve(text.length);
    for (let index = 0; index < text.length; index++) {
      const unit = text.charCodeAt(index);
      if (unit > 0x7f) {
        const bytes = encodeText(text);
        return this.internBytes(bytes, 0, bytes.length);
      }
      this.pool[start + index] = unit;
    }
    return this.internBytes(this.pool, start, start + text.length);
  }

  internBytes(bytes: Uint8Array, start: number, end: number): NameId {
    let hash = 0;
    for (let at = start; at < end; at++) hash = hashByte(hash, bytes[at]);
    return this.internHashed(bytes, start, end, hash);
  }

  /** As `internBytes`, for a caller that ran `hashByte` while it scanned. */
  internHashed(bytes: Uint8Array, start: number, end: number, hash: number): NameId {
    const { slots, offsets, hashes, pool } = this;
    const length = end - start;
    const mask = slots.length - 1;
    for (let slot = this.firstSlot(hash); ; slot = (slot + 1) & mask) {
      const name = slots[slot] - 1;
      if (name < 0) return this.add(bytes, start, end, hash, slot);
      if (hashes[name] !== hash) continue;
      const offset = offsets[name];
      if (offsets[name + 1] - offset !== length) continue;
      let same = 0;
      while (same < length && pool[offset + same] === bytes[start + same]) same++;
      if (same === length) return name;
    }
  }

  private firstSlot(hash: number): number {
    return Math.imul(hash, 0x2c1b3c6d) >>> this.slotShift;
  }

  /** Makes room at the end of the pool and returns where it starts. */
  private reserve(length: number): number {
    const used = this.offsets[this.count];
    if (used + length > this.pool.length) {
      const pool = new Uint8Array((used + length) * 2);
      pool.set(this.pool);
      this.pool = pool;
    }
    return used;
  }

  private add(bytes: Uint8Array, start: number, end: number, hash: number, slot: number): NameId {
    let offset = this.reserve(end - start);
    const pool = this.pool;
    for (let at = start; at < end; at++) pool[offset++] = bytes[at];
    const name = this.count++;
    this.offsets[name + 1] = offset;
    this.hashes[name] = hash;
    this.slots[slot] = name + 1;
    if (this.count === this.hashes.length) this.grow();
    return name;
  }

  private grow(): void {
    const capacity = this.count * 4;
    const offsets = new Int32Array(capacity + 1);
    const hashes = new Int32Array(capacity);
    const slots = new Int32Array(capacity * 2);
    offsets.set(this.offsets);
    hashes.set(this.hashes);
    this.slotShift -= 2;
    for (let name = 0; name < this.count; name++) {
      let slot = this.firstSlot(hashes[name]);
      while (slots[slot] !== 0) slot = (slot + 1) & (slots.length - 1);
      slots[slot] = name + 1;
    }
    this.offsets = offsets;
    this.hashes = hashes;
    this.slots = slots;
  }

  private decode(name: NameId): string {
    const pool = this.pool;
    const start = this.offsets[name];
    const end = this.offsets[name + 1];
    if (end - start > SHORT_NAME) return decodeText(this.bytes(name));
    // For short ASCII names this is several times faster than a call into the decoder.
    const units: number[] = [];
    for (let at = start; at < end; at++) {
      if (pool[at] > 0x7f) return decodeText(this.bytes(name));
      units.push(pool[at]);
    }
    return String.fromCharCode.apply(null, units);
  }
}
