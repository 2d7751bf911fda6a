/** Memory from `malloc` that a cell owns. It never moves, so C can be handed it. */
import {
  addressOf,
  type int,
  isWasm,
  max,
  nullPointer,
  type Pointer,
  type word,
} from "../system.ts";
import { Cell } from "./cell.ts";
import { findHeapLimit } from "./limit.ts";
import { adoptExternal } from "./manager.ts";
import { MEGABYTE } from "./memory.ts";

declare function calloc(count: word, size: word): Pointer;

const LARGEST_SIZE = isWasm ? 0x7fffffff : 1 << 47;

export class ExternalMemory extends Cell {
  data: Pointer = nullPointer;
  size: int = 0;
  /** What counts towards the heap's limit. The rest is kept for growth, and may never be touched. */
  usedSize: int = 0;
}

/** Cleared memory, or undefined if there is not that much. */
export function allocateExternal(size: int, usedSize: int): ExternalMemory | undefined {
  if (size > LARGEST_SIZE || (usedSize > MEGABYTE && usedSize > findHeapLimit())) return undefined;
  const memory = new ExternalMemory();
  memory.data = calloc(max(size, 1), 1);
  if (addressOf(memory.data) === 0) return undefined;
  memory.size = size;
  memory.usedSize = usedSize;
  adoptExternal(memory);
  return memory;
}
