// Each family of built-ins and of Node's APIs beside Node, on small and large inputs.

import { join } from "node:path";
import { inScratchFolder, mustExecute } from "../execute.ts";
import { geometricMean, type Options, printTable } from "../section.ts";
import { QUERN } from "../targets.ts";

/** A line of what bench/built-ins/main.js prints. */
interface Timing {
  family: string;
  operation: string;
  answer?: string;
  times: number[];
}

interface Comparison {
  family: string;
  operation: string;
  /** Over Node's time, for each size. */
  ratios: number[];
}

const PROGRAM = join(import.meta.dirname, "../built-ins/main.js");
const SIZES = ["10 items", "10,000 items"];
/** An operation that takes more times Node's time than this is listed by itself. */
const TOLERATED = 3;

async function timeWith(command: string[], cwd: string): Promise<Timing[]> {
  const { stdout } = await mustExecute(command, { cwd });
  return stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

function compare(own: Timing, peer: Timing): Comparison {
  const { family, operation } = own;
  if (own.answer !== peer.answer) throw new Error(`${family}: ${operation} gave a wrong result`);
  return { family, operation, ratios: own.times.map((time, size) => time / peer.times[size]) };
}

function meanRow(name: string, members: Comparison[]): string[] {
  const mean = (size: number): number => geometricMean(members.map(({ ratios }) => ratios[size]));
  return [name, ...SIZES.map((_, size) => mean(size).toFixed(2))];
}

export async function builtIns({ subject }: Options): Promise<void> {
  if (!subject.isQuern) return;
  await inScratchFolder(async (cwd) => {
    await mustExecute([QUERN, "build", ...subject.flags, PROGRAM, "-o", "program"], { cwd });
    const peer = await timeWith([process.execPath, PROGRAM], cwd);
    const own = await timeWith([join(cwd, "program")], cwd);
    const all = own.map((timing, index) => compare(timing, peer[index]));
    const families = [...new Set(all.map(({ family }) => family))].map((name) =>
      meanRow(
        name,
        all.filter(({ family }) => family === name),
      ),
    );
    printTable([["CPU time over Node's", ...SIZES], ...families, meanRow("geometric mean", all)]);
    const slow = all
      .filter(({ ratios }) => Math.max(...ratios) > TOLERATED)
      .map((one) => meanRow(`${one.family}: ${one.operation}`, [one]));
    printTable([[`Over ${TOLERATED} times, of ${all.length}`, ...SIZES], ...slow]);
  });
}
