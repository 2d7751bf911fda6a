/**
 * Region splitting: when no register is free for all of a piece, give one to the part where it
 * pays. For the most promising registers, a cut decides at every block boundary whether the value is
 * in that register, weighing the loads saved against the loads and stores at the borders. The
 * region may take in blocks where the register is *contested*: held, but by a piece that makes
 * little use of it there, and that then loses just that part.
 * This one mechanism splits around loops, around calls on cold paths, and around crowded code.
 */

import {
  maskOf,
  REGISTER_COUNT,
  type Register,
  type RegisterMask,
  registerOf,
} from "../../machine/registers.ts";
import type { Analyses } from "../analysis/analyses.ts";
import type { Position } from "../analysis/flow-graph.ts";
import { Role } from "../analysis/occurrences.ts";
import { type Piece, RECIPE_COST } from "../analysis/webs.ts";
import { floats, ints, lowestBit, NO_FLOATS, NO_INTS, NONE } from "../scratch.ts";
import type { Assignment } from "./assignment.ts";
import { CERTAIN, Cut, VOID } from "./cut.ts";
import { endNode, type Footprint, type Span, startNode } from "./footprint.ts";

/** No other register is tried once one gains this share of what any could. */
const GOOD_ENOUGH = 0.5;
/** Registers are ranked only by blocks that run at least this often beside the hottest use. */
const SURVEYED_SHARE = 0.1;

// Costs, beside that of a load.
const MOVE_COST = 0.5;
/** Nothing waits for a store, and it is often needed anyway. */
const STORE_COST = 0.6;
/** A register is contested where its holder would lose less than this. */
const CONTEST_LIMIT = 1.1;
/** What disturbs a holder even where it has no occurrence. */
const CONTEST_COST = 0.02;

enum Access {
  Free,
  Contested,
  Blocked,
}

export class RegionSplitter {
  /** How many spans have been examined, so that the caller can cap the effort. */
  work = 0;

  /** By span: what having a register on entry gains. */
  private gain = NO_FLOATS;
  /** By span: how often control leaves it for somewhere the piece is not. */
  private leaving = NO_FLOATS;
  /** By span, for the register last examined. */
  private access = NO_INTS;
  /** The same, and the cut's labels, for the best register so far. */
  private bestAccess = NO_INTS;
  private bestLabels = NO_INTS;
  /** By hardware number: a rough guess at a register's merit. */
  private readonly promise = new Float64Array(32);
  private readonly cut: Cut;

  constructor(
    private readonly analyses: Analyses,
    private readonly assignment: Assignment,
    private readonly footprint: Footprint,
  ) {
    this.cut = new Cut(footprint);
  }

  /** Assigns the best region, if any pays, and adds the pieces left without a register to `rest`. */
  split(piece: Piece, rest: Piece[]): boolean {
    const { footprint, assignment, cut } = this;
    const { registerClass } = piece.web;
    const open = assignment.open[registerClass];
    const calleeSaved = assignment.calleeSaved[registerClass];
    const unopened = assignment.allocatable[registerClass] & ~open;
    // Registers that nothing has used are all alike.
    let candidates = open | (piece.cost > assignment.saveCost ? unopened & -unopened : 0);
    footprint.build(piece);
    this.work += footprint.spanCount;
    assignment.gatherHints(piece);
    const ceiling = this.measureSpans(piece);
    this.survey(piece, candidates);
    const order = footprint.sortLinks();
    let best = NONE;
    let bestBenefit = 0;
    while (candidates !== 0) {
      const register = registerOf(registerClass, this.mostPromising(candidates));
      // Calls decide most, so one callee-saved and one caller-saved register are tried.
      const isSaved = (calleeSaved & maskOf(register)) !== 0;
      candidates &= isSaved ? ~calleeSaved : calleeSaved;
      cut.reset();
      this.setBiases(piece, register);
      this.setLinkCosts(piece);
      let benefit = cut.solve(order, 0);
      if (benefit <= 0) continue;
      benefit += MOVE_COST * assignment.worthOf(register);
      if ((open & maskOf(register)) === 0) benefit -= assignment.saveCost;
      if (benefit <= bestBenefit) continue;
      best = register;
      bestBenefit = benefit;
      this.keepAsBest();
      if (benefit >= GOOD_ENOUGH * ceiling) break;
    }
    return best !== NONE && this.carve(piece, best, rest);
  }

  private keepAsBest(): void {
    const { bestAccess, bestLabels } = this;
    this.bestAccess = this.access;
    this.bestLabels = this.cut.labels;
    this.access = bestAccess;
    this.cut.labels = bestLabels;
  }

