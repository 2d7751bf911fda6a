import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CROSS_TARGETS } from "../../../bench/targets.ts";
import { build } from "../../../src/index.ts";
import { describeTargets, outputOf } from "../../libc/programs.ts";
import { scratchFolder } from "../../support/oracles.ts";

const programs = new Map();

function run(source, ...args) {
  if (!programs.has(source)) {
    programs.set(
      source,
      build({ inputs: [join(import.meta.dirname, source)], libc: "bundled" }).output,
    );
  }
  const folder = scratchFolder();
  writeFileSync(join(folder, "program"), programs.get(source), { mode: 0o755 });
  const { status, signal, stderr } = spawnSync("./program", args, {
    cwd: folder,
    encoding: "utf8",
  });
  return { ending: signal ?? status, stderr };
}

const PASSED = { ending: 0, stderr: "" };
const abortedWith = (message) => ({ ending: "SIGABRT", stderr: expect.stringMatching(message) });

describe("malloc", { timeout: 60_000 }, () => {
  test.each(["one thread", "threads and forks"])(
    "keeps blocks apart and merges them all: %s",
    (name) => {
      expect(run("malloc.c", name)).toEqual(PASSED);
    },
  );

  test.each(["gives memory back", "out of memory"])("%s", (name) => {
    expect(run("malloc.c", name)).toEqual(PASSED);
  });

  test.each(["twice", "inside", "stack", "resize"])("aborts on a bad pointer: %s", (how) => {
    for (const size of ["40", "100000", "30000000"]) {
      expect(run("malloc.c", how, size)).toEqual(abortedWith(/free/));
    }
  });
});

describe.each(
  ["arena", "pool", "first fit", "binary buddy", "Fibonacci buddy"].map((name, kind) => [
    name,
    String(kind),
  ]),
)("the %s heap", { timeout: 60_000 }, (_, kind) => {
  test("keeps blocks apart and inside its region, and merges back into one", () => {
    expect(run("regions.c", kind)).toEqual(PASSED);
  });

  test("aborts on a double free", () => {
    expect(run("regions.c", kind, "twice")).toEqual(abortedWith(/not in use/));
  });
});

describeTargets(
  "the allocators",
  (target) => {
    test.each([
      ["malloc.c", "one thread"],
      ["regions.c", "2"],
      ["regions.c", "4"],
    ])("%s %s keeps blocks apart and merges them", (source, scenario) => {
      expect(outputOf(`../runtime/heap/${source}`, target, "bundled", [scenario])).toBe("");
    });
  },
  CROSS_TARGETS,
);
