/** Generates the VM's interpreter, and the bytecode that the VM's code cache is made with. */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { runtimeFolder } from "../../src/driver/toolchain.ts";
import type * as Quern from "../../src/index.ts";
import { type Target, WASM32_WASI } from "../../src/ir/target.ts";
import { buildInterpreter } from "../../src/vm/interpreter/build.ts";
import { INTERPRETER_FILE, REHEARSAL_FILE } from "../../src/vm/platform.ts";
import { ROOT } from "./bundle.ts";

export function interpreter(targets: readonly Target[]): void {
  if (!targets.includes(WASM32_WASI)) return;
  const folder = runtimeFolder(ROOT, WASM32_WASI);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, INTERPRETER_FILE), buildInterpreter());
  const quern: typeof Quern = createRequire(import.meta.url)(join(ROOT, "dist/quern.cjs"));
  const source = join(ROOT, "examples/word-count.c");
  const { output } = quern.build({
    inputs: ["word-count.c"],
    files: { "word-count.c": readFileSync(source) },
    target: "bytecode",
    emit: "object",
  });
  writeFileSync(join(folder, REHEARSAL_FILE), output);
}
