/**
 * The allocator's view of control flow: blocks numbered in layout order, predecessors, frequencies
 * relative to the entry's, and the line of positions that live ranges are measured on.
 *
 * Each block's label and each instruction take two positions. An instruction reads at its even
 * position, and clobbers and writes at its odd one. Moves go in the gap before an even position.
 */

import type { Edge, MachineFunction, MachineInstruction } from "../../machine/function.ts";
import { filled, floats, ints, NO_FLOATS, NO_INTS } from "../scratch.ts";

/** An index into the layout, unlike a `MachineBlock`. */
export type Block = number;
export type Position = number;

/** Added to every frequency, so that a move in code that never runs still costs its size. */
const SIZE_COST = 1 / 256;
const CRITICAL_EDGE_COST = 1.4;
const MAX_FREQUENCY = 2 ** 36;

export class FlowGraph {
  blockCount = 0;
  positionCount = 0;

  /** By block, each with one more item that marks the end of the last block. */
  instructionStart = NO_INTS;
  edgeStart = NO_INTS;
  incomingStart = NO_INTS;
  frequency = NO_FLOATS;

  /** Edges, grouped by target; see `incomingStart`. */
  incoming = NO_INTS;
  edgeSource = NO_INTS;
  edgeTarget = NO_INTS;
  edgeFrequency = NO_FLOATS;
  /** What a move on an edge costs: more if it may need a block of its own, and so a jump. */
  edgeCost = NO_FLOATS;

  private blockByPosition = NO_INTS;
  private layoutIndex = NO_INTS;

  build(fn: MachineFunction): void {
    this.numberBlocks(fn);
    this.linkEdges(fn);
    for (let block = 0; block < this.blockCount; block++) this.estimateEdges(block);
  }

  /** The first position of a block, and so also the end of the one before. */
  label(block: Block): Position {
    return (this.instructionStart[block] + block) * 2;
  }

  position(block: Block, instruction: MachineInstruction): Position {
    return (instruction + block + 1) * 2;
  }

  blockAt(position: Position): Block {
    return this.blockByPosition[position >> 1];
  }

  instructionAt(position: Position): MachineInstruction {
    return (position >> 1) - this.blockAt(position) - 1;
  }

  successorCount(block: Block): number {
    return this.edgeStart[block + 1] - this.edgeStart[block];
  }

  predecessorCount(block: Block): number {
    return this.incomingStart[block + 1] - this.incomingStart[block];
  }

  /** Whether moves on this edge need a block of their own. */
  isCritical(edge: Edge): boolean {
    return (
      this.successorCount(this.edgeSource[edge]) > 1 &&
      this.predecessorCount(this.edgeTarget[edge]) > 1
    );
  }

  private numberBlocks(fn: MachineFunction): void {
    const count = fn.layoutLength;
    this.blockCount = count;
    this.positionCount = (fn.instructionCount + count) * 2;
    this.instructionStart = ints(this.instructionStart, count + 1);
    this.edgeStart = ints(this.edgeStart, count + 1);
    this.frequency = floats(this.frequency, count);
    this.layoutIndex = ints(this.layoutIndex, fn.blockLimit);
    this.blockByPosition = ints(this.blockByPosition, fn.instructionCount + count);
    const entryFrequency = fn.frequency(fn.blockAt(0)) || 1;
    for (let block = 0; block < count; block++) {
      const original = fn.blockAt(block);
      const start = fn.instructionStart(original);
      const last = fn.instructionEnd(original) + block;
      this.layoutIndex[original] = block;
      this.instructionStart[block] = start;
      this.edgeStart[block] = fn.edgeStart(original);
      this.frequency[block] =
        Math.min(fn.frequency(original) / entryFrequency, MAX_FREQUENCY) + SIZE_COST;
      for (let at = start + block; at <= last; at++) this.blockByPosition[at] = block;
    }
    this.instructionStart[count] = fn.instructionCount;
    this.edgeStart[count] = fn.edgeCount;
  }

  private linkEdges(fn: MachineFunction): void {
    const { blockCount, edgeStart } = this;
    this.incomingStart = filled(this.incomingStart, blockCount + 1, 0);
    this.incoming = ints(this.incoming, fn.edgeCount);
    this.edgeSource = ints(this.edgeSource, fn.edgeCount);
    this.edgeTarget = ints(this.edgeTarget, fn.edgeCount);
    this.edgeFrequency = floats(this.edgeFrequency, fn.edgeCount);
    this.edgeCost = floats(this.edgeCost, fn.edgeCount);
    const { incomingStart, edgeTarget } = this;
    for (let block = 0; block < blockCount; block++) {
      for (let edge = edgeStart[block]; edge < edgeStart[block + 1]; edge++) {
        this.edgeSource[edge] = block;
        edgeTarget[edge] = this.layoutIndex[fn.edgeTarget(edge)];
        incomingStart[edgeTarget[edge]]++;
      }
    }
    for (let block = 1; block <= blockCount; block++)
      incomingStart[block] += incomingStart[block - 1];
    for (let edge = fn.edgeCount - 1; edge >= 0; edge--) {
      this.incoming[--incomingStart[edgeTarget[edge]]] = edge;
    }
  }

  /** An only way in runs as often as its target; the other edges share what is left. */
  private estimateEdges(block: Block): void {
    const { frequency, edgeTarget } = this;
    const start = this.edgeStart[block];
    const end = this.edgeStart[block + 1];
    let left = frequency[block];
    let joins = 0;
    for (let edge = start; edge < end; edge++) {
      const target = edgeTarget[edge];
      if (this.predecessorCount(target) === 1) left -= frequency[target] - SIZE_COST;
      else joins += frequency[target];
    }
    for (let edge = start; edge < end; edge++) {
      const target = edgeTarget[edge];
      const isJoin = this.predecessorCount(target) > 1;
      const share = isJoin ? Math.min(1, left / joins) : 1;
      this.edgeFrequency[edge] = Math.max(frequency[target] * share, SIZE_COST);
      this.edgeCost[edge] =
        this.edgeFrequency[edge] * (isJoin && end - start > 1 ? CRITICAL_EDGE_COST : 1);
    }
  }
}
