/**
 * The AArch64 instruction table, which drives the encoder, printer, decoder and assembler.
 * A row is a heading and, indented below it, mnemonics with their opcodes:
 *
 *     w,x sf: Rd, Rn, Rm(, <lsl|lsr|asr@22> <imms>)
 *       add 0b000000  sub 4b000000
 *
 * The heading lists the types that the row exists for, and which of `SIZE_BITS` tells them apart.
 * A type is a scalar register's letter or a vector's arrangement; `B`, `H` and `S` are both
 * arrangements of that element. `name(2)` has the suffix 2 for 128-bit types. In the operands:
 *
 *     Rd Ln Xm       a register: of the type, twice as wide, or of that bank; d, n, m and a are
 *                    the manual's fields. See `registerField` for `Rnm`, `|sp` and the like
 *     Vd.T Vn.E[..]  a vector: T is the type, E its element, L the full vector of elements twice
 *                    as wide, and P the vector of those that is as long as T
 *     {Vd.T*2}       a list of consecutive vectors
 *     <u4@8*2>       a number: unsigned, signed or hexadecimal, its width, lowest bit and step
 *     <lsl|lsr@22>   a modifier, encoded as its place in the list; `<16>` is that number alone
 *     <name>         one of the fields in `fields.ts`
 *     (...)          what may be left out, and is then zero
 *
 * Order matters. The encoder takes the first form of a shape that fits and the decoder the first
 * that gives the word back, so an alias stands before its instruction if it is the preferred
 * spelling and after it otherwise. A mnemonic's rows are expanded when it is first asked for.
 */
import { createField, registerField } from "./fields.ts";
import { type Form, Mnemonic, type Part, type Signature } from "./form.ts";
import { type Field, Notation } from "./operands.ts";
import { floatRows } from "./table-float.ts";
import { integerRows } from "./table-integer.ts";
import { memoryRows } from "./table-memory.ts";
import { systemRows } from "./table-system.ts";
import { vectorRows } from "./table-vector.ts";

const ELEMENTS = "bhsdq";
const FULL_VECTOR = 1 << 30;

/** The bits that say what size a form works on, by that size's logarithm. */
const SIZE_BITS: Readonly<Record<string, readonly number[]>> = {
  none: [],
  sf: [0, 0, 0, 1 << 31],
  sfn: [0, 0, 0, (1 << 31) | (1 << 22)],
  access: [0, 1 << 30, 2 << 30, 3 << 30],
  pair: [0, 0, 0, 1 << 30, 2 << 30],
  size: [0, 1 << 22, 2 << 22, 3 << 22],
  float: [0, 3 << 22, 0, 1 << 22],
  copy: [1 << 16, 2 << 16, 4 << 16, 8 << 16],
  shift: [8 << 16, 16 << 16, 32 << 16],
  list: [0, 1 << 10, 2 << 10, 3 << 10],
  lane: [0, 0x4000, 0x8000, 0x8400],
};

const OPERAND = /<(.+?)>|\{?([RLWXBHSDQV])(next|nm|[dnma])(?:\|(\w+))?(?:\.(\w+))?(?:\*(\d)\})?/g;

class Type {
  /** The logarithm of the bytes in the register or element. */
  readonly size: number;
  readonly bytes: number;

  constructor(readonly name: string) {
    const letter = name.slice(-1);
    this.size = letter === "w" ? 2 : letter === "x" ? 3 : ELEMENTS.indexOf(letter);
    this.bytes = Number(name.slice(0, -1) || 1) << this.size;
  }

  get isFullVector(): boolean {
    return this.bytes === 16 && this.name !== "q";
  }

  bank(letter: string): string {
    if (letter === "R") return this.name.slice(-1);
    return letter === "L" ? ELEMENTS[this.size + 1] : letter.toLowerCase();
  }

  arrangement(letter: string): string {
    if (letter === "T") return this.name;
    if (letter === "E") return ELEMENTS[this.size];
    if (letter !== "L" && letter !== "P") return letter;
    return `${(letter === "L" ? 16 : this.bytes) >> (this.size + 1)}${ELEMENTS[this.size + 1]}`;
  }
}

interface Entry {
  readonly heading: string;
  readonly opcode: number;
  readonly rank: number;
  /** For `name(2)`: whether this is the name of the 128-bit types. */
  readonly isUpperHalf: boolean | undefined;
}

