import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { describeWith, runTool } from "../support/oracles.ts";
import { project, QUERN, ROOT } from "../support/quern.ts";

const SEED = process.env.LIBC_SEED ?? "1";
const ROUNDS = process.env.LIBC_ROUNDS ?? "3000";
const HELLO = '#include <stdio.h>\nint main(void) { printf("%d %g\\n", 1, 0.5); }\n';

const COMPILERS = {
  // Without built-ins, every call reaches the library.
  quern: [process.execPath, QUERN, "build", "-fno-builtin"],
  gcc: ["gcc", "-w", "-fno-builtin"],
};

const programsIn = (folder) =>
  readdirSync(join(import.meta.dirname, folder)).map((name) => join(folder, name));

/** Builds a test program and runs it in an empty folder. It must succeed. */
function outputOf(source, compiler, launcher = []) {
  const { folder } = project();
  const [command, ...flags] = COMPILERS[compiler];
  const executable = join(folder, "program");
  runTool(command, [...flags, join(import.meta.dirname, source), "-o", executable, "-lm"]);
  const [program, ...args] = [...launcher, executable, SEED, ROUNDS];
  return runTool(program, args, { cwd: folder, encoding: "latin1", timeout: 100_000 });
}

describeWith(["gcc"], "the bundled libc beside glibc", () => {
  test.each(programsIn("differential"))("%s prints the same", (source) => {
    const expected = outputOf(source, "gcc").split("\n");
    const actual = outputOf(source, "quern").split("\n");
    expect(expected.length).toBeGreaterThan(100);
    const first = expected.findIndex((line, index) => line !== actual[index]);
    expect(actual[first]).toBe(expected[first]);
    expect(actual.length).toBe(expected.length);
  });

  test.each(programsIn("behaviour"))("the checks of %s hold on both", (source) => {
    expect(outputOf(source, "quern")).toBe(outputOf(source, "gcc"));
  });

  test("every header compiles alone, in strict and GNU modes", () => {
    const include = join(ROOT, "runtime/libc/include");
    const headers = readdirSync(include, { recursive: true, encoding: "utf8" }).filter(
      (name) => name.endsWith(".h") && !name.startsWith("bits/"),
    );
    const files = Object.fromEntries(
      headers.map((name, index) => [`${index}.c`, `#include <${name}>\ntypedef int unit;\n`]),
    );
    const { quern } = project(files);
    for (const mode of ["-std=c99", "-D_GNU_SOURCE"]) {
      const flags = ["cc", "--libc=bundled", "-fsyntax-only", "-Wall", mode];
      expect(quern([...flags, ...Object.keys(files)])).toMatchObject({ status: 0, stderr: "" });
    }
  });
});

describeWith(["clang-format-19"], "the library's sources", () => {
  test("are formatted", () => {
    const cwd = join(ROOT, "runtime/libc");
    const sources = readdirSync(cwd, { recursive: true, encoding: "utf8" }).filter((name) =>
      /\.[ch]$/.test(name),
    );
    expect(runTool("clang-format-19", ["--dry-run", "--Werror", ...sources], { cwd })).toBe("");
  });
});

describeWith(["unshare"], "name lookup", () => {
  test("uses the hosts file, then DNS over UDP and TCP", () => {
    expect(outputOf("name-lookup.c", "quern", ["unshare", "--map-root-user", "--net"])).toBe("");
  });
});

describe("the bundled libc", () => {
  test("has C23's additions, no quadratic cases, and lets programs reuse its names", () => {
    expect(outputOf("beyond-glibc.c", "quern")).toBe("");
  });

  test("makes a stripped printf program of at most 24 KB", () => {
    const { quern, run, path } = project({ "hello.c": HELLO });
    expect(quern("build -s hello.c -o hello").status).toBe(0);
    expect(run("./hello").stdout).toBe("1 0.5\n");
    expect(statSync(path("hello")).size).toBeLessThanOrEqual(24_000);
  });

  test("leaves the program its own names unless it asks for more", () => {
    const source = `#include <stdio.h>
      #include <stdlib.h>
      #include <string.h>
      static int getline(char *line, int size) { return size; }
      typedef char pid_t, uint8_t;
      static int index, random;
      int main(void) { return getline(0, index + random); }`;
    const { quern } = project({ "own.c": source });
    expect(quern("run -std=c99 own.c")).toMatchObject({ status: 0, stderr: "" });
  });
});
