import { spawn } from "node:child_process";
import { once } from "node:events";
import { openSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { runCommandLine } from "../../src/cli/main.ts";
import { createNodeHost } from "../../src/host/node.ts";
import { project, QUERN } from "../support/quern.ts";
import { quern as api, buildBytecode } from "../support/vm.ts";

const FILES = {
  "main.c": `#include <stdio.h>
    int twice(int);
    int main(int count, char **words) { printf("%s %c", words[1], getchar()); return twice(count); }`,
  "twice.c": "int twice(int value) { return 2 * value; }",
  "unused.c": "int fork(void); __attribute__((constructor)) void split(void) { fork(); }",
};

test("sources run in the VM, and so does the bytecode of objects and archives", () => {
  const { quern } = project(FILES);
  const expected = { status: 4, stdout: "héllo x", stderr: "" };
  expect(quern("run --vm main.c twice.c -- héllo", { input: "x" })).toEqual(expected);
  quern("cc --target=bytecode -c main.c twice.c unused.c");
  quern("ar rc libparts.a unused.o twice.o");
  expect(quern("build --target bytecode main.o -L. -lparts -lm").stderr).toBe("");
  expect(quern("run main.qbc -- héllo", { input: "x" })).toEqual(expected);
  const listing = quern("objdump main.qbc").stdout;
  expect(listing).toMatch(/file format qbc-1.*function @main.*function @twice/s);
  expect(listing).not.toContain("split");
});

test("the VM is the default where the machine is no target", async () => {
  const { path } = project({ "a.c": "int main(void) { return sizeof(void *); }" });
  const host = Object.assign(createNodeHost(), { system: "aarch64-darwin" });
  expect(await runCommandLine(["run", path("a.c")], host)).toBe(4);
});

test("a trap is reported by its source, and a limit by its flag", () => {
  const { quern } = project({
    "a.c": `#include <stdlib.h>
      static int divide(int by) { return 7 / by; }
      int main(int count) { while (count > 1) *(volatile int *)malloc(4096) = 1; return divide(count - 1); }`,
  });
  expect(quern("run --vm a.c")).toMatchObject({
    status: 134,
    stderr: expect.stringMatching(
      /^a: trap: divide by zero\n {2}in divide at a.c:2:\d+\n {2}in main at a.c:3:/,
    ),
  });
  expect(quern("run --max-memory 8M a.c -- grow")).toMatchObject({
    status: 137,
    stderr: "a: out of memory: it needs more than the 8 MB of --max-memory\n",
  });
});

test("a program that waits for input still ends at its time limit", async () => {
  const { path } = project({
    "a.qbc": buildBytecode("int getchar(void); int main(void) { return getchar(); }"),
  });
  const stdio = ["pipe", openSync(path("output"), "w"), "ignore"];
  const child = spawn(process.execPath, [QUERN, "run", "--timeout=200ms", path("a.qbc")], {
    stdio,
  });
  expect((await once(child, "exit"))[0]).toBe(124);
});

test("what the VM cannot do is refused, with its place", () => {
  const { quern, path } = project({ "a.c": 'int main(void) {\n  asm("nop");\n}', "b.qbc": "text" });
  const refusal = (args) => {
    const { status, stderr } = quern(args);
    return status === 1 ? stderr : status;
  };
  expect(refusal("build --target bytecode a.c")).toMatch(
    /^a.c:2:.*inline assembly is not supported/,
  );
  expect(() => readFileSync(path("a.qbc"))).toThrow("ENOENT");
  expect(refusal("run b.qbc")).toBe("quern run: error: b.qbc: is not Quern bytecode\n");
  expect(refusal("run --timeout 1 --target riscv64-linux a.c")).toContain("need the VM");
});

test("the API runs a program on streams in memory, with no folder", async () => {
  const program = buildBytecode(`#include <stdio.h>
    #include <stdlib.h>
    int main(int count, char **words) {
      printf("%c %s %s", getchar(), words[1], getenv("NAME"));
      fputs(fopen("package.json", "r") ? "open" : "shut", stderr);
      return 5;
    }`);
  const options = {
    program,
    args: ["a"],
    input: "i",
    environment: { NAME: "n" },
    maxTier: "baseline",
  };
  const { status, ending, stdout, stderr } = await api.run(options);
  const texts = [stdout, stderr].map((bytes) => Buffer.from(bytes).toString());
  expect([status, ending, ...texts]).toEqual([5, "exit", "i a n", "shut"]);
  await expect(api.run({ program: program.subarray(0, 99) })).rejects.toThrow("damaged");
  expect(api.listBytecode(program)).toContain("function @main");
});
