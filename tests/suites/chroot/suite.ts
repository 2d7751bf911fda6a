// Real programs, built and run under a root folder that holds nothing but Node, the libraries Node
// needs, the packed Quern and the programs' sources. Their output must be that of gcc's builds.

import { cpSync, existsSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { mustExecute } from "../../../bench/execute.ts";
import { buildSteps, PROGRAMS, type Program } from "../../../bench/programs.ts";
import { requireInput } from "../../../scripts/inputs/catalogue.ts";
import { type Suite, type Trial, Verdict } from "../case.ts";
import { runWorkloads } from "../programs.ts";
import { quickjs, zstd } from "./programs.ts";

const ROOT = join(import.meta.dirname, "../../..");
const STEP_SECONDS = 600;
const SIZE_LIMIT = 24_000;

/** The trial's folder is the root, and everything keeps the path that it has outside. */
const inRoot = (trial: Trial): string[] => ["unshare", "--map-root-user", `--root=${trial.folder}`];

async function furnish(trial: Trial, paths: string[]): Promise<void> {
  const cwd = trial.folder;
  const { stdout } = await mustExecute(["ldd", process.execPath], { cwd });
  for (const path of [process.execPath, ...(stdout.match(/\/\S+/g) ?? []), ...paths]) {
    cpSync(path, join(cwd, path), { recursive: true, dereference: true });
  }
  const install = 'tar -xzf "$(npm pack --silent --ignore-scripts "$0" | tail -1)" && rm *.tgz';
  await mustExecute(["sh", "-c", install, ROOT], { cwd });
  for (const folder of ["tmp", "dev"]) mkdirSync(join(cwd, folder), { recursive: true });
  writeFileSync(join(cwd, "dev/null"), "");
}

function quern(trial: Trial, args: string[]): Promise<string> {
  const command = [process.execPath, "/package/bin/quern", "cc", ...trial.flags, ...args];
  return trial.run([...inRoot(trial), ...command], { cpuLimit: STEP_SECONDS });
}

async function expectOutput(trial: Trial, command: string[], expected: string): Promise<void> {
  const output = await trial.run([...inRoot(trial), ...command]);
  if (output !== expected) throw new Verdict("wrong result", `${command[0]} printed ${output}`);
}

async function buildAndRun(trial: Trial, program: Program): Promise<void> {
  const data = program.workloads
    .flatMap(({ args }) => args)
    .filter(
      (argument) => isAbsolute(argument) && existsSync(argument) && statSync(argument).isFile(),
    );
  await furnish(trial, [
    requireInput(program.name),
    join(ROOT, "bench/workloads"),
    import.meta.dirname,
    ...data,
  ]);
  for (const step of buildSteps(program)) await quern(trial, step);
  await runWorkloads(trial, program, inRoot(trial));
}

async function loadLuaModule(trial: Trial): Promise<void> {
  const { flags, library, mains, linkFlags } = await PROGRAMS.lua();
  const folder = requireInput("lua");
  await furnish(trial, [folder, import.meta.dirname]);
  await quern(trial, [...flags, ...library, mains.lua, "-Wl,-E", "-o", "lua", ...linkFlags]);
  const module = join(import.meta.dirname, "greeting.c");
  await quern(trial, ["-shared", "-fPIC", `-I${folder}/src`, module, "-o", "greeting.so"]);
  await expectOutput(trial, ["./lua", "-e", 'print(require("greeting")("Lua"))'], "hello Lua 1\n");
}

async function buildHello(trial: Trial): Promise<void> {
  await furnish(trial, []);
  writeFileSync(
    join(trial.folder, "hello.c"),
    '#include <stdio.h>\nint main(void) { printf("hello, %d\\n", 42); }\n',
  );
  await quern(trial, ["-static", "-s", "hello.c", "-o", "hello"]);
  await expectOutput(trial, ["./hello"], "hello, 42\n");
  const { size } = statSync(join(trial.folder, "hello"));
  if (size > SIZE_LIMIT) throw new Verdict("wrong result", `hello has ${size} bytes`);
}

export const chroot: Suite = {
  defaultLevels: "2",
  cases: () => [
    { name: "hello", run: buildHello },
    ...Object.entries({ ...PROGRAMS, zstd, quickjs }).map(([name, describe]) => ({
      name,
      run: async (trial: Trial) => buildAndRun(trial, await describe()),
    })),
    { name: "lua-module", run: loadLuaModule },
  ],
};
