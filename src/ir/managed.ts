/**
 * What compiled code and the collector agree on. runtime/heap has the other half of each fact, and
 * docs/internals/heap.md explains them.
 */
import type { Target } from "./target.ts";

/** How a script's memory is managed: by a tracing collector, or by reference counts. */
export const MEMORY_MODES = ["gc", "rc"] as const;
export type MemoryMode = (typeof MEMORY_MODES)[number];

/** The low two bits of a `ref` that names a cell. Cells are aligned to eight bytes. */
export const CELL_TAG = 1;
export const REF_SIZE = 8;

/** Tagged words outside any cell. They have no barrier, and every collection scans them. */
export const ROOT_SECTION = "quern_roots";
/** Static cells that may come to hold a reference to the heap. */
export const CELL_SECTION = "quern_cells";

/** How many of a frame's slots each safepoint marks as live or dead, one bit each. */
export const MASKED_SLOTS = 24;
/** Beside the mask that a back end is given for a call: the site's table has yet to find its place. */
export const HAS_MOVABLE_SITE = 1 << MASKED_SLOTS;

/** The global of a function or variable that the runtime exports. */
export function runtimeSymbol(name: string): string {
  return `js.${name}`;
}

/** Whether the collector walks the machine's own stack there, and needs no shadow stack. */
export function hasStackMaps(target: Target): boolean {
  return target.cpu === "x86_64";
}
