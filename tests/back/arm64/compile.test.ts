import { expect, test } from "vitest";
import { emulated } from "../../support/emulated.ts";
import { describeWith } from "../../support/oracles.ts";
import { project } from "../../support/quern.ts";

const { qemu, outputOfSource, target: TARGET } = emulated("aarch64");

describeWith([qemu], "compiling for AArch64", () => {
  test("inline assembly binds registers, memory, constants and labels", () => {
    const source = `
      int main(void) {
        long cell = 5, sum, loaded;
        double half = 3;
        register long fixed __asm__("x20") = 40;
        __asm__("add %0, %1, %2" : "=r"(sum) : "r"(fixed), "I"(2));
        __asm__("ldr %[to], %[from]" : [to] "=r"(loaded) : [from] "Q"(cell) : "x21", "v8");
        __asm__("fadd %d0, %d0, %d0" : "+w"(half));
        __asm__ goto("cbnz %w0, %l1" : : "r"(1) : : taken);
        return 1;
      taken:
        printf("%ld %ld %g", sum, loaded, half);
      }`;
    expect(outputOfSource(source)).toBe("42 5 6");
  });

  test("a bit-field without a name aligns its record", () => {
    const source = 'int main(void) { printf("%zu", sizeof(struct { char c; int : 4; })); }';
    expect(outputOfSource(source)).toBe("4");
  });
});

test("an array of empty structs leaves a struct of floats in vector registers", () => {
  const source = "struct s { float f; struct {} none[2]; }; float f(struct s s) { return s.f; }";
  const { stdout } = project({ "a.c": source }).quern([
    "cc",
    TARGET,
    "-O2",
    "-S",
    "a.c",
    "-o",
    "-",
  ]);
  expect(stdout.match(/^\t[a-z].*/gm)).toEqual(["\tret"]);
});

test.each([
  ["-O2", "__attribute__((ms_abi)) void f(void);", "'ms_abi' is not available on aarch64-linux"],
  [
    "-O2",
    'int f(void) { return __builtin_cpu_supports("sse2"); }',
    "is not available on aarch64-linux",
  ],
])("what the target lacks is refused: %s %s", (flag, source, message) => {
  const { status, stderr } = project({ "main.c": source }).quern([
    "cc",
    TARGET,
    flag,
    "-c",
    "main.c",
  ]);
  expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
});
