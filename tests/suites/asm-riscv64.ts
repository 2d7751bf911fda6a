// The RISC-V assembler on what clang writes: lld links it against glibc, and qemu runs it.

import { basename, join } from "node:path";
import { cachedFolder } from "../../bench/cache.ts";
import { mustExecute } from "../../bench/execute.ts";
import { fingerprint, PROGRAMS, type Program } from "../../bench/programs.ts";
import type { Case, Trial } from "./case.ts";
import { runWorkloads } from "./programs.ts";

const CLANG = ["clang-19", "--target=riscv64-linux-gnu", "-w"];
const QEMU = ["qemu-riscv64", "-L", "/usr/riscv64-linux-gnu"];
const QUERN = join(import.meta.dirname, "../../bin/quern");

const STYLES = {
  riscv64: { compile: ["-O2"], link: [] },
  "riscv64-debug": { compile: ["-O2", "-g", "-fno-pic"], link: ["-no-pie"] },
};

async function assembleAndRun(trial: Trial, program: Program, style): Promise<void> {
  const writer = [...CLANG, ...style.compile, ...program.flags, "-S"];
  const sources = [...program.library, ...Object.values(program.mains)];
  const folder = await cachedFolder("assembly", [writer, fingerprint(program)], async (cwd) => {
    await mustExecute([...writer, ...sources], { cwd });
  });
  const objectOf = (source: string): string => `${basename(source, ".c")}.o`;
  for (const source of sources) {
    const input = join(folder, `${basename(source, ".c")}.s`);
    await trial.run(["node", QUERN, "as", "--target=riscv64-linux", input, "-o", objectOf(source)]);
  }
  for (const [name, main] of Object.entries(program.mains)) {
    const objects = [main, ...program.library].map(objectOf);
    const flags = ["-fuse-ld=lld", ...style.link, ...program.linkFlags];
    await trial.run([...CLANG, ...objects, ...flags, "-o", name]);
  }
  await runWorkloads(trial, program, QEMU);
}

export const riscv64Cases = (): Case[] =>
  Object.entries(STYLES).map(([name, style]) => ({
    name: `lua-${name}`,
    run: async (trial) => assembleAndRun(trial, await PROGRAMS.lua(), style),
  }));
