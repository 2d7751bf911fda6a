// Calls every intrinsic that the headers define on the same random and extreme inputs, built by
// Quern with its headers and by gcc with its own, and compares a hash of the results for each.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeWith, runTool, scratchFolder } from "../../support/oracles.ts";
import { buildAndRun } from "../../support/programs.ts";

const INCLUDE = join(import.meta.dirname, "../../../runtime/include");
/** Their results differ from run to run. */
const UNREPEATABLE = /rdtsc|rdrand|rdseed|_mm_malloc|_mm_free|csr|prefetch/;
/** gcc reports "equal" and "less" for a NaN, against Intel's description and unlike clang. */
const ORDERED_ONLY = /comi/;
/** Which of two NaNs survives depends on the order of the operands, which a compiler may swap. */
const COMMUTATIVE = /_(add|mul|hadd|addsub|dp)_[ps][sd]/;
const FEATURES = ["sse4.2", "aes", "pclmul", "sha", "bmi", "bmi2", "lzcnt", "popcnt", "xsave"];
/** The features that not every machine has, by the name that Linux gives them. */
const OPTIONAL = { sha_ni: /sha/, bmi2: /bzhi|pdep|pext|bextr|[lt]zcnt|mulx|andn_|bls/ };

const PRELUDE = `
#include <cpuid.h>
#include <stdio.h>
#include <string.h>
#include <x86intrin.h>
static union { __m128i whole; float floats[4]; double doubles[2]; unsigned words[4]; } in[16], memory;
static unsigned long long state = 1, hash;
static unsigned next(void) { return (state = state * 6364136223846793005 + 1442695040888963407) >> 32; }
static void fill(int round, int withoutNans) {
  static const unsigned extremes[] = {0, 1, 7, 33, ~0u, 0x80000000, 0x7f800000, 0x7fff8000, 0x3fc00000};
  for (int i = 0; i < 64; i++) {
    unsigned word = round % 3 ? next() : extremes[next() % 9];
    if (round % 4 == 1) word = 0x40000000 | (word & 0x81ffffff);
    in[i / 4].words[i % 4] = withoutNans ? word & ~0x10000000u : word;
  }
  memory = in[15];
}
static void mix(const void *data, int size) {
  for (int i = 0; i < size; i++) hash = (hash ^ ((const unsigned char *)data)[i]) * 0x100000001b3;
}
#define VALUE(type, n) (*(type *)memcpy(&(type){0}, &in[n], sizeof(type)))
#define RESULT(call) { __typeof__(call) result = call; mix(&result, sizeof result); }
#define CHECK(name, withoutNans, ...) static void check##name(void) { \\
  hash = 0; \\
  for (int round = 0; round < 200; round++) { fill(round, withoutNans); __VA_ARGS__; mix(&memory, 16); } \\
  printf("%s %llx\\n", #name, hash); }
`;

function functionCalls(headers) {
  const definitions = /\)\) ([\w ]+?) (\w+)\(([^)]*)\) \{/g;
  return [...headers.matchAll(definitions)].map(([, result, name, parameters]) => {
    const args = parameters.split(",").flatMap((parameter, index) => {
      const type = parameter.replace(/__\w+$/, "").trim();
      if (type === "void") return [];
      if (type.endsWith("*")) return "(void *)&memory";
      if (/__lane$/.test(parameter)) return "1";
      if (/__index$/.test(parameter)) return "0";
      return /__count$/.test(parameter)
        ? `(in[${index}].words[0] % 70)`
        : `VALUE(${type}, ${index})`;
    });
    const call = `${name}(${args})`;
    return [name, result === "void" ? `${call}; _mm_mfence()` : `RESULT(${call})`];
  });
}

function macroCalls(headers) {
  return [...headers.matchAll(/#define (_mm_\w+)\(([^)]*)\)/g)].map(([, name, parameters]) => {
    const type = /_[ps]s$/.test(name) ? "__m128" : /_[ps]d$/.test(name) ? "__m128d" : "__m128i";
    const limit = /(blend|shuffle)_pd|rnds4|extract/.test(name)
      ? 4
      : /round|blend_ps/.test(name)
        ? 16
        : 256;
    const calls = [0, 1, 0x0e, 0x4d, 0xb3].map((immediate) => {
      const args = parameters.split(",").map((parameter, index) => {
        if (/imm|lane/.test(parameter)) return immediate % limit;
        return /length/.test(parameter) ? `in[${index}].words[0] % 20` : `VALUE(${type}, ${index})`;
      });
      return `RESULT(${name}(${args}))`;
    });
    return [name, calls.join(" ")];
  });
}

function program() {
  const flags = ["-E", "-P", "-dD", "-ffreestanding", "-nostdinc", `-I${INCLUDE}`];
  const headers = runTool("gcc", [...flags, join(INCLUDE, "x86intrin.h")]);
  const cpu = readFileSync("/proc/cpuinfo", "utf8");
  const isRunnable = (name) =>
    Object.entries(OPTIONAL).every(([flag, names]) => cpu.includes(flag) || !names.test(name));
  const calls = [...functionCalls(headers.replace(/^#.*/gm, "")), ...macroCalls(headers)].filter(
    ([name]) => !UNREPEATABLE.test(name) && isRunnable(name),
  );
  const checks = calls.map(
    ([name, body]) =>
      `CHECK(${name}, ${Number(ORDERED_ONLY.test(name) || COMMUTATIVE.test(name))}, ${body})`,
  );
  return `${PRELUDE}${checks.join("\n")}
int main(void) {
  ${calls.map(([name]) => `check${name}();`).join("\n")}
  unsigned a, b, c, d;
  _MM_SET_ROUNDING_MODE(_MM_ROUND_UP);
  printf("%x %d\\n", _MM_GET_ROUNDING_MODE(), __get_cpuid(1, &a, &b, &c, &d) && (d & bit_SSE2));
}`;
}

describeWith(["gcc"], "the intrinsics give gcc's results", () => {
  test.each([0, 2])("at -O%i", { timeout: 120_000 }, (optimize) => {
    const source = program();
    const folder = scratchFolder();
    writeFileSync(join(folder, "all.c"), source);
    runTool("gcc", [...FEATURES.map((feature) => `-m${feature}`), "-w", "all.c"], { cwd: folder });
    const expected = runTool(join(folder, "a.out")).split("\n");
    expect(expected.length).toBeGreaterThan(400);
    const actual = buildAndRun({ inputs: ["all.c"], files: { "all.c": source }, optimize });
    expect(actual.split("\n").filter((line) => !expected.includes(line))).toEqual([]);
    expect(actual.split("\n")).toHaveLength(expected.length);
  });
});
