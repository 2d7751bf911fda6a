/** What selection learns of a function that its frame and its emission need. */
import type { Func } from "../../ir/function.ts";
import type { Value } from "../../ir/ids.ts";
import { alignUp } from "../../object/elf.ts";
import { QuernError } from "../../source/error.ts";

export const NO_SLOT = -1;
const LARGEST_FRAME = 1 << 30;
const NO_REGISTERS = new Int32Array(0);

export class FunctionPlan {
  readonly fn: Func;
  /** The slots that code refers to. */
  readonly usedSlots = new Set<number>();
  /** The first edge of each machine instruction that branches. */
  readonly firstEdges = new Map<number, number>();
  outgoingSize = 0;
  alignment = 16;
  makesCalls = false;
  allocatesDynamically = false;
  needsFramePointer = false;
  guardSlot = NO_SLOT;
  probesStack = false;
  hasDoubleVectors = false;

  /** By value: its virtual register plus one. Selection makes it, since values are added until then. */
  registers: Int32Array = NO_REGISTERS;

  constructor(fn: Func) {
    this.fn = fn;
  }

  /** -1 if selection never met the value. */
  registerOf(value: Value): number {
    return value < this.registers.length ? this.registers[value] - 1 : -1;
  }

  useSlot(slot: number): number {
    this.usedSlots.add(slot);
    this.alignment = Math.max(this.alignment, this.fn.slots[slot].alignment);
    return slot;
  }

  /**
   * Gives the slots offsets from `start` upward, and returns where they end. Arrays come late and
   * the canary last, so that an overrun meets the canary before anything else.
   */
  layOutSlots(start: number, offsets: Map<number, number>, position: number): number {
    const { slots } = this.fn;
    const heightOf = (slot: number): number =>
      slot === this.guardSlot ? 2 : Number(slots[slot].holdsArray);
    const ordered = [...this.usedSlots].sort(
      (a, b) => heightOf(a) - heightOf(b) || slots[a].size - slots[b].size || a - b,
    );
    let end = start;
    for (const slot of ordered) {
      end = alignUp(end, slots[slot].alignment);
      offsets.set(slot, end);
      end += Math.max(slots[slot].size, 1);
    }
    if (end > LARGEST_FRAME)
      throw new QuernError("a function's local variables take over 1 GB", position);
    return end;
  }
}
