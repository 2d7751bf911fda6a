import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { TIER_MODES } from "../../suites/tiers/modes.ts";
import { buildAndRun } from "../../support/programs.ts";
import { project, ROOT } from "../../support/quern.ts";
import { runInNode } from "../../support/scripts.ts";

const LOW = ["--baseline-threshold=3", "--optimizing-threshold=10"];
const own = (name) => join(import.meta.dirname, "programs", name);

/** Runs a program that must succeed, and gives its output and the lines of its trace. */
function traced(args, files = {}) {
  const { status, stdout, stderr } = project(files).quern([
    "run",
    "--vm",
    "--trace-tiers",
    ...args,
  ]);
  expect(status, stderr).toBe(0);
  return { stdout, lines: stderr.split("\n").filter((line) => line !== "") };
}

function tracedC(source, flags = []) {
  return traced(["main.c", ...flags], { "main.c": `#include <stdio.h>\n${source}` });
}

/** The start of each line about a function: the event and the count. */
function eventsOf(name, lines) {
  const words = lines.map((line) => line.split(" ")).filter((line) => line[1] === name);
  return words.map(([event, , count]) => `${event} ${count}`);
}

const SQUARES = `
  __attribute__((noinline)) int square(int x) { return x * x; }
  int main(void) {
    unsigned sum = 0;
    for (int i = 0; i < 20000; i++) sum += square(i);
    printf("%u\\n", sum);
  }`;

test("dot is compiled at its thresholds, deoptimised by strings, and compiled again", () => {
  const path = join(ROOT, "examples/dot.js");
  const { stdout, lines } = traced([path, "--open-world", "--no-osr"]);
  expect(stdout).toBe(runInNode(path).stdout);
  const [baseline, optimizing, ...rest] = eventsOf("dot", lines);
  expect([baseline, optimizing]).toEqual(["baseline 1000", "optimizing 10000"]);
  expect(rest.map((event) => event.split(" ")[0])).toEqual(["deopt", "optimizing"]);
});

test("one long loop in main reaches the top tier", () => {
  const { stdout, lines } = tracedC(`int main(void) {
    unsigned hash = 0;
    for (unsigned i = 0; i < 5000000; i++) hash = hash * 31 + i;
    printf("%u\\n", hash);
  }`);
  let hash = 0;
  for (let i = 0; i < 5_000_000; i++) hash = (Math.imul(hash, 31) + i) >>> 0;
  expect(stdout).toBe(`${hash}\n`);
  expect(lines).toEqual(["osr main 100000 trips of the loop at main.c:4: to optimizing"]);
});

test("the thresholds and the highest tier can be set", () => {
  const events = (...flags) => eventsOf("square", tracedC(SQUARES, ["--no-osr", ...flags]).lines);
  expect(events(...LOW)).toEqual(["baseline 3", "optimizing 10"]);
  expect(events("--max-tier=baseline")).toEqual(["baseline 1000"]);
  expect(events("--max-tier=interpreter")).toEqual([]);
});

test.each(["0", "-1", "1e3", "10000000000"])("a threshold of %s is refused", (count) => {
  const { status, stderr } = project().quern(["run", "main.c", `--optimizing-threshold=${count}`]);
  expect([status, stderr]).toEqual([1, expect.stringContaining("use a number from 1 to")]);
});

test("a bet that was lost is not made again", () => {
  const { stdout, lines } = tracedC(
    `__attribute__((noinline)) int share(int total, int parts) { return total / parts; }
    int main(void) {
      volatile int two = 2, three = 3;
      int sum = 0;
      for (int i = 1; i <= 3000; i++) sum += share(60, i % 500 == 0 ? three : two);
      printf("%d\\n", sum);
    }`,
    ["--no-osr", ...LOW],
  );
  expect(stdout).toBe("89940\n");
  expect(lines.filter((line) => line.startsWith("deopt"))).toEqual([
    "deopt share 10 calls: a divisor was not 2 at main.c:2",
  ]);
});

test("a function that keeps taking new branches is compiled only a few times", () => {
  const branches = Array.from(
    { length: 200 },
    (_, index) => `if (step == ${index * 100 + 99}) printf("%d %d\\n", step, ${index} + state);`,
  );
  const { stdout, lines } = tracedC(
    `volatile int step, state;
    __attribute__((noinline)) void act(void) { ${branches.join("\n")} }
    int main(void) { for (step = 0; step < 20000; step++) act(); }`,
    ["--no-osr", ...LOW],
  );
  expect(stdout.trimEnd().split("\n")).toHaveLength(200);
  const events = eventsOf("act", lines);
  expect(events.length).toBeLessThan(8);
  expect(events.at(-1)).toMatch(/^optimizing/);
});

test("a trap after a call has changed tiers names each call once", () => {
  const source = `static int share(int total, int parts) {
      if (parts == 1) for (int time = 0; time < total; time++) __builtin_printf("%d", time);
      return total / parts;
    }
    int (*volatile callee)(int, int) = share;
    int main(void) {
      for (int parts = 500; ; parts--) callee(7, parts);
    }`;
  const { stderr } = project({ "main.c": source }).quern([
    "run",
    "main.c",
    "--trace-tiers",
    ...LOW,
  ]);
  expect(stderr).toMatch(/^deopt main .*, in share$/m);
  expect(stderr).toMatch(/divide by zero\n {2}in share at main.c:3.*\n {2}in main at main.c:7.*\n/);
  expect(stderr.match(/in main\b[^.]/g)).toHaveLength(1);
});

describe.each([
  ["transfers.c", [], (path) => buildAndRun({ inputs: [path] })],
  ["transfers.js", [], (path) => runInNode(path).stdout],
  ["transfers.js", ["--open-world"], (path) => runInNode(path).stdout],
])("%s %s", (name, flags, oracle) => {
  test("has the same output as its calls move between tiers", () => {
    const expected = oracle(own(name));
    const moved = traced([own(name), ...flags, ...LOW]);
    expect(moved.stdout).toBe(expected);
    expect(moved.lines).toContainEqual(expect.stringMatching(/^osr .*to optimizing.*inlines/));
    expect(moved.lines).toContainEqual(expect.stringMatching(/^deopt .*, in \w+$/));
    const failing = traced([own(name), ...flags, ...TIER_MODES["failing guards"]]);
    expect(failing.stdout).toBe(expected);
    expect(failing.lines).toContainEqual(expect.stringContaining("was made to fail"));
  });
});
