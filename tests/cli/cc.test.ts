import { chmodSync, readdirSync, readFileSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { describeWith } from "../support/oracles.ts";
import { project } from "../support/quern.ts";

const HELLO = '#include <stdio.h>\nint main(void) { puts("hello"); }\n';
const LIBRARY = {
  "main.c": '#include <stdio.h>\nint twice(int);\nint main(void) { printf("%d\\n", twice(21)); }\n',
  "twice.c": "int factor = 2;\nint twice(int n) { return n * factor; }\n",
};
const QUIET_SUCCESS = { status: 0, stdout: "", stderr: "" };

describe("quern cc", () => {
  test.each([
    "-O0",
    "-O3 -g -Wall -pipe",
    "-Os -static",
    "-static-pie",
    "-no-pie -fno-pie",
    "--libc=bundled",
  ])("builds a program with %s", (flags) => {
    const { quern, run } = project({ "a.c": HELLO });
    expect(quern(`cc ${flags} a.c`)).toEqual(QUIET_SUCCESS);
    expect(run("./a.out").stdout).toBe("hello\n");
  });

  test("goes step by step through .i, .s and .o files", () => {
    const { quern, run } = project({ "a.c": HELLO });
    for (const step of ["-E a.c -o b.i", "-S b.i", "-c b.s", "b.o -o b"]) {
      expect(quern(`cc ${step}`)).toEqual(QUIET_SUCCESS);
    }
    expect(run("./b").stdout).toBe("hello\n");
  });

  test("makes and uses a shared library", () => {
    const { quern, run } = project(LIBRARY);
    expect(quern("cc -shared -fPIC twice.c -o libtwice.so")).toEqual(QUIET_SUCCESS);
    expect(quern("cc main.c -L. -ltwice -Wl,-rpath,$ORIGIN")).toEqual(QUIET_SUCCESS);
    expect(run("./a.out").stdout).toBe("42\n");
  });

  test("preprocesses and assembles .S files", () => {
    const twice = "#define NAME twice\n.globl NAME\nNAME: leal (%rdi,%rdi), %eax\nret\n";
    const { quern, run } = project({ ...LIBRARY, "twice.S": twice });
    expect(quern("cc main.c twice.S")).toEqual(QUIET_SUCCESS);
    expect(run("./a.out").stdout).toBe("42\n");
  });

  test("builds without a C library", () => {
    const source =
      '#include <stdint.h>\nvoid _start(void) { asm("syscall" :: "a"(60), "D"(INT8_MAX)); }';
    const { quern, run } = project({ "a.c": source });
    expect(quern("cc -ffreestanding -nostdlib -static a.c")).toEqual(QUIET_SUCCESS);
    expect(run("./a.out").status).toBe(127);
  });

  test("reads standard input and response files", () => {
    const { quern } = project({
      flags: "\ufeff-E -P\r\n'-DA=a b' -DB=\\\"c\\\" @more",
      more: "-x c -",
    });
    expect(quern("cc @flags", { input: "A B" }).stdout).toBe('a b "c"\n');
  });

  test.each([
    ["-O0", "1 __SSE4_1__ __POPCNT__"],
    ["-msse4.2", "1 1 1"],
    ["-msse4.2 -mno-ssse3", "1 __SSE4_1__ 1"],
  ])("announces the CPU features of %s", (flags, expected) => {
    const { stdout } = project().quern(`cc -E -P ${flags} -`, {
      input: "__SSE2__ __SSE4_1__ __POPCNT__",
    });
    expect(stdout).toBe(`${expected}\n`);
  });

  test("takes the date from SOURCE_DATE_EPOCH", () => {
    const options = { input: "__DATE__ __TIME__", env: { SOURCE_DATE_EPOCH: "90061" } };
    expect(project().quern("cc -E -P -", options).stdout).toBe('"Jan  2 1970" "01:01:01"\n');
  });

  test("checks a header among the inputs, but makes no object of it", () => {
    const { quern, folder } = project({
      "a.c": '#include "a.h"\nint main(void) {}',
      "a.h": "int x = 1;",
    });
    expect(quern("cc a.c a.h")).toEqual(QUIET_SUCCESS);
    expect(quern("cc -c a.h")).toEqual(QUIET_SUCCESS);
    expect(readdirSync(folder)).toEqual(["a.c", "a.h", "a.h.gch", "a.out"]);
  });

  test("-undef leaves words such as linux alone", () => {
    expect(project().quern("cc -E -P -undef -", { input: "linux __STDC__" }).stdout).toBe(
      "linux 1\n",
    );
  });

  test("keeps the permissions of the file that it replaces", () => {
    const { quern, path } = project({ "a.c": HELLO, "a.o": "" });
    chmodSync(path("a.o"), 0o600);
    expect(quern("cc -c a.c")).toEqual(QUIET_SUCCESS);
    expect(statSync(path("a.o")).mode & 0o777).toBe(0o600);
  });

  test("compiles what nests too deeply for Node's own stack", () => {
    const input = `int main(int count) { return ${"(".repeat(5000)}count + 2${")".repeat(5000)}; }`;
    const { quern, run } = project();
    expect(quern("cc -", { input })).toEqual(QUIET_SUCCESS);
    expect(run("./a.out").status).toBe(3);
  });

  test("compiles the other files when one has errors", () => {
    const { quern, path } = project({ "bad.c": "@", "a.c": HELLO });
    expect(quern("cc -c bad.c a.c").status).toBe(1);
    expect(readFileSync(path("a.o"), "latin1")).toMatch(/^.ELF/);
  });

  test.each([
    ["-dumpmachine", /^x86_64-linux-gnu\n$/],
    ["-dumpversion", /^12\n$/],
    ["-print-prog-name=ld", /bin\/quern-ld\n$/],
    ["-print-file-name=libc.so", /^\/.*\/libc\.so\n$/],
    ["--version", /^quern cc \(Quern \d/],
    ["-Wl,--version", /GNU ld/],
    ["--help", /^Usage: quern cc/],
  ])("answers %s", (flag, answer) => {
    expect(project().quern(["cc", flag]).stdout).toMatch(answer);
  });

  test("takes the other spellings that makefiles use", () => {
    const { quern } = project({ "a.h": "#define N 1", "a.c": "int one = N; int main(void);" });
    const flags = "--shared --pedantic --pipe --include=a.h -export-dynamic -nostdinc++";
    expect(quern(`cc ${flags} a.c -o a.so`).stderr).toBe("");
    expect(quern("nm -D a.so").stdout).toContain("D one");
  });

  test("ends -v with the line by which scripts know gcc's kind", () => {
    expect(project().quern("cc -v").stderr).toMatch(/^Quern .*\ngcc version 12\.2\.0 [^\n]*\n$/s);
  });
});

describeWith(["gcc"], "makefile rules", () => {
  const files = {
    "src/a.c": '#include "my $dir#1/x.h"\n#include <y.h>\n#include <stddef.h>\n',
    "src/my $dir#1/x.h": "",
    "include/y.h": "",
    "gen.c": '#include "made.h"\n',
    "obj/keep": "",
  };
  test.each([
    ["-MM -Iinclude src/a.c", undefined],
    ["-MM -MP -MT a -MQ $b -Iinclude src/a.c", undefined],
    ["-MM -MG gen.c", undefined],
    ["-MMD -c -Iinclude src/a.c -o obj/b.o", "obj/b.d"],
    ["-MMD -c -Iinclude src/a.c", "a.d"],
    ["-Wp,-MMD,rule -c -I./include src/a.c", "rule"],
  ])("%s gives gcc's", (flags, file) => {
    const [ours, theirs] = [project(files), project(files)];
    const printed = [ours.quern(`cc ${flags}`), theirs.run("gcc", flags.split(" "))];
    const rules = [ours, theirs].map(({ path }, index) =>
      file === undefined ? printed[index].stdout : readFileSync(path(file), "utf8"),
    );
    expect(rules[0]).toBe(rules[1]);
    expect(rules[0]).toContain(".h");
  });
});
