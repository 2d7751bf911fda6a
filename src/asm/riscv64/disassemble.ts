/** Writes decoded RISC-V instructions in the style of GNU objdump. */
import { Decoder, instructionSize } from "../../back/riscv64/instructions/decode.ts";
import type { Form } from "../../back/riscv64/instructions/form.ts";
import { instructionSet } from "../../back/riscv64/instructions/instruction-set.ts";
import { Printer } from "../../back/riscv64/instructions/print.ts";
import type { AddressNamer, Disassembler, Disassembly } from "../dump/disassembler.ts";

export class Riscv64Disassembler implements Disassembler {
  readonly bytesPerLine = 8;
  readonly showsWords = true;
  private readonly decoder = new Decoder(instructionSet());
  private readonly printer = new Printer();
  /** The last `auipc`: where it ends, its register, and the address that it left there. */
  private pairEnd = -1;
  private pairRegister = 0;
  private pairAddress = 0;

  disassemble(bytes: Uint8Array, at: number, address: number, nameOf: AddressNamer): Disassembly {
    const size = instructionSize(bytes[at]);
    const length = at + size <= bytes.length ? size : Math.min(bytes.length - at, 2);
    let word = 0;
    for (let index = 0; index < length; index++) word |= bytes[at + index] << (index * 8);
    const form = length === size ? this.decoder.decode(word) : undefined;
    if (form === undefined) {
      const directive = length === 1 ? ".byte" : `.${length}byte`;
      return { text: `${directive}\t0x${(word >>> 0).toString(16)}`, length, referent: undefined };
    }
    const { operands } = this.decoder;
    const text = this.printer.print(form, operands, (distance) => nameOf(address + distance));
    const referent = address === this.pairEnd ? this.completePair(form) : undefined;
    if (form.name === "auipc") {
      this.pairEnd = address + length;
      this.pairRegister = operands[0];
      this.pairAddress = address + (operands[1] << 12);
    }
    return {
      text: referent === undefined ? text : `${text} # ${nameOf(referent)}`,
      length,
      referent,
    };
  }

  /** The address that this instruction and the `auipc` before it make, if they belong together. */
  private completePair(form: Form): number | undefined {
    if (!form.hasOffset && form.name !== "addi") return undefined;
    const { operands } = this.decoder;
    const [base, offset] = form.hasOffset ? [operands[2], operands[1]] : [operands[1], operands[2]];
    return base === this.pairRegister ? this.pairAddress + offset : undefined;
  }
}
