// `npm run test262`: ECMAScript's conformance suite. See docs/internals/testing.md.

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join, resolve } from "node:path";
import { Worker } from "node:worker_threads";
import { Command, Option } from "commander";
import { inScratchFolder, words } from "../../../bench/execute.ts";
import { HOST, TEST_TARGETS } from "../../../bench/targets.ts";
import { bundleTool, ROOT } from "../../../scripts/build/bundle.ts";
import { requireInput } from "../../../scripts/inputs/catalogue.ts";
import { tuneEngine } from "../../../src/host/engine-flags.ts";
import { MEMORY_MODES } from "../../../src/ir/managed.ts";
import { TIER_MODES } from "../tiers/modes.ts";
import { findTests, NEEDS_EVAL, readTest, reasonToLeaveOut } from "./tests.ts";
import type { Result, Setting } from "./worker.ts";

const BATCH_SIZE = 150;
const CPU_SECONDS = 20;
const BATCH_MILLISECONDS = 20 * 60 * 1000;
const SHOWN_FAILURES = 40;

const commandLine = new Command("npm run test262 --")
  .argument("[paths...]", "folders or files of the suite (default: language and built-ins)")
  .addOption(
    new Option("--target <name>", "build for this target").choices(
      TEST_TARGETS.map(({ name }) => name),
    ),
  )
  .option("--flags <flags>", "extra flags for the compiler", "")
  .option(
    "--quick",
    "compile at -O0 (but for the VM), and leave out the second, strict run of each test",
  )
  .option("--plain", "build each test on its own, as 'quern build' does")
  .option("--vm", "run as bytecode, in every mode of the tiers, which must all agree")
  .option("--tiers <modes>", "with --vm, only these modes, with commas between")
  .option("--stress", "run in the collector's stress mode")
  .addOption(
    new Option("--memory <mode>", "as the compiler's flag").choices(MEMORY_MODES).default("gc"),
  )
  .option("--sample <count>", "only so many tests, chosen by the seed")
  .option("--seed <seed>", "the seed of the sample", "1")
  .option("--failed", "run only the tests that failed when last run")
  .option("--keep <file>", "build into this file, and leave it there; its argument picks a run")
  .option("--at-least <percent>", "succeed if this share of the tests pass", "100")
  .option("-j, --jobs <count>", "batches to run at once", String(availableParallelism()))
  .parse();
const options = commandLine.opts();
const target = TEST_TARGETS.find(({ name }) => name === options.target) ?? HOST;
const targetName = options.vm ? "bytecode" : target.name;
const suite = requireInput("test262");
const isCounted = options.memory === "rc";
const failureFile = join(
  ROOT,
  `.cache/failures/test262-${targetName}${isCounted ? "-rc" : ""}.txt`,
);
/** Counts are always checked, since a leak shows in no test's result. */
const heapMode = options.stress ? "stress" : isCounted ? "verify" : undefined;

function chooseTierModes(): Record<string, string[]> {
  const names: string[] = options.tiers?.split(",") ?? Object.keys(TIER_MODES);
  const unknown = names.find((name) => !Object.hasOwn(TIER_MODES, name));
  if (unknown !== undefined) throw new Error(`the modes are ${Object.keys(TIER_MODES).join(", ")}`);
  return Object.fromEntries(names.map((name) => [name, TIER_MODES[name]]));
}

function readFailures(): Map<string, string> {
  const lines = existsSync(failureFile) ? words(readFileSync(failureFile, "utf8"), /\n/) : [];
  return new Map(lines.map((line) => [line.slice(0, line.indexOf(": ")), line]));
}

/** The tests to run; each of the others that was met is counted in `leftOut` under its reason. */
function selectTests(failures: ReadonlyMap<string, string>, leftOut: string[]): string[] {
  const paths = commandLine.args.length > 0 ? commandLine.args : ["language", "built-ins"];
  const names = findTests(suite, paths).filter((name) => !options.failed || failures.has(name));
  if (options.sample !== undefined) {
    const ranks = new Map(
      names.map((name) => [
        name,
        createHash("md5")
          .update(options.seed + name)
          .digest("hex"),
      ]),
    );
    names.sort((one, other) => ((ranks.get(one) ?? "") < (ranks.get(other) ?? "") ? -1 : 1));
  }
  const selected: string[] = [];
  for (const name of names) {
    if (selected.length === Number(options.sample)) break;
    const reason = reasonToLeaveOut(readTest(suite, name));
    if (reason === undefined) selected.push(name);
    else leftOut.push(`${name.split("/")[0]}, ${reason}`);
  }
  return selected.sort();
}

/** Gives the results, or else why the compiler failed. */
function ask(worker: Worker, names: readonly string[]): Promise<Result[] | string> {
  return new Promise((settle) => {
    const finish = (answer: Result[] | string): void => {
      clearTimeout(timer);
      worker.removeAllListeners("message").removeAllListeners("error");
      settle(answer);
    };
    const timer = setTimeout(finish, BATCH_MILLISECONDS, "timed out");
    worker.on("message", finish).on("error", (error) => finish(`${error}`));
    worker.postMessage(names);
  });
}

