/**
 * Call-frame information: the `.eh_frame` section, which says at every instruction where the
 * caller's frame and saved registers are. The compiler and the assembler note each change in a
 * `FrameProgram` as they emit code, and hand the encoded programs to an `UnwindTable`.
 * The format is DWARF's (section 6.4) with the Linux Standard Base's augmentations.
 */
import { Relocations } from "../object/model.ts";
import { ByteWriter, storeInteger } from "./byte-writer.ts";
import type { CodeBuffer, Label } from "./code-buffer.ts";

/** A change to the rules, named as its `.cfi_` directive. Registers have DWARF's numbers. */
export enum FrameOp {
  /** The frame's address (the CFA) is now register + offset. */
  DefCfa,
  DefCfaRegister,
  DefCfaOffset,
  /** The register is saved at CFA + offset. */
  Offset,
  Restore,
  RememberState,
  RestoreState,
  Undefined,
  SameValue,
  /** The register is saved in another, whose number is given as the offset. */
  Register,
  ValOffset,
  /** The offset is one raw byte of the program. */
  Escape,
}

/** For each `FrameOp`: its directive, and whether that takes the register and the offset. */
export const FRAME_DIRECTIVES: readonly (readonly [string, boolean, boolean])[] = [
  [".cfi_def_cfa", true, true],
  [".cfi_def_cfa_register", true, false],
  [".cfi_def_cfa_offset", false, true],
  [".cfi_offset", true, true],
  [".cfi_restore", true, false],
  [".cfi_remember_state", false, false],
  [".cfi_restore_state", false, false],
  [".cfi_undefined", true, false],
  [".cfi_same_value", true, false],
  [".cfi_register", true, true],
  [".cfi_val_offset", true, true],
  [".cfi_escape", false, true],
];

export function frameDirective(op: FrameOp, dwarfRegister: number, offset: number): string {
  const [directive, takesRegister, takesOffset] = FRAME_DIRECTIVES[op];
  const register = takesRegister ? ` ${dwarfRegister}${takesOffset ? "," : ""}` : "";
  return `\t${directive}${register}${takesOffset ? ` ${offset}` : ""}`;
}

/** What a CPU's ABI fixes. */
export interface UnwindRules {
  readonly codeAlignment: number;
  readonly dataAlignment: number;
  readonly returnRegister: number;
  /** The rules on entry to a function, encoded, and the CFA's offset that they set. */
  readonly entryProgram: readonly number[];
  readonly entryOffset: number;
  /** The type of relocation for a pointer of `size` bytes. */
  pointerRelocation(size: number, isRelative: boolean): number;
}

enum Opcode {
  AdvanceLoc1 = 0x02,
  AdvanceLoc2 = 0x03,
  AdvanceLoc4 = 0x04,
  OffsetExtended = 0x05,
  RestoreExtended = 0x06,
  Undefined = 0x07,
  SameValue = 0x08,
  Register = 0x09,
  RememberState = 0x0a,
  RestoreState = 0x0b,
  DefCfa = 0x0c,
  DefCfaRegister = 0x0d,
  DefCfaOffset = 0x0e,
  OffsetExtendedSigned = 0x11,
  DefCfaSigned = 0x12,
  DefCfaOffsetSigned = 0x13,
  ValOffset = 0x14,
  ValOffsetSigned = 0x15,
  AdvanceLoc = 0x40,
  Offset = 0x80,
  Restore = 0xc0,
}

/** The changes within one function, kept by label until the code is laid out. */
export class FrameProgram {
  /** Four numbers for each change: label, op, register, offset. */
  private changes: number[] = [];
  private readonly out = new ByteWriter();

  constructor(private readonly rules: UnwindRules) {}

  add(at: Label, op: FrameOp, register: number, offset: number): void {
    this.changes.push(at, op, register, offset);
  }

