/** The letters and register names of inline assembly for AArch64. */
import type { Value } from "../../../ir/ids.ts";
import { Type } from "../../../ir/types.ts";
import { hardwareNumber, type Register } from "../../machine/registers.ts";
import { RecipeBinder } from "../../recipes/assembly.ts";
import { FRAME_POINTER, LINK, V0 } from "../registers.ts";
import { upperHalf } from "./constants.ts";
import type { Selector } from "./selector.ts";

/** For each letter, an instruction that holds the constants that it takes. */
const CONSTANT_LETTERS: Readonly<Record<string, readonly [string, string]>> = {
  K: ["tst", "w,#"],
  L: ["tst", "x,#"],
  M: ["mov", "w,#"],
  N: ["mov", "x,#"],
};

export function selectAssembly(selector: Selector, inst: Value): void {
  new RecipeBinder(selector, inst, {
    floatLetter: "w",
    wordType: Type.I32,
    modifiers: /^[wxbhsdqcna]?$/,
    harmlessClobbers: /^(memory|cc|sp|fpsr|fpcr)$/,
    reserved: [FRAME_POINTER, LINK + 1],
    clobberOnly: [LINK],
    takesConstant: (letter, value) => takesConstant(selector, letter, value),
    registerNamed,
    registerText,
    memoryText: (base) => `[x${base}]`,
    constantText: (number, modifier) =>
      number === 0n && /[wx]/.test(modifier) ? `${modifier}zr` : undefined,
  }).run();
}

function takesConstant({ fn, out }: Selector, letter: string, value: Value): boolean {
  const low = fn.low(value);
  if (letter in CONSTANT_LETTERS)
    return out.fits(...CONSTANT_LETTERS[letter], 0, low, upperHalf(fn, value));
  if (letter === "Z") return fn.isInteger(value, 0);
  const isSignRight = letter === "I" ? low >= 0 : letter === "J" && low <= 0;
  return fn.isSmallInteger(value) && isSignRight && out.fits("cmp", "x,#", 0, low);
}

function registerNamed(name: string): Register | undefined {
  const match = /^(?:([xwr])|[vqdshb])(\d|[12]\d|3[01])$/.exec(name === "lr" ? "x30" : name);
  return match === null ? undefined : Number(match[2]) + (match[1] === undefined ? V0 : 0);
}

function registerText(register: Register, modifier: string): string | undefined {
  const banks = register < V0 ? "xw" : "vbhsdq";
  return banks.includes(modifier)
    ? `${modifier || banks[0]}${hardwareNumber(register)}`
    : undefined;
}
