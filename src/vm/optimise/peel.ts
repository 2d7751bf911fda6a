/**
 * A version that starts at an inner loop enters the loops around it in the middle, which would
 * leave them unfit for the loop passes. So the rest of each one's current trip is copied, and the
 * copies lead, from the inside outwards, to the loops' own headers.
 */
import type { Loop, Loops } from "../../ir/analysis/loops.ts";
import type { Func } from "../../ir/function.ts";
import type { Block } from "../../ir/ids.ts";
import { blockSize, isCopyableWithin } from "../../opt/analysis/cost.ts";
import type { FunctionContext } from "../../opt/context.ts";
import type { Duplicator } from "../../opt/transform/duplicate.ts";

const MOST_COPIED = 1200;

/** Gives the block to start at in place of `start`. */
export function peelOuterLoops(
  { fn, graph }: FunctionContext,
  duplicator: Duplicator,
  start: Block,
): Block {
  const loops = graph.loops();
  const levels: Set<Block>[] = [];
  let room = MOST_COPIED;
  for (let inner = loops.innermost(start); inner?.parent; inner = inner.parent) {
    const rest = restOfTrip(fn, loops, inner.parent, inner.header);
    for (const block of rest) {
      room -= isCopyableWithin(fn, block, room) ? blockSize(fn, block) + 1 : MOST_COPIED;
    }
    if (room <= 0) break;
    levels.push(rest);
  }
  // One block at a time, since a copied dominator need not dominate in the copy.
  const copies = levels.map(
    (rest) => new Map([...rest].map((block) => [block, duplicator.duplicate([block])[0]])),
  );
  const nearestCopy = (block: Block, level: number): Block =>
    copies.find((map, index) => index >= level && map.has(block))?.get(block) ?? block;
  for (const [level, map] of copies.entries()) {
    for (const copy of map.values()) {
      for (let way = 0; way < fn.successorCount(copy); way++) {
        duplicator.reroute(fn.edge(copy, way), nearestCopy(fn.successor(copy, way), level));
      }
    }
  }
  return nearestCopy(start, 0);
}

/** The blocks of a loop that can follow `start` before the loop's header does. */
function restOfTrip(fn: Func, loops: Loops, loop: Loop, start: Block): Set<Block> {
  const rest = new Set([start]);
  // The set grows as it is walked.
  for (const block of rest) {
    for (let way = 0; way < fn.successorCount(block); way++) {
      const next = fn.successor(block, way);
      if (next !== loop.header && loops.contains(loop, next)) rest.add(next);
    }
  }
  return rest;
}
