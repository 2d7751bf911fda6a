/** `node:child_process`. */
export { ChildProcess, exec, execFile, spawn } from "./internal/child/child-process.ts" with {
  when: "ChildProcess exec execFile spawn",
};
export * from "./internal/child/synchronous.ts";
