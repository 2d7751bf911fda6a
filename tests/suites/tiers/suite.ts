// Lua, SQLite and the torture tests, each built to bytecode once and run in every mode of the VM.

import { readFileSync, realpathSync } from "node:fs";
import { basename, join } from "node:path";
import { Worker } from "node:worker_threads";
import { buildSteps, PROGRAMS } from "../../../bench/programs.ts";
import { type TestTarget, WASM } from "../../../bench/targets.ts";
import { bundleTool, ROOT } from "../../../scripts/build/bundle.ts";
import { type Case, type Suite, type Trial, Verdict } from "../case.ts";
import { runWorkloads } from "../programs.ts";
import { buildTest, passes, runTest, tortureFiles } from "../torture.ts";
import { TIER_MODES } from "./modes.ts";
import type { Answer, Request } from "./thread.ts";

const RUN_SECONDS = 300;

/** Its programs run in a process of their own, with these flags. */
export function bytecode(flags: string[] = []): TestTarget {
  const launch = (command: string[]): string[] => {
    const words = WASM.launch(command);
    return words.toSpliced(words.indexOf("--"), 0, ...flags);
  };
  return { ...WASM, name: "bytecode", launch, validator: undefined };
}

/** Threads that stay warm from one program to the next. One that fails is not used again. */
class Threads {
  private readonly idle: Worker[] = [];

  constructor(private readonly script: string) {}

  run(request: Request): Promise<Answer[]> {
    const worker = this.idle.pop() ?? this.start();
    return new Promise((resolve, reject) => {
      const fail = (verdict: Verdict): void => {
        clearTimeout(timer);
        worker.terminate();
        reject(verdict);
      };
      const timer = setTimeout(fail, RUN_SECONDS * 1000, new Verdict("timeout", "while running"));
      worker.removeAllListeners("message").removeAllListeners("error");
      worker.on("error", (error) =>
        fail(new Verdict("crashed compiler", `${error}`.split("\n")[0])),
      );
      worker.on("message", (answers: Answer[]) => {
        clearTimeout(timer);
        this.idle.push(worker);
        resolve(answers);
      });
      worker.unref();
      worker.postMessage(request);
    });
  }

  private start(): Worker {
    const resourceLimits = { stackSizeMb: 64, maxYoungGenerationSizeMb: 96 };
    return new Worker(this.script, { workerData: ROOT, execArgv: [], resourceLimits });
  }
}

function realProgram(name: string): Case {
  const run = async (trial: Trial): Promise<void> => {
    const program = await PROGRAMS[name]();
    for (const step of buildSteps(program)) await trial.on(bytecode()).compile(step);
    for (const [mode, flags] of Object.entries(TIER_MODES)) {
      await runWorkloads(trial.on(bytecode(flags)), program).catch((error) => {
        throw error instanceof Verdict
          ? new Verdict(error.kind, `${mode}: ${error.message}`)
          : error;
      });
    }
  };
  return { name, run };
}

async function runInThreads(trial: Trial, file: string, threads: Threads): Promise<void> {
  await buildTest(trial.on(bytecode()), file);
  const folder = realpathSync(trial.folder);
  const program = readFileSync(join(folder, "test"));
  const modes = Object.values(TIER_MODES).map((flags) => [...trial.flags, ...flags]);
  trial.transcript.push(...modes.map((flags) => `quern run test ${flags.join(" ")}`));
  const answers = await threads.run({ program, modes, folder });
  for (const [index, mode] of Object.keys(TIER_MODES).entries()) {
    const { ending, output } = answers[index];
    const wrong = (detail: string): Verdict => new Verdict("wrong result", `${mode}: ${detail}`);
    if (ending.kind === "trap") throw wrong(ending.cause);
    if (ending.kind !== "exit" || ending.status !== 0) throw wrong("it failed");
    if (output !== answers[0].output) throw wrong("its output differs");
  }
}

function tortureTest(file: string, threads: Threads): Case {
  const run = async (trial: Trial): Promise<void> => {
    try {
      await runInThreads(trial, file, threads);
    } catch (error) {
      if (!(error instanceof Verdict) || error.kind === "skipped") throw error;
      const asModule = trial.on(WASM, join(trial.folder, "wasm"));
      throw (await passes(runTest(asModule, file)))
        ? error
        : new Verdict("skipped", "fails on wasm");
    }
  };
  return { name: basename(file, ".c"), run };
}

export const tiers: Suite = {
  defaultLevels: "2",
  async cases(): Promise<Case[]> {
    const threads = new Threads(join(ROOT, await bundleTool("tests/suites/tiers/thread.ts")));
    const small = tortureFiles().map((file) => tortureTest(file, threads));
    return [...small, realProgram("lua"), realProgram("sqlite")];
  },
};
