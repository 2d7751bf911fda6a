import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { CodeEmitter } from "../../../src/back/x64/instructions/encode.ts";
import { FormFlag, Role } from "../../../src/back/x64/instructions/form.ts";
import { Mnemonic } from "../../../src/back/x64/instructions/mnemonic.ts";
import {
  Fit,
  FS,
  NO_REGISTER,
  RegisterClass,
  RIP,
  Token,
} from "../../../src/back/x64/instructions/operands.ts";
import { TextEmitter } from "../../../src/back/x64/instructions/print.ts";
import { allForms } from "../../../src/back/x64/instructions/table.ts";
import { readObject } from "../../../src/object/read.ts";
import { assembleBoth, differences, ourObjdump } from "../../asm/support.ts";
import { describeWith, runTool, scratchFolder } from "../../support/oracles.ts";

const REGISTER_NUMBERS = [
  [1, 2, 3, 7],
  [9, 3, 6, 2],
  [6, 12, 5, 13],
  [13, 8, 15, 10],
  [0, 7, 4, 1],
  [5, 0, 0, 0],
  [0, 0, 0, 0],
];
const ADDRESSES = [
  [0, 0],
  [13, 0],
  [4, -128],
  [12, 128, 9, 8],
  [RIP, 100],
  [NO_REGISTER, 64, 3, 4],
  [5, 127, 12, 1],
  [NO_REGISTER, 40],
];
const IMPLIED = new Map([
  [Fit.Cl, 1],
  [Fit.Dx, 2],
  [Fit.Fs, 4],
  [Fit.Gs, 5],
]);

/** The operand for one slot in one of several variants. The first few prefer registers. */
function sampleOperand(out, form, at, variant) {
  const { accepts, role, registers, bytes } = form.slots[at];
  if (accepts === Fit.One) return out.immediate(1);
  if (role === Role.Implied) return registers + (IMPLIED.get(accepts) ?? 0);
  if (role === Role.StringSource || role === Role.StringDestination) return Token.Memory;
  if (role === Role.Immediate) {
    if (at === 1 && form.name === "enter") return Token.SecondImmediate;
    if (bytes === 8) return out.wideImmediate(5, 0x11223344);
    return out.immediate([4, -2, 127, 0x1234, -129, 0x12345678][variant % [3, 5, 0, 6][bytes - 1]]);
  }
  if (accepts === Fit.XmmIndexed || accepts === Fit.YmmIndexed) {
    const index =
      (accepts === Fit.XmmIndexed ? RegisterClass.Xmm : RegisterClass.Ymm) + 11 + (variant % 2) * 3;
    out.memory(variant % 16, 8, index, 4);
    out.fits[Token.Memory] = accepts;
    return Token.Memory;
  }
  if (accepts === Fit.Memory || (accepts & Fit.Memory && variant >= REGISTER_NUMBERS.length)) {
    const [base, displacement, index, scale] =
      role === Role.Absolute ? [NO_REGISTER, 64] : ADDRESSES[variant % ADDRESSES.length];
    out.immediateHigh = role === Role.Absolute ? 0 : out.immediateHigh;
    const memory = out.memory(base, displacement, index, scale);
    return variant === 7 && form.name !== "lea" ? out.inSegment(FS, memory) : memory;
  }
  const number = REGISTER_NUMBERS[variant % REGISTER_NUMBERS.length][at];
  if (registers === RegisterClass.Segment) return registers + [0, 3, 4, 5][number % 4];
  return registers + (registers >= RegisterClass.X87 ? number % 8 : number);
}

/** Instructions in every form, as a line of text and as the compiler's encoder writes them. */
function samples() {
  const text = new TextEmitter(() => "");
  const code = new CodeEmitter();
  const found = new Map();
  for (const form of allForms()) {
    if (form.has(FormFlag.Prefix) || form.accepts0 === Fit.Target) continue;
    const mnemonic = new Mnemonic(form.name + form.suffix);
    const isGather = form.name.includes("gather");
    for (let variant = 0; variant < (isGather ? 4 : 15); variant++) {
      const operandsFor = (out) => form.slots.map((_, at) => sampleOperand(out, form, at, variant));
      const written = form.slots.map(({ role, accepts }, at) => {
        if (role === Role.StringSource) return "(%rsi)";
        if (role === Role.StringDestination) return "%es:(%rdi)";
        return accepts === Fit.St0
          ? "%st"
          : text.operandText(sampleOperand(text, form, at, variant));
      });
      const line = `${mnemonic.name} ${form.has(FormFlag.Indirect) ? "*" : ""}${written.join(",")}`;
      code.beginFunction();
      code.memory(0, 0);
      code.emit(mnemonic, ...operandsFor(code));
      found.set(line, Buffer.from(code.finishFunction().bytes).toString("hex"));
    }
  }
  return found;
}

function bytesOfEachLine(path) {
  const { sections, symbols } = readObject(readFileSync(path), path);
  const starts = symbols.filter(({ name }) => name.startsWith("line")).map(({ value }) => value);
  const data = Buffer.from(sections[1].data);
  return starts.map((start, index) => data.subarray(start, starts[index + 1]).toString("hex"));
}

describeWith(["as", "objdump"], "the x86-64 instruction table", () => {
  test("every form encodes and disassembles as GNU's tools have it", { timeout: 120_000 }, () => {
    const encoded = samples();
    const lines = [...encoded.keys()];
    expect(lines.length).toBeGreaterThan(20_000);
    const source = lines.map((line, index) => `line${index}: ${line}\n`).join("");
    const { ours, theirs } = assembleBoth(source, scratchFolder());
    const listed = (bytes) => bytes.map((hex, index) => `${lines[index]}: ${hex}`).join("\n");
    const expected = listed(bytesOfEachLine(theirs));
    expect(differences(listed(bytesOfEachLine(ours)), expected)).toEqual([]);
    expect(differences(listed([...encoded.values()]), expected)).toEqual([]);
    const args = ["-d", "-z", theirs];
    expect(differences(ourObjdump(args), runTool("objdump", args))).toEqual([]);
  });
});

test("a mnemonic refuses operands that it has no form for", () => {
  expect(() => new CodeEmitter().emit(new Mnemonic("addl"), 0, RegisterClass.Xmm)).toThrow("addl");
});
