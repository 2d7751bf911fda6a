/**
 * RISC-V as the assembler's core sees it: mostly, what its relocations mean. No instruction is
 * marked for the linker to shorten, so distances within a section are final and need none.
 */
import { highPart, lowPart } from "../../back/riscv64/instructions/constants.ts";
import { instructionSet } from "../../back/riscv64/instructions/instruction-set.ts";
import { RISCV64_CODE, RISCV64_UNWIND } from "../../back/riscv64/instructions/rules.ts";
import { Machine } from "../../object/elf.ts";
import { Riscv64Relocation as Relocation } from "../../object/riscv64-relocations.ts";
import { fitsIn, type Integer, lowHalf, wrap } from "../arithmetic.ts";
import type { Assembly } from "../assembly.ts";
import { type Cpu, type InstructionParser, NO_RELOCATION, RelocationKind } from "../cpu.ts";
import { NO_MODIFIER } from "../expression.ts";
import { storeValue } from "../integers.ts";
import { Riscv64Parser } from "./instruction.ts";

/** By the logarithm of the size. */
const DATA_RELOCATIONS = [Relocation.Set8, Relocation.Set16, Relocation.Abs32, Relocation.Abs64];

function relocationKind(type: Relocation): RelocationKind {
  switch (type) {
    case Relocation.Set8:
    case Relocation.Set16:
    case Relocation.Abs32:
    case Relocation.Abs64:
    case Relocation.Hi20:
    case Relocation.Lo12I:
    case Relocation.Lo12S:
      return RelocationKind.Absolute;
    case Relocation.Jal:
    case Relocation.CallPlt:
    case Relocation.PcRel32:
      return RelocationKind.Relative;
    case Relocation.DtpRel32:
    case Relocation.DtpRel64:
    case Relocation.TlsGotHi20:
    case Relocation.TlsGdHi20:
    case Relocation.TpRelHi20:
    case Relocation.TpRelLo12I:
    case Relocation.TpRelLo12S:
    case Relocation.TpRelAdd:
    case Relocation.TlsDescHi20:
      return RelocationKind.ThreadLocal;
    default:
      return RelocationKind.Symbolic;
  }
}

function store(bytes: Uint8Array, at: number, type: Relocation, value: Integer): boolean {
  const { imm, store: offset, upper, jump } = instructionSet().fields;
  const low = lowHalf(value);
  switch (type) {
    case Relocation.Hi20:
      return upper.store(bytes, at, highPart(low));
    case Relocation.Lo12I:
      return imm.store(bytes, at, lowPart(low));
    case Relocation.Lo12S:
      return offset.store(bytes, at, lowPart(low));
    case Relocation.Jal:
      return jump.store(bytes, at, Number(wrap(value)));
    case Relocation.CallPlt:
      upper.store(bytes, at, highPart(low));
      imm.store(bytes, at + 4, lowPart(low));
      return wrap(value) === (highPart(low) << 12) + lowPart(low);
    case Relocation.PcRel32:
      storeValue(bytes, at, value, 4);
      return wrap(value) === (low | 0);
    default: {
      const size = 1 << DATA_RELOCATIONS.indexOf(type);
      storeValue(bytes, at, value, size);
      return fitsIn(value, size);
    }
  }
}

export const RISCV64_CPU: Cpu = {
  machine: Machine.RiscV,
  code: RISCV64_CODE,
  unwind: RISCV64_UNWIND,
  modifiers: ["", "PLT"],
  wordSize: 4,
  alignsInBytes: false,
  nopByte: -1,
  branchRelocation: Relocation.Jal,
  branchFieldOffset: 4,
  branchAddend: 0,
  relocationKind,
  store,

  createParser: (assembly: Assembly): InstructionParser =>
    new Riscv64Parser(assembly, instructionSet()),

  dataRelocation: (size: number, modifier: number): number =>
    modifier === NO_MODIFIER && size <= 8 ? DATA_RELOCATIONS[Math.log2(size)] : NO_RELOCATION,

  relativeRelocation: (type: number): number =>
    type === Relocation.Abs32 ? Relocation.PcRel32 : NO_RELOCATION,

  differenceRelocations(type: number): readonly [number, number] | undefined {
    const index = DATA_RELOCATIONS.indexOf(type);
    return index < 0 ? undefined : [Relocation.Add8 + index, Relocation.Sub8 + index];
  },

  finalRelocation: (type: number): number => type,
};
