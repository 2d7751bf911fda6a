// Calls every intrinsic of <arm_neon.h> on the same random data under Quern and under clang.
import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { emulated } from "../../support/emulated.ts";
import { describeWith } from "../../support/oracles.ts";
import { project } from "../../support/quern.ts";

const { qemu, prefix, target } = emulated("aarch64");
const CLANG = [
  "--target=aarch64-linux-gnu",
  "-fuse-ld=lld",
  "-ffp-contract=off",
  "-march=armv8-a+aes",
];

const PRELUDE = `#include <arm_neon.h>
#include <stdio.h>
#include <string.h>
static unsigned seed = 1;
static _Alignas(16) unsigned char memory[64];
static void *volatile pointer = memory;
/* Small and extreme bytes are common, so that counts and indexes are often in range. */
__attribute__((noinline)) static void fill(void *place, size_t size, int floatSize) {
  for (size_t i = 0; i < size; i += floatSize ? floatSize : 1) {
    int random = (seed = seed * 1103515245 + 12345) >> 12;
    char *at = (char *)place + i;
    if (floatSize == 4) *(float *)at = (random % 4000 + 1) / 8.0f;
    else if (floatSize == 8) *(double *)at = (random % 4000 + 1) / 8.0;
    else *at = random & 256 ? random : random % 40 - 4;
  }
}
__attribute__((noinline)) static void show(const char *name, const void *place, size_t size) {
  printf("%s ", name);
  for (size_t i = 0; i < size; i++) printf("%02x", ((const unsigned char *)place)[i]);
  puts("");
}
`;

function intrinsicsOf(text) {
  const definitions = text.matchAll(/__unused__\)\)\s*(\w+)\s+(v\w+)\s*\(([^)]*)\)/g);
  return Array.from(definitions, ([, result, name, list]) => ({
    result,
    name,
    types: list.split(",").map((parameter) => parameter.replace(/__\w+\s*$/, "").trim()),
  }));
}

/** The constants that the test passes for a lane or a count. */
function constantsFor(name) {
  const width = Number(/(\d+)$/.exec(name)?.[1]);
  if (name.startsWith("vext")) return [0, 1];
  if (name.includes("lane")) return width === 64 ? [0] : [0, 1];
  if (/shr|sra|sri/.test(name)) return [3, /n_(high_)?n_/.test(name) ? width / 2 : width];
  return [0, 5];
}

function checkOf({ result, name, types }) {
  const fills = types.map((type, index) => {
    if (type === "int" || type.includes("*")) return "";
    const floatSize = Number(/^float(\d+)/.exec(type)?.[1] ?? 0) / 8;
    return `${type} a${index}; fill(&a${index}, sizeof a${index}, ${floatSize});`;
  });
  const calls = (types.includes("int") ? constantsFor(name) : [0]).map((constant) => {
    const argumentFor = (type, index) =>
      type === "int" ? constant : type.includes("*") ? "pointer" : `a${index}`;
    const call = `${name}(${types.map(argumentFor)})`;
    return result === "void"
      ? `${call}; show("${name}", memory, 64);`
      : `{ ${result} r = ${call}; show("${name}", &r, sizeof r); }`;
  });
  return `static void check_${name}(void) { fill(memory, 64, 0); ${fills.join("")} ${calls.join("")} }\n`;
}

describeWith([qemu, "clang-19", "ld.lld-19"], "<arm_neon.h>", () => {
  test("every intrinsic that clang also has gives what clang's does", () => {
    const { quern, run, path } = project({ "all.c": "#include <arm_neon.h>\n" });
    const theirs = run("clang-19", [...CLANG, "-E", "-dD", "all.c"], { maxBuffer: 1 << 26 }).stdout;
    const known = new Set(theirs.match(/\bv\w+(?=\()/g));
    const ours = quern(`cc ${target} -E -dD all.c`, { maxBuffer: 1 << 26 }).stdout;
    const extractions = Array.from(
      ours.matchAll(/#define (vext\w+)\(.*?\) __NEON_EXTRACT\((\w+)/g),
      ([, name, type]) => ({ name, result: type, types: [type, type, "int"] }),
    );
    const intrinsics = [...intrinsicsOf(ours), ...extractions].filter(({ name }) =>
      known.has(name),
    );
    const table = `void (*checks[])(void) = {${intrinsics.map(({ name }) => `check_${name}`)}};`;
    const main = `int main(void) { for (int i = 0; i < 4 * ${intrinsics.length}; i++) checks[i / 4](); }`;
    writeFileSync(path("all.c"), PRELUDE + intrinsics.map(checkOf).join("") + table + main);

    expect(intrinsics.length).toBeGreaterThan(2000);
    expect(run("clang-19", [...CLANG, "-w", "all.c", "-o", "theirs"]).stderr).toBe("");
    expect(quern(`cc ${target} -O2 -Wall --verify all.c -o ours`).stderr).toBe("");
    const linesOf = (name) =>
      run(qemu, [...prefix, name], { maxBuffer: 1 << 26 }).stdout.split("\n");
    const [expected, actual] = [linesOf("theirs"), linesOf("ours")];
    const wrong = expected.filter((line, index) => line !== actual[index]);
    expect(expected.length).toBeGreaterThan(4 * intrinsics.length);
    expect([...new Set(wrong.map((line) => line.split(" ")[0]))]).toEqual([]);
  });
});
