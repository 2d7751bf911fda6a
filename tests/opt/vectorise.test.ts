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
  "if (n & 1) a[i] = b[i] + k; else if (n & 2) c[i] = b[i]; else a[i] -= c[i]",
  "a[i] = b[i] < 0 ? -b[i] : b[i] >= k ? c[i] : k",
];
const INTEGER_TYPE = [
  "a[i] = b[i] ^ (i * 3)",
  "a[i] = (b[i] << 3) | (c[i] >> 2)",
  "a[i] = ~b[i] & i",
  "total += b[i] ^ k",
  "total |= a[i] = b[i] + 1",
  "a[i] = total += b[i]",
  "total = total > b[i] ? total : b[i]",
  "total &= b[i] | 48",
  "if (c[i] <= total) total = c[i]",
  "if (b[i] > k) total -= i",
  "total += b[i] == c[i] + 3",
  "total += total ^ b[i]",
  "a[i] = b[i] >> k",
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

function expectSameAtEachLevel(source, flags = []) {
  const run = (optimize, ...more) =>
    buildAndRun({
      inputs: ["a.c"],
      files: { "a.c": source },
      optimize,
      libc: "system",
      flags: [...flags, ...more],
    }).split("\n");
  const expected = run(0);
  expect(run(2)).toEqual(expected);
  expect(run(2, "-march=native")).toEqual(expected);
}

test("vectorised loops compute what they did", () => {
  const cases = [
    ...["signed char", "int"].flatMap((type) => LOOPS.map((body) => [type, body])),
    ...[...INTEGERS, "float", "double"].flatMap((type) => ANY_TYPE.map((body) => [type, body])),
    ...INTEGERS.flatMap((type) => INTEGER_TYPE.map((body) => [type, body])),
  ];
  const source = `int printf(const char *, ...);
    ${cases.map(([type, body], index) => kernel(`f${index}`, type, body)).join("")}
    int main(void) { ${cases.map(([type], index) => trial(`f${index}`, type)).join("")} }`;
  expectSameAtEachLevel(source);
});

const MIXED_BODIES = [
  "a[i] = b[i] + c[i]",
  "a[i] = (b[i] * c[i] + 64) >> 7",
  "a[i] = (b[i] + c[i] + 1u) >> 1",
  "a[i] = b[i] - c[i] > 127 ? 127 : b[i] - c[i] < -9 ? -9 : b[i] - c[i]",
  "a[i] += (b[i] < c[i]) << 4",
  "total += b[i] * c[i]",
  "total += b[i] > c[i] ? b[i] - c[i] : c[i] - b[i]",
  "wide += b[i] ^ a[i]",
  "a[i] = (float)(b[i] & 63) * 1.5f",
  "a[i] = (b[i] & 7) * (c[i] & 15)",
];
const MIXED_TYPES = [
  ["unsigned char", "unsigned char"],
  ["unsigned char", "short"],
  ["short", "signed char"],
  ["int", "unsigned short"],
  ["unsigned short", "int"],
  ["long", "short"],
  ["signed char", "unsigned"],
];

test("loops over elements of several sizes compute what they did", () => {
  const kernels = MIXED_TYPES.flatMap(([to, from]) =>
    MIXED_BODIES.map(
      (body) => `(void *out, void *in, int n) {
        ${to} *a = out; ${from} *b = in, *c = b + 70; int total = 1; long wide = 2;
        for (int i = 0; i < n; i++) ${body};
        return total + wide;
      }`,
    ),
  );
  const source = `int printf(const char *, ...);
    ${kernels.map((text, index) => `static long f${index}${text}`).join("\n")}
    long (*kernels[])(void *, void *, int) = {${kernels.map((_, index) => `f${index}`)}};
    int main(void) {
      for (int k = 0; k < ${kernels.length}; k++) {
        unsigned long hash = 0, noise = 1, data[300];
        for (int n = 0; n < 70; n += 1 + n / 12) for (int gap = -20; gap < 120; gap += 1 + gap * gap / 99) {
          for (int i = 0; i < 300; i++) data[i] = noise = noise * 6364136223846793005 + 1;
          hash += kernels[k](data + 30 + gap, data + 30, n);
          for (int i = 0; i < 300; i++) hash = hash * 31 + data[i];
        }
        printf("f%d %lx\\n", k, hash);
      }
    }`;
  expectSameAtEachLevel(source, ["-fwrapv", "-fno-strict-aliasing"]);
});

test("neighbouring stores become one only where nothing sees the difference", () => {
  const bodies = [
    "a[0] = b[0] + c[0], a[1] = b[1] + c[1], a[2] = b[2] + c[2], a[3] = b[3] + c[3]",
    "T w = b[0] * k, x = b[1] * k, y = b[2] * k, z = b[3] * k; a[0] = w, a[1] = x, a[2] = y, a[3] = z",
    "a[3] += 1, a[2] += 2, a[1] += 3, a[0] += 4",
    "a[0] -= k, a[1] -= k, *b = 9, a[2] -= k, a[3] -= k",
    "T w = b[0] - 1, x = b[1] - 1; *c = 5; T y = b[2] - 1, z = b[3] - 1; a[0] = w, a[1] = x, a[2] = y, a[3] = z",
    "a[1] = a[0] + k, a[2] = a[1] + k, a[3] = a[2] + k, a[4] = a[3] + k",
  ];
  const functions = ["int", "float", "double"].flatMap((type) =>
    bodies.map((body) => [type, body.replaceAll("T ", `${type} `)]),
  );
  const source = `int printf(const char *, ...);
    ${functions.map(([type, body], index) => `__attribute__((noinline)) void f${index}(${type} *a, ${type} *b, ${type} *c, ${type} k) { ${body}; }`).join("\n")}
    int main(void) { for (int gap = -5; gap < 6; gap++) {
      ${functions.map(([type], index) => `{ ${type} d[16]; for (int i = 0; i < 16; i++) d[i] = i * i; f${index}(d + 5, d + 5 + gap, d + 6, 3); for (int i = 0; i < 16; i++) printf("%g ", (double)d[i]); printf("\\n"); }`).join("\n")}
    } }`;
  expectSameAtEachLevel(source);
  const { output } = build({ inputs: ["a.c"], files: { "a.c": source }, emit: "ir" });
  expect(new TextDecoder().decode(output)).toContain("f32x4 = fmul");
});

test.each([
  ["int", "total = total > b[i] ? total : b[i]", "i32x4"],
  ["signed char", "a[i] = b[i] + c[i]", "i8x16"],
  ["float", "a[i] = b[i] * k", "f32x4"],
  ["int", "total += b[i] ^ k", "i32x4"],
  ["int", LOOPS.at(-1), "i32x4"],
  ["int", "if (k) a[i] = b[i] + 1; else c[i] = -b[i]", "i32x4"],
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

test.each([
  ["", false],
  ["-march=x86-64-v2", false],
  ["-march=x86-64-v3", true],
  ["-march=znver2", true],
  ["-march=alderlake", true],
  ["-march=sandybridge", false],
  ["-mavx", false],
  ["-mavx2", true],
  ["-mno-avx -march=haswell", false],
  ["-mno-avx -mavx2", true],
  ["-march=haswell -march=x86-64", false],
])("with '%s', using AVX2 is %s", (flags, isUsed) => {
  const { output } = build({
    inputs: ["a.c"],
    files: { "a.c": kernel("f", "int", "a[i] = b[i] * k") },
    emit: "asm",
    flags: flags.split(" ").filter(Boolean),
  });
  const text = new TextDecoder().decode(output);
  expect([/vpmulld.*ymm/.test(text), /vzeroupper/.test(text)]).toEqual([isUsed, isUsed]);
});

test("bits are counted alike with and without AVX2's processors", () => {
  const source = `int printf(const char *, ...);
    int main(int count, char **words) {
      for (long long x = -count; x > -1ll << 61; x = x * 3 - 1)
        printf("%d %d %d\\n", __builtin_popcountll(x), __builtin_popcount(x), __builtin_popcount((unsigned char)x));
    }`;
  expectSameAtEachLevel(source);
});
