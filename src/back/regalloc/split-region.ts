/**
 * Region splitting: when no register is free for all of a piece, give one to the part where it is
 * free and pays. For a few promising registers, a cut decides at every block boundary whether the
 * value is in that register, weighing the loads saved against the loads and stores at the borders.
 * This one mechanism splits around loops, around calls on cold paths, and around crowded code.
 */

import { type Register, type RegisterMask, registerOf } from "../machine/registers.ts";
import type { Analyses } from "./analyses.ts";
import type { Assignment } from "./assignment.ts";
import { CERTAIN, Cut } from "./cut.ts";
import type { Position } from "./flow-graph.ts";
import { endNode, type Footprint, type Span, startNode } from "./footprint.ts";
import { Role } from "./occurrences.ts";
import { floats, ints, lowestBit, NO_FLOATS, NO_INTS, NONE } from "./scratch.ts";
import type { Piece } from "./webs.ts";

const CANDIDATE_LIMIT = 3;
/** A move between registers, beside a load. */
const MOVE_COST = 0.5;
/** A store, beside a load: nothing waits for it, and it is often needed anyway. */
const STORE_COST = 0.6;

export class RegionSplitter {
  /** How many spans have been examined, so that the caller can cap the effort. */
  work = 0;

  /** By span: the registers free throughout it, and what having one there gains. */
  private free = NO_INTS;
  private gain = NO_FLOATS;
  /** By node: whether the value is in the register, in the latest cut and in the best one. */
  private labels = NO_INTS;
  private bestLabels = NO_INTS;
  /** By hardware number: a rough guess at a register's merit. */
  private readonly promise = new Float64Array(32);
  private readonly cut = new Cut();
  /** No store need cost more than this, since storing at the definitions would do. */
  private storeLimit = 0;
  private loadCost = 1;

  constructor(
    private readonly analyses: Analyses,
    private readonly assignment: Assignment,
    private readonly footprint: Footprint,
  ) {}

  /**
   * Assigns the best region, if any pays, and adds what is left of the piece to `rest`.
   * Returns whether it did.
   */
  split(piece: Piece, rest: Piece[]): boolean {
    const { footprint, assignment } = this;
    const { registerClass } = piece.web;
    footprint.build(piece);
    this.work += footprint.spanCount;
    this.storeLimit = piece.web.storeCost / 2;
    this.loadCost = piece.web.memory < 0 ? 0.5 : 1;
    assignment.gatherHints(piece);
    let candidates = this.survey(piece);
    const links = footprint.sortLinks();
    let best = NONE;
    let bestBenefit = 0;
    for (let tried = 0; tried < CANDIDATE_LIMIT && candidates !== 0; tried++) {
      const number = this.mostPromising(candidates);
      candidates &= ~this.alike(candidates, number);
      const register = registerOf(registerClass, number);
      const isOpen = (assignment.open[registerClass] & (1 << number)) !== 0;
      let benefit = this.solve(register, links);
      if (benefit <= 0) continue;
      benefit += MOVE_COST * assignment.worthOf(register) - (isOpen ? 0 : assignment.saveCost);
      if (benefit <= bestBenefit) continue;
      best = register;
      bestBenefit = benefit;
      const spare = this.bestLabels;
      this.bestLabels = this.labels;
      this.labels = spare;
    }
    return best !== NONE && this.carve(piece, best, rest);
  }

  /** Finds where each register is free, and returns those worth a closer look. */
  private survey(piece: Piece): RegisterMask {
    const { footprint, promise, assignment } = this;
    const { graph, occupancy } = this.analyses;
    const { registerClass } = piece.web;
    const { spanCount } = footprint;
    const open = assignment.open[registerClass];
    const unopened = assignment.allocatable[registerClass] & ~open;
    // Registers that nothing has used are all alike.
    const candidates = open | (piece.cost > assignment.saveCost ? unopened & -unopened : 0);
    this.free = ints(this.free, spanCount);
    this.gain = floats(this.gain, spanCount);
    for (let number = 0; number < 32; number++) promise[number] = 0;
    for (let span = 0; span < spanCount; span++) {
      const from = footprint.from[span];
      const to = footprint.to[span];
      const free = occupancy.freeAmong(registerClass, candidates, from, to);
      this.free[span] = free;
      this.gain[span] = this.gainWithin(span, from, to);
      const loss = this.gain[span] + 0.25 * graph.frequency[footprint.block[span]];
      for (let left = candidates & ~free; left !== 0; left &= left - 1)
        promise[lowestBit(left)] -= loss;
    }
    for (let left = candidates; left !== 0; left &= left - 1) {
      const register = registerOf(registerClass, lowestBit(left));
      promise[lowestBit(left)] += MOVE_COST * assignment.worthOf(register);
    }
    return candidates;
  }

