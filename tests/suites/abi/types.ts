// Random C types. Most are small, since aggregates of up to 16 bytes are the ones that travel in
// registers and have rules to get wrong.

import type { Random } from "./random.ts";

export const FEATURES = [
  "aligned",
  "bit-field",
  "complex",
  "empty",
  "int128",
  "long-double",
  "ms_abi",
  // A bit-field whose type reaches into a neighbouring float.
  "overhang",
  "packed",
  "union",
  "varargs",
  "vector",
  "zero-width",
] as const;

export type Feature = (typeof FEATURES)[number];

/** A scalar part of an object, and a value for it. */
export interface Leaf {
  place: string;
  value: string;
}

export interface CType {
  name: string;
  /** Whether the default argument promotions change it, which rules it out for `va_arg`. */
  promotes?: boolean;
  /** Chooses values for all of the object at `place`. */
  fill(place: string): Leaf[];
}

interface Member {
  declaration: string;
  fill: CType["fill"];
}

const NARROW_INTEGERS = ["signed char", "unsigned char", "short", "unsigned short"];
const WIDE_INTEGERS = ["int", "unsigned", "long", "unsigned long"];
const BIT_FIELD_BASES = [
  ["char", 8],
  ["short", 16],
  ["int", 32],
  ["long", 64],
] as const;
const VECTOR_LANES = [
  ["float", 4],
  ["double", 8],
  ["int", 4],
  ["short", 2],
] as const;

export class TypeGenerator {
  /** The typedefs of every type made so far, in order. */
  readonly definitions: string[] = [];

  constructor(
    private readonly random: Random,
    private readonly without: readonly string[],
  ) {}

  /** Whether to use a feature this time. */
  tries(feature: Feature, odds: number): boolean {
    return !this.without.includes(feature) && this.random.oneIn(odds);
  }

  any(depth = 0): CType {
    if (depth < 3 && this.random.oneIn(depth === 0 ? 2 : 6)) return this.aggregate(depth);
    if (this.tries("long-double", 16)) return this.scalar("long double");
    if (this.tries("int128", 16)) return this.scalar("unsigned __int128");
    if (this.tries("complex", 14)) return this.complex();
    if (this.tries("vector", 14)) return this.vector();
    if (this.random.oneIn(12)) return this.scalar(this.random.pick(["_Bool", "void *"]));
    const family = this.random.pick([["float"], ["double"], NARROW_INTEGERS, WIDE_INTEGERS]);
    return this.scalar(this.random.pick(family));
  }

  private bits(): string {
    const half = (): string =>
      this.random
        .below(2 ** 32)
        .toString(16)
        .padStart(8, "0");
    return `0x${half()}${half()}ul`;
  }

  private literal(type: string): string {
    if (type === "_Bool") return String(this.random.below(2));
    if (type.endsWith("__int128")) return `((${type})${this.bits()} << 64 | ${this.bits()})`;
    if (!/float|double/.test(type)) return `(${type})${this.bits()}`;
    return `(${type})${this.random.pick(["", "-"])}${this.bits().slice(0, -2)}p-60L`;
  }

  private scalar(name: string): CType {
    const promotes = ["_Bool", "float", ...NARROW_INTEGERS].includes(name);
    return { name, promotes, fill: (place) => [{ place, value: this.literal(name) }] };
  }

  private complex(): CType {
    const part = this.scalar(
      this.tries("long-double", 4) ? "long double" : this.random.pick(["float", "double"]),
    );
    return {
      name: `${part.name} _Complex`,
      fill: (place) => [...part.fill(`__real__ ${place}`), ...part.fill(`__imag__ ${place}`)],
    };
  }

  private vector(): CType {
    const [lane, laneSize] = this.random.pick(VECTOR_LANES);
    // The ABI does not define a vector of one double.
    const size = laneSize === 8 ? 16 : this.random.pick([8, 16]);
    const name = this.define(`${lane} __attribute__((vector_size(${size})))`);
    return { name, fill: (place) => fillElements(this.scalar(lane), size / laneSize, place) };
  }

  private aggregate(depth: number): CType {
    const count = this.tries("empty", 20) ? 0 : this.random.pick([1, 1, 2, 2, 2, 3, 3, 4, 6]);
    const members = Array.from({ length: count }, (_, index) => this.member(`m${index}`, depth));
    const isUnion = count > 0 && this.tries("union", 5);
    let head = isUnion ? "union" : "struct";
    const mayPack =
      !this.without.includes("overhang") ||
      members.every(({ declaration }) => !declaration.includes(":"));
    if (this.tries("packed", 8) && mayPack) head += " __attribute__((packed))";
    if (this.tries("aligned", 12))
      head += ` __attribute__((aligned(${this.random.pick([8, 16, 32, 64])})))`;
    return {
      name: this.define(`${head} { ${members.map((member) => member.declaration).join(" ")} }`),
      fill: (place) =>
        (isUnion ? [this.random.pick(members)] : members).flatMap((member) => member.fill(place)),
    };
  }

  private member(name: string, depth: number): Member {
    if (this.tries("bit-field", 7)) return this.bitField(name);
    const type = this.any(depth + 1);
    if (!this.random.oneIn(6)) {
      return {
        declaration: `${type.name} ${name};`,
        fill: (place) => type.fill(`${place}.${name}`),
      };
    }
    const length = 1 + this.random.below(4);
    return {
      declaration: `${type.name} ${name}[${length}];`,
      fill: (place) => fillElements(type, length, `${place}.${name}`),
    };
  }

  private bitField(name: string): Member {
    const bases = BIT_FIELD_BASES.slice(0, this.without.includes("overhang") ? -1 : undefined);
    const [base, bits] = this.random.pick(bases);
    const width = 1 + this.random.below(bits);
    const sign = this.random.pick(["signed", "unsigned"]);
    const widths = this.without.includes("zero-width") ? [3] : [0, 3];
    const padding = this.random.oneIn(6) ? ` ${base} : ${this.random.pick(widths)};` : "";
    const value = (): string => `((${sign} long)${this.bits()} >> ${64 - width})`;
    return {
      declaration: `${sign} ${base} ${name} : ${width};${padding}`,
      fill: (place) => [{ place: `${place}.${name}`, value: value() }],
    };
  }

  private define(type: string): string {
    const name = `T${this.definitions.length}`;
    this.definitions.push(`typedef ${type} ${name};`);
    return name;
  }
}

function fillElements(element: CType, length: number, place: string): Leaf[] {
  return Array.from({ length }, (_, index) => element.fill(`${place}[${index}]`)).flat();
}
