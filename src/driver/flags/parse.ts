/** Reads gcc's command line into a job. An unknown flag is refused, as `configure` relies on. */
import { QuernError } from "../../source/error.ts";
import type { Job } from "../job.ts";
import { applyFeatureFlag } from "./cpu-features.ts";
import { isHarmless } from "./harmless.ts";
import { SWITCHES, TOGGLES, WITH_JOINED_VALUE, WITH_NEXT_VALUE, WITH_VALUE } from "./table.ts";

const DEBUG_FLAG = /^-g((gdb)?[0-3]?|dwarf(-[2-5])?|line-tables-only)$/;
const LACKING: readonly (readonly [RegExp, string])[] = [
  [/^-f(openmp|openacc)/, "OpenMP or OpenACC"],
  [/^(--?coverage|-fprofile-arcs|-ftest-coverage)$/, "coverage counting for gcov"],
  [/^-pg?$/, "profiling for gprof; use perf, or --write-profile"],
  [/^-mbranch-protection/, "marks for AArch64's checks of branches and returns"],
  [/^-m(avx512|amx|avxvnni|gfni|xop|fma4|sse4a|3dnow)/, "intrinsics for these instructions"],
  [/^-m(32|x32|16)$/, "32-bit x86"],
];
const QUERY = /^(--help|--version|--?print-.+|-dump(machine|version|fullversion))$/;
/** gcc takes these with two dashes as well as with one. */
const DOUBLED_DASH =
  /^-(?=-(ansi|no-pie|pedantic|pedantic-errors|pie|pipe|shared|static|static-pie|trigraphs)$)/;

export function applyFlags(job: Job, args: readonly string[]): void {
  const remaining = args.toReversed();
  for (let flag = remaining.pop(); flag !== undefined; flag = remaining.pop()) {
    flag = flag.replace(DOUBLED_DASH, "");
    if (flag === "-" || !flag.startsWith("-")) job.addFile(flag);
    else if (QUERY.test(flag)) job.queries.push(flag.replace(/^--print/, "-print"));
    else if (!applyFlag(job, flag, remaining) && !isHarmless(flag)) {
      const feature = LACKING.find(([pattern]) => pattern.test(flag))?.[1];
      throw new QuernError(
        feature === undefined
          ? `unknown or unsupported option '${flag}'`
          : `unsupported option '${flag}': Quern has no ${feature}`,
      );
    }
  }
  const files = job.files;
  if (files.length > 0 && files.every(({ language }) => language === "c-header"))
    job.stopAt("object");
}

/** `remaining` is the rest of the command line, reversed. */
function applyFlag(job: Job, flag: string, remaining: string[]): boolean {
  const nextValue = (): string => {
    const value = remaining.pop();
    if (value === undefined) throw new QuernError(`missing value after '${flag}'`);
    return value;
  };
  const toggle = /^-f(no-)?(.+)/.exec(flag);
  if (DEBUG_FLAG.test(flag)) job.debugLevel = debugLevelOf(flag);
  else if (flag in SWITCHES) SWITCHES[flag](job);
  else if (toggle && Object.hasOwn(TOGGLES, toggle[2])) TOGGLES[toggle[2]](job, !toggle[1]);
  else if (flag in WITH_VALUE) WITH_VALUE[flag](job, nextValue());
  else if (flag in WITH_NEXT_VALUE) WITH_NEXT_VALUE[flag](job, nextValue());
  else if (flag === "-Xpreprocessor") remaining.push(nextValue());
  else if (flag.startsWith("-Wp,")) applyFlags(job, preprocessorFlags(flag));
  else if (applyFeatureFlag(job.cpuFeatures, flag)) job.featureFlags.push(flag);
  else return applyJoinedFlag(job, flag);
  return true;
}

function debugLevelOf(flag: string): Job["debugLevel"] {
  return flag.endsWith("0") ? 0 : /(1|only)$/.test(flag) ? 1 : 2;
}

function applyJoinedFlag(job: Job, flag: string): boolean {
  for (const [name, apply] of Object.entries({ ...WITH_VALUE, ...WITH_JOINED_VALUE })) {
    const prefix = name.startsWith("--") ? name + "=" : name;
    if (!flag.startsWith(prefix)) continue;
    apply(job, flag.slice(prefix.length));
    return true;
  }
  return false;
}

/** Under `-Wp`, `-MD` and `-MMD` take the dependency file as a value. */
function preprocessorFlags(flag: string): string[] {
  const parts = flag.split(",").slice(1);
  return parts.flatMap((part) => (/^-MM?D$/.test(part) ? [part, "-MF"] : [part]));
}
