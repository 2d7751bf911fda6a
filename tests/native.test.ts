import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { NATIVE_EXECUTABLE } from "../src/host/native-layout.ts";
import { project, QUERN, ROOT } from "./support/quern.ts";

const IS_BUILT = existsSync(join(ROOT, NATIVE_EXECUTABLE));
/** Without the real one, an unoptimised one is made, as deep in the package. */
const NATIVE = join(ROOT, IS_BUILT ? NATIVE_EXECUTABLE : ".cache/native/quern");
const HAS_HOST = process.platform === "linux" && ["x64", "arm64"].includes(process.arch);
const EXAMPLE = join(ROOT, "examples/word-count.c");
const ALONE = { env: { ...process.env, QUERN_NODE: "/none" } };
const WARNS = "int main(void) { int unused; return 7; }\n";

/** Runs a command in Node and then natively, and expects the same of both. Gives what it printed. */
function both({ quern, run, path }, command, outputs = [], options = ALONE) {
  const args = command.split(" ");
  const outcomeOf = (result) => [result, outputs.map((name) => readFileSync(path(name), "latin1"))];
  const expected = outcomeOf(quern(args, options));
  expect(outcomeOf(run(NATIVE, args, options))).toEqual(expected);
  return expected[0];
}

describe.runIf(HAS_HOST)("the native executable", () => {
  beforeAll(() => {
    if (IS_BUILT) return;
    mkdirSync(dirname(NATIVE), { recursive: true });
    const args = [QUERN, "build", "-O0", "src/native.ts", "-o", NATIVE];
    execFileSync(process.execPath, args, { cwd: ROOT });
  }, 600_000);

  test("has each tool, and writes what Node does", () => {
    const made = project({ "a.c": readFileSync(EXAMPLE) });
    const steps = [
      ["cc -O2 -g -MD -c a.c", "a.o", "a.d"],
      ["cc -Os -S a.c", "a.s"],
      ["as a.s -o b.o", "b.o"],
      ["ar rcs liba.a a.o", "liba.a"],
      ["ranlib liba.a", "liba.a"],
      ["nm liba.a"],
      ["ld -r a.o -o c.o", "c.o"],
      ["cc liba.a -o program", "program"],
      ["strip program -o stripped", "stripped"],
      ["build a.c --target aarch64-linux -o arm", "arm"],
      ["build a.c --target wasm32-wasi", "a.wasm"],
    ];
    for (const [command, ...outputs] of steps) expect(both(made, command, outputs).status).toBe(0);
    expect(statSync(made.path("program")).mode & 0o100).not.toBe(0);
  });

  test("gives the same bytes and messages from several processes", () => {
    const made = project({ "a.c": readFileSync(EXAMPLE), "b.c": WARNS, "c.c": "int c = ;" });
    both(made, "cc -O2 -g --threads 3 -c a.c", ["a.o"]);
    const { stderr } = both(made, "cc -Wall --threads 3 -c a.c b.c c.c", ["a.o", "b.o"]);
    expect(stderr).toMatch(/b\.c.*warning.*c\.c.*error/s);
  });

  test("words the system's failures as Node does", () => {
    const made = project({ "a.c": WARNS });
    const commands = [
      "cc none.c",
      "cc -c a.c -o none/a.o",
      "cc -c a.c -o /dev/full",
      "as .",
      "cc -c a.c -o a.c",
    ];
    for (const command of commands) expect(both(made, command).status).toBe(1);
  });

  test("has the stack for the limits on nesting", () => {
    const depth = 990;
    const made = project({ "a.c": `int a = ${"(".repeat(depth)}1${")".repeat(depth)};` });
    expect(both(made, "cc -c a.c", ["a.o"]).status).toBe(0);
  });

  test("hands to Node what it lacks, with its input, and says nothing twice", () => {
    const made = project({ "a.c": WARNS, "b.c": "int b;", "app.ts": "console.log(1);" });
    const { stderr } = both(made, "build -v -Wall --checked -x c - -o a", ["a"], { input: WARNS });
    expect(stderr).toContain("unused");
    expect(both(made, "build --checked --threads 2 a.c b.c", ["a"], {}).status).toBe(0);
    expect(both(made, "build app.ts", ["app"], {}).status).toBe(0);
    expect(made.run(NATIVE, ["build", "app.ts"], ALONE).stderr).toContain("cannot run /none");
  });
});
