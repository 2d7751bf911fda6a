import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { describeWith, runTool, scratchFolder } from "../../support/oracles.ts";
import { buildScript } from "../../support/scripts.ts";

const LEAK = join(import.meta.dirname, "scripts/leak.ts");

function takeSnapshot(flags) {
  const path = join(scratchFolder(), "a leak.heapsnapshot");
  const { stdout } = spawnSync(buildScript(LEAK, flags), [path], { encoding: "utf8" });
  expect(stdout).toBe(
    "true\ntrue\nENOTDIR\nERR_INVALID_ARG_TYPE\nERR_INVALID_ARG_VALUE\nCaptured {} true\n",
  );
  return readFileSync(path, "utf8");
}

/** Runs in the developer tools' own page, with the loader behind their Memory panel. */
async function analyse([module, text]) {
  const { HeapSnapshot, HeapSnapshotLoader } = await import(module);
  const problems = [];
  const sendEvent = (name, data) => name === "BrokenSnapshot" && problems.push(data);
  const loader = new HeapSnapshotLoader.HeapSnapshotLoader({ sendEvent });
  loader.write(text);
  loader.close();
  const { port1, port2 } = new MessageChannel();
  new HeapSnapshot.SecondaryInitManager(port2);
  const snapshot = await loader.buildSnapshot(port1);
  const classes = Object.values(snapshot.getAggregatesByClassKey(false));
  const counts = Object.fromEntries(classes.map(({ name, count }) => [name, count]));
  const node = snapshot.rootNode();
  [node.nodeIndex] = classes.find(({ name }) => name === "Session").idxs;
  const retained = node.retainedSize();
  let label = "";
  for (const edges = node.edges(); edges.hasNext(); edges.next()) {
    if (edges.item().name() === "label") label = edges.item().node().name();
  }
  const path = [];
  while (node.distance() > 1) {
    const edges = node.retainers();
    while (edges.item().node().distance() >= node.distance()) edges.next();
    path.unshift(edges.item().name());
    node.nodeIndex = edges.item().node().nodeIndex;
  }
  return { problems, counts, retained, label, path };
}

describeWith(["chromium"], "Chromium's developer tools", () => {
  test("find what is alive in a snapshot, and what holds it", async () => {
    const executablePath = runTool("sh", ["-c", "command -v chromium"]).trim();
    const browser = await chromium.launch({ executablePath });
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    const folder = "devtools://devtools/bundled";
    await page.goto(`${folder}/js_app.html`);
    const module = `${folder}/entrypoints/heap_snapshot_worker/heap_snapshot_worker.js`;
    // Vitest rewrites the `import()` of any function in this file.
    const source = String(analyse).replace(/\w+import\w+\(/, "import(");
    for (const mode of ["gc", "rc"]) {
      const argument = JSON.stringify([module, takeSnapshot(["--memory", mode])]);
      const found = await page.evaluate(`(${source})(${argument})`);
      expect(found.problems).toEqual([]);
      expect(found.counts).toMatchObject({ Session: 25, Captured: 25, Attached: 25 });
      expect(found.counts).not.toHaveProperty("Orphan");
      expect(found.counts).not.toHaveProperty("Dropped");
      expect(found.retained).toBeGreaterThan(100_000);
      expect(found.label).toMatch(/^séance "\d+" ☃$/);
      expect(found.path.slice(-3, -1)).toEqual(["sessions", "table"]);
    }
  });
});

test("a snapshot with no path is named as Node names it", () => {
  const cwd = scratchFolder();
  const source = join(scratchFolder(), "program.mjs");
  writeFileSync(source, `console.log((await import("node:v8")).writeHeapSnapshot());`);
  const { stdout } = spawnSync(buildScript(source), { cwd, encoding: "utf8" });
  expect(stdout).toMatch(/^Heap\.\d{8}\.\d{6}\.\d+\.0\.001\.heapsnapshot\n$/);
  expect(readdirSync(cwd)).toContain(stdout.trim());
});