  /** Returns roughly what a register that was free everywhere would gain. */
  private measureSpans(piece: Piece): number {
    const { spanCount, block, memberStart, from, to, linkEdge, linkSource, linkCount } =
      this.footprint;
    const { frequency, edgeFrequency } = this.analyses.graph;
    this.gain = floats(this.gain, spanCount);
    this.leaving = floats(this.leaving, spanCount);
    const { gain, leaving } = this;
    let total = 0;
    for (let span = 0; span < spanCount; span++) {
      const isUsed = memberStart[span] < memberStart[span + 1];
      gain[span] = isUsed ? this.gainWithin(piece, span, from[span], to[span]) : 0;
      leaving[span] = frequency[block[span]];
      total += gain[span];
    }
    for (let link = 0; link < linkCount; link++) {
      if (linkEdge[link] !== NONE) leaving[linkSource[link] >> 1] -= edgeFrequency[linkEdge[link]];
    }
    return total;
  }

  private survey(piece: Piece, candidates: RegisterMask): void {
    const { promise, assignment, gain } = this;
    const { spanCount, from, to, block } = this.footprint;
    const { graph, occupancy, occurrences } = this.analyses;
    const { registerClass } = piece.web;
    const first = registerOf(registerClass, 0);
    const usage = assignment.usage();
    for (let left = candidates; left !== 0; left &= left - 1) {
      promise[lowestBit(left)] = MOVE_COST * assignment.worthOf(first + lowestBit(left));
    }
    let hottest = 0;
    for (let span = 0; span < spanCount; span++) hottest = Math.max(hottest, gain[span]);
    for (let span = 0; span < spanCount; span++) {
      const frequency = graph.frequency[block[span]];
      if (frequency < SURVEYED_SHARE * hottest) continue;
      const loss = gain[span] + 0.25 * frequency;
      const reserved = occurrences.reservedIn[block[span] * 2 + registerClass];
      const passesThrough = this.footprint.isLiveIn(span) && this.footprint.isLiveOut(span);
      const free = occupancy.freeAmong(
        registerClass,
        passesThrough ? candidates & ~reserved : candidates,
        from[span],
        to[span],
      );
      const row = block[span] * REGISTER_COUNT + first;
      for (let left = candidates & ~free; left !== 0; left &= left - 1) {
        const number = lowestBit(left);
        const contest = usage[row + number] + 2 * CONTEST_COST * frequency;
        promise[number] -= (reserved & (1 << number)) !== 0 || loss < contest ? loss : contest;
      }
    }
  }

  private mostPromising(candidates: RegisterMask): number {
    let best = lowestBit(candidates);
    for (let left = candidates; left !== 0; left &= left - 1) {
      // On a tie the highest is taken, as the low registers tend to be wanted by fixed operands.
      if (this.promise[lowestBit(left)] >= this.promise[best]) best = lowestBit(left);
    }
    return best;
  }

  /** What being in a register beforehand saves the occurrences between two positions: one load. */
  private gainWithin(piece: Piece, span: Span, from: Position, to: Position): number {
    const { memberStart, block } = this.footprint;
    const { occurrences, webs, graph } = this.analyses;
    let total = 0;
    for (let i = memberStart[span]; i < memberStart[span + 1]; i++) {
      const member = webs.members.items[i];
      const position = occurrences.position[member];
      if (position < from || position >= to) continue;
      if ((occurrences.role[member] & Role.Parameter) === 0) total += occurrences.cost[member];
    }
    return (piece.web.memory < 0 ? RECIPE_COST : 1) * Math.min(total, graph.frequency[block[span]]);
  }

  private setBiases(piece: Piece, register: Register): void {
    const { footprint, gain } = this;
    const { spanCount, from, to, block, lastDefinition, memberStart, entrances } = footprint;
    const { graph, occupancy, occurrences } = this.analyses;
    const { bias } = this.cut;
    const usage = this.assignment.usage();
    const loadCost = piece.web.memory < 0 ? RECIPE_COST : 1;
    const storeLimit = piece.web.storeCost / 2;
    this.access = ints(this.access, spanCount);
    for (let span = 0; span < spanCount; span++) {
      const frequency = graph.frequency[block[span]];
      const definition = lastDefinition[span];
      const isLiveIn = footprint.isLiveIn(span);
      const isLiveOut = footprint.isLiveOut(span);
      const held = usage[block[span] * REGISTER_COUNT + register];
      let startBias = gain[span];
      let endBias = definition === NONE ? 0 : STORE_COST * frequency;
      if (!occupancy.findTaken(register, from[span], to[span])) {
        this.access[span] = Access.Free;
      } else if (!occupancy.isTakenByReservation && held < CONTEST_LIMIT * frequency) {
        // The holder loses its occurrences here, and is loaded again wherever the piece ends.
        const loss = held + CONTEST_COST * frequency;
        const passesThrough = isLiveIn && isLiveOut && definition === NONE;
        startBias -= passesThrough ? loss / 2 : loss + frequency / 2;
        endBias -= (passesThrough ? loss / 2 : loss) + Math.max(0, this.leaving[span]);
        this.access[span] = Access.Contested;
      } else {
        const headEnd = occupancy.firstTaken & ~1;
        const tailStart = (occupancy.lastTaken | 1) + 1;
        const isUsed = memberStart[span] < memberStart[span + 1];
        startBias = isUsed ? this.gainWithin(piece, span, from[span], headEnd) : 0;
        startBias -= headEnd > from[span] ? STORE_COST * Math.min(frequency, storeLimit) : CERTAIN;
        if (definition === NONE || occurrences.position[definition] < tailStart) {
          endBias =
            (isUsed ? this.gainWithin(piece, span, tailStart, to[span]) : 0) - loadCost * frequency;
        }
        if (tailStart >= to[span]) endBias = -CERTAIN;
        this.access[span] = Access.Blocked;
      }
      bias[startNode(span)] = isLiveIn ? startBias : -CERTAIN;
      bias[endNode(span)] = isLiveOut ? endBias : -CERTAIN;
    }
    for (let i = 0; i < entrances.length; i += 2) {
      const span = entrances.items[i];
      const edge = entrances.items[i + 1];
      const isArgument = footprint.argument(span, edge) !== NONE;
      bias[startNode(span)] += graph.edgeFrequency[edge] * (isArgument ? STORE_COST : -loadCost);
    }
  }

