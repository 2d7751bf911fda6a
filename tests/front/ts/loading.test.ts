import { describe, expect, test } from "vitest";
import { withBuiltInModules } from "../../../src/front/ts/modules/built-in.ts";
import { loadProgram } from "../../../src/front/ts/modules/load.ts";
import { Residence } from "../../../src/front/ts/scopes/model.ts";
import { createNodeHost } from "../../../src/host/node.ts";
import { Diagnostics } from "../../../src/source/diagnostics.ts";
import { QuernError } from "../../../src/source/error.ts";
import { SourceMap } from "../../../src/source/source-map.ts";
import { project, ROOT } from "../../support/quern.ts";

/** Loads the first file. Gives the program, and its errors and warnings as "file:line:column: text". */
function load(files) {
  const { folder, path } = project(files);
  const diagnostics = new Diagnostics(new SourceMap());
  let program = null;
  try {
    program = loadProgram(
      [{ path: path(Object.keys(files)[0]) }],
      withBuiltInModules(createNodeHost(), ROOT),
      diagnostics,
    );
  } catch (error) {
    if (!(error instanceof QuernError)) throw error;
    diagnostics.fatal(error);
  }
  const messages = diagnostics.reported.map(({ position, message }) => {
    const { file, line, column } = diagnostics.sources.locate(position);
    return `${file.slice(folder.length + 1)}:${line}:${column}: ${message}`;
  });
  return { program, messages };
}

describe("a fault is reported at its place", () => {
  test.each([
    [{ "a.ts": "let a = 1;\nlet a = 2;" }, "a.ts:2:5: Identifier 'a' has already been declared"],
    [{ "a.js": "\uFEFF#!/bin/node\r\n'é😀' + ;" }, "a.js:2:12: Unexpected token"],
    [{ "a.js": "export {};\nlet x = );" }, "a.js:2:9: Unexpected token"],
    [{ "a.js": "x = /(/;" }, "a.js:1:5: Invalid regular expression: /(/: Unterminated group"],
    [
      { "a.js": "with (a) {}", "package.json": '{"type":"module"}' },
      "a.js:1:1: 'with' in strict mode",
    ],
    [{ "a.js": 'import "./b.js";' }, "a.js:1:8: Cannot find module './b.js'"],
    [{ "a.js": 'import "left-pad";' }, "a.js:1:8: Cannot find module 'left-pad'"],
    [{ "a.js": 'import "./my b/b.js";', "my b/b.js": "\n)" }, "my b/b.js:2:1: Unexpected token"],
    [{ "a.js": 'import "./b.json";', "b.json": '{"a":1,}' }, "b.json:1:8: Expected double-quoted"],
    [
      { "a.ts": 'import { b } from "./b";\nb();', "b.ts": "export {};" },
      "a.ts:1:10: The requested module './b' does not provide an export named 'b'",
    ],
    [
      {
        "a.js": 'import { x } from "./b.js";',
        "b.js": 'export * from "./c.js"; export * from "./d.js";',
        "c.js": "export let x;",
        "d.js": "export let x;",
      },
      "a.js:1:10: The requested module './b.js' contains conflicting star exports for name 'x'",
    ],
    [
      {
        "a.ts": 'import b = require("./b");',
        "b.js": 'require("./c");',
        "c.js": 'exports.d = require("d").e;',
      },
      /^c.js:1:21: Cannot find module 'd'\n {2}imported from .*b.js\n {2}imported from .*a.ts$/,
    ],
    [
      { "a.js": 'import "p/hidden";', "node_modules/p/package.json": '{"exports":"./p.js"}' },
      `a.js:1:8: Package subpath './hidden' is not defined by "exports"`,
    ],
    [
      { "a.js": 'import "p";', "node_modules/p/package.json": "{" },
      /^a.js:1:8: .*p.package.json: /,
    ],
    [
      {
        "a.js": 'require("p");',
        "node_modules/p/index.js": 'exports.open = () => require("./p.node");',
        "node_modules/p/p.node": "",
      },
      /^node_modules.p.index.js:1:30: '.*p.node' is or loads a native add-on/,
    ],
    [
      { "a.mjs": 'import { b } from "./b.cjs";', "b.cjs": "exports.c = 1;" },
      "a.mjs:1:10: The requested module './b.cjs' does not provide an export named 'b'",
    ],
    [
      {
        "a.ts": "@mark class A {}",
        "tsconfig.json":
          '{"compilerOptions":{"experimentalDecorators":true,"emitDecoratorMetadata":true}}',
      },
      "a.ts:1:2: 'emitDecoratorMetadata' in tsconfig.json is not supported",
    ],
  ])("%j", (files, message) => {
    const { program, messages } = load(files);
    expect(program).toBeNull();
    expect(messages).toHaveLength(1);
    expect(messages[0]).toMatch(message);
  });
});

