import { expect, test } from "vitest";
import { buildAndRun } from "../support/programs.ts";

const run = (source) =>
  buildAndRun({ inputs: ["a.c"], files: { "a.c": `int printf(const char *, ...);${source}` } });

test("a pointer into a static array still reaches it once its loop is rotated", () => {
  const source = `static int a[100];
    __attribute__((noinline)) int f(int i, int j) {
      for (int sum = 0;; i++) {
        int *p = &a[i];
        if (*p > 50 || i > 5) return sum;
        sum += a[j], *p += 7, sum += a[j];
      }
    }
    int main(void) { printf("%d", f(0, 2)); }`;
  expect(run(source)).toBe("49");
});
