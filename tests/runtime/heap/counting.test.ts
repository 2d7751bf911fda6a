import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { HOST, TEST_TARGETS } from "../../../bench/targets.ts";
import { BOUNDED, mostKilobytesHeld, SMALL_STACK } from "../../suites/counting/suite.ts";
import { scratchFolder } from "../../support/oracles.ts";
import { buildScript, runInNode, runScript, testScriptsIn } from "../../support/scripts.ts";

const flags = ["--memory=rc"];
const VERIFY = { QUERN_GC: "verify" };

function save(text) {
  const path = join(scratchFolder(), "program.mjs");
  writeFileSync(path, text);
  return path;
}

function run([program, ...args], env) {
  const options = { env: { ...process.env, ...env }, encoding: "utf8" };
  const { status, stdout, stderr } = spawnSync(program, args, options);
  return { status, stdout, stderr };
}

const runText = (text, env) => runScript(save(text), { flags, env });
const statistic = (stderr, pattern) => Number(pattern.exec(stderr)[1]);
const success = (stdout) => ({ status: 0, stdout, stderr: "" });

describe("with counts checked, and a trial whenever the heap grows", () => {
  testScriptsIn(join(import.meta.dirname, "counted"), { flags, env: { QUERN_GC: "stress" } });
});

test.each(TEST_TARGETS.filter((target) => target !== HOST))("counts hold on $name", (target) => {
  const path = join(import.meta.dirname, "counted/borrowing.js");
  const executable = buildScript(path, [...flags, `--target=${target.name}`, "-O1"]);
  const { stdout, stderr } = run(target.launch([executable]), { QUERN_GC: "stress,stats" });
  expect(stdout).toBe(runInNode(path).stdout);
  expect(stderr).toMatch(/verified the counts of [1-9]/);
});

test.each(BOUNDED)("$name runs in bounded memory and stack", ({ path, mostKilobytes }) => {
  const count = 500_000;
  const command = [...SMALL_STACK, buildScript(path, flags), `${count}`];
  const { stdout, stderr } = run(command, { QUERN_GC: "stats" });
  expect(stdout).toBe(`${count}\n`);
  expect(mostKilobytesHeld(stderr)).toBeLessThan(mostKilobytes(count));
});

test("an object is freed when its last reference goes, with no trial", () => {
  const { stdout, stderr } = runText(
    `const holder = { first: { second: {} } };
    const registry = new FinalizationRegistry((name) => console.log(name));
    const table = new WeakMap([[holder.first.second, {}]]);
    registry.register(table.get(holder.first.second), "its value is gone");
    const watcher = new WeakRef(holder.first.second);
    setImmediate(() => {
      holder.first = null;
      console.log(watcher.deref());
      setImmediate(() => console.log(table.has(holder), registry.unregister(holder)));
    });`,
    { QUERN_GC: "stats" },
  );
  expect(stdout).toBe("undefined\nits value is gone\nfalse false\n");
  expect(statistic(stderr, /trials: (\d+)/)).toBe(0);
});

test("a dead cycle is freed while the program sleeps", () => {
  const text = `
    const watcher = new WeakRef(((cycle) => (cycle.self = cycle))({}));
    setTimeout(() => console.log(watcher.deref()), 50);`;
  expect(runText(text)).toEqual(success("undefined\n"));
});

test("trials do work in proportion to allocation, though each suspect leads to all that lives", () => {
  const { stdout, stderr } = runText(
    `const live = Array.from({ length: 200000 }, (_, at) => ({ at }));
    let last;
    for (let at = 0; at < 2000000; at++) (last = { live, self: null }).self = last;
    console.log(last.live.length);`,
    { QUERN_GC: "stats" },
  );
  expect(stdout).toBe("200000\n");
  const allocated = statistic(stderr, /(\d+) KB allocated/);
  expect(statistic(stderr, /(\d+) KB in cycles/)).toBeGreaterThan(allocated / 2);
  expect(statistic(stderr, /scanned (\d+) KB/)).toBeLessThan(2 * allocated);
  expect(mostKilobytesHeld(stderr)).toBeLessThan(30_000);
});

test("a long chain of tail calls passes new objects, in bounded stack", () => {
  const text = `
    const steps = [
      (state) => (state.left === 0 ? state : steps[1]({ left: state.left - 1 }, 1, 2, [3])),
      (state, one, two, three) => steps[three[0] - two - one]({ ...state }),
    ];
    console.log(steps[0]({ left: 200000 }), steps[0]({ left: 3 }));`;
  expect(runText(text, VERIFY)).toEqual(success("{ left: 0 } { left: 0 }\n"));
});

test("a function with more live references than its exits can release still frees them", () => {
  const names = Array.from({ length: 40 }, (_, index) => `v${index}`);
  const text = `
    const makers = [(at) => ({ at }), (at) => ({ at: -at })];
    function wide(which) {
      let sum = 0;
      for (let round = 0; round < 2; round++) {
        ${names.map((name, at) => `const ${name} = makers[which](${at} + round);`).join("\n")}
        ${names.map((name) => `sum += makers[which](${name}.at).at;`).join("\n")}
      }
      return sum;
    }
    console.log(wide(0), wide(1));`;
  expect(runText(text, VERIFY)).toEqual(success("1600 1600\n"));
});

test("the heap's limit counts what lives, in cells and in buffers, and not dead cycles", () => {
  const executable = buildScript(
    save(`const kept = [];
    for (let at = 0; at < 2000; at++) {
      const cycle = { bytes: new Uint8Array(100000), list: new Array(10000).fill(0) };
      cycle.self = cycle;
      if (process.argv[2] in cycle) kept.push(cycle[process.argv[2]]);
    }
    console.log(kept.length);`),
    flags,
  );
  const keeping = (kept) => run([executable, kept], { QUERN_MAX_HEAP: "10" });
  const stderr = "FATAL ERROR: JavaScript heap out of memory\n";
  expect(keeping("nothing")).toEqual(success("0\n"));
  for (const kept of ["bytes", "list"])
    expect(keeping(kept)).toEqual({ status: 134, stdout: "", stderr });
});
