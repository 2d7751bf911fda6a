import { bitsOf, type int, reinterpret, valueFromBits } from "../../system.ts";
import type { ExternalMemory } from "../external.ts";
import { free } from "../memory.ts";
import { CELL_TAG } from "../values.ts";
import { isForwarding, readWord, WORD, WordStack } from "../words.ts";
import { notePressure } from "./collect.ts";
import { isDead } from "./mark.ts";
import { isYoung } from "./nursery.ts";

/** Tagged words, which keep nothing alive. */
const youngExternalCells = new WordStack();
export const oldExternalCells = new WordStack();
/** Set with the first such cell, so that a program which makes none links no `malloc`. */
let disposeOf: (memory: ExternalMemory) => void = ignoreMemory;

function ignoreMemory(_memory: ExternalMemory): void {}

export function adoptExternal(memory: ExternalMemory): void {
  disposeOf = releaseExternal;
  youngExternalCells.push(bitsOf(memory));
  notePressure(memory.size);
}

function releaseExternal(memory: ExternalMemory): void {
  free(memory.data);
}

/** After a minor collection. Returns how many bytes the survivors own. */
export function sweepYoungExternalCells(): int {
  let bytes = 0;
  while (!youngExternalCells.isEmpty) {
    const word = youngExternalCells.pop();
    const header = readWord(word - CELL_TAG);
    if (isForwarding(header) || !isYoung(word)) {
      oldExternalCells.push(isYoung(word) ? header + CELL_TAG : word);
      bytes += memoryNamedBy(word).size;
    } else {
      disposeOf(memoryNamedBy(word));
    }
  }
  return bytes;
}

/** After marking. */
export function sweepOldExternalCells(): void {
  const cells = oldExternalCells;
  const end = cells.top;
  cells.top = cells.start;
  for (let at = cells.start; at < end; at += WORD) {
    const word = readWord(at);
    if (isDead(word)) disposeOf(memoryNamedBy(word));
    else cells.push(word);
  }
}

/** @inline */
function memoryNamedBy(word: int): ExternalMemory {
  return reinterpret<ExternalMemory>(valueFromBits(word));
}
