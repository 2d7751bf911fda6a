import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Decoder } from "../../../src/back/arm64/instructions/decode.ts";
import { decodeBitmask, encodeBitmask } from "../../../src/back/arm64/instructions/immediates.ts";
import {
  NO_FIT,
  Notation,
  Operands,
  STACK_POINTER,
} from "../../../src/back/arm64/instructions/operands.ts";
import { printInstruction } from "../../../src/back/arm64/instructions/print.ts";
import { loadWord } from "../../../src/back/arm64/instructions/rules.ts";
import { InstructionTable } from "../../../src/back/arm64/instructions/table.ts";
import { readObject } from "../../../src/object/read.ts";
import { assembleWithLlvm, TARGET } from "../../asm/arm64/support.ts";
import { assembled } from "../../asm/support.ts";
import { describeWith, scratchFolder } from "../../support/oracles.ts";

const SAMPLES = Number(process.env.SAMPLES ?? 6);
const table = new InstructionTable();
const operands = new Operands();
const print = (form) => printInstruction(form, operands, (distance) => `#${distance}`);

function randomWords(seed) {
  let state = seed;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return state;
  };
}

/** The architecture leaves most loads and stores that name one register twice unpredictable. */
function repeatsRegister({ signature, fields }) {
  const numbers = fields.flatMap(({ notation }, index) =>
    notation === Notation.Register ? [operands.values[index]] : [],
  );
  return /^(ld|st)/.test(signature.name) && new Set(numbers).size < numbers.length;
}

/** Lines of text with their words: operands of all zeros and all ones, then random ones. */
function samplesOf(form, random) {
  const samples = [];
  for (let attempt = 0; attempt < SAMPLES * 200 && samples.length < SAMPLES; attempt++) {
    const bits = attempt < 2 ? -attempt : random();
    form.decode(form.opcode | (bits & ~form.fixedMask), operands);
    if (form.encode(operands) === NO_FIT || repeatsRegister(form)) continue;
    samples.push({ text: print(form), word: form.signature.encode(operands) });
  }
  if (samples.length === 0) throw new Error(`nothing fits ${print(form)}`);
  return samples;
}

function expectWords(samples, assembleText) {
  const { sections } = assembleText(samples.map(({ text }) => text).join("\n"));
  const { data } = sections.find(({ name }) => name === ".text");
  const hex = (word) => (word >>> 0).toString(16);
  const wrong = samples.flatMap(({ text, word }, index) => {
    const found = loadWord(data, index * 4);
    return found === word ? [] : [`${text}: ${hex(word)} IS NOT ${hex(found)}`];
  });
  expect(wrong.slice(0, 40)).toEqual([]);
}

function withLlvm(source) {
  const path = assembleWithLlvm(source, scratchFolder());
  return readObject(readFileSync(path), path);
}

describeWith(["llvm-mc-19"], "the AArch64 table", () => {
  const random = randomWords(1);
  const samples = table.allForms().flatMap((form) => samplesOf(form, random));

  test("every form encodes as llvm-mc does", () => expectWords(samples, withLlvm));

  test("every form assembles from its text", () => {
    expectWords(samples, (source) => assembled(source, {}, TARGET));
  });

  test("every form, and any word that decodes, is shown as text that means that word", () => {
    const decoder = new Decoder(table);
    const shown = samples.map(({ text, word }) => {
      const form = decoder.decode(word, operands);
      return { text: form === undefined ? `.error "${text}"` : print(form), word };
    });
    for (let count = 0; count < SAMPLES * 5000; count++) {
      const word = random();
      const form = decoder.decode(word, operands);
      if (form !== undefined && !repeatsRegister(form)) shown.push({ text: print(form), word });
    }
    expectWords(shown, withLlvm);
  });
});

test("there are 5,334 bitmasks, and a value one bit away is another of them or is refused", () => {
  const halves = (encoded) => [decodeBitmask(encoded, 0), decodeBitmask(encoded, 32)];
  const found = new Set();
  const wrong = [];
  for (let encoded = 0; encoded < 1 << 13; encoded++) {
    const [low, high] = halves(encoded);
    for (const flip of [0, 1 << encoded]) {
      const again = encodeBitmask(low ^ flip, high);
      if (again === NO_FIT) continue;
      found.add(again);
      if (`${halves(again)}` !== `${[low ^ flip, high]}`) wrong.push(encoded);
    }
  }
  expect([found.size, wrong]).toEqual([5334, []]);
});

test("a signature chooses among its forms by the operands", () => {
  operands.values.set([0, STACK_POINTER, -16]);
  expect(table.signature("add", "x,x,#").encode(operands) >>> 0).toBe(0xd10043e0);
  expect(() => table.signature("add", "x,#")).toThrow("no form of add takes x,#");
});
