import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { buildAndRun } from "../support/programs.ts";

const folder = import.meta.dirname;
const sources = readdirSync(folder).filter((name) => name.endsWith(".c"));

test("every check of rewrites.c holds at -Os", () => {
  expect(buildAndRun({ inputs: [join(folder, "rewrites.c")], flags: ["-Os"] })).toBe("");
});

describe.each([0, 2])("at -O%i", (optimize) => {
  test.each(sources)("every check of %s holds", (name) => {
    const options = { inputs: [join(folder, name)], optimize, libraries: ["m"] };
    expect(buildAndRun(options)).toBe("");
  });
});
