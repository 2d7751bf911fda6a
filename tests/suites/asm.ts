// The assembler on real programs: on what the peers' compilers write, and on what Quern's does.

import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { cachedFolder } from "../../bench/cache.ts";
import { mustExecute } from "../../bench/execute.ts";
import { buildSteps, fingerprint, PROGRAMS, type Program } from "../../bench/programs.ts";
import { ElfFile } from "../../src/object/elf-file.ts";
import { crossCases } from "./asm-cross.ts";
import { type Suite, type Trial, Verdict } from "./case.ts";
import { runWorkloads } from "./programs.ts";

const WRITERS = {
  gcc: ["gcc", "-O2"],
  "gcc-debug": ["gcc", "-O2", "-g", "-fPIC"],
  clang: ["clang-19", "-O2", "-g"],
};

const assemblyOf = (program: Program, folder: string): string[] =>
  program.library.map((source) => join(folder, `${basename(source, ".c")}.s`));

async function assemblePeerOutput(trial: Trial, program: Program, writer: string[]): Promise<void> {
  const folder = await cachedFolder("assembly", [writer, fingerprint(program)], async (cwd) => {
    await mustExecute([...writer, "-w", ...program.flags, "-S", ...program.library], { cwd });
  });
  await trial.compile(["-c", ...assemblyOf(program, folder)]);
  for (const link of buildSteps(program).slice(1)) {
    await mustExecute(["gcc", "-w", ...link], { cwd: trial.folder });
  }
  await runWorkloads(trial, program);
}

/** Objects differ in which calls they leave to the linker, so programs are what is compared. */
async function linkedCode(trial: Trial, program: Program): Promise<Uint8Array> {
  await trial.compile(buildSteps(program)[1]);
  const path = join(trial.folder, Object.keys(program.mains)[0]);
  const file = new ElfFile(readFileSync(path), path);
  return file.contents(file.sections.find(({ name }) => name === ".text"));
}

async function roundTrip(trial: Trial, program: Program): Promise<void> {
  await trial.compile(buildSteps(program)[0]);
  const direct = await linkedCode(trial, program);
  await trial.compile([...program.flags, "-S", ...program.library]);
  await trial.compile(["-c", ...assemblyOf(program, ".")]);
  const assembled = await linkedCode(trial, program);
  if (Buffer.compare(direct, assembled) !== 0) {
    const at = direct.findIndex((byte, index) => byte !== assembled[index]);
    throw new Verdict("wrong result", `the code differs from .text+0x${at.toString(16)}`);
  }
}

export const asm: Suite = {
  cases: () => [
    ...Object.entries(PROGRAMS).flatMap(([name, describe]) => [
      ...Object.entries(WRITERS).map(([peer, writer]) => ({
        name: `${name}-${peer}`,
        run: async (trial) => assemblePeerOutput(trial, await describe(), writer),
      })),
      { name: `${name}-round-trip`, run: async (trial) => roundTrip(trial, await describe()) },
    ]),
    ...crossCases,
  ],
};
