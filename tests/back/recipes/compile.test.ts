// What must hold on AArch64 and RISC-V alike, run under qemu.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { emulated } from "../../support/emulated.ts";
import { describeWith } from "../../support/oracles.ts";
import { project } from "../../support/quern.ts";

const PROGRAMS = join(import.meta.dirname, "../../programs");
const sources = readdirSync(PROGRAMS).filter(
  (name) => name.endsWith(".c") && name !== "inline-assembly.c",
);

for (const cpu of ["aarch64", "riscv64"]) {
  const { qemu, prefix, outputOf, outputOfSource, target } = emulated(cpu);

  describeWith([qemu], `compiling for ${cpu}`, () => {
    test.each(
      sources.flatMap((name) => [
        [name, 0],
        [name, 2],
      ]),
    )("every check of %s holds at -O%i", (name, optimize) => {
      expect(outputOf({ inputs: [join(PROGRAMS, name)], optimize })).toBe("");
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

    test.each([["-O0"], ["-O2"]])("a frame may be large, aligned and growing at %s", (level) => {
      const source = `
        #include <stdarg.h>
        __attribute__((noinline)) long sum(int count, ...) {
          _Alignas(8192) volatile char aligned[100000];
          volatile long grown[count];
          va_list list;
          va_start(list, count);
          for (int i = 0; i < count; i++) grown[i] = va_arg(list, long);
          aligned[99999] = ((long)aligned & 8191) + 1;
          if (count == 1) return grown[0] * aligned[99999];
          return sum(1, grown[count - 1]) + grown[0];
        }
        int main(void) { printf("%ld", sum(10, 1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L, 9L, 40L)); }`;
      expect(outputOfSource(source, [level])).toBe("41");
    });

    test("indirect tail calls pass stack arguments and return two results", () => {
      const source = `
        typedef struct { long value, status; } Pair;
        typedef Pair Step(long, long, long, long, long, long, long, long, signed char, int);
        static Step step, *volatile next = step;
        static Pair step(long n, long b, long c, long d, long e, long f, long g, long h, signed char i, int j) {
          if (n == 0) return (Pair){i, j};
          __attribute__((musttail)) return next(n - 1, c, d, e, f, g, h, b, j, i);
        }
        int main(void) {
          Pair pair = next(3000001, 0, 0, 0, 0, 0, 0, 0, -5, 7);
          printf("%ld %ld", pair.value, pair.status);
        }`;
      expect(outputOfSource(source)).toBe("7 -5");
    });

    test("atomic bytes and halves leave their neighbours alone", () => {
      const source = `
        #include <pthread.h>
        struct { _Atomic unsigned char low, high; _Atomic short half; } cells;
        static void *work(void *) {
          for (int i = 0; i < 10001; i++) {
            cells.high++, cells.half--;
            unsigned char seen = cells.low;
            while (!__atomic_compare_exchange_n(&cells.low, &seen, seen + 3, 1, 5, 5)) {}
          }
          return 0;
        }
        int main(void) {
          pthread_t thread;
          pthread_create(&thread, 0, work, 0);
          work(0);
          pthread_join(thread, 0);
          printf("%d %d %d", cells.low, cells.high, cells.half);
        }`;
      expect(outputOfSource(source)).toBe(`${60006 % 256} ${20002 % 256} -20002`);
    });

    test.each([
      [["-static"]],
      [[`--sysroot=/usr/${cpu}-linux-gnu`]],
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

    test("a backtrace passes through frames of every shape", () => {
      const source = `
        #include <execinfo.h>
        #define FRAME __attribute__((noinline)) int
        void *frames[20];
        FRAME depth(void) { return backtrace(frames, 20) + 1; }
        FRAME large(int n) { volatile char room[9000]; room[n] = 0; return depth() + room[n]; }
        FRAME grown(int n) { volatile char room[n + 1]; room[n] = 0; return large(n) + room[n]; }
        FRAME early(int n, ...) { return n < 0 ? 0 : grown(n) + 1; }
        int main(int n, char **) { printf("%d", early(n) - depth() - 1); }`;
      expect(outputOfSource(source)).toBe("3");
    });

    test("an overrun of a local array stops the program", () => {
      const { quern, run } = project({
        "main.c": `int main(int n, char **) {
          volatile char room[8], *volatile end = room;
          for (int i = 0; i < 15 + n; i++) end[i] = 1;
        }`,
      });
      quern(["cc", target, "-O2", "-fstack-protector-strong", "main.c"]);
      expect(run(qemu, [...prefix, "a.out"]).stderr).toContain("stack smashing detected");
    });

    test("a library's function is bound at its first call, unless the link says now", () => {
      const { quern, run } = project({
        "whole.c": "int present(void) { return 6; } int absent(void) { return 1; }",
        "part.c": "int present(void) { return 6; }",
        "main.c":
          "int present(void), absent(void); int main(int n, char **) { return n > 1 ? absent() : present(); }",
      });
      const cc = (args) => quern(`cc ${target} --sysroot=/usr/${cpu}-linux-gnu ${args}`);
      cc("-shared whole.c -o libown.so");
      cc("main.c -L. -lown -Wl,-rpath,$ORIGIN -o lazy");
      cc("main.c -L. -lown -Wl,-rpath,$ORIGIN,-z,now -o eager");
      cc("-shared part.c -o libown.so");
      expect(run(qemu, [...prefix, "./lazy"]).status).toBe(6);
      expect(run(qemu, [...prefix, "./eager"]).stderr).toContain("undefined symbol: absent");
    });

    test("assembly text gives the same code as an object", () => {
      const { quern } = project();
      const codeOf = (file) => {
        quern(["cc", target, file, "-o", "program"]);
        return quern("objdump -d program").stdout.match(/^ +\w+:\t\w+/gm);
      };
      // With a section each, RISC-V's functions call each other the long way in an object too.
      const flags = [target, "-O2", "-ffunction-sections", join(PROGRAMS, "varargs.c")];
      quern(["cc", ...flags, "-c", "-o", "direct.o"]);
      quern(["cc", ...flags, "-S", "-o", "text.s"]);
      quern(["as", target, "text.s", "-o", "text.o"]);
      const direct = codeOf("direct.o");
      expect(direct.length).toBeGreaterThan(100);
      expect(codeOf("text.o")).toEqual(direct);
    });
  });
}
