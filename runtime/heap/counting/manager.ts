/** Takes the place of ../manager.ts in the runtime that `--memory rc` links. */
export { noteExtraArgument, noteTurnEnd } from "./kept.ts";
export {
  clearingCount,
  readEphemeronValue,
  readWeak,
  readWeak as peekWeak,
  writeEphemeron,
  writeWeak,
} from "./links.ts";
export { copyValues, dropFirstItem, fillValues, moveItemsTo } from "./lists.ts";
export { reportManagerStatistics, useIdleTime } from "./pace.ts";
export { adoptExternal } from "./release.ts";
export { finishManager } from "./verify.ts";
