/**
 * The machine IR: what instruction selection hands to the register allocator, for every CPU.
 *
 * Opcodes and payload words mean something only to the target. The rules are these:
 * - It is in SSA form with block parameters: a virtual register has one definition, which
 *   dominates its uses. One that is never defined holds garbage and costs nothing.
 * - Blocks are filled one after another in layout order, the entry first. The entry has no
 *   parameters and no predecessors, and every block can be reached from it. Register arguments
 *   are the fixed definitions of its first instruction, which need emit no code.
 * - A block's last instruction is its terminator, and is followed by the block's edges. Any edge
 *   may carry arguments, and a terminator may define temporaries, but nothing that is used later.
 * - Nothing but virtual registers is live between instructions. In particular condition flags are
 *   not, so a compare and its branch are one instruction, and inserted code may destroy flags.
 *
 * One object is reused for function after function; see `reset`.
 */

import { Constraint } from "./constraints.ts";
import { IntList } from "./int-list.ts";
import { argumentSlot, type Location, type RegisterClass, type RegisterMask } from "./registers.ts";

export type VirtualRegister = number;
export type MachineBlock = number;
export type MachineInstruction = number;
/** An instruction's operands have consecutive numbers, in the order they were added. */
export type Operand = number;
/** A block's outgoing edges have consecutive numbers, in the order they were added. */
export type Edge = number;

/** The opcode of the terminator that `jump` appends. Targets' opcodes are not negative. */
export const JUMP_OPCODE = -1;

/** Bit flags; combine them with `|`. */
export enum InstructionFlag {
  None = 0,
  /** It has no effect but its definitions, and is dropped if nothing uses them. */
  Removable = 1,
  /**
   * Its one operand is a definition that is cheap and the same everywhere: a constant, or a frame
   * or symbol address. The allocator drops, moves and repeats it at will, also straight into a
   * slot if the operand allows one. So it may stand anywhere, and need not dominate its uses.
   */
  Rematerialisable = 2,
  /** It must run after the prologue: it calls, or touches the frame or the stack pointer. */
  NeedsFrame = 4,
  /** A terminator whose block is copied into those that jump to it: the computed-goto dispatch. */
  Replicated = 8,
}

enum InstructionField {
  Opcode,
  Flags,
  Position,
  OperandStart,
  OperandEnd,
  /** One word per register class. */
  Clobbers,
  Payload = 7,
  Size = 11,
}

enum BlockField {
  InstructionStart,
  InstructionEnd,
  ParameterStart,
  ParameterEnd,
  EdgeStart,
  EdgeEnd,
  Size,
}

enum EdgeField {
  Target,
  ArgumentStart,
  ArgumentEnd,
  Size,
}

enum RegisterField {
  Class,
  Bytes,
  Original,
  Home,
  Size,
}

export class MachineFunction {
  /** The source position given to instructions as they are appended. */
  currentPosition = 0;
  /** Set for a caller of `setjmp`: no two values then share a spill slot. */
  returnsTwice = false;

  private readonly registers = new IntList();
  private readonly instructions = new IntList();
  private readonly operandRegisters = new IntList();
  private readonly operandConstraints = new IntList();
  private readonly blocks = new IntList();
  private readonly frequencies: number[] = [];
  private readonly layout = new IntList();
  private readonly parameters = new IntList();
  private readonly edges = new IntList();
  private readonly edgeArguments = new IntList();
  /** Where the records of the block and the instruction being built start. */
  private openBlock = 0;
  private openInstruction = 0;

  registerCount = 0;
  instructionCount = 0;
  edgeCount = 0;

  /** Empties the function, keeping its storage. */
  reset(): void {
    this.currentPosition = 0;
    this.returnsTwice = false;
    this.registerCount = 0;
    this.instructionCount = 0;
    this.edgeCount = 0;
    this.registers.clear();
    this.instructions.clear();
    this.operandRegisters.clear();
    this.operandConstraints.clear();
    this.blocks.clear();
    this.frequencies.length = 0;
    this.layout.clear();
    this.parameters.clear();
    this.edges.clear();
    this.edgeArguments.clear();
  }

  // Building

  /** `bytes` is how much of the register a move or a spill must preserve: 4, 8, 16 or 32. */
  newRegister(registerClass: RegisterClass, bytes: number): VirtualRegister {
    const at = this.registers.extend(RegisterField.Size);
    const words = this.registers.items;
    words[at + RegisterField.Class] = registerClass;
    words[at + RegisterField.Bytes] = bytes;
    words[at + RegisterField.Original] = this.registerCount;
    words[at + RegisterField.Home] = 0;
    return this.registerCount++;
  }

