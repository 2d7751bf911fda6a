// Real projects, built and tested through their own build systems with no gcc or binutils on the
// PATH. A part of the tests that fails is run on gcc's build too, which is made only then, and kept.

import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { CACHE } from "../../../scripts/inputs/packages.ts";
import { toolchainFreePath } from "../../support/toolchain-free-path.ts";
import { type Suite, Verdict } from "../case.ts";
import { PROJECTS } from "./catalogue.ts";
import type { Project } from "./project.ts";
import { BuildTree, type Result } from "./tree.ts";

const ROOT = join(import.meta.dirname, "../../..");
const INSTALLED = ["bin", "dist", "runtime/include", "runtime/libc/include", "package.json"];

/** Builds use a copy of Quern, so that it can be rebuilt while a long one runs. */
function quernTree(name: string, project: Project, resume: boolean): BuildTree {
  const folder = join(ROOT, ".cache/projects", name);
  const [copy, path] = [join(folder, "quern"), join(folder, "path")];
  for (const old of resume ? [copy, path] : [folder]) rmSync(old, { recursive: true, force: true });
  for (const part of INSTALLED) cpSync(join(ROOT, part), join(copy, part), { recursive: true });
  return new BuildTree(project, folder, { PATH: toolchainFreePath(path, join(copy, "bin")) });
}

const isClean = ({ succeeded, failed }: Result): boolean => succeeded && failed.length === 0;

async function gccResult(name: string, project: Project, part: string): Promise<Result> {
  const tree = new BuildTree(project, join(CACHE, ".built/projects", name), {});
  const failure = await tree.build();
  if (failure !== undefined) throw new Error(`gcc's build of ${name} failed; see ${failure}`);
  return tree.earlierResult(part) ?? tree.test(part, project.parts(tree.sources)[part]);
}

function isNoWorse(ours: Result, theirs: Result): boolean {
  const failsAlike = ours.failed.every((test) => theirs.failed.includes(test));
  return !isClean(theirs) && failsAlike && ours.passed >= theirs.passed;
}

async function checkProject(name: string, project: Project, resume: boolean): Promise<void> {
  const tree = quernTree(name, project, resume);
  const failure = await tree.build();
  if (failure !== undefined) throw new Verdict("refused", `see ${failure}`);

  const parts = Object.entries(project.parts(tree.sources));
  const unclean = new Map<string, Result>();
  let passed = 0;
  for (const [part, command] of parts) {
    const earlier = tree.earlierResult(part);
    const result = earlier && isClean(earlier) ? earlier : await tree.test(part, command);
    passed += result.passed;
    if (!isClean(result)) unclean.set(part, result);
  }
  const faults: string[] = [];
  for (const [part, result] of unclean) {
    const failed = [part, ...result.failed].join("\n    ");
    if (isNoWorse(result, await gccResult(name, project, part))) {
      console.log(`${name}: fails with gcc too: ${failed}`);
    } else {
      faults.push(tree.logOf(part));
    }
  }
  console.log(`${name}: ${passed} tests pass, in ${parts.length} parts`);
  if (faults.length > 0) throw new Verdict("wrong result", `see ${faults.join(", ")}`);
  if (passed === 0) throw new Verdict("wrong result", "no test ran");
}

export function projectSuite(table: Record<string, Project>): Suite {
  return {
    // Each project chooses its own flags, so one run is enough.
    defaultLevels: "2",
    cases: ({ resume }) =>
      Object.entries(table).map(([name, project]) => ({
        name,
        run: () => checkProject(name, project, resume),
      })),
  };
}

export const projects = projectSuite(PROJECTS);
