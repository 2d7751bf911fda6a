/**
 * The state of instruction selection, and the few ways in which an instruction is put together.
 *
 * Every IR value has a virtual register. Folding one instruction into another just leaves the
 * first's register unused, and the allocator drops it. An integer narrower than its register has
 * garbage above it, so truncation is free; `Survey` knows where the upper half is zero.
 *
 * An operand is first *prepared* (`register`, `source`, `address`), which may append the code of a
 * constant, and only then is the instruction itself appended.
 */
import type { Func } from "../../../ir/function.ts";
import { type Block, ENTRY, NO_VALUE, type Value } from "../../../ir/ids.ts";
import type { Module } from "../../../ir/module.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { Constraint } from "../../machine/constraints.ts";
import {
  InstructionFlag,
  type MachineFunction,
  type VirtualRegister,
} from "../../machine/function.ts";
import { RegisterClass } from "../../machine/registers.ts";
import type { CodeOptions } from "../../options.ts";
import { Survey } from "../../survey.ts";
import { ArgumentPlaces } from "../abi/places.ts";
import { Base, Field, type Name, Place, SHAPE_BITS, Shape, Size } from "../machine.ts";
import type { FunctionPlan } from "../plan.ts";
import { Address, prepareAddress } from "./addresses.ts";
import { PreparedTest } from "./conditions.ts";
import { defineConstant } from "./constants.ts";

/** A virtual register, or one of the three below. */
export type Source = number;
export const ABSENT = -1;
/** The selector's `address`. */
export const MEMORY = -2;
/** The selector's `immediate`. */
export const IMMEDIATE = -3;

export function isFloatClass(type: Type): boolean {
  return type > Type.Ptr;
}

/** The exact size of an integer or pointer. */
export function exactSize(type: Type): Size {
  return type >= Type.I64 ? Size.Quad : type - Type.I8;
}

/** The size that arithmetic on it is done in. */
export function workingSize(type: Type): Size {
  return type >= Type.I64 ? Size.Quad : Size.Long;
}

function placeOf(source: Source): Place {
  return source >= 0 ? Place.Operand : source === ABSENT ? Place.None : -source;
}

export class Selector {
  readonly module: Module;
  readonly options: CodeOptions;
  readonly code: MachineFunction;
  readonly fn: Func;
  readonly plan: FunctionPlan;
  readonly survey: Survey;
  readonly address = new Address();
  readonly places = new ArgumentPlaces();
  readonly test = new PreparedTest();
  /** Where each constant is in the plan. */
  readonly constantIndexes = new Map<Value, number>();
  /** The registers that the edges of the block being finished pass. */
  readonly passed: VirtualRegister[] = [];
  immediate = 0;
  block: Block = ENTRY;
  /** The last instruction of the block so far that may have written memory. */
  lastWrite = NO_VALUE;
  /** The half of a product that was last selected together with the half after it. */
  earlyHalf = NO_VALUE;
  /** By value: its virtual register plus one. */
  private readonly registers: Int32Array;

  constructor(module: Module, options: CodeOptions, code: MachineFunction, plan: FunctionPlan) {
    this.module = module;
    this.options = options;
    this.code = code;
    this.fn = plan.fn;
    this.plan = plan;
    this.survey = new Survey(plan.fn);
    this.registers = plan.fn.sideTable(plan.fn.valueCount);
  }

  newRegister(type: Type): VirtualRegister {
    const bytes = type <= Type.I32 || type === Type.F32 ? 4 : type >= Type.F80 ? 16 : 8;
    return this.code.newRegister(
      isFloatClass(type) ? RegisterClass.Float : RegisterClass.Integer,
      bytes,
    );
  }

  register(value: Value): VirtualRegister {
    const known = value < this.registers.length ? this.registers[value] : 0;
    if (known !== 0) return known - 1;
    const register = this.newRegister(this.fn.type(value));
    const isShared = !this.fn.isConstant(value) || defineConstant(this, value, register);
    if (isShared && value < this.registers.length) this.registers[value] = register + 1;
    return register;
  }

  /** Whether the value is computed in this block for one user alone, which may fold it. */
  isOwned(value: Value): boolean {
    return this.survey.uses[value] === 1 && this.fn.blockOf(value) === this.block;
  }

