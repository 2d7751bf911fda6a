// npm packages, unedited: each is built into a program that must print what it prints in Node.

import { cpSync, mkdirSync, readdirSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join, parse } from "node:path";
import { execute } from "../../../bench/execute.ts";
import { requireInput } from "../../../scripts/inputs/catalogue.ts";
import { type Suite, type Trial, Verdict } from "../case.ts";

const WORKLOADS = join(import.meta.dirname, "workloads");
const RUN_SECONDS = 60;

/** The words to run each package's own command with. */
const COMMANDS: Record<string, string[]> = {
  marked: ["-i README.md", "--version", "-i absent.md"],
  "js-yaml": ["package-lock.json", "--help", "README.md"],
  prettier: ["README.md", "code.js", "--check package-lock.json", "--help", "absent.js"],
  tsc: [
    "-p project",
    "-p project --pretty --declaration --outDir out --listEmittedFiles",
    "--help",
    "--version",
    "--absent",
    "-p absent",
    "absent.ts",
  ],
};

/** For tsc: zod's third edition, and a file that misuses it. */
function writeProject(packages: string, folder: string): void {
  cpSync(join(packages, "node_modules/zod/src/v3"), folder, { recursive: true });
  const compilerOptions = { strict: true, target: "es2022", module: "preserve", types: [] };
  writeFileSync(
    join(folder, "tsconfig.json"),
    JSON.stringify({ compilerOptions, files: ["use.ts"] }),
  );
  const lines = [
    'import { z } from "./index.js";',
    "const user = z.object({ name: z.string(), tags: z.array(z.number()).optional() });",
    'export const wrong: z.infer<typeof user> = { name: "a", tags: ["b"] };',
    "document.title = user.parse({}).nam;",
  ];
  writeFileSync(join(folder, "use.ts"), lines.join("\n"));
}

async function compare(trial: Trial, entry: string, runs: readonly string[]): Promise<void> {
  const packages = requireInput("packages");
  const { folder } = trial;
  symlinkSync(join(packages, "node_modules"), join(folder, "node_modules"));
  cpSync(WORKLOADS, folder, { recursive: true });
  cpSync(join(packages, "package-lock.json"), join(folder, "package-lock.json"));
  cpSync(join(packages, "node_modules/yaml/README.md"), join(folder, "README.md"));
  cpSync(join(packages, "node_modules/mustache/mustache.js"), join(folder, "code.js"));
  if (entry.endsWith("/tsc")) writeProject(packages, join(folder, "project"));
  await trial.compile(["-w", entry, "-o", "program"], "build");
  // From there, no path leads back to the sources.
  const program = join(folder, "a/b/c/d/e", parse(entry).name);
  mkdirSync(parse(program).dir, { recursive: true });
  renameSync(join(folder, "program"), program);
  for (const words of runs.map((run) => run.split(" ").filter(Boolean))) {
    const setting = { cwd: folder, cpuLimit: RUN_SECONDS };
    const expected = await execute([process.execPath, entry, ...words], setting);
    const actual = await execute(trial.target.launch([program, ...words]), setting);
    trial.transcript.push(
      `node ${entry} ${words.join(" ")}`,
      expected.stdout,
      expected.stderr,
      program,
      actual.stdout,
      actual.stderr,
    );
    if (expected.stdout + expected.stderr === "")
      throw new Verdict("skipped", "Node prints nothing");
    if (actual.status !== expected.status || actual.stdout !== expected.stdout)
      throw new Verdict(
        "wrong result",
        `${words.join(" ")} ended with ${actual.status} ${actual.stderr.slice(0, 200)}`.trim(),
      );
  }
}

export const packages: Suite = {
  defaultLevels: "2",
  cases: () => [
    ...readdirSync(WORKLOADS).map((file) => ({
      name: parse(file).name,
      run: (trial: Trial) => compare(trial, file, [""]),
    })),
    ...Object.entries(COMMANDS).map(([name, runs]) => ({
      name: `bin-${name}`,
      run: (trial: Trial) => compare(trial, `node_modules/.bin/${name}`, runs),
    })),
  ],
};
