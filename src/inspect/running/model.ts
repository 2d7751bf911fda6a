/** What a run in the explorer reports. Times are milliseconds since the program started. */
import type { Row } from "../model.ts";
import type { Origin } from "../program.ts";

export type RunMode = "run" | "step";

/** Past each of these, a run goes on but is no longer recorded; past the last, it ends. */
export const MOST_OUTPUT = { characters: 1 << 18, lines: 10_000 } as const;
export const MOST_TIER_EVENTS = 5000;
export const MOST_HEAP_EVENTS = 20_000;
export const MOST_STEPS = 10_000;

export interface TierChange {
  readonly kind: "tier";
  readonly time: number;
  /** `interpreter` at a function's first call; otherwise as in `--trace-tiers`. */
  readonly event: string;
  readonly slot: number;
  readonly name: string;
  readonly origin: Origin;
  readonly detail: string;
  /** Of the loop or the guard that the event is about, or else of the function. */
  readonly cause: Origin;
}

/** Of a script's heap. Sizes are in kilobytes. */
export interface HeapSample {
  readonly kind: "sample";
  readonly young: number;
  readonly old: number;
  readonly allocated: number;
  readonly isInCycle: boolean;
  readonly minorCount: number;
}

/** A call of a C allocator. */
export interface BlockEvent {
  readonly kind: "block";
  /** The addresses of the block that it frees and of the one that it makes. Either may be zero. */
  readonly freed: number;
  readonly address: number;
  readonly size: number;
  readonly origin: Origin;
}

export type RunEvent =
  | { readonly kind: "start" }
  | {
      readonly kind: "output";
      readonly stream: "output" | "error" | "notice";
      readonly text: string;
    }
  | TierChange
  | HeapSample
  | BlockEvent;

export interface InterpretedCode {
  readonly name: string;
  readonly rows: readonly Row[];
}

/** The machine just before an instruction. Steps share the parts that do not change. */
export interface MachineState {
  readonly code: InterpretedCode;
  readonly row: number;
  /** The index of the step that made this call, or -1. */
  readonly caller: number;
  /** Empty for one that has not been written. */
  readonly registers: readonly string[];
  /** The one that the instruction before wrote, or -1. */
  readonly written: number;
  readonly stackPointer: number;
  /** The words from the stack pointer up. */
  readonly stack: Int32Array;
  /** How many characters the program has printed. */
  readonly printed: number;
}

export interface RunOutcome {
  readonly status: number;
  /** What the command would say of a trap. */
  readonly message: string;
  readonly time: number;
  /** False if it ran as a compiled module, in which nothing can be watched. */
  readonly isInMachine: boolean;
  readonly steps: readonly MachineState[];
}
