// What lowering promises the optimiser. That programs behave is tested in tests/programs.
import { describe, expect, test } from "vitest";
import { build } from "../../../../src/index.ts";
import { parseModule } from "../../../../src/ir/text/parse.ts";
import { verifyModule } from "../../../../src/ir/verify.ts";

function lowered(source, ...flags) {
  const options = { inputs: ["a.c"], files: { "a.c": source }, emit: "lowered", flags };
  const text = new TextDecoder().decode(build(options).output);
  verifyModule(parseModule(text));
  return text;
}

const linesWith = (text, word) => text.split("\n").filter((line) => line.includes(word));

test.each([
  ["void f(int n, ...) { g(n, __builtin_va_arg_pack()); }", "must be inline"],
  ["static inline void f(int n, ...) { g(__builtin_va_arg_pack()); }", "must be the last"],
  ["static inline void f(int n, ...) { f(n, 1, __builtin_va_arg_pack()); }", "cannot be inlined"],
])("a misused argument pack is refused: %s", (definition, message) => {
  const source = `void g(int, ...); ${definition} void h(void) { f(1, 2); }`;
  expect(() => lowered(source)).toThrow(message);
});

describe("arithmetic", () => {
  test("only signed arithmetic is promised not to wrap, and not under -fwrapv", () => {
    const source = "int f(int a) { return a + 1; }";
    expect(lowered(source)).toContain("!nsw");
    expect(lowered(source, "-fwrapv")).not.toContain("!nsw");
    expect(lowered("unsigned f(unsigned a) { return a + 1; }")).not.toContain("!nsw");
  });

  test("a difference of pointers needs no division", () => {
    expect(lowered("long f(char (*a)[24], char (*b)[24]) { return a - b; }")).not.toContain("div");
  });
});

describe("accesses", () => {
  const isTyped = (source, ...flags) => /!/.test(linesWith(lowered(source, ...flags), "i32 7")[0]);

  test("carry their type, unless strict aliasing is off", () => {
    expect(isTyped("void f(int *p) { *p = 7; }")).toBe(true);
    expect(isTyped("void f(int *p) { *p = 7; }", "-fno-strict-aliasing")).toBe(false);
  });

  test.each([
    "union U { int a[2]; float b; }; void f(union U *p, int i) { p->a[i] = 7; }",
    "struct S { union { struct { int a; } s; float b; }; }; void f(struct S *p) { p->s.a = 7; }",
    "typedef int __attribute__((may_alias)) T; void f(T *p) { *p = 7; }",
    "float g; void f(void) { *(int *)&g = 7; }",
  ])("may alias anything in %s", (source) => {
    expect(isTyped(source)).toBe(false);
  });
});

describe("variables", () => {
  test("are forgotten where a loop starts their life without a value", () => {
    const count = (body) => linesWith(lowered(`void g(int *); void f(void) {${body}}`), "forget");
    expect(count("for (;;) { int a; g(&a); }")).toHaveLength(1);
    expect(count("again: { int a; g(&a); } goto again;")).toHaveLength(1);
    expect(count("for (;;) { int a = 0; g(&a); }")).toHaveLength(0);
    expect(count("int a; g(&a);")).toHaveLength(0);
  });

  test("of sibling blocks have scopes that lie apart, within their parent's", () => {
    const { body } = parseModule(
      lowered("void f(void) { { int a = 1; } int b = 2; { int c = 3; } }"),
    ).find("f");
    const [a, b, c] = body.slots;
    expect(a.scopeEnd).toBeLessThan(c.scopeStart);
    expect(b.scopeStart).toBeLessThanOrEqual(a.scopeStart);
    expect(b.scopeEnd).toBeGreaterThanOrEqual(c.scopeEnd);
  });
});

describe("control flow", () => {
  test("follows __builtin_expect through negations", () => {
    const source = (test) => `void g(void); void f(int a) { if (${test}) g(); }`;
    expect(lowered(source("__builtin_expect(a, 0)"))).toContain("!unlikely");
    expect(lowered(source("__builtin_expect(!!(a > 1), 1)"))).toContain("!likely");
  });

  test("ends at a call that does not return", () => {
    const text = lowered("_Noreturn void die(void); void g(void); void f(void) { die(); g(); }");
    expect(linesWith(text, "call ")).toHaveLength(1);
    expect(text).toContain("unreachable");
  });

  test("leaves out what only dead code mentions", () => {
    const module = parseModule(lowered("static void g(void) {} void f(void) { if (0) g(); }"));
    expect(module.find("g")?.body ?? null).toBeNull();
  });

  test.each([
    ["a sum", (count) => `return a${" + a".repeat(count)};`],
    ["&&", (count) => `return a${" && a".repeat(count)};`],
    ["?:", (count) => `return ${"a ? 1 : ".repeat(count)} 0;`],
    ["else if", (count) => `${"if (a) a++; else ".repeat(count)} a--; return a;`],
  ])("takes a long chain of %s", (_, body) => {
    expect(linesWith(lowered(`int f(int a) { ${body(20000)} }`), "load").length).toBeGreaterThan(
      19999,
    );
  });
});

describe("library functions", () => {
  const copy = (name) => `#include <string.h>\nvoid f(void *a, void *b) { ${name}(a, b, 8); }`;

  test("are expanded unless the flags forbid it", () => {
    expect(lowered(copy("memcpy"))).not.toContain("call ");
    expect(lowered(copy("memcpy"), "-fno-builtin")).toContain("call ");
    expect(lowered(copy("memcpy"), "-fno-builtin-memcpy")).toContain("call ");
    expect(lowered(copy("__builtin_memcpy"), "-fno-builtin")).not.toContain("call ");
  });

  test("are left alone where the program has its own", () => {
    const source = "static double sqrt(double a) { return a; } double f(void) { return sqrt(4); }";
    expect(lowered(source)).not.toContain("fsqrt");
  });

  test("floor of a float is floorf, except within floorf", () => {
    const source = (name) => `double floor(double); float ${name}(float a) { return floor(a); }`;
    expect(lowered(source("f"))).toContain("call @floorf ");
    expect(lowered(source("floorf"))).toContain("call @floor ");
  });

  test("sqrt calls the library only to set errno", () => {
    const source = "double sqrt(double); double f(double a) { return sqrt(a); }";
    expect(lowered(source)).toMatch(/fsqrt.*!unlikely.*call /s);
    expect(lowered(source, "-fno-math-errno")).not.toContain("call ");
  });
});
