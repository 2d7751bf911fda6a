/** What selection learns of a function that its frame and its emission need. */
import type { Func } from "../../ir/function.ts";
import type { Value } from "../../ir/ids.ts";
import { FrameBase } from "./registers.ts";
import type { BoundAssembly } from "./select/assembly.ts";
import type { X87Step } from "./select/x87.ts";

export const NO_SLOT = -1;

export class FunctionPlan {
  readonly fn: Func;
  /** The slots that code refers to. */
  readonly usedSlots = new Set<number>();
  /** The constants that follow the code. */
  readonly constants: Value[] = [];
  readonly x87Programs: X87Step[][] = [];
  readonly assemblies: BoundAssembly[] = [];
  /** By `JumpTable`, and for the one `IndirectJump`: its table. */
  readonly tables: number[][] = [];
  /** The first edge of each machine instruction that branches. */
  readonly firstEdges = new Map<number, number>();
  outgoingSize = 0;
  alignment = 16;
  makesCalls = false;
  allocatesDynamically = false;
  needsFramePointer = false;
  guardSlot = NO_SLOT;

  constructor(fn: Func) {
    this.fn = fn;
  }

  useSlot(slot: number): number {
    this.usedSlots.add(slot);
    this.alignment = Math.max(this.alignment, this.fn.slots[slot].alignment);
    return slot;
  }

  get frameBase(): FrameBase {
    const isRealigned = this.alignment > 16;
    if (isRealigned && this.allocatesDynamically) return FrameBase.BothPointers;
    const needsPointer = isRealigned || this.allocatesDynamically || this.needsFramePointer;
    return needsPointer ? FrameBase.FramePointer : FrameBase.StackPointer;
  }
}
