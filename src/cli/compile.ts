/** What `cc`, `build` and `run` share: answer questions, or run the job and show diagnostics. */
import type { Job } from "../driver/job.ts";
import { runJob } from "../driver/run-job.ts";
import { Session } from "../driver/session.ts";
import type { Host } from "../host/host.ts";
import { wantsColour } from "./colour.ts";
import { ld } from "./ld.ts";
import { answerQuery, describeSession } from "./queries.ts";

/** Passed with `-Wl,`. After the short forms the link goes on. */
const LINKER_QUERIES = ["--version", "--help", "-v", "-V"];

export function runCompiler(job: Job, host: Host, help: string): number {
  const session = new Session(job, host);
  if (job.isVerbose) host.writeError(describeSession(session));
  if (job.queries.length > 0) {
    const query = job.queries[0];
    host.writeOutput(query === "--help" ? help : answerQuery(query, session) + "\n");
    return 0;
  }
  const linkerQuery = LINKER_QUERIES.find((query) => job.inputs.includes(query));
  if (linkerQuery !== undefined && job.product === "linked") {
    ld([linkerQuery], host);
    if (linkerQuery.startsWith("--") || job.files.length === 0) return 0;
  }
  if (job.isVerbose && job.files.length === 0) return 0;
  const hasSucceeded = runJob(session, (report) => {
    host.writeError(
      (job.colour ?? wantsColour(host, host.errorIsTerminal)) ? report.colouredText : report.text,
    );
  });
  return hasSucceeded ? 0 : 1;
}
