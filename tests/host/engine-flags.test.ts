import { join } from "node:path";
import { buildSync } from "esbuild";
import { expect, test } from "vitest";
import { project, ROOT } from "../support/quern.ts";

test("compiling for speed leaves the flags that the code caches were made under", () => {
  // In a process of its own, since the flags are the whole process's.
  const contents = `import { cachedDataVersionTag } from "node:v8";
    import { compileForSpeed, tuneEngine } from "./host/engine-flags.ts";
    import { WASM_HEADER } from "./object/wasm.ts";
    tuneEngine();
    const tag = cachedDataVersionTag();
    for (const isAtOnce of [false, true]) compileForSpeed(Uint8Array.from(WASM_HEADER), isAtOnce);
    console.log(cachedDataVersionTag() - tag);`;
  const { run, path } = project();
  const stdin = { contents, resolveDir: join(ROOT, "src") };
  buildSync({ stdin, bundle: true, platform: "node", outfile: path("flags.cjs") });
  expect(run(process.execPath, ["flags.cjs"])).toEqual({ status: 0, stdout: "0\n", stderr: "" });
});
