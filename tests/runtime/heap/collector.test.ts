import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../support/oracles.ts";
import { project } from "../../support/quern.ts";
import { buildScript, expectSameAsNode, runInNode, runScript } from "../../support/scripts.ts";

const SURVIVAL = join(import.meta.dirname, "scripts/survival.js");
const MUTATION = join(import.meta.dirname, "scripts/mutation.js");

function runText(text, env) {
  const path = join(scratchFolder(), "program.js");
  writeFileSync(path, text);
  return runScript(path, { env });
}

function statistic(stderr, pattern) {
  return Number(pattern.exec(stderr)[1]);
}

test("data comes through collections whole", () => expectSameAsNode(SURVIVAL));

test("data comes through a collection at every allocation", () =>
  expectSameAsNode(SURVIVAL, { env: { QUERN_GC: "stress" } }));

test("references that move are not lost by marking or compaction", () => {
  const program = buildScript(MUTATION);
  for (const mode of ["verify", "stress"]) {
    const env = { QUERN_GC: `${mode},stats` };
    const { stdout, stderr } = spawnSync(program, { env, encoding: "utf8" });
    expect(stdout, stderr).toBe(runInNode(MUTATION, { env }).stdout);
    expect(statistic(stderr, /(\d+) cycles/)).toBeGreaterThan(4);
    expect(statistic(stderr, /(\d+) pages compacted/)).toBeGreaterThan(10);
  }
});

test("a huge array, Map and WeakMap are marked in many steps", () => {
  const text = `
    const keys = Array.from({ length: 100000 }, (_, at) => ({ at }));
    const list = new Array(4000000).fill(keys[0]);
    const map = new Map(keys.map((key) => [key, key]));
    const weak = new WeakMap(map);
    const recent = [];
    for (let at = 0; at < 3000000; at++) recent[at % 100000] = { at };
    console.log(list.length, map.size, weak.has(keys[7]), recent.length);`;
  const { stdout, stderr } = runText(text, { QUERN_GC: "stats" });
  expect(stdout).toBe("4000000 100000 true 100000\n");
  expect(statistic(stderr, /steps: (\d+) pauses/)).toBeGreaterThan(250);
  expect(statistic(stderr, /limit: (\d+) pauses/)).toBe(0);
  const rows = [...stderr.matchAll(/pauses under \d+ us: (\d+)/g)];
  expect(rows.reduce((sum, [, count]) => sum + Number(count), 0)).toBe(
    statistic(stderr, /steps: (\d+) pauses/) + statistic(stderr, /minor: (\d+) pauses/),
  );
});

test("garbage of every kind stays within a small heap", () => {
  const text = `
    const recent = [];
    for (let round = 0; round < 400; round++) {
      const cells = Array.from({ length: 5000 }, (_, at) => ({ at }));
      recent[round % 4] = [cells, new Array(50000).fill(0), new Uint8Array(500000)];
    }
    console.log(recent.length);`;
  const { stdout, stderr } = runText(text, { QUERN_GC: "stats" });
  expect(stdout).toBe("4\n");
  expect(statistic(stderr, /(\d+) KB allocated/)).toBeGreaterThan(200_000);
  expect(statistic(stderr, /at most (\d+) KB old/)).toBeLessThan(24_000);
});

test("pages that a spike has left sparse are compacted", () => {
  const text = `
    let all = Array.from({ length: 1500000 }, (_, at) => ({ at }));
    all = all.filter(({ at }) => at % 50 === 0);
    const recent = [];
    for (let round = 0; round < 200; round++) recent[round % 2] = new Array(100000).fill(0);
    console.log(all.reduce((sum, { at }) => sum + at, recent.length));`;
  const { stdout, stderr } = runText(text, { QUERN_GC: "stats" });
  expect(stdout).toBe(`${(50 * 29999 * 30000) / 2 + 2}\n`);
  expect(statistic(stderr, /(\d+) pages compacted/)).toBeGreaterThan(0);
});

test("an uncaught error prints its stack and exits with status 1", () => {
  const text = `function fail() {\n  throw new TypeError("no good");\n}\nconsole.log("start");\nfail();`;
  const { status, stdout, stderr } = runText(text);
  expect([status, stdout]).toEqual([1, "start\n"]);
  expect(stderr).toMatch(
    /TypeError: no good\n +at fail \(.*program\.js:2:9\)\n +at .*program\.js:5:1\n/,
  );
});

test("runaway recursion throws within the stack of a main thread on WebAssembly", () => {
  const sums = Array.from(
    { length: 60 },
    (_, index) => `const v${index} = x * ${index}.5 + depth;`,
  );
  const { quern, run } = project({
    "deep.js": `
      let depth = 0;
      function narrow() { depth++; return narrow() + 1; }
      function wide(x) {
        depth++;
        ${sums.join(" ")}
        return wide(x + 1) + ${sums.map((_, index) => `v${index}`).join(" + ")};
      }
      function throughBuiltIn() { depth++; [1].map(throughBuiltIn); }
      for (const recurse of [narrow, wide, throughBuiltIn]) {
        depth = 0;
        try { recurse(0.5); } catch (error) { console.log(error.name, depth > 500); }
      }`,
    "host.mjs": `
      import { readFileSync } from "node:fs";
      import { WASI } from "node:wasi";
      const wasi = new WASI({ version: "preview1" });
      wasi.start((await WebAssembly.instantiate(readFileSync("deep.wasm"), wasi.getImportObject())).instance);`,
  });
  expect(quern("build --target wasm32-wasi deep.js -o deep.wasm").stderr).toBe("");
  const { stdout } = run(process.execPath, ["--no-turbo-fast-api-calls", "host.mjs"]);
  expect(stdout).toBe("RangeError true\n".repeat(3));
});
