// Whole projects, built by the command, and run with their sources gone.
import { renameSync, rmSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { project } from "../../support/quern.ts";

const TSX = createRequire(import.meta.url).resolve("tsx");
const json = JSON.stringify;

function expectSameAsNode(files, entry, { links = {}, flags = [] } = {}) {
  const { path, run, quern } = project(
    Object.fromEntries(Object.entries(files).map(([name, text]) => [`my app/${name}`, text])),
  );
  for (const [name, target] of Object.entries(links)) symlinkSync(target, path(`my app/${name}`));
  const cwd = path("my app");
  const expected = run(
    process.execPath,
    [...(/\.tsx?$/.test(entry) ? ["--import", TSX] : []), entry],
    { cwd },
  );
  expect(expected).toMatchObject({ status: 0, stderr: "" });
  const built = quern(["build", entry, "--verify", "-o", "program", ...flags], { cwd });
  expect(built.status, built.stderr).toBe(0);
  renameSync(path("my app/program"), path("program"));
  rmSync(cwd, { recursive: true });
  expect(run("./program")).toEqual(expected);
}

test("CommonJS: cycles, the wrapper's variables, and names that are computed", () => {
  expectSameAsNode(
    {
      "main.js": `console.log(require("./a"), require("./a.js") === require("./a"), this === exports);
        console.log(require.main === module, require("./lib"), require("./data").list, typeof __filename);
        for (const name of ["en", "fr", "xx"])
          try { console.log(require("./locale/" + name)); } catch (error) { console.log(error.code); }
        try { require("optional"); } catch (error) { console.log(error.code); }
        try { require("./throws"); } catch (error) { console.log(error.message); }
        if (process.argv[9]) require("./never");
        console.log(require("./early"), require("./modern.mjs").default, require("./modern.mjs").__esModule);`,
      "a.js": 'exports.first = 1; exports.seen = require("./b").saw; exports.last = module.loaded;',
      "b.js": 'module.exports = { saw: { ...require("./a") } };',
      "lib/package.json": json({ main: "start" }),
      "lib/start.js":
        'module.exports = [require.main === module, !module.parent, __dirname.split("/").pop()];',
      "data.json": "\uFEFF" + json({ list: [1] }),
      "locale/en.js": 'module.exports = "hello";',
      "locale/fr.json": '"salut"',
      "throws.js": 'throw new Error("on load");',
      "never.js": 'console.log("ran");',
      "early.js": "var exports = (module.exports = { done: true }); return; exports.done = false;",
      "modern.mjs": "export default 5;",
    },
    "main.js",
  );
});

test("process keeps its members when it is handed to another file, or taken from an alias", () => {
  expectSameAsNode(
    {
      "main.js": 'const root = globalThis; require("./tool")(root.process);',
      "tool.js": `module.exports = (given) => {
        given.addListener("exit", () => console.log("left"));
        console.log(typeof given.cwd());
      };`,
    },
    "main.js",
    { flags: ["-O0"] },
  );
});

test("packages: exports, imports, links, and CommonJS seen from ES modules", () => {
  const store = "node_modules/.pnpm/linked@1/node_modules";
  expectSameAsNode(
    {
      "package.json": json({
        name: "app",
        type: "module",
        exports: { "./own": "./own.js" },
        imports: { "#tools/*": "./tools/*.js", "#dual": "dual" },
      }),
      "bin/main.js": `import dual from "#dual"; import part from "dual/parts/one"; import own from "app/own";
        import tool from "#tools/saw"; import linked from "linked";
        import old, { named, passed } from "@scope/old"; import * as all from "@scope/old";
        import { createRequire } from "node:module";
        const require = createRequire(import.meta.url);
        console.log(dual, part, own, tool, linked, old, named, passed, ["named", "default"].map((name) => name in all));
        console.log(require("dual"), require("../package.json").name, (await import("@scope/old")).named);`,
      "own.js": 'export default "own";',
      "tools/saw.js": 'export default "saw";',
      "node_modules/dual/package.json": json({
        exports: {
          ".": { browser: "./no.js", import: "./new.mjs", require: "./old.js" },
          "./parts/*": "./p/*.js",
        },
      }),
      "node_modules/dual/new.mjs": 'export default "imported";',
      "node_modules/dual/old.js": 'module.exports = "required";',
      "node_modules/dual/p/one.js": 'module.exports = "one";',
      "node_modules/@scope/old/index.js":
        'module.exports = { ...require("./more") }; module.exports.named = 1;',
      "node_modules/@scope/old/more.js": "exports.passed = 2;",
      "node_modules/@scope/old/more.ts": "not what was built",
      [`${store}/linked/index.js`]: 'module.exports = require("inner");',
      [`${store}/inner/index.js`]: 'module.exports = "beside the target";',
    },
    "command.js",
    {
      links: {
        "node_modules/linked": ".pnpm/linked@1/node_modules/linked",
        "command.js": "bin/main.js",
      },
    },
  );
});

test("tsconfig.json: paths, interop, JSX, old decorators and assigned fields", () => {
  expectSameAsNode(
    {
      "base.json": json({
        compilerOptions: { target: "ES2020", paths: { "@/*": ["./absent/*", "./src/*"] } },
      }),
      "tsconfig.json": `{ // A comment.
        "extends": "./base", "compilerOptions": { "jsx": "react-jsx", "jsxImportSource": "view", "experimentalDecorators": true, }, }`,
      "main.tsx": `import built, { extra } from "built"; import assigned = require("@/assigned"); import Service from "@/service";
        import classic from "./classic";
        const parts = { Item: "item" }, rest = { id: 1 };
        console.log(built, extra, assigned, require.main === module, new Service(3), Service.count, classic);
        console.log(JSON.stringify(<><a-b key="k" x="&lt;" y {...rest}>
          two
          lines {1}{/* nothing */}
        </a-b><parts.Item z=<i/> /></>));`,
      "classic.jsx": `/** @jsxRuntime classic @jsx make */ const make = (...all) => all; export default <p a="1">é{2}</p>;`,
      "src/assigned.ts": "export = { assigned: true };",
      "src/service.ts": `const note = (label) => (target, key, detail) => { console.log(label, typeof target, key, typeof detail); };
        const replace = (Old) => class extends Old { replaced = true; };
        class Base { size = 1; set mode(value) { console.log("set", value); } }
        @replace @note("class")
        export default class Service extends Base {
          @note("static") static count = 2;
          @note("field") size: number;
          mode = "fast";
          twice = this.given * 2;
          constructor(@note("given") private given: number) { super(); }
          @note("outer") @note("inner") run(@note("parameter") a = 1) {}
        }`,
      "node_modules/built/index.js":
        'exports.__esModule = true; exports.default = "default"; exports.extra = 1;',
      "node_modules/view/jsx-runtime.js":
        'exports.Fragment = "fragment"; exports.jsx = (...all) => all; exports.jsxs = (...all) => ["s", ...all];',
    },
    "main.tsx",
  );
});

test("files beside the sources are built in", () => {
  expectSameAsNode(
    {
      "main.mjs": `import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
        import { dirname, join } from "node:path"; import { fileURLToPath } from "node:url";
        const here = dirname(fileURLToPath(import.meta.url)), pages = join(here, "pages");
        for (const name of readdirSync(pages)) console.log(name, statSync(join(pages, name)).isDirectory());
        console.log(readFileSync(pages + "/é.html", "utf8"), readFileSync(new URL("./logo.bin", import.meta.url)));
        console.log(readFileSync([here, "told", "a.txt"].join("/"), "utf8"), existsSync(join(pages, "absent")));`,
      "pages/é.html": "<p>é</p>",
      "pages/deep/b.html": "",
      "logo.bin": Uint8Array.of(0, 255, 128),
      "told/a.txt": "told",
    },
    "main.mjs",
    { flags: ["-O0", "--embed", "told/*.txt"] },
  );
});

test("a file can be imported as text or as bytes, and a hidden one is not built in", () => {
  const { quern, run } = project({
    "main.mjs": `import text from "./a.txt" with { type: "text" }; import bytes from "./a.txt" with { type: "bytes" };
      import { existsSync } from "node:fs";
      console.log(text, bytes.join(), existsSync(import.meta.dirname + "/.env"));`,
    "a.txt": "é`",
    ".env": "SECRET=1",
    "out/placeholder": "",
  });
  expect(quern("build -O0 main.mjs -o out/program").stderr).toBe("");
  expect(run("out/program").stdout).toBe("é` 195,169,96 false\n");
  expect(quern("build main.mjs --embed none/*").stderr).toContain("no file matches 'none/*'");
});
