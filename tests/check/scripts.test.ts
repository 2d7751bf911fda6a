import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project, ROOT } from "../support/quern.ts";

const OPTIONS = {
  strict: true,
  module: "preserve",
  allowImportingTsExtensions: true,
  noEmit: true,
};

function typedProject(files) {
  const made = project(files);
  mkdirSync(made.path("node_modules"));
  symlinkSync(join(ROOT, "node_modules/typescript"), made.path("node_modules/typescript"));
  return made;
}

function findings({ quern }, args) {
  const { status, stdout } = quern(`check --format json ${args}`);
  const parsed = JSON.parse(stdout);
  const lines = (parsed.findings ?? parsed).map(({ rule, location, message, notes }) =>
    [
      `${rule} ${location?.file}:${location?.line}:${location?.column} ${message}`,
      ...notes.map((note) => `${note.location.line}: ${note.message}`),
    ].join("\n"),
  );
  return { status, lines };
}

test("type errors come from the project's tsc, at the right byte, beside what cannot be built", () => {
  const made = typedProject({
    "tsconfig.json": JSON.stringify({ compilerOptions: OPTIONS }),
    "src/main.ts": 'import { n } from "./lib.ts";\nconsole.log(n, eval(String(n)));\n',
    "src/lib.ts": '\ufeffexport const é = "😀", n: number = é;\n',
  });
  const { status, lines } = findings(made, "src/main.ts");
  expect(status).toBe(1);
  expect(lines).toEqual([
    "type-error src/lib.ts:1:30 TS2322: Type 'string' is not assignable to type 'number'.",
    expect.stringMatching(/^eval src\/main.ts:2:/),
  ]);
});

test("--typecheck writes nothing after a type error, under a referenced configuration or none", () => {
  const { quern, path } = typedProject({
    "tsconfig.json": JSON.stringify({ files: [], references: [{ path: "./tsconfig.app.json" }] }),
    "tsconfig.app.json": JSON.stringify({
      compilerOptions: { ...OPTIONS, noUnusedLocals: true },
      include: ["app"],
    }),
    "app/main.ts": "const unused = 1;\nexport {};",
    "loose.ts": "const n: string = 1;",
    "right.ts": 'const n: string = "1";\nconsole.log(n);',
  });
  expect(quern("build --typecheck app/main.ts -o out")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("TS6133"),
  });
  expect(quern("build --typecheck loose.ts -o out")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("TS2322"),
  });
  expect(existsSync(path("out"))).toBe(false);
  expect(quern("run --typecheck right.ts")).toMatchObject({ status: 0, stdout: "1\n" });
});

test("with no tsc, check says so and --typecheck fails", () => {
  const made = project({ "main.ts": "console.log(1);", "main.js": "console.log(1);" });
  expect(findings(made, "main.ts")).toEqual({
    status: 0,
    lines: [expect.stringMatching(/^types-unchecked/)],
  });
  expect(findings(made, "main.js")).toEqual({ status: 0, lines: [] });
  expect(made.quern("build --typecheck main.ts")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("typescript package"),
  });
});

test("--explain leads from a generic operation to its cause, and spares proved functions", () => {
  const made = project({
    "main.mjs": `function proved(a) { return a * 2; }
function mixed(a) { return a + 1; }
function total(text) {
  const data = JSON.parse(text);
  return data.price * 2;
}
const point = { x: 1, y: 2 };
function read() { return point.x; }
delete point.y;
for (let i = 0; i < 9; i++) console.log(proved(i), mixed(i), mixed("a"), total("{}"), read());
`,
  });
  const { status, lines } = findings(made, "--explain main.mjs");
  expect(status).toBe(0);
  expect(lines).toEqual([
    expect.stringMatching(
      /'mixed' has 1 generic operation; here, an operand may be a number or a string\n2: it is parameter 1/,
    ),
    expect.stringMatching(
      /'total' has 2 generic operations; here, the object may be anything\n4: it is what this gives/,
    ),
    expect.stringMatching(
      /'read' has 1 .* may have any shape\n9: its properties may be added, deleted/,
    ),
  ]);
});

test("classes whose fields are assigned, as older tsconfig files ask, are still proved", () => {
  const made = typedProject({
    "tsconfig.json": JSON.stringify({
      compilerOptions: { ...OPTIONS, useDefineForClassFields: false },
    }),
    "main.ts": `class Base { constructor(readonly size: number) {} }
class Derived extends Base { margin = 2; area() { return this.size * this.margin; } }
for (let size = 0; size < 9; size++) console.log(new Derived(size).area());
`,
  });
  expect(findings(made, "--explain main.ts")).toEqual({ status: 0, lines: [] });
});
