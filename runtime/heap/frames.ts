/**
 * Walks the frames of compiled code, innermost first. src/opt/managed/frames.ts lays them out: some
 * pinned slots, which are always live, and then slots that are live if their bit in a mask is set.
 */
import {
  addressOf,
  advance,
  hasStackMaps,
  type int,
  isWasm,
  leadingZeros,
  load,
  nullPointer,
  type Pointer,
  pointerTo,
  staticBytes,
  symbolAddress,
  type uint8,
  type uint32,
} from "../system.ts";
import { Cell } from "./cell.ts";
import { MEGABYTE } from "./memory.ts";
import { readWord, WORD, writeWord } from "./words.ts";

const MASKED_SLOTS = 24;
const MASK = (1 << MASKED_SLOTS) - 1;

// In a descriptor on the shadow stack.
const HAS_PINNED_SLOTS = 1 << MASKED_SLOTS;
const PADDING_SHIFT = MASKED_SLOTS + 1;
const PADDING_UNIT = 2 * WORD;

// In the no-op after a call; see src/back/x64/emit/frame-map.ts.
const LARGE_FRAME = 0x7f;
const HAS_SITE = 0x80;

export const SHADOW_STACK_SIZE = isWasm ? MEGABYTE : 8 * MEGABYTE;
export const shadowStack = staticBytes(SHADOW_STACK_SIZE);
export let shadowTop: Pointer = nullPointer;
/** With stack maps: an address in the outermost frame, or just past its return address. */
let stackBase: int = 0;

/** `base` is in the frame of the caller, which is never walked. */
export function startFrames(base: Pointer): void {
  if (hasStackMaps) stackBase = addressOf(base);
  else shadowTop = shadowStack;
}

/** With stack maps: the place of the return address of the last gate into imported C. */
let exitToC: int = 0;
/**
 * The innermost *crossing*, or 0: three words in a callback's frame, by which a walk passes C's
 * frames. They hold the place of the return address into C, `exitToC`, and the next crossing.
 */
let lastCrossing: int = 0;

/** @inline */
export function noteExitToC(frame: Pointer): void {
  exitToC = addressOf(frame) + WORD;
}

export function enterCallback(crossing: Pointer, frame: Pointer): void {
  const words = addressOf(crossing);
  writeWord(words, addressOf(frame) + WORD);
  writeWord(words + WORD, exitToC);
  writeWord(words + 2 * WORD, lastCrossing);
  lastCrossing = words;
}

export function leaveCallback(crossing: Pointer): void {
  exitToC = readWord(addressOf(crossing) + WORD);
  lastCrossing = readWord(addressOf(crossing) + 2 * WORD);
}

/** Reads the table that src/opt/managed/sites.ts describes. */
export class SiteTable extends Cell {
  private cursor: int = 0;

  /** @inline */
  seek(offset: int): SiteTable {
    this.cursor = offset;
    return this;
  }

  readNumber(): int {
    let number = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = load<uint8>(symbolAddress("js.sites"), this.cursor++);
      number |= (byte & 0x7f) << shift;
      if (byte < 0x80) return number;
    }
  }
}

const siteTable = new SiteTable();

export class FrameWalk extends Cell {
  /** The address of the first masked slot. */
  slots: int = 0;
  pinnedCount: int = 0;
  mask: int = 0;
  /** The place in the source, or 0 in the runtime's own code. */
  site: int = 0;
  /** The place of the next return address, or the end of the next shadow frame. */
  private cursor: int = 0;
  private crossing: int = 0;

  /** With stack maps, `frame` is the `frameAddress()` of a function that counts as collecting. */
  start(frame: Pointer): void {
    this.cursor = addressOf(hasStackMaps ? advance(frame, WORD) : shadowTop);
    this.crossing = lastCrossing;
  }

  /** Moves to the next frame, if there is one. */
  next(): boolean {
    return hasStackMaps ? this.nextMappedFrame() : this.nextShadowFrame();
  }

  private nextMappedFrame(): boolean {
    const map = pointerTo(readWord(this.cursor));
    const stack = this.cursor + WORD;
    let size = load<uint8>(map, 3) & ~HAS_SITE;
    let offset = load<uint8>(map, 7);
    let payload = load<uint32>(map, 4) & MASK;
    this.pinnedCount = 0;
    if (size === LARGE_FRAME) {
      payload = load<uint32>(map, 4);
      size = load<uint32>(map, 12);
      offset = load<uint32>(map, 20);
      this.pinnedCount = load<uint32>(map, 28);
    }
    this.site = (load<uint8>(map, 3) & HAS_SITE) === 0 ? 0 : payload;
    this.mask = this.site === 0 ? payload : siteTable.seek(payload).readNumber();
    this.slots = stack + offset * WORD;
    this.cursor = stack + size * WORD;
    if (this.crossing !== 0 && this.cursor === readWord(this.crossing)) {
      this.cursor = readWord(this.crossing + WORD);
      this.crossing = readWord(this.crossing + 2 * WORD);
    }
    return this.cursor + WORD < stackBase;
  }

  private nextShadowFrame(): boolean {
    if (this.cursor === addressOf(shadowStack)) return false;
    let end = this.cursor - WORD;
    const descriptor = readWord(end);
    this.site = descriptor >>> 32;
    this.mask = descriptor & MASK;
    this.pinnedCount = 0;
    if ((descriptor & HAS_PINNED_SLOTS) !== 0) {
      end -= WORD;
      this.pinnedCount = readWord(end);
    }
    const padding = ((descriptor & 0xffffffff) >> PADDING_SHIFT) * PADDING_UNIT;
    const maskedCount = 63 - leadingZeros(this.mask * 2 + 1);
    this.slots = end - padding - maskedCount * WORD;
    this.cursor = this.slots - this.pinnedCount * WORD;
    return true;
  }
}

export const frameWalk = new FrameWalk();
