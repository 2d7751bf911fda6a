/** Bundles the compiler into one CommonJS file, which Node loads much sooner than ES modules. */
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, parse } from "node:path";
import { build, transform } from "esbuild";
import { NATIVE_COMMANDS, NATIVE_FOLDER } from "../../src/host/native-layout.ts";
import { exposeConstants } from "./constants.ts";

export const ROOT = join(import.meta.dirname, "../..");

const ENTRY_POINTS = {
  quern: "src/bundle.ts",
  scripts: "src/script-bundle.ts",
  check: "src/check-bundle.ts",
  checked: "src/checked-bundle.ts",
  lsp: "src/lsp-bundle.ts",
  vm: "src/vm-bundle.ts",
  live: "src/live-bundle.ts",
  explore: "src/explore-bundle.ts",
  launch: "src/host/launch.ts",
  commands: "src/host/commands.ts",
  worker: "src/host/worker.ts",
  "sandbox-worker": "src/host/sandbox-worker.ts",
};
const TOOLS = ".cache/tools";
/** The dead code by which `import` learns the names that a CommonJS file exports. */
const EXPORT_ANNOTATION = /^0 && \(module\.exports = \{[^}]*\}\);$/m;

export async function bundle(): Promise<void> {
  const dist = join(ROOT, "dist");
  mkdirSync(dist, { recursive: true });
  // V8 checks only the length of the source against a cache, so a stale one must not survive.
  for (const name of readdirSync(dist)) if (name.endsWith(".cache")) rmSync(join(dist, name));
  // Nor must an executable that was compiled from other sources.
  rmSync(join(ROOT, NATIVE_FOLDER), { recursive: true, force: true });
  commands();
  writeFileSync(join(dist, "LICENSES.txt"), licencesOf(await bundleInto("dist", ENTRY_POINTS)));
}

/** Writes the files that npm links, as they are before their first run; see src/host/commands.ts. */
export function commands(): void {
  const folder = join(ROOT, "dist/commands");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), '{ "type": "commonjs" }\n');
  for (const tool of ["", ...NATIVE_COMMANDS.filter((name) => name !== "build")]) {
    const args = tool === "" ? "__filename" : `__filename, "${tool}"`;
    const text = `#!/usr/bin/env node\nrequire("../commands.cjs").runCommand(${args});\n`;
    writeFileSync(join(folder, tool === "" ? "quern" : `quern-${tool}`), text, { mode: 0o755 });
  }
}

/** The notices of the packages that some of the bundled files come from. */
export function licencesOf(inputs: readonly string[]): string {
  const folders = inputs.flatMap(
    (path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  const notices = [...new Set(folders)].map((folder) => {
    const file = readdirSync(join(ROOT, folder)).find((name) => /^licen[cs]e/i.test(name));
    const name = folder.replace(/.*node_modules\//, "");
    if (file === undefined) throw new Error(`${name} is bundled, but has no licence file`);
    return `${name}\n\n${readFileSync(join(ROOT, folder, file), "utf8")}`;
  });
  return notices.sort().join("\n\n");
}

/** Bundles a part of the build itself, and gives the result's path in the repository. */
export async function bundleTool(source: string): Promise<string> {
  mkdirSync(join(ROOT, TOOLS), { recursive: true });
  await bundleInto(TOOLS, { [parse(source).name]: source });
  return `${TOOLS}/${parse(source).name}.cjs`;
}

/** Gives the paths of the files that went in. */
async function bundleInto(outdir: string, entryPoints: Record<string, string>): Promise<string[]> {
  const { outputFiles, metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints,
    outdir,
    outExtension: { ".js": ".cjs" },
    write: false,
    metafile: true,
    bundle: true,
    platform: "node",
    format: "cjs",
    target: "node20",
    // Without template literals, no line of a string can pass for a declaration.
    supported: { "dynamic-import": false, "template-literal": false },
    define: { "import.meta.dirname": "__dirname" },
    logLevel: "warning",
  });
  for (const { path, text } of outputFiles) writeFileSync(path, await optimise(text));
  return Object.keys(metafile.inputs);
}

/** Less text loads sooner. Names stay, for profiles and stack traces. */
async function optimise(bundled: string): Promise<string> {
  const { code, numbers } = exposeConstants(bundled);
  const minified = await transform(code, {
    define: numbers,
    target: "node20",
    minifySyntax: true,
    minifyWhitespace: true,
    lineLimit: 160,
    logLevel: "warning",
  });
  return minified.code + (EXPORT_ANNOTATION.exec(bundled)?.[0] ?? "");
}
