import { runScript } from "../../src/driver/script/live/run.ts";
import { LinkedRuntime } from "../../src/driver/script/live/runtime.ts";
import { platform, runHere } from "./vm.ts";

export const runtime = new LinkedRuntime(platform);

/** As `runHere`, for the bytecode of scripts. */
export function runScriptHere(program, tiers, task) {
  return runHere(program, tiers, task, (whole, system) => runScript(whole, system, runtime));
}
