/** Of `node:worker_threads`, what tells a program that it is the main thread. */
export const isMainThread = true;
export const threadId = 0;
export const parentPort = null;
export const workerData = null;
