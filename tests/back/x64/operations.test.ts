// Every operator on every scalar and vector type, and every conversion, against gcc's results.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeWith, runTool, scratchFolder } from "../../support/oracles.ts";
import { buildAndRun } from "../../support/programs.ts";

const INTEGERS = ["char", "short", "int", "long"].flatMap((name) => [
  `signed ${name}`,
  `unsigned ${name}`,
]);
const FLOATS = ["float", "double"];
const COMPARISONS = ["a == b", "a != b", "a < b", "a <= b", "a > b", "a >= b"];
const ARITHMETIC = ["a + b", "a - b", "a * b", "-a", "a / ((b == 0) * 3 + 7)", ...COMPARISONS];
const BITWISE = [
  "a & b",
  "a | b",
  "a ^ b",
  "~a",
  "a << 3",
  "a >> 5",
  "a >> (b & 7)",
  "a % ((b & 15) + 1)",
];
const CHOICES = COMPARISONS.map((comparison) => `${comparison} ? a : b + 1`);

const PRELUDE = `
#include <stdio.h>
#include <string.h>
static const long numbers[] = {0, 1, -1, 2, 127, -128, 255, 32767, -32768, 0x7fffffff, -0x80000000L,
  0xffffffffL, 0x123456789abcdefL, -0x7fffffffffffffffL, 77, -9};
static unsigned long mix(unsigned long hash, const void *bytes, int size) {
  for (int i = 0; i < size; i++) hash = hash * 31 + ((const unsigned char *)bytes)[i];
  return hash;
}
#define CASE(name, T, lane, size, expression) \\
  static __attribute__((noinline)) unsigned long name##_once(T a, T b, unsigned long hash) { \\
    __auto_type result = expression; \\
    return mix(hash, &result, sizeof result == 16 && size == 1 ? 10 : sizeof result); \\
  } \\
  static void name(void) { \\
    unsigned long hash = 0; \\
    for (int i = 0; i < 256; i++) { \\
      lane left[size], right[size]; \\
      for (int k = 0; k < size; k++) left[k] = numbers[(i + k) % 16], right[k] = numbers[(i / 16 + 3 * k) % 16]; \\
      T a, b; \\
      memcpy(&a, left, sizeof a); \\
      memcpy(&b, right, sizeof b); \\
      hash = name##_once(a, b, hash); \\
    } \\
    printf("%s: %s: %lx\\n", #T, #expression, hash); \\
  }
`;

function program() {
  const lines = [PRELUDE];
  const names = [];
  const add = (type, lane, size, expression) => {
    names.push(`case${names.length}`);
    lines.push(`CASE(${names.at(-1)}, ${type}, ${lane}, ${size}, (${expression}))`);
  };
  for (const lane of [...INTEGERS, ...FLOATS, "long double"]) {
    const isInteger = INTEGERS.includes(lane);
    const operations = isInteger ? [...ARITHMETIC, ...BITWISE] : ARITHMETIC;
    for (const expression of [...operations, ...CHOICES])
      add(lane, lane, 1, `(${lane})(${expression})`);
    for (const float of [...FLOATS, "long double"]) add(lane, lane, 1, `(${float})a`);
    // Only a value that fits has a defined conversion to an integer.
    for (const integer of INTEGERS)
      add(lane, lane, 1, `(${integer})(a > 0 && a < 127 ? a * 0.75 : 1)`);
    if (!isInteger) add(lane, lane, 1, "(unsigned long)(a < 0 ? -a * 1.5 : a)");
    if (lane === "long double") continue;
    const vector = `${lane.replace(" ", "_")}_vector`;
    const size = `(16 / (int)sizeof(${lane}))`;
    lines.push(`typedef ${lane} ${vector} __attribute__((vector_size(16)));`);
    for (const expression of operations.filter((text) => !text.includes("/")))
      add(vector, lane, size, expression);
    add(vector, lane, size, `a[1] = b[0], a[${size} - 1] = b[1], a`);
    add(vector, lane, size, "a + b[1]");
  }
  return `${lines.join("\n")}\nint main(void) {\n${names.map((name) => `${name}();`).join("\n")}\n}\n`;
}

describeWith(["gcc"], "operations", () => {
  test("give gcc's results", () => {
    const folder = scratchFolder();
    const source = join(folder, "operations.c");
    writeFileSync(source, program());
    runTool("gcc", ["-w", "-fwrapv", source, "-o", join(folder, "oracle")]);
    const expected = runTool(join(folder, "oracle"));
    for (const optimize of [0, 2]) {
      const options = { inputs: [source], optimize, libc: "system", flags: ["-w", "-fwrapv"] };
      expect(buildAndRun(options).split("\n")).toEqual(expected.split("\n"));
    }
  });
});
