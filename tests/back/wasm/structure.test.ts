import fc from "fast-check";
import { expect, test } from "vitest";
import { build } from "../../../src/index.ts";

const STEPS = 60;

/** A block mixes two of three variables, and then goes to one of its successors. */
// Large graphs have cycles that nest too deeply to be kept.
const sizes = fc.oneof({ weight: 12, arbitrary: fc.integer({ min: 1, max: 24 }) }, fc.constant(80));
const graphs = sizes.chain((count) =>
  fc.array(
    fc.record({
      successors: fc.array(fc.nat(count - 1), { minLength: 1, maxLength: 6 }),
      isComputed: fc.nat(7).map((draw) => draw === 0),
      variable: fc.nat(2),
      swaps: fc.boolean(),
    }),
    { minLength: count, maxLength: count },
  ),
);

function sourceOf(blocks, name) {
  const lines = blocks.map(({ successors, isComputed, variable, swaps }, index) => {
    const [one, other] = [`v${variable}`, `v${(variable + 1) % 3}`];
    const pick = `(${one} >> 8) % ${successors.length}`;
    const cases = successors.map(
      (target, way) => `${way ? `case ${way}` : "default"}: goto b${target};`,
    );
    const jump = isComputed
      ? `{ static void *to[] = {${successors.map((target) => `&&b${target}`)}}; goto *to[${pick}]; }`
      : `switch (${pick}) { ${cases.join(" ")} }`;
    return `b${index}: if (--left == 0) return v0 ^ v1 ^ v2;
      ${one} = ${one} * 69069 + ${other} + ${index};
      ${swaps ? `{ unsigned old = ${one}; ${one} = ${other}; ${other} = old; }` : ""} ${jump}`;
  });
  return `__attribute__((export_name("${name}"))) unsigned ${name}(unsigned v0) {
    unsigned v1 = 1, v2 = 2, left = ${STEPS};\n${lines.join("\n")}\n}\n`;
}

function interpret(blocks, seed) {
  const values = [seed, 1, 2];
  for (let index = 0, left = STEPS - 1; left > 0; left--) {
    const { successors, variable, swaps } = blocks[index];
    const next = (variable + 1) % 3;
    values[variable] = (Math.imul(values[variable], 69069) + values[next] + index) >>> 0;
    if (swaps) [values[variable], values[next]] = [values[next], values[variable]];
    index = successors[(values[variable] >>> 8) % successors.length];
  }
  return values[0] ^ values[1] ^ values[2];
}

test.each([0, 2])("any graph of gotos runs as it reads at -O%i", (optimize) => {
  const samples = fc.sample(graphs, { seed: 1, numRuns: 150 });
  const { output } = build({
    inputs: ["graphs.c"],
    files: {
      "graphs.c": samples.map((blocks, index) => sourceOf(blocks, `graph${index}`)).join(""),
    },
    target: "wasm32-wasi",
    optimize,
    flags: ["-nostdlib", "-Wl,--no-entry", "--verify", "-w"],
  });
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(output));
  samples.forEach((blocks, index) => {
    const seeds = [0, 77, 123456789, 4000000000];
    expect(seeds.map(exports[`graph${index}`]), sourceOf(blocks, "graph")).toEqual(
      seeds.map((seed) => interpret(blocks, seed)),
    );
  });
});
