// The collector beside Node's: pauses as a program sees them, and memory after a spike.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { inScratchFolder, mustExecute } from "../execute.ts";
import { type Options, printRatios, type Row } from "../section.ts";
import { QUERN } from "../targets.ts";

/** What bench/memory/steady.js prints. Its pauses are in milliseconds. */
interface Steady {
  checksum: number;
  seconds: number;
  count: number;
  typical: number;
  longest: number;
}

interface Heap {
  name: string;
  megabytes: number;
  batches: number;
}

const ENGINES = ["node", "quern"];
const NODE = [process.execPath, "--max-old-space-size=8192"];
/** Megabytes live, and enough batches for each engine to collect the whole heap. */
const HEAPS: Heap[] = [
  { name: "64MB", megabytes: 64, batches: 30_000 },
  { name: "1GB", megabytes: 1024, batches: 250_000 },
];
const SPIKE_MEGABYTES = 500;
/** Node waits eight seconds before it shrinks its heap. */
const IDLE_SECONDS = 15;

/** The commands that run a program of bench/memory, one for each engine. */
async function commandsFor(name: string, cwd: string, flags: string[]): Promise<string[][]> {
  const source = join(import.meta.dirname, `../memory/${name}.js`);
  await mustExecute([QUERN, "build", ...flags, source, "-o", name], { cwd });
  return [[...NODE, source], [join(cwd, name)]];
}

async function printSteady(heap: Heap, commands: string[][], cwd: string): Promise<void> {
  const results: Steady[] = [];
  for (const command of commands) {
    const sizes = [heap.megabytes, heap.batches].map(String);
    results.push(JSON.parse((await mustExecute([...command, ...sizes], { cwd })).stdout));
  }
  if (results[0].checksum !== results[1].checksum) throw new Error("steady.js gave a wrong sum");
  const row = (name: string, field: keyof Steady): Row => ({
    name,
    figures: results.map((result) => result[field]),
  });
  const rows = [
    row("longest pause, ms", "longest"),
    row("99th percentile, ms", "typical"),
    row("pauses", "count"),
    row("whole run, wall s", "seconds"),
  ];
  printRatios(`${heap.name} live`, ENGINES, rows, { hasMean: false });
}

/** In megabytes: the most that the process has had, and what it has when it first prints. */
async function residentMemory([program, ...args]: string[]): Promise<[number, number]> {
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "inherit"] });
  const closed = once(child, "close");
  await Promise.race([once(child.stdout, "data"), closed]);
  const status = readFileSync(`/proc/${child.pid}/status`, "utf8");
  await closed;
  const megabytes = (field: string): number =>
    Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1]) / 1024;
  return [megabytes("VmHWM"), megabytes("VmRSS")];
}

async function printSpike(commands: string[][]): Promise<void> {
  const sizes = [SPIKE_MEGABYTES, IDLE_SECONDS].map(String);
  const results = await Promise.all(commands.map((one) => residentMemory([...one, ...sizes])));
  const rows = ["at its peak", `${IDLE_SECONDS} s later`].map((name, index) => ({
    name,
    figures: results.map((result) => result[index]),
  }));
  printRatios("Spike, resident MB", ENGINES, rows, { hasMean: false });
}

export async function pauses({ subject, wants }: Options): Promise<void> {
  if (!subject.isQuern) return;
  await inScratchFolder(async (cwd) => {
    const heaps = HEAPS.filter(({ name }) => wants(name));
    const steady = heaps.length === 0 ? [] : await commandsFor("steady", cwd, subject.flags);
    for (const heap of heaps) await printSteady(heap, steady, cwd);
    if (wants("spike")) await printSpike(await commandsFor("spike", cwd, subject.flags));
  });
}
