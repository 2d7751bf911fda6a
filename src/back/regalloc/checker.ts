/**
 * Proves an allocation right, sharing no analysis with the allocator. It runs the machine function
 * and the final code side by side, tracking which values each location is sure to hold, to a fixed
 * point over all paths. It checks that:
 * - the final code runs the same instructions in the same order, but for removable ones;
 * - every use finds its value, whole, in its location, and every constraint is met;
 * - no move goes from memory to memory, and slots lie within the spill area;
 * - every callee-saved register that is written is saved, and what needs a frame has one.
 */

import { type Allocation, type FinalBlock, type Step, StepKind } from "../machine/allocation.ts";
import { Constraint, fixedRegister } from "../machine/constraints.ts";
import {
  type Edge,
  InstructionFlag,
  JUMP_OPCODE,
  type MachineBlock,
  type MachineFunction,
  type MachineInstruction,
  type Operand,
  type VirtualRegister,
} from "../machine/function.ts";
import {
  classOf,
  isArgumentSlot,
  isRegister,
  type Location,
  maskOf,
  REGISTER_COUNT,
  type RegisterFile,
  slotOffset,
} from "../machine/registers.ts";
import { type Binding, Knowledge, lowPart, recipePlace, UNDEFINED_PLACE } from "./knowledge.ts";

/** Throws if the allocation is wrong. */
export function checkAllocation(
  fn: MachineFunction,
  file: RegisterFile,
  allocation: Allocation,
): void {
  new Checker(fn, file, allocation).run();
}

/** A block of the machine function, paired with the step at which the final code runs it. */
interface Meeting {
  readonly block: MachineBlock;
  readonly step: Step;
  readonly knowledge: Knowledge;
  isPending: boolean;
}

const TIE = Constraint.Tied | Constraint.LooselyTied;
const DROPPABLE = InstructionFlag.Removable | InstructionFlag.Rematerialisable;

class Checker {
  private readonly values: VirtualRegister[] = [];
  /** By value: how many bytes a move must carry. */
  private readonly widths: number[] = [];
  private readonly blockOfStep: FinalBlock[] = [];
  private readonly meetings = new Map<number, Meeting>();
  private knowledge = new Knowledge();
  private step: Step = 0;

  constructor(
    private readonly fn: MachineFunction,
    private readonly file: RegisterFile,
    private readonly allocation: Allocation,
  ) {}

  run(): void {
    const { fn, allocation } = this;
    for (let block = 0; block < allocation.blockCount; block++) {
      while (this.blockOfStep.length < allocation.stepEnd(block)) this.blockOfStep.push(block);
    }
    this.describeValues();
    this.enter(false, 0);
    this.arrive(fn.blockAt(0));
    for (let hasChanged = true; hasChanged; ) {
      hasChanged = false;
      for (const meeting of this.meetings.values()) {
        if (!meeting.isPending) continue;
        meeting.isPending = false;
        hasChanged = true;
        this.runBlock(meeting);
      }
    }
  }

  private expect(condition: boolean, fault: string): void {
    if (!condition) throw new Error(`bad register allocation at step ${this.step}: ${fault}`);
  }

  /** Sees through copies, and notes the values that can be had without a definition being run. */
  private describeValues(): void {
    const { fn, values, widths } = this;
    for (let register = 0; register < fn.registerCount; register++) {
      let value = register;
      while (fn.copySource(value) !== value) value = fn.copySource(value);
      values.push(value);
      widths.push(0);
    }
    const places = values.map((value, register) =>
      value === register ? fn.homeSlot(value) || UNDEFINED_PLACE : null,
    );
    for (const [register, value] of values.entries()) {
      widths[value] = Math.max(widths[value], fn.registerBytes(register));
    }
    for (let instruction = 0; instruction < fn.instructionCount; instruction++) {
      const isRecipe = (fn.flags(instruction) & InstructionFlag.Rematerialisable) !== 0;
      for (const operand of this.operands(instruction, true)) {
        places[fn.operandRegister(operand)] = isRecipe ? recipePlace(instruction) : null;
      }
    }
    // A parameter is no wider than its narrowest argument.
    for (let hasChanged = true; hasChanged; ) {
      hasChanged = false;
      for (let edge = 0; edge < fn.edgeCount; edge++) {
        for (const [parameter, argument] of this.bindings(edge)) {
          places[parameter] = null;
          hasChanged ||= widths[argument] < widths[parameter];
          widths[parameter] = Math.min(widths[parameter], widths[argument]);
        }
      }
    }
    this.knowledge = new Knowledge(places);
  }

