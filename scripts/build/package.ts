/** The steps that finish the package: type declarations, and V8's code cache. */
import { execFileSync } from "node:child_process";
import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./bundle.ts";

function runNode(args: readonly string[]): void {
  execFileSync(process.execPath, args, { cwd: ROOT, stdio: "inherit" });
}

export function types(): void {
  runNode(["node_modules/typescript/bin/tsc", "--project", "scripts/build/tsconfig.types.json"]);
  renameSync(join(ROOT, "dist/types/src/index.d.ts"), join(ROOT, "dist/quern.d.cts"));
  rmSync(join(ROOT, "dist/types"), { recursive: true });
}

/** Runs in a process of its own, started as the commands are: a cache is tied to V8's flags. */
export function cache(): void {
  runNode(["--input-type=commonjs", "--eval", 'require("./dist/launch.cjs").writeShippedCache()']);
}
