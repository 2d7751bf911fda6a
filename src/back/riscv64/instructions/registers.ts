/** Registers have DWARF's numbers: x0 to x31 are 0 to 31, and f0 to f31 are 32 to 63. */

export const ZERO = 0;
export const RA = 1;
export const SP = 2;
export const T1 = 6;
export const FIRST_FLOAT = 32;

const FRAME_POINTER = 8;

/** The names that the calling convention gives them, by number. */
export function registerNames(): string[] {
  const names =
    "zero ra sp gp tp t0 t1 t2 s0 s1 a0 a1 a2 a3 a4 a5 a6 a7 " +
    "s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 t3 t4 t5 t6 " +
    "ft0 ft1 ft2 ft3 ft4 ft5 ft6 ft7 fs0 fs1 fa0 fa1 fa2 fa3 fa4 fa5 fa6 fa7 " +
    "fs2 fs3 fs4 fs5 fs6 fs7 fs8 fs9 fs10 fs11 ft8 ft9 ft10 ft11";
  return names.split(" ");
}

export function registersByName(): Map<string, number> {
  const registers = new Map([["fp", FRAME_POINTER]]);
  registerNames().forEach((name, number) => {
    registers.set(name, number);
    registers.set(number < FIRST_FLOAT ? `x${number}` : `f${number - FIRST_FLOAT}`, number);
  });
  return registers;
}
