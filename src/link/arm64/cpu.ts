// Linking for AArch64: relocation types, thread-local sequences and the PLT. An address is built
// from its page, relative to the instruction's own, and its offset within that page.

import { arm64RelocationName, arm64RelocationTypes } from "../../object/arm64-relocations.ts";
import { alignUp, Machine } from "../../object/elf.ts";
import { write64 } from "../../object/records.ts";
import { Action, type Cpu, type Image, type PltLayout, Reference } from "../cpu.ts";
import { fitsSigned, patchBits, writeWords } from "../fields.ts";
import type { InputSection } from "../input/files.ts";

/** Writes `value` (a target plus its addend) for the field at `at`; false if it does not fit. */
type Encoding = (image: Image, at: number, value: number, place: number) => boolean;

const PAGE = 0x1000;
const THREAD_CONTROL_BLOCK = 16;
const NOP = 0xd503201f;

const pageOf = (address: number): number => address - inPage(address);
const inPage = (address: number): number => address & (PAGE - 1);

/** A count of instructions from this one, in `width` bits from bit `low`. */
function branch(low: number, width: number): Encoding {
  return ({ view }, at, value, place) => {
    patchBits(view, at, low, width, (value - place) / 4);
    return fitsSigned(value - place, width + 2) && (value - place) % 4 === 0;
  };
}

function writeAdr({ view }: Image, at: number, count: number): boolean {
  patchBits(view, at, 29, 2, count);
  patchBits(view, at, 5, 19, count >> 2);
  return fitsSigned(count, 21);
}

const page: Encoding = (image, at, value, place) =>
  writeAdr(image, at, (pageOf(value) - pageOf(place)) / PAGE);

/** The offset within a page, for an access of two to the power of `shift` bytes. */
function pageOffset(shift: number): Encoding {
  return ({ view }, at, value) => {
    patchBits(view, at, 10, 12, inPage(value) >> shift);
    return (value & ((1 << shift) - 1)) === 0;
  };
}

/** The sixteen bits numbered `piece`. */
function moveWide(piece: number, isChecked: boolean): Encoding {
  return ({ view }, at, value) => {
    const upper = Math.floor(value / 2 ** (16 * piece));
    patchBits(view, at, 5, 16, upper);
    return !isChecked || (upper >= 0 && upper <= 0xffff);
  };
}

function data(size: number, isRelative: boolean): Encoding {
  return ({ view }, at, target, place) => {
    const value = isRelative ? target - place : target;
    if (size === 8) write64(view, at, value);
    else if (size === 4) view.setInt32(at, value, true);
    else view.setInt16(at, value, true);
    return fitsSigned(value, size * 8) || (!isRelative && value >= 0 && value < 2 ** (size * 8));
  };
}

const fromGotPage: Encoding = (image, at, value) => {
  const offset = value - pageOf(image.gotBase);
  patchBits(image.view, at, 10, 12, offset >> 3);
  return offset >= 0 && offset < 8 * PAGE;
};

const upperOffset: Encoding = ({ view }, at, value) => {
  patchBits(view, at, 10, 12, value >> 12);
  return value >= 0 && value < PAGE * PAGE;
};