  private mostPromising(candidates: RegisterMask): number {
    let best = lowestBit(candidates);
    for (let left = candidates; left !== 0; left &= left - 1) {
      // On a tie the highest is taken, as the low registers tend to be wanted by fixed operands.
      if (this.promise[lowestBit(left)] >= this.promise[best]) best = lowestBit(left);
    }
    return best;
  }

  private alike(candidates: RegisterMask, number: number): RegisterMask {
    let alike = 0;
    for (let left = candidates; left !== 0; left &= left - 1) {
      if (this.promise[lowestBit(left)] === this.promise[number]) alike |= left & -left;
    }
    return alike;
  }

  /** What being in a register beforehand saves the occurrences between two positions: one load. */
  private gainWithin(span: Span, from: Position, to: Position): number {
    const { footprint } = this;
    const { occurrences, webs, graph } = this.analyses;
    let total = 0;
    for (let i = footprint.memberStart[span]; i < footprint.memberStart[span + 1]; i++) {
      const member = webs.members.items[i];
      const position = occurrences.position[member];
      if (position < from || position >= to) continue;
      if ((occurrences.role[member] & Role.Parameter) === 0) total += occurrences.cost[member];
    }
    return this.loadCost * Math.min(total, graph.frequency[footprint.block[span]]);
  }

  /** Where a register that the value enters a span in must be given up. */
  private headEnd(span: Span, register: Register): Position {
    const { from, to } = this.footprint;
    const taken = this.analyses.occupancy.firstTaken(register, from[span], to[span]);
    return taken === to[span] ? taken : taken & ~1;
  }

  /** From where on a register is free until the end of a span. */
  private tailStart(span: Span, register: Register): Position {
    const { from, to } = this.footprint;
    const taken = this.analyses.occupancy.lastTaken(register, from[span], to[span]);
    return taken < from[span] ? from[span] : (taken | 1) + 1;
  }

  private storeCost(frequency: number): number {
    return STORE_COST * Math.min(frequency, this.storeLimit);
  }

  private setBiases(span: Span, register: Register): void {
    const { footprint } = this;
    const { bias } = this.cut;
    const from = footprint.from[span];
    const to = footprint.to[span];
    const frequency = this.analyses.graph.frequency[footprint.block[span]];
    const definition = footprint.lastDefinition[span];
    let startBias = this.gain[span];
    let endBias = definition === NONE ? 0 : STORE_COST * frequency;
    if ((this.free[span] & (1 << register)) === 0) {
      const headEnd = this.headEnd(span, register);
      const tailStart = this.tailStart(span, register);
      if (headEnd <= from) startBias = -CERTAIN;
      else startBias = this.gainWithin(span, from, headEnd) - this.storeCost(frequency);
      if (tailStart >= to) endBias = -CERTAIN;
      else if (definition === NONE || this.analyses.occurrences.position[definition] < tailStart) {
        endBias = this.gainWithin(span, tailStart, to) - this.loadCost * frequency;
      }
    }
    bias[startNode(span)] = footprint.isLiveIn(span) ? startBias : -CERTAIN;
    bias[endNode(span)] = footprint.isLiveOut(span) ? endBias : -CERTAIN;
  }

  /** A link through a block is void where the register is taken in between. */
  private isUsable(link: number, register: Register): boolean {
    const { linkEdge, linkSource } = this.footprint;
    return linkEdge[link] !== NONE || (this.free[linkSource[link] >> 1] & (1 << register)) !== 0;
  }

