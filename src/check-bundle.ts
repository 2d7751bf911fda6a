/** The entry point of `dist/check.cjs`, which only `quern check` and its API load. */
import { check } from "./cli/check.ts";
import { checkFiles } from "./driver/check/check.ts";
import { MemoryHost } from "./host/memory.ts";
import { createNodeHost } from "./host/node.ts";

export { check, checkFiles };

/** Does a typical check, since a code cache holds only the functions that have run. */
export function rehearse(): void {
  const host = new MemoryHost(createNodeHost());
  check([`${host.packageFolder}/examples/owners.c`, "-o", MemoryHost.OUTPUT], host);
}
