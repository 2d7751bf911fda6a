/**
 * Every place where a value is read or written: operands, block parameters and edge arguments,
 * numbered in program order. Each has one position at which its location is looked up, and says
 * what kind of location will do.
 *
 * The hard constraints are dissolved here, so that the rest of the allocator never sees them:
 * - A fixed operand reserves its register for that instruction. The value itself may be anywhere,
 *   and is moved in the gap before a use or after a definition.
 * - A tied use may be anywhere too, and is moved to the definition's location just before the
 *   instruction. The other uses become late, so that this move cannot destroy them.
 * Both leave a hint, and usually the move then vanishes.
 */

import { Constraint, fixedRegister } from "../../machine/constraints.ts";
import type { Edge, MachineFunction, MachineInstruction, Operand } from "../../machine/function.ts";
import { classOf, maskOf, RegisterClass } from "../../machine/registers.ts";
import { filled, floats, ints, NO_FLOATS, NO_INTS, NONE } from "../scratch.ts";
import type { Block, FlowGraph, Position } from "./flow-graph.ts";
import type { Occupancy } from "./occupancy.ts";
import { UNBACKED, type Value, type Values } from "./values.ts";

export type Occurrence = number;

/** Bit flags. With neither of the first two, the value may be anywhere. */
export enum Role {
  Use = 0,
  NeedsRegister = 1,
  /** It can be the instruction's one memory operand. */
  Foldable = 2,
  Definition = 4,
  /** It holds its location at both positions of its instruction. */
  Spanning = 8,
  Fixed = 16,
  Parameter = 32,
  Argument = 64,
}

export const ANY_TIE = Constraint.Tied | Constraint.LooselyTied;

/** What a folded memory operand costs, beside a load or store of its own. */
const FOLDED_COST = 0.75;

export class Occurrences {
  count = 0;
  /** By occurrence. The value is `NONE` for an unused parameter and its arguments. */
  value = NO_INTS;
  position = NO_INTS;
  role = NO_INTS;
  /** What it costs if the value is in memory there. */
  cost = NO_FLOATS;
  /** The register of a fixed operand. */
  fixedRegister = NO_INTS;
  /** The register that the value has been given there, or `NONE`. */
  register = NO_INTS;
  nextUse = NO_INTS;

  /** By value: its definition and the head of its list of uses, or `NONE`. */
  definition = NO_INTS;
  firstUse = NO_INTS;

  /** The first occurrence of each instruction, block and edge. */
  ofInstruction = NO_INTS;
  ofBlock = NO_INTS;
  ofEdge = NO_INTS;

  /** Pairs of a tied definition and its instruction. */
  ties = NO_INTS;
  tieCount = 0;

  /** By half position: how many instructions, and how many calls, are expected to run before. */
  workBefore = NO_FLOATS;
  callsBefore = NO_FLOATS;

  /** By block and class: the registers that its fixed operands and clobbers claim. */
  reservedIn = NO_INTS;

  /** Where the current block began, or just past its latest call. */
  private barrier: Position = 0;

  constructor(
    private readonly graph: FlowGraph,
    private readonly values: Values,
    private readonly occupancy: Occupancy,
  ) {}

  build(fn: MachineFunction): void {
    const { graph } = this;
    this.reserveStorage(fn);
    const { workBefore, callsBefore } = this;
    let work = 0;
    let calls = 0;
    for (let block = 0; block < graph.blockCount; block++) {
      const frequency = graph.frequency[block];
      this.barrier = graph.label(block);
      workBefore[this.barrier >> 1] = work;
      callsBefore[this.barrier >> 1] = calls;
      this.addParameters(fn, block);
      const end = graph.instructionStart[block + 1];
      for (let instruction = graph.instructionStart[block]; instruction < end; instruction++) {
        const position = graph.position(block, instruction);
        workBefore[position >> 1] = work;
        callsBefore[position >> 1] = calls;
        if (this.values.dropped[instruction] === 1) continue;
        work += frequency;
        this.addOperands(fn, block, instruction, position);
        if (this.addClobbers(fn, block, instruction, position)) calls += frequency;
      }
      this.addArguments(fn, block);
    }
    workBefore[graph.positionCount >> 1] = work;
    callsBefore[graph.positionCount >> 1] = calls;
  }

  /** One past the last position at which an occurrence holds its location. */
  end(occurrence: Occurrence): Position {
    return this.position[occurrence] + ((this.role[occurrence] & Role.Spanning) !== 0 ? 2 : 1);
  }

