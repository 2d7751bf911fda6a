/** The VM, for a browser. What scripts need of it is fetched only for them. */
import { holdsScript } from "../bytecode/script.ts";
import { runtimeFolder } from "../driver/toolchain.ts";
import type { Host } from "../host/host.ts";
import type { Ending, SandboxTask, System } from "../host/system.ts";
import { WASM32_WASI } from "../ir/target.ts";
import { type ImageRequest, linkImage } from "../vm/image.ts";
import { Platform } from "../vm/platform.ts";
import { runProgram } from "../vm/run.ts";
import { MOST_CALLS } from "../vm/trace.ts";

export function createPlatform(host: Host): Platform {
  return new Platform(host, runtimeFolder(host.packageFolder, WASM32_WASI));
}

export function createLinkChecker(host: Host): { checkLink(request: ImageRequest): void } {
  return { checkLink: (request) => linkImage(request, createPlatform(host)) };
}

export async function runTask(
  task: SandboxTask,
  system: System,
  platform: Platform,
): Promise<Ending> {
  Error.stackTraceLimit = MOST_CALLS;
  if (!holdsScript(task.program)) return runProgram(task, system, platform);
  const { LinkedRuntime, runScript } = await import("./scripts.ts");
  return runScript(task, system, new LinkedRuntime(platform));
}
