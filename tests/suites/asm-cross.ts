// The assemblers for other CPUs on a real program: clang's output for Lua, linked by lld against
// Debian's glibc and run by qemu.

import { basename, join } from "node:path";
import { cachedFolder } from "../../bench/cache.ts";
import { mustExecute } from "../../bench/execute.ts";
import { fingerprint, PROGRAMS } from "../../bench/programs.ts";
import { QUERN } from "../../bench/targets.ts";
import type { Case, Trial } from "./case.ts";
import { runWorkloads } from "./programs.ts";

async function assembleLua(trial: Trial, cpu: string, flags: string[] = []): Promise<void> {
  const clang = ["clang-19", `--target=${cpu}-linux-gnu`, "-O2", "-w", ...flags];
  const as = [process.execPath, QUERN, "as", `--target=${cpu}-linux`];
  const lua = await PROGRAMS.lua();
  const sources = [...lua.library, lua.mains.lua];
  const folder = await cachedFolder("assembly", [clang, fingerprint(lua)], async (cwd) => {
    await mustExecute([...clang, ...lua.flags, "-S", ...sources], { cwd });
  });
  const stems = sources.map((source) => basename(source, ".c"));
  for (const stem of stems) await trial.run([...as, join(folder, `${stem}.s`), "-o", `${stem}.o`]);
  const objects = stems.map((stem) => `${stem}.o`);
  await trial.run([...clang, "-fuse-ld=lld", ...objects, "-o", "lua", ...lua.linkFlags]);
  await runWorkloads(trial, lua, [`qemu-${cpu}`, "-L", `/usr/${cpu}-linux-gnu`]);
}

export const crossCases: Case[] = [
  { name: "lua-aarch64", run: (trial) => assembleLua(trial, "aarch64") },
  { name: "lua-riscv64", run: (trial) => assembleLua(trial, "riscv64") },
  {
    name: "lua-riscv64-debug",
    run: (trial) => assembleLua(trial, "riscv64", ["-g", "-fno-pic", "-no-pie"]),
  },
];
