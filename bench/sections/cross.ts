// The real programs on each other target, beside clang: run time under qemu or Node, code size, and
// build time.

import { PROGRAMS, type Program } from "../programs.ts";
import type { Options } from "../section.ts";
import { CROSS_TARGETS, type TestTarget, WASM } from "../targets.ts";
import { comparePrograms } from "./programs.ts";

/** What clang's WASI library needs to stand in for POSIX, and its linker to write compact code. */
const WASI_PEER_FLAGS = [
  ...["signal", "process-clocks", "getpid", "mman"].flatMap((part) => [
    `-D_WASI_EMULATED_${part.toUpperCase().replace("-", "_")}`,
    `-lwasi-emulated-${part}`,
  ]),
  ...["-Dfchmod(f,m)=0", "-Dfchown(f,u,g)=0", "-Wl,--compress-relocations,--strip-debug"],
  "-Wl,-z,stack-size=1048576",
];

/** clang cannot build Lua or SQLite's shell for WASI. */
function forWasi(program: Program): Program[] {
  if (program.name === "lua") return [];
  const { shell: _, ...mains } = program.mains;
  const workloads = program.workloads.filter(({ executable }) => executable in mains);
  return [{ ...program, mains, workloads }];
}

async function compareOn(target: TestTarget, options: Options): Promise<void> {
  const clang = [...target.peer, "-O2", "-w", ...(target === WASM ? WASI_PEER_FLAGS : [])];
  const quern = [...options.subject.command, `--target=${target.name}`];
  const contenders = [
    { name: "clang", command: clang, isPeer: true },
    { name: "quern", command: quern, isPeer: false },
  ];
  const names = Object.keys(PROGRAMS).filter(options.wants);
  const programs = await Promise.all(names.map((name) => PROGRAMS[name]()));
  if (programs.length > 0) console.log(`\n${target.name}`);
  await comparePrograms(target === WASM ? programs.flatMap(forWasi) : programs, target, {
    ...options,
    contenders,
  });
}

export async function cross(options: Options): Promise<void> {
  const targets = CROSS_TARGETS.filter(({ name }) => options.targets?.includes(name) ?? true);
  for (const target of targets) await compareOn(target, options);
}
