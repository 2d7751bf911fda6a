/**
 * What the code buffer and the unwind tables need to know about RISC-V.
 *
 * A conditional branch reaches 256 bytes when compressed and 4 KiB when not; past that it becomes
 * the opposite branch over a `jal`, which reaches 1 MiB. Nothing longer is made, since it would
 * need a spare register.
 */

import { Riscv64Relocation } from "../../../object/riscv64-relocations.ts";
import { storeInteger } from "../../byte-writer.ts";
import type { CodeRules } from "../../code-buffer.ts";
import type { UnwindRules } from "../../unwind.ts";
import { highPart, lowPart } from "./constants.ts";
import { type Form, findShortForm, MAX_OPERANDS } from "./form.ts";
import { instructionSet } from "./instruction-set.ts";
import { RA, SP } from "./registers.ts";

/** A bit that every full-size instruction has. A kind of branch lacks it if it may be compressed. */
const FULL_SIZE = 1;
const OPCODE_MASK = 0x7f;
const CONDITION_SHIFT = 12;
const OPPOSITE_CONDITION = 1 << CONDITION_SHIFT;
/** By the three bits that tell them apart; the third and fourth values are not used. */
const CONDITIONS = ["beq", "bne", "beq", "bne", "blt", "bge", "bltu", "bgeu"];
const NOP = 0x13;
const COMPRESSED_NOP = 0x01;
const DW_CFA_DEF_CFA = 0x0c;

export const JUMP_REACH = 1 << 20;
/** `auipc t1, 0` and `jr t1`: what a `jal` goes through to a function beyond its reach. */
export const THUNK: readonly number[] = [0x00000317, 0x00030067];

export enum Fixup {
  /** An entry of a jump table. */
  Word,
  /** An `auipc`, and the load or `jalr` after it. */
  Pair,
}

/** The kind of branch for the code buffer, given the instruction with a distance of zero. */
export function branchKind(word: number, mayCompress: boolean): number {
  return mayCompress ? word & ~FULL_SIZE : word;
}

class Riscv64CodeRules implements CodeRules {
  private readonly operands = new Int32Array(MAX_OPERANDS);
  private readonly shortOperands = new Int32Array(MAX_OPERANDS);
  private conditions: readonly Form[] | undefined = undefined;
  private jump: Form | undefined = undefined;

  private get jal(): Form {
    this.jump ??= instructionSet().form("jal");
    return this.jump;
  }

  branchSize(kind: number, size: number, distance: number): number {
    if (size <= 2 && this.compressed(kind, distance) !== undefined) return 2;
    const form = this.unpack(kind, distance);
    if (form === this.jal || (size <= 4 && form.fields[2].fits(distance))) return 4;
    return this.compressed(kind, 0) === undefined ? 8 : 6;
  }

  writeBranch(bytes: Uint8Array, at: number, kind: number, size: number, distance: number): void {
    if (size <= 4) {
      this.writeOne(bytes, at, kind, size, distance);
      return;
    }
    const skip = size - 4;
    this.writeOne(bytes, at, kind ^ OPPOSITE_CONDITION, skip, size);
    this.writeOne(bytes, at + skip, this.jal.bits, 4, distance - skip);
  }

  writeFixup(bytes: Uint8Array, at: number, kind: Fixup, distance: number): void {
    if (kind === Fixup.Word) {
      storeInteger(bytes, at, distance, 4);
      return;
    }
    const { upper, imm } = instructionSet().fields;
    upper.store(bytes, at, highPart(distance));
    imm.store(bytes, at + 4, lowPart(distance));
  }

  writeNops(bytes: Uint8Array, at: number, count: number): void {
    if ((count & 2) !== 0) bytes[at + (count & 1)] = COMPRESSED_NOP;
    for (let done = count & 3; done < count; done += 4) bytes[at + done] = NOP;
  }

  private writeOne(
    bytes: Uint8Array,
    at: number,
    kind: number,
    size: number,
    distance: number,
  ): void {
    const short = size === 2 ? this.compressed(kind, distance) : undefined;
    const word =
      short?.encode(this.shortOperands) ?? this.unpack(kind, distance).encode(this.operands);
    storeInteger(bytes, at, word, size);
  }

  /** Gives the form of a kind of branch, and fills in its operands. */
  private unpack(kind: number, distance: number): Form {
    const word = kind | FULL_SIZE;
    this.conditions ??= CONDITIONS.map((name) => instructionSet().form(name));
    const isJump = (word & OPCODE_MASK) === this.jal.bits;
    const form = isJump ? this.jal : this.conditions[(word >> CONDITION_SHIFT) & 7];
    form.decode(word, this.operands);
    this.operands[form.fields.length - 1] = distance;
    return form;
  }

  private compressed(kind: number, distance: number): Form | undefined {
    if ((kind & FULL_SIZE) !== 0) return undefined;
    const { compressions } = this.unpack(kind, distance);
    return findShortForm(compressions, this.operands, this.shortOperands);
  }
}

export const RISCV64_CODE: CodeRules = new Riscv64CodeRules();

export const RISCV64_UNWIND: UnwindRules = {
  codeAlignment: 1,
  dataAlignment: -8,
  returnRegister: RA,
  // A call pushes nothing: the CFA is the stack pointer.
  entryProgram: [DW_CFA_DEF_CFA, SP, 0],
  entryOffset: 0,
  pointerRelocation(size: number, isRelative: boolean): number {
    if (size === 4) return isRelative ? Riscv64Relocation.PcRel32 : Riscv64Relocation.Abs32;
    return size === 8 && !isRelative ? Riscv64Relocation.Abs64 : 0;
  },
};
