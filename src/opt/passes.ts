/** The pass table: every function pass, and the order in which each stage runs them. */
import { expandShadows } from "./checked/shadow.ts";
import { cleanGraph } from "./clean-graph.ts";
import type { FunctionContext } from "./context.ts";
import { removeDeadCode } from "./dead-code.ts";
import { removeDeadStores } from "./dead-stores.ts";
import { expandDivisions } from "./divide.ts";
import { convertBranches } from "./if-convert.ts";
import { isolateBets } from "./isolate-bets.ts";
import { branchAroundRareArms } from "./late/branch-rarely.ts";
import { expandMemory } from "./late/expand-memory.ts";
import { layOutBlocks } from "./late/lay-out.ts";
import { lowerSwitches } from "./late/lower-switches.ts";
import { mergeStores } from "./late/merge-stores.ts";
import { mergeTails } from "./late/merge-tails.ts";
import { packStores } from "./late/pack-stores.ts";
import { shareSlots } from "./late/share-slots.ts";
import { sinkInstructions } from "./late/sink.ts";
import { hoistInvariants } from "./loops/hoist.ts";
import { replaceLoopIdioms } from "./loops/idioms.ts";
import { simplifyCounters } from "./loops/induction.ts";
import { rotateLoops } from "./loops/rotate.ts";
import { unrollLoops } from "./loops/unroll.ts";
import { unswitchLoops } from "./loops/unswitch.ts";
import { vectoriseLoops } from "./loops/vectorise.ts";
import { replaceLocalCells } from "./managed/escape.ts";
import { mergeReturns } from "./merge-returns.ts";
import { mergeTests } from "./merge-tests.ts";
import { makeLookupTables } from "./module/lookup-tables.ts";
import { promoteSlots } from "./promote.ts";
import { removeRedundantParameters } from "./redundant-parameters.ts";
import { simplify } from "./simplify/simplify.ts";
import { loopTailRecursion, markTailCalls } from "./tail-calls.ts";
import { threadJumps } from "./thread-jumps.ts";
import { widenParameters } from "./widen-parameters.ts";

export interface Pass {
  readonly name: string;
  /** The lowest `-O` level that runs it. A pass of level 0 cannot be turned off. */
  readonly level: number;
  /** Returns whether it changed anything. */
  readonly run: (context: FunctionContext) => boolean;
}

/** A pass, and the steps that clean up after it if it changed anything. */
export interface Step {
  readonly pass: Pass;
  readonly ifChanged: readonly Step[];
}

export function step(
  name: string,
  level: number,
  run: Pass["run"],
  ifChanged: readonly Step[] = [],
): Step {
  return { pass: { name, level, run }, ifChanged };
}

const CLEAN_GRAPH = step("clean-graph", 1, cleanGraph);
const DEAD_CODE = step("dead-code", 1, removeDeadCode);
const PARAMETERS = step("redundant-parameters", 1, removeRedundantParameters);

const SIMPLIFY = step("simplify", 1, simplify);
const TIDY = [SIMPLIFY, DEAD_CODE, CLEAN_GRAPH];
const PROMOTE = step("promote", 1, promoteSlots, [PARAMETERS]);
/** A slot whose address was held in another variable is only free once that one is promoted. */
const PROMOTE_AGAIN = step("promote", 1, promoteSlots, [PARAMETERS, ...TIDY]);
const EXPAND_MEMORY = step("expand-memory", 0, expandMemory);
const THREAD_JUMPS = step("thread-jumps", 1, threadJumps, [CLEAN_GRAPH]);

