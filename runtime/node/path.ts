/** `node:path`. */
export * from "./internal/path/posix.ts";
export * as posix from "./path/posix.ts" with { when: "posix" };
export * as win32 from "./path/win32.ts" with { when: "win32" };
