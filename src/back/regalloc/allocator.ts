/** The register allocator, as a list of its stages. docs/internals/register-allocation.md has the design. */

import { Allocation } from "../machine/allocation.ts";
import type { MachineFunction, VirtualRegister } from "../machine/function.ts";
import { RegisterClass, type RegisterFile } from "../machine/registers.ts";
import { Analyses } from "./analysis/analyses.ts";
import { Assignment } from "./assign/assignment.ts";
import { Footprint } from "./assign/footprint.ts";
import { Greedy } from "./assign/greedy.ts";
import { ActualFrameNeeds } from "./rewrite/frame-needs.ts";
import { Layout } from "./rewrite/layout.ts";
import { Moves } from "./rewrite/moves.ts";
import { ParallelMove } from "./rewrite/parallel-move.ts";
import { Rewriter } from "./rewrite/rewrite.ts";
import { ShrinkWrapper } from "./rewrite/shrink-wrap.ts";
import { SpillSlots } from "./rewrite/spill-slots.ts";
import { Stitcher } from "./rewrite/stitch.ts";
import { NONE } from "./scratch.ts";
import { visitWhereabouts, type WhereaboutsVisitor } from "./whereabouts.ts";

/** Prologues move off the entry only if this share of calls then skips them. */
const SHRINK_WRAP_SHARE = 0.02;
/** For size they stay, since each one that moves may need an epilogue of its own. */
const NEVER = Number.POSITIVE_INFINITY;

/** Keep one for many functions: it holds all the working storage. */
export class RegisterAllocator {
  private readonly draft = new Allocation();
  private readonly result = new Allocation();
  private readonly analyses = new Analyses();
  private readonly assignment = new Assignment(this.analyses);
  private readonly footprint = new Footprint(this.analyses);
  private readonly greedy = new Greedy(this.analyses, this.assignment, this.footprint);
  private readonly slots = new SpillSlots(this.analyses.liveness.ranges);
  private readonly moves = new Moves();
  private readonly stitcher = new Stitcher(this.analyses, this.footprint, this.slots, this.moves);
  private readonly parallelMove = new ParallelMove(
    this.analyses,
    this.assignment,
    this.slots,
    this.draft,
  );
  private readonly rewriter = new Rewriter(
    this.analyses,
    this.moves,
    this.parallelMove,
    this.draft,
  );
  private readonly frameNeeds = new ActualFrameNeeds(this.analyses.graph, this.draft, this.result);
  private readonly shrinkWrapper = new ShrinkWrapper(this.analyses.graph);
  private readonly layout = new Layout(
    this.analyses.graph,
    this.draft,
    this.rewriter.splitEdges,
    this.shrinkWrapper,
    this.frameNeeds,
  );

  /** Of the function that was allocated last. */
  visitWhereabouts(register: VirtualRegister, visit: WhereaboutsVisitor): void {
    visitWhereabouts(this.analyses, register, visit);
  }

  /** The result is valid until the next call. */
  allocate(fn: MachineFunction, file: RegisterFile, isForSize = false): Allocation {
    const { analyses, assignment, result, slots } = this;
    analyses.build(fn);
    assignment.reset(file);
    this.greedy.run(fn);
    result.savedRegisters[RegisterClass.Integer] = assignment.settleSavedRegisters(
      RegisterClass.Integer,
    );
    result.savedRegisters[RegisterClass.Float] = assignment.settleSavedRegisters(
      RegisterClass.Float,
    );

    slots.reset(!fn.returnsTwice);
    this.moves.reset(analyses.graph.positionCount, fn.edgeCount);
    this.stitcher.run();
    this.parallelMove.reset();
    this.rewriter.run(fn, result.operandLocations.reset(fn.operandCount, NONE));
    result.spillBytes = slots.bytes;
    result.spillAlignment = slots.alignment;

    this.shrinkWrapper.run(fn, this.frameNeeds, isForSize ? NEVER : SHRINK_WRAP_SHARE);
    this.layout.run(fn, result);
    return result;
  }
}
