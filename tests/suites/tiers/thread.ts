// Runs one small program after another in the VM, since most of a fresh process's time would go on
// warming up the compiler that the tiers use.

import { parentPort, workerData } from "node:worker_threads";
import { readContainer } from "../../../src/bytecode/container.ts";
import { readModules } from "../../../src/bytecode/program.ts";
import { applyFlags } from "../../../src/driver/flags/parse.ts";
import { Job } from "../../../src/driver/job.ts";
import { runtimeFolder } from "../../../src/driver/toolchain.ts";
import { keptStreams } from "../../../src/host/kept-streams.ts";
import { createNodeHost } from "../../../src/host/node.ts";
import { NodeSystem } from "../../../src/host/node-system.ts";
import type { Ending } from "../../../src/host/system.ts";
import { WASM32_WASI } from "../../../src/ir/target.ts";
import { linkImage } from "../../../src/vm/image.ts";
import { Platform } from "../../../src/vm/platform.ts";
import { type RunSettings, runInMachine } from "../../../src/vm/run.ts";

export interface Request {
  program: Uint8Array;
  /** The flags of each run. */
  modes: string[][];
  folder: string;
}

export interface Answer {
  ending: Ending;
  output: string;
}

const platform = new Platform(createNodeHost(), runtimeFolder(workerData, WASM32_WASI));

parentPort?.on("message", ({ program, modes, folder }: Request) => {
  const units = readModules(readContainer(program));
  const image = linkImage({ units }, platform);
  const grants = [".", folder].map((name) => ({ name, path: folder }));
  const task = { program, args: ["test"], environment: { PWD: folder }, folders: [folder], grants };
  const answers = modes.map((flags): Answer => {
    const job = new Job("build");
    applyFlags(job, flags);
    const settings: RunSettings = { path: "test", tiers: job.tiers, verifies: job.code.verify };
    const chunks: Uint8Array[] = [];
    const system = new NodeSystem(keptStreams(new Uint8Array(0), (_, bytes) => chunks.push(bytes)));
    const ending = runInMachine({ ...task, settings }, system, platform, image, { units });
    return { ending, output: Buffer.concat(chunks).toString() };
  });
  parentPort?.postMessage(answers);
});