const ROTATE_LOOPS = step("rotate-loops", 1, rotateLoops, [PARAMETERS, ...TIDY]);
const HOIST = step("hoist", 1, hoistInvariants);
/** Each copy of a loop may have more to hoist, and a second branch to lose. */
const AFTER_UNSWITCHING = [...TIDY, HOIST];
const UNSWITCH = step("unswitch", 2, unswitchLoops, [
  ...AFTER_UNSWITCHING,
  step("unswitch", 2, unswitchLoops, AFTER_UNSWITCHING),
]);
/** The second round frees the cells that those of the first held, such as a closure's variables. */
const LOCAL_CELLS = step("local-cells", 1, replaceLocalCells, [
  ...TIDY,
  step("local-cells", 1, replaceLocalCells, TIDY),
]);

/** Makes a function simple enough to judge its size. */
export const EARLY_STEPS: readonly Step[] = [
  CLEAN_GRAPH,
  PROMOTE,
  ...TIDY,
  PROMOTE_AGAIN,
  LOCAL_CELLS,
];

/** Before inlining. */
export const FIRST_STEPS: readonly Step[] = [
  step("merge-returns", 1, mergeReturns),
  ...EARLY_STEPS,
  step("tail-recursion", 2, loopTailRecursion, [PARAMETERS]),
  step("lookup-tables", 1, makeLookupTables, [CLEAN_GRAPH]),
];

/** A test that folds leaves its slow path one way in fewer, so tidying goes twice. */
export const AFTER_PRUNING_STEPS: readonly Step[] = [
  CLEAN_GRAPH,
  PARAMETERS,
  ...TIDY,
  THREAD_JUMPS,
  PARAMETERS,
  ...TIDY,
  LOCAL_CELLS,
];

/** After inlining. */
export const ISOLATE_BETS = step("isolate-bets", 1, isolateBets, AFTER_PRUNING_STEPS);

/** In the VM, before a script's function is profiled: each of its tests becomes one branch. */
export const PROFILING_STEPS: readonly Step[] = [
  CLEAN_GRAPH,
  ...TIDY,
  step("thread-jumps", 1, threadJumps, [CLEAN_GRAPH, PARAMETERS, ...TIDY]),
];

/** While a reference is still one value on both sides of a safepoint, and allocation no call. */
export const MANAGED_STEPS: readonly Step[] = [
  step("thread-jumps", 1, threadJumps, [CLEAN_GRAPH, PARAMETERS, ...TIDY, LOCAL_CELLS]),
  ROTATE_LOOPS,
  HOIST,
];

export const AFTER_MANAGED_STEPS: readonly Step[] = [CLEAN_GRAPH];

/** After inlining, and after the back end has lowered calls. */
export const MAIN_STEPS: readonly Step[] = [
  PROMOTE_AGAIN,

  THREAD_JUMPS,
  ROTATE_LOOPS,
  step("unroll-loops", 2, unrollLoops, [...TIDY, PROMOTE_AGAIN]),
  THREAD_JUMPS,
  step("widen-parameters", 1, widenParameters),
  step("divide", 1, expandDivisions),
  HOIST,
  UNSWITCH,
  step("counters", 1, simplifyCounters),
  EXPAND_MEMORY,
  ...TIDY,
  step("loop-idioms", 2, replaceLoopIdioms, [SIMPLIFY, EXPAND_MEMORY, ...TIDY]),
  step("dead-stores", 1, removeDeadStores),
  step("merge-tests", 1, mergeTests),
  step("if-convert", 1, convertBranches),
  step("vectorise", 2, vectoriseLoops, TIDY),
  step("lower-switches", 0, lowerSwitches),
  DEAD_CODE,
  CLEAN_GRAPH,
  step("pack-stores", 2, packStores, [DEAD_CODE]),
  step("merge-stores", 2, mergeStores),
  step("branch-rarely", 2, branchAroundRareArms),
  step("sink", 1, sinkInstructions),
  step("expand-shadows", 0, expandShadows),
  step("merge-tails", 2, mergeTails, [DEAD_CODE, CLEAN_GRAPH]),
  step("tail-calls", 2, markTailCalls),
  step("share-slots", 1, shareSlots),
  step("lay-out", 0, layOutBlocks),
];