  /** Encodes the changes of the function at offset `start` of laid-out code, and forgets them. */
  finish(code: CodeBuffer, start: number): Uint8Array {
    const { changes, out } = this;
    out.length = 0;
    let location = start;
    for (let index = 0; index < changes.length; index += 4) {
      const offset = code.offsetOf(changes[index]);
      if (offset > location) this.advance((offset - location) / this.rules.codeAlignment);
      location = offset;
      this.encode(changes[index + 1], changes[index + 2], changes[index + 3]);
    }
    this.changes = [];
    return out.toBytes();
  }

  private advance(delta: number): void {
    const out = this.out;
    if (delta < 0x40) {
      out.byte(Opcode.AdvanceLoc | delta);
    } else if (delta < 0x100) {
      out.byte(Opcode.AdvanceLoc1);
      out.byte(delta);
    } else {
      out.byte(delta < 0x10000 ? Opcode.AdvanceLoc2 : Opcode.AdvanceLoc4);
      out.integer(delta, delta < 0x10000 ? 2 : 4);
    }
  }

  private encode(op: FrameOp, register: number, offset: number): void {
    const out = this.out;
    const scaled = (offset / this.rules.dataAlignment) | 0;
    switch (op) {
      case FrameOp.DefCfa:
        this.withRegister(offset < 0 ? Opcode.DefCfaSigned : Opcode.DefCfa, register);
        this.frameOffset(offset, scaled);
        break;
      case FrameOp.DefCfaRegister:
        this.withRegister(Opcode.DefCfaRegister, register);
        break;
      case FrameOp.DefCfaOffset:
        out.byte(offset < 0 ? Opcode.DefCfaOffsetSigned : Opcode.DefCfaOffset);
        this.frameOffset(offset, scaled);
        break;
      case FrameOp.Offset:
        if (scaled < 0) this.withRegister(Opcode.OffsetExtendedSigned, register);
        else if (register < 0x40) out.byte(Opcode.Offset | register);
        else this.withRegister(Opcode.OffsetExtended, register);
        this.slotOffset(scaled);
        break;
      case FrameOp.ValOffset:
        this.withRegister(scaled < 0 ? Opcode.ValOffsetSigned : Opcode.ValOffset, register);
        this.slotOffset(scaled);
        break;
      case FrameOp.Restore:
        if (register < 0x40) out.byte(Opcode.Restore | register);
        else this.withRegister(Opcode.RestoreExtended, register);
        break;
      case FrameOp.RememberState:
        out.byte(Opcode.RememberState);
        break;
      case FrameOp.RestoreState:
        out.byte(Opcode.RestoreState);
        break;
      case FrameOp.Undefined:
        this.withRegister(Opcode.Undefined, register);
        break;
      case FrameOp.SameValue:
        this.withRegister(Opcode.SameValue, register);
        break;
      case FrameOp.Register:
        this.withRegister(Opcode.Register, register);
        out.unsignedLeb(offset);
        break;
      case FrameOp.Escape:
        out.byte(offset);
        break;
    }
  }

  private withRegister(opcode: Opcode, register: number): void {
    this.out.byte(opcode);
    this.out.unsignedLeb(register);
  }

  /** Only the signed forms of the CFA's offset are scaled. */
  private frameOffset(offset: number, scaled: number): void {
    if (offset < 0) this.out.signedLeb(scaled);
    else this.out.unsignedLeb(offset);
  }

  private slotOffset(scaled: number): void {
    if (scaled < 0) this.out.signedLeb(scaled);
    else this.out.unsignedLeb(scaled);
  }
}

/** A pointer to a symbol, in one of the `DW_EH_PE` encodings. */
export interface EncodedPointer {
  readonly encoding: number;
  readonly symbol: number;
  readonly addend: number;
}

/** What only hand-written code and languages with exceptions set. */
export class FrameTraits {
  personality: EncodedPointer | undefined = undefined;
  /** The language-specific data area. */
  languageData: EncodedPointer | undefined = undefined;
  isSignalFrame = false;
  /** False for `.cfi_startproc simple`, which leaves out the ABI's rules on entry. */
  hasEntryProgram = true;
  /** Negative for the ABI's own. */
  returnRegister = -1;
}

