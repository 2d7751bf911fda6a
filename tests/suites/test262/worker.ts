// A thread that builds and runs the tests that it is sent, and says how each fared.

import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { parentPort, workerData } from "node:worker_threads";
import type { Host } from "../../../src/host/host.ts";
import { createNodeHost } from "../../../src/host/node.ts";
import type * as Quern from "../../../src/index.ts";
import { QuernError } from "../../../src/source/error.ts";
import { Batch, type Compiled } from "./batch.ts";
import { ASYNC_FINISHED, FINISHED, Harness, type Script } from "./harness.ts";
import { Machines } from "./machine.ts";
import { modesOf, readTest, type Test } from "./tests.ts";

export interface Setting {
  root: string;
  suite: string;
  /** Where the executable goes, and the command that runs it. */
  executable: string;
  command: string[];
  flags: string[];
  /** Each run is built on its own, as `quern build` builds it. */
  isPlain: boolean;
  /** For the VM: the flags of each mode of the tiers, by its name. */
  tierModes?: Record<string, string[]>;
  heapMode?: string;
  hasOneMode: boolean;
  cpuSeconds: number;
}

/** Of one test. A pass has no message. */
export interface Result {
  name: string;
  message?: string;
  needsEval?: boolean;
  tiersDiffer?: boolean;
}

interface Run extends Compiled {
  test: Test;
  isStrict: boolean;
  tierMode?: string;
  status?: number;
  output?: string;
}

const setting: Setting = workerData;
const harness = new Harness(setting.suite);
const host: Host = Object.create(createNodeHost(), { packageFolder: { value: setting.root } });
const { tierModes, heapMode } = setting;
const machines =
  tierModes &&
  new Machines(host, setting.flags, heapMode === undefined ? {} : { QUERN_GC: heapMode });

