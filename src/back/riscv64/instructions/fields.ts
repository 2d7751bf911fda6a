/**
 * The operand fields of instructions: which values each takes, and where their bits go. RISC-V
 * scatters the bits of an immediate, so a layout is written as the manual draws it: `12|10:5@31`
 * puts bit 12 of the value in bit 31 of the instruction, and bits 10 to 5 below it.
 */
import { FIRST_FLOAT, SP, ZERO } from "./registers.ts";

export enum FieldKind {
  Register,
  Integer,
  /** An integer that is shown in hexadecimal. */
  Bits,
  /** A distance from the instruction. */
  Target,
  /** A control and status register. */
  Csr,
  /** Which accesses a fence orders: a subset of `iorw`. */
  Accesses,
  /** A rounding mode, which may be left unwritten. */
  Rounding,
}

interface FieldTraits {
  readonly isSigned?: boolean;
  /** The value that zero bits stand for. */
  readonly bias?: number;
  /** Values that fit the bits, but make some other instruction or none. */
  readonly excluded?: readonly number[];
  /** The value when the operand is not written. */
  readonly implied?: number;
  /** A negative value is written as its two's complement in this many bits. */
  readonly wrapsAt?: number;
}

export const ROUNDING_MODES: readonly string[] = ["rne", "rtz", "rdn", "rup", "rmm", "", "", "dyn"];
export const ACCESS_LETTERS = "iorw";

export class Field {
  /** The bits of the instruction that it takes. */
  readonly mask: number;
  readonly lowest: number;
  readonly highest: number;
  /** Values are multiples of this. */
  readonly step: number;
  readonly excluded: readonly number[];
  readonly implied: number;
  /** What is added to a negative value to write it; 0 if it is written with a sign. */
  readonly modulus: number;
  private readonly bias: number;
  /** For each run of bits: its place in the value, its mask, and its place in the instruction. */
  private readonly runs: number[] = [];

  constructor(
    readonly kind: FieldKind,
    layout: string,
    traits: FieldTraits = {},
  ) {
    let valueBits = 0;
    for (const group of layout.match(/\S+/g) ?? []) {
      const [ranges, top] = group.split("@");
      let place = Number(top) + 1;
      for (const range of ranges.split("|")) {
        const [high, low = high] = range.split(":").map(Number);
        const mask = (2 << (high - low)) - 1;
        place -= high - low + 1;
        this.runs.push(low, mask, place);
        valueBits |= mask << low;
      }
    }
    const span = 1 << (32 - Math.clz32(valueBits));
    this.bias = traits.bias ?? 0;
    this.step = valueBits & -valueBits || 1;
    this.lowest = traits.isSigned ? -span >> 1 : this.bias;
    this.highest = this.lowest + valueBits;
    this.excluded = traits.excluded ?? [];
    this.implied = traits.implied ?? 0;
    this.modulus = traits.wrapsAt === undefined ? 0 : 1 << traits.wrapsAt;
    this.mask = this.encode(this.bias + valueBits);
  }

  fits(written: number): boolean {
    const { modulus } = this;
    if (modulus !== 0 && (written < 0 || written >= modulus)) return false;
    const value = modulus !== 0 && written > this.highest ? written - modulus : written;
    return (
      value >= this.lowest &&
      value <= this.highest &&
      (value & (this.step - 1)) === 0 &&
      (this.excluded.length === 0 || !this.excluded.includes(value))
    );
  }

  encode(value: number): number {
    const { runs } = this;
    const bits = value - this.bias;
    let word = 0;
    for (let at = 0; at < runs.length; at += 3) {
      word |= ((bits >> runs[at]) & runs[at + 1]) << runs[at + 2];
    }
    return word;
  }

  /** Replaces the field in the instruction at `bytes[at]`. False if the value does not fit. */
  store(bytes: Uint8Array, at: number, value: number): boolean {
    let bits = this.encode(value);
    for (let mask = this.mask, index = at; mask !== 0; mask >>>= 8, bits >>>= 8, index++) {
      bytes[index] = (bytes[index] & ~mask) | bits;
    }
    return this.fits(value);
  }

  decode(word: number): number {
    const { runs } = this;
    let value = this.bias;
    for (let at = 0; at < runs.length; at += 3) {
      value += ((word >> runs[at + 2]) & runs[at + 1]) << runs[at];
    }
    return value > this.highest ? value + 2 * this.lowest + this.modulus : value;
  }
}

