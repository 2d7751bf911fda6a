/**
 * The allocator's main loop. First every web is offered a register whole: a free one, or one taken
 * from lighter pieces. Those that get none wait until the rest are placed, so that they can see
 * the holes that are left. Then, heaviest first, they are split by region or else spilled.
 */

import { QuernError } from "../../../source/error.ts";
import type { MachineFunction } from "../../machine/function.ts";
import { classOf, maskOf, RegisterClass, type RegisterMask } from "../../machine/registers.ts";
import type { Analyses } from "../analysis/analyses.ts";
import type { Piece } from "../analysis/webs.ts";
import { ExpectedFrameNeeds } from "../rewrite/frame-needs.ts";
import { ShrinkWrapper } from "../rewrite/shrink-wrap.ts";
import { FrequencyOrder, floats, NO_FLOATS, NONE } from "../scratch.ts";
import type { Assignment } from "./assignment.ts";
import type { Footprint } from "./footprint.ts";
import { PieceQueue } from "./piece-queue.ts";
import { Spiller, UNSPILLABLE } from "./spill.ts";
import { RegionSplitter } from "./split-region.ts";

/** Region splitting stops once it has examined this many spans per position in the function. */
const SPLIT_EFFORT = 12;
/** A piece is worth splitting only if it costs this much for each end of a range. */
const SPLIT_WORTH = 0.005;
/** Long pieces stop evicting once their extents add up to this many times the function's. */
const EVICTION_EFFORT = 400;
const SHORT_EXTENT = 1024;
const GENERATION_LIMIT = 12;
/** Saving and restoring a register on entry and exit, beside one load. */
const SAVE_COST = 1.5;
/** Webs are split for the sake of frameless paths only if this share of calls takes them. */
const FRAMELESS_SHARE = 0.1;

export class Greedy {
  private readonly splitter: RegionSplitter;
  private readonly spiller: Spiller;
  private readonly shrinkWrapper: ShrinkWrapper;
  private readonly frameNeeds: ExpectedFrameNeeds;
  private readonly waiting = new PieceQueue();
  private readonly order = new FrequencyOrder();
  private readonly long: Piece[] = [];
  private readonly short: Piece[] = [];
  private evictionBudget = 0;
  private priorities = NO_FLOATS;
  /** The frameless blocks, as a list in `Liveness.ranges`. */
  private framelessStart = 0;
  private framelessEnd = 0;

  constructor(
    private readonly analyses: Analyses,
    private readonly assignment: Assignment,
    footprint: Footprint,
  ) {
    this.splitter = new RegionSplitter(analyses, assignment, footprint);
    this.shrinkWrapper = new ShrinkWrapper(analyses.graph);
    this.frameNeeds = new ExpectedFrameNeeds(analyses);
    this.spiller = new Spiller(analyses, assignment);
  }

  run(fn: MachineFunction): void {
    this.waiting.clear();
    this.splitter.work = 0;
    this.evictionBudget = EVICTION_EFFORT * this.analyses.graph.positionCount;
    this.spiller.reset();
    this.findFramelessBlocks(fn);
    this.placeWholeWebs(fn);
    for (let piece = this.waiting.take(); piece !== undefined; piece = this.waiting.take()) {
      this.divide(piece);
      this.placeEvicted(fn);
    }
    for (const piece of this.analyses.webs.pieces) {
      if (piece.register !== NONE) this.assignment.followBetterHint(piece, this.preferred(piece));
    }
  }

  /**
   * Short pieces that want a particular register go first. Long ones follow, being the hardest to
   * fit. The other short ones then fill in, in program order, which colours intervals best.
   */
  private placeWholeWebs(fn: MachineFunction): void {
    const { webs } = this.analyses;
    const { long, short } = this;
    long.length = 0;
    short.length = 0;
    this.priorities = floats(this.priorities, webs.all.length);
    for (const { whole } of webs.all) {
      if (!webs.isWithinBlock(whole) || this.callsCrossed(whole) > 0) {
        const piece = this.withoutFramelessPart(fn, whole);
        this.priorities[long.length] = piece.cost + Number.EPSILON;
        long.push(piece);
      } else if (whole.hasFixedOperand) {
        this.place(fn, whole);
      } else {
        short.push(whole);
      }
    }
    const order = this.order.sort(this.priorities, long.length);
    const { wanted } = this.assignment;
    for (let i = 0; i < long.length; i++) {
      const { hint } = long[i].web;
      if (hint !== NONE) wanted[classOf(hint)] |= maskOf(hint);
    }
    for (let i = 0; i < long.length; i++) this.place(fn, long[order[i]]);
    wanted[RegisterClass.Integer] = 0;
    wanted[RegisterClass.Float] = 0;
    for (const piece of short) this.place(fn, piece);
  }

  private findFramelessBlocks(fn: MachineFunction): void {
    const { graph, liveness } = this.analyses;
    const { shrinkWrapper } = this;
    shrinkWrapper.run(fn, this.frameNeeds, FRAMELESS_SHARE);
    const share = shrinkWrapper.framelessShare < 1 ? shrinkWrapper.framelessShare : 0;
    this.assignment.saveCost = SAVE_COST * (1 - share);
    this.framelessStart = liveness.ranges.length;
    for (let block = 0; share > 0 && block < graph.blockCount; block++) {
      if (!shrinkWrapper.isFrameless(block)) continue;
      liveness.append(this.framelessStart, graph.label(block), graph.label(block + 1));
    }
    this.framelessEnd = liveness.ranges.length;
  }

