import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { unwrapScript, wrapScript } from "../../../../src/bytecode/script.ts";
import { Image } from "../../../../src/front/ts/image/image.ts";
import { splitCoroutines } from "../../../../src/front/ts/lower/coroutines.ts";
import { specialise } from "../../../../src/front/ts/specialise/specialise.ts";
import { SCRIPT_VERSION } from "../../../../src/front/ts/stored/format.ts";
import { listProgram } from "../../../../src/front/ts/stored/list.ts";
import { readProgram } from "../../../../src/front/ts/stored/read.ts";
import { WASM32_WASI } from "../../../../src/ir/target.ts";
import { QuernError } from "../../../../src/source/error.ts";
import { mutate } from "../../../bytecode/mutations.ts";
import { buildBytecode, quern, runHere } from "../../../support/vm.ts";
import { runScriptHere, runtime } from "../../../support/vm-scripts.ts";

/** Files that releases wrote, with what each prints in Node. They are never written again. */
const FROZEN = join(import.meta.dirname, "frozen");

const SMALL = buildBytecode({
  "main.mjs": `import { twice } from "./twice.mjs";
    class Point { #x = 1; get x() { return this.#x; } }
    async function* count(...all) { for (const each of all) yield await each; }
    let sum = 0.5;
    try { for await (const n of count(1, 2)) sum += twice(n) + new Point().x; }
    finally { console.log(sum, /a+/.test("a"), { sum, list: [1n, null] }); }`,
  "twice.mjs": "export const twice = (value) => value * 2;",
});

function frozen(name) {
  const path = join(FROZEN, name);
  const output = readFileSync(path.replace(/qbc$/, "txt"), "utf8");
  return { path, ending: { kind: "exit", status: 3, output } };
}

/** Takes it through all that reads a script before the optimiser does. */
function load(file) {
  const { manifest } = runtime;
  const image = new Image(manifest.createModule(WASM32_WASI), manifest);
  const program = readProgram(unwrapScript(file), image);
  listProgram(program, image);
  specialise(program, image, 2, undefined, true);
  splitCoroutines(program, image);
}

test.each(readdirSync(FROZEN).filter((name) => name.endsWith(".qbc")))(
  "%s runs as it always has",
  (name) => {
    const { path, ending } = frozen(name);
    expect(runScriptHere(readFileSync(path))).toEqual(ending);
  },
);

test("a stored script compiles ahead of time", () => {
  const { path, ending } = frozen("script-1.qbc");
  const { output } = quern.build({ inputs: [path], target: "wasm32-wasi", flags: ["-O0"] });
  expect(runHere(output)).toEqual(ending);
});

test("a script of a newer version is refused", () => {
  const section = unwrapScript(SMALL).slice();
  section[0] = SCRIPT_VERSION + 1;
  expect(() => load(wrapScript(section))).toThrow(/newer Quern/);
});

test("with the checksum mended, damage is refused or leaves a program that can be specialised", () => {
  const rounds = Number(process.env.BYTECODE_ROUNDS ?? 150);
  let refused = 0;
  for (let seed = 1; seed <= rounds; seed++) {
    try {
      load(mutate(SMALL, seed, true));
    } catch (error) {
      if (!(error instanceof QuernError)) throw new Error(`seed ${seed}`, { cause: error });
      refused++;
    }
  }
  expect(refused).toBeGreaterThan(rounds / 4);
  expect(refused).toBeLessThan(rounds);
}, 0);
