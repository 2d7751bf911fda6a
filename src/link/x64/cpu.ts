// Linking for x86-64: relocation types and the PLT.

import { alignUp, Machine } from "../../object/elf.ts";
import { write64 } from "../../object/records.ts";
import { X64Relocation as Type, x64RelocationName } from "../../object/x64-relocations.ts";
import { type Cpu, type Image, type PltLayout, Reference } from "../cpu.ts";
import { relax, relaxableCount, writeSigned32 } from "./relax.ts";

export function createX64Cpu(): Cpu {
  const references = new Uint8Array(Type.RexGotPcRelX + 1);
  const fieldSizes = new Uint8Array(references.length);
  const define = (reference: Reference, size: number, ...types: Type[]): void => {
    for (const type of types) {
      references[type] = reference;
      fieldSizes[type] = size;
    }
  };
  define(Reference.None, 0, Type.None);
  define(Reference.Pointer, 8, Type.Abs64);
  define(Reference.Absolute, 4, Type.Abs32, Type.Abs32S);
  define(Reference.Absolute, 2, Type.Abs16);
  define(Reference.Absolute, 1, Type.Abs8);
  define(Reference.Relative, 8, Type.Pc64, Type.GotOff64);
  define(Reference.Relative, 4, Type.Pc32);
  define(Reference.Relative, 2, Type.Pc16);
  define(Reference.Relative, 1, Type.Pc8);
  define(Reference.Call, 8, Type.PltOff64);
  define(Reference.Call, 4, Type.Plt32);
  define(Reference.GotSlot, 8, Type.Got64, Type.GotPlt64, Type.GotPcRel64);
  define(Reference.GotSlot, 4, Type.Got32, Type.GotPcRel, Type.GotPcRelX, Type.RexGotPcRelX);
  define(Reference.GotBase, 8, Type.GotPc64);
  define(Reference.GotBase, 4, Type.GotPc32);
  define(Reference.Size, 8, Type.Size64);
  define(Reference.Size, 4, Type.Size32);
  define(Reference.TlsGeneral, 4, Type.TlsGd);
  define(Reference.TlsDescriptor, 4, Type.GotPc32TlsDesc);
  define(Reference.TlsDescriptor, 2, Type.TlsDescCall);
  define(Reference.TlsModule, 4, Type.TlsLd);
  define(Reference.TlsModuleOffset, 8, Type.DtpOff64);
  define(Reference.TlsModuleOffset, 4, Type.DtpOff32);
  define(Reference.TlsInitial, 4, Type.GotTpOff);
  define(Reference.TlsExec, 8, Type.TpOff64);
  define(Reference.TlsExec, 4, Type.TpOff32);

  return {
    machine: Machine.X86_64,
    pageSize: 0x1000,
    imageBase: 0x400000,
    interpreter: "/lib64/ld-linux-x86-64.so.2",
    codePadding: 0x90,
    gotBaseSection: ".got.plt",
    relaxesTlsCalls: true,
    moduleOffsetBias: 0,
    dynamic: {
      pointer: Type.Abs64,
      relative: Type.Relative,
      indirect: Type.IRelative,
      copy: Type.Copy,
      addressSlot: Type.GlobDat,
      jumpSlot: Type.JumpSlot,
      tlsModule: Type.DtpMod64,
      tlsModuleOffset: Type.DtpOff64,
      tlsThreadOffset: Type.TpOff64,
      tlsDescriptor: Type.TlsDesc,
    },
    plt: PLT,
    references,
    fieldSizes,
    relocationName: x64RelocationName,
    // A thread's block lies just below its thread pointer.
    threadPointer: (start, size, alignment) => alignUp(start + size, alignment),
    relaxableCount,
    apply,
    relax,
    finishSection: () => true,
  };
}

function apply(
  image: Image,
  type: Type,
  at: number,
  place: number,
  target: number,
  addend: number,
): boolean {
  const view = image.view;
  let value = target + addend;
  switch (type) {
    case Type.Pc32:
    case Type.Plt32:
    case Type.GotPcRel:
    case Type.GotPcRelX:
    case Type.RexGotPcRelX:
    case Type.GotPc32:
    case Type.TlsGd:
    case Type.TlsLd:
    case Type.GotTpOff:
    case Type.GotPc32TlsDesc:
      value -= place;
      view.setInt32(at, value, true);
      return (value | 0) === value;
    case Type.Abs32:
    case Type.Size32:
      view.setUint32(at, value, true);
      return value >>> 0 === value;
    case Type.Abs32S:
    case Type.DtpOff32:
    case Type.TpOff32:
      return writeSigned32(image, at, value);
    case Type.Got32:
      return writeSigned32(image, at, value - image.gotBase);
    case Type.Abs16:
      view.setInt16(at, value, true);
      return value >= -0x8000 && value <= 0xffff;
    case Type.Pc16:
      view.setInt16(at, value - place, true);
      return value - place >= -0x8000 && value - place <= 0x7fff;
    case Type.Abs8:
      view.setInt8(at, value);
      return value >= -0x80 && value <= 0xff;
    case Type.Pc8:
      view.setInt8(at, value - place);
      return value - place >= -0x80 && value - place <= 0x7f;
    case Type.TlsDescCall:
      return true;
    case Type.Pc64:
    case Type.GotPcRel64:
    case Type.GotPc64:
      value -= place;
      break;
    case Type.GotOff64:
    case Type.PltOff64:
    case Type.Got64:
    case Type.GotPlt64:
      value -= image.gotBase;
      break;
    default:
      break;
  }
  write64(view, at, value);
  return Number.isSafeInteger(value);
}

const PLT_ENTRY_SIZE = 16;

// An entry jumps through its slot, which at first points back at the entry's own `push`. That
// names the function to the dynamic linker, whose address the header takes from the third slot.
const PLT: PltLayout = {
  headerSize: PLT_ENTRY_SIZE,
  entrySize: PLT_ENTRY_SIZE,
  reservedSlots: 3,

  writeHeader({ view }, at, address, slots) {
    view.setUint16(at, 0xff35); // push slots+8(%rip)
    view.setInt32(at + 2, slots + 8 - (address + 6), true);
    view.setUint16(at + 6, 0xff25); // jmp *slots+16(%rip)
    view.setInt32(at + 8, slots + 16 - (address + 12), true);
    view.setUint32(at + 12, 0x0f1f4000); // nop
  },

  writeEntry({ view }, at, address, slot, index) {
    view.setUint16(at, 0xff25); // jmp *slot(%rip)
    view.setInt32(at + 2, slot - (address + 6), true);
    view.setUint8(at + 6, 0x68); // push $index
    view.setInt32(at + 7, index, true);
    view.setUint8(at + 11, 0xe9); // jmp header
    view.setInt32(at + 12, -(index + 2) * PLT_ENTRY_SIZE, true);
    return address + 6;
  },
};
