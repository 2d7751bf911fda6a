/**
 * What an instruction demands of its operands' locations. An instruction reads its uses, then
 * destroys its clobbers and writes its definitions, so by default a definition may share a
 * register with a use that dies there.
 */

import type { Register } from "./registers.ts";

/** Bit flags; combine them with `|`. */
export enum Constraint {
  Register = 0,
  /**
   * A register or a stack slot. At most one operand of an instruction gets a slot; a tied pair
   * counts as one, and gets a slot only if both its halves allow it (read-modify-write).
   * A use may read fewer bytes than the value has; a definition must write all of them.
   */
  OrSlot = 1,
  /** A definition written before the uses are read: it shares no register with any of them. */
  Early = 2,
  /** A use read after definitions and clobbers are written: it shares no register with them. */
  Late = 4,
  /**
   * A two-address definition: it gets the same location as the next operand, which is a use.
   * For a fixed register, give both operands `fixed(register)` instead.
   */
  Tied = 8,
  /**
   * Like `Tied`, for an instruction with a three-address form that is nearly as good (`add` and
   * `lea`). The two locations may differ, and then every operand is in a register.
   */
  LooselyTied = 16,
  /** On a tied definition: the allocator may exchange the locations of the next two operands. */
  Commutative = 32,
  /** Set by `fixed`. */
  Fixed = 64,
  /** Set by `MachineFunction.define`. */
  Definition = 128,
}

/** Exactly this register. The allocator moves the value in or out as needed. */
export function fixed(register: Register): Constraint {
  return Constraint.Fixed | (register << 8);
}

export function fixedRegister(constraint: Constraint): Register {
  return constraint >> 8;
}
