/** Lays out the spill area. Webs of one size share a slot when their live ranges do not overlap. */

import type { IntList } from "../../machine/int-list.ts";
import { type Location, spillSlot } from "../../machine/registers.ts";
import { PositionSets } from "../analysis/position-sets.ts";
import type { Web } from "../analysis/webs.ts";

/** How many of the latest slots are tried, which keeps the search linear. */
const SEARCH_LIMIT = 32;
/** A longer web would leave little room in its slot, and cost much to record. */
const SHARED_LENGTH_LIMIT = 4096;

export class SpillSlots {
  bytes = 0;
  alignment = 1;
  private mayShare = true;
  /** The slots of each size, by its logarithm. */
  private readonly bySize: Location[][] = [[], [], [], [], [], [], []];
  /** Where an earlier slot's alignment left room for one of four bytes, or 0. */
  private hole = 0;
  private readonly uses: PositionSets;

  constructor(ranges: IntList) {
    this.uses = new PositionSets(ranges);
  }

  reset(mayShare: boolean): void {
    this.mayShare = mayShare;
    this.bytes = 0;
    this.alignment = 1;
    this.hole = 0;
  }

  /** `length` is how many positions the web covers. */
  slotFor(web: Web, length: number): Location {
    const { rangeStart, rangeEnd } = web.whole;
    if (this.bytes === 0) {
      this.uses.clear();
      for (const slots of this.bySize) slots.length = 0;
    }
    if (!this.mayShare || length > SHARED_LENGTH_LIMIT) return this.newSlot(web.bytes);
    const slots = this.bySize[31 - Math.clz32(web.bytes)];
    let index = Math.max(0, slots.length - SEARCH_LIMIT);
    while (index < slots.length && this.uses.overlaps(slots[index], rangeStart, rangeEnd)) index++;
    if (index === slots.length) slots.push(this.newSlot(web.bytes));
    this.uses.add(slots[index], rangeStart, rangeEnd);
    return slots[index];
  }

  /** A slot that is shared with nothing. */
  newSlot(bytes: number): Location {
    let offset = this.hole;
    if (bytes === 4 && offset !== 0) {
      this.hole = 0;
    } else {
      offset = (this.bytes + bytes - 1) & -bytes;
      if (offset > this.bytes) this.hole = this.bytes;
      this.bytes = offset + bytes;
      this.alignment = Math.max(this.alignment, bytes);
    }
    return spillSlot(offset);
  }
}
