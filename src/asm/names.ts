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

  constructor(
    readonly text: string,
    readonly hash: number,
    /** Where the word was first seen. */
    readonly bytes: Uint8Array,
    readonly start: number,
    readonly length: number,
  ) {}
}

export function extendHash(hash: number, byte: number): number {
  return (Math.imul(hash, 0x01000193) ^ byte) & 0x3fffffff;
}

export class NameTable {
  private readonly names: Name[] = [];
  /** Open addressing; each slot holds a name's index plus one. */
  private slots = new Int32Array(1024);

  intern(bytes: Uint8Array, start = 0, end = bytes.length): Name {
    let hash = 0;
    for (let at = start; at < end; at++) hash = extendHash(hash, bytes[at]);
    return this.internHashed(bytes, start, end, hash);
  }

  internHashed(bytes: Uint8Array, start: number, end: number, hash: number): Name {
    const { names, slots } = this;
    const length = end - start;
    let slot = this.firstSlot(hash);
    for (; slots[slot] !== 0; slot = (slot + 1) & (slots.length - 1)) {
      const name = names[slots[slot] - 1];
      if (name.hash !== hash || name.length !== length) continue;
      let same = 0;
      while (same < length && name.bytes[name.start + same] === bytes[start + same]) same++;
      if (same === length) return name;
    }
    const name = new Name(wordText(bytes, start, end), hash, bytes, start, length);
    slots[slot] = names.push(name);
    if (names.length * 2 > slots.length) this.grow();
    return name;
  }

  private firstSlot(hash: number): number {
    return Math.imul(hash, 0x9e3779b1) >>> Math.clz32(this.slots.length - 1);
  }

  private grow(): void {
    const slots = new Int32Array(this.slots.length * 4);
    this.slots = slots;
    for (let index = 0; index < this.names.length; index++) {
      let slot = this.firstSlot(this.names[index].hash);
      while (slots[slot] !== 0) slot = (slot + 1) & (slots.length - 1);
      slots[slot] = index + 1;
    }
  }
}

/** For short ASCII words a loop is several times faster than the decoder. */
function wordText(bytes: Uint8Array, start: number, end: number): string {
  let text = "";
  for (let at = start; at < end; at++) {
    if (bytes[at] >= 0x80 || end - start > 12) return decodeText(bytes.subarray(start, end));
    text += String.fromCharCode(bytes[at]);
  }
  return text;
}
