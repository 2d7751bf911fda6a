/** `node:timers`. */
export * as promises from "./timers/promises.ts" with { when: "promises" };

export const { setTimeout, setInterval, setImmediate } = globalThis;
export const { clearTimeout, clearInterval, clearImmediate } = globalThis;
