/** AArch64 as the assembler's core sees it: mostly, what its relocations mean. */

import { Slot } from "../../back/arm64/instructions/operands.ts";
import { ARM64_CODE, ARM64_UNWIND, storeInSlot } from "../../back/arm64/instructions/rules.ts";
import { Arm64Relocation } from "../../object/arm64-relocations.ts";
import { Machine } from "../../object/elf.ts";
import { fitsIn, type Integer, lowHalf, wrap } from "../arithmetic.ts";
import type { Assembly } from "../assembly.ts";
import { type Cpu, type InstructionParser, NO_RELOCATION, RelocationKind } from "../cpu.ts";
import { storeValue } from "../integers.ts";
import { Arm64Parser } from "./instruction.ts";

const NEGATE_RETURN_ADDRESS_STATE = 0x2d;

/** The instruction field of each relocation that the assembler can fill in. */
function slotOf(type: Arm64Relocation): Slot {
  switch (type) {
    case Arm64Relocation.Jump26:
    case Arm64Relocation.Call26:
      return Slot.Jump26;
    case Arm64Relocation.Condbr19:
    case Arm64Relocation.LdPrelLo19:
      return Slot.Branch19;
    case Arm64Relocation.Tstbr14:
      return Slot.Branch14;
    case Arm64Relocation.AdrPrelLo21:
      return Slot.Address21;
    case Arm64Relocation.AddAbsLo12Nc:
    case Arm64Relocation.Ldst8AbsLo12Nc:
      return Slot.Offset12;
    case Arm64Relocation.Ldst16AbsLo12Nc:
    case Arm64Relocation.Ldst32AbsLo12Nc:
    case Arm64Relocation.Ldst64AbsLo12Nc:
      return Slot.Offset12 + 1 + type - Arm64Relocation.Ldst16AbsLo12Nc;
    case Arm64Relocation.Ldst128AbsLo12Nc:
      return Slot.Offset12 + 4;
    default:
      return type >= Arm64Relocation.MovwUabsG0 && type <= Arm64Relocation.MovwUabsG3
        ? Slot.Move16
        : Slot.None;
  }
}

/** The bytes of a relocation for data; 0 for one in an instruction. */
function dataSize(type: number): number {
  return type <= Arm64Relocation.Prel16 ? 8 >> ((type - Arm64Relocation.Abs64) % 3) : 0;
}

function relocationKind(type: number): RelocationKind {
  if (type >= Arm64Relocation.TlsgdAdrPrel21) return RelocationKind.ThreadLocal;
  // A page's distance depends on where the section goes, so it is never filled in here.
  if (type <= Arm64Relocation.Abs16 || type === Arm64Relocation.AdrPrelPgHi21) {
    return RelocationKind.Absolute;
  }
  if (type <= Arm64Relocation.Prel16) return RelocationKind.Relative;
  const slot = slotOf(type);
  if (slot === Slot.None) return RelocationKind.Symbolic;
  return slot >= Slot.Move16 ? RelocationKind.Absolute : RelocationKind.Relative;
}

/** The types for 16 bits of an address alternate: one checks for higher bits, the next does not. */
function storePiece(bytes: Uint8Array, at: number, type: number, value: Integer): boolean {
  const index = type - Arm64Relocation.MovwUabsG0;
  const rest = BigInt.asUintN(64, BigInt(value)) >> BigInt((index >> 1) * 16);
  return storeInSlot(bytes, at, Slot.Move16, Number(index % 2 === 0 ? rest : rest & 0xffffn));
}

export const ARM64_CPU: Cpu = {
  machine: Machine.AArch64,
  code: ARM64_CODE,
  unwind: ARM64_UNWIND,
  frameOpcodes: {
    ".cfi_negate_ra_state": NEGATE_RETURN_ADDRESS_STATE,
    ".cfi_window_save": NEGATE_RETURN_ADDRESS_STATE,
  },
  modifiers: [""],
  hashMarksImmediates: true,
  wordSize: 4,
  alignsInBytes: false,
  nopByte: -1,
  branchRelocation: Arm64Relocation.Jump26,
  branchFieldOffset: 4,
  relocationKind,

  createParser: (assembly: Assembly): InstructionParser => new Arm64Parser(assembly),

  dataRelocation: (size: number): number =>
    size < 2 || size > 8 ? NO_RELOCATION : ARM64_UNWIND.pointerRelocation(size, false),

  relativeRelocation: (type: number): number =>
    type <= Arm64Relocation.Abs16
      ? ARM64_UNWIND.pointerRelocation(dataSize(type), true)
      : NO_RELOCATION,

  finalRelocation: (type: number): number => type,

  store(bytes: Uint8Array, at: number, type: number, value: Integer): boolean {
    const size = dataSize(type);
    if (size > 0) {
      storeValue(bytes, at, value, size);
      return fitsIn(value, size);
    }
    const slot = slotOf(type);
    if (slot === Slot.Move16) return storePiece(bytes, at, type, value);
    const part = slot >= Slot.Offset12 ? lowHalf(value) & 0xfff : Number(wrap(value));
    return slot !== Slot.None && storeInSlot(bytes, at, slot, part);
  },
};