/** Names that share a reference and an encoding, and the size of their field if it is not four. */
function relocationRows(): [string, Reference, Encoding, number?][] {
  const accesses = [8, 16, 32, 64, 128].flatMap((bits, shift): [string, Reference, Encoding][] => [
    [`LDST${bits}_ABS_LO12_NC`, Reference.Constant, pageOffset(shift)],
    [`TLSLE_LDST${bits}_TPREL_LO12_NC`, Reference.TlsExec, pageOffset(shift)],
  ]);
  const pieces = [0, 1, 2].flatMap((piece): [string, Reference, Encoding][] => [
    [`MOVW_UABS_G${piece}`, Reference.Absolute, moveWide(piece, true)],
    [`MOVW_UABS_G${piece}_NC`, Reference.Absolute, moveWide(piece, false)],
    [`TLSLE_MOVW_TPREL_G${piece}`, Reference.TlsExec, moveWide(piece, true)],
  ]);
  return [
    ...accesses,
    ...pieces,
    ["NONE", Reference.None, () => true, 0],
    ["ABS64", Reference.Pointer, data(8, false), 8],
    ["ABS32", Reference.Absolute, data(4, false)],
    ["ABS16", Reference.Absolute, data(2, false), 2],
    ["PREL64", Reference.Relative, data(8, true), 8],
    ["PREL32", Reference.Relative, data(4, true)],
    ["PREL16", Reference.Relative, data(2, true), 2],
    ["PLT32", Reference.Call, data(4, true)],
    ["MOVW_UABS_G3", Reference.Absolute, moveWide(3, false)],
    ["CALL26 JUMP26", Reference.Call, branch(0, 26)],
    ["CONDBR19", Reference.Call, branch(5, 19)],
    ["TSTBR14", Reference.Call, branch(5, 14)],
    ["LD_PREL_LO19", Reference.Relative, branch(5, 19)],
    [
      "ADR_PREL_LO21",
      Reference.Relative,
      (image, at, value, place) => writeAdr(image, at, value - place),
    ],
    ["ADR_PREL_PG_HI21 ADR_PREL_PG_HI21_NC", Reference.Relative, page],
    ["ADD_ABS_LO12_NC", Reference.Constant, pageOffset(0)],
    ["ADR_GOT_PAGE", Reference.GotSlot, page],
    ["LD64_GOT_LO12_NC", Reference.GotSlot, pageOffset(3)],
    ["LD64_GOTPAGE_LO15", Reference.GotSlot, fromGotPage],
    ["GOT_LD_PREL19", Reference.GotSlot, branch(5, 19)],
    ["TLSGD_ADR_PAGE21", Reference.TlsGeneral, page],
    ["TLSGD_ADD_LO12_NC", Reference.TlsGeneral, pageOffset(0)],
    ["TLSIE_ADR_GOTTPREL_PAGE21", Reference.TlsInitial, page],
    ["TLSIE_LD64_GOTTPREL_LO12_NC", Reference.TlsInitial, pageOffset(3)],
    ["TLSLE_MOVW_TPREL_G0_NC", Reference.TlsExec, moveWide(0, false)],
    ["TLSLE_MOVW_TPREL_G1_NC", Reference.TlsExec, moveWide(1, false)],
    ["TLSLE_ADD_TPREL_HI12", Reference.TlsExec, upperOffset],
    ["TLSLE_ADD_TPREL_LO12_NC", Reference.TlsExec, pageOffset(0)],
    [
      "TLSLE_ADD_TPREL_LO12",
      Reference.TlsExec,
      (...field) => pageOffset(0)(...field) && field[2] < PAGE,
    ],
    ["TLSDESC_ADR_PAGE21", Reference.TlsDescriptor, page],
    ["TLSDESC_LD64_LO12", Reference.TlsDescriptor, pageOffset(3)],
    ["TLSDESC_ADD_LO12", Reference.TlsDescriptor, pageOffset(0)],
    ["TLSDESC_CALL", Reference.TlsDescriptor, () => true],
  ];
}

