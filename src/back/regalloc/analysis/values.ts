/**
 * The values of a function: its virtual registers once copies are seen through and dead code is
 * dropped.
 *
 * A *backed* value can be had anywhere without being stored: a constant or address is computed
 * again, a stack argument is read from its slot, and an undefined value is whatever lies there.
 * It has no live range. Where it is needed in a register it gets a *clone* with a short one: from
 * first to last use in a block, or all of a loop if that saves work.
 */

import { Constraint } from "../../machine/constraints.ts";
import {
  InstructionFlag,
  type MachineFunction,
  type MachineInstruction,
} from "../../machine/function.ts";
import { filled, ints, NO_INTS, NONE } from "../scratch.ts";
import type { Block, FlowGraph, Position } from "./flow-graph.ts";
import type { Loops } from "./loops.ts";

export type Value = number;

/** Where a move can read from: a `Location`, `UNDEFINED`, or the result of `recipe`. */
export type Source = number;
export const UNDEFINED: Source = -1;
/** The backing of an ordinary value. */
export const UNBACKED: Source = 0;

export function recipe(instruction: MachineInstruction): Source {
  return -2 - instruction;
}

export function recipeInstruction(source: Source): MachineInstruction {
  return -2 - source;
}

/** A loop keeps a clone in a register only for uses that run in this share of its iterations. */
const HOISTED_SHARE = 1 / 6;

export class Values {
  count = 0;
  /** By virtual register. */
  ofRegister = NO_INTS;
  /** By value. */
  registerClass = NO_INTS;
  bytes = NO_INTS;
  backing = NO_INTS;
  useCount = NO_INTS;
  /** By clone: the loop it lives in, or `NONE` if it stays within a block. */
  cloneLoop = NO_INTS;
  /** By instruction: 1 if it emits nothing where it stands. */
  dropped = NO_INTS;

  /** By backed value: its latest clones, and where the one within a block was last used. */
  private loopClone = NO_INTS;
  private blockClone = NO_INTS;
  private blockCloneUse = NO_INTS;

  constructor(
    private readonly graph: FlowGraph,
    private readonly loops: Loops,
  ) {}

  build(fn: MachineFunction): void {
    const count = fn.registerCount;
    const capacity = count + fn.operandCount;
    this.count = count;
    this.ofRegister = filled(this.ofRegister, count, NONE);
    this.registerClass = ints(this.registerClass, capacity);
    this.bytes = ints(this.bytes, capacity);
    this.backing = ints(this.backing, capacity);
    this.cloneLoop = ints(this.cloneLoop, capacity);
    this.useCount = ints(this.useCount, count);
    this.loopClone = ints(this.loopClone, count);
    this.blockClone = ints(this.blockClone, count);
    this.blockCloneUse = ints(this.blockCloneUse, count);
    this.dropped = ints(this.dropped, fn.instructionCount);
    this.describeRegisters(fn);
    this.countUses(fn);
    this.dropDeadCode(fn);
  }

  /**
   * The clone of a backed value for a use at `position`. One within a block is shared only with
   * uses from `barrier` on, so that it need not survive a call.
   */
  clone(value: Value, block: Block, position: Position, barrier: Position): Value {
    const loop = this.loops.innermost[block];
    if (loop !== NONE && this.backing[value] !== UNDEFINED && this.isWorthHoisting(block, loop)) {
      const latest = this.loopClone[value];
      if (latest === NONE || this.cloneLoop[latest] !== loop) {
        this.loopClone[value] = this.newClone(value, loop);
      }
      return this.loopClone[value];
    }
    if (this.blockCloneUse[value] < barrier) this.blockClone[value] = this.newClone(value, NONE);
    this.blockCloneUse[value] = position;
    return this.blockClone[value];
  }

  /** Moves an instruction that is not dropped below the next one. */
  delay(fn: MachineFunction, instruction: MachineInstruction): void {
    fn.exchangeWithNext(instruction);
    this.dropped[instruction] = this.dropped[instruction + 1];
    this.dropped[instruction + 1] = 0;
    if ((fn.flags(instruction) & InstructionFlag.Rematerialisable) !== 0) {
      this.backing[fn.operandRegister(fn.operandStart(instruction))] = recipe(instruction);
    }
  }

