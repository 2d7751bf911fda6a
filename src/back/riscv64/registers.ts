/** What the LP64D convention does with the registers, and the order in which they are allocated. */
import type { Register, RegisterFile } from "../machine/registers.ts";
import type { SpecialRegisters } from "../recipes/emitter.ts";
import { FIRST_FLOAT, RA, SP, T1, ZERO } from "./instructions/registers.ts";

export const ARGUMENT_COUNT = 8;
export const A0 = 10;
export const FA0 = FIRST_FLOAT + 10;
export const THREAD_POINTER = 4;
export const STATIC_CHAIN = 7;
export const FRAME_POINTER = 8;
/** t6 is never allocated, so that any instruction's expansion may use it. */
export const SCRATCH = 31;

export const SPECIAL_REGISTERS: SpecialRegisters = {
  zero: ZERO,
  stackPointer: SP,
  framePointer: FRAME_POINTER,
  basePointer: 27,
  link: RA,
  tailTarget: T1,
};

/** Callees keep the same numbers in both classes: s0 to s11, and fs0 to fs11. */
const KEPT = [8, 9, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27];
export const CLOBBERED = ~KEPT.reduce((mask, number) => mask | (1 << number), 0);

/** Most compressed instructions can name only numbers 8 to 15, so those come first. */
const ARGUMENTS = [10, 11, 12, 13, 14, 15, 16, 17];
const INTEGERS = [...ARGUMENTS, 6, 7, 28, 29, 30, 5];
const FLOATS = [...ARGUMENTS, 0, 1, 2, 3, 4, 5, 6, 7, 28, 29, 30, 31];

export enum FrameBase {
  StackPointer,
  FramePointer,
  BothPointers,
}

/** By `FrameBase`. */
export const REGISTER_FILES: readonly RegisterFile[] = [KEPT, KEPT.slice(1), KEPT.slice(1, -1)].map(
  (kept) => {
    const asFloat = (number: number): Register => FIRST_FLOAT + number;
    const keptFloats = KEPT.map(asFloat);
    return {
      order: [...INTEGERS, ...kept, ...FLOATS.map(asFloat), ...keptFloats],
      calleeSaved: [...kept, ...keptFloats],
    };
  },
);
