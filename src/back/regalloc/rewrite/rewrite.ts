/**
 * Writes out the allocated code, block by block, as a draft for the layout to arrange: each
 * instruction with its operands' locations, and the moves before it. An edge's moves go at the end
 * of its source or the start of its target if that block has no other edge, else in a new block.
 */

import { type Allocation, type FinalBlock, StepKind } from "../../machine/allocation.ts";
import { Constraint } from "../../machine/constraints.ts";
import {
  type Edge,
  JUMP_OPCODE,
  type MachineFunction,
  type MachineInstruction,
  type Operand,
} from "../../machine/function.ts";
import { IntList } from "../../machine/int-list.ts";
import { isRegister } from "../../machine/registers.ts";
import type { Analyses } from "../analysis/analyses.ts";
import type { Block, Position } from "../analysis/flow-graph.ts";
import { ANY_TIE, type Occurrence, Role } from "../analysis/occurrences.ts";
import { UNDEFINED } from "../analysis/values.ts";
import { NONE } from "../scratch.ts";
import type { Moves } from "./moves.ts";
import type { ParallelMove } from "./parallel-move.ts";

/** The jump back from a split edge, in moves. */
const JUMP_COST = 2.5;
/** How many of the latest split edges are searched for a block to share. */
const SHARING_REACH = 32;

export class Rewriter {
  /** The edge that each new block is on. They follow the function's own blocks in the draft. */
  readonly splitEdges = new IntList();

  constructor(
    private readonly analyses: Analyses,
    private readonly moves: Moves,
    private readonly parallelMove: ParallelMove,
    private readonly draft: Allocation,
  ) {}

  /** The operands' locations go straight into `locations`. */
  run(fn: MachineFunction, locations: Int32Array): void {
    const { graph } = this.analyses;
    const { draft } = this;
    draft.clearSteps();
    this.splitEdges.clear();
    const edgeTargets = draft.edgeTargets.reset(fn.edgeCount, NONE);
    for (let block = 0; block < graph.blockCount; block++) this.rewriteBlock(fn, block, locations);
    for (let edge = 0; edge < fn.edgeCount; edge++) {
      if (edgeTargets[edge] !== NONE) continue;
      edgeTargets[edge] = graph.edgeTarget[edge];
      if (this.isJump(fn, edge) || graph.predecessorCount(graph.edgeTarget[edge]) === 1) continue;
      if (this.collectEdgeMoves(fn, edge)) edgeTargets[edge] = this.split(fn, edge);
    }
  }

  /** Puts the collected moves in a new block, unless a recent one is the same and will do. */
  private split(fn: MachineFunction, edge: Edge): FinalBlock {
    const { graph } = this.analyses;
    const { draft, splitEdges } = this;
    const target = graph.edgeTarget[edge];
    const block = draft.blockCount;
    draft.startBlock(graph.edgeFrequency[edge]);
    this.parallelMove.emit(fn, graph.label(target));
    draft.addStep(StepKind.Jump, target, 0, 0);
    // An edge that falls through, or a frequent one, is better off with a block placed to suit it.
    const mayShare = target !== graph.edgeSource[edge] + 1 && graph.edgeFrequency[edge] < 1;
    const oldest = mayShare ? Math.max(graph.blockCount, block - SHARING_REACH) : block;
    for (let other = block - 1; other >= oldest; other--) {
      if (graph.edgeTarget[splitEdges.items[other - graph.blockCount]] !== target) continue;
      if (!draft.areAlike(other, block)) continue;
      draft.removeLastBlock();
      return other;
    }
    splitEdges.push(edge);
    return block;
  }

  private isJump(fn: MachineFunction, edge: Edge): boolean {
    const { instructionStart, edgeSource } = this.analyses.graph;
    return fn.opcode(instructionStart[edgeSource[edge] + 1] - 1) === JUMP_OPCODE;
  }

  private rewriteBlock(fn: MachineFunction, block: Block, locations: Int32Array): void {
    const { graph, values } = this.analyses;
    const { draft, parallelMove, moves } = this;
    draft.startBlock(graph.frequency[block]);
    const onlyEdge =
      graph.predecessorCount(block) === 1 ? graph.incoming[graph.incomingStart[block]] : NONE;
    if (onlyEdge !== NONE && !this.isJump(fn, onlyEdge) && this.collectEdgeMoves(fn, onlyEdge)) {
      parallelMove.emit(fn, graph.label(block));
    }
    const end = graph.instructionStart[block + 1];
    for (let instruction = graph.instructionStart[block]; instruction < end; instruction++) {
      const position = graph.position(block, instruction);
      moves.transfer(moves.gap(position), parallelMove);
      if (values.dropped[instruction] === 1) {
        parallelMove.emit(fn, position);
      } else if (fn.opcode(instruction) === JUMP_OPCODE) {
        const edge = graph.edgeStart[block];
        parallelMove.emit(fn, position);
        this.collectEdgeMoves(fn, edge);
        parallelMove.emit(fn, graph.label(graph.edgeTarget[edge]));
        draft.addStep(StepKind.Jump, graph.edgeTarget[edge], 0, 0);
      } else {
        this.rewriteInstruction(fn, instruction, position, instruction === end - 1, locations);
      }
    }
  }

