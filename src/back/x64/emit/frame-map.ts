/**
 * Describes a frame to the collector, in no-ops that follow a safepoint's call, so that the return
 * address leads straight to them; runtime/heap/frames.ts reads them. Each is eight bytes: three of
 * opcode, one that says what it is, and four of payload.
 *
 * The first holds the mask, with the offset of the masked slots in its top byte, and the size of
 * the frame as its kind. If either does not fit, or slots are pinned, its kind is `LARGE_FRAME`
 * and three more give the size, the offset and the pinned count. All three are in words. Last comes
 * the site, if there is one.
 */
import type { Value } from "../../../ir/ids.ts";
import { MASKED_SLOTS, REF_SIZE } from "../../../ir/managed.ts";
import { Op } from "../../../ir/ops.ts";
import type { Cursor } from "./cursor.ts";

const NO_OPERATION = 0x841f0f;
const LARGE_FRAME = 0xff;

export function emitFrameMap(cursor: Cursor, call: Value, emitWord: (word: number) => void): void {
  const { frame } = cursor;
  const { fn } = cursor.plan;
  const emit = (payload: number, kind = 0): void => {
    emitWord(NO_OPERATION | (kind << 24));
    emitWord(payload);
  };
  const [slots, descriptor] = fn.arguments(call).slice(-2);
  const hasSlots = fn.op(slots) === Op.SlotAddress;
  const pinned = hasSlots ? fn.addressOffset(slots) / REF_SIZE : 0;
  const offset = hasSlots ? frame.offsetOfSlot(fn.immediate(slots)) / REF_SIZE + pinned : 0;
  const size = frame.depth / REF_SIZE;
  if (pinned === 0 && size < LARGE_FRAME) {
    emit(fn.low(descriptor) | (offset << MASKED_SLOTS), size);
  } else {
    emit(fn.low(descriptor), LARGE_FRAME);
    for (const words of [size, offset, pinned]) emit(words);
  }
  if (fn.high(descriptor) !== 0) emit(fn.high(descriptor));
}