  private riseCost(link: number): number {
    const { linkEdge, linkSource, linkFrequency } = this.footprint;
    // Within a block, a use pays for the load anyway.
    const isPaid = linkEdge[link] === NONE ? this.gain[linkSource[link] >> 1] : 0;
    return this.loadCost * linkFrequency[link] - isPaid;
  }

  /** Sets `labels`, and returns what they gain over leaving the piece in memory. */
  private solve(register: Register, links: Int32Array): number {
    const { footprint, cut } = this;
    const { spanCount, linkCount, linkSource, linkTarget, linkFrequency, entrances } = footprint;
    cut.reset(spanCount * 2);
    for (let span = 0; span < spanCount; span++) this.setBiases(span, register);
    for (let i = 0; i < entrances.length; i += 2) {
      const span = entrances.items[i];
      const edge = entrances.items[i + 1];
      const isArgument = footprint.argument(span, edge) !== NONE;
      cut.bias[startNode(span)] +=
        this.analyses.graph.edgeFrequency[edge] * (isArgument ? STORE_COST : -this.loadCost);
    }
    cut.start();
    for (let i = 0; i < linkCount; i++) {
      const link = links[i];
      if (!this.isUsable(link, register)) continue;
      const fallCost = this.storeCost(linkFrequency[link]);
      cut.link(linkSource[link], linkTarget[link], this.riseCost(link), fallCost);
    }
    this.labels = ints(this.labels, spanCount * 2);
    const { labels } = this;
    let benefit = 0;
    for (let node = 0; node < spanCount * 2; node++) {
      labels[node] = cut.isOn(node) ? 1 : 0;
      if (labels[node] === 1) benefit += cut.bias[node];
    }
    for (let link = 0; link < linkCount; link++) {
      const rise = labels[linkTarget[link]] - labels[linkSource[link]];
      if (rise === 0 || !this.isUsable(link, register)) continue;
      benefit -= rise > 0 ? this.riseCost(link) : this.storeCost(linkFrequency[link]);
    }
    return benefit;
  }

  /** Divides the piece as `bestLabels` say. */
  private carve(piece: Piece, register: Register, rest: Piece[]): boolean {
    const { footprint, bestLabels } = this;
    const { liveness, webs } = this.analyses;
    const { ranges } = liveness;
    const regionStart = ranges.length;
    for (let span = 0; span < footprint.spanCount; span++) {
      const startsOn = bestLabels[startNode(span)] === 1;
      const endsOn = bestLabels[endNode(span)] === 1;
      if (startsOn && endsOn && (this.free[span] & (1 << register)) !== 0) {
        liveness.append(regionStart, footprint.from[span], footprint.to[span]);
        continue;
      }
      if (startsOn)
        liveness.append(regionStart, footprint.from[span], this.trimHead(span, register));
      if (endsOn) liveness.append(regionStart, this.trimTail(span, register), footprint.to[span]);
    }
    const regionEnd = ranges.length;
    const inside = webs.addClipped(piece, regionStart, regionEnd, true);
    if (inside === null) return false;
    this.assignment.assign(inside, register);
    const outside = webs.addClipped(piece, regionStart, regionEnd, false);
    if (outside !== null) rest.push(outside);
    return true;
  }

  /** The register is kept no longer than the last occurrence that can have it. */
  private trimHead(span: Span, register: Register): Position {
    const { footprint } = this;
    const { occurrences, webs } = this.analyses;
    const limit = this.headEnd(span, register);
    let end = footprint.from[span] + 2;
    for (let i = footprint.memberStart[span]; i < footprint.memberStart[span + 1]; i++) {
      const member = webs.members.items[i];
      const position = occurrences.position[member];
      if (position < limit && occurrences.cost[member] > 0) end = (position | 1) + 1;
    }
    return Math.min(end, limit);
  }

  /** The register is taken no sooner than the first occurrence that can have it. */
  private trimTail(span: Span, register: Register): Position {
    const { footprint } = this;
    const { occurrences, webs } = this.analyses;
    const limit = this.tailStart(span, register);
    for (let i = footprint.memberStart[span]; i < footprint.memberStart[span + 1]; i++) {
      const position = occurrences.position[webs.members.items[i]];
      if (position >= limit) return Math.max(position & ~1, limit);
    }
    return Math.max(footprint.to[span] - 2, limit);
  }
}
