// The folder that `quern explore --write` makes, under a path of its own on a plain host.
import { readFileSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { launchChromium, Visit } from "../../bench/explorer.ts";
import { TARGET_NAMES } from "../../src/inspect/program.ts";
import { PAGES } from "../docs/pages.ts";
import { describeWith } from "../support/oracles.ts";
import { project } from "../support/quern.ts";
import { serveFolder } from "../support/static-host.ts";

const SOURCE = '#include <stdio.h>\nint main(void) { printf("%d\\n", 6 * 7); }\n';
const WORKER = `import { BuildError, build, check, run } from "./site/api.js";
const request = (text, options) => ({ inputs: ["main.c"], files: { "main.c": text }, ...options });
const outputs = [];
for (const target of ${JSON.stringify(TARGET_NAMES)})
  outputs.push([...(await build(request(${JSON.stringify(SOURCE)}, { target }))).output]);
const error = await build(request("int x = ;")).catch((thrown) => thrown);
const leak = "#include <stdlib.h>\\nvoid f(void) { char *p = malloc(1); if (p) *p = 0; }";
const endless = await build(request("int main(void) { for (;;); }", { target: "wasm32-wasi" }));
postMessage({
  outputs,
  failure: error instanceof BuildError && error.diagnostics[0].location,
  rules: (await check(request(leak))).map(({ rule }) => rule),
  ending: (await run({ program: endless.output, timeout: 0.05 })).ending,
});`;

describeWith(["chromium"], "the explorer's folder on a static host", () => {
  test("opens with the files named, and its API works in a worker", async () => {
    const manual = PAGES.find(({ path }) => path === "docs/api.md");
    const { folder, path, quern } = project({ "main.c": SOURCE, "worker.js": WORKER });
    writeFileSync(path("compile.js"), manual.blocks.find(({ language }) => language === "js").body);
    expect(quern("explore main.c --write site")).toMatchObject({ status: 0, stderr: "" });
    const browser = await launchChromium();
    onTestFinished(() => browser.close());
    const visit = await Visit.open(browser, `${await serveFolder(folder)}/site/index.html`);
    expect(await visit.view.innerText()).toContain("printf");

    const answerOf = (name) =>
      visit.page.evaluate(`new Promise((resolve, reject) => {
        const worker = new Worker("../${name}", { type: "module" });
        worker.onmessage = ({ data }) => resolve(data);
        worker.onerror = ({ message }) => reject(new Error(message));
      })`);
    expect(await answerOf("compile.js")).toBe("Hello\n");
    const { outputs, ...others } = await answerOf("worker.js");
    expect(others).toEqual({
      failure: { file: "main.c", line: 1, column: 9 },
      rules: ["leak"],
      ending: "time",
    });
    for (const [index, target] of TARGET_NAMES.entries()) {
      const args = ["build", "main.c", "--target", target, "-o", "built"];
      expect(quern(args).status).toBe(0);
      expect(Buffer.from(outputs[index]).equals(readFileSync(path("built"))), target).toBe(true);
    }
    expect(visit.errors).toEqual([]);
  });
});
