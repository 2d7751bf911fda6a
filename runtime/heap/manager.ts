/** What the built-ins ask of whichever scheme manages memory. This is the tracing collector's. */

export { clearingCount } from "./tracing/cycle.ts";
export { useIdleTime } from "./tracing/idle.ts";
export { copyValues, fillValues, readWeak } from "./tracing/lists.ts";
export { adoptExternal } from "./tracing/owners.ts";
export {
  dropFirstItem,
  finishManager,
  moveItemsTo,
  noteExtraArgument,
  noteTurnEnd,
  peekWeak,
  readEphemeronValue,
  writeEphemeron,
  writeWeak,
} from "./tracing/plain.ts";
export { reportManagerStatistics } from "./tracing/report.ts";
