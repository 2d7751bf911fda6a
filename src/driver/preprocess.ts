/** Sets up the preprocessor as a job's flags ask. */

import { Placement, StackGuard } from "../back/options.ts";
import { hasAttribute, standardAttributeVersion } from "../front/c/attributes.ts";
import { hasBuiltin } from "../front/c/builtins.ts";
import type { PreprocessOptions } from "../front/c/preprocess/options.ts";
import { Preprocessor } from "../front/c/preprocess/preprocessor.ts";
import { Check } from "../opt/checked/checks.ts";
import type { Diagnostics } from "../source/diagnostics.ts";
import { QuernError } from "../source/error.ts";
import { featureMacro } from "./flags/cpu-features.ts";
import type { Language } from "./job.ts";
import { hintAboutMissingHeader } from "./near-files.ts";
import type { Session } from "./session.ts";

/** Where a C library defines macros such as `__STDC_ISO_10646__`. */
const LIBC_PREDEFINITIONS = [
  "#if __has_include(<stdc-predef.h>)",
  "#include <stdc-predef.h>",
  "#endif",
];
const MILLISECONDS_PER_MINUTE = 60_000;

export function createPreprocessor(
  session: Session,
  language: Language,
  diagnostics: Diagnostics,
): Preprocessor {
  const job = session.job;
  const options: PreprocessOptions = {
    target: job.effectiveTarget,
    dialect: job.dialect,
    language:
      language === "assembler-with-cpp" ? "assembly" : language === "preprocessed" ? language : "c",
    includeDirectories: session.includeDirectories,
    commandLine: [
      ...flagMacros(session).map((macro) => `#define ${macro}`),
      ...job.macroLines,
      ...(job.isHosted && job.usesStandardIncludes ? LIBC_PREDEFINITIONS : []),
      ...job.forcedIncludes.map(includeLine),
    ],
    features: { hasAttribute, hasBuiltin, standardAttributeVersion },
    now: () => buildTime(session.host.environment("SOURCE_DATE_EPOCH")),
    hintAboutHeader: (name, includerFolder) =>
      session.toolchain.hintAboutHeader(name) ??
      hintAboutMissingHeader(
        session.host,
        name,
        includerFolder,
        session.includeDirectories.map(({ path }) => path),
      ),
    hasPredefinedMacros: job.hasPredefinedMacros,
    hasDistinctPositions: job.writesDwarf,
    prefixMap: job.prefixMap,
    hasTrigraphs: job.hasTrigraphs || (!job.dialect.gnu && job.dialect.year < 2023),
    allowsMissingHeaders:
      job.dependencies.allowsMissingHeaders && job.dependencies.mode === "instead",
  };
  return new Preprocessor(options, session.headerFiles, diagnostics);
}

function includeLine(path: string): string {
  if (/["\r\n]/.test(path)) throw new QuernError(`-include cannot name ${JSON.stringify(path)}`);
  return `#include "${path}"`;
}

/** The macros through which a program sees how it is being compiled. */
function flagMacros({ job, checks }: Session): string[] {
  const { isHosted, optimization, code, lowering, usesGnu89Inline } = job;
  const macros = [`__STDC_HOSTED__ ${Number(isHosted)}`];
  if (!job.hasPredefinedMacros) return macros;
  if (job.target.cpu === "x86_64") macros.push(...Array.from(job.cpuFeatures, featureMacro));
  if (optimization === "0") macros.push("__NO_INLINE__ 1");
  if (optimization !== "0" || job.isForDebugger) macros.push("__OPTIMIZE__ 1");
  macros.push(usesGnu89Inline ? "__GNUC_GNU_INLINE__ 1" : "__GNUC_STDC_INLINE__ 1");
  if (optimization === "s") macros.push("__OPTIMIZE_SIZE__ 1");
  const placement = job.target.cpu === "wasm32" ? Placement.FixedAddress : code.placement;
  const { stackGuard } = job.codeOptions;
  if (placement !== Placement.FixedAddress) macros.push("__PIC__ 2", "__pic__ 2");
  if (placement === Placement.IndependentExecutable) macros.push("__PIE__ 2", "__pie__ 2");
  if (stackGuard === StackGuard.Arrays) macros.push("__SSP_STRONG__ 3");
  if (stackGuard === StackGuard.All) macros.push("__SSP_ALL__ 2");
  if (code.flowProtection !== 0) macros.push(`__CET__ ${code.flowProtection}`);
  if (checks & Check.Address) macros.push("__SANITIZE_ADDRESS__ 1");
  if (!lowering.mathErrno) macros.push("__NO_MATH_ERRNO__ 1");
  return macros;
}

/** The local time, or the fixed one that a reproducible build sets. */
function buildTime(epochSeconds: string | undefined): Date {
  if (epochSeconds) {
    if (/^\d{1,11}$/.test(epochSeconds)) return new Date(Number(epochSeconds) * 1000);
    throw new QuernError("SOURCE_DATE_EPOCH must be a whole number of seconds");
  }
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * MILLISECONDS_PER_MINUTE);
}
