import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Random } from "../../../suites/abi/random.ts";
import { describeWith, runTool, scratchFolder } from "../../../support/oracles.ts";
import { imagesOf, treeOf } from "../checked.ts";
import { randomConstants, randomRecords } from "./random-data.ts";

const COUNT = 400;

function imagesFromGcc(source) {
  const shows = Array.from(
    { length: COUNT },
    (_, index) => `show("v${index}", &v${index}, sizeof v${index});`,
  );
  const folder = scratchFolder();
  writeFileSync(
    join(folder, "main.c"),
    `${source}
    static void show(const char *name, const void *object, unsigned long size) {
      __builtin_printf("%s ", name);
      for (const unsigned char *byte = object; size--; byte++) __builtin_printf("%02x", *byte);
      __builtin_printf("\\n");
    }
    int main(void) { ${shows.join("\n")} }`,
  );
  runTool("gcc", ["-w", "main.c"], { cwd: folder });
  const lines = runTool(join(folder, "a.out")).trim().split("\n");
  return Object.fromEntries(lines.map((line) => line.split(" ")));
}

function expectSameAsGcc(source) {
  const ours = imagesOf(source);
  const lines = source.split("\n");
  for (const [name, bytes] of Object.entries(imagesFromGcc(source))) {
    const line = lines.findIndex((text) => text.includes(` ${name} = `));
    expect(ours[name], lines.slice(Math.max(line - 2, 0), line + 1).join("\n")).toBe(bytes);
  }
}

describeWith(["gcc"], "static objects have gcc's bytes", () => {
  test.each([1, 2, 3])("constant expressions, seed %i", (seed) => {
    expectSameAsGcc(randomConstants(new Random(seed), COUNT));
  });

  test.each([1, 2, 3])("record layouts and designators, seed %i", (seed) => {
    expectSameAsGcc(randomRecords(new Random(seed), COUNT));
  });
});

test.each([
  ["int a[4]; int *v = &a[3] - 1;", "Address at 0: a + 8"],
  ["struct { int x, y; } s; int *v = &s.y;", "Address at 0: s + 4"],
  ["int f(void); long v = (long)f;", "Address at 0: f + 0"],
  ["int a; static int *const p = &a; int *v[] = { 0, p };", "Address at 8: a + 0"],
  ["void f(void) { static int v = &&b - &&a; a: b: v++; }", "Address at 0: b - a + 0"],
  ["struct { int n; short a[]; } v = { 1, { 2, 3 } };", "Bytes 01 00 00 00 02 00 03 00"],
  ['unsigned short v[] = u"é😀";', "Bytes e9 00 3d d8 00 de"],
  ['char v = "abc"[1];', "Bytes 62"],
  ['char v = __builtin_strlen("four");', "Bytes 04"],
  ["_Complex char v = (1 + 2i) * (3 + 4i);", "Bytes fb 0a"],
  ["char v[] = { __builtin_isinf(-1e999), __builtin_isinf_sign(-1e999) };", "Bytes 01 ff"],
  ["float v = 1.0f / 0;", "Bytes 00 00 80 7f"],
  ["char v[1 << 30] = { 1 };", "Zeros 1073741823"],
])("evaluates %s", (source, line) => {
  expect(treeOf(source)).toContain(line);
});

test("a later designator takes back an address", () => {
  expect(treeOf("int a; int *v[] = { &a, [0] = 0 };")).not.toContain("Address");
});

test("__builtin_constant_p is left to the optimiser, unless a constant is needed now", () => {
  const source = `int f(int x, int *p) {
    static char v = __builtin_constant_p(x) ? 1 : 2;
    return __builtin_constant_p(x + 1) + __builtin_constant_p(x++) + __builtin_constant_p(*p) + v;
  }`;
  const tree = treeOf(source);
  expect(tree.match(/IsConstant/g)).toHaveLength(1);
  expect(tree).toContain("Bytes 02");
});
