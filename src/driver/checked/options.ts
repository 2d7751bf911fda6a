/** Which checks a job's flags ask for, and what a checked program is linked with. */
import { Check, checksNamed, runtimeArchives, withoutChecks } from "../../opt/checked/checks.ts";
import { QuernError } from "../../source/error.ts";
import type { Job, LibcChoice } from "../job.ts";
import type { Session } from "../session.ts";

const SELECTS_ALL = Check.Address | Check.Undefined;

/** `-fsanitize=`. */
export function wantChecks(job: Job, names: string): void {
  for (const name of names.split(",")) {
    const checks = name === "all" ? undefined : checksNamed(name);
    if (checks === undefined) throw new QuernError(`unsupported sanitizer '${name}'`);
    const needed = checks === Check.Uninitialised ? checks | Check.Address : checks;
    job.wantedChecks |= needed;
    job.refusedChecks &= ~needed;
  }
}

/** `-fno-sanitize=`. A sanitizer that Quern lacks is off already. */
export function refuseChecks(job: Job, names: string): void {
  for (const name of names.split(",")) job.refusedChecks |= checksNamed(name) ?? 0;
}

export function checksOf(job: Job, libc: LibcChoice): number {
  const { wantedChecks } = job;
  // C89 lets a shift move bits into the sign.
  const refusedChecks = job.refusedChecks | (job.dialect.year === 1989 ? Check.ShiftedValue : 0);
  const tracksValues = (wantedChecks & SELECTS_ALL) === SELECTS_ALL && libc === "bundled";
  return withoutChecks(wantedChecks | (tracksValues ? Check.Uninitialised : 0), refusedChecks);
}

/** A shared library counts on the program to hold the runtime. */
export function checkedRuntime({ job, toolchain, checks }: Session): string[] {
  if (checks === 0 || job.linkKind === "shared" || job.linkKind === "relocatable") return [];
  if (job.hasScript) throw new QuernError("only C can be checked; scripts have no such faults");
  const names = runtimeArchives((checks & Check.Memory) !== 0);
  const archives = names.map((name) => toolchain.runtimeFile(name));
  const whole = ["--whole-archive", ...archives, "--no-whole-archive"];
  if (job.target.system === "wasi" || job.isStatic) return whole;
  const exported = ["__checked_*", "__asan_*", "__lsan_*"];
  return [...whole, ...exported.map((pattern) => `--export-dynamic-symbol=${pattern}`)];
}
