/** The entry point of `dist/vm.cjs`, which only running a program in the sandbox, or linking bytecode, loads. */
import { runtimeFolder } from "./driver/toolchain.ts";
import { keptStreams } from "./host/kept-streams.ts";
import { createNodeHost } from "./host/node.ts";
import { NodeSystem } from "./host/node-system.ts";
import type { Ending, SandboxTask, System } from "./host/system.ts";
import { WASM32_WASI } from "./ir/target.ts";
import { encodeText } from "./source/text.ts";
import { type ImageRequest, linkImage } from "./vm/image.ts";
import { DEFAULT_TIER_OPTIONS } from "./vm/optimise/options.ts";
import { Platform, REHEARSAL_FILE } from "./vm/platform.ts";
import { type RunSettings, runProgram as runOn } from "./vm/run.ts";

function createPlatform(): Platform {
  const host = createNodeHost();
  return new Platform(host, runtimeFolder(host.packageFolder, WASM32_WASI));
}

export function runProgram(task: SandboxTask, system: System): Ending {
  return runOn(task, system, createPlatform());
}

/** Throws what the linker has to say of a program's modules. */
export function checkLink(request: ImageRequest): void {
  linkImage(request, createPlatform());
}

/** Does a typical run, since a code cache holds only the functions that have run. */
export function rehearse(): void {
  const { host, runtimeFolder: folder } = createPlatform();
  const program = host.readFile(`${folder}/${REHEARSAL_FILE}`);
  if (program === undefined) return;
  const tiers = { ...DEFAULT_TIER_OPTIONS, baselineThreshold: 2, optimizingThreshold: 10 };
  const settings: RunSettings = { path: "", tiers, verifies: false };
  const task = { program, args: [""], environment: {}, folders: [], grants: [], settings };
  const input = encodeText("to be or not to be\n".repeat(100));
  runProgram(task, new NodeSystem(keptStreams(input, () => {})));
}
