/** The entry point of `dist/scripts.cjs`, which only a build of a script loads. */
import { Job } from "./driver/job.ts";
import { compileWithCache, mayUseCache } from "./driver/script/cache/compile.ts";
import { compileScripts } from "./driver/script/compile.ts";
import { Session } from "./driver/session.ts";
import type { ScriptCompiler } from "./driver/unit.ts";
import { createNodeHost } from "./host/node.ts";
import { openCache } from "./host/node-cache.ts";

/** The job is of another bundle's class, and so is copied. */
export const compile: ScriptCompiler = (given, host, c) => {
  const job = Job.copyOf(given);
  const cache = mayUseCache(job) ? openCache(host) : undefined;
  if (cache === undefined) return compileScripts(new Session(job, host), c);
  return compileWithCache(cache, job, host, c);
};

export { listScript } from "./driver/script/stored.ts";

/** Does a typical build, since a code cache holds only the functions that have run. */
export function rehearse(): void {
  const host = createNodeHost();
  const job = new Job("build");
  job.addFile(`${host.packageFolder}/examples/routes.ts`);
  compile(job, host);
}
