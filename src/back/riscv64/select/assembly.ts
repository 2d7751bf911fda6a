/** The letters and register names of inline assembly for RISC-V. */

import type { Func } from "../../../ir/function.ts";
import type { Value } from "../../../ir/ids.ts";
import { Type } from "../../../ir/types.ts";
import { type AssemblyDialect, RecipeBinder } from "../../recipes/assembly.ts";
import { instructionSet } from "../instructions/instruction-set.ts";
import { RA, registerNames, SP, ZERO } from "../instructions/registers.ts";
import { SCRATCH } from "../registers.ts";
import type { Selector } from "./selector.ts";

/** The constants that each letter takes. */
const RANGES: Readonly<Record<string, readonly [number, number]>> = {
  I: [-2048, 2047],
  J: [0, 0],
  K: [0, 31],
};

function dialectFor(fn: Func): AssemblyDialect {
  const names = registerNames();
  return {
    floatLetter: "f",
    wordType: Type.I64,
    modifiers: /^[zicna]?$/,
    harmlessClobbers: /^(memory|cc|sp|frm|fflags)$/,
    reserved: [ZERO, SP],
    clobberOnly: [RA, SCRATCH],
    takesConstant: (letter, value) =>
      letter in RANGES &&
      fn.isSmallInteger(value) &&
      fn.low(value) >= RANGES[letter][0] &&
      fn.low(value) <= RANGES[letter][1],
    registerNamed: (name) => instructionSet().registers.get(name),
    // `add%i2` is `addi` for a constant, and `add` for a register.
    registerText: (register, modifier) => (modifier === "i" ? "" : names[register]),
    memoryText: (base) => `0(${names[base]})`,
    constantText: (number, modifier) =>
      modifier === "i" ? "i" : modifier === "z" && number === 0n ? "zero" : undefined,
  };
}

export function selectAssembly(selector: Selector, inst: Value): void {
  new RecipeBinder(selector, inst, dialectFor(selector.fn)).run();
}
