/**
 * Moves a computation down to the one side of a branch that uses it, so that the other side does
 * not pay for it. It may split a loop's exits.
 */
import type { Dominators } from "../../ir/analysis/dominators.ts";
import type { Func } from "../../ir/function.ts";
import { type Block, type Edge, NO_BLOCK, NO_VALUE, type Value } from "../../ir/ids.ts";
import { hasTrait, Op, Trait } from "../../ir/ops.ts";
import { isVolatile } from "../analysis/effects.ts";
import { countUses } from "../analysis/uses.ts";
import type { FunctionContext } from "../context.ts";

/** How many of a switch's edges are tried. */
const MOST_SIDES = 24;

export function sinkInstructions(context: FunctionContext): boolean {
  const { fn, graph } = context;
  if (graph.blocks().length === 1) return false;
  let changed = splitComputingExits(context);
  const blocks = graph.blocks();
  const dominators = graph.dominators();
  const loops = graph.loops();
  /** By value: the lowest block that dominates the uses seen so far. */
  const homes = fn.sideTable(fn.valueCount).fill(NO_BLOCK);
  const noteUse = (value: Value, block: Block): void => {
    const home = homes[value] as Block;
    const definition = fn.blockOf(value);
    if (home === block || home === definition || definition === NO_BLOCK) return;
    homes[value] = home === NO_BLOCK ? block : dominators.commonDominator(home, block);
  };

  for (let rank = blocks.length - 1; rank >= 0; rank--) {
    const block = blocks[rank];
    for (let way = 0; way < fn.successorCount(block); way++) {
      const edge = fn.edge(block, way);
      for (let index = fn.edgeArgumentCount(edge) - 1; index >= 0; index--) {
        noteUse(fn.edgeArgument(edge, index), block);
      }
    }
    let isBeforeWrite = false;
    for (let inst = fn.terminator(block), previous = inst; inst !== NO_VALUE; inst = previous) {
      previous = fn.previous(inst);
      const op = fn.op(inst);
      const home = homes[inst] as Block;
      const canMove =
        hasTrait(op, Trait.Pure) || (op === Op.Load && !isBeforeWrite && !isVolatile(fn, inst));
      if (canMove && home !== block && home !== NO_BLOCK) {
        const side = sideTowards(fn, dominators, block, home);
        if (side !== NO_BLOCK && loops.depth(side) <= loops.depth(block)) {
          fn.moveBefore(inst, fn.firstInstruction(side));
          changed = true;
        }
      }
      isBeforeWrite ||= hasTrait(op, Trait.Writes);
      for (let index = fn.operandCount(inst) - 1; index >= 0; index--) {
        noteUse(fn.operand(inst, index), fn.blockOf(inst));
      }
    }
  }
  return changed;
}

/** Gives a block to each exit from a loop that passes a value computed for it alone. */
function splitComputingExits({ fn, graph }: FunctionContext): boolean {
  const loops = graph.loops();
  if (loops.innermostFirst.length === 0) return false;
  const uses = countUses(fn, graph.blocks());
  const exits: Edge[] = [];
  for (const loop of loops.innermostFirst) {
    for (const block of loop.ownBlocks) {
      const isOwn = (value: Value): boolean =>
        uses[value] === 1 && fn.blockOf(value) === block && hasTrait(fn.op(value), Trait.Pure);
      for (let way = 0; way < fn.successorCount(block); way++) {
        const edge = fn.edge(block, way);
        if (!loops.contains(loop, fn.edgeTarget(edge)) && fn.edgeArguments(edge).some(isOwn))
          exits.push(edge);
      }
    }
  }
  for (const edge of exits) fn.splitEdge(edge);
  return exits.length > 0;
}

/** The successor that only `block` leads to and that dominates `home`, if there is one. */
function sideTowards(fn: Func, dominators: Dominators, block: Block, home: Block): Block {
  const count = fn.successorCount(block);
  for (let way = 0; count > 1 && way < Math.min(count, MOST_SIDES); way++) {
    const side = fn.successor(block, way);
    if (fn.incomingCount(side) === 1 && dominators.dominates(side, home)) return side;
  }
  return NO_BLOCK;
}
