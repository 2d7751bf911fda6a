import { expect, test } from "vitest";
import { build } from "../../../src/index.ts";
import { emulated } from "../../support/emulated.ts";
import { describeWith } from "../../support/oracles.ts";

const { qemu, outputOfSource } = emulated("riscv64");

/** The instructions of a source's one function, without directives or labels. */
function instructionsOf(source) {
  const options = { inputs: ["a.c"], files: { "a.c": source }, target: "riscv64-linux" };
  const { output } = build({ ...options, flags: ["-S", "-fno-stack-protector"] });
  const lines = new TextDecoder().decode(output).match(/^\t[a-z].*/gm);
  return lines.map((line) => line.trim().replace("\t", " ")).join("; ");
}

test.each([
  ["long f(int a, int b) { return (a & b) + 1; }", "and a0,a0,a1; addiw a0,a0,1; ret"],
  ["void f(long a, int *p) { *p = a + 1; }", "addi a0,a0,1; sw a0,0(a1); ret"],
  ["int f(long a) { return a; }", "sext.w a0,a0; ret"],
  ["long f(signed char *p) { return p[3]; }", "lb a0,3(a0); ret"],
  ["long f(unsigned *p) { return *p; }", "lwu a0,0(a0); ret"],
  ["long f(unsigned short a) { return a; }", "ret"],
  ["long f(unsigned i) { return i * 8L; }", "slli a0,a0,0x20; srli a0,a0,0x1d; ret"],
  ["int f(int a) { return a <= 9; }", "slti a0,a0,10; ret"],
  ["struct s { int i; float f; }; float f(struct s s) { return s.f; }", "ret"],
  ["struct s { short b : 4; short : 0; float f; }; float f(struct s s) { return s.f; }", "ret"],
  ["union u { float f; }; float f(union u u) { return u.f; }", "fmv.w.x fa0,a0; ret"],
])("%s is %s", (source, expected) => {
  expect(instructionsOf(source)).toBe(expected);
});

test("inline assembly cannot take what has no register", () => {
  expect(() => instructionsOf('void f(long double x) { __asm__("" : : "f"(x)); }')).toThrow(
    "cannot have 16 bytes on riscv64-linux",
  );
});

test("the scratch register may be a clobber, but no operand", () => {
  expect(instructionsOf('void f(void) { __asm__("nop" : : : "t6"); }')).toBe("nop; ret");
  const source = 'void f(void) { register long x __asm__("t6") = 1; __asm__("" : : "r"(x)); }';
  expect(() => instructionsOf(source)).toThrow("cannot use the register 't6'");
});

describeWith([qemu], "compiling for RISC-V", () => {
  test("inline assembly binds registers, memory, constants and labels", () => {
    const source = `
      int main(void) {
        long cell = 5, sum, old;
        int word;
        double half = 3;
        register long fixed __asm__("s2") = 40;
        __asm__("add%i2 %0, %1, %2" : "=r"(sum) : "r"(fixed), "rI"(2));
        __asm__("amoswap.d %[old], %z2, %[cell]" : [old] "=r"(old), [cell] "+A"(cell) : "rJ"(0) : "s3", "fs0");
        __asm__("fadd.d %0, %0, %0" : "+f"(half));
        __asm__("li %0, 0x1ffffffff" : "=r"(word));
        __asm__ goto("bnez %0, %l1" : : "r"(1) : : taken);
        return 1;
      taken:
        printf("%ld %ld %ld %g %d", sum, old, cell, half, word == -1);
      }`;
    expect(outputOfSource(source)).toBe("42 5 0 6 1");
  });

  test("jumps and calls cross more than the megabyte that `jal` reaches", () => {
    const source = `
      #define FOUR(x) x x x x
      #define SIXTEEN(x) FOUR(FOUR(x))
      static volatile int storage[5001];
      static int last(void);
      __attribute__((noinline)) static int first(void) { return last() + 1; }
      __attribute__((noinline)) void middle(volatile int *cells, int trips) {
        while (trips-- > 0) { SIXTEEN(SIXTEEN(SIXTEEN(SIXTEEN(cells[5000] += 0x12345;)))) }
      }
      __attribute__((noinline)) static int last(void) { return storage[5000]; }
      int main(int n, char **) { middle(storage, n + 1); printf("%d", first()); }`;
    expect(outputOfSource(source, ["-O0", "-fwrapv"])).toBe(
      `${(Math.imul(0x12345, 2 * 16 ** 4) + 1) | 0}`,
    );
  });
});
