/**
 * Writes instructions on physical registers, and makes up for what one instruction cannot hold:
 * large offsets go through the scratch register, and long constants follow the function's code.
 */

import { Type } from "../../../ir/types.ts";
import { Riscv64Relocation as Relocation } from "../../../object/riscv64-relocations.ts";
import type { Label } from "../../code-buffer.ts";
import type { Register } from "../../machine/registers.ts";
import type { RecipeEmitter } from "../../recipes/emitter.ts";
import type { FrameOp } from "../../unwind.ts";
import {
  highPart,
  lowPart,
  STEP_INSTRUCTIONS,
  StepKind,
  splitConstant,
} from "../instructions/constants.ts";
import type { Form } from "../instructions/form.ts";
import { instructionSet } from "../instructions/instruction-set.ts";
import { FIRST_FLOAT, RA, T1, ZERO } from "../instructions/registers.ts";
import { JUMP_REACH } from "../instructions/rules.ts";
import { SCRATCH } from "../registers.ts";
import type { InstructionSink } from "./sinks.ts";

/** By type. A byte or a half is zero-extended, and a word sign-extended. */
export const LOADS = ["", "lbu", "lhu", "lw", "ld", "", "ld", "flw", "fld"];
export const STORES = ["", "sb", "sh", "sw", "sd", "", "sd", "fsw", "fsd"];
/** Flipping the lowest bit of the index negates one. */
const BRANCHES = ["beq", "bne", "blt", "bge", "bltu", "bgeu"];

export enum Condition {
  Equal,
  NotEqual,
  Less,
  GreaterOrEqual,
  Lower,
  HigherOrSame,
}

/** A constant that takes more instructions than this is loaded from memory. */
const MOST_STEPS = 4;
const MOST_FLOAT_STEPS = 2;

export function isImmediate(value: number): boolean {
  return value >= -2048 && value < 2048;
}

export class Emitter implements RecipeEmitter {
  private readonly instructions = instructionSet();
  private global = 0;
  /** The most bytes that the code so far can take. */
  private size = 0;
  /** Whether the function is so long that `jal` may not cross it. */
  private isHuge = false;
  private readonly pool = new Map<string, { label: Label; low: number; high: number }>();

  constructor(
    readonly sink: InstructionSink,
    private readonly isNearCall: (from: number, to: number) => boolean,
  ) {}

  writeFunction(global: number, write: () => void): void {
    this.global = global;
    for (this.isHuge = false; ; this.isHuge = true) {
      this.sink.begin(global);
      this.size = 0;
      this.pool.clear();
      write();
      if (this.isHuge || this.size < JUMP_REACH) break;
    }
    if (this.pool.size > 0) this.sink.align(8);
    for (const { label, low, high } of this.pool.values()) {
      this.bind(label);
      this.sink.word(low);
      this.sink.word(high);
    }
  }

  /** Operands come in the order in which they are written; a rounding mode may follow them. */
  emit(name: string, first = 0, second = 0, third = 0, fourth = 0): void {
    const form = this.prepare(name, first, second, third);
    this.sink.operands[3] = fourth;
    form.check(this.sink.operands);
    this.sink.instruction(form);
  }

  /** A pseudo-instruction may stand for eight. */
  skip(count: number): void {
    this.size += count * 32;
  }

  newLabel(): Label {
    return this.sink.newLabel();
  }

  bind(label: Label): void {
    this.sink.bind(label);
  }

  mark(label: Label): void {
    this.bind(label);
  }

  unwind(op: FrameOp, dwarfRegister = 0, offset = 0): void {
    this.sink.frame(op, dwarfRegister, offset);
  }

  jump(label: Label): void {
    if (this.isHuge) this.accessLabel("jalr", ZERO, SCRATCH, label);
    else this.sink.branch(this.prepare("jal", ZERO, 0, 0), label);
  }

  branch(condition: Condition, left: Register, right: Register, label: Label): void {
    if (!this.isHuge) {
      this.branchNearby(condition, left, right, label);
      return;
    }
    const skip = this.newLabel();
    this.branchNearby(condition ^ 1, left, right, skip);
    this.jump(label);
    this.bind(skip);
  }

  /** For a label within the same recipe. It leaves the scratch register alone. */
  branchNearby(condition: Condition, left: Register, right: Register, label: Label): void {
    this.size += 4;
    this.sink.branch(this.prepare(BRANCHES[condition], left, right, 0), label);
  }

  branchIfDifferent(left: Register, right: Register, label: Label): void {
    this.branch(Condition.NotEqual, left, right, label);
  }

  /** The table follows the jump, and holds distances from the `auipc`. */
  jumpThroughTable(index: Register, spare: Register, targets: readonly Label[]): void {
    const { sink } = this;
    const base = this.newLabel();
    this.emit("slli", SCRATCH, index, 2);
    sink.align(4);
    this.bind(base);
    // Two full instructions, three compressed ones and padding take sixteen bytes.
    this.emit("auipc", spare, 0);
    this.emit("add", SCRATCH, SCRATCH, spare);
    this.emit("lw", SCRATCH, 16, SCRATCH);
    this.emit("add", SCRATCH, SCRATCH, spare);
    this.callRegister(SCRATCH, true);
    sink.align(4);
    for (const target of targets) sink.distance(target, base);
    this.size += targets.length * 4;
  }

  callGlobal(global: number, isTail: boolean): void {
    const link = isTail ? ZERO : RA;
    // For the long form, or for a thunk that the short one may need.
    this.size += 8;
    if (!this.isHuge && this.isNearCall(this.global, global))
      this.relocated("jal", link, 0, Relocation.Jal, global);
    else this.sink.transfer(link, isTail ? T1 : RA, global);
  }

