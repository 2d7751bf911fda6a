// Programs that reference counting must run in bounded memory and stack.

import { join } from "node:path";
import { HOST } from "../../../bench/targets.ts";
import { type Suite, type Trial, Verdict } from "../case.ts";

export interface Bounded {
  name: string;
  path: string;
  /** The program's argument, which it prints. */
  count: number;
  mostKilobytes(count: number): number;
}

const NODE_SIZE = 32;
const SLACK_KILOBYTES = 4096;
/** Recursion over what these programs free would need thousands of times as much. */
export const SMALL_STACK = ["prlimit", "--stack=262144"];

export const BOUNDED: Bounded[] = [
  { name: "cyclic-pairs", count: 100_000_000, mostKilobytes: () => SLACK_KILOBYTES },
  {
    name: "long-list",
    count: 10_000_000,
    // A dead ring may wait for a trial while the next list grows, but no other list may.
    mostKilobytes: (count: number) => (2 * count * NODE_SIZE) / 1024 + SLACK_KILOBYTES,
  },
].map((program) => ({ ...program, path: join(import.meta.dirname, `${program.name}.js`) }));

/** Of the report that `QUERN_GC=stats` prints. */
export function mostKilobytesHeld(report: string): number {
  return Number(/at most (\d+) KB held/.exec(report)?.[1]);
}

async function runBounded(trial: Trial, { path, count, mostKilobytes }: Bounded): Promise<void> {
  await trial.compile([path, "--memory=rc", "-o", "test"], "build");
  const limiter = trial.target === HOST ? SMALL_STACK : [];
  const setting = { cpuLimit: 60, env: { QUERN_GC: "stats" } };
  const output = await trial.run([...limiter, "./test", `${count}`], setting);
  if (output !== `${count}\n`) throw new Verdict("wrong result", `printed ${output}`);
  const held = mostKilobytesHeld(trial.transcript.at(-1) ?? "");
  if (!(held <= mostKilobytes(count))) throw new Verdict("wrong result", `held ${held} KB`);
}

export const counting: Suite = {
  defaultLevels: "2",
  cases: () => BOUNDED.map((one) => ({ name: one.name, run: (trial) => runBounded(trial, one) })),
};
