/**
 * The control-flow graph that both analyses run on. Blocks are numbered in source order, so an
 * edge closes a loop exactly when it does not lead to a higher number.
 */
import type { Local } from "../../front/c/tree/declarations.ts";
import type { Expr } from "../../front/c/tree/expressions.ts";

/** The variables in scope, innermost first. */
export interface Scope {
  readonly outer: Scope | null;
  readonly depth: number;
  readonly local: Local;
  /** The call that ends its life, if any. */
  readonly cleanup: Expr | null;
}

export class Block<Step, Test> {
  index = -1;
  readonly steps: Step[] = [];
  /** Chooses among the successors: of two, the first is for true. Without one, any may follow. */
  test: Test | null = null;
  successors: Block<Step, Test>[] = [];
  predecessorCount = 0;
  /** Of a block without successors: whether the function returns there, rather than stopping. */
  returns = false;
  /** Reached when no case, no `else if` or no turn of a loop applies, which may well never be. */
  isFallback = false;
}

/** For each block, the last block of the loop that it heads, or -1. */
export function findLoopEnds(blocks: readonly Block<unknown, unknown>[]): number[] {
  const ends = blocks.map(() => -1);
  for (const { index, successors } of blocks) {
    for (const successor of successors) if (successor.index <= index) ends[successor.index] = index;
  }
  return ends;
}

/** For each block, the last block of the outermost loop around it, or -1. */
export function findOuterLoopEnds(loopEnds: readonly number[]): number[] {
  const ends = loopEnds.map(() => -1);
  for (let start = 0; start < ends.length; start++) {
    let end = loopEnds[start];
    if (end < 0) continue;
    for (let index = start; index <= end; index++) end = Math.max(end, loopEnds[index]);
    ends.fill(end, start, end + 1);
    start = end;
  }
  return ends;
}

/**
 * For each block, the first later one that every way onward passes, or the count of blocks if
 * there is none. Ways that end in a call such as `abort` are left out of account.
 */
export function findMeetingPoints(blocks: readonly Block<unknown, unknown>[]): number[] {
  const exit = blocks.length;
  const meetings = blocks.map(() => -1);
  for (let index = exit - 1; index >= 0; index--) {
    const { successors, returns } = blocks[index];
    let meeting = -1;
    for (const successor of successors) {
      let other = successor.index;
      if (other <= index || meetings[other] < 0) continue;
      if (meeting < 0) meeting = other;
      while (meeting !== other) {
        if (meeting < other) meeting = meetings[meeting];
        else other = meetings[other];
      }
    }
    const goesOn = returns || successors.some((successor) => successor.index <= index);
    meetings[index] = meeting < 0 && goesOn ? exit : meeting;
  }
  return meetings;
}
