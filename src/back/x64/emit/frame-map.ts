/**
 * Describes a frame to the collector in a no-op after a safepoint's call, so that the return address
 * leads straight to it; runtime/heap/frames.ts reads it. After three bytes of opcode come:
 *
 *     1 byte   the frame's size in words, and `HAS_SITE`
 *     3 bytes  the mask of live slots, or with `HAS_SITE` the site, whose record starts with that
 *     1 byte   the offset of the masked slots in words
 *
 * If something does not fit, or slots are pinned, the size is `LARGE_FRAME`, the mask or site has
 * four bytes, and three more no-ops end in the size, the offset and the pinned count.
 */
import type { Value } from "../../../ir/ids.ts";
import { HAS_MOVABLE_SITE, MASKED_SLOTS, REF_SIZE } from "../../../ir/managed.ts";
import { Op } from "../../../ir/ops.ts";
import type { Cursor } from "./cursor.ts";

const NO_OPERATION = 0x841f0f;
const LARGE_FRAME = 0x7f;
const HAS_SITE = 0x80;

export type WordEmitter = (word: number, isMovableSite?: boolean) => void;

export function emitFrameMap(cursor: Cursor, call: Value, emitWord: WordEmitter): void {
  const { frame } = cursor;
  const { fn } = cursor.plan;
  const [slots, descriptor] = fn.arguments(call).slice(-2);
  const isMovable = (fn.low(descriptor) & HAS_MOVABLE_SITE) !== 0;
  const emit = (payload: number, kind = 0): void => {
    emitWord(NO_OPERATION | (kind << 24));
    emitWord(payload, isMovable && kind >= HAS_SITE);
  };
  const hasSlots = fn.op(slots) === Op.SlotAddress;
  const pinned = hasSlots ? fn.addressOffset(slots) / REF_SIZE : 0;
  const offset = hasSlots ? frame.offsetOfSlot(fn.immediate(slots)) / REF_SIZE + pinned : 0;
  const size = frame.depth / REF_SIZE;
  const site = fn.high(descriptor);
  const [payload, flag] = site === 0 ? [fn.low(descriptor), 0] : [site, HAS_SITE];
  if (pinned === 0 && size < LARGE_FRAME && payload < 1 << MASKED_SLOTS) {
    emit(payload | (offset << MASKED_SLOTS), size | flag);
  } else {
    emit(payload, LARGE_FRAME | flag);
    for (const words of [size, offset, pinned]) emit(words);
  }
}
