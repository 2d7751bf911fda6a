/** Makes the IR of one optimised version: bets, inlining, its entrance, and then its exits. */
import type { Func } from "../../ir/function.ts";
import { type Block, NO_VALUE } from "../../ir/ids.ts";
import type { Global } from "../../ir/module.ts";
import type { FunctionContext } from "../../opt/context.ts";
import { sinkCells } from "../../opt/managed/sink-cells.ts";
import { runSteps } from "../../opt/optimize.ts";
import { AFTER_PRUNING_STEPS, EARLY_STEPS } from "../../opt/passes.ts";
import { removeRedundantParameters } from "../../opt/redundant-parameters.ts";
import { type Exit, exitIn, expandExits, type Guard } from "./exits.ts";
import type { RandomFailures } from "./failures.ts";
import type { Hooks } from "./hooks.ts";
import { inlineHotCalls } from "./inline.ts";
import type { Counts } from "./profile.ts";
import type { Routine, Version } from "./routine.ts";
import { Speculation } from "./speculate.ts";
import { type Entrance, enterAt } from "./transfer.ts";

/** How much inlining may add to one version, in rough machine instructions. */
const ROOM = 1000;
const MANAGED_ROOM = 2000;
/** Each round frees the cells that those of the one before held. */
const SINKING_ROUNDS = 3;

/** What all of a machine's optimised code shares. */
export interface Surroundings {
  readonly hooks: Hooks;
  /** By number. */
  readonly guards: Guard[];
  readonly failures: RandomFailures | null;
  routineAt(slot: number): Routine | undefined;
  routineOf(global: Global): Routine | undefined;
}

export class Compilation {
  readonly exits: Exit[] = [];
  readonly inlined: Routine[] = [];
  readonly failures: RandomFailures | null;
  room: number;
  /** The part of the room that is only for small callees. */
  readonly reserve: number;
  guardCount = 0;
  private readonly counts = new Map<Routine, Counts>();

  /** A bet needs `evidence` runs of its place; with infinity, there are none. */
  constructor(
    private readonly surroundings: Surroundings,
    readonly version: Version,
    readonly evidence: number,
  ) {
    this.failures = surroundings.failures;
    this.room = version.routine.target.unit.module.isManaged ? MANAGED_ROOM : ROOM;
    this.reserve = this.room / 2;
  }

  build(entrance: Entrance | undefined): Func {
    const { version } = this;
    const root = new Speculation(this, version.routine, version.start);
    const { context, pruning, counts } = root;
    version.size = root.size;
    root.placeBets();
    const hottest = pruning.blocks.reduce(
      (most, block) => Math.max(most, counts.ofBlock[block]),
      1,
    );
    inlineHotCalls(this, root, 1 / hottest, []);
    if (entrance !== undefined) enterAt(context, entrance, true);
    if (context.module.isManaged) removeAllocations(context);
    else removeRedundantParameters(context);
    expandExits(context, this.surroundings.hooks);
    return context.fn;
  }

  routineAt(slot: number): Routine | undefined {
    return this.surroundings.routineAt(slot);
  }

  routineOf(global: Global): Routine | undefined {
    return this.surroundings.routineOf(global);
  }

  countsOf(routine: Routine): Counts {
    const counts = this.counts.get(routine) ?? routine.profile.counts();
    this.counts.set(routine, counts);
    return counts;
  }

  /** The least that pruning can leave of it. */
  sizeThatRan(routine: Routine): number {
    const { ofBlock } = this.countsOf(routine);
    const { blocks, sizes } = routine.template;
    return blocks.reduce((size, block) => (ofBlock[block] > 0 ? size + sizes[block] : size), 0);
  }

  /** Makes room for a callee that is to be inlined. */
  include({ routine, size }: Speculation): void {
    this.room -= size;
    this.version.size += size;
    this.inlined.push(routine);
    routine.dependants.add(this.version);
  }

  addExit(exit: Exit): number {
    return this.exits.push(exit) - 1;
  }

  addGuard(guard: Guard): number {
    this.guardCount++;
    return this.surroundings.guards.push(guard) - 1;
  }
}

/** Simplifies a script's code, and then makes the cells that only exits need in those exits. */
function removeAllocations(context: FunctionContext): void {
  const isExit = (block: Block): boolean => exitIn(context.fn, block) !== NO_VALUE;
  runSteps(context, AFTER_PRUNING_STEPS);
  for (let round = 0; round < SINKING_ROUNDS && sinkCells(context, isExit); round++) {
    runSteps(context, EARLY_STEPS);
  }
}
