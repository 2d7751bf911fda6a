/**
 * The last resort for a piece: it lives in memory, but for short stretches within blocks.
 * Neighbouring occurrences share a register where one is free between them. A lone occurrence
 * becomes a memory operand if it can, and otherwise a piece so small and heavy that it evicts.
 */

import type { Analyses } from "../analysis/analyses.ts";
import type { Position } from "../analysis/flow-graph.ts";
import { Role } from "../analysis/occurrences.ts";
import type { Piece } from "../analysis/webs.ts";
import { filled, NO_INTS } from "../scratch.ts";
import type { Assignment } from "./assignment.ts";

/** The weight, per position, of a piece that cannot be made smaller. */
export const UNSPILLABLE = 1e30;

export class Spiller {
  /** By half position: 1 once the instruction has its one memory operand. */
  private hasMemoryOperand = NO_INTS;

  /** Set by `readGroup`: about the occurrences of a piece at one instruction. */
  private groupEnd: Position = 0;
  /** The end of those that cannot be just anywhere. */
  private groupOperandEnd: Position = 0;
  private groupRoles = 0;
  private groupFoldables = 0;
  private groupCost = 0;

  constructor(
    private readonly analyses: Analyses,
    private readonly assignment: Assignment,
  ) {}

  reset(): void {
    this.hasMemoryOperand = filled(
      this.hasMemoryOperand,
      this.analyses.graph.positionCount >> 1,
      0,
    );
  }

  /** Adds the pieces that must have a register, but have none yet, to `urgent`. */
  spill(piece: Piece, urgent: Piece[]): void {
    const { occurrences, webs, liveness } = this.analyses;
    const { ranges } = liveness;
    let range = piece.rangeStart;
    for (let first = piece.memberStart; first < piece.memberEnd; ) {
      const position = occurrences.position[webs.members.items[first]];
      while (ranges.items[range + 1] <= position) range += 2;
      const from = Math.max(position & ~1, ranges.items[range]);
      const shared = this.shareRegister(piece, first, from, ranges.items[range + 1]);
      if (shared > first) {
        first = shared;
        continue;
      }
      const next = this.readGroup(piece, first);
      if (!this.tryMemory(position)) {
        const tiny = this.addPiece(piece, first, from, this.groupOperandEnd);
        tiny.weight = UNSPILLABLE * (this.groupOperandEnd - from);
        urgent.push(tiny);
      }
      first = next;
    }
  }

  /** Returns the index of the first member at a later instruction. */
  private readGroup(piece: Piece, first: number): number {
    const { occurrences, webs } = this.analyses;
    const members = webs.members.items;
    const half = occurrences.position[members[first]] >> 1;
    this.groupEnd = 0;
    this.groupOperandEnd = 0;
    this.groupRoles = 0;
    this.groupFoldables = 0;
    this.groupCost = 0;
    let next = first;
    for (; next < piece.memberEnd && occurrences.position[members[next]] >> 1 === half; next++) {
      const member = members[next];
      this.groupEnd = Math.max(this.groupEnd, occurrences.end(member));
      this.groupRoles |= occurrences.role[member];
      this.groupCost += occurrences.cost[member];
      if ((occurrences.role[member] & Role.Foldable) !== 0) this.groupFoldables++;
      if ((occurrences.role[member] & (Role.Foldable | Role.NeedsRegister)) !== 0) {
        this.groupOperandEnd = Math.max(this.groupOperandEnd, occurrences.end(member));
      }
    }
    return next;
  }

  private tryMemory(position: Position): boolean {
    if ((this.groupRoles & Role.NeedsRegister) !== 0) return false;
    if (this.groupFoldables + this.hasMemoryOperand[position >> 1] > 1) return false;
    this.hasMemoryOperand[position >> 1] += this.groupFoldables;
    return true;
  }

  /**
   * Gives one free register to as many instructions as possible from member `first` on, if that
   * is at least two. Returns the index of the first member left out.
   */
  private shareRegister(piece: Piece, first: number, from: Position, rangeEnd: Position): number {
    const { occupancy, graph } = this.analyses;
    const { registerClass } = piece.web;
    const limit = Math.min(rangeEnd, graph.label(graph.blockAt(from) + 1));
    let free = this.assignment.open[registerClass];
    let to = from;
    let taken = first;
    let groups = 0;
    for (let next = first; next < piece.memberEnd; ) {
      next = this.readGroup(piece, next);
      if (this.groupEnd > limit || (this.groupCost === 0 && groups === 0)) break;
      if (this.groupCost === 0) continue;
      const stillFree = occupancy.freeAmong(registerClass, free, to, this.groupEnd);
      if (stillFree === 0) break;
      free = stillFree;
      to = this.groupEnd;
      taken = next;
      groups++;
    }
    if (groups < 2) return first;
    const stretch = this.addPiece(piece, first, from, to);
    this.assignment.assign(stretch, this.assignment.findFree(stretch, free));
    return taken;
  }

  private addPiece(parent: Piece, firstMember: number, from: Position, to: Position): Piece {
    const { liveness, webs } = this.analyses;
    const start = liveness.ranges.length;
    liveness.append(start, from, to);
    return webs.addPiece(parent, start, firstMember);
  }
}
