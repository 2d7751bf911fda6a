/** All that a browser fetches only for TypeScript and JavaScript. */
import { compileScripts } from "../driver/script/compile.ts";
import { Session } from "../driver/session.ts";
import type { ScriptCompiler } from "../driver/unit.ts";

export { runScript } from "../driver/script/live/run.ts";
export { LinkedRuntime } from "../driver/script/live/runtime.ts";
export { listScript } from "../driver/script/stored.ts";

export const compile: ScriptCompiler = (job, host, c) => compileScripts(new Session(job, host), c);
