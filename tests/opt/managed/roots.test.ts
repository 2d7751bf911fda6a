// Random functions keep few or many references alive across hot and cold calls, loops and handlers.
// With a collection at every allocation, they must print what they print in Node.
import { expect, test } from "vitest";
import { describeWith } from "../../support/oracles.ts";
import { project } from "../../support/quern.ts";
import { runInNode } from "../../support/scripts.ts";

const FIRST_SEED = Number(process.env.QUERN_SEED ?? 1);

const PRELUDE = `
let clock = 0;
const tick = (period) => ++clock % period === 0;
const makers = [(value) => ({ value, next: null }), (value) => ({ value: value + 1, next: null })];
const make = (value) => makers[clock & 1](value & 0xffff);
function risky(cell) {
  if (tick(5)) throw make(cell.value + 3);
  return cell.next ?? make(cell.value * 3);
}
`;

function generateProgram(seed) {
  let state = seed;
  const below = (limit) => {
    state = (Math.imul(state, 1103515245) + 12345) & 0x7fffffff;
    return (state >> 8) % limit;
  };

  function generateFunction(name, count) {
    const names = Array.from({ length: count }, (_, index) => `v${index}`);
    const any = () => names[below(count)];
    const block = (depth) => Array.from({ length: 1 + below(3) }, () => statement(depth)).join(" ");
    const simple = [
      () => `${any()} = make(${any()}.value + ${any()}.value);`,
      () => `${any()} = { value: ${any()}.value ^ clock, next: ${any()} };`,
      () => `${any()} = tick(2) ? ${any()} : ${any()};`,
      () => `${any()}.next = ${any()};`,
      () => `sum = (sum * 31 + ${any()}.value + (${any()}.next?.value ?? 0)) & 0xffffff;`,
      () => `bytes[sum & 7] += ${any()}.value;`,
      () => `${any()} = risky(${any()});`,
    ];
    const nested = [
      (depth) => `if (tick(${2 + below(3)})) { ${block(depth)} } else { ${block(depth)} }`,
      (depth) => `if (tick(9)) { ${block(depth)} return sum + ${any()}.value; }`,
      (depth) => `for (let i${depth} = 0; i${depth} < 3; i${depth}++) { ${block(depth)} }`,
      (depth) => `try { ${block(depth)} } catch (caught) { ${any()} = caught; }`,
      (depth) => `try { ${block(depth)} } finally { ${block(0)} }`,
    ];
    const statement = (depth) =>
      depth > 0 && below(2) === 0
        ? nested[below(nested.length)](depth - 1)
        : simple[below(simple.length)]();
    return `function ${name}() {
      let sum = 0, ${names.map((variable, index) => `${variable} = make(${index})`)};
      const bytes = new Uint8Array(8);
      ${Array.from({ length: 4 }, () => block(3)).join("\n")}
      return sum + bytes[sum & 7] + ${names
        .filter(() => below(4) > 0)
        .map((variable) => `${variable}.value`)
        .concat(0)
        .join(" + ")};
    }
    for (let run = 0; run < 6; run++) {
      try { console.log(${name}()); } catch (caught) { console.log("threw", caught.value); }
    }`;
  }

  const sizes = [2, 3, 4, 6, 9, 14, 22, 30, 45];
  return PRELUDE + sizes.map((count, index) => generateFunction(`f${index}`, count)).join("\n");
}

function expectRootsHold(seed, flags) {
  const { path, quern } = project({ "program.mjs": generateProgram(seed) });
  const env = { ...process.env, QUERN_GC: "stress" };
  const { stdout, stderr } = quern(`run --verify ${flags} program.mjs`, { env });
  expect(stderr).toBe("");
  expect(stdout).toBe(runInNode(path("program.mjs")).stdout);
}

test("stack maps show every live reference at -O0", () => expectRootsHold(FIRST_SEED, "-O0"));

test("stack maps show every live reference at -O2", () => expectRootsHold(FIRST_SEED + 1, "-O2"));

test("the shadow stack shows every live reference on WebAssembly", () =>
  expectRootsHold(FIRST_SEED + 2, "--target wasm32-wasi"));

describeWith(["qemu-aarch64"], "on AArch64", () => {
  test("the shadow stack shows every live reference", () =>
    expectRootsHold(FIRST_SEED + 3, "--target aarch64-linux"));
});
