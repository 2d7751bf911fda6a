import { expect } from "vitest";
import { runTool } from "./oracles.ts";
import { project } from "./quern.ts";

export const TARGET = "--target=wasm32-wasi";

export function validate(path) {
  runTool("wasm-validate", ["--enable-exceptions", "--enable-tail-call", path]);
}

/** Builds `files` (and any other inputs among the flags), validates the module, and runs it. */
export function runWasm(files, flags = []) {
  const { quern, path } = project(files);
  const sources = Object.keys(files).filter((name) => name.endsWith(".c"));
  const built = quern(["build", TARGET, "--verify", "-w", ...sources, ...flags, "-o", "main.wasm"]);
  expect([built.stderr, built.status]).toEqual(["", 0]);
  validate(path("main.wasm"));
  return quern("run main.wasm");
}

/** The standard output of a program that must succeed; `source` may use <stdio.h>. */
export function outputOnWasm(source, flags = [], others = {}) {
  const main = `#include <stdio.h>\n${source}`;
  const { status, stdout, stderr } = runWasm({ "main.c": main, ...others }, flags);
  expect([stderr, status]).toEqual(["", 0]);
  return stdout;
}
