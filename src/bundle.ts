/** The entry point of `dist/quern.cjs`: the API, and what the launchers in `host/` need. */
import { openTask, type Task } from "./driver/tasks.ts";
import { createNodeHost } from "./host/node.ts";
import { serveBatches } from "./host/node-workers.ts";
import { build } from "./index.ts";

export { BuildError, build, check, listBytecode, main, run, version } from "./index.ts";

export function serveWorker(): void {
  serveBatches((task) => openTask(task as Task, createNodeHost()));
}

/** Does a typical build, since a code cache holds only the functions that have run. */
export function rehearse(): void {
  const inputs = [`${createNodeHost().packageFolder}/examples/word-count.c`];
  build({ inputs, libc: "bundled" });
  // This takes the system's headers and shared libraries, where there are any.
  build({ inputs, flags: ["-Wall", "-shared", "-fPIC"] });
}