  /** A web that survives calls stays out of callee-saved registers until there is a frame. */
  private withoutFramelessPart(fn: MachineFunction, whole: Piece): Piece {
    const { framelessStart, framelessEnd } = this;
    if (framelessStart === framelessEnd || this.callsCrossed(whole) === 0) return whole;
    const { webs } = this.analyses;
    const frameless = webs.addClipped(whole, framelessStart, framelessEnd, true);
    const framed = frameless && webs.addClipped(whole, framelessStart, framelessEnd, false);
    if (frameless === null || framed === null) return whole;
    this.place(fn, frameless);
    return framed;
  }

  /** The open registers, less the callee-saved ones if the piece starts where no frame is wanted. */
  private preferred(piece: Piece): RegisterMask {
    const { graph, liveness } = this.analyses;
    const { open, calleeSaved } = this.assignment;
    const { registerClass } = piece.web;
    const isFrameless =
      this.framelessStart < this.framelessEnd &&
      this.shrinkWrapper.isFrameless(graph.blockAt(liveness.ranges.items[piece.rangeStart]));
    return isFrameless ? open[registerClass] & ~calleeSaved[registerClass] : open[registerClass];
  }

  private place(fn: MachineFunction, piece: Piece): void {
    this.assignment.evicted.push(piece);
    this.placeEvicted(fn);
  }

  private placeEvicted(fn: MachineFunction): void {
    const { evicted } = this.assignment;
    for (let piece = evicted.pop(); piece !== undefined; piece = evicted.pop()) {
      if (this.tryWhole(piece)) continue;
      if (piece.weight >= UNSPILLABLE) throw this.outOfRegisters(fn, piece);
      this.waiting.add(piece);
    }
  }

  private tryWhole(piece: Piece): boolean {
    const { assignment } = this;
    const isUrgent = piece.weight >= UNSPILLABLE;
    if (!isUrgent && this.isLoneRead(piece)) return false;
    if (this.tryOpenRegister(piece)) return true;
    const { registerClass } = piece.web;
    const unopened = assignment.allocatable[registerClass] & ~assignment.open[registerClass];
    const register = unopened === 0 ? NONE : assignment.findFree(piece, unopened);
    if (register === NONE) return (isUrgent || this.mayEvict(piece)) && assignment.evictFor(piece);
    if (!isUrgent && !this.isWorthSaving(piece)) return false;
    assignment.assign(piece, register);
    return true;
  }

  /** Trying costs time in proportion to a piece's extent, so long pieces draw on a budget. */
  private mayEvict(piece: Piece): boolean {
    const ranges = this.analyses.liveness.ranges.items;
    const extent = ranges[piece.rangeEnd - 1] - ranges[piece.rangeStart];
    if (extent < SHORT_EXTENT) return true;
    this.evictionBudget -= extent;
    return this.evictionBudget > 0;
  }

  private tryOpenRegister(piece: Piece): boolean {
    const { assignment } = this;
    const preferred = this.preferred(piece);
    const others = assignment.open[piece.web.registerClass] & ~preferred;
    let register = assignment.findFree(piece, preferred);
    if (register === NONE && others !== 0) register = assignment.findFree(piece, others);
    if (register !== NONE) assignment.assign(piece, register);
    return register !== NONE;
  }

  /** A stack argument that is read once is best read from where it is. */
  private isLoneRead(piece: Piece): boolean {
    const { web } = piece;
    return (
      web.isBacked &&
      web.memory > 0 &&
      piece.memberEnd - piece.memberStart === 1 &&
      this.analyses.webs.isWithinBlock(piece)
    );
  }

  /** Whether a new callee-saved register beats both memory and stepping aside for rare calls. */
  private isWorthSaving(piece: Piece): boolean {
    const { saveCost } = this.assignment;
    if (piece.cost <= saveCost) return false;
    const calls = this.callsCrossed(piece);
    return calls === 0 || calls * 4 > saveCost || this.analyses.webs.isWithinBlock(piece);
  }

  private callsCrossed(piece: Piece): number {
    const { webs, occurrences } = this.analyses;
    return webs.totalOver(piece, occurrences.callsBefore);
  }

  /** New pieces go through `evicted`, like any that are looking for a register. */
  private divide(piece: Piece): void {
    const { webs, graph } = this.analyses;
    const { evicted } = this.assignment;
    if (!this.isLoneRead(piece) && this.tryOpenRegister(piece)) return;
    const maySplit =
      piece.cost > SPLIT_WORTH * (piece.rangeEnd - piece.rangeStart) &&
      piece.generation < GENERATION_LIMIT &&
      this.splitter.work < SPLIT_EFFORT * graph.positionCount &&
      !webs.isWithinBlock(piece);
    if (!maySplit || !this.splitter.split(piece, evicted)) this.spiller.spill(piece, evicted);
  }

  private outOfRegisters(fn: MachineFunction, piece: Piece): QuernError {
    const { graph, liveness } = this.analyses;
    const instruction = graph.instructionAt(liveness.ranges.items[piece.rangeStart]);
    return new QuernError(
      "inline assembly needs more registers than are available",
      fn.position(instruction),
    );
  }
}
