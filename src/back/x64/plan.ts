/** What selection for x86-64 adds to a function's plan. */
import type { Value } from "../../ir/ids.ts";
import { FunctionPlan } from "../select/plan.ts";
import { FrameBase } from "./registers.ts";
import type { BoundAssembly } from "./select/assembly.ts";
import type { X87Step } from "./select/x87.ts";

export class X64Plan extends FunctionPlan {
  /** The constants that follow the code. */
  readonly constants: Value[] = [];
  readonly x87Programs: X87Step[][] = [];
  readonly assemblies: BoundAssembly[] = [];
  /** By `JumpTable`, and for the one `IndirectJump`: its table. */
  readonly tables: number[][] = [];

  /** The safepoints, each with the frame map in its arguments. Calls name them from one up. */
  readonly safepoints: Value[] = [];

  get frameBase(): FrameBase {
    const isRealigned = this.alignment > 16;
    if (isRealigned && this.allocatesDynamically) return FrameBase.BothPointers;
    const needsPointer = isRealigned || this.allocatesDynamically || this.needsFramePointer;
    return needsPointer ? FrameBase.FramePointer : FrameBase.StackPointer;
  }
}