  /** What an edge into a parameter's block passes for it. */
  argumentOf(parameter: Occurrence, edge: Edge): Occurrence {
    return this.ofEdge[edge] + parameter - this.ofBlock[this.graph.edgeTarget[edge]];
  }

  /** Whether a definition is fixed, so that its value's range begins only in the next gap. */
  isMovedOut(definition: Occurrence): boolean {
    return (this.role[definition] & Role.Fixed) !== 0;
  }

  /** Whether a fixed use takes its value straight from the previous instruction's fixed result. */
  isForwarded(use: Occurrence): boolean {
    const definition = this.definition[this.value[use]];
    return (
      definition !== NONE &&
      (this.role[definition] & this.role[use] & Role.Fixed) !== 0 &&
      this.position[definition] === this.position[use] + 1
    );
  }

  private reserveStorage(fn: MachineFunction): void {
    const capacity = fn.operandCount + fn.parameterAndArgumentCount;
    const valueCapacity = fn.registerCount + fn.operandCount;
    const halfPositions = (this.graph.positionCount >> 1) + 1;
    this.count = 0;
    this.tieCount = 0;
    this.value = ints(this.value, capacity);
    this.position = ints(this.position, capacity);
    this.role = ints(this.role, capacity);
    this.cost = floats(this.cost, capacity);
    this.fixedRegister = ints(this.fixedRegister, capacity);
    this.register = filled(this.register, capacity, NONE);
    this.nextUse = ints(this.nextUse, capacity);
    this.definition = filled(this.definition, valueCapacity, NONE);
    this.firstUse = filled(this.firstUse, valueCapacity, NONE);
    this.ofInstruction = ints(this.ofInstruction, fn.instructionCount);
    this.ofBlock = ints(this.ofBlock, this.graph.blockCount);
    this.ofEdge = ints(this.ofEdge, fn.edgeCount);
    this.reservedIn = filled(this.reservedIn, this.graph.blockCount * 2, 0);
    this.ties = ints(this.ties, fn.operandCount);
    this.workBefore = floats(this.workBefore, halfPositions);
    this.callsBefore = floats(this.callsBefore, halfPositions);
  }

  private add(value: Value, position: Position, role: Role, block: Block): void {
    const occurrence = this.count++;
    const cost = this.graph.frequency[block];
    this.value[occurrence] = value;
    this.position[occurrence] = position;
    this.role[occurrence] = role;
    this.cost[occurrence] = (role & Role.Foldable) !== 0 ? cost * FOLDED_COST : cost;
    if (value === NONE) return;
    if ((role & Role.Definition) !== 0) {
      this.definition[value] = occurrence;
    } else {
      this.nextUse[occurrence] = this.firstUse[value];
      this.firstUse[value] = occurrence;
    }
  }

  private addParameters(fn: MachineFunction, block: Block): void {
    const original = fn.blockAt(block);
    const count = fn.parameterCount(original);
    this.ofBlock[block] = this.count;
    for (let i = 0; i < count; i++) {
      const parameter = fn.parameter(original, i);
      const value = this.values.useCount[parameter] > 0 ? parameter : NONE;
      this.add(value, this.graph.label(block), Role.Definition | Role.Parameter, block);
      this.cost[this.count - 1] = 0;
    }
  }

  private addArguments(fn: MachineFunction, block: Block): void {
    const { graph, values } = this;
    const position = graph.label(block + 1) - 1;
    for (let edge = graph.edgeStart[block]; edge < graph.edgeStart[block + 1]; edge++) {
      const count = fn.argumentCount(edge);
      this.ofEdge[edge] = this.count;
      for (let i = 0; i < count; i++) {
        const isUsed = values.useCount[fn.parameter(fn.edgeTarget(edge), i)] > 0;
        const value = isUsed ? values.ofRegister[fn.argument(edge, i)] : NONE;
        this.add(value, position, Role.Argument, block);
        this.cost[this.count - 1] = graph.edgeFrequency[edge];
      }
    }
  }

  /** Returns whether the instruction is like a call, in that it destroys many registers. */
  private addClobbers(
    fn: MachineFunction,
    block: Block,
    instruction: MachineInstruction,
    at: Position,
  ): boolean {
    const integers = fn.clobbers(instruction, RegisterClass.Integer);
    const floatRegisters = fn.clobbers(instruction, RegisterClass.Float);
    if ((integers | floatRegisters) === 0) return false;
    this.occupancy.reserveAll(RegisterClass.Integer, integers, at + 1);
    this.occupancy.reserveAll(RegisterClass.Float, floatRegisters, at + 1);
    this.reservedIn[block * 2 + RegisterClass.Integer] |= integers;
    this.reservedIn[block * 2 + RegisterClass.Float] |= floatRegisters;
    this.barrier = at + 1;
    return floatRegisters !== 0;
  }