async function work(
  tool: string,
  executable: string,
  batches: string[][],
  results: Result[],
): Promise<void> {
  const setting: Setting = {
    root: ROOT,
    suite,
    executable,
    command: [
      ...(heapMode === undefined ? [] : ["env", `QUERN_GC=${heapMode}`]),
      ...target.launch([executable]),
    ],
    flags: [
      `--target=${targetName}`,
      `--memory=${options.memory}`,
      ...(options.quick && !options.vm ? ["-O0"] : []),
      ...(options.keep ? ["-g"] : []),
      ...words(options.flags),
    ],
    tierModes: options.vm ? chooseTierModes() : undefined,
    heapMode,
    isPlain: options.plain === true,
    hasOneMode: options.quick === true,
    cpuSeconds: CPU_SECONDS * (target === HOST && !options.stress ? 1 : 4),
  };
  const start = (): Worker =>
    new Worker(tool, {
      workerData: setting,
      execArgv: [],
      resourceLimits: { stackSizeMb: 64, maxYoungGenerationSizeMb: 96 },
    });
  let worker = start();
  for (let names = batches.shift(); names !== undefined; names = batches.shift()) {
    const answer = await ask(worker, names);
    if (typeof answer !== "string") {
      results.push(...answer);
      if (process.stderr.isTTY) process.stderr.write(`${results.length} done\r`);
      continue;
    }
    // The fault of one test must not hide the results of the others.
    const half = names.length >> 1;
    if (half > 0) batches.unshift(names.slice(0, half), names.slice(half));
    else
      results.push({
        name: names[0],
        message: `crashed compiler: ${answer.replace(/\s+/g, " ").replaceAll(tool, "").slice(0, 400)}`,
      });
    if (!/^\s+at /m.test(answer)) {
      await worker.terminate();
      worker = start();
    }
  }
  await worker.terminate();
}

function countEach(labels: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const label of labels.toSorted()) counts.set(label, (counts.get(label) ?? 0) + 1);
  return counts;
}

/** Returns the share that passed, in percent. */
function report(
  results: readonly Result[],
  failures: Map<string, string>,
  leftOut: string[],
): number {
  const partOf = ({ name }: Result): string => name.split("/")[0];
  const counted = results.filter(({ needsEval }) => !needsEval);
  const failed = counted.filter(({ message }) => message !== undefined);
  for (const result of results) {
    failures.delete(result.name);
    if (result.needsEval) leftOut.push(`${partOf(result)}, ${NEEDS_EVAL}`);
  }
  for (const { name, message } of failed) failures.set(name, `${name}: ${message}`);
  mkdirSync(dirname(failureFile), { recursive: true });
  writeFileSync(failureFile, [...failures.values()].sort().join("\n") + "\n");

  for (const { name, message } of failed.slice(0, SHOWN_FAILURES))
    console.log(`${name}: ${message}`);
  if (failed.length > SHOWN_FAILURES)
    console.log(`All ${failed.length} failures are in ${failureFile}`);
  for (const [label, count] of countEach(leftOut)) console.log(`left out of ${label}: ${count}`);
  const failedCounts = countEach(failed.map(partOf));
  for (const [part, total] of countEach(counted.map(partOf))) {
    const passed = total - (failedCounts.get(part) ?? 0);
    console.log(`${part}: ${passed} of ${total} passed (${((100 * passed) / total).toFixed(2)}%)`);
  }
  const differing = results.filter(({ tiersDiffer }) => tiersDiffer).length;
  if (options.vm) console.log(`the tiers differ on ${differing} of ${results.length} tests`);
  if (differing > 0) process.exitCode = 1;
  return 100 - (100 * failed.length) / Math.max(counted.length, 1);
}

async function runSuite(scratch: string): Promise<void> {
  tuneEngine();
  const failures = readFailures();
  const leftOut: string[] = [];
  const names = selectTests(failures, leftOut);
  const size = options.plain ? 1 : BATCH_SIZE;
  const batches = Array.from({ length: Math.ceil(names.length / size) }, (_, index) =>
    names.slice(index * size, (index + 1) * size),
  );
  const tool = join(ROOT, await bundleTool("tests/suites/test262/worker.ts"));
  const results: Result[] = [];
  const length = options.keep ? 1 : Math.min(Number(options.jobs), batches.length);
  await Promise.all(
    Array.from({ length }, (_, job) =>
      work(
        tool,
        options.keep ? resolve(options.keep) : join(scratch, `${job}.out`),
        batches,
        results,
      ),
    ),
  );
  results.sort((one, other) => (one.name < other.name ? -1 : 1));
  if (report(results, failures, leftOut) < Number(options.atLeast)) process.exitCode = 1;
}

await inScratchFolder(runSuite).catch((error) => commandLine.error(error.message));
