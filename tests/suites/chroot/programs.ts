// Two programs that ask more of a C library than the benchmark's do: both use threads.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { words } from "../../../bench/execute.ts";
import type { Program } from "../../../bench/programs.ts";
import { requireInput } from "../../../scripts/inputs/catalogue.ts";

export async function zstd(): Promise<Program> {
  const folder = requireInput("zstd");
  const sourcesIn = (part: string): string[] =>
    readdirSync(join(folder, part))
      .filter((name) => name.endsWith(".c") && name !== "zstdcli.c")
      .map((name) => join(folder, part, name));
  const text = join(requireInput("sqlite"), "sqlite3.c");
  const run = (name: string, args: string[]) => ({ name, executable: "zstd", args });
  return {
    name: "zstd",
    flags: ["-DZSTD_MULTITHREAD", "-DZSTD_LEGACY_SUPPORT=0", "-DXXH_NAMESPACE=ZSTD_"],
    library: words("lib/common lib/compress lib/decompress lib/dictBuilder programs").flatMap(
      sourcesIn,
    ),
    mains: { zstd: join(folder, "programs/zstdcli.c") },
    linkFlags: [join(folder, "lib/decompress/huf_decompress_amd64.S"), "-lpthread"],
    workloads: [
      run("fast", ["-T4", "-B1M", "-3", "-c", text]),
      run("strong", ["-T2", "-B1M", "-13", "-c", text]),
      run("decompress", ["-dc", "fast.out", "strong.out"]),
    ],
  };
}

export async function quickjs(): Promise<Program> {
  const folder = requireInput("quickjs");
  const core = words("quickjs dtoa libregexp libunicode cutils quickjs-libc");
  const tests = words("closure language builtin loop bigint cyclic_import worker");
  return {
    name: "quickjs",
    flags: ["-fwrapv", "-D_GNU_SOURCE", '-DCONFIG_VERSION="test"'],
    library: core.map((name) => join(folder, `${name}.c`)),
    mains: { qjs: join(folder, "qjs.c") },
    linkFlags: [join(import.meta.dirname, "no-repl.c"), "-lm", "-ldl", "-lpthread"],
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
