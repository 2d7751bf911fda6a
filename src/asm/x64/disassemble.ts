/** Writes decoded x86-64 instructions as GNU objdump does. */
import { Decoder } from "../../back/x64/instructions/decode.ts";
import { SEGMENT_PREFIXES } from "../../back/x64/instructions/encode.ts";
import { type Form, FormFlag, Role, type Slot } from "../../back/x64/instructions/form.ts";
import {
  Fit,
  NO_REGISTER,
  type Operand,
  RegisterClass,
  RIP,
  Token,
} from "../../back/x64/instructions/operands.ts";
import { registerName } from "../../back/x64/instructions/registers.ts";
import type { AddressNamer, Disassembler, Disassembly } from "../dump/disassembler.ts";

const PREFIX_NAMES = new Map([
  [0x66, "data16"],
  [0x67, "addr32"],
  [0xf0, "lock"],
  [0xf2, "repnz"],
  [0xf3, "repz"],
]);
/** Operands that objdump spells out, although no one writes them. */
const UNWRITTEN_OPERANDS = new Map([
  ["xlat", "%ds:(%rbx)"],
  ["monitor", "%rax,%ecx,%edx"],
  ["mwait", "%eax,%ecx"],
]);
const MNEMONIC_WIDTH = 6;

function unsignedHex(low: number, high: number, size: number): string {
  if (size < 8 || high === 0) return "0x" + ((low >>> 0) % 2 ** (size * 8)).toString(16);
  return "0x" + (high >>> 0).toString(16) + (low >>> 0).toString(16).padStart(8, "0");
}

export class X64Disassembler implements Disassembler {
  readonly bytesPerLine = 7;
  private readonly decoder = new Decoder();
  /** The address that the current instruction refers to relative to itself, if any. */
  private referent: number | undefined = undefined;

  disassemble(bytes: Uint8Array, at: number, address: number, nameOf: AddressNamer): Disassembly {
    const decoder = this.decoder;
    const form = decoder.decode(bytes, at);
    if (form === undefined) return { text: "(bad)", length: 1, referent: undefined };
    const next = address + decoder.length;
    this.referent = undefined;
    const operands = form.slots.map((slot, index) =>
      slot.role === Role.Relative
        ? nameOf(next + decoder.displacement)
        : this.operandText(form, slot, decoder.operands[index], next),
    );
    let text = this.prefixText(form) + form.name + (this.showsSuffix(form) ? form.suffix : "");
    const operandText = UNWRITTEN_OPERANDS.get(form.name) ?? operands.join(",");
    if (operandText !== "") {
      const star = form.has(FormFlag.Indirect) ? "*" : "";
      text = `${text.padEnd(MNEMONIC_WIDTH)} ${star}${operandText}`;
    }
    if (this.referent !== undefined) text += `        # ${nameOf(this.referent)}`;
    return { text, length: decoder.length, referent: this.referent };
  }

  private showsSuffix(form: Form): boolean {
    if (form.has(FormFlag.Suffixed)) return true;
    const showsSize = (operand: Operand, index: number): boolean =>
      operand < Token.Memory && (form.sizedOperands & (1 << index)) !== 0;
    return !form.has(FormFlag.Bare) && !this.decoder.operands.some(showsSize);
  }

  /** Call after the operands, which take the prefixes that they show. */
  private prefixText(form: Form): string {
    const { prefixes, idleRex } = this.decoder;
    const isBranch = form.has(FormFlag.Relax) || /^(jmp|call|ret)$/.test(form.name);
    let text = "";
    for (const prefix of prefixes) {
      if (prefix === 0xf3 && /^(movs|stos|lods|ins|outs)$/.test(form.name)) text += "rep ";
      else if (prefix === 0xf2 && isBranch) text += "bnd ";
      else if (prefix === 0x3e && form.has(FormFlag.Indirect)) text += "notrack ";
      else text += (PREFIX_NAMES.get(prefix) ?? segmentName(prefix)) + " ";
    }
    if (idleRex === 0) return text;
    const bits = [..."WRXB"].filter((_, index) => (idleRex & (8 >> index)) !== 0).join("");
    return `${text}rex${bits === "" ? "" : "."}${bits} `;
  }

  private operandText(form: Form, slot: Slot, operand: Operand, next: number): string {
    const decoder = this.decoder;
    if (operand === Token.Memory) return this.memoryText(slot, next);
    if (operand === Token.SecondImmediate) return "$" + unsignedHex(decoder.secondImmediate, 0, 1);
    if (operand === Token.Immediate) {
      const size = slot.accepts === Fit.Immediate ? slot.bytes : form.size;
      return "$" + unsignedHex(decoder.immediateLow, decoder.immediateHigh, size);
    }
    if (slot.accepts === Fit.St0) return "%st";
    return slot.accepts === Fit.Dx ? "(%dx)" : "%" + (registerName(operand) || "?");
  }

  private memoryText(slot: Slot, next: number): string {
    const decoder = this.decoder;
    const { base, index, displacement } = decoder;
    const isShort = decoder.prefixes.includes(0x67);
    const name = (register: number): string =>
      "%" +
      registerName(
        register < RegisterClass.Xmm && isShort ? RegisterClass.Long + register : register,
      );
    if (slot.role === Role.StringDestination) return `%es:(${name(7)})`;
    // The other segments have no effect in 64-bit code, and are shown as plain prefixes.
    const segment = decoder.takePrefix(0x64) ? "%fs:" : decoder.takePrefix(0x65) ? "%gs:" : "";
    if (slot.role === Role.StringSource) return `${segment || "%ds:"}(${name(6)})`;
    decoder.takePrefix(0x67);
    if (slot.role === Role.Absolute)
      return segment + unsignedHex(displacement, decoder.immediateHigh, 8);
    if (base === NO_REGISTER && index === NO_REGISTER && !decoder.hasIdleIndex) {
      return segment + unsignedHex(displacement, displacement >> 31, 8);
    }
    const signed = (displacement < 0 ? "-0x" : "0x") + Math.abs(displacement).toString(16);
    const offset = segment + (decoder.hasDisplacement ? signed : "");
    if (base === RIP) {
      this.referent = next + displacement;
      return `${offset}(${isShort ? "%eip" : "%rip"})`;
    }
    const indexText = decoder.hasIdleIndex
      ? isShort
        ? "%eiz"
        : "%riz"
      : index === NO_REGISTER
        ? ""
        : name(index);
    return `${offset}(${base === NO_REGISTER ? "" : name(base)}${indexText && `,${indexText},${decoder.scale}`})`;
  }
}

function segmentName(prefix: number): string {
  return registerName(RegisterClass.Segment + SEGMENT_PREFIXES.indexOf(prefix));
}