  private collectEdgeMoves(fn: MachineFunction, edge: Edge): boolean {
    const { graph, occurrences, coalescer } = this.analyses;
    this.moves.transfer(edge, this.parallelMove);
    for (let i = fn.argumentCount(edge) - 1; i >= 0; i--) {
      const argument = occurrences.ofEdge[edge] + i;
      const parameter = occurrences.ofBlock[graph.edgeTarget[edge]] + i;
      const register = occurrences.register[parameter];
      if (register !== NONE && !coalescer.areJoined(argument, parameter)) {
        this.moveInto(argument, register, this.analyses.webs.bytesAt(parameter));
      }
    }
    return this.parallelMove.length > 0;
  }

  /** Where they harm no other path, a likely edge's moves go before the branch and save a jump. */
  private hoistEdgeMoves(fn: MachineFunction, terminator: Position): void {
    const { graph } = this.analyses;
    const { parallelMove } = this;
    const block = graph.blockAt(terminator);
    if (graph.successorCount(block) !== 2) return;
    const first = graph.edgeStart[block];
    const likelier = graph.edgeFrequency[first] >= graph.edgeFrequency[first + 1] ? 0 : 1;
    for (let i = 0; i < 2; i++) {
      const edge = first + (i ^ likelier);
      if (!graph.isCritical(edge) || !this.collectEdgeMoves(fn, edge)) continue;
      const taken = graph.edgeFrequency[edge];
      const waste = parallelMove.length * (graph.frequency[block] - taken);
      if (waste <= JUMP_COST * taken && parallelMove.isHarmlessAt(terminator)) {
        parallelMove.emit(fn, terminator);
        this.draft.edgeTargets.items[edge] = graph.edgeTarget[edge];
        return;
      }
      parallelMove.discard();
    }
  }

  private moveInto(use: Occurrence, register: number, bytes: number): void {
    const { occurrences, values, webs } = this.analyses;
    const value = occurrences.value[use];
    const source = occurrences.isForwarded(use)
      ? occurrences.fixedRegister[occurrences.definition[value]]
      : webs.locationAt(use);
    if (source === register) return;
    this.parallelMove.add(source, register, values.registerClass[value], webs.bytesAt(use), bytes);
  }

  private rewriteInstruction(
    fn: MachineFunction,
    instruction: MachineInstruction,
    position: Position,
    isTerminator: boolean,
    locations: Int32Array,
  ): void {
    const { occurrences, webs, values } = this.analyses;
    const { role, fixedRegister, register } = occurrences;
    const start = fn.operandStart(instruction);
    const end = fn.operandEnd(instruction);
    const offset = occurrences.ofInstruction[instruction] - start;
    let roles = 0;
    let constraints = 0;
    for (let operand = start; operand < end; operand++) {
      const occurrence = operand + offset;
      const isFixed = (role[occurrence] & Role.Fixed) !== 0;
      roles |= role[occurrence];
      constraints |= fn.operandConstraint(operand);
      locations[operand] = isFixed ? fixedRegister[occurrence] : webs.locationAt(occurrence);
      if (role[occurrence] === Role.Fixed) {
        this.moveInto(occurrence, fixedRegister[occurrence], webs.bytesAt(occurrence));
      }
    }
    this.parallelMove.emit(fn, position);
    if (isTerminator) this.hoistEdgeMoves(fn, position);
    for (let operand = start; operand < end && (constraints & ANY_TIE) !== 0; operand++) {
      if ((fn.operandConstraint(operand) & ANY_TIE) !== 0) this.tie(fn, operand, offset, locations);
    }
    this.draft.addStep(StepKind.Instruction, instruction, 0, 0);
    // Fixed results are moved out together with the next gap's moves.
    for (let operand = start; operand < end && (roles & Role.Fixed) !== 0; operand++) {
      const result = operand + offset;
      if (role[result] !== (Role.Fixed | Role.Definition) || register[result] === NONE) continue;
      const bytes = webs.bytesAt(result);
      const registerClass = values.registerClass[occurrences.value[result]];
      this.parallelMove.add(fixedRegister[result], register[result], registerClass, bytes, bytes);
    }
  }

  /** Brings a tied use to its definition's location. */
  private tie(
    fn: MachineFunction,
    definition: Operand,
    offset: number,
    locations: Int32Array,
  ): void {
    const constraint = fn.operandConstraint(definition);
    const commutes = (constraint & Constraint.Commutative) !== 0;
    const target = locations[definition];
    const source = locations[definition + 1];
    if (source === target) return;
    if (commutes && locations[definition + 2] === target) {
      locations[definition + 2] = source;
    } else {
      const areRegisters =
        isRegister(source) &&
        isRegister(target) &&
        (!commutes || isRegister(locations[definition + 2]));
      if (areRegisters && (constraint & Constraint.LooselyTied) !== 0) return;
      const bytes = this.analyses.webs.bytesAt(definition + 1 + offset);
      if (source !== UNDEFINED) this.parallelMove.load(source, target, bytes);
    }
    locations[definition + 1] = target;
  }
}
