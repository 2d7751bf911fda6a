// What a suite is made of: cases that compile and run something, and the ways they can fail.

import { mkdirSync } from "node:fs";
import { execute, type Setting } from "../../bench/execute.ts";
import { HOST, type TestTarget } from "../../bench/targets.ts";
import type { Compiler } from "./compiler.ts";

export const FAILURE_KINDS = ["wrong result", "crashed compiler", "timeout", "refused"] as const;

/** Ends a case without a pass. A case is skipped when there is nothing to hold it against. */
export class Verdict extends Error {
  constructor(
    readonly kind: (typeof FAILURE_KINDS)[number] | "skipped",
    detail: string,
  ) {
    super(detail);
  }
}

export interface Case {
  name: string;
  /** Throws a `Verdict` unless the case passes. */
  run(trial: Trial): Promise<void>;
  /** Says how a peer fares on a case that failed. */
  secondOpinion?(): Promise<string>;
}

export interface Selection {
  seeds: number[];
  /** Features for a generator to leave out. */
  without: string[];
  /** Whether to go on from what an earlier run left. */
  resume: boolean;
}

export interface Suite {
  defaultSeeds?: string;
  defaultLevels?: string;
  cases(selection: Selection): Case[] | Promise<Case[]>;
}

const RUN_SECONDS = 10;
const EMULATION_FACTOR = 4;
const CRASH_SIGNS = /internal (compiler )?error|^\s+at .*:\d+:\d+\)?$/m;

function firstError(messages: string): string {
  const lines = messages.trim().split("\n");
  const line = lines.find((candidate) => /(\berror|^\w*Error):/.test(candidate)) ?? lines[0];
  return line.replace(/^\S*\//, "").slice(0, 200);
}

/** One attempt at one case: a compiler, the flags for this attempt, and a folder to work in. */
export class Trial {
  constructor(
    private readonly compiler: Compiler,
    readonly flags: string[],
    readonly folder: string,
    readonly target: TestTarget = HOST,
    /** The commands so far, to repeat by hand. */
    readonly transcript: string[] = [],
  ) {}

  /** Returns the compiler's warnings. */
  async compile(args: string[], subcommand?: string): Promise<string> {
    const all = [
      ...(this.target === HOST ? [] : [`--target=${this.target.name}`]),
      ...this.flags,
      ...args,
    ];
    const { status, timedOut, stderr } = await this.compiler.compile(all, this.folder, subcommand);
    this.transcript.push(`$CC ${all.join(" ")}`, stderr);
    if (timedOut) throw new Verdict("timeout", "while compiling");
    if (status === 0) {
      await this.validate(args);
      return stderr;
    }
    const isRefusal = status === 1 && stderr.trim() !== "" && !CRASH_SIGNS.test(stderr);
    throw new Verdict(
      isRefusal ? "refused" : "crashed compiler",
      firstError(stderr) || `ended with ${status}`,
    );
  }

  private async validate(args: string[]): Promise<void> {
    const { validator } = this.target;
    if (validator === undefined || !args.includes("-o") || args.includes("-c")) return;
    const command = [...validator, args[args.indexOf("-o") + 1]];
    const { status, stderr } = await execute(command, { cwd: this.folder });
    this.transcript.push(command.join(" "), stderr);
    if (status !== 0) throw new Verdict("wrong result", `invalid module: ${firstError(stderr)}`);
  }

  /** The same attempt for another target. In another folder, it has a transcript of its own. */
  on(target: TestTarget, folder = this.folder): Trial {
    mkdirSync(folder, { recursive: true });
    const transcript = folder === this.folder ? this.transcript : [];
    return new Trial(this.compiler, this.flags, folder, target, transcript);
  }

  /** Runs a compiled program, which must succeed, and returns what it printed. */
  async run(command: string[], setting: Partial<Setting> = {}): Promise<string> {
    const outcome = await execute(this.target.launch(command), {
      cwd: this.folder,
      ...setting,
      cpuLimit: (setting.cpuLimit ?? RUN_SECONDS) * (this.target === HOST ? 1 : EMULATION_FACTOR),
    });
    this.transcript.push(command.join(" "), outcome.stdout + outcome.stderr);
    if (outcome.timedOut) throw new Verdict("timeout", "while running");
    if (outcome.status === 0) return outcome.stdout;
    throw new Verdict(
      "wrong result",
      `ended with ${outcome.status} ${firstError(outcome.stderr)}`.trim(),
    );
  }
}
