import { expect, test } from "vitest";
import { WASM } from "../../bench/targets.ts";
import { readDirectives } from "./directives.ts";

test.each([
  ['{ dg-options { "-fwrapv" } }', ["-fwrapv"]],
  ['{ dg-additional-options "-b -c" }\n{ dg-options "-a" }', ["-a", "-b", "-c"]],
  ['{ dg-options "-a" { target { i?86-*-* x86_64-*-* } } }', ["-a"]],
  ['{ dg-options "-a" { target { { i?86-*-* x86_64-*-* } && ia32 } } }', []],
  ['{ dg-additional-options "-a" { target { ! signal } } }', []],
])("finds the flags in %s", (source, flags) => {
  expect(readDirectives(`/* ${source} */`)).toEqual({ flags, applies: true });
});

test.each([
  ['{ dg-skip-if "" { ! { i?86-*-* x86_64-*-* } } }', true],
  ['{ dg-skip-if "" { *-*-linux* } }', false],
  ["{ dg-require-effective-target ia32 }", false],
])("decides whether %s applies", (source, applies) => {
  expect(readDirectives(source).applies).toBe(applies);
});

test("selects by the target's triple and by what it lacks", () => {
  const forX86 = '{ dg-options "-mpc64" { target { i?86-*-* x86_64-*-* } } }';
  expect(readDirectives(forX86, WASM)).toEqual({ flags: [], applies: true });
  expect(readDirectives("{ dg-require-effective-target mmap }", WASM).applies).toBe(false);
});
