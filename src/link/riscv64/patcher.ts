// Writes RISC-V's relocations. A distance from the program counter is split between an `auipc` and
// a later instruction whose relocation names that `auipc`, not the target. The two may come in
// either order, so the second kind waits for the end of its section.

import { highPart, lowPart } from "../../back/riscv64/instructions/constants.ts";
import { createFields } from "../../back/riscv64/instructions/fields.ts";
import { write64 } from "../../object/records.ts";
import { Riscv64Relocation as Type } from "../../object/riscv64-relocations.ts";
import type { Image } from "../cpu.ts";
import { fitsSigned } from "../fields.ts";

export class Patcher {
  private readonly fields = createFields();
  /** By the address of each `auipc` of this section: the whole distance. */
  private readonly distances = new Map<number, number>();
  private lowParts: { readonly at: number; readonly high: number; readonly isStore: boolean }[] =
    [];
  /** The first of the two addresses whose difference a LEB128 number is to hold. */
  private minuend = 0;

  apply(image: Image, type: Type, at: number, place: number, value: number): boolean {
    const { bytes } = image;
    switch (type) {
      case Type.Branch:
        return this.fields.branch.store(bytes, at, value - place);
      case Type.Jal:
        return this.fields.jump.store(bytes, at, value - place);
      case Type.RvcBranch:
        return this.fields["c.branch"].store(bytes, at, value - place);
      case Type.RvcJump:
        return this.fields["c.jump"].store(bytes, at, value - place);
      case Type.Call:
      case Type.CallPlt:
        return (
          this.writeHigh(bytes, at, value - place) && this.writeLow(bytes, at + 4, value - place)
        );
      case Type.PcRelHi20:
      case Type.GotHi20:
      case Type.TlsGotHi20:
      case Type.TlsGdHi20:
        this.distances.set(place, value - place);
        return this.writeHigh(bytes, at, value - place);
      case Type.PcRelLo12I:
      case Type.PcRelLo12S:
        this.lowParts.push({ at, high: value, isStore: type === Type.PcRelLo12S });
        return true;
      case Type.Hi20:
      case Type.TpRelHi20:
        return this.writeHigh(bytes, at, value);
      case Type.Lo12I:
      case Type.TpRelLo12I:
        return this.writeLow(bytes, at, value);
      case Type.Lo12S:
      case Type.TpRelLo12S:
        return this.writeLow(bytes, at, value, true);
      default:
        return this.applyToData(image, type, at, place, value);
    }
  }

  writeHigh(bytes: Uint8Array, at: number, value: number): boolean {
    return fitsSigned(value + 0x800, 32) && this.fields.upper.store(bytes, at, highPart(value));
  }

  writeLow(bytes: Uint8Array, at: number, value: number, isStore = false): boolean {
    return (isStore ? this.fields.store : this.fields.imm).store(bytes, at, lowPart(value));
  }

  /** Returns false if some low part names an instruction that has no high part. */
  finishSection({ bytes }: Image): boolean {
    const isWhole = this.lowParts.every(({ at, high, isStore }) => {
      const distance = this.distances.get(high);
      return distance !== undefined && this.writeLow(bytes, at, distance, isStore);
    });
    this.distances.clear();
    this.lowParts = [];
    return isWhole;
  }

  private applyToData(
    { view, bytes }: Image,
    type: Type,
    at: number,
    place: number,
    value: number,
  ): boolean {
    if (type >= Type.Add8 && type <= Type.Sub64) {
      const isSum = type <= Type.Add64;
      addToInteger(
        bytes,
        at,
        1 << (type - (isSum ? Type.Add8 : Type.Sub8)),
        isSum ? value : -value,
      );
      return true;
    }
    switch (type) {
      case Type.Set6:
      case Type.Sub6:
        bytes[at] = (bytes[at] & 0xc0) | ((type === Type.Set6 ? value : bytes[at] - value) & 0x3f);
        return true;
      case Type.Set8:
        bytes[at] = value;
        return true;
      case Type.Set16:
        view.setInt16(at, value, true);
        return true;
      case Type.Set32:
      case Type.Abs32:
      case Type.DtpRel32:
        view.setInt32(at, value, true);
        return type === Type.Set32 || fitsSigned(value, 33);
      case Type.PcRel32:
      case Type.Plt32:
        view.setInt32(at, value - place, true);
        return fitsSigned(value - place, 32);
      case Type.SetUleb128:
        this.minuend = value;
        return true;
      case Type.SubUleb128:
        return overwriteLeb(bytes, at, this.minuend - value);
      default:
        write64(view, at, value);
        return true;
    }
  }
}

function addToInteger(bytes: Uint8Array, at: number, size: number, value: number): void {
  let carry = value;
  for (let index = 0; index < size; index++) {
    carry += bytes[at + index];
    bytes[at + index] = carry;
    carry = Math.floor(carry / 256);
  }
}

/** Keeps the number's length, which the bytes after it depend on. */
function overwriteLeb(bytes: Uint8Array, start: number, value: number): boolean {
  let rest = value;
  for (let at = start, continues = true; continues; at++) {
    continues = bytes[at] >= 0x80;
    bytes[at] = (rest & 0x7f) | (continues ? 0x80 : 0);
    rest = Math.floor(rest / 0x80);
  }
  return rest === 0;
}
