// Loops over every length, and over every small overlap of their arrays, against unoptimised code.
import { expect, test } from "vitest";
import { build } from "../../src/index.ts";
import { buildAndRun } from "../support/programs.ts";

const ANY_TYPE = [
  "a[i] = b[i] + c[i]",
  "a[i] += k - b[i]",
  "a[i] = b[i] - a[i + 1]",
  "a[i + 1] = a[i] + c[i]",
  "a[i] = b[i], c[i] = -a[i]",
  "a[i] = b[i] > c[i] ? b[i] : c[i]",
  "*a++ = *b++ + k",
  "a[i] = b[i] * k",
];
const INTEGER_TYPE = [
  "a[i] = b[i] ^ (i * 3)",
  "a[i] = (b[i] << 3) | (c[i] >> 2)",
  "a[i] = ~b[i] & i",
  "total += b[i] ^ k",
  "total |= a[i] = b[i] + 1",
  "a[i] = total += b[i]",
];
/** Ways to count, each with a body that fills or adds. */
const LOOPS = [
  "while (n-- > 0)",
  "while (--n > 0)",
  "for (unsigned long left = n; left--; )",
  "for (unsigned left = n; left > 2; left--)",
  "for (int left = n; left >= 0; left -= 2)",
  "for (int i = 3; n >= i; i += 4)",
  "for (__auto_type end = a + n; a != end; )",
  "for (__auto_type end = a + n; a < end; )",
  "for (__auto_type end = a + n - 1; a <= end; )",
].flatMap((head) => [`${head} *a++ = 0`, `${head} *a++ += *b++`]);
LOOPS.push("for (unsigned i = 1; i < (unsigned)n; i++) a[i] -= b[i]");
const INTEGERS = ["signed char", "unsigned short", "int", "unsigned", "long"];

const kernel = (name, type, body) => `
  __attribute__((noinline)) ${type} ${name}(${type} *a, ${type} *b, ${type} *c, ${type} k, int n) {
    ${type} total = 1;
    ${LOOPS.includes(body) ? body : `for (int i = 0; i < n; i++) ${body}`};
    return total;
  }`;

const trial = (name, type) => `{
  unsigned long hash = 0;
  for (int n = 0; n < 70; n += 1 + n / 12) for (int gap = -18; gap < 19; gap++) {
    ${type} data[256];
    for (int i = 0; i < 256; i++) data[i] = (i * 37 % 101) - 50;
    hash += (long)${name}(data + 20, data + 20 + gap, data + 150, 3, n);
    for (int i = 0; i < (int)sizeof data; i++) hash = hash * 31 + ((unsigned char *)data)[i];
  }
  printf("${name} %lx\\n", hash);
}`;

test("vectorised loops compute what they did", () => {
  const cases = [
    ...["signed char", "int"].flatMap((type) => LOOPS.map((body) => [type, body])),
    ...[...INTEGERS, "float", "double"].flatMap((type) => ANY_TYPE.map((body) => [type, body])),
    ...INTEGERS.flatMap((type) => INTEGER_TYPE.map((body) => [type, body])),
  ];
  const source = `int printf(const char *, ...);
    ${cases.map(([type, body], index) => kernel(`f${index}`, type, body)).join("")}
    int main(void) { ${cases.map(([type], index) => trial(`f${index}`, type)).join("")} }`;
  const run = (optimize) =>
    buildAndRun({ inputs: ["a.c"], files: { "a.c": source }, optimize, libc: "system" });
  expect(run(2).split("\n")).toEqual(run(0).split("\n"));
});

test.each([
  ["signed char", "a[i] = b[i] + c[i]", "i8x16"],
  ["float", "a[i] = b[i] * k", "f32x4"],
  ["int", "total += b[i] ^ k", "i32x4"],
  ["int", LOOPS.at(-1), "i32x4"],
  ["int", "a[i + 1] = a[i] + c[i]", null],
  ["float", "total += b[i]", null],
])("%s: %s uses %s", (type, body, vector) => {
  const { output } = build({
    inputs: ["a.c"],
    files: { "a.c": kernel("f", type, body) },
    emit: "ir",
  });
  expect(/[if]\d+x\d+/.exec(new TextDecoder().decode(output))?.[0] ?? null).toBe(vector);
});
