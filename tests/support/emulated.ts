import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "../../src/index.ts";
import { runTool, scratchFolder } from "./oracles.ts";

/** Ways to build a program for a CPU, against Debian's glibc for it, and see what it prints. */
export function emulated(cpu) {
  const qemu = `qemu-${cpu}`;
  const prefix = ["-L", `/usr/${cpu}-linux-gnu`];
  const outputOf = (options) => {
    const flags = ["--verify", ...(options.flags ?? [])];
    const target = `${cpu}-linux`;
    const { output } = build({ ...options, target, libc: "system", libraries: ["m"], flags });
    const executable = join(scratchFolder(), "program");
    writeFileSync(executable, output, { mode: 0o755 });
    return runTool(qemu, [...prefix, executable]);
  };
  const outputOfSource = (source, flags = []) =>
    outputOf({ inputs: ["main.c"], files: { "main.c": `#include <stdio.h>\n${source}` }, flags });
  return { qemu, prefix, outputOf, outputOfSource, target: `--target=${cpu}-linux` };
}
