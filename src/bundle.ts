/** The entry point of `dist/quern.cjs`: the API, and the work of a worker thread. */
import { openTask, type Task } from "./driver/tasks.ts";
import { createNodeHost } from "./host/node.ts";
import { serveBatches } from "./host/node-workers.ts";

export { BuildError, build, main, version } from "./index.ts";

export function serveWorker(): void {
  serveBatches((task) => openTask(task as Task, createNodeHost()));
}
