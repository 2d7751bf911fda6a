/**
 * What the machine offers to those who put code in it. It knows no language and no policy: it runs
 * IR for the wasm32 layout, interpreted or compiled. A function is a slot in its table, which is
 * also the function's address, and every call goes by way of the slot.
 */
import type { Func } from "../ir/function.ts";
import type { Global, Module } from "../ir/module.ts";
import type { Signature } from "../ir/signature.ts";

/** 0 makes code as cheaply as can be; 2 runs the optimiser's second stage, and the engine's. */
export type CodeLevel = 0 | 2;

/** A module to run. It may gain globals at any time; each is placed when code first names it. */
export interface Unit {
  readonly module: Module;
  /** Gives a global an address or a slot, ahead of the machine's own rules; or leaves it to them. */
  resolve?(global: Global): number | undefined;
  /** What a trace calls a function, if not its symbol. */
  nameOf?(global: Global): string;
  /** For a managed module: takes the references out of a body that is about to run. */
  lowerManaged?(fn: Func, level: CodeLevel): void;
}

/** A function that has IR, as opposed to prebuilt code. */
export interface VmFunction {
  readonly unit: Unit;
  readonly global: Global;
  readonly slot: number;
  /** A new copy, with the same ids each time. Calls are lowered, but references are not. */
  body(): Func;
}

/** Code for a slot. `fn.global` names the source function, whose signature it need not have. */
export interface Placement {
  readonly unit: Unit;
  /** Its calls are lowered. It is used up. */
  readonly fn: Func;
  readonly slot: number;
}

/** An `i64` comes and goes as a `bigint`, and other scalars as numbers. */
export type HostCallback = (...values: never[]) => unknown;

export interface CodeSpace {
  /** Must fill the slot of a function that is called and has no code. At first it interprets it. */
  onFirstCall: (target: VmFunction) => void;
  /** A function has a new body and no code, and what was made from its old body must go. */
  onRedefinition: (target: VmFunction) => void;

  /** Calls that are running keep their code, here and in `compile`. */
  interpret(placement: Placement): void;
  /** Makes one module of the engine's. At level 2, its functions call each other directly. */
  compile(batch: readonly Placement[], level: CodeLevel): void;

  /** A variable's address, or a function's slot. IR may use either as a constant. */
  addressOf(unit: Unit, global: number): number;
  functionAt(slot: number): VmFunction | undefined;
  /** A slot for code with this lowered signature. */
  newSlot(signature: Signature): number;
  /** A slot that calls back. The callback may use the machine, and may throw to end the run. */
  hostFunction(signature: Signature, callback: HostCallback): number;
  /** Zeroed memory below `__heap_base`, which lasts as long as the machine. */
  allocate(size: number, alignment: number): number;
  /** All of the memory. It is emptied when the memory grows, so ask anew after any call. */
  view(): DataView;
}