  private operands(instruction: MachineInstruction, definitions: boolean): Operand[] {
    const { fn } = this;
    const operands: Operand[] = [];
    for (
      let operand = fn.operandStart(instruction);
      operand < fn.operandEnd(instruction);
      operand++
    ) {
      if (this.has(operand, Constraint.Definition) === definitions) operands.push(operand);
    }
    return operands;
  }

  private has(operand: Operand, constraint: number): boolean {
    return (this.fn.operandConstraint(operand) & constraint) !== 0;
  }

  private bindings(edge: Edge): Binding[] {
    const { fn } = this;
    const target = fn.edgeTarget(edge);
    this.expect(fn.argumentCount(edge) === fn.parameterCount(target), "an edge lacks arguments");
    return Array.from({ length: fn.argumentCount(edge) }, (_, index) => [
      fn.parameter(target, index),
      this.values[fn.argument(edge, index)],
    ]);
  }

  /** A narrow parameter may be moved before it is bound, as the low part of its argument. */
  private withLowParts(bindings: Binding[]): Binding[] {
    return bindings.flatMap(([parameter, argument]): Binding[] => [
      [parameter, argument],
      [
        this.widths[parameter] < this.widths[argument] ? parameter : lowPart(parameter),
        lowPart(argument),
      ],
    ]);
  }

  private hasFrame(): boolean {
    return this.allocation.hasFrame(this.blockOfStep[this.step]);
  }

  private enter(hadFrame: boolean, block: FinalBlock): void {
    const { allocation } = this;
    const starts = allocation.startsFrame(block);
    this.expect(!(hadFrame && starts), "a second prologue");
    this.expect(
      allocation.hasFrame(block) === (hadFrame || starts),
      "paths disagree about the frame",
    );
    this.step = allocation.stepStart(block);
  }

  /** Runs moves and jumps up to the next instruction, or until they have gone round in a circle. */
  private runMoves(): void {
    const { allocation } = this;
    const jumps = new Set<Step>();
    while (allocation.kind(this.step) !== StepKind.Instruction && !jumps.has(this.step)) {
      if (allocation.kind(this.step) === StepKind.Jump) {
        jumps.add(this.step);
        this.enter(this.hasFrame(), allocation.jumpTarget(this.step));
      } else {
        this.runMove();
        this.step++;
      }
    }
  }

  private runMove(): void {
    const { allocation, fn, step } = this;
    const destination = allocation.destination(step);
    this.checkWrite(destination, allocation.bytes(step));
    if (allocation.kind(step) === StepKind.Rematerialise) {
      const instruction = allocation.instruction(step);
      this.checkLocation(fn.operandStart(instruction), destination);
      this.checkFrame(instruction);
      this.knowledge.set(destination, this.knowledge.valuesAt(recipePlace(instruction)));
      return;
    }
    const source = allocation.source(step);
    this.expect(isRegister(source) || isRegister(destination), "a move from memory to memory");
    this.expect(isRegister(source) || this.hasFrame(), "a slot is read without a frame");
    const carried = this.knowledge.valuesAt(source);
    this.knowledge.set(
      destination,
      carried.map((value) =>
        value >= 0 && this.widths[value] > allocation.bytes(step) ? lowPart(value) : value,
      ),
    );
  }

  private arrive(block: MachineBlock): void {
    this.runMoves();
    const key = this.step * this.fn.blockLimit + block;
    const meeting = this.meetings.get(key);
    if (meeting === undefined) {
      this.meetings.set(key, {
        block,
        step: this.step,
        knowledge: this.knowledge,
        isPending: true,
      });
    } else if (meeting.knowledge.meet(this.knowledge)) {
      meeting.isPending = true;
    }
  }

  private runBlock({ block, step, knowledge }: Meeting): void {
    const { fn, allocation } = this;
    this.knowledge = knowledge.copy();
    this.step = step;
    const last = fn.instructionEnd(block) - 1;
    for (let instruction = fn.instructionStart(block); instruction <= last; instruction++) {
      if (fn.opcode(instruction) === JUMP_OPCODE) break;
      const isNext =
        allocation.kind(this.step) === StepKind.Instruction &&
        allocation.instruction(this.step) === instruction;
      this.expect(isNext || (fn.flags(instruction) & DROPPABLE) !== 0, "an instruction is missing");
      if (!isNext) continue;
      this.runInstruction(instruction);
      if (instruction === last) break;
      this.step++;
      this.runMoves();
    }
    const end = this.step;
    const atEnd = this.knowledge;
    for (let edge = fn.edgeStart(block); edge < fn.edgeEnd(block); edge++) {
      this.knowledge = atEnd.copy();
      this.knowledge.bind(this.withLowParts(this.bindings(edge)));
      this.step = end;
      if (fn.opcode(last) !== JUMP_OPCODE) this.enter(this.hasFrame(), allocation.edgeTarget(edge));
      this.arrive(fn.edgeTarget(edge));
    }
  }

