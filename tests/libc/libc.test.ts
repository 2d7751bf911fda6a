import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { HOST, WASM } from "../../bench/targets.ts";
import { describeWith, runTool } from "../support/oracles.ts";
import { project, ROOT } from "../support/quern.ts";
import { describeTargets, outputOf, SEED } from "./programs.ts";

const roundsOn = (target) => process.env.LIBC_ROUNDS ?? (target === HOST ? "3000" : "400");
const HELLO = '#include <stdio.h>\nint main(void) { printf("%d %g\\n", 1, 0.5); }\n';

const programsIn = (folder) =>
  readdirSync(join(import.meta.dirname, folder)).map((name) => join(folder, name));

describeTargets("the bundled libc", (target) => {
  const run = (source, library = "bundled") =>
    outputOf(source, target, library, [SEED, roundsOn(target)]);

  test.each(programsIn("differential"))("%s prints what it does with glibc", (source) => {
    const expected = run(source, "glibc").split("\n");
    const actual = run(source).split("\n");
    expect(expected.length).toBeGreaterThan(100);
    const first = expected.findIndex((line, index) => line !== actual[index]);
    expect(actual[first]).toBe(expected[first]);
    expect(actual.length).toBe(expected.length);
  });

  if (target !== WASM) {
    test.each(programsIn("behaviour"))(
      "the checks of %s hold, as with glibc on x86-64",
      (source) => {
        expect(run(source)).toBe(outputOf(source, HOST, "glibc", [SEED, roundsOn(target)]));
      },
    );
  }

  test("has C23's additions, no quadratic cases, and lets programs reuse its names", () => {
    expect(run("beyond-glibc.c")).toBe("");
  });

  const limit = target === WASM ? 18_000 : 24_000;
  test(`makes a stripped printf program of at most ${limit} bytes`, () => {
    const { quern, run, path } = project({ "hello.c": HELLO });
    expect(quern(`build -s --target ${target.name} hello.c -o hello`).status).toBe(0);
    const [program, ...args] = target.launch(["./hello"]);
    expect(run(program, args).stdout).toBe("1 0.5\n");
    expect(statSync(path("hello")).size).toBeLessThanOrEqual(limit);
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
      const flags = [
        "cc",
        "--libc=bundled",
        `--target=${target.name}`,
        "-fsyntax-only",
        "-Wall",
        mode,
      ];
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
    expect(
      outputOf("name-lookup.c", HOST, "bundled", [], {
        launcher: ["unshare", "--map-root-user", "--net"],
      }),
    ).toBe("");
  });
});

describe("the bundled libc", () => {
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
