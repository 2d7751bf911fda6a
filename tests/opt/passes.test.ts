// Each file in cases/ names its passes on the first line, then holds IR, a line "; becomes", and
// the functions as the passes must leave them.
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parseModule } from "../../src/ir/text/parse.ts";
import { printFunction } from "../../src/ir/text/print.ts";
import { verifyFunction } from "../../src/ir/verify.ts";
import { lowerManaged, optimizeModule, runPass } from "../../src/opt/optimize.ts";

const folder = new URL("cases/", import.meta.url);

test.each(readdirSync(folder))("%s", (name) => {
  const [input, expected] = readFileSync(new URL(name, folder), "utf8").split("; becomes\n");
  const passes = /^; passes: (.*)/.exec(input)[1].split(" ");
  const module = parseModule(input);
  if (passes[0] === "module") optimizeModule(module, { level: 2, verify: true });
  if (passes[0] === "lower-managed") lowerManaged(module, { level: 2, verify: true });
  const bodies = module.globals.map((global) => global.body).filter((body) => body !== null);
  for (const fn of bodies) {
    for (const pass of passes.filter((pass) => pass !== "module" && pass !== "lower-managed")) {
      runPass(module, fn, pass);
      verifyFunction(module, fn);
    }
  }
  expect(bodies.map((fn) => `${printFunction(module, fn)}\n`).join("")).toBe(expected);
});

test("an unknown pass is refused with the names of the known ones", () => {
  const run = () => optimizeModule(parseModule(""), { level: 2, disable: ["gvn"] });
  expect(run).toThrow(/unknown pass 'gvn'; the passes are inline, .*simplify/);
});

test("a pass that the back end depends on cannot be turned off", () => {
  const run = () => optimizeModule(parseModule(""), { level: 2, disable: ["lay-out"] });
  expect(run).toThrow("the pass 'lay-out' cannot be turned off");
});
