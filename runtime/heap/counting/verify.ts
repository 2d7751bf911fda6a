/**
 * `QUERN_GC=verify`. Freed cells are spoilt and kept out of use for a while, so that a second
 * release or a late use shows. At exit, a trace of the heap must find every cell that has not been
 * freed, and exactly as many references to it as it counts. Then the roots are released, and none
 * may be left.
 */
import { memset } from "../../js/core/libc.ts";
import {
  addressOf,
  cString,
  type int,
  type Pointer,
  pointerTo,
  staticBytes,
  symbolAddress,
  unlikely,
} from "../../system.ts";
import { free, KILOBYTE } from "../memory.ts";
import { reportFatalError, reportNumber, reportText } from "../messages.ts";
import { nextStaticCell } from "../roots.ts";
import { wantsStatistics, wantsVerifying } from "../settings.ts";
import { readWord, WORD, WordStack, writeWord } from "../words.ts";
import { blockCount } from "./blocks.ts";
import {
  COUNT_MASK,
  cellIn,
  childSlotBefore,
  HAS_ATTACHMENT,
  IS_GREY,
  isCounted,
  isGrey,
  lastChildSlot,
  layoutAt,
  readCount,
  readMarks,
  UNSUSPECTED,
  writeCount,
  writeMarks,
} from "./header.ts";
import { noteTurnEnd, releaseExtraArguments } from "./kept.ts";
import { holdTrial } from "./pace.ts";
import { releaseWord } from "./release.ts";

/** As a tagged word, it names a cell that is not there. */
const POISON = 0xdd;
/** In place of a freed cell's layout. */
const FREED = 0x7ffffffd << 1;
/** No count, and a flag that sends a release the long way, where that is looked for. */
const FREED_HEADER = HAS_ATTACHMENT;
const QUARANTINE_SIZE = 256 * KILOBYTE;
const LARGEST_QUARANTINED = 2 * KILOBYTE;

const quarantined = staticBytes(QUARANTINE_SIZE);
let nextPlace: int = 0;
/** The slots outside the heap that name a cell, and then those inside it. */
const slots = new WordStack();
const traced = new WordStack();

/** @inline */
export function checkUnfreed(cell: int): void {
  if (unlikely(readWord(cell) === FREED)) reportFatalError(cString("a cell was freed twice\n"));
}

/** Frees the block that has waited longest, in place of this one. @noinline */
export function quarantine(block: int, size: int): void {
  if (size > LARGEST_QUARANTINED) {
    free(pointerTo(block));
    return;
  }
  memset(pointerTo(block), POISON, size);
  writeWord(block, FREED_HEADER);
  writeWord(block + WORD, FREED);
  const place = addressOf(quarantined) + nextPlace;
  nextPlace = (nextPlace + WORD) & (QUARANTINE_SIZE - 1);
  checkUntouched(readWord(place));
  free(pointerTo(readWord(place)));
  writeWord(place, block);
}

function checkUntouched(block: int): void {
  if (block !== 0 && readWord(block) !== FREED_HEADER)
    reportFatalError(cString("a freed cell was retained\n"));
}

/** Unless the program `hasReturned`, its frames hold counts that a trace cannot see. */
export function finishManager(hasReturned: boolean): void {
  if (wantsVerifying) verifyHeap(hasReturned);
}

/** @cold */
function verifyHeap(hasReturned: boolean): void {
  if (hasReturned) noteTurnEnd();
  else releaseExtraArguments();
  holdTrial(0);
  const end = addressOf(symbolAddress("__stop_quern_roots"));
  for (let slot = addressOf(symbolAddress("__start_quern_roots")); slot < end; slot += WORD) {
    if (isCounted(readWord(slot))) slots.push(slot);
  }
  for (let cell = nextStaticCell(0); cell !== 0; cell = nextStaticCell(cell)) listSlotsOf(cell);
  const rootBytes = slots.top - slots.start;
  const tracedCount = discountReferences(hasReturned);
  if (hasReturned) {
    expectNone(blockCount - tracedCount, cString(" cells were never freed\n"));
    releaseRoots(rootBytes);
    expectNone(blockCount, cString(" cells outlived the roots\n"));
  }
  for (let place = 0; place < QUARANTINE_SIZE; place += WORD) {
    checkUntouched(readWord(addressOf(quarantined) + place));
  }
  if (!wantsStatistics) return;
  reportText(cString("rc: verified the counts of "));
  reportNumber(tracedCount, cString(" cells\n"));
}

function listSlotsOf(cell: int): void {
  const layout = layoutAt(cell);
  for (
    let slot = lastChildSlot(cell, layout);
    slot !== 0;
    slot = childSlotBefore(slot, cell, layout)
  ) {
    slots.push(slot);
  }
}

/**
 * Takes each reference that can be reached from its cell's count. Gives how many cells there are.
 */
function discountReferences(isExact: boolean): int {
  // The stack grows, and moves, as it is walked.
  for (let place = 0; slots.start + place < slots.top; place += WORD) {
    const cell = cellIn(readWord(slots.start + place));
    if (readWord(cell) === FREED) reportFatalError(cString("a cell was freed while in use\n"));
    if (!isGrey(cell)) {
      writeMarks(cell, readMarks(cell) | IS_GREY);
      writeCount(cell, readCount(cell) & COUNT_MASK);
      traced.push(cell);
      listSlotsOf(cell);
    }
    writeCount(cell, readCount(cell) - 1);
  }
  let tooLow = 0;
  let tooHigh = 0;
  for (let at = traced.start; at < traced.top; at += WORD) {
    if (readCount(readWord(at)) < 0) tooLow++;
    else if (readCount(readWord(at)) > 0 && isExact) tooHigh++;
  }
  expectNone(tooLow, cString(" cells have more references than they count\n"));
  expectNone(tooHigh, cString(" cells count more references than they have\n"));
  return (traced.top - traced.start) >> 3;
}

function releaseRoots(rootBytes: int): void {
  for (let at = slots.start; at < slots.top; at += WORD) {
    const cell = cellIn(readWord(at));
    writeMarks(cell, readMarks(cell) & ~IS_GREY);
    writeCount(cell, (readCount(cell) + 1) | UNSUSPECTED);
  }
  for (let at = slots.start; at < slots.start + rootBytes; at += WORD) {
    const word = readWord(readWord(at));
    writeWord(readWord(at), 0);
    releaseWord(word);
  }
  holdTrial(0);
}

function expectNone(count: int, problem: Pointer): void {
  if (count === 0) return;
  reportText(cString("rc: "));
  reportNumber(count < 0 ? -count : count, problem);
  reportFatalError(cString("the reference counts are wrong\n"));
}
