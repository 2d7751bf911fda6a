/** Writes a value that lies in memory as C would initialise it. */
import { floatToNumber } from "../../../ir/softfloat.ts";
import { decodeText } from "../../../source/text.ts";
import { spellType } from "../types/spell.ts";
import { type BitField, isInteger, membersOf, type Type, TypeKind } from "../types/type.ts";

const MOST_ITEMS = 100;
const MOST_CHARACTERS = 1000;
/** After so many scalars, what is left of a large value is dots. */
const MOST_SCALARS = 1000;
const POINTER_SIZE = 4;
const ESCAPES: Readonly<Record<string, string>> = {
  "\n": "\\n",
  "\t": "\\t",
  "\r": "\\r",
  "\\": "\\\\",
};

/** If the type is an array's, the address holds a pointer to it. */
export function showValue(memory: Uint8Array, address: number, type: Type): string {
  const viewer = new Viewer(memory);
  const start =
    type.kind === TypeKind.Array ? Number(viewer.bitsAt(address, POINTER_SIZE)) : address;
  return `(${spellType(type)}) ${viewer.show(start, type)}`;
}

function isPlainChar(type: Type): boolean {
  return type.plain.name === "char";
}

function quote(text: string, mark: string): string {
  const spell = (character: string): string => {
    if (character === mark) return `\\${mark}`;
    const isControl = character < " " || character === "\x7f";
    const octal = `\\${character.charCodeAt(0).toString(8).padStart(3, "0")}`;
    return ESCAPES[character] ?? (isControl ? octal : character);
  };
  return mark + [...text].map(spell).join("") + mark;
}

/** The fewest digits that give the same number back. */
function showFloat(type: Type, bits: bigint): string {
  const number = floatToNumber(type.format, bits);
  if (!Number.isFinite(number)) return Number.isNaN(number) ? "nan" : number > 0 ? "inf" : "-inf";
  let shortest = number;
  for (let digits = 9; type.format === "f32" && digits > 0; digits--) {
    const rounded = Number(number.toPrecision(digits));
    if (Math.fround(rounded) === number) shortest = rounded;
  }
  const text = Object.is(number, -0) ? "-0" : String(shortest);
  return /[.e]/.test(text) ? text : `${text}.0`;
}

class Viewer {
  private scalarsLeft = MOST_SCALARS;

  constructor(private readonly memory: Uint8Array) {}

  bitsAt(address: number, size: number): bigint {
    const bytes = this.memory.subarray(address, address + size);
    return bytes.reduceRight((bits, byte) => (bits << 8n) | BigInt(byte), 0n);
  }

  show(address: number, type: Type, bitField: BitField | null = null): string {
    if (this.scalarsLeft <= 0) return "...";
    if (type.kind <= TypeKind.Pointer) this.scalarsLeft--;
    if (isInteger(type)) return this.showInteger(address, type, bitField);
    switch (type.kind) {
      case TypeKind.Float:
        return showFloat(type, this.bitsAt(address, type.size));
      case TypeKind.Complex:
        return `${this.show(address, type.base)} + ${this.show(address + type.base.size, type.base)}i`;
      case TypeKind.Pointer:
        return this.showPointer(Number(this.bitsAt(address, type.size)), type);
      case TypeKind.Array:
      case TypeKind.Vector:
        return this.showItems(address, type);
      default: {
        const members = membersOf(type).map(({ name, type: part, offset, bitField: field }) => {
          const value = this.show(address + offset, part, field);
          return name === "" ? value : `.${name} = ${value}`;
        });
        return `{${members.join(", ")}}`;
      }
    }
  }

  private showInteger(address: number, type: Type, field: BitField | null): string {
    const bits = this.bitsAt(address, field?.bytes ?? type.size) >> BigInt(field?.shift ?? 0);
    const value = (type.isSigned ? BigInt.asIntN : BigInt.asUintN)(field?.width ?? type.bits, bits);
    if (type.kind === TypeKind.Bool) return String(value !== 0n);
    if (isPlainChar(type) && value >= 0n && value < 0x80n)
      return quote(String.fromCharCode(Number(value)), "'");
    const constant = type.tag?.constants.find((one) => BigInt(one.value) === value);
    return constant?.name ?? String(value);
  }

  private showPointer(target: number, type: Type): string {
    if (target === 0) return "NULL";
    const isText = isPlainChar(type.base) && target < this.memory.length;
    return isText ? this.showText(target, Number.POSITIVE_INFINITY) : `0x${target.toString(16)}`;
  }

  private showText(address: number, room: number): string {
    const bytes = this.memory.subarray(address, address + Math.min(room, MOST_CHARACTERS));
    const end = bytes.indexOf(0);
    const text = quote(decodeText(end < 0 ? bytes : bytes.subarray(0, end)), '"');
    return end < 0 && room > MOST_CHARACTERS ? `${text}...` : text;
  }

  private showItems(address: number, { base, length }: Type): string {
    if (isPlainChar(base) && length > 0) return this.showText(address, length);
    const items: string[] = [];
    while (items.length < Math.min(length, MOST_ITEMS) && this.scalarsLeft > 0)
      items.push(this.show(address + items.length * base.size, base));
    return `{${[...items, ...(items.length === length ? [] : ["..."])].join(", ")}}`;
  }
}