  private runInstruction(instruction: MachineInstruction): void {
    const { fn, allocation, knowledge } = this;
    const uses = this.operands(instruction, false);
    const definitions = this.operands(instruction, true);
    this.checkFrame(instruction);
    this.checkOperands([...uses, ...definitions]);
    for (const definition of definitions) {
      if (this.has(definition, Constraint.Early) && !this.has(definition, TIE)) {
        knowledge.set(allocation.location(definition), []);
      }
    }
    for (const use of uses) this.checkUse(instruction, use);
    for (let register = 0; register < REGISTER_COUNT; register++) {
      if ((fn.clobbers(instruction, classOf(register)) & maskOf(register)) === 0) continue;
      this.checkWrite(register, 0);
      knowledge.set(register, []);
    }
    for (const definition of definitions) knowledge.set(allocation.location(definition), []);
    for (const use of uses) {
      if (this.has(use, Constraint.Late)) this.checkUse(instruction, use);
    }
    for (const definition of definitions) {
      const value = fn.operandRegister(definition);
      const location = allocation.location(definition);
      this.checkWrite(location, fn.registerBytes(value));
      this.expect(
        isRegister(location) || fn.registerBytes(value) >= this.widths[value],
        "a partial store",
      );
      this.expect(knowledge.valuesAt(location).length === 0, "two definitions share a location");
      knowledge.define(value, location);
    }
  }

  private checkUse(instruction: MachineInstruction, use: Operand): void {
    const holds = (at: Operand, of: Operand): boolean =>
      this.knowledge.holds(this.allocation.location(at), this.values[this.fn.operandRegister(of)]);
    const commutes = (operand: Operand): boolean =>
      operand >= this.fn.operandStart(instruction) && this.has(operand, Constraint.Commutative);
    const first = commutes(use - 1) ? use : commutes(use - 2) ? use - 1 : null;
    const isFound =
      first === null
        ? holds(use, use)
        : (holds(first, first) && holds(first + 1, first + 1)) ||
          (holds(first, first + 1) && holds(first + 1, first));
    this.expect(
      isFound,
      `v${this.fn.operandRegister(use)} is not where instruction ${instruction} reads it`,
    );
  }

  private checkOperands(operands: Operand[]): void {
    const { allocation } = this;
    let slots = 0;
    for (const operand of operands) {
      this.checkLocation(operand, allocation.location(operand));
      if (!isRegister(allocation.location(operand)) && !this.has(operand, TIE)) slots++;
    }
    this.expect(slots <= 1, "more than one memory operand");
    this.expect(slots === 0 || this.hasFrame(), "a slot is used without a frame");
    for (const operand of operands) {
      const location = allocation.location(operand);
      if (!this.has(operand, TIE) || location === allocation.location(operand + 1)) continue;
      const mayDiffer =
        this.has(operand, Constraint.LooselyTied) && slots === 0 && isRegister(location);
      this.expect(mayDiffer, "tied operands differ");
    }
  }

  private checkLocation(operand: Operand, location: Location): void {
    const { fn } = this;
    if (this.has(operand, Constraint.Fixed)) {
      this.expect(
        location === fixedRegister(fn.operandConstraint(operand)),
        "not the fixed register",
      );
    } else if (isRegister(location)) {
      this.expect(
        classOf(location) === fn.registerClass(fn.operandRegister(operand)),
        "the wrong class",
      );
      this.expect(this.file.order.includes(location), "a register that is not allocatable");
    } else {
      this.expect(
        location > 0 && this.has(operand, Constraint.OrSlot),
        "an operand has no register",
      );
    }
  }

  private checkFrame(instruction: MachineInstruction): void {
    const needsFrame = (this.fn.flags(instruction) & InstructionFlag.NeedsFrame) !== 0;
    this.expect(!needsFrame || this.hasFrame(), "an instruction lacks its frame");
  }

  private checkWrite(location: Location, bytes: number): void {
    const { allocation } = this;
    if (!isRegister(location)) {
      const offset = slotOffset(location);
      const isInArea = !isArgumentSlot(location) && offset + bytes <= allocation.spillBytes;
      this.expect(
        isInArea && offset % bytes === 0 && this.hasFrame(),
        "a store outside the spill area",
      );
    } else if (this.file.calleeSaved.includes(location)) {
      const isSaved = (allocation.savedRegisters[classOf(location)] & maskOf(location)) !== 0;
      this.expect(isSaved && this.hasFrame(), "a callee-saved register is lost");
    }
  }
}
