/** What the code buffer and the unwind table need to know about AArch64. */
import { Arm64Relocation } from "../../../object/arm64-relocations.ts";
import { storeInteger } from "../../byte-writer.ts";
import type { CodeRules } from "../../code-buffer.ts";
import type { UnwindRules } from "../../unwind.ts";
import { encodeInSlot } from "./fields.ts";
import { NO_FIT, type Slot } from "./operands.ts";

const NOP = 0xd503201f;
export const DWARF_STACK_POINTER = 31;
export const DWARF_FIRST_VECTOR = 64;

export function loadWord(bytes: Uint8Array, at: number): number {
  return bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);
}

/** Fills an empty field of the instruction at `at`. Returns false if the value does not fit. */
export function storeInSlot(bytes: Uint8Array, at: number, slot: Slot, value: number): boolean {
  const bits = encodeInSlot(slot, value);
  if (bits !== NO_FIT) storeInteger(bytes, at, loadWord(bytes, at) | bits, 4);
  return bits !== NO_FIT;
}

function fillDistance(bytes: Uint8Array, at: number, slot: Slot, distance: number): void {
  if (!storeInSlot(bytes, at, slot, distance)) throw new Error(`${distance} is out of reach`);
}

/** Every instruction is four bytes long, so a branch is a fix-up whose kind is its `Slot`. */
export const ARM64_CODE: CodeRules = {
  branchSize: () => 4,
  writeBranch: (bytes, at, kind, _size, distance) => fillDistance(bytes, at, kind, distance),
  writeFixup: fillDistance,

  writeNops(bytes: Uint8Array, at: number, count: number): void {
    for (let done = count % 4; done < count; done += 4) storeInteger(bytes, at + done, NOP, 4);
  },
};

export const ARM64_UNWIND: UnwindRules = {
  codeAlignment: 4,
  dataAlignment: -8,
  returnRegister: 30,
  // DW_CFA_def_cfa sp, 0
  entryProgram: [0x0c, DWARF_STACK_POINTER, 0],
  entryOffset: 0,

  pointerRelocation: (size: number, isRelative: boolean): number =>
    (isRelative ? Arm64Relocation.Prel64 : Arm64Relocation.Abs64) +
    (size === 8 ? 0 : size === 4 ? 1 : 2),
};
