/**
 * What a profile adds to the flags of a `Branch`, above its `BranchHint`: the measured odds of its
 * first edge, on a logarithmic scale, and whether one edge is *general*.
 *
 * A general edge gives the right result whatever the condition, which only picks a short cut. So
 * no pass may learn anything of the condition from that edge having been taken.
 */
import type { Func } from "./function.ts";
import type { Edge } from "./ids.ts";
import { BranchHint, Op } from "./ops.ts";

export const GENERAL_SHIFT = 2;

export enum General {
  First = 4,
  Second = 8,
}

const HINT_MASK = BranchHint.Likely | BranchHint.Unlikely;
export const GENERAL_MASK = General.First | General.Second;
export const LEVEL_SHIFT = 4;
export const LEVEL_MASK = 255;

/** Level 0 is for a branch that was not measured. The two ends say that a way was never taken. */
const EVEN = 128;
const NEVER_FIRST = 1;
const NEVER_SECOND = 255;
const LEVELS_PER_DOUBLING = 6;
/** With fewer runs than this, a way that was not taken may still be common. */
const CONVINCING_RUNS = 16;
/** Odds beyond these make a branch as predictable as one with a hint. */
const LOPSIDED = 30;

/** The flags of a test for a short cut that is expected always to apply. */
export const BET = General.Second | (NEVER_SECOND << LEVEL_SHIFT);

/** Those of a test for a short cut that usually applies. */
export const SHORT_CUT = General.Second | BranchHint.Likely;

/** The flags of a branch whose edges were taken so often. */
export function measuredFlags(first: number, second: number): number {
  if (first + second === 0) return 0;
  if (first + second >= CONVINCING_RUNS && Math.min(first, second) === 0) {
    return (first === 0 ? NEVER_FIRST : NEVER_SECOND) << LEVEL_SHIFT;
  }
  const level = EVEN + Math.round(Math.log2((first + 0.5) / (second + 0.5)) * LEVELS_PER_DOUBLING);
  return Math.min(Math.max(level, NEVER_FIRST + 1), NEVER_SECOND - 1) << LEVEL_SHIFT;
}

/** The chance of the first edge over that of the second, or 0 if it was not measured. */
export function measuredOdds(flags: number): number {
  const level = flags >> LEVEL_SHIFT;
  return level === 0 ? 0 : 2 ** ((level - EVEN) / LEVELS_PER_DOUBLING);
}

/** Whether nothing says that the branch is worth keeping as one. */
export function isOrdinaryBranch(flags: number): boolean {
  if (flags === 0) return true;
  const odds = measuredOdds(flags);
  return (flags & GENERAL_MASK) === 0 && odds < LOPSIDED && odds > 1 / LOPSIDED;
}

/** The flags of the same branch with its edges exchanged. */
export function invertedFlags(flags: number): number {
  const exchange = (mask: number): number => ((flags & mask) === 0 ? 0 : mask - (flags & mask));
  const level = flags >> LEVEL_SHIFT;
  const mirrored = level === 0 ? 0 : 2 * EVEN - level;
  return exchange(HINT_MASK) | exchange(GENERAL_MASK) | (mirrored << LEVEL_SHIFT);
}

function branchFlagsAt(fn: Func, edge: Edge): number {
  const terminator = fn.terminator(fn.edgeSource(edge));
  return fn.op(terminator) === Op.Branch ? fn.flags(terminator) : 0;
}

export function isNeverTaken(fn: Func, edge: Edge): boolean {
  const level = branchFlagsAt(fn, edge) >> LEVEL_SHIFT;
  return level !== 0 && level === (fn.edgeIndex(edge) === 0 ? NEVER_FIRST : NEVER_SECOND);
}

export function isGeneral(fn: Func, edge: Edge): boolean {
  const general = branchFlagsAt(fn, edge) & GENERAL_MASK;
  return general !== 0 && general === (fn.edgeIndex(edge) === 0 ? General.First : General.Second);
}
