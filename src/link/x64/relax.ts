// The instruction rewrites that the x86-64 psABI allows once the linker knows where a symbol is: a
// load from the GOT becomes a `lea`, and a call that finds a thread-local becomes an addition.

import { X64Relocation as Type } from "../../object/x64-relocations.ts";
import { Action, type Image } from "../cpu.ts";
import type { InputSection } from "../input/files.ts";

const MOV = 0x8b;
const LEA = 0x8d;
const ADD = 0x03;
const NOP = 0x90;
/** A displacement is relative to the end of its field, which relocations put in the addend. */
const FIELD_SIZE = 4;

export function writeSigned32(image: Image, at: number, value: number): boolean {
  image.view.setInt32(at, value, true);
  return (value | 0) === value;
}

export function relaxableCount(section: InputSection, index: number): number {
  const { data, relocations } = section;
  const offset = relocations.offset(index);
  const opcode = data[offset - 2];
  const modRm = data[offset - 1];
  const isRipRelative = (modRm & 0xc7) === 0x05;
  const isWide = (data[offset - 3] & 0xf8) === 0x48 && isRipRelative;
  switch (relocations.type(index)) {
    case Type.GotPcRelX:
    case Type.RexGotPcRelX: {
      if (relocations.addend(index) !== -FIELD_SIZE || !isRipRelative) return 0;
      const isCallOrJump = opcode === 0xff && (modRm === 0x15 || modRm === 0x25);
      return opcode === MOV || (isCallOrJump && relocations.type(index) === Type.GotPcRelX) ? 1 : 0;
    }
    case Type.GotTpOff:
      return isWide && (opcode === MOV || opcode === ADD) ? 1 : 0;
    case Type.GotPc32TlsDesc:
      return isWide && opcode === LEA ? 1 : 0;
    case Type.TlsDescCall:
      return 1;
    case Type.TlsGd:
    case Type.TlsLd:
      return isWide && opcode === LEA && callSequenceEnd(section, index) !== 0 ? 2 : 0;
    default:
      return 0;
  }
}

/** Where `lea x(%rip), %rdi; call __tls_get_addr` ends, or 0 if the call is not as it should be. */
function callSequenceEnd(section: InputSection, index: number): number {
  const relocations = section.relocations;
  if (index + 1 >= relocations.count) return 0;
  const offset = relocations.offset(index);
  const distance = relocations.offset(index + 1) - offset;
  let end = 0;
  if (relocations.type(index + 1) === Type.PltOff64) {
    // The large code model: movabs $function, %rax; add %base, %rax; call *%rax.
    if (distance === 6) end = offset + 19;
  } else if (relocations.type(index) === Type.TlsGd) {
    // Padded with prefixes, one of them before the `lea`, to leave room for the rewrite.
    if (distance === 8 && section.data[offset - 4] === 0x66) end = offset + 12;
  } else if (distance === 5 || distance === 6) {
    end = offset + distance + FIELD_SIZE;
  }
  return end <= section.data.length ? end : 0;
}

export function relax(
  image: Image,
  section: InputSection,
  index: number,
  action: Action,
  target: number,
): boolean {
  const { bytes, view } = image;
  const relocations = section.relocations;
  const offset = relocations.offset(index);
  const at = (section.output?.offset ?? 0) + section.offset + offset;
  const distance = target - (section.address + offset + FIELD_SIZE);
  const threadOffset = target + relocations.addend(index) + FIELD_SIZE;
  const isToSlot = action === Action.RelaxToThreadOffsetSlot;
  const type = relocations.type(index);
  switch (type) {
    case Type.GotPcRelX:
    case Type.RexGotPcRelX:
      if (bytes[at - 2] === MOV) bytes[at - 2] = LEA;
      else view.setUint16(at - 2, bytes[at - 1] === 0x15 ? 0x67e8 : 0x90e9); // addr32 call; nop, jmp
      return writeSigned32(image, at, distance);
    case Type.GotTpOff:
      useImmediate(bytes, at, bytes[at - 2] === MOV ? 0xc7 : 0x81);
      return writeSigned32(image, at, threadOffset);
    case Type.GotPc32TlsDesc:
      if (isToSlot) bytes[at - 2] = MOV;
      else useImmediate(bytes, at, 0xc7);
      return writeSigned32(image, at, isToSlot ? distance : threadOffset);
    case Type.TlsDescCall:
      view.setUint16(at, 0x6690); // a two-byte nop
      return true;
    default: {
      const end = at + callSequenceEnd(section, index) - offset;
      const start = end - at === 12 ? at - 4 : at - 3;
      bytes.fill(NOP, start, end);
      bytes.set([0x64, 0x48, 0x8b, 0x04, 0x25, 0, 0, 0, 0], start); // mov %fs:0, %rax
      if (type === Type.TlsLd) return true;
      // add slot(%rip), %rax, or lea offset(%rax), %rax
      bytes.set(isToSlot ? [0x48, ADD, 0x05] : [0x48, LEA, 0x80], start + 9);
      const field = start + 12;
      return writeSigned32(image, field, isToSlot ? distance - (field - at) : threadOffset);
    }
  }
}

/** Turns `op x(%rip), %reg` into `op $x, %reg`, where the register moves to another field. */
function useImmediate(bytes: Uint8Array, at: number, opcode: number): void {
  bytes[at - 3] = 0x48 | ((bytes[at - 3] >> 2) & 1);
  bytes[at - 2] = opcode;
  bytes[at - 1] = 0xc0 | ((bytes[at - 1] >> 3) & 7);
}
