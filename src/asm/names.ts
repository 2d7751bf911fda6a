/** Interns the words of assembly text, so that each is turned into a string and looked up once. */
import { decodeText } from "../source/text.ts";
import { type AsmSymbol, NOT_A_REGISTER } from "./symbols.ts";

export class Name {
  /** The symbol that the word now stands for; `.set` may replace it. */
  symbol: AsmSymbol | undefined = undefined;
  // What else the word has been found to mean, so that no table is searched twice.
  directive: (() => void) | undefined = undefined;
  register = NOT_A_REGISTER;
  /** An index into the CPU parser's own list. */
  instruction = -1;
  private decoded: string | undefined = undefined;

  constructor(
    /** Where the word was first seen. */
    readonly bytes: Uint8Array,
    readonly start: number,
    readonly length: number,
  ) {}

  /** Most names are local labels, whose text is never wanted. */
  get text(): string {
    this.decoded ??= decodeText(this.bytes.subarray(this.start, this.start + this.length));
    return this.decoded;
  }

  /** Whether it begins with `.L`, as the labels that stay out of the object file do. */
  get isTemporary(): boolean {
    return (
      this.length > 1 && this.bytes[this.start] === 0x2e && this.bytes[this.start + 1] === 0x4c
    );
  }
}

export function extendHash(hash: number, byte: number): number {
  return (Math.imul(hash, 0x01000193) ^ byte) & 0x3fffffff;
}

export class NameTable {
  private readonly names: Name[] = [];
  /** Open addressing over pairs: a name's index plus one, and its hash. */
  private slots = new Int32Array(2048);

  intern(bytes: Uint8Array, start = 0, end = bytes.length): Name {
    let hash = 0;
    for (let at = start; at < end; at++) hash = extendHash(hash, bytes[at]);
    return this.internHashed(bytes, start, end, hash);
  }

  internHashed(bytes: Uint8Array, start: number, end: number, hash: number): Name {
    const { names, slots } = this;
    const length = end - start;
    let slot = firstSlot(slots, hash);
    for (; slots[slot] !== 0; slot = (slot + 2) & (slots.length - 1)) {
      if (slots[slot + 1] !== hash) continue;
      const name = names[slots[slot] - 1];
      if (name.length !== length) continue;
      let same = 0;
      while (same < length && name.bytes[name.start + same] === bytes[start + same]) same++;
      if (same === length) return name;
    }
    const name = new Name(bytes, start, length);
    slots[slot] = names.push(name);
    slots[slot + 1] = hash;
    if (names.length * 4 > slots.length) this.grow();
    return name;
  }

  private grow(): void {
    const old = this.slots;
    const slots = new Int32Array(old.length * 4);
    for (let from = 0; from < old.length; from += 2) {
      if (old[from] === 0) continue;
      let slot = firstSlot(slots, old[from + 1]);
      while (slots[slot] !== 0) slot = (slot + 2) & (slots.length - 1);
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
    this.slots = slots;
  }
}

function firstSlot(slots: Int32Array, hash: number): number {
  return (Math.imul(hash, 0x9e3779b1) >>> Math.clz32(slots.length - 1)) & ~1;
}
