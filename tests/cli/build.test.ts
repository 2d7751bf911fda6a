import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { project, ROOT } from "../support/quern.ts";

const ECHO = `#include <math.h>
#include <stdio.h>
int main(int argc, char **argv) {
  for (int index = 1; index < argc; index++) puts(argv[index]);
  fprintf(stderr, "%c %g", getchar(), cbrt(argc * 9));
  return 7;
}`;

describe("quern build", () => {
  test("names the program after its first file, spaces and accents included", () => {
    const { quern, run } = project({ "mes sources/été.c": ECHO });
    expect(quern(["build", "mes sources/été.c"]).stderr).toBe("");
    expect(run("./été", ["x"]).stdout).toBe("x\n");
  });

  test("needs no dynamic linker unless it is given a system library", () => {
    const { quern, path } = project({ "a.c": ECHO });
    const isDynamic = (flags) => {
      expect(quern(`build a.c ${flags}`).stderr).toBe("");
      return readFileSync(path("a"), "latin1").includes("/ld-linux");
    };
    expect(["-lm", "--libc system", "-lanl"].map(isDynamic)).toEqual([false, true, true]);
  });

  test.each([
    ["tokens", "a.c:1:5\tanswer"],
    ["ast", "answer"],
    ["ir", "42"],
    ["asm", "$42"],
  ])("--emit %s prints that stage", (stage, text) => {
    const { quern } = project({ "a.c": "int answer(void) { return 6 * 7; }" });
    expect(quern(`build a.c --emit ${stage}`).stdout).toContain(text);
  });
});

describe("quern run", () => {
  test("passes on arguments, streams and status, and leaves nothing behind", () => {
    const { quern, folder } = project({ "a.c": ECHO });
    const options = { input: "z", env: { TMPDIR: folder } };
    const result = quern("run a.c -- -o @a.c", options);
    expect(result).toEqual({ status: 7, stdout: "-o\n@a.c\n", stderr: "z 3" });
    expect(readdirSync(folder)).toEqual(["a.c"]);
  });

  test("gives the shell's status for a signal", () => {
    const { quern } = project({ "a.c": "#include <stdlib.h>\nint main(void) { abort(); }" });
    expect(quern("run a.c").status).toBe(134);
  });

  test("runs the example", () => {
    const { stdout } = project().quern(["run", `${ROOT}/examples/word-count.c`], {
      input: "b a B.",
    });
    expect(stdout).toBe("     2  66.7%  b\n     1  33.3%  a\n");
  });
});

describe("threads", () => {
  const unit = (prefix, count, extra = "") =>
    Array.from({ length: count }, (_, index) => {
      const body = `for (int i = 0; i < n; i++) sum += table[i] * ${index} / (i + 1.5);`;
      return `int ${prefix}${index}(int *table, int n) { int sum = 0; ${body} return sum; }\n`;
    }).join("") + extra;

  test.each(["-c f.c", "-S f.c", "-S asm.c", "main.c f.c g.c h.c"])(
    "do not change the output of cc %s",
    (args) => {
      const files = { "f.c": unit("f", 400), "g.c": unit("g", 300), "h.c": unit("h", 200) };
      const { quern, path } = project({
        ...files,
        "main.c": "int main(void) {}",
        "asm.c": unit("f", 400).replaceAll("return", 'asm("nop"); return'),
      });
      const outputs = [1, 3].map((count) => {
        expect(quern(`cc -O2 ${args} --threads ${count} -o out`).stderr).toBe("");
        return readFileSync(path("out"), "latin1");
      });
      expect(outputs[0] === outputs[1]).toBe(true);
    },
  );

  test("do not change the diagnostics or their order", () => {
    const files = {
      "f.c": unit("f", 600, "@"),
      "g.c": unit("g", 900, "#warning g"),
      "h.c": "int h = ;",
    };
    const { quern } = project(files);
    const [alone, shared] = [1, 3].map((count) =>
      quern(`cc -O2 -c f.c g.c h.c --threads ${count}`),
    );
    expect(shared).toEqual(alone);
    expect(alone.stderr).toMatch(/f\.c:601.*g\.c:901.*h\.c:1/s);
  });
});
