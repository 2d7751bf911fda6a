/**
 * What the parts of the VM agree on. The machine knows no language: it runs modules of IR for the
 * wasm32 layout, and a function is a slot in its table, which is also the function's address.
 *
 * Counting, leaving a loop and resuming are all ordinary IR, added to a body before it is lowered.
 * So no tier knows another's frames: to go on elsewhere, code calls a *continuation*, a copy of its
 * function that takes the live values as parameters, and returns what that gives.
 */
import type { Func } from "../ir/function.ts";
import type { Block, Edge, Value } from "../ir/ids.ts";
import type { Global, Module } from "../ir/module.ts";
import type { Signature } from "../ir/signature.ts";
import type { Tier, TierOptions } from "./options.ts";

/** A module to run. It may gain globals at any time; each is placed when code first names it. */
export interface Unit {
  readonly module: Module;
  /** For a function whose body is made on first use: its signature. Otherwise undefined. */
  lazySignature?(global: Global): Signature | undefined;
  /** Gives such a function its `body`, with no dynamic operation left. */
  makeBody?(global: Global): void;
  /** Told of each variable once it has its address, just before its bytes are written. */
  placed?(global: Global, address: number): void;
}

/** The first value that an instruction saw, and how often it saw that one and any other. */
export interface SeenValue {
  readonly low: number;
  readonly high: number;
  readonly hits: number;
  readonly misses: number;
}

/** What the interpreter and baseline code have counted. Ids are those of `VmFunction.body`. */
export interface Feedback {
  /** How often an edge out of a block with several was taken. Other edges have no counter. */
  edgeCount(edge: Edge): number;
  /** How often a loop's header was reached. */
  loopCount(header: Block): number;
  /** For an instruction that `Optimiser.watchedValue` chose and that has run. */
  seen(inst: Value): SeenValue | undefined;
  /** Forgets the values seen, but not the counts. */
  forgetValues(): void;
}

export interface VmFunction {
  readonly unit: Unit;
  readonly global: Global;
  readonly slot: number;
  /** Of the code in its slot. */
  readonly tier: Tier;
  /** The calls that the interpreter and baseline code have had. */
  readonly calls: number;
  /** Undefined until it has run. */
  readonly feedback: Feedback | undefined;
  /** A new copy, with the same ids each time. Calls and references are not lowered yet. */
  body(): Func;
}

/** What an optimiser may ask of the machine. A `Func` that is handed over is used up. */
export interface CodeSpace {
  readonly options: TierOptions;
  /** The program's function with this address; undefined for prebuilt code and continuations. */
  functionAt(slot: number): VmFunction | undefined;
  /** A variable's address, or a function's slot. */
  addressOf(unit: Unit, global: number): number;
  /** Zeroed memory that lasts as long as the machine. */
  allocate(size: number, alignment: number): number;
  /** All of the memory. It is emptied when the memory grows, so ask anew after any call. */
  view(): DataView;
  /** A slot that calls back, for IR to call as `fn.integer(Type.Ptr, slot)`. Scalars only. */
  hostFunction(signature: Signature, callback: (...values: never[]) => unknown): number;
  /**
   * As `body`, with the counters and the exits from loops added, but no count of calls. Blocks,
   * edges and values keep their ids, and no more is live at the start of a block than before.
   */
  profiledBody(target: VmFunction): Func;
  /** Gives a continuation of `origin` a slot of its own, with code of the tier. */
  define(origin: VmFunction, fn: Func, tier: Tier): number;
  /** Runs the optimiser's second stage on a new body for the function, and puts it in its slot. */
  install(target: VmFunction, fn: Func): void;
  /** Puts back the code that counts, and calls `optimise` again after so many more calls. */
  drop(target: VmFunction, calls: number): void;
  /** Calls `enterLoop` again once the header has been reached so many more times. */
  armLoop(target: VmFunction, header: Block, trips: number): void;
  /** Writes a line of `--trace-tiers`. */
  trace(line: string): void;
}

/** The tiers above baseline code: see optimise/. */
export interface Optimiser {
  /** The integer, pointer or `ref` to watch at an instruction (an operand, or itself), or none. */
  watchedValue(target: VmFunction, fn: Func, inst: Value): Value;
  /**
   * For each loop header at which a running call may change tier: the arguments of the continuation
   * that `enterLoop` gives. Its parameters are their types as plain scalars, and its results are
   * the function's, or none in place of an aggregate.
   */
  loopExits(target: VmFunction, fn: Func): Map<Block, Value[]>;
  /**
   * A loop is hot, in code of any tier. Gives a continuation's slot, or 0 to stay. It is asked
   * after `loopThreshold` trips, and then only as `armLoop` says.
   */
  enterLoop(target: VmFunction, header: Block): number;
  /** The function has had `optimizingThreshold` calls. */
  optimise(target: VmFunction): void;
  /** The function has a new body, so all code that was made from its old one must go. */
  redefined(target: VmFunction): void;
}
