// The bundled libc's dynamic linker, and `quern load`.

import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { main } from "../../../src/index.ts";
import { SegmentType } from "../../../src/object/elf.ts";
import { ElfFile } from "../../../src/object/elf-file.ts";
import { enterFolder, program, run } from "../../link/workspace.ts";
import { describeWith } from "../../support/oracles.ts";

const QUERN = join(import.meta.dirname, "../../../bin/quern");
const USER_OUTPUT = "43 9 12 2\n102 1 42 84\n";
const own = (name) => readFileSync(join(import.meta.dirname, name));
const cc = (line) =>
  expect(main(["cc", "--libc=bundled", "-w", ...line.split(" ").filter(Boolean)])).toBe(0);
const start = (path, ...args) => spawnSync(path, args, { encoding: "utf8", env: {} });
const load = (...args) =>
  spawnSync(process.execPath, [QUERN, "load", ...args], { encoding: "utf8" });

function buildLibraryAndUser(flags = "") {
  enterFolder({ "library.c": program("library.c"), "user.c": program("user.c") });
  cc("-shared -fPIC -fsemantic-interposition  library.c -o libown.so");
  cc(`user.c ${flags} -L. -lown -o user`);
}

test.each(["", "-fno-pie -no-pie", "-Wl,-z,now,--hash-style=sysv"])(
  "a program shares with its library: %s",
  (flags) => {
    buildLibraryAndUser(flags);
    expect(start("./user")).toMatchObject({ status: 0, stdout: USER_OUTPUT });
  },
);

test("a program and its libraries run from any folder, by $ORIGIN", () => {
  buildLibraryAndUser("-Wl,-rpath,$ORIGIN/../lib");
  for (const folder of ["new é", "new é/bin", "new é/lib"]) mkdirSync(folder);
  renameSync("user", "new é/bin/user");
  renameSync("libown.so", "new é/lib/libown.so");
  symlinkSync("new é/bin/user", "link");
  const segments = new ElfFile(readFileSync("link"), "link").segments();
  expect(segments.map((segment) => segment.type)).not.toContain(SegmentType.Interpreter);
  expect(start("./link").stdout).toBe(USER_OUTPUT);
  expect(load("link").stdout).toBe(USER_OUTPUT);
});

test("dlopen loads a library with its needs, for threads old and new", () => {
  enterFolder({
    "library.c": program("library.c"),
    "plugin.c": own("plugin.c"),
    "host.c": own("host.c"),
  });
  cc("-shared -fPIC library.c -o libown.so");
  cc("-shared -fPIC -O2 plugin.c -L. -lown -o plugin.so");
  cc("-rdynamic host.c -o host");
  expect(start("./host", "word").stdout).toBe(
    "constructed with 2 word\n44 44 46 42\n123456 0.5\n141.25\nmix 1 1\n0 1 1 1\n42\ndestroyed\n",
  );
});

test("a library's own function wins over the C library's of the same name", () => {
  enterFolder({
    "inner.c": "int getline(int n) { return n + 1; } int inner(void) { return getline(1); }",
    "outer.c": `int inner(void); int error(void) { return 10 * inner(); }
      static char pool[1 << 20]; int used;
      void *malloc(unsigned long size) { return pool + (used += size + 16 & -16) - size; }
      void free(void *block) {}`,
    "a.c":
      "extern int used; int error(void); char *strdup(const char *), *copy;\nint main(int count, char **words) { copy = strdup(*words); return error() + (used > 0); }",
  });
  cc("-shared -fPIC -fsemantic-interposition inner.c -o libinner.so");
  cc("-shared -fPIC outer.c -L. -linner -o libouter.so");
  cc("a.c -L. -louter -o a");
  expect(start("./a").status).toBe(21);
});

test("an old program keeps the old version of a function", () => {
  enterFolder({
    "one.c": "int f(void) { return 1; }",
    "two.c":
      'int old(void) { return 1; } int new(void) { return 2; } __asm__(".symver old, f@V1; .symver new, f@@V2");',
    map: "V1 { f; local: *; }; V2 { } V1;",
    "a.c": "int f(void); int main(void) { return f(); }",
  });
  for (const name of ["one", "two"]) {
    cc(`-shared -fPIC ${name}.c -Wl,--version-script=map -o libf.so`);
    cc(`a.c -L. -lf -o ${name}`);
  }
  expect([start("./one").status, start("./two").status]).toEqual([1, 2]);
});