  private setLinkCosts(piece: Piece): void {
    const { linkCount, linkSource, linkTarget, linkEdge, linkFrequency } = this.footprint;
    const { access, gain } = this;
    const { riseCost, fallCost } = this.cut;
    const loadCost = piece.web.memory < 0 ? RECIPE_COST : 1;
    // No store need cost much more than storing at the definitions.
    const storeLimit = piece.web.storeCost / 2;
    for (let link = 0; link < linkCount; link++) {
      const source = linkSource[link] >> 1;
      const frequency = linkFrequency[link];
      let rise = loadCost * frequency;
      let fall = STORE_COST * Math.min(frequency, storeLimit);
      // The holder of a contested register is stored as the piece takes it, and loaded after.
      if (access[linkTarget[link] >> 1] === Access.Contested) rise += (STORE_COST / 2) * frequency;
      if (access[source] === Access.Contested) fall += frequency;
      // Within a block, a use pays for the load anyway.
      if (linkEdge[link] === NONE)
        rise = access[source] === Access.Blocked ? VOID : rise - gain[source];
      riseCost[link] = rise;
      fallCost[link] = fall;
    }
  }

  /** Divides the piece as `bestLabels` say. */
  private carve(piece: Piece, register: Register, rest: Piece[]): boolean {
    const { bestLabels } = this;
    const { spanCount, from, to } = this.footprint;
    const { liveness, webs, occupancy } = this.analyses;
    const regionStart = liveness.ranges.length;
    for (let span = 0; span < spanCount; span++) {
      const startsOn = bestLabels[startNode(span)] === 1;
      const endsOn = bestLabels[endNode(span)] === 1;
      if (!startsOn && !endsOn) continue;
      const isBlocked = this.bestAccess[span] === Access.Blocked;
      if (startsOn && endsOn && !isBlocked) {
        liveness.append(regionStart, from[span], to[span]);
        continue;
      }
      if (isBlocked) occupancy.findTaken(register, from[span], to[span]);
      const headEnd = isBlocked ? occupancy.firstTaken & ~1 : to[span];
      const tailStart = isBlocked ? (occupancy.lastTaken | 1) + 1 : from[span];
      if (startsOn) liveness.append(regionStart, from[span], this.trimHead(span, headEnd));
      if (endsOn) liveness.append(regionStart, this.trimTail(span, tailStart), to[span]);
    }
    const regionEnd = liveness.ranges.length;
    const inside = webs.addClipped(piece, regionStart, regionEnd, true);
    if (inside === null) return false;
    const outside = webs.addClipped(piece, regionStart, regionEnd, false);
    if (outside !== null) rest.push(outside);
    this.work += this.assignment.displaceFor(inside, register, rest);
    return true;
  }

  /** The register is kept no longer than the last occurrence before `limit`. */
  private trimHead(span: Span, limit: Position): Position {
    const { from, memberStart } = this.footprint;
    const { occurrences, webs } = this.analyses;
    let end = from[span] + 2;
    for (let i = memberStart[span]; i < memberStart[span + 1]; i++) {
      const member = webs.members.items[i];
      const position = occurrences.position[member];
      if (position < limit && occurrences.cost[member] > 0) end = (position | 1) + 1;
    }
    return Math.min(end, limit);
  }

  /** The register is taken no sooner than the first occurrence from `limit` on. */
  private trimTail(span: Span, limit: Position): Position {
    const { to, memberStart } = this.footprint;
    const { occurrences, webs } = this.analyses;
    for (let i = memberStart[span]; i < memberStart[span + 1]; i++) {
      const position = occurrences.position[webs.members.items[i]];
      if (position >= limit) return Math.max(position & ~1, limit);
    }
    return Math.max(to[span] - 2, limit);
  }
}