  callRegister(register: Register, isTail: boolean): void {
    this.emit("jalr", isTail ? ZERO : RA, 0, register);
  }

  return(): void {
    this.callRegister(RA, true);
  }

  trap(): void {
    this.emit("unimp");
  }

  move(to: Register, from: Register, bytes: number): void {
    if (to < FIRST_FLOAT) {
      if (from < FIRST_FLOAT) this.emit("addi", to, from, 0);
      else this.emit(bytes === 4 ? "fmv.x.w" : "fmv.x.d", to, from);
    } else if (from < FIRST_FLOAT) this.emit(bytes === 4 ? "fmv.w.x" : "fmv.d.x", to, from);
    else this.emit("fsgnj.d", to, from, from);
  }

  load(type: Type, register: Register, base: Register, offset: number): void {
    this.access(LOADS[type], register, base, offset);
  }

  store(type: Type, register: Register, base: Register, offset: number): void {
    this.access(STORES[type], register, base, offset);
  }

  access(name: string, register: Register, base: Register, offset: number): void {
    if (isImmediate(offset)) {
      this.emit(name, register, offset, base);
      return;
    }
    this.addOffset(SCRATCH, base, offset - lowPart(offset));
    this.emit(name, register, lowPart(offset), SCRATCH);
  }

  /** A load or store of a global that binds locally; `spare` takes the upper part of its address. */
  accessGlobal(
    name: string,
    register: Register,
    spare: Register,
    global: number,
    addend: number,
  ): void {
    this.relocated("auipc", spare, 0, Relocation.PcRelHi20, global, addend);
    this.sink.completePair(this.prepare(name, register, 0, spare));
  }

  constant(register: Register, low: number, high: number): void {
    if (high === low >> 31 && isImmediate(low)) this.emit("addi", register, ZERO, low);
    else if (!this.build(register, low, high, MOST_STEPS))
      this.accessLabel("ld", register, register, this.pooled(low, high));
  }

  floatConstant(type: Type, register: Register, low: number, high: number): void {
    const bytes = type === Type.F32 ? 4 : 8;
    const upper = type === Type.F32 ? low >> 31 : high;
    if (low === 0 && upper === 0) this.move(register, ZERO, bytes);
    else if (this.build(SCRATCH, low, upper, MOST_FLOAT_STEPS)) this.move(register, SCRATCH, bytes);
    else this.accessLabel("fld", register, SCRATCH, this.pooled(low, high));
  }

  address(register: Register, global: number, addend: number, isLocal: boolean): void {
    if (isLocal) {
      this.locate(register, Relocation.PcRelHi20, global, addend);
      return;
    }
    this.loadTableEntry(register, Relocation.GotHi20, global);
    if (addend !== 0) this.addOffset(register, register, addend);
  }

  /** The address of what a relocation for an `auipc` names. */
  locate(register: Register, type: Relocation, global: number, addend = 0): void {
    this.relocated("auipc", register, 0, type, global, addend);
    this.sink.completePair(this.prepare("addi", register, register, 0));
  }

  /** Loads the global's entry of the kind that the relocation names from the global offset table. */
  loadTableEntry(register: Register, type: Relocation, global: number): void {
    this.relocated("auipc", register, 0, type, global);
    this.sink.completePair(this.prepare("ld", register, 0, register));
  }

  relocated(
    name: string,
    result: Register,
    source: Register,
    type: Relocation,
    global: number,
    addend = 0,
  ): void {
    this.sink.relocated(this.prepare(name, result, source, 0), type, global, addend);
  }

  addOffset(result: Register, base: Register, offset: number): void {
    if (isImmediate(offset)) {
      this.emit("addi", result, base, offset);
    } else {
      this.constant(SCRATCH, offset | 0, Math.floor(offset / 2 ** 32));
      this.emit("add", result, base, SCRATCH);
    }
  }

  subtract(result: Register, left: Register, right: Register): void {
    this.emit("sub", result, left, right);
  }

  alignDown(result: Register, source: Register, alignment: number): void {
    if (isImmediate(-alignment)) {
      this.emit("andi", result, source, -alignment);
    } else {
      this.emit("lui", SCRATCH, highPart(-alignment));
      this.emit("and", result, source, SCRATCH);
    }
  }

  /** Makes a constant from immediates, unless that takes too many instructions. */
  private build(register: Register, low: number, high: number, mostSteps: number): boolean {
    const steps = splitConstant(low, high);
    if (steps.length > mostSteps) return false;
    steps.forEach(({ kind, operand }, index) => {
      if (kind === StepKind.LoadUpper) this.emit("lui", register, operand);
      else this.emit(STEP_INSTRUCTIONS[kind], register, index === 0 ? ZERO : register, operand);
    });
    return true;
  }

  private pooled(low: number, high: number): Label {
    this.size += 16;
    const key = `${low} ${high}`;
    const entry = this.pool.get(key) ?? { label: this.newLabel(), low, high };
    this.pool.set(key, entry);
    return entry.label;
  }

  private accessLabel(name: string, register: Register, spare: Register, label: Label): void {
    this.sink.reachLabel(this.prepare("auipc", spare, 0, 0), label);
    this.sink.completePair(this.prepare(name, register, 0, spare));
  }

  private prepare(name: string, first: number, second: number, third: number): Form {
    const { operands } = this.sink;
    operands[0] = first;
    operands[1] = second;
    operands[2] = third;
    this.size += 4;
    return this.instructions.form(name);
  }
}