test.each([
  ["eval(process.argv[2]);", "a.js:1:1: 'eval' compiles only constant strings"],
  ['import("./b.js");', "a.js:1:8: Cannot find module './b.js', so that import"],
  ["import(process.argv[2]);", "a.js:1:8: this import() will be rejected"],
  [
    'try { require("./b.js"); } catch {}',
    "a.js:1:15: Cannot find module './b.js', so that require",
  ],
  ["new Intl.RelativeTimeFormat();", "a.js:1:5: 'Intl' is not supported"],
  ['require("tls");', "a.js:1:9: Node's module 'tls' is not supported, and is empty"],
  ['import { watch } from "node:fs";', "a.js:1:10: 'watch' of 'node:fs' is not supported"],
  ['const os = require("os");\nos.getPriority();', "a.js:2:1: 'os.getPriority' is not supported"],
])("%s builds, with a warning", (text, message) => {
  const { program, messages } = load({ "a.js": text });
  expect(program).not.toBeNull();
  expect(messages).toEqual([expect.stringContaining(message)]);
});

test("imports find TypeScript's files, each once, and skip those used only for types", () => {
  const { program } = load({
    "main.ts": `import "./a.js"; import "./b"; import "./b/../a.ts"; import "./c.mjs";
      import { Shape } from "./absent.ts"; let shape: Shape;`,
    "a.ts": "",
    "a.js": "stale output",
    "b/index.ts": "",
    "c.mts": "",
  });
  const names = program.units.map(({ code }) => code.source.path.split("/").at(-1));
  expect(names).toEqual(["a.ts", "index.ts", "c.mts", "main.ts"]);
});

describe("the variable x", () => {
  test.each([
    ["let x = 0; x++;", Residence.Local, false],
    ["let x = 0; use(() => x++);", Residence.Static, false],
    ["(function () { let x = 0; use(() => x++); })();", Residence.Static, false],
    ["for (;;) { let x = 0; use(() => x++); }", Residence.Boxed, false],
    ["use(() => { const x = 0; return () => x; });", Residence.Local, false],
    ["use(() => { var x = 0; return () => x; });", Residence.Local, false],
    ["use(() => { const x = () => x(); return x; });", Residence.Local, false],
    ["use(() => { function f() { return x; } const x = 0; return f; });", Residence.Local, false],
    ["use(() => { use(f); const x = 0; function f() { return x; } });", Residence.Boxed, true],
    ["function f() { g(); } const x = 0; function g() { x; } f();", Residence.Static, false],
    ["switch (use) { case 0: let x; case 1: x; }", Residence.Local, true],
  ])("in %s", (text, residence, isChecked) => {
    const { allScopes } = load({ "a.mjs": text }).program.analysis;
    const binding = allScopes.find(({ bindings }) => bindings.has("x")).bindings.get("x");
    expect(binding.residence).toBe(residence);
    expect(binding.references.some(({ needsCheck }) => needsCheck)).toBe(isChecked);
  });
});
