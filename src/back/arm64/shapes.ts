/** Fits the shapes of the instruction table to the IR's types. */
import { isVector, laneType, Type } from "../../ir/types.ts";
import { leafSize } from "../legalise/pieces.ts";

/** By type. */
const BANKS = "- w w w x - x s d - q - v.16b v.8h v.4s v.2d v.4s v.2d".split(" ");
const spellings = new Map<string, readonly string[]>();

/** The logarithm of the bytes in a value. */
export function sizeShift(type: Type): number {
  return 31 - Math.clz32(leafSize(type));
}

/** In the template, `R` is a register of the type, `L` one of its lane's type and `E` an element. */
export function shaped(template: string, type: Type): string {
  let byType = spellings.get(template);
  if (byType === undefined) {
    byType = BANKS.map((bank, each) =>
      template
        .replaceAll("R", bank)
        .replaceAll("L", BANKS[laneType(each)])
        .replaceAll("E", "bhsdq"[sizeShift(laneType(each))]),
    );
    spellings.set(template, byType);
  }
  return byType[type];
}

/** A load or a store of one register. */
export interface Transfer {
  readonly name: string;
  readonly bank: string;
  readonly bytes: number;
}

function transfers(stem: string): Transfer[] {
  return BANKS.map((bank, type) => ({
    name: stem + (type === Type.I8 ? "b" : type === Type.I16 ? "h" : ""),
    bank: isVector(type) ? "q" : bank,
    bytes: leafSize(type),
  }));
}

/** By type. A narrow load clears the rest of its register. */
export const LOADS: readonly Transfer[] = transfers("ldr");
export const STORES: readonly Transfer[] = transfers("str");

export function signedLoad(from: Type, to: Type): Transfer {
  return { name: `ldrs${"bhw"[sizeShift(from)]}`, bank: BANKS[to], bytes: leafSize(from) };
}

/** The indexes of `MODIFIERS`. An extension's is that for a byte, plus the `sizeShift`. */
export enum Modifier {
  Lsl,
  Lsr,
  Asr,
  Unsigned = 4,
  Signed = 8,
}

/** Numbered as in the instructions. Flipping the lowest bit negates one. */
export enum Condition {
  Equal,
  NotEqual,
  HigherOrSame,
  Lower,
  Minus,
  Plus,
  Overflow,
  NoOverflow,
  Higher,
  LowerOrSame,
  GreaterOrEqual,
  Less,
  Greater,
  LessOrEqual,
}
