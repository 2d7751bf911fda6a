// Whole files. The two assemblers leave different things to the linker, so what is compared is
// the program that lld makes of each object.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeWith, runTool, scratchFolder } from "../../support/oracles.ts";
import { differences, ourObjdump } from "../support.ts";
import { assembleBoth, assembleToFile, codeDifferences, LLVM_TOOLS, objectAt } from "./support.ts";

const CASES = join(import.meta.dirname, "cases");
const LAYOUT = ["-Ttext=0x20000", "--defsym=outside=0x23456"];

function describeLinked(path) {
  const program = `${path}.out`;
  runTool("ld.lld-19", [...LAYOUT, "--no-relax", "-e0", path, "-o", program]);
  const sections = [".text", ".data", ".got", ".riscv.attributes"].map((name) => `-j${name}`);
  const contents = runTool("llvm-objdump-19", ["-s", ...sections, program]).replace(program, "");
  const frames = runTool("llvm-objdump-19", ["--dwarf=frames", program]).match(/.*CFA=.*/g);
  return [objectAt(path).flags, contents, frames].flat().join("\n");
}

describeWith([...LLVM_TOOLS, "ld.lld-19"], "RISC-V files", () => {
  test.each(readdirSync(CASES))("%s links to the program that llvm-mc's object does", (name) => {
    const { ours, theirs } = assembleBoth(readFileSync(join(CASES, name)));
    expect(differences(describeLinked(ours), describeLinked(theirs))).toEqual([]);
  });

  test("branches reach as far as a jump does", () => {
    expect(codeDifferences("1: j 2f; .skip (1 << 20) - 6; 2: beqz a0, 1b")).toEqual([]);
  });

  test("objdump names relocations, targets and the entries of the PLT", () => {
    const folder = scratchFolder();
    const object = assembleToFile(
      "main: call puts\n1: bnez a0, 1b\nlla a0, main",
      join(folder, "a.o"),
    );
    const listing = ourObjdump(["-dr", object]);
    expect(listing).toContain("file format elf64-littleriscv");
    expect(listing).toMatch(/00000097 +\tauipc\tra,0x0\n\s+0: R_RISCV_CALL_PLT\tputs\n/);
    expect(listing).toMatch(/e101 +\tbnez\ta0,8 <main\+0x8>/);
    expect(listing.match(/<.*>:/g)).toEqual(["<main>:"]);
    runTool("ld.lld-19", ["-shared", object, "-o", join(folder, "a.so")]);
    expect(ourObjdump(["-d", join(folder, "a.so")])).toMatch(/\tjalr\t\d+\(ra\) # \w+ <puts@plt>/);
  });
});
