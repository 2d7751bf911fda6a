// Builds a real program with one compiler, and records what that cost.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isWasmModule } from "../src/object/wasm.ts";
import { cachedFolder } from "./cache.ts";
import { type Cost, measure, mustExecute } from "./execute.ts";
import { buildSteps, fingerprint, objectsOf, type Program } from "./programs.ts";

export const PEERS: Record<string, string[]> = {
  gcc: ["gcc", "-O2"],
  clang: ["clang-19", "-O2"],
  tcc: ["tcc"],
};

export interface Build extends Cost {
  folder: string;
  codeBytes: number;
}

/**
 * Counts the library's own code, so that the figure does not depend on which libc is linked. Code for
 * WebAssembly has its size only once it is linked, so there the first executable counts.
 */
async function codeSize(program: Program, cwd: string): Promise<number> {
  const [executable] = Object.keys(program.mains);
  const isModule = isWasmModule(readFileSync(join(cwd, executable)));
  const files = isModule ? [executable] : objectsOf(program);
  const { stdout } = await mustExecute(["llvm-size-19", "-A", ...files], { cwd });
  const sections = [...stdout.matchAll(/^(?:\.text\S*|CODE)\s+(\d+)/gm)];
  return sections.reduce((total, [, bytes]) => total + Number(bytes), 0);
}

export async function build(program: Program, compiler: string[], folder: string): Promise<Build> {
  const [library, ...links] = buildSteps(program);
  const cost = await measure([...compiler, ...library], { cwd: folder });
  for (const link of links) await mustExecute([...compiler, ...link], { cwd: folder });
  return { ...cost, folder, codeBytes: await codeSize(program, folder) };
}

/** A peer's build, with the costs that were measured when it was first made. */
export async function cachedBuild(program: Program, compiler: string[]): Promise<Build> {
  const { stdout: version } = await mustExecute([compiler[0], "--version"], { cwd: "." });
  const key = [version, compiler, fingerprint(buildSteps(program))];
  const folder = await cachedFolder(program.name, key, async (partial) => {
    writeFileSync(
      join(partial, "build.json"),
      JSON.stringify(await build(program, compiler, partial)),
    );
  });
  return { ...JSON.parse(readFileSync(join(folder, "build.json"), "utf8")), folder };
}