export function createArm64Cpu(): Cpu {
  const types = arm64RelocationTypes();
  const typeOf = (name: string): number => types.get(name) ?? 0;
  const references = new Uint8Array(typeOf("COPY"));
  const fieldSizes = new Uint8Array(references.length);
  const encodings = new Array<Encoding>(references.length);
  for (const [names, reference, encoding, size = 4] of relocationRows()) {
    for (const name of names.split(" ")) {
      const type = typeOf(name);
      references[type] = reference;
      fieldSizes[type] = size;
      encodings[type] = encoding;
    }
  }
  const descriptorSteps = [typeOf("TLSDESC_ADR_PAGE21"), typeOf("TLSDESC_LD64_LO12")];

  return {
    machine: Machine.AArch64,
    pageSize: 0x10000,
    imageBase: 0x400000,
    interpreter: "/lib/ld-linux-aarch64.so.1",
    codePadding: 0,
    gotBaseSection: ".got",
    relaxesTlsCalls: false,
    moduleOffsetBias: 0,
    dynamic: {
      pointer: typeOf("ABS64"),
      relative: typeOf("RELATIVE"),
      indirect: typeOf("IRELATIVE"),
      copy: typeOf("COPY"),
      addressSlot: typeOf("GLOB_DAT"),
      jumpSlot: typeOf("JUMP_SLOT"),
      tlsModule: typeOf("TLS_DTPMOD64"),
      tlsModuleOffset: typeOf("TLS_DTPREL64"),
      tlsThreadOffset: typeOf("TLS_TPREL64"),
      tlsDescriptor: typeOf("TLSDESC"),
    },
    plt: PLT,
    thunks: {
      types: [typeOf("CALL26"), typeOf("JUMP26")],
      reach: 1 << 27,
      size: 12,
      write: writeThunk,
    },
    references,
    fieldSizes,
    relocationName: arm64RelocationName,
    // A thread's block follows its control block, which the thread pointer points to.
    threadPointer: (start, _, alignment) => start - alignUp(THREAD_CONTROL_BLOCK, alignment),
    relaxableCount: ({ relocations }, index) =>
      Number(references[relocations.type(index)] === Reference.TlsDescriptor),
    apply: (image, type, at, place, target, addend) =>
      encodings[type](image, at, target + addend, place),
    relax: (image, section, index, action, target) =>
      relaxDescriptor(
        image,
        section,
        index,
        descriptorSteps.indexOf(section.relocations.type(index)),
        action,
        target,
      ),
    finishSection: () => true,
  };
}

/** The first two of a descriptor's four instructions get the offset into x0; the others go. */
function relaxDescriptor(
  image: Image,
  section: InputSection,
  index: number,
  step: number,
  action: Action,
  target: number,
): boolean {
  const offset = section.relocations.offset(index);
  const at = (section.output?.offset ?? 0) + section.offset + offset;
  const isKnown = action === Action.RelaxToThreadOffset;
  const value = isKnown ? target + section.relocations.addend(index) : target;
  const replacements: [number, Encoding][] = isKnown
    ? [
        [0xd2a00000, moveWide(1, true)], // movz x0, #offset >> 16, lsl 16
        [0xf2800000, moveWide(0, false)], // movk x0, #offset & 0xffff
      ]
    : [
        [0x90000000, page], // adrp x0, slot
        [0xf9400000, pageOffset(3)], // ldr x0, [x0, :lo12:slot]
      ];
  writeWords(image.view, at, step < 0 ? NOP : replacements[step][0]);
  return step < 0 || replacements[step][1](image, at, value, section.address + offset);
}

function writeThunk(image: Image, at: number, address: number, target: number): boolean {
  // adrp x16, target; add x16, x16, :lo12:target; br x16
  writeWords(image.view, at, 0x90000010, 0x91000210, 0xd61f0200);
  return page(image, at, target, address) && pageOffset(0)(image, at + 4, target, 0);
}

const PLT_HEADER_SIZE = 32;
const PLT_ENTRY_SIZE = 16;

/** Jumps through a slot, leaving its address in x16, from which the dynamic linker knows it. */
function writeJump(image: Image, at: number, address: number, slot: number): void {
  // adrp x16, slot; ldr x17, [x16, :lo12:slot]; add x16, x16, :lo12:slot; br x17
  writeWords(image.view, at, 0x90000010, 0xf9400211, 0x91000210, 0xd61f0220);
  page(image, at, slot, address);
  pageOffset(3)(image, at + 4, slot, 0);
  pageOffset(0)(image, at + 8, slot, 0);
}

const PLT: PltLayout = {
  headerSize: PLT_HEADER_SIZE,
  entrySize: PLT_ENTRY_SIZE,
  reservedSlots: 3,

  writeHeader(image, at, address, slots) {
    writeWords(image.view, at, 0xa9bf7bf0); // stp x16, x30, [sp, -16]!
    writeJump(image, at + 4, address + 4, slots + 16);
    writeWords(image.view, at + 20, NOP, NOP, NOP);
  },

  writeEntry(image, at, address, slot, index) {
    writeJump(image, at, address, slot);
    return address - index * PLT_ENTRY_SIZE - PLT_HEADER_SIZE;
  },
};
