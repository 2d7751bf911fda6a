import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeWith, runTool } from "../../../support/oracles.ts";
import { messagesOf } from "../checked.ts";

const FILES = [
  ["types.c", "-std=gnu17", "gcc"],
  ["c23.c", "-std=c23", "clang-19"],
];

for (const [name, edition, peer] of FILES) {
  const path = join(import.meta.dirname, name);
  test(`the assertions of ${name} hold`, () => {
    expect(messagesOf(readFileSync(path), [edition, "-w"])).toEqual([]);
  });
  describeWith([peer], name, () => {
    test(`means the same to ${peer}`, () => {
      expect(runTool(peer, ["-fsyntax-only", edition, path])).toBe("");
    });
  });
}

test("C23 lets a tag be defined again with the same contents", () => {
  const twice = "struct P { int x; } a; struct P { int x; } *b = &a;";
  expect(messagesOf(twice, ["-std=c23"])).toEqual([]);
  expect(messagesOf(twice, ["-std=c17"])[0]).toMatch("redefinition of 'struct P'");
  expect(messagesOf("struct P { int x; }; struct P { long x; };", ["-std=c23"])).toEqual([
    "1: error: redefinition of 'struct P' with different contents",
  ]);
});

test.each([
  ["constexpr char c = 300;", "not exactly representable"],
  ["constexpr float f = 0.1;", "not exactly representable"],
  ["constexpr int n;", "needs an initializer"],
  ["int a; constexpr int *p = &a;", "must be null"],
  ["enum E : char { BIG = 300 };", "does not fit"],
  ["int f(void) { return g(); }", "implicit declaration of function 'g'"],
  ["int n = nullptr;", "incompatible types"],
  ["_BitInt(129) wide;", "from 1 to 128 bits"],
])("C23 refuses %s", (source, message) => {
  expect(messagesOf(source, ["-std=c23", "-w"])).toEqual([
    expect.stringMatching(`error: .*${message}`),
  ]);
});

test("C89 takes implicit declarations and `int` in silence", () => {
  const source = "f(a) { return g(a); }";
  expect(messagesOf(source, ["-std=c89"])).toEqual([]);
  expect(messagesOf(source, ["-std=c99"])).toHaveLength(3);
});
