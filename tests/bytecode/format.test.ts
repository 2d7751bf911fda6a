import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { FORMAT_VERSION, readContainer, writeContainer } from "../../src/bytecode/container.ts";
import { readModules, writeModules } from "../../src/bytecode/program.ts";
import { Writer } from "../../src/ir/binary/stream.ts";
import { OPS } from "../../src/ir/ops.ts";
import { parseModule } from "../../src/ir/text/parse.ts";
import { QuernError } from "../../src/source/error.ts";
import { buildBytecode, platform, quern, runHere, TIERS } from "../support/vm.ts";
import { exercise, mutate } from "./mutations.ts";

/** Files that releases wrote, with what each prints. They are never written again. */
const FROZEN = join(import.meta.dirname, "frozen");

const SMALL = `#include <stdarg.h>
  struct pair { long long a; double b; };
  int table[] = {1, 2, 3}, *last = &table[2];
  static int pick(int n, ...) { va_list v; va_start(v, n); return va_arg(v, struct pair).a; }
  int main(int count, char **words) {
    char room[count];
    for (int i = 0; i < count; i++) room[i] = words[i][0] / *last;
    switch (room[0]) { case 1 ... 9: return 1; case 36: return pick(1, (struct pair){count + 6}); }
    return (long double)count * 3;
  }`;

test.each(readdirSync(FROZEN).filter((name) => name.endsWith(".qbc")))(
  "%s runs as it always has",
  (name) => {
    const program = readFileSync(join(FROZEN, name));
    const output = readFileSync(join(FROZEN, name.replace(".qbc", ".txt")), "utf8");
    const compiled = quern.build({ inputs: [join(FROZEN, name)], target: "wasm32-wasi" }).output;
    for (const ending of [runHere(program), runHere(program, TIERS.mixed), runHere(compiled)])
      expect(ending).toEqual({ kind: "exit", status: 3, output });
  },
);

test("bytecode compiles ahead of time to the module that its source does file by file", () => {
  const files = { "app.qbc": buildBytecode(SMALL) };
  const compiled = quern.build({ inputs: ["app.qbc"], files, target: "wasm32-wasi" }).output;
  expect(compiled).toEqual(
    buildBytecode(SMALL, { target: "wasm32-wasi", flags: ["-w", "-fno-lto"] }),
  );
  expect(() => quern.build({ inputs: ["app.qbc"], files, target: "x86_64-linux" })).toThrow(
    "needs --target wasm32-wasi",
  );
});

test("ops are known by the names that the file gives their numbers", () => {
  const [operations, module] = readContainer(
    buildBytecode("int main(int count) { return (count + 9) * count; }"),
  );
  const renamed = (changes) => {
    const out = new Writer();
    out.list(Object.values(OPS), ({ name }) => out.text(changes[name] ?? name));
    return writeContainer([{ ...operations, bytes: out.take() }, module]);
  };
  expect(runHere(renamed({})).status).toBe(10);
  expect(runHere(renamed({ add: "xor", xor: "add", fsqrt: "novel" })).status).toBe(8);
  expect(() => runHere(renamed({ add: "novel" }))).toThrow(QuernError);
});

test("a newer format, and a section from one, are refused", () => {
  const newer = buildBytecode(SMALL);
  const sections = readContainer(newer.slice());
  newer[4] = FORMAT_VERSION + 1;
  expect(() => runHere(newer)).toThrow(/main.qbc: the bytecode has format \d+.*newer Quern/);
  const extended = writeContainer([...sections, { name: "threads", bytes: new Uint8Array(0) }]);
  expect(() => runHere(extended)).toThrow("a section 'threads'");
});

test.each([
  ["%0: i32 = add i32 1, i64 2\n return (%0)", "its types do not fit"],
  ["%0: f80 = load @main\n return (i32 0)", "'load' is unsound"],
  ["%0: i32 = is_constant i32 1\n return (%0)", "'is_constant' is unsound"],
  ["va_start @main\n return (i32 0)", "'va_start' is unsound"],
])("a function is verified even if it is never called: %j", (body, fault) => {
  const module = parseModule(
    `target "wasm32-wasi"\nfunction @main () -> (i32) {\nb0:\n ${body}\n}`,
  );
  expect(() => readModules(writeModules([module]))).toThrow(fault);
});

test("any damage is found by the checksum", () => {
  const file = buildBytecode(SMALL);
  for (let seed = 1; seed <= 300; seed++) {
    const mutant = mutate(file, seed, false);
    if (Buffer.compare(mutant, file) !== 0)
      expect(() => readContainer(mutant), `${seed}`).toThrow(QuernError);
  }
  for (let length = 0; length < file.length; length += 7)
    expect(() => readContainer(file.subarray(0, length))).toThrow(QuernError);
});

test("with the checksum mended, damage is refused or leaves a program that every tier takes", () => {
  const file = buildBytecode(SMALL);
  const rounds = Number(process.env.BYTECODE_ROUNDS ?? 250);
  let refused = 0;
  for (let seed = 1; seed <= rounds; seed++) {
    try {
      exercise(mutate(file, seed, true), platform);
    } catch (error) {
      if (!(error instanceof QuernError)) throw new Error(`seed ${seed}`, { cause: error });
      refused++;
    }
  }
  expect(refused).toBeGreaterThan(rounds / 4);
  expect(refused).toBeLessThan(rounds);
}, 0);
