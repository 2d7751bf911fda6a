/** Cells as the collector sees them: words at addresses, with no barrier and no types. */
import {
  type int,
  load,
  max,
  pointerTo,
  reinterpret,
  store,
  type uint32,
  unlikely,
  valueFromBits,
} from "../system.ts";
import { Cell, type Layout } from "./cell.ts";
import { acquireBlock, alignUp, BLOCK_UNIT, growBlock, releaseBlock } from "./memory.ts";
import { CELL_TAG, TAG_MASK } from "./values.ts";

export const WORD = 8;
const LENGTH_OFFSET = 8;
export const LARGEST_IDLE_STACK = 16 * BLOCK_UNIT;

/** @inline */
export function readWord(address: int): int {
  return load<int>(pointerTo(address), 0);
}

/** @inline */
export function writeWord(address: int, word: int): void {
  store<int>(pointerTo(address), 0, word);
}

/** @inline */
export function namesCell(word: int): boolean {
  return (word & TAG_MASK) === CELL_TAG;
}

/** A layout that has just been moved can still be read at its old place. @inline */
export function layoutNamedBy(header: int): Layout {
  return reinterpret<Layout>(valueFromBits(header));
}

/** The header of a cell that has been moved is its new address, with no tag. @inline */
export function isForwarding(header: int): boolean {
  return (header & TAG_MASK) === 0;
}

/** @inline */
export function sizeOfCell(cell: int, layout: Layout): int {
  const itemSize = layout.itemSize;
  if (itemSize === 0) return layout.size;
  return layout.size + alignUp(load<uint32>(pointerTo(cell), LENGTH_OFFSET) * itemSize, WORD);
}

/** How many of a cell's first bytes may be tagged words. @inline */
export function scannedSize(size: int, layout: Layout): int {
  return layout.itemsAreValues ? size : layout.size;
}

/** Whether a word within `scannedSize` is a tagged one. @inline */
export function isTaggedAt(offset: int, layout: Layout): boolean {
  return offset >= 64 * WORD || ((layout.rawWords >> (offset >> 3)) & 1) === 0;
}

/** A growing stack outside the heap. Each is a static cell. */
export class WordStack extends Cell {
  start: int = 0;
  top: int = 0;
  end: int = 0;

  /** @inline */
  get isEmpty(): boolean {
    return this.top === this.start;
  }

  /** In bytes. @inline */
  get size(): int {
    return this.top - this.start;
  }

  /** @inline */
  push(word: int): void {
    if (unlikely(this.top === this.end)) this.grow(WORD);
    writeWord(this.top, word);
    this.top += WORD;
  }

  /** @inline */
  pop(): int {
    this.top -= WORD;
    return readWord(this.top);
  }

  /** As `push`, for code that is not hot. @noinline */
  add(word: int): void {
    this.push(word);
  }

  /** @noinline */
  addPair(first: int, second: int): void {
    this.add(first);
    this.add(second);
  }

  /** Adds bytes of any contents, and returns their offset. @noinline */
  claim(bytes: int): int {
    if (this.top + bytes > this.end) this.grow(bytes);
    this.top += bytes;
    return this.size - bytes;
  }

  /** Fills the place at an offset with the last word. @noinline */
  remove(offset: int): void {
    const last = this.pop();
    writeWord(this.start + offset, last);
  }

  /** Makes room for at least this many more bytes. @cold @noinline */
  grow(bytes: int): void {
    const used = this.top - this.start;
    const size = alignUp(max(used + bytes, 2 * (this.end - this.start)), BLOCK_UNIT);
    const block =
      this.start === 0 ? acquireBlock(size) : growBlock(this.start, this.end - this.start, size);
    this.start = block;
    this.top = block + used;
    this.end = block + size;
  }

  /** Empties it, and gives back its memory if a spike has made it large. */
  reset(): void {
    if (this.end - this.start > LARGEST_IDLE_STACK) {
      releaseBlock(this.start, this.end - this.start);
      this.start = 0;
      this.end = 0;
    }
    this.top = this.start;
  }
}
