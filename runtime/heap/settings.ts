/** What the environment asks of the collector. It is read when the first cell is made. */
import {
  addressOf,
  cString,
  type int,
  type int32,
  isWasm,
  load,
  type Pointer,
  stackBytes,
  type uint8,
  unsignedLess,
} from "../system.ts";
import { MEGABYTE } from "./memory.ts";

export declare function getenv(name: Pointer): Pointer;
declare function sysinfo(information: Pointer): int32;

export let isStressed: boolean = false;
export let wantsStatistics: boolean = false;

export function readSettings(): void {
  const modes = getenv(cString("QUERN_GC"));
  if (addressOf(modes) === 0) return;
  isStressed = contains(modes, cString("stress"));
  wantsStatistics = contains(modes, cString("stats"));
}

function contains(text: Pointer, word: Pointer): boolean {
  for (let start = 0; load<uint8>(text, start) !== 0; start++) {
    let at = 0;
    while (load<uint8>(word, at) !== 0 && load<uint8>(word, at) === load<uint8>(text, start + at)) {
      at++;
    }
    if (load<uint8>(word, at) === 0) return true;
  }
  return false;
}

// In Linux's `struct sysinfo`.
const INFORMATION_SIZE = 112;
const TOTAL_MEMORY = 32;

/**
 * The most live bytes that the heap may hold: `QUERN_MAX_HEAP` megabytes, or half the machine's
 * memory. With no limit, the kernel would end the program before an allocation failed.
 */
export function findHeapLimit(): int {
  const text = getenv(cString("QUERN_MAX_HEAP"));
  let megabytes = 0;
  for (let at = 0; addressOf(text) !== 0 && at < 9; at++) {
    const digit = load<uint8>(text, at) - 0x30;
    if (!unsignedLess(digit, 10)) break;
    megabytes = megabytes * 10 + digit;
  }
  if (megabytes > 0) return megabytes * MEGABYTE;
  if (isWasm) {
    return 4096 * MEGABYTE;
  } else {
    const information = stackBytes(INFORMATION_SIZE);
    return sysinfo(information) === 0 ? load<int>(information, TOTAL_MEMORY) >> 1 : -1 >>> 1;
  }
}
