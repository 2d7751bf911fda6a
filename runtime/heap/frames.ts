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
  type uint32,
} from "../system.ts";
import { Cell } from "./cell.ts";
import { MEGABYTE } from "./memory.ts";
import { readWord, WORD } from "./words.ts";

const MASKED_SLOTS = 24;
const MASK = (1 << MASKED_SLOTS) - 1;

// In a descriptor on the shadow stack.
const HAS_PINNED_SLOTS = 1 << MASKED_SLOTS;
const PADDING_SHIFT = MASKED_SLOTS + 1;
const PADDING_UNIT = 2 * WORD;

// In the no-ops after a call; see src/back/x64/emit/frame-map.ts.
const NO_OPERATION = 0x841f0f;
const LARGE_FRAME = 0xff;

export const SHADOW_STACK_SIZE = isWasm ? MEGABYTE : 8 * MEGABYTE;
export const shadowStack = staticBytes(SHADOW_STACK_SIZE);
export let shadowTop: Pointer = nullPointer;
/** With stack maps: an address above every frame that is walked. */
let stackBase: int = 0;

/** `base` is in the frame of the caller, which is never walked. */
export function startFrames(base: Pointer): void {
  if (hasStackMaps) stackBase = addressOf(base);
  else shadowTop = shadowStack;
}

export class FrameWalk extends Cell {
  /** The address of the first masked slot. */
  slots: int = 0;
  pinnedCount: int = 0;
  mask: int = 0;
  /** The place in the source, or 0 in the runtime's own code. */
  site: int = 0;
  /** The place of the next return address, or the end of the next shadow frame. */
  private cursor: int = 0;

  /** With stack maps, `frame` is the `frameAddress()` of a function that counts as collecting. */
  start(frame: Pointer): void {
    this.cursor = addressOf(hasStackMaps ? advance(frame, WORD) : shadowTop);
  }

  /** Moves to the next frame, if there is one. */
  next(): boolean {
    return hasStackMaps ? this.nextMappedFrame() : this.nextShadowFrame();
  }

  private nextMappedFrame(): boolean {
    let map = pointerTo(readWord(this.cursor));
    const stack = this.cursor + WORD;
    let size = load<uint32>(map, 0) >> 24;
    let offset = load<uint32>(map, 4) >> MASKED_SLOTS;
    this.mask = load<uint32>(map, 4) & MASK;
    this.pinnedCount = 0;
    if (size === LARGE_FRAME) {
      size = load<uint32>(map, 12);
      offset = load<uint32>(map, 20);
      this.pinnedCount = load<uint32>(map, 28);
      map = advance(map, 24);
    }
    // Padding for alignment can be the same no-op, but with nothing in it.
    this.site = load<uint32>(map, 8) === NO_OPERATION ? load<uint32>(map, 12) : 0;
    this.slots = stack + offset * WORD;
    this.cursor = stack + size * WORD;
    return this.cursor < stackBase;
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
