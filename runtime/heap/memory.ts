/** Memory from the system: blocks that are cleared, and aligned so that a cell can find its page. */
import { memcpy, memset } from "../js/core/libc.ts";
import {
  addressOf,
  type int,
  type int32,
  isWasm,
  nullPointer,
  type Pointer,
  pointerTo,
  type word,
} from "../system.ts";
import { reportExhaustion } from "./messages.ts";

declare function mmap(
  at: Pointer,
  size: word,
  protection: int32,
  flags: int32,
  file: int32,
  offset: int,
): Pointer;
declare function mremap(at: Pointer, size: word, newSize: word, flags: int32): Pointer;
declare function munmap(at: Pointer, size: word): int32;
declare function madvise(at: Pointer, size: word, advice: int32): int32;
declare function aligned_alloc(alignment: word, size: word): Pointer;
export declare function free(block: Pointer): void;

export const KILOBYTE = 1 << 10;
export const MEGABYTE = 1 << 20;
export const PAGE_SIZE = 256 * KILOBYTE;
/** The kernel can back a block of this size and alignment at one fault. */
export const HUGE_PAGE_SIZE = 2 * MEGABYTE;
/** A multiple of the system's own page size on every target. */
export const BLOCK_UNIT = 64 * KILOBYTE;
const LARGEST_WASM_BLOCK = 2047 * MEGABYTE;

const READ_AND_WRITE = 3;
const PRIVATE_AND_ANONYMOUS = 0x22;
const MAY_MOVE = 1;
const DO_NOT_NEED = 4;
const USE_HUGE_PAGES = 14;

/** @inline */
export function alignUp(size: int, unit: int): int {
  return (size + unit - 1) & -unit;
}

/** The size must be a multiple of `BLOCK_UNIT`. */
export function acquireBlock(size: int): int {
  if (isWasm) {
    const block = size > LARGEST_WASM_BLOCK ? nullPointer : aligned_alloc(PAGE_SIZE, size);
    if (addressOf(block) === 0) reportExhaustion();
    return addressOf(memset(block, 0, size));
  } else {
    const alignment = size >= HUGE_PAGE_SIZE ? HUGE_PAGE_SIZE : PAGE_SIZE;
    const span = size + alignment;
    const first = addressOf(mmap(nullPointer, span, READ_AND_WRITE, PRIVATE_AND_ANONYMOUS, -1, 0));
    if (first === -1) reportExhaustion();
    const start = alignUp(first, alignment);
    if (start > first) releaseBlock(first, start - first);
    releaseBlock(start + size, first + alignment - start);
    if (size >= HUGE_PAGE_SIZE) madvise(pointerTo(start), size, USE_HUGE_PAGES);
    return start;
  }
}

/** A larger block with the same contents, and any alignment. Natively, nothing is copied. */
export function growBlock(start: int, size: int, newSize: int): int {
  if (isWasm) {
    const block = acquireBlock(newSize);
    memcpy(pointerTo(block), pointerTo(start), size);
    releaseBlock(start, size);
    return block;
  } else {
    const block = addressOf(mremap(pointerTo(start), size, newSize, MAY_MOVE));
    if (block === -1) reportExhaustion();
    return block;
  }
}

/** Gives the system the memory behind a range, which stays valid. */
export function vacateRange(start: int, size: int): void {
  if (!isWasm) madvise(pointerTo(start), size, DO_NOT_NEED);
}

/** Natively, part of a block may be released. */
export function releaseBlock(start: int, size: int): void {
  if (isWasm) free(pointerTo(start));
  else munmap(pointerTo(start), size);
}

export function clearBytes(start: int, size: int): void {
  memset(pointerTo(start), 0, size);
}
