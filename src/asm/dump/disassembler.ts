/** What a listing asks of a CPU. */

/** Writes an address along with the symbol that it falls in, as in `4f <main+0xf>`. */
export type AddressNamer = (address: number) => string;

export interface Disassembly {
  readonly text: string;
  readonly length: number;
  /** The address of the data that the instruction reaches relative to itself, if it does. */
  readonly referent: number | undefined;
}

export interface Disassembler {
  readonly bytesPerLine: number;
  /** Whether an instruction's bytes are shown as one little-endian number. */
  readonly showsWords?: boolean;
  /** The instruction at `bytes[at]`, which lies at `address`. */
  disassemble(bytes: Uint8Array, at: number, address: number, nameOf: AddressNamer): Disassembly;
}
