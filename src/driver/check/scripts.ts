/** The findings of a job's TypeScript and JavaScript: type errors, and what Quern cannot build. */

import { COMPILE_ERROR, type Finding, type Note } from "../../check/report/finding.ts";
import type { Host } from "../../host/host.ts";
import { describeImport } from "../imported-c.ts";
import type { Job } from "../job.ts";
import { type ReportEntry, reportOn } from "../report.ts";
import { Session } from "../session.ts";
import { checkTypes, describeUnchecked, TYPE_ERROR } from "../type-check.ts";
import type { ScriptCompiler } from "../unit.ts";

/** The warning through which the compiler explains. It is advice, and no fault. */
const EXPLANATION = "generic";

function toFindings(entries: readonly ReportEntry[]): Finding[] {
  const findings: Finding[] = [];
  let notes: Note[] = [];
  for (const { severity, message, name, location } of entries) {
    if (severity === "note") {
      notes.push({ location, message });
      continue;
    }
    notes = [];
    const rule = name || (TYPE_ERROR.test(message) ? "type-error" : COMPILE_ERROR);
    findings.push({
      rule,
      severity: rule === EXPLANATION ? "note" : severity,
      message,
      location,
      path: [],
      notes,
    });
  }
  return findings;
}

/** The job holds all of the scripts, and stops at the product "nothing". */
export function checkScripts(job: Job, host: Host, explains: boolean): Finding[] {
  job.warnings.enabled.set(EXPLANATION, explains);
  job.warnings.errorLimit = 0;
  const { compile } = host.loadPart("scripts") as { compile: ScriptCompiler };
  const { report, imported = [] } = compile(job, host, {
    describe: (path) => describeImport(new Session(job, host), path),
  });
  const entries = [...imported.flatMap((unit) => unit.report.entries), ...report.entries];
  let unchecked: string[] = [];
  const types = reportOn((diagnostics) => {
    unchecked = checkTypes(job, host, diagnostics);
  }, job.warnings);
  const advice = unchecked.map(describeUnchecked).map(
    (message): Finding => ({
      rule: "types-unchecked",
      severity: "note",
      message,
      location: null,
      path: [],
      notes: [],
    }),
  );
  return [...toFindings([...entries, ...types.entries]), ...advice];
}
