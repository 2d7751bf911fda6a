import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/quern.ts";
import { PAGES } from "./pages.ts";

const read = (path) => readFileSync(join(ROOT, path), "utf8");

/** What a pattern finds in any page, where `isSound` refuses it. */
function faults(pattern, isSound) {
  return PAGES.flatMap(({ path, text }) =>
    [...text.matchAll(pattern)]
      .filter(([, ...parts]) => !isSound(...parts, path))
      .map(([found]) => `${path}: ${found}`),
  );
}

function anchorsOf(path) {
  return Array.from(read(path).matchAll(/^#+ (.*)/gm), ([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

test("every link leads to a file, and to a heading in it", () => {
  const broken = faults(/\]\((?!https?:)([^#)\s]*)(?:#([\w-]+))?\)/g, (file, anchor, page) => {
    const path = file === "" ? page : join(dirname(page), file);
    return existsSync(join(ROOT, path)) && (!anchor || anchorsOf(path).includes(anchor));
  });
  expect(broken).toEqual([]);
});

test("every command for working on Quern names a script, suite, section or test that exists", () => {
  const { scripts } = JSON.parse(read("package.json"));
  const tables = { suite: read("tests/suites/main.ts"), bench: read("bench/main.ts") };
  const unknown = [
    ...faults(/npm run ([\w:-]+)/g, (name) => name in scripts),
    ...faults(/npm run (suite|bench) -- ([a-z][\w-]*)/g, (script, name) =>
      new RegExp(`^  "?${name}"?[,:]`, "m").test(tables[script]),
    ),
    ...faults(/npx (?:vitest run|tsx) ([\w/.-]+)/g, (path) => existsSync(join(ROOT, path))),
  ];
  expect(unknown).toEqual([]);
});
