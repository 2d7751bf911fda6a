/** The pass table: every function pass, and the order in which each stage runs them. */
import { cleanGraph } from "./clean-graph.ts";
import type { FunctionContext } from "./context.ts";
import { removeDeadCode } from "./dead-code.ts";
import { expandMemory } from "./late/expand-memory.ts";
import { layOutBlocks } from "./late/lay-out.ts";
import { lowerSwitches } from "./late/lower-switches.ts";
import { shareSlots } from "./late/share-slots.ts";
import { promoteSlots } from "./promote.ts";
import { removeRedundantParameters } from "./redundant-parameters.ts";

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

/** Before inlining, and after it for what may be inlined in turn. */
export const EARLY_STEPS: readonly Step[] = [
  step("promote", 1, promoteSlots),
  PARAMETERS,
  DEAD_CODE,
  CLEAN_GRAPH,
];

/** After the back end has lowered calls. */
export const MAIN_STEPS: readonly Step[] = [
  ...EARLY_STEPS,
  step("expand-memory", 0, expandMemory),
  step("lower-switches", 0, lowerSwitches),
  step("share-slots", 1, shareSlots),
  step("lay-out", 0, layOutBlocks),
];
