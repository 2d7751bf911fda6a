import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeWith } from "../../support/oracles.ts";
import { project } from "../../support/quern.ts";
import { outputOnWasm, runWasm, TARGET } from "../../support/wasm.ts";

const PROGRAMS = join(import.meta.dirname, "../../programs");
const LEVELS = ["-O0", "-O2"];
const sources = readdirSync(PROGRAMS).filter(
  (name) => name.endsWith(".c") && name !== "inline-assembly.c",
);

describeWith(["wasm-validate"], "compiling for WebAssembly", () => {
  test.each(sources.flatMap((name) => LEVELS.map((level) => [name, level])))(
    "every check of %s holds at %s",
    (name, level) => {
      expect(runWasm({}, [join(PROGRAMS, name), level])).toEqual({
        status: 0,
        stdout: "",
        stderr: "",
      });
    },
  );

  test("types are laid out as clang lays them out", () => {
    const source = `
      struct mixed { char c; long long wide; long double quad; };
      int main(void) {
        printf("%zu %zu %zu %zu", sizeof(long), sizeof(void *), _Alignof(double), sizeof(struct mixed));
      }`;
    expect(outputOnWasm(source)).toBe("4 4 8 32");
  });

  test.each(LEVELS)(
    "longjmp comes back into loops, past other setjmps and over alloca at %s",
    (level) => {
      const source = `
      #include <setjmp.h>
      #include <string.h>
      static jmp_buf outer;
      static int dive(int depth) {
        jmp_buf own;
        char room[depth + 1];
        memset(room, depth, sizeof room);
        if (setjmp(own)) return -1;
        if (depth == 0) longjmp(outer, 7);
        return dive(depth - 1) + room[0];
      }
      int main(int count, char **) {
        volatile int total = 0;
        char *first = 0;
        for (volatile int turn = 0; turn < 100000; turn++) {
          for (volatile int inner = 0; inner < count; inner++) {
            int value = setjmp(outer);
            if (value == 0) dive(turn % 3);
            total += value;
          }
        }
        first = __builtin_alloca(16);
        printf("%d %d", total, (char *)&total - first < 1024);
      }`;
      expect(outputOnWasm(source, [level])).toBe("700000 1");
    },
  );

  test("musttail runs in constant space", () => {
    const source = `
      __attribute__((noinline)) int odd(int n);
      int (*volatile indirect)(int) = odd;
      __attribute__((noinline)) int even(int n) {
        volatile int room[4] = {n};
        if (room[0] == 0) return 1;
        __attribute__((musttail)) return indirect(n - 1);
      }
      int odd(int n) { if (n == 0) return 0; __attribute__((musttail)) return even(n - 1); }
      int main(void) { printf("%d", even(20000000)); }`;
    expect(outputOnWasm(source)).toBe("1");
  });

  test("rounding gives what the C library defines", () => {
    const source = `
      #include <math.h>
      int main(void) {
        volatile double half = -2.5;
        volatile float single = 3.5f;
        printf("%g %g %g %g %g", floor(half), ceil(half), trunc(half), rint(half), nearbyintf(single));
      }`;
    expect(outputOnWasm(source)).toBe("-3 -2 -2 -2 4");
  });

  test("the square root of a negative number sets errno, and that of a NaN does not", () => {
    const source = `
      #include <errno.h>
      #include <math.h>
      int main(void) {
        volatile double value = NAN;
        value = sqrt(value);
        int before = errno;
        value = -1;
        value = sqrt(value);
        printf("%d %d %d", before, errno == EDOM, value != value);
      }`;
    expect(outputOnWasm(source)).toBe("0 1 1");
  });

  test("-fstack-protector traps when an array has overflowed", () => {
    const source = `
      #include <string.h>
      volatile int length = LENGTH;
      int main(void) { char room[16]; memset(room, 1, length); return room[length & 7]; }`;
    const statusWith = (length) =>
      runWasm({ "main.c": source }, ["-fstack-protector", `-DLENGTH=${length}`]).status;
    expect([16, 20].map(statusWith)).toEqual([1, 134]);
  });

  test("an address that wraps around on the way is still reached", () => {
    const source = `
      int table[16] = {1, 2, 3};
      __attribute__((noinline)) int at(int index) { return (table + 10)[index]; }
      __attribute__((noinline)) int far(int *base, int index) { return base[index + 5000000]; }
      int main(int count, char **) { printf("%d %d", at(-9 * count), far(table, -4999998 * count)); }`;
    expect(outputOnWasm(source)).toBe("2 3");
  });

  test("empty assembly is a barrier that keeps its operands", () => {
    const source = `
      int main(void) {
        int value = 5;
        __asm__ volatile("" : "+r"(value) : : "memory");
        printf("%d", value);
      }`;
    expect(outputOnWasm(source)).toBe("5");
  });
});

test("assembly text names instructions, types and symbols", () => {
  const source =
    "extern int total; int log(long long); int add(short *p) { return log(total += p[2]); }";
  const { stdout } = project({ "add.c": source }).quern([
    "build",
    TARGET,
    "-w",
    "--emit=asm",
    "add.c",
  ]);
  for (const line of [
    "add:",
    "i32.load16_s offset=4",
    "i32.store offset=total",
    "call log (i64) -> (i32)",
  ])
    expect(stdout).toContain(line);
});

test.each([
  [
    'void f(void) {\n__asm__("nop"); }',
    /main.c:2:\d+: error: inline assembly is not supported on wasm32-wasi/,
  ],
  ['__asm__(".text");', /main.c:1:\d+: error: assembly is not supported on wasm32-wasi/],
  [
    'void *pick(void) { return 0; } void f(void) __attribute__((ifunc("pick")));',
    /'ifunc' is not supported on wasm32-wasi/,
  ],
  [
    "#include <unistd.h>\nint main(void) { return fork(); }",
    /'fork'.*wasm32-wasi has no processes/,
  ],
  ["char huge[5000000000];", /array is too large/],
  [
    "int main(void) { volatile char huge[3000000000]; return huge[0]; }",
    /'main' take more than 1 GB/,
  ],
])("what the target lacks is refused: %s", (source, message) => {
  const { status, stderr } = project({ "main.c": source }).quern(["build", TARGET, "main.c"]);
  expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
});
