/** The entry point of `dist/scripts.cjs`, which only a build of a script loads. */
import { Job } from "./driver/job.ts";
import { compileWithCache, mayUseCache } from "./driver/script/cache/compile.ts";
import { compileScripts } from "./driver/script/compile.ts";
import { Session } from "./driver/session.ts";
import type { ScriptCompiler } from "./driver/unit.ts";
import { createNodeHost } from "./host/node.ts";
import { openCache } from "./host/node-cache.ts";
import { encodeText } from "./source/text.ts";

/** The job is of another bundle's class, and so is copied. */
export const compile: ScriptCompiler = (given, host, c) => {
  const job = Job.copyOf(given);
  const cache = mayUseCache(job) ? openCache(host) : undefined;
  if (cache === undefined) return compileScripts(new Session(job, host), c);
  return compileWithCache(cache, job, host, c);
};

export { listScript } from "./driver/script/stored.ts";

/** Does two typical builds, since a code cache holds only the functions that have run. */
export function rehearse(): void {
  const host = createNodeHost();
  const job = new Job("build");
  job.addFile(`${host.packageFolder}/examples/routes.ts`);
  compile(job, host);
  const inParts = Object.assign(new Job("build"), { optimization: "1" });
  const contents = encodeText('console.log(require("node:fs").readFileSync(process.argv[2]));');
  inParts.inputs.push({ path: "rehearsal.cjs", language: "javascript", contents });
  compile(inParts, host);
}
