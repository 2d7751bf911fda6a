// Random loops and runs of stores over arrays that may overlap, which csmith seldom writes: the
// vectoriser's work. Each program must print what gcc's unoptimised build prints.

import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cachedFolder } from "../../bench/cache.ts";
import { mustExecute } from "../../bench/execute.ts";
import { Random } from "./abi/random.ts";
import { type Suite, type Trial, Verdict } from "./case.ts";

const KERNELS = 80;
const BUILD = ["-w", "-fwrapv", "-fno-strict-aliasing", "test.c", "-o", "test"];
const INTEGERS = ["char", "char", "short", "short", "int", "int", "long long"].flatMap((type) => [
  `signed ${type}`,
  `unsigned ${type}`,
]);
const CONSTANTS = "0 1 3 7 15 64 127 128 255 256 32767 32768 65535 -1 -9 -128 -32768 5u 9ll".split(
  " ",
);
const ORDERS = ["<", "<=", ">", ">=", "==", "!="];
const HEADS = [
  "for (int i = 0; i < n; i++)",
  "for (long long i = 1; i <= n; i++)",
  "for (unsigned long i = 0; i != n; i++)",
];

class Kernel {
  readonly isFloat: boolean;
  private readonly types: string[];

  constructor(private readonly random: Random) {
    this.isFloat = random.oneIn(5);
    const common = random.pick(this.isFloat ? ["float", "float", "double"] : INTEGERS);
    this.types = [0, 1, 2].map(() =>
      this.isFloat || random.oneIn(2) ? common : random.pick(INTEGERS),
    );
  }

  get elementType(): string {
    return this.types[0];
  }

  define(name: string): string {
    const { random } = this;
    const [a, b, c] = this.types;
    const total = random.pick(["int", "unsigned", "long long", "unsigned short"]);
    const parts = [0, 1].slice(random.below(4) && 1).map(() => this.loopOrRun());
    return `long long ${name}(void *out, void *in, void *other, int n, int shift) {
  ${a} *a = out, last = 0; ${b} *b = in, k = n - 20; ${c} *c = other;
  ${total} total = n;
  ${parts.join("\n  ")}
  return total + (last > 5);
}`;
  }

  private loopOrRun(): string {
    const { random } = this;
    if (random.oneIn(6)) return this.run();
    const body = [0, 1].slice(random.below(3) && 1).map(() => this.statement());
    return `${random.pick(HEADS)} { ${body.join(" ")} }`;
  }

  /** Four like stores, each of which may come before or after the next one's loads. */
  private run(): string {
    const { random } = this;
    const [one, other] = [0, 1].map(() => random.pick(this.isFloat ? [..."+-*"] : [..."+-&^"]));
    const value = `(b[i] ${one} ${random.pick(["c[i]", "k", "3", "a[i]"])}) ${other} c[i]`;
    const lanes = random.oneIn(2) ? [0, 1, 2, 3] : [3, 2, 1, 0];
    const steps = lanes.map((i) => `t${i} = ${value.replaceAll("[i]", `[${i}]`)};`);
    const stores = lanes.map((i) => `a[${i}] = t${i};`);
    if (random.oneIn(3)) stores.splice(random.below(4), 0, random.pick(["*c = 2;", "last = *b;"]));
    if (random.oneIn(3)) steps.splice(1 + random.below(3), 0, ...stores.splice(0, 1));
    return `{ ${this.elementType} t0, t1, t2, t3; ${[...steps, ...stores].join(" ")} }`;
  }

  private statement(): string {
    const { random } = this;
    const value = this.value(1 + random.below(3));
    if (random.oneIn(8))
      return `if (shift ${random.pick(ORDERS)} 6) { ${this.statement()} } else { ${this.statement()} }`;
    if (random.oneIn(12)) return `last = a[i] = ${value};`;
    if (this.isFloat || !random.oneIn(3))
      return `${random.pick(["a[i]", "a[i]", "a[i]", "c[i]"])} ${random.pick(["=", "=", "+="])} ${value};`;
    const term = `(__typeof__(total))${value}`;
    return random.pick([
      `total ${random.pick([..."++-^&|"])}= ${value};`,
      `total += ${value};`,
      `{ __auto_type t = ${term}; total = total ${random.pick(ORDERS)} t ? total : t; }`,
      `{ __auto_type t = ${term}; if (${this.test(0)}) total += t; }`,
    ]);
  }

  private test(depth: number): string {
    const { random } = this;
    const test = `(${this.value(depth)} ${random.pick(ORDERS)} ${this.value(0)})`;
    return random.oneIn(5) ? `(${test} ${random.pick([..."&|^"])} ${this.test(0)})` : test;
  }

