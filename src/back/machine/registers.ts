/** How the register allocator sees a CPU: two classes of at most 32 registers, and stack slots. */

export enum RegisterClass {
  Integer = 0,
  /** Floating-point and vector registers. */
  Float = 1,
}

/** A physical register: its hardware number, plus 32 in the float class. */
export type Register = number;

/** Registers of one class, as one bit per hardware number. */
export type RegisterMask = number;

export const REGISTER_COUNT = 64;

/** In place of an argument's register: it is passed on the stack. */
export const IN_STACK = -1;

export function registerOf(registerClass: RegisterClass, hardwareNumber: number): Register {
  return (registerClass << 5) | hardwareNumber;
}

export function classOf(register: Register): RegisterClass {
  return register >> 5;
}

export function hardwareNumber(register: Register): number {
  return register & 31;
}

export function maskOf(register: Register): RegisterMask {
  return 1 << (register & 31);
}

/** The hardware numbers in a mask, lowest first. */
export function membersOf(mask: RegisterMask): number[] {
  const numbers: number[] = [];
  for (let rest = mask; rest !== 0; rest &= rest - 1) numbers.push(31 - Math.clz32(rest & -rest));
  return numbers;
}

/**
 * The registers a function may use. Keep one constant per variant (with and without a frame
 * pointer, say). Fixed operands may also name registers that are not listed here.
 */
export interface RegisterFile {
  /** Every allocatable register of both classes, most preferred first. */
  readonly order: readonly Register[];
  /** Those that the prologue must save before the function may change them. */
  readonly calleeSaved: readonly Register[];
}

/** Where a value is at some moment: a `Register`, a spill slot, or an incoming stack argument. */
export type Location = number;

export function isRegister(location: Location): boolean {
  return location >>> 6 === 0;
}

/** The slot `offset` bytes above the base of the function's spill area. */
export function spillSlot(offset: number): Location {
  return REGISTER_COUNT + offset * 2;
}

/** The argument `offset` bytes above the first one that the caller put on the stack. */
export function argumentSlot(offset: number): Location {
  return REGISTER_COUNT + offset * 2 + 1;
}

/** For a location that is not a register: whether it came from `argumentSlot`. */
export function isArgumentSlot(location: Location): boolean {
  return (location & 1) === 1;
}

export function slotOffset(location: Location): number {
  return (location - REGISTER_COUNT) >> 1;
}
