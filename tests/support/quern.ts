import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { scratchFolder } from "./oracles.ts";

export const ROOT = join(import.meta.dirname, "../..");
export const QUERN = join(ROOT, "bin/quern");

/** A fresh folder that holds `files`, with ways to run the built `quern` and other programs in it. */
export function project(files = {}) {
  const folder = scratchFolder();
  const path = (name) => join(folder, name);
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), contents);
  }
  const run = (program, args = [], options = {}) => {
    const { status, stdout, stderr } = spawnSync(program, args, {
      cwd: folder,
      encoding: "utf8",
      ...options,
    });
    return { status, stdout, stderr };
  };
  const quern = (args, options) =>
    run(process.execPath, [QUERN, ...(Array.isArray(args) ? args : args.split(" "))], options);
  return { folder, path, run, quern };
}