const { Register, Integer, Bits, Target, Csr, Accesses, Rounding } = FieldKind;

/** By the names that the table uses. A prime marks x8 to x15 or f8 to f15, as in the manual. */
export function createFields(): Record<string, Field> {
  const float = { bias: FIRST_FLOAT };
  const signed = { isSigned: true };
  const nonzero = { excluded: [0] };
  return {
    rd: new Field(Register, "4:0@11"),
    rs1: new Field(Register, "4:0@19"),
    rs2: new Field(Register, "4:0@24"),
    fd: new Field(Register, "4:0@11", float),
    fs1: new Field(Register, "4:0@19", float),
    fs2: new Field(Register, "4:0@24", float),
    fs3: new Field(Register, "4:0@31", float),
    imm: new Field(Integer, "11:0@31", signed),
    store: new Field(Integer, "11:5@31 4:0@11", signed),
    upper: new Field(Bits, "19:0@31"),
    shift: new Field(Bits, "5:0@25"),
    shiftw: new Field(Bits, "4:0@24"),
    branch: new Field(Target, "12|10:5@31 4:1|11@11", signed),
    jump: new Field(Target, "20|10:1|11|19:12@31", signed),
    csr: new Field(Csr, "11:0@31"),
    uimm: new Field(Integer, "4:0@19"),
    before: new Field(Accesses, "3:0@27"),
    after: new Field(Accesses, "3:0@23"),
    rm: new Field(Rounding, "2:0@14", { excluded: [5, 6], implied: 7 }),
    // For conversions that cannot round.
    exact: new Field(Rounding, "2:0@14", { excluded: [5, 6] }),

    sp: new Field(Register, "", { bias: SP }),
    "c.rd": new Field(Register, "4:0@11", { excluded: [ZERO] }),
    "c.rd.lui": new Field(Register, "4:0@11", { excluded: [ZERO, SP] }),
    "c.rs2": new Field(Register, "4:0@6", { excluded: [ZERO] }),
    "c.stored": new Field(Register, "4:0@6"),
    "c.fs2": new Field(Register, "4:0@6", float),
    "rs1'": new Field(Register, "2:0@9", { bias: 8 }),
    "rs2'": new Field(Register, "2:0@4", { bias: 8 }),
    "fs2'": new Field(Register, "2:0@4", { bias: FIRST_FLOAT + 8 }),
    "c.imm": new Field(Integer, "5@12 4:0@6", signed),
    "c.addend": new Field(Integer, "5@12 4:0@6", { ...signed, ...nonzero }),
    "c.upper": new Field(Bits, "5@12 4:0@6", { ...signed, ...nonzero, wrapsAt: 20 }),
    "c.shift": new Field(Bits, "5@12 4:0@6", nonzero),
    "c.frame": new Field(Integer, "9@12 4|6|8:7|5@6", { ...signed, ...nonzero }),
    "c.local": new Field(Integer, "5:4|9:6|2|3@12", nonzero),
    "c.word": new Field(Integer, "5:3@12 2|6@6"),
    "c.double": new Field(Integer, "5:3@12 7:6@6"),
    "c.lwsp": new Field(Integer, "5@12 4:2|7:6@6"),
    "c.ldsp": new Field(Integer, "5@12 4:3|8:6@6"),
    "c.swsp": new Field(Integer, "5:2|7:6@12"),
    "c.sdsp": new Field(Integer, "5:3|8:6@12"),
    "c.branch": new Field(Target, "8|4:3@12 7:6|2:1|5@6", signed),
    "c.jump": new Field(Target, "11|4|9:8|10|6|7|3:1|5@12", signed),
  };
}

/** The control and status registers that a user-mode program can reach. */
export function csrsByName(): Map<string, number> {
  const csrs = new Map<string, number>();
  for (const [index, name] of ["fflags", "frm", "fcsr"].entries()) csrs.set(name, 1 + index);
  for (const [index, name] of ["cycle", "time", "instret"].entries()) csrs.set(name, 0xc00 + index);
  for (let index = 3; index < 32; index++) csrs.set(`hpmcounter${index}`, 0xc00 + index);
  return csrs;
}
