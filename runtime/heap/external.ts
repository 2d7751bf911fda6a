import {
  addressOf,
  bitsOf,
  type int,
  isWasm,
  max,
  nullPointer,
  type Pointer,
  reinterpret,
  valueFromBits,
  type word,
} from "../system.ts";
import { Cell } from "./cell.ts";
import { notePressure } from "./collect.ts";
import { isDead } from "./mark.ts";
import { free } from "./memory.ts";
import { isYoung } from "./nursery.ts";
import { CELL_TAG } from "./values.ts";
import { isForwarding, readWord, WORD, WordStack } from "./words.ts";

declare function calloc(count: word, size: word): Pointer;

const LARGEST_SIZE = isWasm ? 0x7fffffff : 1 << 47;

export class ExternalMemory extends Cell {
  data: Pointer = nullPointer;
  size: int = 0;
}

/** Tagged words, which keep nothing alive. */
const youngExternalCells = new WordStack();
export const oldExternalCells = new WordStack();
/** Set with the first such cell, so that a program which makes none links no `malloc`. */
let disposeOf: (memory: ExternalMemory) => void = ignoreMemory;

function ignoreMemory(_memory: ExternalMemory): void {}

/** Cleared memory, or undefined if there is not that much. */
export function allocateExternal(size: int): ExternalMemory | undefined {
  if (size > LARGEST_SIZE) return undefined;
  const memory = new ExternalMemory();
  memory.data = calloc(max(size, 1), 1);
  if (addressOf(memory.data) === 0) return undefined;
  memory.size = size;
  disposeOf = releaseExternal;
  youngExternalCells.push(bitsOf(memory));
  notePressure(size);
  return memory;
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