const RELATIVE = 0x10;
const RELATIVE_SIGNED_4 = 0x1b;
const POINTER_SIZES = [8, 0, 2, 4, 8, 0, 0, 0];

/** The size of a pointer in this encoding, or 0 if it is not one that an object file can hold. */
export function encodedPointerSize(encoding: number): number {
  return (encoding & ~0x9f) === 0 ? POINTER_SIZES[encoding & 7] : 0;
}

/** The contents of `.eh_frame`, which is to be aligned to 8 bytes. */
export class UnwindTable {
  readonly relocations = new Relocations();
  private readonly out = new ByteWriter();
  /** The offset of the common entry (CIE) for each set of traits. */
  private readonly commonEntries = new Map<string, number>();
  private readonly plainTraits = new FrameTraits();
  private lastEntry = -1;

  constructor(private readonly rules: UnwindRules) {}

  /** Describes the `size` bytes of code at `symbol + addend`. */
  addFunction(
    symbol: number,
    addend: number,
    size: number,
    program: Uint8Array,
    traits?: FrameTraits,
  ): void {
    const out = this.out;
    const common = this.commonEntry(traits);
    this.beginEntry();
    out.integer(out.length - common, 4);
    this.pointer({ encoding: RELATIVE_SIGNED_4, symbol, addend });
    out.integer(size, 4);
    const languageData = traits?.languageData;
    out.byte(languageData === undefined ? 0 : encodedPointerSize(languageData.encoding));
    if (languageData !== undefined) this.pointer(languageData);
    out.append(program);
  }

  finish(): Uint8Array {
    this.endEntry(8);
    return this.out.toBytes();
  }

  private commonEntry(traits: FrameTraits | undefined): number {
    const key =
      traits === undefined
        ? ""
        : JSON.stringify({ ...traits, languageData: traits.languageData?.encoding });
    let offset = this.commonEntries.get(key);
    if (offset === undefined) {
      this.writeCommonEntry(traits ?? this.plainTraits);
      offset = this.lastEntry;
      this.commonEntries.set(key, offset);
    }
    return offset;
  }

  private writeCommonEntry(traits: FrameTraits): void {
    const { out, rules } = this;
    const { personality, languageData } = traits;
    this.beginEntry();
    out.integer(0, 4);
    out.byte(1);
    const letters = `z${personality ? "P" : ""}${languageData ? "L" : ""}R`;
    for (const letter of traits.isSignalFrame ? letters + "S\0" : letters + "\0") {
      out.byte(letter.charCodeAt(0));
    }
    out.unsignedLeb(rules.codeAlignment);
    out.signedLeb(rules.dataAlignment);
    out.byte(traits.returnRegister < 0 ? rules.returnRegister : traits.returnRegister);
    // Each letter after the "z" has one byte of data, and "P" a pointer too.
    out.byte(letters.length - 1 + (personality ? encodedPointerSize(personality.encoding) : 0));
    if (personality) {
      out.byte(personality.encoding);
      this.pointer(personality);
    }
    if (languageData) out.byte(languageData.encoding);
    out.byte(RELATIVE_SIGNED_4);
    if (traits.hasEntryProgram) for (const byte of rules.entryProgram) out.byte(byte);
  }

  private pointer({ encoding, symbol, addend }: EncodedPointer): void {
    const size = encodedPointerSize(encoding);
    const type = this.rules.pointerRelocation(size, (encoding & RELATIVE) !== 0);
    this.relocations.add(this.out.length, type, symbol, addend);
    this.out.integer(0, size);
  }

  private beginEntry(): void {
    this.endEntry(4);
    this.lastEntry = this.out.length;
    this.out.integer(0, 4);
  }

  private endEntry(alignment: number): void {
    const { out, lastEntry } = this;
    if (lastEntry < 0) return;
    while (out.length % alignment !== 0) out.byte(0);
    storeInteger(out.bytes, lastEntry, out.length - lastEntry - 4, 4);
  }
}
