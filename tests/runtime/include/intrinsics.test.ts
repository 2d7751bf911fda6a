// Calls every intrinsic that gcc has for the supported features on the same random and extreme
// inputs, built by Quern with its headers and by gcc with its own, and compares hashes of the results.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeWith, runTool, scratchFolder } from "../../support/oracles.ts";
import { buildAndRun } from "../../support/programs.ts";

/** gcc's headers, each with the feature that it needs, as Linux names it. */
const HEADERS = {
  ...Object.fromEntries(["mm", "xmm", "emm", "pmm", "tmm", "smm"].map((name) => [name, "sse4_2"])),
  ...{ popcnt: "popcnt", ia32: "sse4_2", adx: "adx", wmm: "aes", sha: "sha_ni", vaes: "vaes" },
  ...{ bmi: "bmi1", bmi2: "bmi2", lzcnt: "abm", vpclmulqdq: "vpclmulqdq" },
  ...{ avx: "avx", avx2: "avx2", fma: "fma", f16c: "f16c" },
};
const FLAGS = "avx2 fma f16c aes pclmul sha bmi bmi2 lzcnt adx vaes vpclmulqdq"
  .split(" ")
  .map((feature) => `-m${feature}`);
/** Their results differ from run to run, or are in part undefined; or they need privileges. */
const UNREPEATABLE =
  /rdtsc|rdpmc|eflags|csr|^_MM_|prefetch|monitor|mwait|undefined|cast..128_..256/;
const ABSENT = /_mm512|_mm_\w+_epi128|_mulx_u32/;
/** gcc reports "equal" and "less" for a NaN, against Intel's description and unlike clang. */
const ORDERED_ONLY = /comi/;
/** Which of two NaNs survives depends on the order of the operands, which a compiler may swap. */
const COMMUTATIVE = /_(add|mul|hadd|addsub|dp|fn?m[a-z]+)_[ps][sd]/;
/** How many values an immediate or a lane may have, where that is not 256. */
const LIMITS = [
  [/(extract|insert)[fi]128|_mm_(extract|insert)_epi64/, 2],
  [/_mm_(blend|shuffle|permute)_pd|rnds4|(extract|insert)_(ps|pi16|epi32|epi64)|p(ext|ins)rw/, 4],
  [/(extract|insert)_epi16|cvt(ps_ph|ss_sh)/, 8],
  [/round|_mm_blend_(ps|epi32)|(blend|shuffle|permute)_pd|(extract|insert)_epi8/, 16],
  [/_cmp_|alignr|_s[lr]li_si|_bs[lr]li|__ro[lr]/, 32],
];

const PRELUDE = `
#include <cpuid.h>
#include <stdio.h>
#include <string.h>
#include <x86intrin.h>
static union { __m256i whole; unsigned words[8]; } in[33], memory;
static unsigned long long state = 1, hash;
static unsigned next(void) { return (state = state * 6364136223846793005 + 1442695040888963407) >> 32; }
__attribute__((noinline)) static void mix(const void *data, int size) {
  for (int i = 0; i < size; i++) hash = (hash ^ ((const unsigned char *)data)[i]) * 0x100000001b3;
}
static void check(const char *name, int withoutNans, void call(void)) {
  static const unsigned extremes[] = {0, 1, 7, 33, ~0u, 0x80000000, 0x7f800000, 0x7fff8000, 0x3fc00000};
  hash = 0;
  for (int round = 0; round < 100; round++) {
    for (int i = 0; i < 33 * 8; i++) {
      unsigned word = round % 3 ? next() : extremes[next() % 9];
      if (round % 4 == 1) word = 0x40000000 | (word & 0x81ffffff);
      if (round % 10 == 2) word = i % 2 ? 0 : word % 40;
      in[i / 8].words[i % 8] = withoutNans ? word & ~0x10000000u : word;
    }
    memory = in[32];
    call();
    _mm_mfence();
    mix(&memory, sizeof memory);
  }
  printf("%s %llx\\n", name, hash);
}
#define VALUE(type, n) (*(type *)(char *)&in[n])
#define RESULT(call) { __typeof__(call) result = call; mix(&result, sizeof result); }
`;

