// Real projects, built and tested through their own build systems with no gcc or binutils on the PATH.

import { cpSync } from "node:fs";
import { join } from "node:path";
import { requireInput } from "../../scripts/inputs/catalogue.ts";
import { toolchainFreePath } from "../support/toolchain-free-path.ts";
import { type Suite, type Trial, Verdict } from "./case.ts";

interface Project {
  input: string;
  /** Shell commands that must all succeed. */
  steps: string[];
  /** Shows in the output only if the project's checks really ran. */
  expected: RegExp;
}

const STEP_SECONDS = 300;

const PROJECTS: Record<string, Project> = {
  lua: {
    input: "lua",
    steps: ['make linux CC="cc -std=gnu99"', `src/lua -e 'print(("%d"):format(6 * 7))'`],
    expected: /^42$/m,
  },
  bzip2: {
    input: "bzip2",
    steps: [
      "make CC=cc",
      "make clean && make -f Makefile-libbz2_so CC=cc",
      "LD_LIBRARY_PATH=. ./bzip2-shared -1 < sample1.ref | cmp - sample1.bz2",
    ],
    expected: /cmp sample3.tst sample3.ref/,
  },
  zlib: {
    input: "zlib",
    steps: ["CC=cc ./configure", "make test"],
    expected: /zlib test OK.*zlib shared test OK/s,
  },
  cjson: {
    input: "cjson",
    steps: ["cmake -B build && make -C build", "ctest --test-dir build"],
    expected: /100% tests passed/,
  },
  libpng: {
    input: "libpng",
    steps: ["./configure --disable-static --disable-maintainer-mode", "make pngtest", "./pngtest"],
    expected: /libpng passes test/,
  },
};

async function buildProject(trial: Trial, { input, steps, expected }: Project): Promise<void> {
  const cwd = join(trial.folder, input);
  cpSync(requireInput(input), cwd, { recursive: true, preserveTimestamps: true });
  const path = toolchainFreePath(
    join(trial.folder, "path"),
    join(import.meta.dirname, "../../bin"),
  );
  let output = "";
  for (const step of steps) {
    const command = ["env", `PATH=${path}`, "sh", "-c", step];
    output += await trial.run(command, { cwd, cpuLimit: STEP_SECONDS });
  }
  if (!expected.test(output)) throw new Verdict("wrong result", `nothing matches ${expected}`);
}

export const makefiles: Suite = {
  // Each project chooses its own flags, so one run is enough.
  defaultLevels: "2",
  cases: () =>
    Object.entries(PROJECTS).map(([name, project]) => ({
      name,
      run: (trial) => buildProject(trial, project),
    })),
};
