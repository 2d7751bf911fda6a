import { join } from "node:path";
import { expect, test } from "vitest";
import { describeWith } from "../../support/oracles.ts";
import { buildAndRun } from "../../support/programs.ts";

// glibc's backtrace reads the unwind tables through gcc's library.
describeWith(["gcc"], "frames", () => {
  const variants = [["-O0"], ["-O2"], ["-O2", "-fno-omit-frame-pointer"], ["-Os", "-mno-red-zone"]];
  test.each(variants.map((flags) => [flags]))("hold their data and unwind with %j", (flags) => {
    const inputs = [join(import.meta.dirname, "frames.c")];
    expect(buildAndRun({ inputs, libc: "system", flags })).toBe("1327 in 5 more frames\n");
  });
});