/** With optimisation on, gcc's intrinsics are functions even where they take an immediate. */
function prototypes() {
  const cpu = readFileSync("/proc/cpuinfo", "utf8").split(/\s/);
  const text = runTool("gcc", ["-O", "-E", "-xc", "-"], { input: "#include <x86intrin.h>" });
  const definition =
    /extern\s+__inline\s+([\w\s]+?)\s*__attribute__\s*\(\([^()]*\)\)\s*(\w+)\s*\(([^)]*)\)/g;
  return text
    .split(/^# \d+ "/m)
    .filter((part) => cpu.includes(HEADERS[/^[^"]*\/(\w+)intrin\.h"/.exec(part)?.[1]]))
    .flatMap((part) => [...part.matchAll(definition)])
    .map(([, result, name, parameters]) => ({ result, name, parameters: parameters.split(",") }))
    .filter(({ name }) => !UNREPEATABLE.test(name) && !ABSENT.test(name));
}

function argumentFor(name, parameter, index, immediate) {
  const type = parameter.replace(/(?<=[\w*]\s*)\b__\w+\s*$/, "").trim();
  if (type === "void" || type === "") return [];
  if (type.endsWith("*")) return /gather/.test(name) ? "(void *)in" : "(void *)&memory";
  if (/__scale/.test(parameter)) return 4;
  if (/__index/.test(parameter)) return `VALUE(${type}, ${index}) & 63`;
  if (/cmpestr/.test(name) && type === "int") return `in[${index}].words[0] % 20`;
  if (
    /const int|int const/.test(type) ||
    (/_s[lr][la]i_|_ps[lr][la].i|__ro[lr]/.test(name) && index > 0) ||
    (/__(mask|N|imm)\b/i.test(parameter) && type === "int")
  )
    return immediate % (LIMITS.find(([names]) => names.test(name))?.[1] ?? 256);
  return /__bs[fr]/.test(name) ? `VALUE(${type}, 0) | 64` : `VALUE(${type}, ${index})`;
}

function program() {
  const intrinsics = prototypes();
  const functions = intrinsics.map(({ result, name, parameters }) => {
    const calls = [1, 0x0e, 0x4d, 0xb3].map((immediate) => {
      const args = parameters.flatMap((each, index) => argumentFor(name, each, index, immediate));
      return result === "void" ? `${name}(${args});` : `RESULT(${name}(${args}))`;
    });
    return `static void call${name}(void) { ${[...new Set(calls)].join(" ")} }`;
  });
  const rows = intrinsics.map(
    ({ name }) =>
      `{"${name}", ${Number(ORDERED_ONLY.test(name) || COMMUTATIVE.test(name))}, call${name}}`,
  );
  return `${PRELUDE}${functions.join("\n")}
static const struct { const char *name; int withoutNans; void (*call)(void); } rows[] = {${rows}};
int main(void) {
  for (int i = 0; i < ${rows.length}; i++) check(rows[i].name, rows[i].withoutNans, rows[i].call);
  unsigned a, b, c, d;
  _MM_SET_ROUNDING_MODE(_MM_ROUND_UP);
  printf("%x %d\\n", _MM_GET_ROUNDING_MODE(), __get_cpuid(1, &a, &b, &c, &d) && (d & bit_SSE2));
}`;
}

describeWith(["gcc"], "the intrinsics", () => {
  test("give gcc's results at -O0 and -O2", { timeout: 240_000 }, () => {
    const source = program();
    const folder = scratchFolder();
    writeFileSync(join(folder, "all.c"), source);
    runTool("gcc", [...FLAGS, "-w", "-fmax-errors=5", "all.c"], { cwd: folder });
    const expected = runTool(join(folder, "a.out")).split("\n");
    expect(expected.length).toBeGreaterThan(600);
    for (const optimize of [0, 2]) {
      const flags = [...FLAGS, "-Werror=implicit-function-declaration"];
      const actual = buildAndRun({
        inputs: ["all.c"],
        files: { "all.c": source },
        optimize,
        flags,
      }).split("\n");
      expect(actual.filter((line) => !expected.includes(line))).toEqual([]);
      expect(actual).toHaveLength(expected.length);
    }
  });
});
