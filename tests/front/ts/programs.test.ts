import { join } from "node:path";
import { test } from "vitest";
import { project } from "../../support/quern.ts";
import { expectSameAsNode, testScriptsIn } from "../../support/scripts.ts";

testScriptsIn(join(import.meta.dirname, "programs"));

test("a large table of constants is built afresh each time", () => {
  const rows = Array.from({ length: 500 }, (_, id) => `{ id: ${id}, 1: -0.5, tags: ["a", null] }`);
  const text = `const table = () => [${rows}]; table()[7].tags.pop(); console.log(table().slice(7, 9));`;
  expectSameAsNode(project({ "table.js": text }).path("table.js"), { levels: ["2"] });
});
