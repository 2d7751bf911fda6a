/** What the built-ins ask of whichever scheme manages memory. This is the tracing collector's. */
export { clearingCount, reportManagerStatistics, useIdleTime } from "./tracing/collect.ts";
export { copyValues, dropFirstValue, fillValues, readWeak } from "./tracing/lists.ts";
export { adoptExternal } from "./tracing/owners.ts";
