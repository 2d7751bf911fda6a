/** A way to watch a program run, which src/inspect uses. It must be made on the machine's thread. */
import type { Module } from "../ir/module.ts";
import type { Translation } from "./interpreter/translate.ts";
import type { Machine } from "./machine.ts";
import type { Placement, VmFunction } from "./program.ts";

/** A line of `--trace-tiers`. */
export interface TierEvent {
  /** A tier's name, `osr` or `deopt`. */
  readonly kind: string;
  readonly target: VmFunction;
  readonly count: string;
  readonly notes: readonly string[];
}

/** The collector's state between two allocations. Sizes are in kilobytes. */
export type HeapObserver = (
  young: number,
  old: number,
  allocated: number,
  phase: number,
  minorCount: number,
) => void;

export interface MachineObserver {
  /** It is ready, and has run nothing. */
  readonly started?: (machine: Machine) => void;
  readonly changedTier?: (event: TierEvent) => void;
  /** For a script: called after every few kilobytes that it allocates. */
  readonly allocated?: HeapObserver;
  /** Code that is being translated has named a global by this address or slot. */
  readonly placed?: (module: Module, global: number, address: number) => void;
  /** With one, a translation marks every instruction. */
  readonly translated?: (placement: Placement, start: number, translation: Translation) => void;
  /** Called before each instruction, by an interpreter that was built to be watched. */
  readonly reached?: (address: number, frame: number) => void;
}
