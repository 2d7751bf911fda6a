/**
 * A minor collection copies every young cell that can be reached into the old generation. It works
 * from a stack of the slots that name young cells, which at first is the remembered set. Weak
 * references count as strong ones here. While the old generation is being marked, each copy is
 * grey.
 */
import {
  type int,
  likely,
  min,
  pointerTo,
  prefetch,
  unlikely,
  unsignedLess,
} from "../../system.ts";
import { rootSlots } from "../roots.ts";
import { CELL_TAG } from "../values.ts";
import {
  isForwarding,
  isTaggedAt,
  layoutNamedBy,
  namesCell,
  readWord,
  scannedSize,
  sizeOfCell,
  WORD,
  writeWord,
} from "../words.ts";
import { isMarking, shade } from "./mark.ts";
import { isYoung, youngSize, youngStart } from "./nursery.ts";
import { Page } from "./pages.ts";
import { dirtyBlocks, forgetRemembered, rememberedSlots } from "./remembered.ts";
import { gap, takeOldRoom } from "./room.ts";

/** A large cell is scanned this much at a time, which keeps the stack short. */
const STRETCH = 1024 * WORD;
/** Remembered slots are scattered, so each is fetched this far before its turn. */
const LOOK_AHEAD = 24 * WORD;

/** Returns how many bytes it copied. */
export function promoteSurvivors(): int {
  for (let at = rootSlots.start; at < rootSlots.top; at += WORD) rememberedSlots.add(readWord(at));
  let copied = promoteListed();
  while (!dirtyBlocks.isEmpty) copied += promoteFrom(dirtyBlocks.pop());
  forgetRemembered();
  return copied;
}

function promoteFrom(block: int): int {
  const cell = readWord(block + Page.LargeCell);
  const layout = layoutNamedBy(readWord(cell));
  const size = min(
    scannedSize(sizeOfCell(cell, layout), layout),
    readWord(block + Page.DirtyBytes),
  );
  let copied = 0;
  for (let start = 0; start < size; start += STRETCH) {
    const end = min(start + STRETCH, size);
    for (let offset = start; offset < end; offset += WORD) {
      if (isYoung(readWord(cell + offset)) && isTaggedAt(offset, layout)) {
        rememberedSlots.push(cell + offset);
      }
    }
    copied += promoteListed();
  }
  writeWord(block + Page.DirtyBytes, 0);
  return copied;
}

/** The stack's top and the room for copies are kept in registers. @noinline */
function promoteListed(): int {
  const stack = rememberedSlots;
  const start = youngStart;
  const span = youngSize;
  let top = stack.top;
  let room = gap.start;
  let copied = 0;
  while (top !== stack.start) {
    top -= WORD;
    const slot = readWord(top);
    if (top - stack.start > LOOK_AHEAD) prefetch(pointerTo(readWord(top - LOOK_AHEAD)));
    const word = readWord(slot);
    if (!unsignedLess(word - start, span) || !namesCell(word)) continue;
    const cell = word - CELL_TAG;
    const header = readWord(cell);
    if (isForwarding(header)) {
      writeWord(slot, header + CELL_TAG);
      continue;
    }

    const layout = layoutNamedBy(header);
    const size = sizeOfCell(cell, layout);
    let copy = room;
    room += size;
    if (unlikely(room > gap.end)) {
      gap.start = copy;
      copy = takeOldRoom(size);
      room = gap.start;
    }
    if (unlikely(top + size > stack.end)) {
      stack.top = top;
      stack.grow(size);
      top = stack.top;
    }
    // Going down puts the first field on top, so that cells end up in the order of a usual walk.
    const scanned = scannedSize(size, layout);
    let offset = size;
    do {
      offset -= WORD;
      const field = readWord(cell + offset);
      writeWord(copy + offset, field);
      if (likely(!unsignedLess(field - start, span))) continue;
      if (offset < scanned && isTaggedAt(offset, layout)) {
        prefetch(pointerTo(field));
        writeWord(top, copy + offset);
        top += WORD;
      }
    } while (offset !== 0);
    writeWord(cell, copy);
    writeWord(slot, copy + CELL_TAG);
    if (unlikely(isMarking)) shade(copy + CELL_TAG);
    copied += size;
  }
  stack.top = top;
  gap.start = room;
  return copied;
}
