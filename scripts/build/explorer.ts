/** Bundles the explorer's page, its worker and the browser's API, which share their chunks. */
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { licencesOf, ROOT } from "./bundle.ts";
import { filesUnder } from "./remember.ts";

const OUTPUT = "dist/explorer";
/** What the page offers, under `examples/`, besides all of `explorer/` there. */
const SHARED_EXAMPLES = ["word-count.c", "dot.js"];
const ENTRY_POINTS = {
  page: "explorer/main.ts",
  style: "explorer/styles/style.css",
  worker: "src/browser/inspector.ts",
  api: "src/browser.ts",
  sandbox: "src/browser/sandbox.ts",
};

export async function explorer(): Promise<void> {
  rmSync(join(ROOT, OUTPUT), { recursive: true, force: true });
  const paths = [
    ...SHARED_EXAMPLES,
    ...filesUnder("examples/explorer").map((name) => `explorer/${name}`),
  ];
  const examples = paths.map((path) => [
    basename(path),
    readFileSync(join(ROOT, "examples", path), "utf8"),
  ]);
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: ENTRY_POINTS,
    outdir: OUTPUT,
    chunkNames: "chunks/[name]-[hash]",
    bundle: true,
    splitting: true,
    format: "esm",
    target: "es2023",
    minify: true,
    metafile: true,
    logLevel: "warning",
    define: { EXAMPLE_TEXTS: JSON.stringify(Object.fromEntries(examples)) },
  });
  for (const name of ["index.html", "icon.svg"])
    copyFileSync(join(ROOT, "explorer", name), join(ROOT, OUTPUT, name));
  writeFileSync(join(ROOT, OUTPUT, "LICENSES.txt"), licencesOf(Object.keys(metafile.inputs)));
}
