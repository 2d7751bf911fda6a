/** The entry point of `dist/scripts.cjs`, which only a build of a script loads. */
import { Job } from "./driver/job.ts";
import { recallOrCompile } from "./driver/script/cache/whole-build.ts";
import { compileScripts } from "./driver/script/compile.ts";
import { Session } from "./driver/session.ts";
import type { CompiledUnit, ScriptCompiler } from "./driver/unit.ts";
import type { Host } from "./host/host.ts";
import { createNodeHost } from "./host/node.ts";
import { openCache } from "./host/node-cache.ts";

/** The job is of another bundle's class, and so is copied. */
export const compile: ScriptCompiler = (given, host, c) => {
  const job = Job.copyOf(given);
  const isWatched = job.dumpedPasses.length > 0 || job.code.verify;
  const cache =
    job.usesCache && !isWatched
      ? openCache(host, `${host.packageFolder}/dist/scripts.cjs`)
      : undefined;
  const compileOn = (files: Host): CompiledUnit =>
    compileScripts(new Session(job, files), c, cache);
  const unit =
    cache === undefined || job.timesPasses
      ? compileOn(host)
      : recallOrCompile(cache, job, host, compileOn);
  cache?.trim();
  return unit;
};

export { listScript } from "./driver/script/stored.ts";

/** Does a typical build, since a code cache holds only the functions that have run. */
export function rehearse(): void {
  const host = createNodeHost();
  const job = new Job("build");
  job.addFile(`${host.packageFolder}/examples/routes.ts`);
  compile(job, host);
}
