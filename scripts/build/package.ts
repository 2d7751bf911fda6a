/** The steps that finish the package: archives, type declarations, and V8's code cache. */
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, constants } from "node:zlib";
import { files } from "../../package.json";
import { PACKED_EXTENSION } from "../../src/host/packed-files.ts";
import { baseNameOf } from "../../src/source/path.ts";
import { ROOT } from "./bundle.ts";
import { filesUnder } from "./remember.ts";

/** The package holds an archive in place of each file that it leaves out with this. */
const LEFT_OUT = "!dist/runtime/*/";
/** A higher one takes many times as long, to save a tenth. */
const BROTLI_QUALITY = 6;

export function compress(bytes: Uint8Array): Uint8Array {
  const params = {
    [constants.BROTLI_PARAM_QUALITY]: BROTLI_QUALITY,
    [constants.BROTLI_PARAM_LGWIN]: constants.BROTLI_MAX_WINDOW_BITS,
  };
  return brotliCompressSync(bytes, { params });
}

export function archives(): void {
  for (const name of filesUnder("dist/runtime")) {
    if (!files.includes(LEFT_OUT + baseNameOf(name))) continue;
    const path = join(ROOT, "dist/runtime", name);
    writeFileSync(path + PACKED_EXTENSION, compress(readFileSync(path)));
  }
}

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
  mkdirSync(join(ROOT, "dist/explorer"), { recursive: true });
  writeFileSync(join(ROOT, "dist/explorer/api.d.ts"), withContract("browser"));
  rmSync(join(ROOT, "dist/types"), { recursive: true });
}

/** Runs in a process of its own, started as the commands are: a cache is tied to V8's flags. */
export function cache(): void {
  runNode(["--input-type=commonjs", "--eval", 'require("./dist/launch.cjs").writeShippedCache()']);
}
