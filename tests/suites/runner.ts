// Runs a suite's cases at each optimisation level, and reports the failures by kind.

import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { TestTarget } from "../../bench/targets.ts";
import { type Case, FAILURE_KINDS, Trial, Verdict } from "./case.ts";
import type { Compiler } from "./compiler.ts";

export interface Plan {
  /** One for each job. */
  compilers: Compiler[];
  levels: string[];
  flags: string[];
  target: TestTarget;
  /** Each trial works in a folder under this one, which is kept if the trial fails. */
  folder: string;
  askPeer: boolean;
}

export interface Finding {
  name: string;
  level: string;
  verdict: Verdict;
  opinion?: string;
}

async function runCase(testCase: Case, compiler: Compiler, plan: Plan): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const level of plan.levels) {
    const folder = join(plan.folder, `${testCase.name}-O${level}`);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    const trial = new Trial(compiler, [`-O${level}`, ...plan.flags], folder, plan.target);
    try {
      await testCase.run(trial);
    } catch (verdict) {
      if (!(verdict instanceof Verdict)) throw verdict;
      const failed = verdict.kind !== "skipped";
      const opinion = failed && plan.askPeer ? await testCase.secondOpinion?.() : undefined;
      findings.push({ name: testCase.name, level, verdict, opinion });
      if (failed) {
        writeFileSync(join(folder, "log.txt"), trial.transcript.join("\n"));
        continue;
      }
    }
    rmSync(folder, { recursive: true });
  }
  return findings;
}

export async function runCases(cases: Case[], plan: Plan): Promise<Finding[]> {
  const findings: Finding[][] = [];
  const queue = cases.entries();
  const work = async (compiler: Compiler): Promise<void> => {
    for (const [index, testCase] of queue) {
      findings[index] = await runCase(testCase, compiler, plan);
      if (index % 100 === 99) console.error(`${index + 1} of ${cases.length}`);
    }
  };
  await Promise.all(plan.compilers.map(work));
  return findings.flat();
}

/** One line for each case and message, with the levels at which it was seen. */
function describeFindings(findings: Finding[]): string[] {
  const lines = new Map<string, { name: string; levels: string; detail: string }>();
  for (const { name, level, verdict, opinion } of findings) {
    const detail = opinion ? `${verdict.message} [${opinion}]` : verdict.message;
    const key = `${name} ${detail}`;
    lines.set(key, { name, detail, levels: `${lines.get(key)?.levels ?? ""} -O${level}` });
  }
  return [...lines.values()].map(({ name, levels, detail }) => `  ${name}${levels}: ${detail}`);
}

export function report(total: number, findings: Finding[]): string {
  const countCases = (some: Finding[]): number => new Set(some.map(({ name }) => name)).size;
  const lines: string[] = [];
  const summary = [`${total - countCases(findings)} of ${total} passed at every level`];
  for (const kind of FAILURE_KINDS) {
    const ofKind = findings.filter(({ verdict }) => verdict.kind === kind);
    if (ofKind.length === 0) continue;
    summary.push(`${kind}: ${countCases(ofKind)}`);
    lines.push(`${kind}:`, ...describeFindings(ofKind), "");
  }
  const skips = findings.filter(({ verdict }) => verdict.kind === "skipped");
  for (const reason of new Set(skips.map(({ verdict }) => verdict.message))) {
    const count = countCases(skips.filter(({ verdict }) => verdict.message === reason));
    summary.push(`skipped, ${reason}: ${count}`);
  }
  return [...lines, summary.join("; ")].join("\n");
}
