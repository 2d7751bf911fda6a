// A project's build tree for one compiler. It remembers the steps and parts that are done, so that
// a run can be taken up again without paying for them twice.

import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execute } from "../../../bench/execute.ts";
import { requireInput } from "../../../scripts/inputs/catalogue.ts";
import type { Project } from "./project.ts";

const LONGEST_COMMAND_SECONDS = 3600;

/** What came of one part of a project's tests. */
export interface Result {
  succeeded: boolean;
  passed: number;
  failed: string[];
}

interface Progress {
  steps: string[];
  results: Record<string, Result>;
}

export class BuildTree {
  readonly sources: string;
  private readonly progress: Progress = { steps: [], results: {} };

  constructor(
    private readonly project: Project,
    readonly folder: string,
    private readonly env: Record<string, string>,
  ) {
    this.sources = join(folder, project.input);
    if (existsSync(this.progressFile)) {
      this.progress = JSON.parse(readFileSync(this.progressFile, "utf8"));
      return;
    }
    rmSync(this.sources, { recursive: true, force: true });
    mkdirSync(join(folder, "logs"), { recursive: true });
    cpSync(requireInput(project.input), this.sources, {
      recursive: true,
      preserveTimestamps: true,
      verbatimSymlinks: true,
    });
    this.save();
  }

  /** Runs the steps from the first that is not done. Returns the log of the one that fails, if any. */
  async build(): Promise<string | undefined> {
    for (const [index, step] of this.project.steps.entries()) {
      if (this.progress.steps[index] === step) continue;
      this.progress.steps.length = index;
      const log = this.logOf(`step-${index + 1}`);
      if (!(await this.shell(step, log))) return log;
      this.progress.steps.push(step);
      this.save();
    }
    return undefined;
  }

  earlierResult(part: string): Result | undefined {
    return this.progress.results[part];
  }

  async test(part: string, command: string): Promise<Result> {
    const succeeded = await this.shell(command, this.logOf(part));
    const output = readFileSync(this.logOf(part), "latin1");
    const matches = (pattern?: RegExp) =>
      pattern ? [...output.matchAll(new RegExp(pattern, "gm"))] : [];
    const result = {
      succeeded,
      passed: matches(this.project.passed).length,
      failed: [...new Set(matches(this.project.failed).map(([, name]) => name))],
    };
    this.progress.results[part] = result;
    this.save();
    return result;
  }

  logOf(name: string): string {
    return join(this.folder, "logs", `${name.replaceAll("/", "-")}.txt`);
  }

  private get progressFile(): string {
    return join(this.folder, "progress.json");
  }

  private save(): void {
    writeFileSync(this.progressFile, JSON.stringify(this.progress));
  }

  private async shell(command: string, log: string): Promise<boolean> {
    const limiter = ["timeout", "--foreground", String(LONGEST_COMMAND_SECONDS)];
    const script = `exec >"$0" 2>&1; ${command}`;
    const setting = { cwd: this.sources, env: this.env };
    return (await execute([...limiter, "sh", "-c", script, log], setting)).status === 0;
  }
}
