/** The registers, numbered for the allocator, and what AAPCS64 does with them. */

import type { Register, RegisterFile } from "../machine/registers.ts";
import type { SpecialRegisters } from "../recipes/emitter.ts";
import { STACK_POINTER, ZERO_REGISTER } from "./instructions/operands.ts";

export const ARGUMENT_COUNT = 8;
export const RESULT_ADDRESS = 8;
export const STATIC_CHAIN = 15;
/** Never allocated, so that any instruction's expansion may use them. */
export const SCRATCH = 16;
export const SECOND_SCRATCH = 17;
export const SCRATCH_VECTOR = 31;
const BASE_POINTER = 19;
export const FRAME_POINTER = 29;
export const LINK = 30;
export const V0 = 32;

export const SPECIAL_REGISTERS: SpecialRegisters = {
  zero: ZERO_REGISTER,
  stackPointer: STACK_POINTER,
  framePointer: FRAME_POINTER,
  basePointer: BASE_POINTER,
  link: LINK,
  tailTarget: 9,
};

/** What a call destroys: x0 to x18, and all vectors but v8 to v15. */
export const CLOBBERED_INTEGERS = 0x7ffff;
export const CLOBBERED_VECTORS = ~0xff00;

function range(first: Register, last: Register): Register[] {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

/** Callees keep only the lower halves of v8 to v15, so a function with wide values avoids them. */
export function registerFile(hasBasePointer: boolean, hasWideValues: boolean): RegisterFile {
  return FILES[Number(hasBasePointer) * 2 + Number(hasWideValues)];
}

const FILES: readonly RegisterFile[] = [false, true].flatMap((hasBasePointer) =>
  [false, true].map((hasWideValues) => {
    const integers = range(hasBasePointer ? BASE_POINTER + 1 : BASE_POINTER, 28);
    const vectors = hasWideValues ? [] : range(V0 + 8, V0 + 15);
    const scratchVectors = [...range(V0, V0 + 7), ...range(V0 + 16, V0 + 30)];
    return {
      order: [...range(0, 15), 18, ...integers, ...scratchVectors, ...vectors],
      calleeSaved: [...integers, ...vectors],
    };
  }),
);
