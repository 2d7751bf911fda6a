import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { writeObject } from "../../src/object/write.ts";
import { QuernError } from "../../src/source/error.ts";
import { describeWith, runTool, scratchFolder } from "../support/oracles.ts";
import { assembled, differences, ourObjdump } from "./support.ts";

const CASES = join(import.meta.dirname, "cases");
const PROGRAM = `
#include <stdio.h>
#include <stdlib.h>
__thread int calls;
long double scale = 2.5;
int common[10];
static int compare(const void *a, const void *b) { calls++; return *(int *)a - *(int *)b; }
int main(int count, char **words) {
  for (int i = 0; i < count; i++) common[i] = atoi(words[i]);
  qsort(common, count, sizeof(int), compare);
  return printf("%Lf\\n", scale * common[0]);
}`;

function expectSameOutput(args) {
  expect(differences(ourObjdump(args), runTool("objdump", args))).toEqual([]);
}

describeWith(["gcc", "as", "ar", "objdump"], "objdump prints what GNU's does", () => {
  test.each(["-c", "-pie", "-no-pie"])("for gcc %s", (kind) => {
    const path = join(scratchFolder(), "out");
    runTool("gcc", ["-O2", "-g", "-fcommon", kind, "-xc", "-", "-o", path], { input: PROGRAM });
    for (const flags of ["-d", "-dr", "-phtr", "-s"]) expectSameOutput([flags, path]);
    expectSameOutput(["-d", "--no-show-raw-insn", "-j", ".text", path]);
  });

  test("for a library with a name and versions", () => {
    const folder = scratchFolder();
    writeFileSync(join(folder, "versions"), "OLD { main; }; NEW { calls; } OLD;");
    const flags = ["-shared", "-fPIC", "-Wl,-soname,libone.so.1,--version-script=versions"];
    runTool("gcc", [...flags, "-xc", "-"], { input: PROGRAM, cwd: folder });
    expectSameOutput(["-p", join(folder, "a.out")]);
  });

  test("for hand-written code, in an archive", () => {
    const folder = scratchFolder();
    const names = ["branches", "operands", "relocation-operators", "sections-and-symbols"];
    for (const name of names)
      runTool("as", [join(CASES, `${name}.s`), "-o", `${name}.o`], { cwd: folder });
    runTool("ar", ["rc", "all.a", ...readdirSync(folder)], { cwd: folder });
    for (const flags of ["-dr", "-htr"]) expectSameOutput([flags, join(folder, "all.a")]);
  });
});

test("mutated objects give a listing or a message, and nothing else", { timeout: 120_000 }, () => {
  const object = writeObject(assembled(readFileSync(join(CASES, "sections-and-symbols.s"))));
  const edits = fc.array(fc.tuple(fc.nat(object.length - 1), fc.nat(255)), {
    minLength: 1,
    maxLength: 8,
  });
  const survives = (changes) => {
    const bytes = Uint8Array.from(object);
    for (const [at, value] of changes) bytes[at] = value;
    try {
      expect(ourObjdump(["-Dhprst", "a.o"], () => bytes)).toContain("file format");
    } catch (error) {
      if (!(error instanceof QuernError)) throw error;
      expect(error.message).toMatch(/^a\.o: /);
    }
  };
  fc.assert(fc.property(edits, survives), {
    seed: 1,
    numRuns: Number(process.env.MUTATIONS ?? 150),
  });
});

test("any bytes can be disassembled", () => {
  const noise = fc.sample(fc.uint8Array({ minLength: 50_000, maxLength: 50_000 }), {
    seed: 1,
    numRuns: 1,
  })[0];
  const object = writeObject(assembled('.incbin "noise"', { noise }));
  expect(ourObjdump(["-d", "a.o"], () => object)).not.toMatch(/undefined|NaN/);
});
