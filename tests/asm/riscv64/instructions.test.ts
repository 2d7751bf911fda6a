// Every line of the table, against LLVM's assembler and disassembler.

import { join } from "node:path";
import { expect, test } from "vitest";
import { FieldKind } from "../../../src/back/riscv64/instructions/fields.ts";
import { instructionSet } from "../../../src/back/riscv64/instructions/instruction-set.ts";
import { Printer } from "../../../src/back/riscv64/instructions/print.ts";
import { describeWith, scratchFolder } from "../../support/oracles.ts";
import { differences, ourObjdump } from "../support.ts";
import {
  assembleToFile,
  codeDifferences,
  LLVM_TOOLS,
  llvmListing,
  randomNumbers,
} from "./support.ts";

const random = randomNumbers(1);
const printer = new Printer();

/** The ends of a field's range, each of its bits alone, and the values just around those. */
function telling(field) {
  const { lowest, highest, step, modulus } = field;
  const values = [lowest, highest, 0];
  for (let bit = step; bit <= highest - lowest; bit *= 2) {
    values.push(bit, bit - step, -bit, -bit - step, lowest + bit, highest + step - bit);
  }
  const written = values.map((value) => (value < 0 ? value + modulus : value));
  return [...new Set(written)].filter((value) => field.fits(value));
}

/** Each telling value of each operand, beside random others. */
function operandLists({ fields }) {
  const choices = fields.map(telling);
  const any = () => choices.map((values) => values[random(values.length)]);
  return [
    any(),
    ...choices.flatMap((values, index) => values.map((value) => any().with(index, value))),
  ];
}

const textOf = (form, operands) => printer.printExactly(form, operands, String);
const samples = (forms) =>
  forms.flatMap((form) => operandLists(form).map((operands) => textOf(form, operands)));

/** Full-size instructions that can be compressed, and ones that are an operand away from that. */
function nearlyCompressible() {
  const meanings = instructionSet().all.flatMap((form) => form.compressions);
  return meanings.flatMap((meaning) =>
    operandLists(meaning.short).flatMap((short) => {
      const { full } = meaning;
      const operands = new Int32Array(5);
      meaning.expand(short, operands);
      const neighbours = full.fields.flatMap((field, index) =>
        [-8, -1, 1, 2, 4, 8, 16, -operands[index]]
          .map((change) => operands.with(index, operands[index] + change))
          .filter((changed) => field.fits(changed[index])),
      );
      return [operands, ...neighbours].map((list) => textOf(full, list));
    }),
  );
}

/** Runs of ones and zeros, which is what the shorter sequences are for. */
function randomConstant() {
  let bits = "";
  const longest = [2, 8, 24, 48][random(4)];
  for (let bit = random(2); bits.length < 64; bit ^= 1)
    bits += `${bit}`.repeat(1 + random(longest));
  return BigInt.asIntN(random(4) === 0 ? 32 : 64, BigInt(`0b${bits.slice(0, 64)}`));
}

/** A listing's instructions, without what is only a matter of style. */
function instructionsIn(listing) {
  return [...listing.matchAll(/^ *[\da-f]+:\s+([\da-f]+) +\t(.*)/gm)].map(([, word, text]) => {
    const plain = text
      .replace(/^(<unknown>|\.\dbyte).*/, "unknown")
      .replace(/ (#|<).*/, "")
      .replace(/\b([\da-f]+)$/, (digits) => (/^(b|j\t|jal\t)/.test(text) ? `0x${digits}` : digits))
      .replace(/0x[\da-f]+/g, (digits) => BigInt(digits).toString())
      .replaceAll(", ", ",");
    return `${word} ${plain}`;
  });
}

function listBoth(lines) {
  const path = assembleToFile(`start:\n${lines.join("\n")}`, join(scratchFolder(), "a.o"));
  return [instructionsIn(ourObjdump(["-dz", path])), instructionsIn(llvmListing(path))];
}

describeWith(LLVM_TOOLS, "RISC-V instructions", () => {
  const { all } = instructionSet();

  test("every form and alias is encoded as llvm-mc does it", () => {
    expect(codeDifferences(samples(all).join("\n"))).toEqual([]);
  });

  test("the same with compression off", () => {
    const lines = samples(all.filter(({ size }) => size !== 2));
    expect(codeDifferences(`.option norvc\n${lines.join("\n")}`)).toEqual([]);
  });

  test("just the instructions that llvm-mc compresses are compressed", () => {
    expect(codeDifferences(nearlyCompressible().join("\n"))).toEqual([]);
  });

  test("constants are split as llvm-mc splits them", () => {
    const edges = Array.from({ length: 64 }, (_, bit) => 1n << BigInt(bit)).flatMap((power) =>
      [-2049n, -2048n, -1n, 0n, 1n, 2047n, 2048n].flatMap((near) => [power + near, near - power]),
    );
    const constants = [...edges, ...Array.from({ length: 8000 }, randomConstant)];
    const lines = constants.map((value) => `li a0, ${BigInt.asIntN(64, value)}`);
    expect(codeDifferences(lines.join("\n"))).toEqual([]);
  });

  test("every form is listed as llvm-objdump lists it", () => {
    // LLVM also names the registers of privileged modes and other extensions.
    const isUserMode = (form, operands) =>
      form.fields.every(({ kind }, at) => kind !== FieldKind.Csr || operands[at] < 4);
    const lines = all.flatMap((form) =>
      operandLists(form)
        .filter((operands) => isUserMode(form, operands))
        .map((operands) => textOf(form, operands)),
    );
    const [ours, theirs] = listBoth(lines);
    expect(ours.length).toBe(lines.length);
    expect(differences(ours.join("\n"), theirs.join("\n"))).toEqual([]);
  });

  test("every 16-bit pattern is decoded as llvm-objdump decodes it, hints aside", () => {
    const words = Array.from({ length: 1 << 16 }, (_, word) => word).filter((word) => word % 4 < 3);
    const [ours, theirs] = listBoth(words.map((word) => `.2byte ${word}`));
    // The manual reserves `c.lui` of zero, which LLVM lets through.
    const expected = theirs.map((line) => line.replace(/ (c\..*|lui.*,0$)/, " unknown"));
    expect(ours.length).toBe(words.length);
    expect(differences(ours.join("\n"), expected.join("\n"))).toEqual([]);
  });
});
