// The package as users get it: installed in another folder, and used with no gcc or binutils.

import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { toolchainFreePath } from "../support/toolchain-free-path.ts";
import { type Suite, type Trial, Verdict } from "./case.ts";

const ROOT = join(import.meta.dirname, "../..");
const STEP_SECONDS = 900;
const MOST_MEGABYTES = 60;
const API_USER = `import { writeFileSync } from "node:fs";
import { type BuildResult, build } from "quern";
const result: BuildResult = build({ inputs: ["hello.c"] });
writeFileSync("hello", result.output, { mode: 0o755 });
`;
const USES = [
  "npx quern build hello.c && ./hello",
  "npx quern run --libc system hello.c",
  "npx quern-cc -c hello.c && npx quern-ar rc libhello.a hello.o && npx quern-cc libhello.a && ./a.out",
  // By now the commands start the native executable, and it must not need Node.
  "PATH=/none node_modules/.bin/quern-cc hello.c -o native && ./native",
  "mv node_modules moved && moved/.bin/quern-cc hello.c && mv moved node_modules && ./a.out",
  "echo 'console.log(\"Hello from Quern\")' > hi.ts && npx quern build hi.ts && ./hi",
  "rm hello && node user.mjs && ./hello",
];

function shell(trial: Trial, script: string, cwd: string): Promise<string> {
  const path = `PATH=${join(trial.folder, "path")}`;
  return trial.run(["env", path, "sh", "-c", script, ROOT], { cwd, cpuLimit: STEP_SECONDS });
}

async function megabytesIn(trial: Trial, cwd: string): Promise<number> {
  return Number.parseInt(await shell(trial, "du -sm node_modules", cwd), 10);
}

/** `install` is a shell command, in which `$0` is this repository. */
async function installAndUse(trial: Trial, install: string): Promise<void> {
  const cwd = join(trial.folder, "my project");
  mkdirSync(cwd);
  writeFileSync(join(cwd, "package.json"), "{}");
  writeFileSync(join(cwd, "user.mts"), API_USER);
  cpSync(join(ROOT, "examples/hello.c"), join(cwd, "hello.c"));
  await shell(trial, install, cwd);
  const megabytes = await megabytesIn(trial, cwd);
  if (megabytes > MOST_MEGABYTES) throw new Verdict("wrong result", `it takes ${megabytes} MB`);
  const types =
    '--ignoreConfig --strict --module nodenext --types node --typeRoots "$0/node_modules/@types"';
  await shell(trial, `"$0/node_modules/.bin/tsc" ${types} user.mts`, cwd);
  for (const use of USES) {
    const output = await shell(trial, use, cwd);
    if (output !== "Hello from Quern\n") throw new Verdict("wrong result", `${use}: ${output}`);
  }
  console.log(`${megabytes} MB as installed, ${await megabytesIn(trial, cwd)} MB after use`);
}

async function runExample(trial: Trial): Promise<void> {
  const script = 'git clone -q "$0" clone && cd clone && npm run example';
  const output = await shell(trial, script, trial.folder);
  if (!/% {2}the$/m.test(output)) throw new Verdict("wrong result", output);
}

const CASES: Record<string, (trial: Trial) => Promise<void>> = {
  pack: (trial) => installAndUse(trial, 'npm pack "$0" && npm install ./quern-*.tgz'),
  git: (trial) => installAndUse(trial, 'npm install "git+file://$0"'),
  clone: runExample,
};

export const install: Suite = {
  defaultLevels: "2",
  cases: () =>
    Object.entries(CASES).map(([name, run]) => ({
      name,
      run: (trial) => {
        toolchainFreePath(join(trial.folder, "path"));
        return run(trial);
      },
    })),
};
