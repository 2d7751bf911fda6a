// Compares the heaps of <quern/heap.h> on allocations recorded from real programs. Prints the table
// of docs/reference/allocators.md and writes its plot. Run it with `npx tsx bench/allocation/heaps.ts`.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { cachedBuild, PEERS } from "../builds.ts";
import { inScratchFolder, mustExecute, words } from "../execute.ts";
import { PROGRAMS } from "../programs.ts";
import { formatFigure, printTable } from "../section.ts";
import { QUERN } from "../targets.ts";

/** A title, a program of the benchmark, and one of its workloads. */
const TRACES = [
  ["SQLite shell", "sqlite", "shell"],
  ["SQLite speedtest1", "sqlite", "speedtest1"],
  ["Lua, tables", "lua", "tables"],
  ["Lua, strings", "lua", "strings"],
];

/** In the order of `enum quern_heap_kind`, with colours that the colour-blind can tell apart. */
const HEAPS = [
  ["Arena", "#e69f00"],
  ["Pool", "#999999"],
  ["First fit", "#0072b2"],
  ["Binary buddy", "#009e73"],
  ["Fibonacci buddy", "#cc79a7"],
];

interface Result {
  trace: string;
  heap: number;
  /** The least region that serves the trace, over the most bytes that are ever live. */
  need: number;
  internal: number;
  external: number;
  nanoseconds: number;
}

async function measureHeaps(cwd: string): Promise<Result[]> {
  const own = (file: string): string => join(import.meta.dirname, file);
  await mustExecute([...PEERS.gcc, "-shared", "-fPIC", own("record.c"), "-o", "record.so"], {
    cwd,
  });
  await mustExecute([QUERN, "build", own("replay.c"), "-o", "replay"], { cwd });
  const results: Result[] = [];
  for (const [trace, name, workloadName] of TRACES) {
    const program = await PROGRAMS[name]();
    const { folder } = await cachedBuild(program, PEERS.gcc);
    for (const { executable, args } of program.workloads.filter(
      ({ name }) => name === workloadName,
    )) {
      await mustExecute(["env", "LD_PRELOAD=./record.so", join(folder, executable), ...args], {
        cwd,
      });
    }
    const { stdout } = await mustExecute(["./replay"], { cwd });
    for (const [heap, line] of words(stdout, /\n/).entries()) {
      const [need, internal, external, nanoseconds] = words(line).map(Number);
      results.push({ trace, heap, need, internal, external, nanoseconds });
    }
  }
  return results;
}

const LEFT = 250;
const TOP = 45;
const ROW = 16;
/** Bars are cut at this need, so that the close contest stays readable. */
const MOST = 3;
const SCALE = 130;

function plot(results: Result[]): string {
  const yOf = (row: number): number => TOP + (row + Math.floor(row / HEAPS.length)) * ROW;
  const bottom = yOf(results.length) - ROW / 2;
  const text = (x: number, y: number, anchor: string, words: string): string =>
    `<text x="${x}" y="${y}" text-anchor="${anchor}">${words}</text>`;
  const width = LEFT + MOST * SCALE + 90;
  const parts = [
    text(
      width / 2,
      20,
      "middle",
      "Least region that serves the trace, over its peak of live bytes",
    ),
  ];
  for (let tick = 0; tick <= MOST; tick++) {
    const x = LEFT + tick * SCALE;
    parts.push(
      `<path d="M${x} ${TOP - 5}V${bottom}" stroke="#ccc"/>`,
      text(x, bottom + 15, "middle", `${tick}×`),
    );
  }
  for (const [row, { trace, heap, need }] of results.entries()) {
    const [name, colour] = HEAPS[heap];
    const y = yOf(row);
    const length = Math.round(Math.min(need, MOST) * SCALE);
    if (heap === 0) parts.push(text(10, y + 11, "start", trace));
    parts.push(
      text(LEFT - 6, y + 11, "end", name),
      `<rect x="${LEFT}" y="${y}" width="${length}" height="${ROW - 3}" fill="${colour}"/>`,
      text(LEFT + length + 5, y + 11, "start", `${need > MOST ? "→ " : ""}${formatFigure(need)}×`),
    );
  }
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${bottom + 25}" font-family="sans-serif" font-size="12">
<title>The memory that each kind of heap needs</title>
<rect width="100%" height="100%" fill="white"/>
${parts.join("\n")}
</svg>
`;
}

const results = await inScratchFolder(measureHeaps);
const percent = (share: number): string => `${(share * 100).toFixed(0)}%`;
printTable([
  ["Trace", "Heap", "Region", "Internal", "External", "ns per call"],
  ...results.map(({ trace, heap, need, internal, external, nanoseconds }) => [
    trace,
    HEAPS[heap][0],
    `${formatFigure(need)}×`,
    percent(internal),
    percent(external),
    nanoseconds.toFixed(0),
  ]),
]);
writeFileSync(join(import.meta.dirname, "../../docs/heaps.svg"), plot(results));
