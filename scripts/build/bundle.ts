/** Bundles the compiler into one CommonJS file, which Node loads much sooner than ES modules. */
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

export const ROOT = join(import.meta.dirname, "../..");

export async function bundle(): Promise<void> {
  await build({
    absWorkingDir: ROOT,
    entryPoints: {
      quern: "src/bundle.ts",
      launch: "src/host/launch.ts",
      worker: "src/host/worker.ts",
    },
    outdir: "dist",
    outExtension: { ".js": ".cjs" },
    bundle: true,
    platform: "node",
    format: "cjs",
    target: "node20",
    // Less text loads sooner. Names stay, for profiles and stack traces.
    minifySyntax: true,
    minifyWhitespace: true,
    lineLimit: 160,
    supported: { "dynamic-import": false },
    define: { "import.meta.dirname": "__dirname" },
    logLevel: "warning",
  });
  // V8 checks only the length of the source against a cache, so a stale one must not survive.
  for (const name of readdirSync(join(ROOT, "dist"))) {
    if (name.endsWith(".cache")) rmSync(join(ROOT, "dist", name));
  }
}
