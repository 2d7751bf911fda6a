import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { build } from "../../../src/index.ts";
import { describeWith, runTool, scratchFolder } from "../../support/oracles.ts";
import { project } from "../../support/quern.ts";

const PROGRAMS = join(import.meta.dirname, "../../programs");
const QEMU = ["-L", "/usr/aarch64-linux-gnu"];
const TARGET = "--target=aarch64-linux";
const sources = readdirSync(PROGRAMS).filter(
  (name) => name.endsWith(".c") && name !== "inline-assembly.c",
);

function outputOf(options) {
  const flags = ["--verify", ...(options.flags ?? [])];
  const { output } = build({ ...options, target: "aarch64-linux", libraries: ["m"], flags });
  const executable = join(scratchFolder(), "program");
  writeFileSync(executable, output, { mode: 0o755 });
  return runTool("qemu-aarch64", [...QEMU, executable]);
}

const outputOfSource = (source, flags) =>
  outputOf({ inputs: ["main.c"], files: { "main.c": `#include <stdio.h>\n${source}` }, flags });

describeWith(["qemu-aarch64"], "compiling for AArch64", () => {
  test.each(
    sources.flatMap((name) => [
      [name, 0],
      [name, 2],
    ]),
  )("every check of %s holds at -O%i", (name, optimize) => {
    expect(outputOf({ inputs: [join(PROGRAMS, name)], optimize })).toBe("");
  });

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

  test("a bit test branches over more code than it can reach", () => {
    const source = `
      volatile int total;
      int main(int count, char **) {
        if (count & 2) { ${"total += 3;".repeat(5000)} }
        if (count & 1) { ${"total += 2;".repeat(5000)} }
        printf("%d", total);
      }`;
    expect(outputOfSource(source)).toBe("10000");
  });

  test.each([
    [["-static"]],
    [["--sysroot=/usr/aarch64-linux-gnu"]],
    [["-fPIC"]],
    [["-ftls-model=initial-exec", "-fPIC"]],
  ])("threads have their own variables and unwind with %s", (flags) => {
    const source = `
      #include <pthread.h>
      _Thread_local long own = 7;
      static void *work(void *) { own += 3; pthread_exit((void *)own); }
      int main(void) {
        pthread_t thread;
        void *result;
        pthread_create(&thread, 0, work, 0);
        pthread_join(thread, &result);
        printf("%ld %ld", own, (long)result);
      }`;
    expect(outputOfSource(source, flags)).toBe("7 10");
  });

  test("a bit-field without a name aligns its record", () => {
    const source = 'int main(void) { printf("%zu", sizeof(struct { char c; int : 4; })); }';
    expect(outputOfSource(source)).toBe("4");
  });

  test("assembly text gives the same code as an object", () => {
    const { quern } = project();
    const codeOf = (file) => {
      quern(["cc", TARGET, file, "-o", "program"]);
      return quern("objdump -d program").stdout.match(/^ +\w+:\t\w{8}/gm);
    };
    const source = join(PROGRAMS, "varargs.c");
    quern(["cc", TARGET, "-O2", "-c", source, "-o", "direct.o"]);
    quern(["cc", TARGET, "-O2", "-S", source, "-o", "text.s"]);
    quern(["as", TARGET, "text.s", "-o", "text.o"]);
    expect(codeOf("direct.o").length).toBeGreaterThan(100);
    expect(codeOf("text.o")).toEqual(codeOf("direct.o"));
  });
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
