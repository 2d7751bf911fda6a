// `npm run check:runtime [TEXT...]`: lists what in the runtime is outside its subset of TypeScript.
// With arguments, only the errors that hold one of them, such as a folder's name.

import { join } from "node:path";
import { compileRuntime } from "../src/front/ts/system/compile.ts";
import { MEMORY_MODES } from "../src/ir/managed.ts";
import { Module } from "../src/ir/module.ts";
import { X86_64_LINUX } from "../src/ir/target.ts";
import { readRuntimeSources } from "./build/script-sources.ts";

const wanted = process.argv.slice(2);
const found = MEMORY_MODES.flatMap((memory) => {
  const sources = readRuntimeSources(join(import.meta.dirname, ".."), memory);
  return compileRuntime(new Module(X86_64_LINUX), sources).errors;
});
const errors = [...new Set(found)].filter(
  (error) => wanted.length === 0 || wanted.some((text) => error.includes(text)),
);
for (const error of errors.sort(new Intl.Collator("en", { numeric: true }).compare))
  console.error(error);
process.exitCode = errors.length > 0 ? 1 : 0;
