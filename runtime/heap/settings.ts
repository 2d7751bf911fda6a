/** What the environment asks of the collector. It is read when the first cell is made. */
import {
  addressOf,
  advance,
  cString,
  load,
  nullPointer,
  type Pointer,
  type uint8,
} from "../system.ts";

export declare function getenv(name: Pointer): Pointer;

export let isStressed: boolean = false;
/** The program would rather end sooner than pause briefly or stay small. */
export let isBatch: boolean = false;
export let wantsStatistics: boolean = false;
export let wantsVerifying: boolean = false;

/** @noinline */
export function readSettings(): void {
  const modes = getenv(cString("QUERN_GC"));
  if (addressOf(modes) === 0) return;
  isStressed = addressOf(textAfter(modes, cString("stress"))) !== 0;
  isBatch = addressOf(textAfter(modes, cString("batch"))) !== 0;
  wantsStatistics = addressOf(textAfter(modes, cString("stats"))) !== 0;
  wantsVerifying = isStressed || addressOf(textAfter(modes, cString("verify"))) !== 0;
}

/** What follows the first place where a text has a word, or null. @noinline */
export function textAfter(text: Pointer, word: Pointer): Pointer {
  for (let start = 0; load<uint8>(text, start) !== 0; start++) {
    let at = 0;
    while (load<uint8>(word, at) !== 0 && load<uint8>(word, at) === load<uint8>(text, start + at)) {
      at++;
    }
    if (load<uint8>(word, at) === 0) return advance(text, start + at);
  }
  return nullPointer;
}
