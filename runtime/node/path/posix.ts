/** `node:path/posix`. */
export * from "../internal/path/posix.ts";