  private addOperands(
    fn: MachineFunction,
    block: Block,
    instruction: MachineInstruction,
    at: Position,
  ): void {
    const start = fn.operandStart(instruction);
    const end = fn.operandEnd(instruction);
    this.ofInstruction[instruction] = this.count;
    let tieCount = 0;
    let tie = NONE;
    for (let operand = start; operand < end; operand++) {
      if ((fn.operandConstraint(operand) & ANY_TIE) === 0) continue;
      tieCount++;
      tie = operand;
      this.ties[this.tieCount++] = this.count + operand - start;
      this.ties[this.tieCount++] = instruction;
    }
    for (let operand = start; operand < end; operand++) {
      const constraint = fn.operandConstraint(operand);
      let value = this.values.ofRegister[fn.operandRegister(operand)];
      let role = roleOf(constraint);
      if (tieCount > 0) role = this.tiedRole(fn, operand, role, tie, tieCount);
      if ((role & Role.Fixed) !== 0) {
        this.addFixed(value, constraint, role, at, block);
        continue;
      }
      const backing = this.values.backing[value];
      if (backing !== UNBACKED && (role & (Role.NeedsRegister | Role.Foldable)) !== 0) {
        if (backing < 0) role = (role & Role.Spanning) | Role.NeedsRegister;
        value = this.values.clone(value, block, at, this.barrier);
      }
      const isWrittenLast = (role & (Role.Definition | Role.Spanning)) === Role.Definition;
      this.add(value, isWrittenLast ? at + 1 : at, role, block);
    }
  }

  private addFixed(
    value: Value,
    constraint: Constraint,
    role: Role,
    at: Position,
    block: Block,
  ): void {
    const register = fixedRegister(constraint);
    const isDefinition = (role & Role.Definition) !== 0;
    const isSpanning = (role & Role.Spanning) !== 0;
    if (isSpanning || !isDefinition) this.occupancy.reserve(register, at);
    if (isSpanning || isDefinition) this.occupancy.reserve(register, at + 1);
    this.reservedIn[block * 2 + classOf(register)] |= maskOf(register);
    this.fixedRegister[this.count] = register;
    this.add(value, isDefinition ? at + 2 : at - 1, role & ~Role.Spanning, block);
  }

  /** The role of an operand in an instruction with tied definitions, the last of which is `tie`. */
  private tiedRole(
    fn: MachineFunction,
    operand: Operand,
    role: Role,
    tie: Operand,
    tieCount: number,
  ): Role {
    const { ofRegister, backing } = this.values;
    if ((role & Role.Definition) !== 0) return role;
    if (tieCount > 1) {
      // One pair's move must not destroy the source of another's.
      const isSource = operand > 0 && (fn.operandConstraint(operand - 1) & ANY_TIE) !== 0;
      return isSource ? Role.Spanning : role | Role.Spanning;
    }
    const value = ofRegister[fn.operandRegister(operand)];
    const commutes = (fn.operandConstraint(tie) & Constraint.Commutative) !== 0;
    if (operand === tie + 1) {
      // After an exchange, this location has to do for the second use.
      const mayBeAnywhere =
        !commutes ||
        (backing[value] >= 0 && (fn.operandConstraint(tie + 2) & Constraint.OrSlot) !== 0);
      return (role & Role.Spanning) | (mayBeAnywhere ? Role.Use : Role.NeedsRegister);
    }
    if (commutes && operand === tie + 2) return role;
    const isTiedValue =
      value === ofRegister[fn.operandRegister(tie + 1)] &&
      backing[value] === UNBACKED &&
      (role & Role.Fixed) === 0 &&
      !commutes;
    return isTiedValue ? role : role | Role.Spanning;
  }
}

function roleOf(constraint: Constraint): Role {
  let role = (constraint & Constraint.Definition) !== 0 ? Role.Definition : Role.Use;
  if ((constraint & (Constraint.Early | Constraint.Late)) !== 0) role |= Role.Spanning;
  if ((constraint & Constraint.Fixed) !== 0) return role | Role.Fixed;
  return role | ((constraint & Constraint.OrSlot) !== 0 ? Role.Foldable : Role.NeedsRegister);
}
