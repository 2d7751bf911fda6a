/** `node:perf_hooks`, which also adds marks and measures to `performance`. */
export { PerformanceEntry } from "./internal/web/performance.ts";

const own = performance;

export { own as performance };