test("a library that is missing, damaged or incomplete is named", () => {
  buildLibraryAndUser();
  const library = readFileSync("libown.so");
  const failure = (contents) => {
    rmSync("libown.so", { force: true });
    if (contents !== undefined) writeFileSync("libown.so", contents);
    const { status, stderr } = start("./user");
    expect(status).toBe(127);
    return stderr;
  };
  expect(failure(undefined)).toMatch(/cannot find the library libown\.so, wanted by .*user/);
  expect(failure(library.subarray(0, 1000))).toContain("libown.so: file is truncated");
  expect(failure(Buffer.from(library).fill(183, 18, 19))).toContain(
    "libown.so: is for another CPU",
  );
  expect(failure("text")).toContain("libown.so: not an ELF file");
  const renamed = Buffer.from(library.toString("latin1").replaceAll("bump", "bumq"), "latin1");
  expect(failure(renamed)).toContain("libown.so: undefined symbol: bumq");
});

test("dlopen reports a failure, and leaves nothing behind", () => {
  enterFolder({
    "bad.c": "__thread char v[600000]; int absent(void); int f(void) { return absent() + v[0]; }",
    "huge.c": "__thread char v[2 << 20];",
    "a.c": `#include <dlfcn.h>\n#include <stdio.h>
      int main(int count, char **names) { while (*++names) puts(dlopen(*names, RTLD_NOW) ? "opened" : dlerror()); }`,
  });
  cc("-shared -fPIC bad.c -o bad.so");
  cc("-shared -fPIC huge.c -o huge.so");
  cc("a.c -o a");
  cc("a.c -static -o static");
  expect(
    start("./a", "./bad.so", "./bad.so", "none.so", "./huge.so", "./static")
      .stdout.trim()
      .split("\n"),
  ).toEqual([
    expect.stringMatching(/bad\.so: undefined symbol: absent$/),
    expect.stringMatching(/bad\.so: undefined symbol: absent$/),
    expect.stringContaining("cannot find the library none.so"),
    expect.stringContaining("huge.so: no room for its thread-local variables"),
    expect.stringContaining("static: is a program"),
  ]);
  expect(start("./static", "./bad.so").stdout).toContain(
    "linked with -static cannot load libraries",
  );
});

test("quern load traces each step, and a function's binding at its first call only", () => {
  enterFolder({
    "f.c": "int f(void) { return 3; }",
    "a.c":
      '#include <stdio.h>\nint f(void); int main(void) { fputs("in main\\n", stderr); return f() + f(); }',
  });
  cc("-shared -fPIC f.c -o libf.so");
  cc("a.c -L. -lf -o a");
  const { status, stderr } = load("--trace", "a");
  expect(status).toBe(6);
  expect(
    stderr.match(/read headers|map a stack|jump to|needs libf|in main|bind f .* first call/g),
  ).toEqual([
    "read headers",
    "map a stack",
    "jump to",
    "needs libf",
    "read headers",
    "in main",
    expect.stringContaining("bind f"),
  ]);
});

test("quern load names a file that it cannot run", () => {
  buildLibraryAndUser();
  writeFileSync("short", readFileSync("user").subarray(0, 5000));
  for (const [path, cause] of [
    ["none", "No such file"],
    ["short", "file is truncated"],
    ["user.c", "not an ELF file"],
    ["libown.so", "has no entry point"],
  ]) {
    expect(load(path)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`${path}: ${cause}`),
    });
  }
});

describeWith(["gcc"], "with gcc's files", () => {
  test("quern load runs static and dynamic programs, ours and gcc's", () => {
    enterFolder({
      "a.c": program("everyday.c"),
      "echo.c":
        "int puts(const char *); int main(int count, char **words) { puts(words[2]); return count; }",
    });
    run("gcc -w -c a.c");
    for (const flags of ["-static", "-static-pie", "-pie"]) {
      run(`gcc ${flags} a.o -lm -o a`);
      expect(load("a").stdout, flags).toBe(program("everyday.txt"));
    }
    for (const flags of ["", "-static"]) {
      cc(`${flags} echo.c -o echo`);
      expect(load("echo", "--trace", "@é")).toMatchObject({ status: 3, stdout: "@é\n" });
    }
  });

  test("a library may use TLS descriptors, but not glibc", () => {
    buildLibraryAndUser();
    run("gcc -O2 -shared -fPIC -nostdlib -mtls-dialect=gnu2 library.c -o libown.so");
    expect(start("./user").stdout).toBe(USER_OUTPUT);
    run("gcc -shared -fPIC library.c -o libown.so");
    expect(start("./user").stderr).toContain("libown.so: needs the system's C library");
  });
});
