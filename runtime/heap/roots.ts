/** The tagged words outside any cell, and the cells that are part of the executable. */
import { extraArguments, heldArguments } from "../js/core/call.ts";
import {
  addressOf,
  type int,
  isWasm,
  type Pointer,
  symbolAddress,
  trailingZeros,
  unsignedLess,
} from "../system.ts";
import { frameWalk } from "./frames.ts";
import {
  layoutNamedBy,
  namesCell,
  readWord,
  sizeOfCell,
  WORD,
  WordStack,
  writeWord,
} from "./words.ts";

/** The address of each root that names a cell on the heap, while a collection lasts. */
export const rootSlots = new WordStack();

/** Whether an address is within the executable. @inline */
export function isStatic(address: int): boolean {
  if (isWasm) return address < addressOf(symbolAddress("__heap_base"));
  const start = addressOf(symbolAddress("__executable_start"));
  return unsignedLess(address - start, addressOf(symbolAddress("_end")) - start);
}

/** @inline */
export function isOnHeap(word: int): boolean {
  return namesCell(word) && !isStatic(word);
}

/** Returns how many frames it walked. */
export function findRoots(frame: Pointer): int {
  rootSlots.reset();
  const section = addressOf(symbolAddress("__start_quern_roots"));
  addRoots(section, addressOf(symbolAddress("__stop_quern_roots")));
  addRoots(addressOf(extraArguments), addressOf(extraArguments) + heldArguments * WORD);
  frameWalk.start(frame);
  let frameCount = 0;
  for (; frameWalk.next(); frameCount++) {
    const slots = frameWalk.slots;
    addRoots(slots - frameWalk.pinnedCount * WORD, slots);
    for (let mask = frameWalk.mask; mask !== 0; mask &= mask - 1) {
      const slot = slots + trailingZeros(mask) * WORD;
      addRoots(slot, slot + WORD);
    }
  }
  return frameCount;
}

function addRoots(start: int, end: int): void {
  for (let slot = start; slot < end; slot += WORD) {
    if (isOnHeap(readWord(slot))) rootSlots.push(slot);
  }
}

/** Steps through the static cells that can change, from 0 to the first and from the last to 0. */
export function nextStaticCell(cell: int): int {
  const end = addressOf(symbolAddress("__stop_quern_cells"));
  const start = addressOf(symbolAddress("__start_quern_cells"));
  let next = start;
  if (cell !== 0) next = cell + sizeOfCell(cell, layoutNamedBy(readWord(cell)));
  if (isWasm && !unsignedLess(next - start, end - start + 1))
    return namesCell(readWord(next)) ? next : readWord(next);
  while (next < end && readWord(next) === 0) next += WORD;
  return next < end ? next : isWasm ? addedCells : 0;
}

/** The last run of static cells that the VM has added. The word after each run leads to the next. */
let addedCells: int = 0;

export function addStaticCells(start: int, end: int): void {
  writeWord(end, addedCells);
  addedCells = start;
}
