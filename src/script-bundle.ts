/** The entry point of `dist/scripts.cjs`, which only a build of a script loads. */
import { Job } from "./driver/job.ts";
import { compileScripts } from "./driver/script/compile.ts";
import { Session } from "./driver/session.ts";
import type { ScriptCompiler } from "./driver/unit.ts";
import { createNodeHost } from "./host/node.ts";

/** The job is of another bundle's class, and so is copied. */
export const compile: ScriptCompiler = (job, host, c) =>
  compileScripts(new Session(Job.copyOf(job), host), c);

export { listScript } from "./driver/script/stored.ts";

/** Does a typical build, since a code cache holds only the functions that have run. */
export function rehearse(): void {
  const host = createNodeHost();
  const job = new Job("build");
  job.addFile(`${host.packageFolder}/examples/routes.ts`);
  compile(job, host);
}