  private value(depth: number): string {
    const { random } = this;
    const inner = (): string => this.value(depth - 1 - random.below(2));
    const constant = (): string => `(${random.pick(CONSTANTS)})`;
    if (depth <= 0) {
      const rare = this.isFloat ? ["k", "0.5f"] : ["k", "(int)i", constant()];
      return random.pick(["b[i]", "b[i]", "b[i]", "c[i]", "c[i]", "a[i]", "a[i + 1]", ...rare]);
    }
    const choice = (): string =>
      `({ __auto_type x${depth} = ${inner()}; __auto_type y${depth} = ${inner()}; ${this.test(depth - 1)} ? x${depth} : y${depth}; })`;
    const floats = [
      () => `(${inner()} ${random.pick([..."+-*"])} ${inner()})`,
      () => `(-${inner()})`,
      () => `(float)__builtin_fabs(${inner()})`,
      () => `({ __auto_type x = ${random.pick(["b[i]", "c[i]"])}; x < 0 ? x - 0.5f : x + 0.5f; })`,
      choice,
    ];
    const integers = [
      () => `(${inner()} ${random.pick([..."++--**&|^"])} ${inner()})`,
      () => `(${inner()} ${random.pick([..."+-*&&|"])} ${constant()})`,
      () => `((${inner()} & ${constant()}) * (${inner()} & ${constant()}))`,
      () =>
        `(${inner()} ${random.pick([">>", ">>", "<<"])} ${random.pick([1, 4, 7, 8, 9, 15, 16, 24, 31, "shift"])})`,
      () => `(${random.pick([..."-~"])}${inner()})`,
      () => `(${random.pick(INTEGERS)})${inner()}`,
      () => `(int)((float)(int)(${inner()} & 1023) * -1.5f)`,
      () =>
        `({ int x${depth} = ${inner()}; (unsigned)x${depth} > 255 ? x${depth} < 0 ? 0 : 255 : x${depth}; })`,
      () => this.test(depth - 1),
      choice,
    ];
    return random.pick(this.isFloat ? floats : integers)();
  }
}

/** NaNs count as one value, since their bits differ from one processor to another. */
const DRIVER = `int printf(const char *, ...);
static unsigned long long noise = 1;
static unsigned long long next(void) {
  noise = noise * 6364136223846793005 + 1;
  return noise ^ noise >> 29;
}
static union { unsigned long long words[200]; float floats[400]; double doubles[200]; } data;
static void check(int number, long long (*kernel)(void *, void *, void *, int, int), int floatSize) {
  static const int lengths[] = {0, 3, 4, 8, 15, 16, 17, 32, 51}, gaps[] = {-2, 0, 1, 2, 5, 60};
  unsigned long long hash = 0;
  for (int length = 0; length < 9; length++) for (int gap = 0; gap < 6; gap++) {
    for (int i = 0; i < 200; i++) data.words[i] = i % 4 ? next() : next() & 0x8001807f80ff0180;
    for (int i = 0; floatSize == 4 && i < 400; i++) data.floats[i] = (int)(next() % 41) / 3.f - 7;
    for (int i = 0; floatSize == 8 && i < 200; i++) data.doubles[i] = (int)(next() % 41) / 3. - 7;
    unsigned long long *in = data.words + 10;
    hash += kernel(in + gaps[gap], in, gap == 3 ? in + 1 : in + 130, lengths[length], gap * 3);
    for (int i = 0; floatSize == 4 && i < 400; i++) if (data.floats[i] != data.floats[i]) data.floats[i] = 0;
    for (int i = 0; floatSize == 8 && i < 200; i++) if (data.doubles[i] != data.doubles[i]) data.doubles[i] = 0;
    for (int i = 0; i < 200; i++) hash = (hash ^ hash >> 31) * 31 + data.words[i];
  }
  printf("f%d %llx\\n", number, hash);
}`;

function generate(seed: number): string {
  const random = new Random(seed);
  const kernels = Array.from({ length: KERNELS }, () => new Kernel(random));
  const checks = kernels.map(
    ({ isFloat, elementType }, index) =>
      `  check(${index}, f${index}, ${isFloat ? `sizeof(${elementType})` : 0});`,
  );
  const definitions = kernels.map((kernel, index) => kernel.define(`f${index}`));
  return [DRIVER, ...definitions, "int main(void) {", ...checks, "}\n"].join("\n");
}

async function runSeed(trial: Trial, seed: number): Promise<void> {
  const source = generate(seed);
  const reference = await cachedFolder("loops", source, async (cwd) => {
    writeFileSync(join(cwd, "test.c"), source);
    await mustExecute(["gcc", "-O0", ...BUILD], { cwd });
    await mustExecute(["./test"], { cwd, outputFile: "expected" });
    rmSync(join(cwd, "test"));
  });
  const expected = readFileSync(join(reference, "expected"), "utf8").split("\n");
  writeFileSync(join(trial.folder, "test.c"), source);
  await trial.compile(BUILD);
  const actual = (await trial.run(["./test"])).split("\n");
  const wrong = expected.find((line, index) => line !== actual[index]);
  if (wrong !== undefined) throw new Verdict("wrong result", `gcc's build prints '${wrong}'`);
}

export const loops: Suite = {
  defaultSeeds: "1-100",
  defaultLevels: "2",
  cases: ({ seeds }) =>
    seeds.map((seed) => ({ name: `seed-${seed}`, run: (trial) => runSeed(trial, seed) })),
};
