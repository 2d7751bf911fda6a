/** The steps that finish the package: type declarations, and V8's code cache. */
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./bundle.ts";

function runNode(args: readonly string[]): void {
  execFileSync(process.execPath, args, { cwd: ROOT, stdio: "inherit" });
}

export function types(): void {
  runNode(["node_modules/typescript/bin/tsc", "--project", "scripts/build/tsconfig.types.json"]);
  const read = (name: string): string =>
    readFileSync(join(ROOT, `dist/types/src/${name}.d.ts`), "utf8");
  // An entry point's declarations name only the contract's, so the two make one file.
  const withContract = (entry: string): string =>
    read("api/contract") + read(entry).replace(/^.* from "\.\/api\/contract\.ts";\n/gm, "");
  writeFileSync(join(ROOT, "dist/quern.d.cts"), withContract("index"));
  rmSync(join(ROOT, "dist/types"), { recursive: true });
}

/** Runs in a process of its own, started as the commands are: a cache is tied to V8's flags. */
export function cache(): void {
  runNode(["--input-type=commonjs", "--eval", 'require("./dist/launch.cjs").writeShippedCache()']);
}
