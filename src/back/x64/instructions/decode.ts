/**
 * Turns bytes back into a form and its operands. Forms are indexed by opcode; of those that fit
 * the bytes, the one that accounts for the most prefixes wins.
 */
import { Rex, SEGMENT_PREFIXES, VEX_PREFIXES } from "./encode.ts";
import { ABSENT, Form, FormFlag, Role, Slot } from "./form.ts";
import { Fit, NO_REGISTER, type Operand, Operands, RegisterClass, RIP, Token } from "./operands.ts";
import { allForms } from "./table.ts";

const MAX_LENGTH = 15;
const WAIT = 0x9b;
const NO_FIT = -1;

function isLegacyPrefix(byte: number): boolean {
  return (
    byte === 0x66 ||
    byte === 0x67 ||
    byte === 0xf0 ||
    byte === 0xf2 ||
    byte === 0xf3 ||
    SEGMENT_PREFIXES.includes(byte)
  );
}

function opcodeKey(isVex: boolean, map: number, opcode: number): number {
  return (isVex ? 0x400 : 0) | (map << 8) | opcode;
}

/** The two-byte encoding of a jump, which the table leaves to the code buffer. */
function shortJump(long: Form): Form {
  const form = new Form(long.name, "", 0, [
    new Slot(Fit.Target, Role.Relative, RegisterClass.General, 1),
  ]);
  form.opcode = long.map === 0 ? 0xeb : 0x70 | (long.opcode & 15);
  form.flags = FormFlag.Relax;
  return form.complete();
}

function indexForms(): Map<number, Form[]> {
  const index = new Map<number, Form[]>();
  const forms = allForms().filter((form) => !form.has(FormFlag.Alias | FormFlag.Prefix));
  for (const form of [
    ...forms,
    ...forms.filter((form) => form.has(FormFlag.Relax)).map(shortJump),
  ]) {
    for (let register = 0; register < (form.opcodeAt === ABSENT ? 1 : 8); register++) {
      const key = opcodeKey(form.has(FormFlag.Vex), form.map, form.opcode + register);
      index.set(key, [...(index.get(key) ?? []), form]);
    }
  }
  return index;
}

/** After `decode`, the fields describe the instruction. A branch's distance is `displacement`. */
export class Decoder extends Operands {
  readonly operands: Operand[] = [];
  length = 0;
  /** The legacy prefixes that are not part of the form, in order. */
  prefixes: number[] = [];
  /** The REX prefix, if some part of it had no effect; else 0. */
  idleRex = 0;
  hasDisplacement = false;
  /** Whether the address has a SIB byte that it could have done without. */
  hasIdleIndex = false;

  private readonly forms = indexForms();
  private bytes: Uint8Array = new Uint8Array(0);
  private at = 0;
  private rex = 0;
  private usedRex = 0;
  /** The last byte of the VEX prefix, or ABSENT. */
  private vex = ABSENT;
  private opcode = 0;

  /** Undefined if the bytes from `start` are no instruction that the table knows. */
  decode(bytes: Uint8Array, start: number): Form | undefined {
    const mayWait = bytes[start] === WAIT;
    return (
      (mayWait ? this.decodeAt(bytes, start, true) : undefined) ??
      this.decodeAt(bytes, start, false)
    );
  }

  private decodeAt(bytes: Uint8Array, start: number, waits: boolean): Form | undefined {
    this.bytes = bytes;
    this.at = waits ? start + 1 : start;
    this.prefixes = [];
    while (isLegacyPrefix(bytes[this.at]) && this.at - start < MAX_LENGTH)
      this.prefixes.push(bytes[this.at++]);
    this.rex = (bytes[this.at] & 0xf0) === Rex.Present ? bytes[this.at++] : 0;
    let best: Form | undefined;
    let bestScore = NO_FIT;
    for (const form of this.forms.get(this.readOpcode()) ?? []) {
      const score = form.has(FormFlag.Wait) === waits ? this.score(form) : NO_FIT;
      if (score > bestScore) {
        best = form;
        bestScore = score;
      }
    }
    if (best === undefined) return undefined;
    this.readOperands(best);
    this.length = this.at - start;
    return this.at <= bytes.length && this.length <= MAX_LENGTH ? best : undefined;
  }

