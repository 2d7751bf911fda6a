/** The names of registers. */
import type { Slot } from "./form.ts";
import { type Operand, RegisterClass } from "./operands.ts";

const LEGACY = ["ax", "cx", "dx", "bx", "sp", "bp", "si", "di"];
const SEGMENTS = ["es", "cs", "ss", "ds", "fs", "gs"];

/** Without the `%`; empty if there is no such register. One of no width is named as 64-bit. */
export function registerName(register: Operand): string {
  const number = register & 15;
  const legacy = LEGACY[number & 7];
  switch (register - number) {
    case RegisterClass.Byte:
      return number >= 8 ? `r${number}b` : number >= 4 ? legacy + "l" : legacy[0] + "l";
    case RegisterClass.Word:
      return number >= 8 ? `r${number}w` : legacy;
    case RegisterClass.Long:
      return number >= 8 ? `r${number}d` : "e" + legacy;
    case RegisterClass.HighByte:
      return number >= 4 && number < 8 ? LEGACY[number - 4][0] + "h" : "";
    case RegisterClass.Xmm:
      return `xmm${number}`;
    case RegisterClass.Ymm:
      return `ymm${number}`;
    case RegisterClass.X87:
      return number < 8 ? `st(${number})` : "";
    case RegisterClass.Mmx:
      return number < 8 ? `mm${number}` : "";
    case RegisterClass.Segment:
      return SEGMENTS[number] ?? "";
    case RegisterClass.Control:
      return `cr${number}`;
    case RegisterClass.Debug:
      return `db${number}`;
    default:
      return number >= 8 ? `r${number}` : "r" + legacy;
  }
}

/** Gives a general register of no width the one that its slot has. */
export function registerInSlot(register: Operand, slot: Slot): Operand {
  return register < RegisterClass.Xmm ? slot.registers + register : register;
}
