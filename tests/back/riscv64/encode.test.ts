import { expect, test } from "vitest";
import { CodeBuffer } from "../../../src/back/code-buffer.ts";
import { Encoder } from "../../../src/back/riscv64/instructions/encode.ts";
import { instructionSet } from "../../../src/back/riscv64/instructions/instruction-set.ts";
import { RA, SP, T1, ZERO } from "../../../src/back/riscv64/instructions/registers.ts";
import { RISCV64_CODE } from "../../../src/back/riscv64/instructions/rules.ts";
import { RISCV64 } from "../../asm/riscv64/support.ts";
import { assembled } from "../../asm/support.ts";

const instructions = instructionSet();
const newEncoder = () => new Encoder(instructions, new CodeBuffer(RISCV64_CODE));

test("calls to the encoder give the bytes that the same text assembles to", () => {
  const encoder = newEncoder();
  const loop = encoder.code.mark();
  encoder.emit(instructions.form("sd"), RA, 8, SP);
  encoder.loadConstant(T1, 0x9abcdef0, 0x12345678);
  encoder.setOperands(T1, ZERO, 0);
  encoder.branch(instructions.form("bne"), loop);
  const text = "1: sd ra, 8(sp); li t1, 0x123456789abcdef0; bnez t1, 1b";
  const { sections } = assembled(text, {}, RISCV64);
  expect(encoder.code.finishCode().bytes).toEqual(sections[1].data);
});

test("an operand that does not fit is never cut to size", () => {
  const addi = instructions.form("addi");
  expect(() => newEncoder().emit(addi, SP, SP, 2048)).toThrow("addi cannot take 2048");
});