  private readOpcode(): number {
    const bytes = this.bytes;
    const first = bytes[this.at];
    let map = 0;
    this.vex = ABSENT;
    if (first === 0xc4 || first === 0xc5) {
      const second = bytes[this.at + 1];
      const isLong = first === 0xc4;
      this.at += isLong ? 3 : 2;
      this.vex = bytes[this.at - 1] & 0xff;
      map = isLong ? second & 0x1f : 1;
      this.rex = isLong ? ((~second >> 5) & 7) | ((this.vex >> 4) & Rex.W) : (~second >> 5) & Rex.R;
      if (map > 3) return ABSENT;
    } else if (first === 0x0f) {
      const second = bytes[this.at + 1];
      map = second === 0x38 ? 2 : second === 0x3a ? 3 : 1;
      this.at += map === 1 ? 1 : 2;
    }
    this.opcode = bytes[this.at++];
    return opcodeKey(this.vex !== ABSENT, map, this.opcode);
  }

  /** How much of the bytes the form explains, or NO_FIT. */
  private score(form: Form): number {
    const { rex, vex, prefixes } = this;
    let score = 0;
    if (vex !== ABSENT) {
      if (VEX_PREFIXES[vex & 3] !== form.prefix || ((vex & 4) !== 0) !== form.has(FormFlag.Long))
        return NO_FIT;
    } else if (form.prefix !== 0) {
      if (!prefixes.includes(form.prefix)) return NO_FIT;
      score += form.prefix === 0x66 ? 4 : 32;
    }
    if (form.has(FormFlag.Word)) {
      if (!prefixes.includes(0x66)) return NO_FIT;
      score += 1;
    }
    if (form.has(FormFlag.Wide)) {
      if ((rex & Rex.W) === 0) return NO_FIT;
      score += 2;
    }
    if (form.has(FormFlag.Exchange)) {
      const isNop = this.opcode === 0x90 && (rex & Rex.B) === 0;
      if (isNop && form.size !== 2) return NO_FIT;
    } else if (form.name === "nop" && form.map === 0 && (rex & Rex.B) !== 0) {
      return NO_FIT;
    }
    if (form.rmAt !== ABSENT && !this.fitsModRm(form)) return NO_FIT;
    if (form.fixedByte === ABSENT) return score;
    const lastAt = form.rmAt === ABSENT ? this.at : this.at + this.addressLength();
    return this.bytes[lastAt] === form.fixedByte ? score + 16 : NO_FIT;
  }

  private fitsModRm(form: Form): boolean {
    const modRm = this.bytes[this.at];
    if (form.regAt === ABSENT && ((modRm >> 3) & 7) !== form.extension) return false;
    const accepts = form.slots[form.rmAt].accepts;
    const indexed = Fit.XmmIndexed | Fit.YmmIndexed;
    if (modRm >= 0xc0) return (accepts & ~(Fit.Memory | indexed)) !== 0;
    return (accepts & Fit.Memory) !== 0 || ((accepts & indexed) !== 0 && (modRm & 7) === 4);
  }

  /** The length of the ModRM byte that comes next, with its SIB byte and displacement. */
  private addressLength(): number {
    const modRm = this.bytes[this.at];
    const mode = modRm >> 6;
    if (mode === 3) return 1;
    const hasSib = (modRm & 7) === 4;
    const base = (hasSib ? this.bytes[this.at + 1] : modRm) & 7;
    return (hasSib ? 2 : 1) + (mode === 1 ? 1 : mode === 2 || base === 5 ? 4 : 0);
  }

  private readOperands(form: Form): void {
    if (this.vex === ABSENT && form.prefix !== 0) this.takePrefix(form.prefix);
    if (form.has(FormFlag.Word)) this.takePrefix(0x66);
    this.usedRex = form.has(FormFlag.Wide) ? Rex.W : 0;
    const modRm = this.bytes[this.at];
    if (form.rmAt !== ABSENT) {
      if (modRm < 0xc0) this.readAddress(form.slots[form.rmAt]);
      else this.at++;
    }
    const fixedComesFirst = form.fixedByte !== ABSENT && form.rmAt === ABSENT;
    if (fixedComesFirst) this.at++;
    this.operands.length = 0;
    for (const slot of form.slots) this.operands.push(this.readOperand(form, slot, modRm));
    if (form.fixedByte !== ABSENT && !fixedComesFirst) this.at++;
    const unused = this.rex & 15 & ~this.usedRex;
    const isIdle = unused !== 0 || (this.rex === Rex.Present && this.usedRex === 0);
    this.idleRex = isIdle && this.vex === ABSENT ? this.rex : 0;
  }

