import { spawn } from "node:child_process";
import { once } from "node:events";
import { linkSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { project, QUERN } from "../support/quern.ts";

const FILES = {
  "good.c": '#include "good.h"\nint main(void) { return ANSWER; }\n',
  "good.h": "#define ANSWER 0\n",
  "syntax.c": "int main(void) { return 1 +; }\n",
  "undefined.c": "int absent(void);\nint main(void) { return absent(); }\n",
  "binary.c": readFileSync(process.execPath).subarray(0, 4096),
  "wide.c": Buffer.from("\ufeffint x;", "utf16le"),
  "glibc.c": "#include <gnu/libc-version.h>\n",
  "other.cpp": "",
  "self.rsp": "@self.rsp",
  "folder.c/x": "",
  out: "precious",
};

test.each([
  ["cc syntax.c -o out", "syntax.c:1:28: error:"],
  ["build good.c syntax.c -o out", "syntax.c:1:28: error:"],
  ["cc undefined.c -o out", "undefined reference to 'absent'"],
  ["cc absent.c -o out", "absent.c: no such file"],
  ["cc -c folder.c -o out", "folder.c: is a directory"],
  ["cc binary.c -o out", "binary.c: is a binary file"],
  ["cc wide.c -o out", "wide.c: is UTF-16"],
  ["build other.cpp -o out", "does not compile C++"],
  ["cc good.c -fopenmp -o out", "Quern has no OpenMP"],
  ["cc good.c --coverage -o out", "Quern has no coverage"],
  ["build glibc.c -o out", "file not found; the system has it, so try --libc system"],
  ["cc good.c -labsent -o out", "-labsent"],
  ["cc good.c -fbogus -o out", "unknown or unsupported option '-fbogus'"],
  ["cc good.c -fsanitize=thread -o out", "unsupported sanitizer 'thread'"],
  ["cc good.c -std=c++17 -o out", "does not compile C++"],
  ["build good.c --target vax -o out", "use x86_64-linux"],
  ["build good.c --disable-pass bogus -o out", "unknown pass 'bogus'"],
  ["cc good.c -o", "missing value after '-o'"],
  ["cc -c good.c syntax.c -o out", "-o names one output"],
  ["cc @self.rsp", "response files"],
  ["cc -o out", "no input files"],
  ["cc -c good.c -o absent/out", "cannot write absent/out: no such file or directory"],
  ["cc -c good.c -o /dev/full", "no space left on device"],
  ["cc good.c -o ./good.c", "would replace the input 'good.c'"],
  ["cc -c good.c -o good.h", "would replace the input 'good.h'"],
  ["bulid good.c", "unknown command 'bulid'"],
])("quern %s fails cleanly", (command, message) => {
  const { quern, folder, path } = project(FILES);
  const before = readdirSync(folder);
  const { status, stderr } = quern(command);
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/internal error|\n\s+at /);
  expect(status).toBe(1);
  expect(readdirSync(folder)).toEqual(before);
  for (const name of ["out", "good.c", "good.h"]) {
    expect(readFileSync(path(name), "utf8")).toBe(FILES[name]);
  }
});

test("a truncated object is named", () => {
  const { quern, path } = project(FILES);
  quern("cc -c good.c");
  writeFileSync(path("good.o"), readFileSync(path("good.o")).subarray(0, 200));
  expect(quern("cc good.o")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("good.o"),
  });
});

test("an output that is a hard link to an input is refused", () => {
  const { quern, path } = project(FILES);
  linkSync(path("good.c"), path("alias"));
  expect(quern("cc good.c -o alias").stderr).toContain("would replace the input");
});

test("a write that fails halfway leaves the old output and nothing else", () => {
  const { run, folder, path } = project(FILES);
  const before = readdirSync(folder);
  const script = 'trap "" XFSZ; ulimit -f 1; exec "$0" "$1" cc good.c -o out';
  const { status, stderr } = run("sh", ["-c", script, process.execPath, QUERN]);
  expect([status, stderr]).toEqual([1, "quern: error: cannot write out: file too large\n"]);
  expect(readFileSync(path("out"), "utf8")).toBe("precious");
  expect(readdirSync(folder)).toEqual(before);
});

test("Ctrl-C leaves the old output", async () => {
  const { folder, path } = project(FILES);
  const child = spawn(process.execPath, [QUERN, "cc", "-v", "-", "-o", "out"], { cwd: folder });
  await once(child.stderr, "data");
  child.kill("SIGINT");
  expect(await once(child, "exit")).toEqual([null, "SIGINT"]);
  expect(readFileSync(path("out"), "utf8")).toBe("precious");
});

test("devices and pipes are written to, not replaced", () => {
  const { quern, run, path } = project(FILES);
  expect(quern("cc good.c -o /dev/null").status).toBe(0);
  expect(statSync("/dev/null").isCharacterDevice()).toBe(true);
  const script = 'mkfifo pipe; "$0" "$1" cc -E -P good.c -o pipe & cat pipe; wait';
  expect(run("sh", ["-c", script, process.execPath, QUERN]).stdout).toContain("return 0;");
  expect(statSync(path("pipe")).isFIFO()).toBe(true);
});