/** One shell starts them all, since a process as large as this one is slow to fork. */
function execute(runs: readonly Run[], numbers: readonly number[]): void {
  const { command, cpuSeconds } = setting;
  const loop = `ulimit -c 0; ulimit -t ${cpuSeconds}; for run in ${numbers.join(" ")}; do
    timeout ${cpuSeconds * 10} "$@" $run 2>&1 </dev/null; printf '\\0\\0%d\\0\\0' $?; done`;
  const { stdout } = spawnSync("sh", ["-c", loop, "sh", ...command], {
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  const parts = stdout.split(/\0\0(\d+)\0\0/);
  for (const [index, number] of numbers.entries()) {
    Object.assign(runs[number], { output: parts[index * 2], status: Number(parts[index * 2 + 1]) });
  }
}

/** Gives them back; in the VM, once for each mode of the tiers. */
function runTogether(runs: readonly Run[]): readonly Run[] {
  const batch = new Batch(host, setting.flags);
  for (const run of runs) Object.assign(run, batch.add(harness.scriptsOf(run.test, run.isStrict)));
  const numbers = [...runs.keys()].filter((number) => runs[number].refusal === undefined);
  if (numbers.length === 0) return runs;
  if (machines !== undefined) {
    const section = batch.store();
    const done = Object.entries(tierModes).flatMap(([tierMode, flags]) =>
      machines
        .runBatch(section, numbers, flags)
        .map((outcome, index) => ({ ...runs[numbers[index]], ...outcome, tierMode })),
    );
    return [...runs.filter(({ refusal }) => refusal !== undefined), ...done];
  }
  writeFileSync(setting.executable, batch.link(), { mode: 0o755 });
  execute(runs, numbers);
  return runs;
}

function runAlone(run: Run): Run[] {
  if (machines !== undefined) return runInMachines(run, machines);
  const quern: typeof Quern = createRequire(`${setting.root}/`)(
    join(setting.root, "dist/quern.cjs"),
  );
  const scripts = harness.scriptsOf(run.test, run.isStrict);
  const named = ({ path, isModule }: Script): string[] => [
    "-x",
    isModule ? "module" : "script",
    path,
  ];
  try {
    const { output, diagnostics } = quern.build({
      inputs: [],
      files: Object.fromEntries(scripts.map(({ path, text }) => [path, text])),
      flags: [...setting.flags, ...scripts.flatMap(named)],
    });
    run.warnsOfEval = diagnostics.some(({ name }) => name === "eval");
    writeFileSync(setting.executable, output, { mode: 0o755 });
    execute([run], [0]);
  } catch (error) {
    if (!(error instanceof quern.BuildError)) throw error;
    const [{ message, location }] = error.diagnostics.filter(
      ({ severity }) => severity === "error",
    );
    if (location === null) throw error;
    run.refusal = message;
  }
  return [run];
}

/** Gives a run for each mode of the tiers. */
function runInMachines(run: Run, all: Machines): Run[] {
  let program: Uint8Array;
  try {
    program = all.store(harness.scriptsOf(run.test, run.isStrict));
  } catch (error) {
    if (!(error instanceof QuernError)) throw error;
    return [{ ...run, refusal: error.message }];
  }
  return Object.entries(tierModes ?? {}).map(([tierMode, flags]) => ({
    ...run,
    ...all.run(program, flags),
    tierMode,
  }));
}

/** What went wrong, if anything did. A rejection that nothing handles is no fault in test262. */
function faultOf({ test, refusal, status = 0, output = "" }: Run): string | undefined {
  const { negative, flags } = test;
  if (negative !== undefined && negative.phase !== "runtime") {
    return refusal === undefined ? `no ${negative.type} at build time` : undefined;
  }
  if (refusal !== undefined) return `refused: ${refusal}`;
  if (status > 1 && status !== 13) return `ended with ${status} ${output}`;
  if (negative !== undefined) {
    return status === 1 && output.includes(negative.type)
      ? undefined
      : `no ${negative.type}: ${output}`;
  }
  const hasFinished = output.includes(flags.includes("async") ? ASYNC_FINISHED : FINISHED);
  return hasFinished && !output.includes("AsyncTestFailure")
    ? undefined
    : output.replace(FINISHED, "") || "never finished";
}

function judge(test: Test, runs: readonly Run[]): Result {
  const { name } = test;
  const own = runs.filter((one) => one.test === test);
  // Stack traces may differ, in the frames that tail calls leave out.
  const outcomeOf = (run: Run): string => `${run.status} ${run.output?.replace(/\n +at .*/g, "")}`;
  const differs = (run: Run): boolean =>
    own.some((other) => other.isStrict === run.isStrict && outcomeOf(other) !== outcomeOf(run));
  if (own.some(differs)) {
    const outcomes = own.map((run) => `${run.tierMode}: ${outcomeOf(run).slice(0, 80)}`);
    return {
      name,
      message: `the tiers differ: ${outcomes.join("; ").replace(/\s+/g, " ")}`,
      tiersDiffer: true,
    };
  }
  for (const run of own) {
    const fault = faultOf(run);
    if (fault === undefined) continue;
    const isRefusedCode = fault.includes("EvalError") && !test.source.includes("EvalError");
    const message =
      (run.isStrict ? "(strict) " : "") + fault.replace(/\s+/g, " ").trim().slice(0, 240);
    const needsEval = isRefusedCode || (run.warnsOfEval && run.status === 1);
    return { name, message, needsEval: needsEval && machines === undefined };
  }
  return { name };
}

function runTests(names: readonly string[]): Result[] {
  const tests = names.map((name) => readTest(setting.suite, name));
  const runs = tests.flatMap((test) =>
    modesOf(test)
      .slice(0, setting.hasOneMode ? 1 : 2)
      .map((isStrict): Run => ({ test, isStrict, warnsOfEval: false })),
  );
  const done = setting.isPlain ? runs.flatMap(runAlone) : runTogether(runs);
  return tests.map((test) => judge(test, done));
}

// A string in place of the results says that the compiler itself failed.
parentPort?.on("message", (names: string[]) => {
  try {
    parentPort?.postMessage(runTests(names));
  } catch (error) {
    parentPort?.postMessage(error instanceof Error ? (error.stack ?? error.message) : `${error}`);
  }
});