  /** Removes the last such prefix, and says whether there was one. */
  takePrefix(prefix: number): boolean {
    const at = this.prefixes.lastIndexOf(prefix);
    if (at >= 0) this.prefixes.splice(at, 1);
    return at >= 0;
  }

  private readOperand(form: Form, slot: Slot, modRm: number): Operand {
    switch (slot.role) {
      case Role.Reg:
        return this.register(slot, modRm >> 3, Rex.R);
      case Role.Rm:
      case Role.RegAndRm:
        return modRm < 0xc0 ? Token.Memory : this.register(slot, modRm, Rex.B);
      case Role.Opcode:
        return this.register(slot, this.opcode, Rex.B);
      case Role.Vvvv:
        return slot.registers + ((~this.vex >> 3) & 15);
      case Role.ImmediateRegister:
        return slot.registers + ((this.signed(1) >> 4) & 15);
      case Role.Immediate:
        return this.readImmediate(form, slot);
      case Role.Relative:
        this.displacement = this.signed(slot.bytes);
        return Token.Target;
      case Role.Absolute:
        this.memory(NO_REGISTER, this.signed(4));
        this.immediateHigh = this.signed(4);
        return Token.Memory;
      case Role.StringSource:
      case Role.StringDestination:
        return Token.Memory;
      case Role.Implied:
        return slot.registers + (IMPLIED_NUMBERS.get(slot.accepts) ?? 0);
    }
  }

  private readImmediate(form: Form, slot: Slot): Operand {
    if (this.operands.includes(Token.Immediate)) {
      this.secondImmediate = this.signed(1) & 0xff;
      return Token.SecondImmediate;
    }
    if (form.immediateBytes === 8) return this.wideImmediate(this.signed(4), this.signed(4));
    return this.immediate(this.signed(slot.bytes));
  }

  private register(slot: Slot, field: number, extension: Rex): Operand {
    const registers = slot.registers;
    const hasOnlyEight = registers >= RegisterClass.X87 && registers <= RegisterClass.Segment;
    const number = hasOnlyEight ? field & 7 : this.extended(field, extension);
    if (registers !== RegisterClass.Byte || number < 4 || number > 7) return registers + number;
    this.usedRex |= Rex.Present;
    return (this.rex === 0 ? RegisterClass.HighByte : registers) + number;
  }

  private extended(field: number, extension: Rex): number {
    this.usedRex |= this.rex & extension;
    return (field & 7) | ((this.rex & extension) === 0 ? 0 : 8);
  }

  private readAddress(slot: Slot): void {
    const modRm = this.bytes[this.at++];
    const mode = modRm >> 6;
    const hasSib = (modRm & 7) === 4;
    const fields = hasSib ? this.bytes[this.at++] : modRm;
    const hasBase = mode !== 0 || (fields & 7) !== 5;
    const base = this.extended(fields, Rex.B);
    this.memory(hasBase ? base : hasSib ? NO_REGISTER : RIP, 0);
    this.hasIdleIndex = false;
    if (hasSib) {
      const index = this.extended(fields >> 3, Rex.X);
      this.scale = 1 << (fields >> 6);
      if (slot.accepts === Fit.XmmIndexed) this.index = RegisterClass.Xmm + index;
      else if (slot.accepts === Fit.YmmIndexed) this.index = RegisterClass.Ymm + index;
      else if (index !== 4) this.index = index;
      else this.hasIdleIndex = this.scale > 1 || (hasBase && (base & 7) !== 4);
    }
    this.hasDisplacement = mode !== 0 || !hasBase;
    if (this.hasDisplacement) this.displacement = this.signed(mode === 1 ? 1 : 4);
  }

  private signed(size: number): number {
    let value = 0;
    for (let index = 0; index < size; index++) value |= this.bytes[this.at++] << (index * 8);
    return (value << (32 - size * 8)) >> (32 - size * 8);
  }
}

const IMPLIED_NUMBERS = new Map([
  [Fit.Cl, 1],
  [Fit.Dx, 2],
  [Fit.Fs, 4],
  [Fit.Gs, 5],
]);
