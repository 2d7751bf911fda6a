/** What the CPU-independent code buffer and unwind tables need to know about x86-64. */
import { X64Relocation } from "../../../object/x64-relocations.ts";
import { storeInteger } from "../../byte-writer.ts";
import type { CodeRules } from "../../code-buffer.ts";
import type { UnwindRules } from "../../unwind.ts";
import { Modifier } from "./operands.ts";

/** The kinds of branch are the sixteen conditions, and this. */
export const UNCONDITIONAL = 16;

/** The instructions that do nothing in 1 to 11 bytes, as the CPU makers' manuals advise. */
const NOPS: readonly (readonly number[])[] = [
  [0x90],
  [0x66, 0x90],
  [0x0f, 0x1f, 0],
  [0x0f, 0x1f, 0x40, 0],
  [0x0f, 0x1f, 0x44, 0, 0],
  [0x66, 0x0f, 0x1f, 0x44, 0, 0],
  [0x0f, 0x1f, 0x80, 0, 0, 0, 0],
  [0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
  [0x66, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
  [0x66, 0x2e, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
  [0x66, 0x66, 0x2e, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
];

/** The kind of a fix-up is its size in bytes. */
export const X64_CODE: CodeRules = {
  branchSize(kind: number, size: number, distance: number): number {
    if (size <= 2 && distance >= -126 && distance <= 129) return 2;
    return kind === UNCONDITIONAL ? 5 : 6;
  },

  writeBranch(bytes: Uint8Array, at: number, kind: number, size: number, distance: number): void {
    if (size === 2) {
      bytes[at] = kind === UNCONDITIONAL ? 0xeb : 0x70 + kind;
      bytes[at + 1] = distance - 2;
      return;
    }
    bytes[at] = kind === UNCONDITIONAL ? 0xe9 : 0x0f;
    if (kind !== UNCONDITIONAL) bytes[at + 1] = 0x80 + kind;
    storeInteger(bytes, at + size - 4, distance - size, 4);
  },

  writeFixup(bytes: Uint8Array, at: number, size: number, distance: number): void {
    storeInteger(bytes, at, distance, size);
  },

  writeNops(bytes: Uint8Array, at: number, count: number): void {
    for (let next = at; next < at + count; ) {
      const nop = NOPS[Math.min(at + count - next, NOPS.length) - 1];
      for (let index = 0; index < nop.length; index++) bytes[next++] = nop[index];
    }
  },
};

/** DWARF's number for each general register. Those of %xmm0 to %xmm15 are 17 to 32. */
export const DWARF_REGISTERS: readonly number[] = [
  0, 2, 1, 3, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15,
];

export const X64_UNWIND: UnwindRules = {
  codeAlignment: 1,
  dataAlignment: -8,
  returnRegister: 16,
  // The CFA is %rsp + 8, and the return address is saved just below it.
  entryProgram: [0x0c, 7, 8, 0x90, 1],
  entryOffset: 8,
  pointerRelocation: (size: number, isRelative: boolean): number =>
    relocationType(Modifier.None, size, isRelative, false),
};

/** The spelling of each `Modifier`. */
export const MODIFIER_NAMES: readonly string[] =
  ",PLT,GOTPCREL,GOTTPOFF,TPOFF,TLSGD,TLSLD,DTPOFF,GOTOFF,GOT,PLTOFF,GOTPLT,TLSDESC,TLSCALL,SIZE".split(
    ",",
  );

/** For each `Modifier` but the first, its relocation in 4 bytes and in 8. */
const MODIFIED: readonly (readonly [X64Relocation, X64Relocation])[] = [
  [X64Relocation.Plt32, X64Relocation.None],
  [X64Relocation.GotPcRel, X64Relocation.GotPcRel64],
  [X64Relocation.GotTpOff, X64Relocation.None],
  [X64Relocation.TpOff32, X64Relocation.TpOff64],
  [X64Relocation.TlsGd, X64Relocation.None],
  [X64Relocation.TlsLd, X64Relocation.None],
  [X64Relocation.DtpOff32, X64Relocation.DtpOff64],
  [X64Relocation.None, X64Relocation.GotOff64],
  [X64Relocation.Got32, X64Relocation.Got64],
  [X64Relocation.None, X64Relocation.PltOff64],
  [X64Relocation.None, X64Relocation.GotPlt64],
  [X64Relocation.GotPc32TlsDesc, X64Relocation.None],
  [X64Relocation.None, X64Relocation.None],
  [X64Relocation.Size32, X64Relocation.Size64],
];

/** The relocation for a field of `size` bytes, or `None` if the ABI has none. */
export function relocationType(
  modifier: Modifier,
  size: number,
  isRelative: boolean,
  isSignExtended: boolean,
): X64Relocation {
  if (modifier !== Modifier.None) {
    return size < 4 ? X64Relocation.None : MODIFIED[modifier - 1][size >> 3];
  }
  if (size === 8) return isRelative ? X64Relocation.Pc64 : X64Relocation.Abs64;
  if (size === 2) return isRelative ? X64Relocation.Pc16 : X64Relocation.Abs16;
  if (size === 1) return isRelative ? X64Relocation.Pc8 : X64Relocation.Abs8;
  if (isRelative) return X64Relocation.Pc32;
  return isSignExtended ? X64Relocation.Abs32S : X64Relocation.Abs32;
}
