/** A way to watch a back end. With one, a function's code has a mark before each of its steps. */
import type { Module } from "../ir/module.ts";
import type { Allocation } from "./machine/allocation.ts";
import type { MachineFunction } from "./machine/function.ts";
import type { FunctionCode } from "./output/function-code.ts";
import type { RegisterAllocator } from "./regalloc/allocator.ts";
import type { FunctionPlan } from "./select/plan.ts";

export interface AllocatedFunction {
  readonly module: Module;
  readonly plan: FunctionPlan;
  readonly code: MachineFunction;
  readonly allocation: Allocation;
  readonly allocator: RegisterAllocator;
}

export interface CodeObserver {
  readonly allocated?: (allocated: AllocatedFunction) => void;
  readonly emitted: (module: Module, code: FunctionCode) => void;
}
