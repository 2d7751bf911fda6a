/** x86-64 as the assembler's core sees it: mostly, what its relocations mean. */
import {
  MODIFIER_NAMES,
  relocationType,
  X64_CODE,
  X64_UNWIND,
} from "../../back/x64/instructions/rules.ts";
import { Machine } from "../../object/elf.ts";
import { X64Relocation } from "../../object/x64-relocations.ts";
import { fitsIn, type Integer, wrap } from "../arithmetic.ts";
import type { Assembly } from "../assembly.ts";
import { type Cpu, type InstructionParser, NO_RELOCATION, RelocationKind } from "../cpu.ts";
import { storeValue } from "../integers.ts";
import type { AsmSymbol } from "../symbols.ts";
import { X64Parser } from "./instruction.ts";

/** The size of the field for each relocation that the assembler can fill in. */
function fieldSize(type: X64Relocation): number {
  switch (type) {
    case X64Relocation.Abs8:
    case X64Relocation.Pc8:
      return 1;
    case X64Relocation.Abs16:
    case X64Relocation.Pc16:
      return 2;
    case X64Relocation.Abs64:
    case X64Relocation.Pc64:
      return 8;
    default:
      return 4;
  }
}

function relocationKind(type: X64Relocation): RelocationKind {
  switch (type) {
    case X64Relocation.Abs8:
    case X64Relocation.Abs16:
    case X64Relocation.Abs32:
    case X64Relocation.Abs32S:
    case X64Relocation.Abs64:
      return RelocationKind.Absolute;
    case X64Relocation.Pc8:
    case X64Relocation.Pc16:
    case X64Relocation.Pc32:
    case X64Relocation.Pc64:
    case X64Relocation.Plt32:
      return RelocationKind.Relative;
    case X64Relocation.GotPc32TlsDesc:
    case X64Relocation.TlsDescCall:
      return RelocationKind.ThreadLocal;
    default:
      return type >= X64Relocation.DtpMod64 && type <= X64Relocation.TpOff32
        ? RelocationKind.ThreadLocal
        : RelocationKind.Symbolic;
  }
}

export const X64_CPU: Cpu = {
  machine: Machine.X86_64,
  code: X64_CODE,
  unwind: X64_UNWIND,
  modifiers: MODIFIER_NAMES,
  wordSize: 2,
  alignsInBytes: true,
  nopByte: 0x90,
  branchRelocation: X64Relocation.Plt32,
  branchFieldOffset: 4,
  relocationKind,

  createParser: (assembly: Assembly): InstructionParser => new X64Parser(assembly),

  dataRelocation: (size: number, modifier: number): number =>
    size > 8 ? NO_RELOCATION : relocationType(modifier, size, false, false),

  relativeRelocation(type: number): number {
    if (type === X64Relocation.Plt32) return type;
    if (relocationKind(type) !== RelocationKind.Absolute) return NO_RELOCATION;
    return X64_UNWIND.pointerRelocation(fieldSize(type), true);
  },

  finalRelocation(type: number, symbol: AsmSymbol, isDirect: boolean): number {
    if (!isDirect && symbol.name === "_GLOBAL_OFFSET_TABLE_") {
      if (type === X64Relocation.Pc32) return X64Relocation.GotPc32;
      if (type === X64Relocation.Pc64) return X64Relocation.GotPc64;
    }
    return type === X64Relocation.Plt32 && isDirect ? X64Relocation.Pc32 : type;
  },

  store(bytes: Uint8Array, at: number, type: number, value: Integer): boolean {
    const size = fieldSize(type);
    storeValue(bytes, at, value, size);
    const isSigned =
      type === X64Relocation.Abs32S || relocationKind(type) === RelocationKind.Relative;
    if (!isSigned || size === 8) return fitsIn(value, size);
    return fitsIn(Number(wrap(value)) * 2, size);
  },
};
