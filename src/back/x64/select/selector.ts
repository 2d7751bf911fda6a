import { NO_VALUE, type Value } from "../../../ir/ids.ts";
import type { Signature } from "../../../ir/signature.ts";
import { isDoubleVector, Type } from "../../../ir/types.ts";
import { Constraint } from "../../machine/constraints.ts";
import { InstructionFlag, type VirtualRegister } from "../../machine/function.ts";
import { Selection } from "../../select/selection.ts";
import { ArgumentPlaces } from "../abi/places.ts";
import { Base, Field, type Name, Place, SHAPE_BITS, Shape, Size } from "../machine.ts";
import type { X64Plan } from "../plan.ts";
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

export class Selector extends Selection<X64Plan> {
  readonly address = new Address();
  readonly places = new ArgumentPlaces();
  readonly test = new PreparedTest();
  /** Where each constant is in the plan. */
  readonly constantIndexes = new Map<Value, number>();
  immediate = 0;
  /** The half of a product that was last selected together with the half after it. */
  earlyHalf = NO_VALUE;

  protected defineConstant(value: Value, register: VirtualRegister): boolean {
    return defineConstant(this, value, register);
  }

  protected stackSizeOf(signature: Signature): number {
    return this.places.assign(signature).stackSize;
  }

  /** Prepares the address of a load or store. */
  memoryOf(access: Value): Source {
    return prepareAddress(this, this.fn.first(access), this.fn.immediate(access));
  }

  /**
   * A register, or memory if the value is a load that can be folded into an access of its size. SSE
   * would need a vector to be aligned.
   */
  registerOrMemory(value: Value): Source {
    const type = this.fn.type(value);
    return (type < Type.F80 || isDoubleVector(type)) && this.isFoldableLoad(value)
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

  /** `result = left; name source, result`, with no operand in a spill slot. */
  binary(
    name: Name,
    result: VirtualRegister,
    left: VirtualRegister,
    source: Source,
    form = 0,
  ): void {
    const isDouble = this.code.registerBytes(result) === 32;
    this.start(isDouble ? Shape.Untied : Shape.Binary, name, source, ABSENT, form);
    this.code.addFlags(InstructionFlag.Removable);
    this.code.define(result, isDouble ? Constraint.Register : Constraint.Tied);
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

  /** The form of an instruction that leaves, or can use, the carry of an addition or subtraction. */
  carryOf(sum: Value): number {
    this.immediate = sum;
    return 1 << Field.NamesCarry;
  }

  /** The form of an instruction with a leading immediate. */
  control(immediate: number): number {
    this.immediate = immediate;
    return 1 << Field.HasControl;
  }
}
