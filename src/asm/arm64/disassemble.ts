/** AArch64 instructions as objdump shows them. */
import { Decoder } from "../../back/arm64/instructions/decode.ts";
import { Operands, Slot } from "../../back/arm64/instructions/operands.ts";
import { printInstruction } from "../../back/arm64/instructions/print.ts";
import { loadWord } from "../../back/arm64/instructions/rules.ts";
import { InstructionTable } from "../../back/arm64/instructions/table.ts";
import type { AddressNamer, Disassembler, Disassembly } from "../dump/disassembler.ts";

const PAGE_SIZE = 4096;

export class Arm64Disassembler implements Disassembler {
  readonly bytesPerLine = 4;
  readonly showsWords = true;
  private readonly decoder = new Decoder(new InstructionTable());
  private readonly operands = new Operands();
  /** What the instruction before put into a register, if it was an `adrp`. */
  private page: number | undefined = undefined;
  private pageRegister = 0;

  disassemble(bytes: Uint8Array, at: number, address: number, nameOf: AddressNamer): Disassembly {
    const { operands, page } = this;
    this.page = undefined;
    if (at + 4 > bytes.length || address % 4 !== 0) {
      const text = `.byte\t0x${bytes[at].toString(16).padStart(2, "0")}`;
      return { text, length: 1, referent: undefined };
    }
    const word = loadWord(bytes, at);
    const form = this.decoder.decode(word, operands);
    if (form === undefined) {
      const text = `.inst\t0x${(word >>> 0).toString(16).padStart(8, "0")}`;
      return { text, length: 4, referent: undefined };
    }
    const text = printInstruction(form, operands, (distance, isFromPage) => {
      if (!isFromPage) return nameOf(address + distance);
      this.page = address - (address % PAGE_SIZE) + distance;
      this.pageRegister = operands.values[0];
      return nameOf(this.page);
    });
    const { fields, signature } = form;
    const hasOffset = fields.length === 3 && fields[2].slot >= Slot.Offset12;
    const isOnPage =
      page !== undefined &&
      operands.values[1] === this.pageRegister &&
      (hasOffset || signature.shape === "x,[x]");
    const referent = isOnPage ? page + (hasOffset ? operands.values[2] : 0) : undefined;
    return { text, length: 4, referent };
  }
}
