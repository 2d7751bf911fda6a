// Runs one small program after another in the VM, since most of a fresh process's time would go on
// warming up the compiler that the tiers use.

import { parentPort, workerData } from "node:worker_threads";
import { applyFlags } from "../../../src/driver/flags/parse.ts";
import { Job } from "../../../src/driver/job.ts";
import { runtimeFolder } from "../../../src/driver/toolchain.ts";
import { keptStreams } from "../../../src/host/kept-streams.ts";
import { createNodeHost } from "../../../src/host/node.ts";
import { NodeSystem } from "../../../src/host/node-system.ts";
import type { Ending } from "../../../src/host/system.ts";
import { WASM32_WASI } from "../../../src/ir/target.ts";
import { Platform } from "../../../src/vm/platform.ts";
import { type RunSettings, runProgram } from "../../../src/vm/run.ts";

export interface Request {
  program: Uint8Array;
  flags: string[];
  folder: string;
}

export interface Answer {
  ending: Ending;
  output: string;
}

const platform = new Platform(createNodeHost(), runtimeFolder(workerData, WASM32_WASI));

parentPort?.on("message", ({ program, flags, folder }: Request) => {
  const job = new Job("build");
  applyFlags(job, flags);
  const settings: RunSettings = { path: "test", tiers: job.tiers, verifies: job.code.verify };
  const grants = [".", folder].map((name) => ({ name, path: folder }));
  const environment = { PWD: folder };
  const task = { program, args: ["test"], environment, folders: [folder], grants, settings };
  const chunks: Uint8Array[] = [];
  const streams = keptStreams(new Uint8Array(0), (_, bytes) => chunks.push(bytes));
  const ending = runProgram(task, new NodeSystem(streams), platform);
  parentPort?.postMessage({ ending, output: Buffer.concat(chunks).toString() } satisfies Answer);
});
