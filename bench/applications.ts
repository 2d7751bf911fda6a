// Larger programs, and with the others the whole set that `npm run bench` times on x86-64.

import { join } from "node:path";
import { requireInput } from "../scripts/inputs/catalogue.ts";
import { words } from "./execute.ts";
import { LIBRARIES } from "./libraries.ts";
import { allSources, corpus, own, PROGRAMS, type Program, sources } from "./programs.ts";
import { python, redis } from "./systems.ts";

export async function zstd(): Promise<Program> {
  const folder = requireInput("zstd");
  const parts = words("lib/common lib/compress lib/decompress lib/dictBuilder programs");
  const main = join(folder, "programs/zstdcli.c");
  const input = await corpus();
  const compress = (level: string): string[] => ["--single-thread", "-c", level];
  const run = (name: string, args: string[]) => ({ name, executable: "zstd", args });
  return {
    name: "zstd",
    flags: ["-DZSTD_MULTITHREAD", "-DZSTD_LEGACY_SUPPORT=0", "-DXXH_NAMESPACE=ZSTD_"],
    library: parts
      .flatMap((part) => allSources(join(folder, part)))
      .filter((file) => file !== main),
    mains: { zstd: main },
    linkFlags: [join(folder, "lib/decompress/huf_decompress_amd64.S"), "-lpthread"],
    workloads: [
      run("fast", [...compress("-3"), ...Array(5).fill(input)]),
      run("strong", [...compress("-10"), input]),
      run("decompress", ["-t", ...Array(4).fill("fast.out"), "strong.out"]),
    ],
  };
}

export async function quickjs(): Promise<Program> {
  const folder = requireInput("quickjs");
  const octane = join(requireInput("octane"), "lib/octane");
  const rounds = { richards: 100, raytrace: 5, "earley-boyer": 2, "navier-stokes": 3, regexp: 1 };
  return {
    name: "quickjs",
    flags: ["-fwrapv", "-D_GNU_SOURCE", '-DCONFIG_VERSION="test"'],
    library: sources(folder, "quickjs dtoa libregexp libunicode cutils quickjs-libc"),
    mains: { qjs: join(folder, "qjs.c") },
    linkFlags: [own("no-repl.c"), "-lm", "-ldl", "-lpthread"],
    workloads: Object.entries(rounds).map(([name, count]) => ({
      name,
      executable: "qjs",
      args: ["--std", own("run-octane.js"), octane, name, String(count)],
    })),
  };
}

export const ALL_PROGRAMS: Record<string, () => Promise<Program>> = {
  ...PROGRAMS,
  zstd,
  quickjs,
  python,
  redis,
  ...LIBRARIES,
};
