// The programs of the `tiers` section. Each repeats a short round of work as often as its argument
// says, and prints a line for each: its milliseconds, then its result. So one run shows how code
// warms up, and even the interpreter needs only a second or so.

import { readFileSync, writeFileSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { PROGRAMS } from "../programs.ts";
import { type Script, TYPED_SCRIPTS, UNTYPED_SCRIPTS } from "../scripts.ts";

export interface RoundProgram {
  name: string;
  kind: "C" | "typed" | "untyped";
  /** Writes any files that it needs, and gives the arguments that build it. */
  prepare(folder: string): Promise<string[]>;
}

const HERE = import.meta.dirname;

function inC(name: string): RoundProgram {
  const prepare = async (): Promise<string[]> => {
    const { flags, library } = await PROGRAMS[name]();
    const drivers = [`${name}.c`, "rounds.c"].map((file) => join(HERE, file));
    return ["-w", ...flags, `-I${dirname(library[0])}`, ...drivers, ...library];
  };
  return { name, kind: "C", prepare };
}

/** In a script, what follows its definitions. `body` ends by returning the round's result. */
function driver(body: string): string {
  return `
function runRound() {
  ${body}
}
for (let left = Number(process.argv[2]); left > 0; left--) {
  const start = globalThis.performance.now();
  const result = runRound();
  console.log((globalThis.performance.now() - start).toFixed(3), result);
}
`;
}

/** A benchmark's own text up to `work`, where its timed part starts, and then a round of `body`. */
function inScript(script: Script, work: string, body: string): RoundProgram {
  const prepare = async (folder: string): Promise<string[]> => {
    const entry = script.prepare(folder);
    const text = readFileSync(entry, "utf8");
    if (!text.includes(`\n${work}`)) throw new Error(`${entry} has no line '${work}'`);
    const definitions = text
      .slice(0, text.lastIndexOf(`\n${work}`))
      .replaceAll('from ".', `from "${dirname(entry)}/.`);
    const path = join(folder, `rounds${extname(entry)}`);
    writeFileSync(path, definitions + driver(body));
    return [path];
  };
  return { name: script.name, kind: TYPED_SCRIPTS.includes(script) ? "typed" : "untyped", prepare };
}

const SCRIPTS = Object.fromEntries(
  [...TYPED_SCRIPTS, ...UNTYPED_SCRIPTS].map((script) => [script.name, script]),
);

function inOctane(name: string, count: number): RoundProgram {
  const body = `const [benchmark] = BenchmarkSuite.suites[0].benchmarks;
    for (let count = 0; count < ${count}; count++) benchmark.run();
    return benchmark.name;`;
  return inScript(SCRIPTS[name], "for (const benchmark of", body);
}

export const ROUND_PROGRAMS: RoundProgram[] = [
  ...Object.keys(PROGRAMS).map(inC),
  inScript(
    SCRIPTS["n-body"],
    "for (let count",
    `for (let count = 0; count < 150_000; count++) advance(bodies, 0.01);
    return bodies.length;`,
  ),
  inScript(
    SCRIPTS["ray-tracer"],
    "const SIZE",
    `let sum = 0;
    for (let pixel = 0; pixel < 62_500; pixel++) {
      const direction = new Vector((pixel % 250) / 250 - 0.5, 0.25 - pixel / 62_500, 0.8).unit();
      sum += trace({ start: new Vector(0, 1.5, -2), direction }, 3).x;
    }
    return sum.toFixed(3);`,
  ),
  inScript(
    SCRIPTS.trees,
    "const DEEPEST",
    `let nodes = 0;
    for (let index = 0; index < 1000; index++) nodes += count(grow(10));
    return nodes;`,
  ),
  inScript(
    SCRIPTS.kernels,
    "let primes",
    `const matrix = new Float64Array(120 * 120).fill(0.5);
    const distance = editDistance("kitten sitting".repeat(35), "sitting 1 kitten".repeat(30));
    const sum = countPrimes(500_000) + checksum(new Uint8Array(1 << 20));
    return sum + distance + multiply(matrix, matrix, 120)[0];`,
  ),
  inScript(
    SCRIPTS.closures,
    "let total",
    `let sum = 0;
    for (let count = 0; count < 12_000; count++) sum += evaluate([count % 97, count % 89, 3, 7]);
    return sum;`,
  ),
  inScript(
    SCRIPTS.acorn,
    "let tree",
    'return parse(text, { ecmaVersion: 2024, sourceType: "module" }).body.length;',
  ),
  inOctane("richards", 50),
  inOctane("deltablue", 20),
  inOctane("raytrace", 2),
];