  private isWorthHoisting(block: Block, loop: Block): boolean {
    const { frequency } = this.graph;
    return (
      frequency[block] > 1.5 * this.loops.entryFrequency[loop] &&
      frequency[block] > HOISTED_SHARE * frequency[loop]
    );
  }

  private newClone(value: Value, loop: Block): Value {
    const clone = this.count++;
    this.registerClass[clone] = this.registerClass[value];
    this.bytes[clone] = this.bytes[value];
    this.backing[clone] = this.backing[value];
    this.cloneLoop[clone] = loop;
    return clone;
  }

  private describeRegisters(fn: MachineFunction): void {
    const { ofRegister, bytes } = this;
    for (let register = 0; register < this.count; register++) {
      const home = fn.homeSlot(register);
      this.registerClass[register] = fn.registerClass(register);
      this.backing[register] = home === 0 ? UNDEFINED : home;
      bytes[register] = fn.registerBytes(register);
      this.useCount[register] = 0;
      this.loopClone[register] = NONE;
      this.blockCloneUse[register] = NONE;
      if (fn.copySource(register) === register) ofRegister[register] = register;
    }
    for (let register = 0; register < this.count; register++) {
      let known = register;
      while (ofRegister[known] === NONE) known = fn.copySource(known);
      const value = ofRegister[known];
      for (let copy = register; copy !== known; copy = fn.copySource(copy)) {
        ofRegister[copy] = value;
        bytes[value] = Math.max(bytes[value], bytes[copy]);
      }
    }
  }

  /** Also finds the definitions, which make a value ordinary or give it a recipe. */
  private countUses(fn: MachineFunction): void {
    const { ofRegister, useCount, backing } = this;
    for (let instruction = 0; instruction < fn.instructionCount; instruction++) {
      const repeatable = (fn.flags(instruction) & InstructionFlag.Rematerialisable) !== 0;
      this.dropped[instruction] = repeatable ? 1 : 0;
      const end = fn.operandEnd(instruction);
      for (let operand = fn.operandStart(instruction); operand < end; operand++) {
        const value = ofRegister[fn.operandRegister(operand)];
        if ((fn.operandConstraint(operand) & Constraint.Definition) === 0) useCount[value]++;
        else backing[value] = repeatable ? recipe(instruction) : UNBACKED;
      }
    }
    for (let edge = 0; edge < fn.edgeCount; edge++) {
      for (let i = fn.argumentCount(edge) - 1; i >= 0; i--)
        useCount[ofRegister[fn.argument(edge, i)]]++;
    }
    for (let block = 0; block < this.graph.blockCount; block++) {
      const original = fn.blockAt(block);
      for (let i = fn.parameterCount(original) - 1; i >= 0; i--) {
        backing[fn.parameter(original, i)] = UNBACKED;
      }
    }
  }

  /** One backward sweep is enough for what selection leaves behind. */
  private dropDeadCode(fn: MachineFunction): void {
    for (let instruction = fn.instructionCount - 1; instruction >= 0; instruction--) {
      if ((fn.flags(instruction) & InstructionFlag.Removable) === 0) continue;
      if (this.definesUsedValue(fn, instruction)) continue;
      this.dropped[instruction] = 1;
      const end = fn.operandEnd(instruction);
      for (let operand = fn.operandStart(instruction); operand < end; operand++) {
        if ((fn.operandConstraint(operand) & Constraint.Definition) !== 0) continue;
        this.useCount[this.ofRegister[fn.operandRegister(operand)]]--;
      }
    }
  }

  private definesUsedValue(fn: MachineFunction, instruction: MachineInstruction): boolean {
    const end = fn.operandEnd(instruction);
    for (let operand = fn.operandStart(instruction); operand < end; operand++) {
      if ((fn.operandConstraint(operand) & Constraint.Definition) === 0) continue;
      if (this.useCount[fn.operandRegister(operand)] > 0) return true;
    }
    return false;
  }
}
