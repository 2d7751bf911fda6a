export * from "./counter.mts";
export * as counter from "./counter.mts";
export { default as renamed } from "./counter.mts";
export type { Settings } from "./types.ts";
