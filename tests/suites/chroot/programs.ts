// Work for two programs that asks more of a C library than the benchmark's does: both use threads.

import { join } from "node:path";
import * as applications from "../../../bench/applications.ts";
import { words } from "../../../bench/execute.ts";
import type { Program } from "../../../bench/programs.ts";
import { requireInput } from "../../../scripts/inputs/catalogue.ts";

export async function zstd(): Promise<Program> {
  const text = join(requireInput("sqlite"), "sqlite3.c");
  const run = (name: string, args: string[]) => ({ name, executable: "zstd", args });
  return {
    ...(await applications.zstd()),
    workloads: [
      run("fast", ["-T4", "-B1M", "-3", "-c", text]),
      run("strong", ["-T2", "-B1M", "-13", "-c", text]),
      run("decompress", ["-dc", "fast.out", "strong.out"]),
    ],
  };
}

export async function quickjs(): Promise<Program> {
  const folder = requireInput("quickjs");
  const tests = words("closure language builtin loop bigint cyclic_import worker");
  return {
    ...(await applications.quickjs()),
    workloads: [
      ...tests.map((name) => ({
        name,
        executable: "qjs",
        args: ["--std", join(folder, `tests/test_${name}.js`)],
      })),
      { name: "pi", executable: "qjs", args: [join(folder, "examples/pi_bigint.js"), "2000"] },
    ],
  };
}
