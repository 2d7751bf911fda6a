import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeObject } from "../../../src/object/write.ts";
import { describeWith, runTool, scratchFolder } from "../../support/oracles.ts";
import { project } from "../../support/quern.ts";
import { describeObject } from "../describe.ts";
import { assembled, differences, ourObjdump, tryAssembling } from "../support.ts";
import { assembleWithLlvm, TARGET } from "./support.ts";

const CASES = join(import.meta.dirname, "cases");
const objectOf = (source) => writeObject(assembled(source, {}, TARGET));
const listingOf = (source) => ourObjdump(["-dr", "a.o"], () => objectOf(source));

/** Without what llvm-mc does its own way: mapping symbols, and leaving out empty sections. */
function meaningOf(path) {
  return describeObject(path)
    .split("\n")
    .filter((line) => !/"\$[xd]|^\.(data|bss) .* size 0$|^ *$/.test(line))
    .join("\n");
}

describeWith(["llvm-mc-19", "readelf"], "the same object as llvm-mc makes", () => {
  test.each(readdirSync(CASES))("%s", (name) => {
    const folder = scratchFolder();
    const source = readFileSync(join(CASES, name));
    writeFileSync(join(folder, "ours.o"), objectOf(source));
    const theirs = meaningOf(assembleWithLlvm(source, folder));
    expect(differences(meaningOf(join(folder, "ours.o")), theirs)).toEqual([]);
  });
});

test.each([
  ["mov x0, #end - start\nstart: nop\nend:", "mov x0, #4\nstart: nop\nend:"],
  ["ldr x0, [x1, #OFFSET]\n.set OFFSET, -8", "ldur x0, [x1, #-8]\n.set OFFSET, -8"],
  ["bl x1\nx1: ldr d0, x1", "bl . + 4\nx1: ldr d0, ."],
  ["add x0, x0, :lo12:0x12345", "add x0, x0, #0x345"],
  ["movi v0.16b, 0xffffffffffffff80", "movi v0.16b, #0x80"],
  [".byte 1\nnop", ".word 1\nnop"],
  ["mov w0, v1.4s[1]", "mov w0, v1.s[1]"],
  ["a .req v3\nmov a.16b, v0.16b", "mov v3.16b, v0.16b"],
])("%j means %j", (source, plain) => {
  const codeOf = (text) => assembled(text, {}, TARGET).sections[1].data;
  expect(codeOf(source)).toEqual(codeOf(plain));
});

test.each([
  ["ldapr x0, [x1]", "the instruction 'ldapr' is unknown or not supported"],
  ["fadd h0, h1, h2", "no supported form of 'fadd' matches 'fadd h0, h1, h2'"],
  ["add z0.s, z1.s, z2.s", "add z0.s"],
  ["add x0, x1, w2", "no supported form of 'add'"],
  ["mrs x0, unheard_of", "unheard_of"],
  ["add x0, x1, #4097", "out of range"],
  ["add x0, x1, #0x100000001", "out of range"],
  ["add x0, xzr, #1", "not allowed there"],
  ["mul x0, sp, x1", "not allowed there"],
  ["and x0, x1, #0", "out of range"],
  ["mov w0, #0x100000000", "out of range"],
  ["mov x0, #0x12345", "out of range"],
  ["ldr x0, [x1, #257]", "misaligned"],
  ["ubfx w0, w1, #30, #3", "out of range"],
  ["mov w0, v0.s[4]", "out of range"],
  ["cset w0, al", "not allowed there"],
  ["fmov d0, #0.1", "out of range"],
  ["fmov d0, #-0.0", "out of range"],
  ["fmov d0, #0x70", "not a decimal number"],
  ["ld2 {v0.4s, v2.4s}, [x0]", "consecutive"],
  ["tbz x0, #0, 1f; .zero 32768; 1:", "does not fit"],
  ["b 1f + 2; 1:", "does not fit"],
  ["movz x0, #:abs_g0:0x10000", "does not fit"],
  ["movz w0, #:abs_g2:a", "out of range"],
  ["add x0, x0, :lo12:a, lsl #12", "out of range"],
  ["ldr w0, [x0, :got_lo12:a]", "no use in this instruction"],
  ["adrp x0, :nothing:a", "':nothing:' is unknown"],
  ["mov x0, elsewhere", "'elsewhere'"],
  ["cbz x0, =1", "a literal"],
  ["x0 .req x1", "already a register"],
  [".byte elsewhere", "no such relocation"],
])("%j is refused", (source, message) => {
  const { object, messages } = tryAssembling(`nop\n${source}`, {}, TARGET);
  expect(object).toBeUndefined();
  expect(messages).toEqual([expect.stringMatching(/^a\.s:2: error/)]);
  expect(messages[0]).toContain(message);
});

test("mutated input gives an object or a message", () => {
  const lines = readdirSync(CASES).flatMap((name) =>
    readFileSync(join(CASES, name), "utf8").split("\n"),
  );
  const cuts = lines.flatMap((line) =>
    [...line].flatMap((_, at) => [line.slice(0, at), line.slice(0, at) + line.slice(at + 1)]),
  );
  for (let at = 0; at < cuts.length; at += 40) {
    const { object, messages } = tryAssembling(cuts.slice(at, at + 40).join("\n"), {}, TARGET);
    expect(object !== undefined || messages.length > 0).toBe(true);
  }
});

test("objdump shows aliases, relocations and the data among instructions", () => {
  const source = "f: orr x0, xzr, x1\nldr w1, =0x12345678\nbl g\nb.eq f\n.inst 0xffffffff";
  expect(listingOf(source).split("\n").slice(6, -1)).toEqual([
    "0000000000000000 <f>:",
    "   0:\taa0103e0 \tmov\tx0, x1",
    "   4:\t18000081 \tldr\tw1, 14 <f+0x14>",
    "   8:\t94000000 \tbl\t8 <f+0x8>",
    "\t\t\t8: R_AARCH64_CALL26\tg",
    "   c:\t54ffffa0 \tb.eq\t0 <f>",
    "  10:\tffffffff \t.inst\t0xffffffff",
    "  14:\t12345678 \t.word\t0x12345678",
  ]);
});

describeWith(["ld.lld-19", "qemu-aarch64"], "a linked program", () => {
  test("finds its literals", () => {
    const source = `.globl _start
      _start: ldr w0, =40; ldr x1, =two; ldrb w1, [x1]; add w0, w0, w1; b 1f
      two: .byte 2; .p2align 2
      1: sub w0, w0, #42; mov x8, #93; svc #0`;
    const { folder, quern } = project({ "a.s": source });
    expect(quern("as --target=aarch64-linux-gnu a.s -o a.o").stderr).toBe("");
    runTool("ld.lld-19", ["a.o", "-o", "a"], { cwd: folder });
    expect(runTool("qemu-aarch64", ["a"], { cwd: folder })).toBe("");
  });
});
