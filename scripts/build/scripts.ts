/** The steps that compile the runtime of scripts. Their code is bundled first, to run faster. */
import { mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { IMAGE_FILE } from "../../src/driver/script/live/runtime.ts";
import { MANIFEST_FILES } from "../../src/driver/script/manifest.ts";
import { runtimeFolder } from "../../src/driver/toolchain.ts";
import { tuneEngine } from "../../src/host/engine-flags.ts";
import type { MemoryMode } from "../../src/ir/managed.ts";
import type { Target } from "../../src/ir/target.ts";
import { bundleTool, ROOT } from "./bundle.ts";
import { digestOf, filesUnder, recall, remember } from "./remember.ts";
import type * as ScriptImage from "./script-image.ts";
import type * as ScriptRuntime from "./script-runtime.ts";

const BACK_ENDS = {
  x86_64: "back/x64/",
  aarch64: "back/arm64/",
  riscv64: "back/riscv64/",
  wasm32: "back/wasm/",
};
const CODE_GENERATOR = /^(ir|opt|back|driver\/script\/manifest)/;

/** As the package ships it: from nothing, and refusing any error. */
export function scripts(targets: readonly Target[], modes: readonly MemoryMode[]): Promise<void> {
  return compile(targets, modes, false);
}

/** For work on the runtime: only what changed is compiled, and a function with an error traps. */
export function scriptsQuickly(
  targets: readonly Target[],
  modes: readonly MemoryMode[],
): Promise<void> {
  return compile(targets, modes, true);
}

async function compile(
  targets: readonly Target[],
  modes: readonly MemoryMode[],
  reuses: boolean,
): Promise<void> {
  tuneEngine();
  const tool = join(ROOT, await bundleTool("scripts/build/script-runtime.ts"));
  const { buildScriptRuntime }: typeof ScriptRuntime = createRequire(import.meta.url)(tool);
  const verify = process.env.QUERN_VERIFY !== undefined;
  for (const [target, memory] of targets.flatMap((one) =>
    modes.map((mode) => [one, mode] as const),
  )) {
    const generator = generatorDigest(target);
    // With counts, a function's code depends on what is inferred of all that it calls.
    const isReusable = memory === "gc";
    const earlier = reuses && isReusable && !verify ? recall(generator) : undefined;
    const { manifest, errors } = buildScriptRuntime({
      root: ROOT,
      target,
      memory,
      earlier,
      verify,
    });
    if (errors.length > 0) console.error(errors.join("\n"));
    if (errors.length > 0 && !reuses) throw new Error("the runtime is not within its subset");
    const folder = runtimeFolder(ROOT, target);
    mkdirSync(folder, { recursive: true });
    if (isReusable) remember(generator, manifest);
    writeFileSync(join(folder, MANIFEST_FILES[memory]), manifest);
    if (target.cpu === "wasm32" && memory === "gc") await linkImage(target);
  }
}

async function linkImage(target: Target): Promise<void> {
  const tool = join(ROOT, await bundleTool("scripts/build/script-image.ts"));
  const { buildScriptImage }: typeof ScriptImage = createRequire(import.meta.url)(tool);
  writeFileSync(join(runtimeFolder(ROOT, target), IMAGE_FILE), buildScriptImage(ROOT, target));
}

/** Stands for all that has a say in the machine code for given IR. */
function generatorDigest({ name, cpu }: Target): string {
  const isForeign = (path: string): boolean =>
    Object.entries(BACK_ENDS).some(([other, folder]) => other !== cpu && path.startsWith(folder));
  const sources = filesUnder("src").filter((path) => CODE_GENERATOR.test(path) && !isForeign(path));
  return digestOf(
    [name],
    ["scripts/build/script-runtime.ts", ...sources.map((path) => `src/${path}`)],
  );
}
