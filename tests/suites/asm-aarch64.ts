// The AArch64 assembler on a real program: clang's output for Lua, linked by lld and run by qemu.

import { basename, join } from "node:path";
import { cachedFolder } from "../../bench/cache.ts";
import { mustExecute } from "../../bench/execute.ts";
import { fingerprint, PROGRAMS } from "../../bench/programs.ts";
import type { Case, Trial } from "./case.ts";
import { runWorkloads } from "./programs.ts";

const QUERN = join(import.meta.dirname, "../../bin/quern");
const CLANG = ["clang-19", "--target=aarch64-linux-gnu", "-O2", "-w"];
const AS = [process.execPath, QUERN, "as", "--target=aarch64-linux"];
const QEMU = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"];

async function assembleLua(trial: Trial): Promise<void> {
  const lua = await PROGRAMS.lua();
  const sources = [...lua.library, lua.mains.lua];
  const folder = await cachedFolder("assembly", [CLANG, fingerprint(lua)], async (cwd) => {
    await mustExecute([...CLANG, ...lua.flags, "-S", ...sources], { cwd });
  });
  const stems = sources.map((source) => basename(source, ".c"));
  for (const stem of stems) await trial.run([...AS, join(folder, `${stem}.s`), "-o", `${stem}.o`]);
  const objects = stems.map((stem) => `${stem}.o`);
  await trial.run([...CLANG, "-fuse-ld=lld", ...objects, "-o", "lua", ...lua.linkFlags]);
  await runWorkloads(trial, lua, QEMU);
}

export const aarch64Cases: Case[] = [{ name: "lua-aarch64", run: assembleLua }];
