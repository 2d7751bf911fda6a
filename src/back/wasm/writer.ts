/** Writes the encodings of WebAssembly, for the back end and the linker. */
import { type CallType, Opcode, TypeForm, ValueType } from "../../object/wasm.ts";
import { encodeText } from "../../source/text.ts";
import { ByteWriter } from "../byte-writer.ts";

export class WasmWriter extends ByteWriter {
  opcode(opcode: number): void {
    if (opcode > 0xff) {
      this.byte(opcode >> 8);
      this.unsignedLeb(opcode & 0xff);
    } else {
      this.byte(opcode);
    }
  }

  /** An instruction with one index or depth. */
  indexed(opcode: Opcode, index: number): void {
    this.byte(opcode);
    if (index < 0x80) this.byte(index);
    else this.unsignedLeb(index);
  }

  /** Starts a block, loop, `if` or `try` that takes and gives no values. */
  open(opcode: Opcode): void {
    this.byte(opcode);
    this.byte(ValueType.None);
  }

  constant(value: number): void {
    this.byte(Opcode.I32Const);
    this.signedLeb(value | 0);
  }

  /** The operand of `i64.const`, from its two halves. */
  wideLeb(lowHalf: number, highHalf: number): void {
    let low = lowHalf;
    let high = highHalf;
    while (high !== low >> 31) {
      this.byte(low | 0x80);
      low = (low >>> 7) | (high << 25);
      high >>= 7;
    }
    this.signedLeb(low);
  }

  zero(type: ValueType): void {
    this.opcode(
      type === ValueType.V128 ? Opcode.V128Const : Opcode.I32Const + ValueType.I32 - type,
    );
    const size = type === ValueType.V128 ? 16 : type === ValueType.F64 ? 8 : 4;
    this.integer(0, type >= ValueType.I64 ? 1 : size);
  }

  /** A load or store, up to its offset. It promises no alignment, which engines do not need. */
  startAccess(opcode: Opcode): void {
    this.opcode(opcode);
    this.byte(0);
  }

  access(opcode: Opcode, offset: number): void {
    this.startAccess(opcode);
    this.unsignedLeb(offset);
  }

  callType({ parameters, results, isVariadic }: CallType): void {
    this.byte(isVariadic ? TypeForm.Variadic : TypeForm.Fixed);
    this.unsignedLeb(parameters.length);
    for (const type of parameters) this.byte(type);
    this.unsignedLeb(results.length);
    for (const type of results) this.byte(type);
  }

  /** Appends another writer's bytes after their count. */
  sized(contents: ByteWriter): void {
    this.unsignedLeb(contents.length);
    this.append(contents.bytes, 0, contents.length);
  }

  name(text: string): void {
    const bytes = encodeText(text);
    this.unsignedLeb(bytes.length);
    this.append(bytes);
  }
}