  /**
   * Defines `target` as the same bits as `source`, of the same class, at no cost and at any time
   * (also after uses of `target`). The sizes may differ: the larger is preserved.
   */
  copy(target: VirtualRegister, source: VirtualRegister): void {
    this.registers.items[target * RegisterField.Size + RegisterField.Original] = source;
  }

  /**
   * Defines `register` as a stack argument, which is read from its slot whenever needed. Nothing
   * may overwrite the slot, as the stack arguments of a tail call would.
   */
  defineStackArgument(register: VirtualRegister, offset: number): void {
    this.registers.items[register * RegisterField.Size + RegisterField.Home] = argumentSlot(offset);
  }

  /** `frequency` is how often the block is expected to run; only ratios matter. */
  newBlock(frequency: number): MachineBlock {
    this.blocks.extend(BlockField.Size);
    return this.frequencies.push(frequency) - 1;
  }

  /** Puts `block` next in the layout, and makes it the one that is appended to. */
  startBlock(block: MachineBlock): void {
    const at = block * BlockField.Size;
    const words = this.blocks.items;
    words[at + BlockField.InstructionStart] = this.instructionCount;
    words[at + BlockField.InstructionEnd] = this.instructionCount;
    words[at + BlockField.ParameterStart] = this.parameters.length;
    words[at + BlockField.ParameterEnd] = this.parameters.length;
    words[at + BlockField.EdgeStart] = this.edgeCount;
    words[at + BlockField.EdgeEnd] = this.edgeCount;
    this.layout.push(block);
    this.openBlock = at;
  }

  addParameter(register: VirtualRegister): void {
    this.parameters.push(register);
    this.blocks.items[this.openBlock + BlockField.ParameterEnd]++;
  }

  /** Appends an instruction; `use`, `define`, `clobber` and `addFlags` then apply to it. */
  append(
    opcode: number,
    payload0 = 0,
    payload1 = 0,
    payload2 = 0,
    payload3 = 0,
  ): MachineInstruction {
    const at = this.instructions.extend(InstructionField.Size);
    const words = this.instructions.items;
    words[at + InstructionField.Opcode] = opcode;
    words[at + InstructionField.Flags] = InstructionFlag.None;
    words[at + InstructionField.Position] = this.currentPosition;
    words[at + InstructionField.OperandStart] = this.operandRegisters.length;
    words[at + InstructionField.OperandEnd] = this.operandRegisters.length;
    words[at + InstructionField.Clobbers] = 0;
    words[at + InstructionField.Clobbers + 1] = 0;
    words[at + InstructionField.Payload] = payload0;
    words[at + InstructionField.Payload + 1] = payload1;
    words[at + InstructionField.Payload + 2] = payload2;
    words[at + InstructionField.Payload + 3] = payload3;
    this.openInstruction = at;
    this.blocks.items[this.openBlock + BlockField.InstructionEnd]++;
    return this.instructionCount++;
  }

  addFlags(flags: InstructionFlag): void {
    this.instructions.items[this.openInstruction + InstructionField.Flags] |= flags;
  }

  use(register: VirtualRegister, constraint: Constraint = Constraint.Register): void {
    this.operandRegisters.push(register);
    this.operandConstraints.push(constraint);
    this.instructions.items[this.openInstruction + InstructionField.OperandEnd]++;
  }

  define(register: VirtualRegister, constraint: Constraint = Constraint.Register): void {
    this.use(register, constraint | Constraint.Definition);
  }

  /** Adds an operand that is a scratch register, shared with no other operand. */
  temporary(registerClass: RegisterClass): void {
    this.define(this.newRegister(registerClass, 8), Constraint.Early);
  }

  /**
   * The instruction destroys these registers after reading its uses. The masks may include those
   * of fixed definitions. For one destroyed earlier, add a fixed, early definition.
   */
  clobber(integers: RegisterMask, floats: RegisterMask): void {
    const at = this.openInstruction + InstructionField.Clobbers;
    this.instructions.items[at] |= integers;
    this.instructions.items[at + 1] |= floats;
  }

  /** Adds an edge from the current block; `addArgument` then applies to it. */
  addEdge(target: MachineBlock): void {
    const at = this.edges.extend(EdgeField.Size);
    const words = this.edges.items;
    words[at + EdgeField.Target] = target;
    words[at + EdgeField.ArgumentStart] = this.edgeArguments.length;
    words[at + EdgeField.ArgumentEnd] = this.edgeArguments.length;
    this.blocks.items[this.openBlock + BlockField.EdgeEnd] = ++this.edgeCount;
  }

  addArgument(register: VirtualRegister): void {
    this.edgeArguments.push(register);
    this.edges.items[(this.edgeCount - 1) * EdgeField.Size + EdgeField.ArgumentEnd]++;
  }

