import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { writeObject } from "../../src/object/write.ts";
import { describeWith, scratchFolder } from "../support/oracles.ts";
import { describeObject } from "./describe.ts";
import { assembleBoth, assembled, differences } from "./support.ts";

const CASES = join(import.meta.dirname, "cases");

describeWith(["as", "readelf"], "the same object as GNU as makes", () => {
  test.each(readdirSync(CASES))("%s", (name) => {
    const { ours, theirs } = assembleBoth(readFileSync(join(CASES, name)), scratchFolder());
    expect(differences(describeObject(ours), describeObject(theirs))).toEqual([]);
  });
});

test("a byte-order mark, CRLF and a missing last line break change nothing", () => {
  const clean = readFileSync(join(CASES, "macros.s"), "utf8");
  const saved = "\ufeff" + clean.trimEnd().replaceAll("\n", "\r\n");
  expect(writeObject(assembled(saved))).toEqual(writeObject(assembled(clean)));
});

test(".include and .incbin read files", () => {
  const files = { "defs.s": ".macro one\n.byte 1\n.endm", "data.bin": "abcdef" };
  const { sections } = assembled('.include "defs.s"\none\n.incbin "data.bin", 1, 2\none', files);
  expect([...sections[1].data]).toEqual([1, 98, 99, 1]);
});

test("an empty file is an empty object", () => {
  expect(assembled("").sections.map(({ name }) => name)).toEqual(["", ".text", ".data", ".bss"]);
});
