import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { describeWith } from "../support/oracles.ts";
import { project, QUERN } from "../support/quern.ts";
import { TARGET } from "../support/wasm.ts";

const run = (source, args = [], options = {}) =>
  project({ "main.c": `#include <stdio.h>\n#include <stdlib.h>\n${source}` }).quern(
    ["run", TARGET, "main.c", ...args],
    options,
  );

test("a module gets its arguments, environment and streams, and gives its status", () => {
  const source = `
    int main(int count, char **words) {
      for (int c; (c = getchar()) != EOF;) putchar(c);
      fprintf(stderr, "%s %s %s", words[0], words[1], getenv("COLOUR"));
      return count + 40;
    }`;
  const input = "line\n".repeat(100_000);
  const result = run(source, ["--", "two wörds"], {
    input,
    env: { ...process.env, COLOUR: "red" },
  });
  expect(result).toEqual({ status: 42, stdout: input, stderr: "main two wörds red" });
});

test("a module may use the current folder and those given by --dir, and no others", () => {
  const { quern, path } = project({
    "work/main.c": `
      #include <stdio.h>
      int main(int count, char **paths) {
        fputs("made", fopen("new.txt", "w"));
        for (int index = 1; index < count; index++) printf("%d", fopen(paths[index], "r") != NULL);
      }`,
    "given/a.txt": "",
    "other/b.txt": "",
  });
  const paths = [
    "main.c",
    path("work/main.c"),
    "../given/a.txt",
    path("given/a.txt"),
    "../other/b.txt",
  ];
  const result = quern(["run", TARGET, "main.c", "--dir", "../given", "--", ...paths], {
    cwd: path("work"),
  });
  expect(result.stdout).toBe("11110");
  expect(readFileSync(path("work/new.txt"), "utf8")).toBe("made");
  expect(run("int main() {}", ["--dir", "nowhere"]).stderr).toContain(
    "--dir nowhere: no such folder",
  );
});

test("a module ends when nothing reads its output any more", () => {
  const { run } = project({
    "yes.c": '#include <stdio.h>\nint main(void) { for (;;) puts("y"); }',
  });
  const script = `set -o pipefail; "$0" run ${TARGET} yes.c | head -1`;
  expect(run("bash", ["-c", script, QUERN], { timeout: 60_000 })).toMatchObject({
    status: 141,
    stdout: "y\n",
  });
});

test("a trap names the calls that led to it", () => {
  const source =
    "int divide(int x) { return 1 / x; } int main(int count, char **) { return divide(count - 1); }";
  const { status, stderr } = run(source, ["-O0"]);
  expect(status).toBe(134);
  expect(stderr).toMatch(/^main: trap: divide by zero\n {2}in divide\n {2}in main\n/);
});

test("recursion goes as deep as on Linux, and traps beyond that", () => {
  const source = `
    int dive(int depth) { volatile char room[40] = {1}; return depth ? dive(depth - 1) + room[0] : 0; }
    int main(int, char **words) { printf("%d", dive(atoi(words[1]))); }`;
  expect(run(source, ["-O0", "--", "100000"]).stdout).toBe("100000");
  expect(run(source, ["-O0", "--", "1000000"])).toMatchObject({
    status: 134,
    stderr: expect.stringMatching(/out of bounds\n {2}in dive, recursively/),
  });
});

test("a module that needs more than WASI is refused", () => {
  const { status, stderr } = run(
    '__attribute__((import_module("page"))) void draw(void); int main() { draw(); }',
  );
  expect([status, stderr]).toEqual([1, expect.stringMatching(/cannot run main: .*"page"/)]);
});

describeWith(["qemu-aarch64"], "running for another CPU", () => {
  test("the program goes through qemu", () => {
    const { quern } = project({ "main.c": "int main(int count, char **) { return count; }" });
    expect(quern("run --target=aarch64-linux main.c -- a b").status).toBe(3);
  });
});