  /** Ends the block with an unconditional jump, and adds its edge. */
  jump(target: MachineBlock): void {
    this.append(JUMP_OPCODE);
    this.addEdge(target);
  }

  /** Reorders two instructions of one block, neither its terminator. */
  exchangeWithNext(instruction: MachineInstruction): void {
    const words = this.instructions.items;
    const first = instruction * InstructionField.Size;
    for (let at = first; at < first + InstructionField.Size; at++) {
      const word = words[at];
      words[at] = words[at + InstructionField.Size];
      words[at + InstructionField.Size] = word;
    }
  }

  // Reading. Every start is inclusive and every end exclusive.

  registerClass(register: VirtualRegister): RegisterClass {
    return this.registers.items[register * RegisterField.Size + RegisterField.Class];
  }

  registerBytes(register: VirtualRegister): number {
    return this.registers.items[register * RegisterField.Size + RegisterField.Bytes];
  }

  /** The register that `register` is a copy of, or itself. */
  copySource(register: VirtualRegister): VirtualRegister {
    return this.registers.items[register * RegisterField.Size + RegisterField.Original];
  }

  /** The slot of a stack argument, or 0. */
  homeSlot(register: VirtualRegister): Location {
    return this.registers.items[register * RegisterField.Size + RegisterField.Home];
  }

  /** One more than the highest block number. */
  get blockLimit(): number {
    return this.frequencies.length;
  }

  /** How many blocks have been started. */
  get layoutLength(): number {
    return this.layout.length;
  }

  blockAt(layoutIndex: number): MachineBlock {
    return this.layout.items[layoutIndex];
  }

  frequency(block: MachineBlock): number {
    return this.frequencies[block];
  }

  instructionStart(block: MachineBlock): MachineInstruction {
    return this.blocks.items[block * BlockField.Size + BlockField.InstructionStart];
  }

  instructionEnd(block: MachineBlock): MachineInstruction {
    return this.blocks.items[block * BlockField.Size + BlockField.InstructionEnd];
  }

  parameterCount(block: MachineBlock): number {
    const at = block * BlockField.Size;
    const words = this.blocks.items;
    return words[at + BlockField.ParameterEnd] - words[at + BlockField.ParameterStart];
  }

  parameter(block: MachineBlock, index: number): VirtualRegister {
    const start = this.blocks.items[block * BlockField.Size + BlockField.ParameterStart];
    return this.parameters.items[start + index];
  }

  edgeStart(block: MachineBlock): Edge {
    return this.blocks.items[block * BlockField.Size + BlockField.EdgeStart];
  }

  edgeEnd(block: MachineBlock): Edge {
    return this.blocks.items[block * BlockField.Size + BlockField.EdgeEnd];
  }

  edgeTarget(edge: Edge): MachineBlock {
    return this.edges.items[edge * EdgeField.Size + EdgeField.Target];
  }

  argumentCount(edge: Edge): number {
    const at = edge * EdgeField.Size;
    const words = this.edges.items;
    return words[at + EdgeField.ArgumentEnd] - words[at + EdgeField.ArgumentStart];
  }

  argument(edge: Edge, index: number): VirtualRegister {
    const start = this.edges.items[edge * EdgeField.Size + EdgeField.ArgumentStart];
    return this.edgeArguments.items[start + index];
  }

  opcode(instruction: MachineInstruction): number {
    return this.field(instruction, InstructionField.Opcode);
  }

  flags(instruction: MachineInstruction): InstructionFlag {
    return this.field(instruction, InstructionField.Flags);
  }

  position(instruction: MachineInstruction): number {
    return this.field(instruction, InstructionField.Position);
  }

  /** `index` is 0 to 3. */
  payload(instruction: MachineInstruction, index: number): number {
    return this.field(instruction, InstructionField.Payload + index);
  }

  clobbers(instruction: MachineInstruction, registerClass: RegisterClass): RegisterMask {
    return this.field(instruction, InstructionField.Clobbers + registerClass);
  }

  operandStart(instruction: MachineInstruction): Operand {
    return this.field(instruction, InstructionField.OperandStart);
  }

  operandEnd(instruction: MachineInstruction): Operand {
    return this.field(instruction, InstructionField.OperandEnd);
  }

  get parameterAndArgumentCount(): number {
    return this.parameters.length + this.edgeArguments.length;
  }

  get operandCount(): number {
    return this.operandRegisters.length;
  }

  operandRegister(operand: Operand): VirtualRegister {
    return this.operandRegisters.items[operand];
  }

  operandConstraint(operand: Operand): Constraint {
    return this.operandConstraints.items[operand];
  }

  private field(instruction: MachineInstruction, field: number): number {
    return this.instructions.items[instruction * InstructionField.Size + field];
  }
}
