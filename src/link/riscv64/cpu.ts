// Linking for RISC-V: relocation types and the PLT. Code is never shortened, so the hints that
// permit it are ignored, and padding for `.align` in code stays as long as the assembler made it.

import { JUMP_REACH, THUNK } from "../../back/riscv64/instructions/rules.ts";
import { Machine } from "../../object/elf.ts";
import {
  riscv64RelocationName,
  Riscv64Relocation as Type,
} from "../../object/riscv64-relocations.ts";
import { type Cpu, type PltLayout, Reference } from "../cpu.ts";
import { writeWords } from "../fields.ts";
import { Patcher } from "./patcher.ts";

/** A reference, the size of a field, and the types that have them. */
const RELOCATIONS: readonly (readonly [Reference, number, ...Type[]])[] = [
  [Reference.None, 0, Type.None, Type.Relax, Type.Align, Type.TpRelAdd],
  [Reference.Pointer, 8, Type.Abs64],
  [Reference.Absolute, 4, Type.Abs32, Type.Hi20, Type.Lo12I, Type.Lo12S],
  [Reference.Relative, 4, Type.PcRelHi20, Type.PcRel32],
  [Reference.Call, 8, Type.Call, Type.CallPlt],
  [Reference.Call, 4, Type.Branch, Type.Jal, Type.Plt32],
  [Reference.Call, 2, Type.RvcBranch, Type.RvcJump],
  [Reference.Constant, 8, Type.Add64, Type.Sub64],
  [Reference.Constant, 4, Type.PcRelLo12I, Type.PcRelLo12S, Type.Add32, Type.Sub32, Type.Set32],
  [Reference.Constant, 2, Type.Add16, Type.Sub16, Type.Set16],
  [Reference.Constant, 1, Type.Add8, Type.Sub8, Type.Set8, Type.Set6, Type.Sub6],
  [Reference.Constant, 1, Type.SetUleb128, Type.SubUleb128],
  [Reference.GotSlot, 4, Type.GotHi20],
  [Reference.TlsGeneral, 4, Type.TlsGdHi20],
  [Reference.TlsModuleOffset, 4, Type.DtpRel32],
  [Reference.TlsModuleOffset, 8, Type.DtpRel64],
  [Reference.TlsInitial, 4, Type.TlsGotHi20],
  [Reference.TlsExec, 4, Type.TpRelHi20, Type.TpRelLo12I, Type.TpRelLo12S],
];

export function createRiscv64Cpu(): Cpu {
  const references = new Uint8Array(Type.TlsDescCall + 1);
  const fieldSizes = new Uint8Array(references.length);
  for (const [reference, size, ...types] of RELOCATIONS) {
    for (const type of types) {
      references[type] = reference;
      fieldSizes[type] = size;
    }
  }
  const patcher = new Patcher();
  return {
    machine: Machine.RiscV,
    pageSize: 0x1000,
    imageBase: 0x10000,
    interpreter: "/lib/ld-linux-riscv64-lp64d.so.1",
    codePadding: 0,
    gotBaseSection: ".got",
    relaxesTlsCalls: false,
    moduleOffsetBias: 0x800,
    dynamic: {
      pointer: Type.Abs64,
      relative: Type.Relative,
      indirect: Type.IRelative,
      copy: Type.Copy,
      addressSlot: Type.Abs64,
      jumpSlot: Type.JumpSlot,
      tlsModule: Type.DtpMod64,
      tlsModuleOffset: Type.DtpRel64,
      tlsThreadOffset: Type.TpRel64,
      tlsDescriptor: Type.TlsDesc,
    },
    plt: createPlt(patcher),
    thunks: {
      types: [Type.Jal],
      reach: JUMP_REACH,
      size: THUNK.length * 4,
      write(image, at, address, target) {
        writeWords(image.view, at, ...THUNK);
        return patcher.apply(image, Type.Call, at, address, target);
      },
    },
    references,
    fieldSizes,
    relocationName: riscv64RelocationName,
    threadPointer: (start) => start,
    relaxableCount: () => 0,
    apply: (image, type, at, place, target, addend) =>
      patcher.apply(image, type, at, place, target + addend),
    relax: () => false,
    finishSection: (image) => patcher.finishSection(image),
  };
}

const PLT_HEADER_SIZE = 32;
const PLT_ENTRY_SIZE = 16;

// An entry calls through its slot, which at first holds the header's address. The header works out
// from the return address in t1 which entry that was, and passes its slot's offset on.
function createPlt(patcher: Patcher): PltLayout {
  return {
    headerSize: PLT_HEADER_SIZE,
    entrySize: PLT_ENTRY_SIZE,
    reservedSlots: 2,

    writeHeader({ view, bytes }, at, address, slots) {
      writeWords(
        view,
        at,
        0x00000397, // auipc t2, slots
        0x41c30333, // sub t1, t1, t3
        0x0003be03, // ld t3, slots(t2)
        0xfd430313, // addi t1, t1, -(header size + 12)
        0x00038293, // addi t0, t2, slots
        0x00135313, // srli t1, t1, 1
        0x0082b283, // ld t0, 8(t0)
        0x000e0067, // jr t3
      );
      patcher.writeHigh(bytes, at, slots - address);
      patcher.writeLow(bytes, at + 8, slots - address);
      patcher.writeLow(bytes, at + 16, slots - address);
    },

    writeEntry({ view, bytes }, at, address, slot, index) {
      // auipc t3, slot; ld t3, slot(t3); jalr t1, t3; nop
      writeWords(view, at, 0x00000e17, 0x000e3e03, 0x000e0367, 0x00000013);
      patcher.writeHigh(bytes, at, slot - address);
      patcher.writeLow(bytes, at + 4, slot - address);
      return address - index * PLT_ENTRY_SIZE - PLT_HEADER_SIZE;
    },
  };
}