  /** Whether the value is a load that its one user may do itself. */
  isFoldableLoad(value: Value): boolean {
    const { fn } = this;
    return (
      fn.op(value) === Op.Load &&
      this.isOwned(value) &&
      this.survey.writeBefore[value] === this.lastWrite &&
      value !== this.lastWrite
    );
  }

  /** Prepares the address of a load or store. */
  memoryOf(access: Value): Source {
    return prepareAddress(this, this.fn.first(access), this.fn.immediate(access));
  }

  /** A register, or memory if the value is a load that can be folded into an access of its size. */
  registerOrMemory(value: Value): Source {
    const type = this.fn.type(value);
    return type < Type.F80 && this.isFoldableLoad(value)
      ? this.memoryOf(value)
      : this.register(value);
  }

  registerOrImmediate(value: Value): Source {
    return this.fn.isSmallInteger(value) ? this.constant(this.fn.low(value)) : this.register(value);
  }

  /** Any kind of source, for an operation in the type's `workingSize`. */
  source(value: Value): Source {
    const isNarrow = this.fn.type(value) < Type.I32;
    return isNarrow || this.fn.isSmallInteger(value)
      ? this.registerOrImmediate(value)
      : this.registerOrMemory(value);
  }

  constant(immediate: number): Source {
    this.immediate = immediate;
    return IMMEDIATE;
  }

  /** Appends an instruction; its operands follow, and `finish` last. */
  start(shape: Shape, name: Name, source: Source, destination: Source = ABSENT, form = 0): void {
    const { code, address } = this;
    const opcode = shape | (name << SHAPE_BITS);
    const places =
      form | (placeOf(source) << Field.Source) | (placeOf(destination) << Field.Destination);
    if (source !== MEMORY && destination !== MEMORY) {
      code.append(opcode, places, 0, 0, this.immediate);
      return;
    }
    const index = address.index === ABSENT ? 0 : address.shift + 1;
    const whole = places | (address.base << Field.Base) | (index << Field.Index);
    code.append(opcode, whole, address.displacement, address.subject, this.immediate);
    if (address.base === Base.Slot || address.base === Base.Outgoing)
      code.addFlags(InstructionFlag.NeedsFrame);
  }

  finish(source: Source, destination: Source = ABSENT, constraint = Constraint.Register): void {
    const { code, address } = this;
    if (source >= 0) code.use(source, constraint);
    if (source !== MEMORY && destination !== MEMORY) return;
    if (address.register !== ABSENT) code.use(address.register);
    if (address.index !== ABSENT) code.use(address.index);
  }

  /** `name source, result`. The source may be in a spill slot unless the constraint says not. */
  unary(
    name: Name,
    result: VirtualRegister,
    source: Source,
    constraint = Constraint.OrSlot,
    form = 0,
  ): void {
    this.start(Shape.Unary, name, source, ABSENT, form);
    this.code.addFlags(InstructionFlag.Removable);
    this.code.define(result);
    this.finish(source, ABSENT, constraint);
  }

  /** `result = left; name source, result`, with every operand in a register. */
  binary(
    name: Name,
    result: VirtualRegister,
    left: VirtualRegister,
    source: Source,
    form = 0,
  ): void {
    this.start(Shape.Binary, name, source, ABSENT, form);
    this.code.addFlags(InstructionFlag.Removable);
    this.code.define(result, Constraint.Tied);
    this.code.use(left);
    this.finish(source);
  }

  /** As `binary`, into a new register of the type. */
  combine(
    name: Name,
    type: Type,
    left: VirtualRegister,
    source: Source,
    form = 0,
  ): VirtualRegister {
    const result = this.newRegister(type);
    this.binary(name, result, left, source, form);
    return result;
  }

  /** As `unary`, into a new register of the type. */
  derive(name: Name, type: Type, source: Source, form = 0): VirtualRegister {
    const result = this.newRegister(type);
    this.unary(name, result, source, Constraint.Register, form);
    return result;
  }

  /** `name source, address`. */
  toMemory(name: Name, source: Source): void {
    this.start(Shape.Effect, name, source, MEMORY);
    this.finish(source, MEMORY);
  }

  /** The form of an instruction with a leading immediate. */
  control(immediate: number): number {
    this.immediate = immediate;
    return 1 << Field.HasControl;
  }

  /** Makes a value the same bits as a register. */
  alias(value: Value, register: VirtualRegister): void {
    this.code.copy(this.register(value), register);
  }
}
