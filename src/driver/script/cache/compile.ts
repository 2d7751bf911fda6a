/** Compiles a job's scripts, and the C that they import, unless the cache has the results. */
import type { Cache } from "../../../host/cache.ts";
import type { Host } from "../../../host/host.ts";
import type { CCompiler, CompiledImport } from "../../imported-c.ts";
import type { Job } from "../../job.ts";
import { Session } from "../../session.ts";
import type { CompiledUnit } from "../../unit.ts";
import { compileScripts } from "../compile.ts";
import { recallOrDo } from "./recall.ts";

/** What watches or checks the compiler must see it run. */
export function mayUseCache(job: Job): boolean {
  return job.usesCache && job.dumpedPasses.length === 0 && !job.code.verify;
}

export function compileWithCache(cache: Cache, job: Job, host: Host, c?: CCompiler): CompiledUnit {
  const unit = job.timesPasses
    ? compileScripts(new Session(job, host), c, cache)
    : recallOrDo(cache, { job, host }, (witness) =>
        compileScripts(new Session(job, witness), c && withCache(c, cache, job, witness), cache),
      );
  cache.trim();
  return unit;
}

function withCache(c: CCompiler, cache: Cache, job: Job, host: Host): CCompiler {
  const on = (files: Host): Required<CCompiler> => c.on?.(files) as Required<CCompiler>;
  return {
    describe: (path) => on(host).describe(path),
    compile: (path, appendix, wanted): CompiledImport =>
      recallOrDo(cache, { job, host, subject: [path, appendix] }, (witness) =>
        on(witness).compile(path, appendix, wanted),
      ),
  };
}
