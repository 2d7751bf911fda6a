/**
 * Each cell is a block from `malloc`, after its header. Small ones that are freed wait, cleared, on
 * a list for their size, where compiled code takes them with no call. A spare's first word is the
 * next one, and its count is how many bytes the list holds from it on.
 */
import {
  addressOf,
  bitsOf,
  type int,
  type int32,
  isWasm,
  layoutOf,
  load,
  type Pointer,
  pointerTo,
  quotient,
  staticBytes,
  type uint32,
  unlikely,
  type word,
} from "../../system.ts";
import { ValueList } from "../cell.ts";
import { alignUp, free, KILOBYTE } from "../memory.ts";
import { reportExhaustion } from "../messages.ts";
import { wantsVerifying } from "../settings.ts";
import { readWord, WORD, writeWord } from "../words.ts";
import { readCount } from "./header.ts";
import { noteGrowth, noteShrinking, prepareForGrowth } from "./pace.ts";
import { quarantine } from "./verify.ts";

declare function malloc(size: word): Pointer;
declare function calloc(count: word, size: word): Pointer;
declare function malloc_trim(padding: word): int32;

const BLOCK_ALIGNMENT = 16;
const LARGEST_LISTED_BLOCK = 256;
export const LARGEST_LISTED_CELL = LARGEST_LISTED_BLOCK - WORD;
const LARGEST_BLOCK = isWasm ? 0x7fffffff : 1 << 47;
const LONGEST_LIST = 512 * KILOBYTE;
/** An empty list gets this many bytes at once. */
const REFILL = KILOBYTE;
/** A long `ValueList` notes here by how many words its start has moved; see lists.ts. */
export const SHIFT_OFFSET = 12;

/** By the size of a block over 16, with one more that stays empty. */
export const spareCells = staticBytes((LARGEST_LISTED_BLOCK >> 1) + 2 * WORD);
/** In bytes. It stays 0 while verifying, so that no cell is a spare. */
let longestList: int = 0;
/** The blocks that `malloc` has given and not had back. */
export let blockCount: int = 0;

/** A cleared cell, when its list is empty or it has none. @noinline @collector @neverDrops */
export function allocateCounted(size: int): int {
  const blockSize = blockSizeFor(size);
  prepareForGrowth(blockSize);
  if (blockSize > LARGEST_LISTED_BLOCK || wantsVerifying) {
    if (blockSize > LARGEST_BLOCK) reportExhaustion();
    noteGrowth(blockSize);
    return cellOfBlock(calloc(blockSize, 1));
  }
  longestList = LONGEST_LIST;
  const list = listFor(blockSize);
  if (readWord(list) === 0) refill(list, blockSize);
  const cell = readWord(list);
  writeWord(list, readWord(cell));
  return cell;
}

/** In the order that `malloc` gives them, which is mostly that of their addresses. */
function refill(list: int, blockSize: int): void {
  const total = quotient(REFILL, blockSize) * blockSize;
  let link = list;
  for (let left = total; left > 0; left -= blockSize) {
    const cell = cellOfBlock(malloc(blockSize));
    makeSpare(cell, blockSize, 0, left);
    writeWord(link, cell);
    link = cell;
  }
  noteGrowth(total);
}

/** @inline */
function cellOfBlock(block: Pointer): int {
  if (addressOf(block) === 0) reportExhaustion();
  blockCount++;
  return addressOf(block) + WORD;
}

/** Frees a cell that nothing refers to, and that refers to nothing any more. @inline */
export function recycle(cell: int, size: int): void {
  const blockSize = blockSizeFor(size);
  if (blockSize > LARGEST_LISTED_BLOCK) {
    freeLargeCell(cell, size);
    return;
  }
  const list = listFor(blockSize);
  const next = readWord(list);
  const listed = next === 0 ? blockSize : readCount(next) + blockSize;
  if (unlikely(listed > longestList)) {
    freeBlock(cell - WORD, blockSize);
    return;
  }
  makeSpare(cell, blockSize, next, listed);
  writeWord(list, cell);
}

/** @inline */
function makeSpare(cell: int, blockSize: int, next: int, listed: int): void {
  writeWord(cell - WORD, listed << 32);
  writeWord(cell, next);
  for (let offset = blockSize - BLOCK_ALIGNMENT; offset > 0; offset -= BLOCK_ALIGNMENT) {
    writeWord(cell + offset - WORD, 0);
    writeWord(cell + offset, 0);
  }
}

/** @noinline */
function freeLargeCell(cell: int, size: int): void {
  const isList = readWord(cell) === bitsOf(layoutOf(ValueList));
  const shift = isList ? load<uint32>(pointerTo(cell), SHIFT_OFFSET) * WORD : 0;
  freeBlock(cell - WORD - shift, blockSizeFor(size + shift));
}

/** @noinline */
function freeBlock(block: int, blockSize: int): void {
  blockCount--;
  if (wantsVerifying) quarantine(block, blockSize);
  else free(pointerTo(block));
  noteShrinking(blockSize);
}

export function spareBytes(): int {
  let bytes = 0;
  for (let size = BLOCK_ALIGNMENT; size <= LARGEST_LISTED_BLOCK; size += BLOCK_ALIGNMENT) {
    const first = readWord(listFor(size));
    if (first !== 0) bytes += readCount(first);
  }
  return bytes;
}

/** Sends the next allocation to the runtime. @noinline */
export function freeSpares(): void {
  noteGrowth(-spareBytes());
  for (let size = BLOCK_ALIGNMENT; size <= LARGEST_LISTED_BLOCK; size += BLOCK_ALIGNMENT) {
    for (let cell = readWord(listFor(size)); cell !== 0; blockCount--) {
      const next = readWord(cell);
      free(pointerTo(cell - WORD));
      cell = next;
    }
    writeWord(listFor(size), 0);
  }
}

/** A spare would keep its whole page from going back to the system. */
export function returnIdleMemory(): void {
  freeSpares();
  malloc_trim(0);
}

/** @inline */
export function blockSizeFor(size: int): int {
  return alignUp(size + WORD, BLOCK_ALIGNMENT);
}

/** @inline */
function listFor(blockSize: int): int {
  return addressOf(spareCells) + (blockSize >> 1);
}
