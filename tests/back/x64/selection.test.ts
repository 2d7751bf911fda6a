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
])("%s", (source, expected) => {
  expect(instructionsOf(source)).toBe(expected);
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
