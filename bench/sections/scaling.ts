// Compiles generated sources at two sizes, ten times apart. Time should grow about tenfold; each
// shape is aimed at a place where compilers tend to be quadratic.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Cost, inScratchFolder, measure } from "../execute.ts";
import { formatFigure, type Options, printTable } from "../section.ts";

const SMALL = 2000;

/** CPU time is reported in hundredths of a second. */
const MEASURABLE_SECONDS = 0.02;

function repeat(count: number, line: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => line(index)).join("\n");
}

function inFunction(body: string): string {
  return `unsigned next(unsigned);
    unsigned run(unsigned *p, unsigned a, unsigned b) {\n${body}\nreturn a + b; }\n`;
}

const SHAPES: Record<string, (size: number) => string> = {
  functions: (size) =>
    repeat(
      size,
      (i) => `unsigned f${i}(unsigned *p, unsigned n) {
      unsigned sum = ${i};
      for (unsigned k = 0; k < n; k++) if (p[k] & 1) sum += p[k] * ${i}; else sum ^= k;
      return sum; }`,
    ),
  "straight-line": (size) =>
    inFunction(repeat(size, (i) => `a = a * 31 + (b ^ ${i}); b += a >> ${(i % 31) + 1};`)),
  memory: (size) =>
    inFunction(repeat(size, (i) => `p[${i}] = p[${(i * 7) % size}] + p[a & ${i}];`)),
  branches: (size) =>
    inFunction(repeat(size, (i) => `if (p[${i}] > a) a += next(b); else b ^= a + ${i};`)),
  loops: (size) =>
    inFunction(repeat(size, (i) => `for (unsigned k = 0; k < p[${i}]; k++) a += p[k] ^ b;`)),
  switch: (size) =>
    inFunction(`for (;;) switch (*p++) {
      ${repeat(size, (i) => `case ${i}: a = a * ${i} + b; b ^= *p; break;`)}
      default: return a; }`),
  gotos: (size) =>
    inFunction(
      repeat(size, (i) => `l${i}: a += p[b++]; if (a & ${i + 1}) goto l${(i * 7919) % size};`),
    ),
  "live-values": (size) =>
    inFunction(`${repeat(size, (i) => `unsigned v${i} = next(${i});`)}
      ${repeat(size, (i) => `a = a * 3 + v${i};`)}`),
  locals: (size) =>
    inFunction(
      repeat(size, (i) => `unsigned v${i} = p[${i}]; if (v${i} > a) v${i} = next(a); a += v${i};`),
    ),
  inlining: (size) =>
    `static inline unsigned mix(unsigned x, unsigned y) { return x > y ? x - y : x * 5 + y; }
    ${inFunction(repeat(size, (i) => `a = mix(a, p[${i}]);`))}`,
  initialiser: (size) => `unsigned table[] = {${repeat(size * 50, (i) => `${i * 7},`)}};\n`,
};

function growth(small: number, large: number): string {
  return small < MEASURABLE_SECONDS ? "too fast" : formatFigure(large / small);
}

export async function scaling({ subject, wants }: Options): Promise<void> {
  const shapes = Object.keys(SHAPES).filter(wants);
  if (shapes.length === 0) return;
  const compile = (source: string): Promise<Cost> =>
    inScratchFolder((cwd) => {
      writeFileSync(join(cwd, "shape.c"), source);
      return measure([...subject.command, "-c", "shape.c"], { cwd });
    });

  const startUp = (await compile("int x;\n")).cpuSeconds;
  const lines = [["Scaling, CPU s", "1x", "10x", "growth", "less start-up", "10x peak MB"]];
  for (const shape of shapes) {
    console.error(`compiling ${shape}`);
    const small = (await compile(SHAPES[shape](SMALL))).cpuSeconds;
    const { cpuSeconds: large, peakMegabytes } = await compile(SHAPES[shape](SMALL * 10));
    const growths = [growth(small, large), growth(small - startUp, large - startUp)];
    const times = [small, large].map(formatFigure);
    lines.push([shape, ...times, ...growths, formatFigure(peakMegabytes)]);
  }
  printTable(lines);
}
