/** What the built-ins ask of whichever scheme manages memory. This is the tracing collector's. */
export { clearingCount, reportManagerStatistics, useIdleTime } from "./tracing/collect.ts";
export { copyValues, fillValues, readWeak } from "./tracing/lists.ts";
export { adoptExternal } from "./tracing/owners.ts";
export {
  dropFirstItem,
  finishManager,
  noteExtraArgument,
  noteTurnEnd,
  peekWeak,
  readEphemeronValue,
  writeEphemeron,
  writeWeak,
} from "./tracing/plain.ts";
