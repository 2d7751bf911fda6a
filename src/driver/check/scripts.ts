/** The findings of a job's TypeScript and JavaScript. */
import { COMPILE_ERROR, type Finding } from "../../check/report/finding.ts";
import type { Host } from "../../host/host.ts";
import type { Job } from "../job.ts";
import type { ScriptCompiler } from "../unit.ts";

/** The job holds all of the scripts, and stops at the product "nothing". */
export function checkScripts(job: Job, host: Host): Finding[] {
  const { report } = (host.loadPart("scripts") as { compile: ScriptCompiler }).compile(job, host);
  return report.entries.map(({ severity, message, name, location }) => ({
    rule: name || COMPILE_ERROR,
    severity,
    message,
    location,
    path: [],
    notes: [],
  }));
}