/** The operands without their optional part, then with it. */
function spellings(operands: string): string[] {
  const short = operands.replace(/\(.*\)/, "");
  return short === operands ? [short] : [short, ...spellings(operands.replace(/\((.*)\)/, "$1"))];
}

function shapeOf({ prefix, bank, arrangement, count, field }: Part): string {
  if (count > 0) return `${prefix}{v.${arrangement}*${count}}`;
  if (bank !== "") return prefix + (bank === "v" ? `v.${arrangement}` : bank);
  if (field.notation === Notation.Modifier) return `${prefix}%`;
  return prefix + (field.notation === Notation.Name ? "?" : "#");
}

export class InstructionTable {
  private readonly entries = new Map<string, Entry[]>();
  private readonly mnemonics = new Map<string, Mnemonic>();
  private readonly fields = new Map<string, Field>();

  constructor() {
    const text = [integerRows(), memoryRows(), systemRows(), floatRows(), vectorRows()].join("\n");
    let heading = "";
    text.split("\n").forEach((line, rank) => {
      if (!line.startsWith(" ")) {
        heading = line;
        return;
      }
      const words = line.trim().split(/ +/);
      for (let index = 0; index < words.length; index += 2) {
        const opcode = Number.parseInt(words[index + 1], 16) | 0;
        const [name, suffix] = words[index].split("(");
        const hasHalves = suffix !== undefined;
        this.add(name, { heading, opcode, rank, isUpperHalf: hasHalves ? false : undefined });
        if (hasHalves) this.add(`${name}2`, { heading, opcode, rank, isUpperHalf: true });
      }
    });
  }

  mnemonic(name: string): Mnemonic | undefined {
    let mnemonic = this.mnemonics.get(name);
    const entries = this.entries.get(name);
    if (mnemonic === undefined && entries !== undefined) {
      mnemonic = new Mnemonic(name);
      for (const entry of entries) this.expand(mnemonic, entry);
      this.mnemonics.set(name, mnemonic);
    }
    return mnemonic;
  }

  /** For callers that know that it exists. */
  signature(name: string, shape: string): Signature {
    const signature = this.mnemonic(name)?.signatures.get(shape);
    if (signature === undefined) throw new Error(`no form of ${name} takes ${shape}`);
    return signature;
  }

  /** In the table's order. */
  allForms(): Form[] {
    return [...this.entries.keys()]
      .flatMap((name) => [...(this.mnemonic(name)?.signatures.values() ?? [])])
      .flatMap((signature) => signature.forms)
      .sort((left, right) => left.rank - right.rank);
  }

  private add(name: string, entry: Entry): void {
    const entries = this.entries.get(name);
    if (entries === undefined) this.entries.set(name, [entry]);
    else entries.push(entry);
  }

  private expand(mnemonic: Mnemonic, { heading, opcode, rank, isUpperHalf }: Entry): void {
    const [types, operands] = heading.split(":");
    const [names, sizeBits = "none"] = types.split(" ");
    const listed = names.replace("B", "8b,16b").replace("H", "4h,8h").replace("S", "2s,4s");
    for (const name of listed.split(",")) {
      const type = new Type(name);
      if (isUpperHalf !== undefined && isUpperHalf !== type.isFullVector) continue;
      const bits = (SIZE_BITS[sizeBits][type.size] ?? 0) | (type.isFullVector ? FULL_VECTOR : 0);
      for (const text of spellings(operands.trim())) {
        const parts: Part[] = [];
        let end = 0;
        for (const match of text.matchAll(OPERAND)) {
          parts.push(this.part(text.slice(end, match.index), match, type));
          end = match.index + match[0].length;
        }
        const suffix = text.slice(end);
        const shape = (parts.map(shapeOf).join("") + suffix).replaceAll(" ", "");
        mnemonic.addForm(shape, opcode | bits, parts, suffix, rank);
      }
    }
  }

  private part(prefix: string, match: RegExpMatchArray, type: Type): Part {
    const [text, name, letter = "", place, limit, arrangement = "", count = "0"] = match;
    const key = `${text} ${type.size}`;
    const field =
      this.fields.get(key) ??
      (name === undefined ? registerField(place, limit, type.size) : createField(name, type.size));
    this.fields.set(key, field);
    return {
      prefix,
      bank: type.bank(letter),
      arrangement: type.arrangement(arrangement),
      count: Number(count),
      field,
    };
  }
}
