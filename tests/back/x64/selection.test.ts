import { expect, test } from "vitest";
import { BuildError, build } from "../../../src/index.ts";

function instructionsOf(source, flags = []) {
  const { output } = build({ inputs: ["a.c"], files: { "a.c": source }, emit: "asm", flags });
  const lines = new TextDecoder().decode(output).split("\n");
  return lines
    .filter((line) => /^\t[^.]/.test(line))
    .map((line) => line.trim().replace("{disp32} ", "").replace("\t", " "))
    .join("; ");
}

test.each([
  ["int f(int *p, long i) { return p[i + 2]; }", "movl 8(%rdi,%rsi,4), %eax; ret"],
  ["void f(int *p) { p[1] += 5; }", "addl $5, 4(%rdi); ret"],
  ["void f(char *p) { *p |= 4; }", "orb $4, (%rdi); ret"],
  ["long f(short *p) { return *p; }", "movswq (%rdi), %rax; ret"],
  ["unsigned long f(unsigned a, unsigned b) { return a + b; }", "leal (%rdi,%rsi,1), %eax; ret"],
  ["int f(int a) { return a * 9; }", "leal (%rdi,%rdi,8), %eax; ret"],
  [
    "int f(int *p) { return (*p & 0x400) != 0; }",
    "xorl %eax, %eax; testb $4, 1(%rdi); setne %al; ret",
  ],
  ["double f(double a, double b) { return a < b ? a : b; }", "minsd %xmm1, %xmm0; ret"],
  [
    "static void g(char *p) { __builtin_prefetch(p); } void f(char *p) { g(p); }",
    "prefetcht0 (%rdi); ret",
  ],
  ["int g(void); int f(void) { return g(); }", "jmp g@PLT"],
  ["struct s { int a, b; }; void f(struct s *p) { p->a = p->b = 0; }", "movq $0, (%rdi); ret"],
  ["static int x; void f(int *p) { x = 1; *p = x; }", "movl $1, x(%rip); movl $1, (%rdi); ret"],
  [
    "__int128 f(__int128 a, __int128 b) { return a - b; }",
    "movq %rdi, %rax; subq %rdx, %rax; sbbq %rcx, %rsi; movq %rsi, %rdx; ret",
  ],
  [
    "double f(double a, double b, double c, double d) { return a <= b ? c : d; }",
    "cmpsd $2, %xmm1, %xmm0; andps %xmm0, %xmm2; andnps %xmm3, %xmm0; orps %xmm2, %xmm0; ret",
  ],
  [
    'int f(int *p, int x) { *p = 1; asm volatile("" : "+r"(x)); return *p; }',
    "movl $1, (%rdi); movl $1, %eax; ret",
  ],
  [
    'int f(int *p) { *p = 1; asm volatile("" ::: "memory"); return *p; }',
    "movl $1, (%rdi); movl (%rdi), %eax; ret",
  ],
])("%s", (source, expected) => {
  expect(instructionsOf(source)).toBe(expected);
});

test.each([
  ["void f(int *p) { ++*p; }", "incl (%rdi); ret"],
  ["long f(void) { return -1; }", "orq $-1, %rax; ret"],
  ["void f(long *p) { *p = 0; }", "xorl %eax, %eax; movq %rax, (%rdi); ret"],
])("for size, %s", (source, expected) => {
  expect(instructionsOf(source, ["-Os"])).toBe(expected);
});

test("for size, calls that end alike become one", () => {
  const source = `_Noreturn void fail(const char *, int);
    int f(int a, int b) { if (a < 0) fail("a", b); if (b < 0) fail("b", a); return a / b; }`;
  expect(instructionsOf(source, ["-Os"]).match(/call/g)).toHaveLength(1);
  expect(instructionsOf(source).match(/call/g)).toHaveLength(2);
});

test("a constant that every call gives is not passed", () => {
  const source = `void g(int);
    static void h(int k, int x) { ${"g(k); g(x); ".repeat(6)} }
    void f(int x) { h(77, x); h(77, x + 1); h(77, 2 * x); }`;
  expect(instructionsOf(source).match(/\$77/g)).toHaveLength(6);
});

test("a load is not folded past a store that may change it", () => {
  const source = "int f(int *p, int *q, int a) { int old = *p; *q = 0; return a - old; }";
  expect(instructionsOf(source)).toMatch(/^movl \(%rdi\), .*movl \$0, \(%rsi\)/);
});

test("a shared library reaches its own exported data through the offset table", () => {
  const source = "int x; int f(void) { return x; }";
  expect(instructionsOf(source)).toBe("movl x(%rip), %eax; ret");
  expect(instructionsOf(source, ["-fPIC"])).toContain("x@GOTPCREL(%rip)");
});

test.each([
  ['void f(int a) { asm("nop %0" :: "i"(a)); }', "impossible constraint 'i'"],
  ['void f(void) { asm("nop" ::: "r99"); }', "unknown register name 'r99'"],
  ['void f(int a) { asm("nop %3" :: "r"(a)); }', "has no operand '3'"],
  ['void f(void) {\n asm("frobnicate"); }', /a\.c:2:.*frobnicate/],
  ["void g(char *); void f(void) { char big[3u << 30]; g(big); }", "take over 1 GB"],
])("%s is refused", (source, message) => {
  const compile = () => build({ inputs: ["a.c"], files: { "a.c": source }, emit: "object" });
  expect(compile).toThrow(BuildError);
  expect(compile).toThrow(message);
});
