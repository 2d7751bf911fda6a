/** The steps that compile the runtime of scripts. Their code is bundled first, to run faster. */
import { createRequire } from "node:module";
import { join } from "node:path";
import type { Target } from "../../src/ir/target.ts";
import { bundleTool, ROOT } from "./bundle.ts";
import { digestOf, filesUnder } from "./remember.ts";
import type * as ScriptRuntime from "./script-runtime.ts";

/** What has a say in the machine code for given IR. */
const CODE_GENERATOR = /^(ir|opt|back|driver\/script\/manifest)/;

/** As the package ships it: from nothing, and refusing any error. */
export function scripts(targets: readonly Target[]): Promise<void> {
  return compile(targets, false);
}

/** For work on the runtime: only what changed is compiled, and a function with an error traps. */
export function scriptsQuickly(targets: readonly Target[]): Promise<void> {
  return compile(targets, true);
}

async function compile(targets: readonly Target[], reuse: boolean): Promise<void> {
  const tool = await bundleTool("scripts/build/script-runtime.ts");
  const { buildScriptRuntime }: typeof ScriptRuntime = createRequire(import.meta.url)(
    join(ROOT, tool),
  );
  const sources = filesUnder("src").filter((path) => CODE_GENERATOR.test(path));
  const compiler = digestOf(
    [],
    ["scripts/build/script-runtime.ts", ...sources.map((path) => `src/${path}`)],
  );
  const verify = process.env.QUERN_VERIFY !== undefined;
  for (const target of targets) {
    const errors = buildScriptRuntime({
      root: ROOT,
      target,
      compiler,
      reuse: reuse && !verify,
      verify,
    });
    if (errors.length === 0) continue;
    console.error(errors.join("\n"));
    if (!reuse) throw new Error("the runtime is not within its subset of TypeScript");
  }
}
