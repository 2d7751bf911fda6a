import type { Host } from "../host/host.ts";

/**
 * One of Quern's commands. It gets the arguments after its name, with `@file` response files
 * already expanded, and returns the exit status. To fail, it throws a `QuernError`, which is
 * printed as `quern NAME: error: MESSAGE` and gives status 1.
 */
export type Command = (args: readonly string[], host: Host) => number | Promise<number>;
