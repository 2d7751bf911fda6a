/**
 * The state of selection for AArch64. Asking for a value's register may append the code of a
 * constant, so an instruction's registers are found first and the instruction is appended last.
 */
import type { Value } from "../../../ir/ids.ts";
import type { Module } from "../../../ir/module.ts";
import { Op } from "../../../ir/ops.ts";
import type { Signature } from "../../../ir/signature.ts";
import { Type } from "../../../ir/types.ts";
import {
  InstructionFlag,
  type MachineFunction,
  type VirtualRegister,
} from "../../machine/function.ts";
import type { CodeOptions } from "../../options.ts";
import { Selection } from "../../select/selection.ts";
import { ArgumentPlaces } from "../abi/places.ts";
import type { Arm64Plan, Recipe } from "../emit/cursor.ts";
import type { Emitter } from "../emit/emitter.ts";
import { Notation, ZERO_REGISTER } from "../instructions/operands.ts";
import { defineConstant } from "./constants.ts";

/** In place of a virtual register: the zero register. */
export const ZERO = -1;

/** One instruction. Registers among the values are virtual. */
interface Operation {
  readonly name: string;
  readonly shape: string;
  readonly values: readonly number[];
}

export class Selector extends Selection<Arm64Plan> {
  constructor(
    module: Module,
    options: CodeOptions,
    code: MachineFunction,
    plan: Arm64Plan,
    /** Only to ask what instructions can hold. */
    readonly out: Emitter,
  ) {
    super(module, options, code, plan);
  }

  protected defineConstant(value: Value, register: VirtualRegister): boolean {
    defineConstant(this, value, register);
    return true;
  }

  protected stackSizeOf(signature: Signature): number {
    return new ArgumentPlaces(signature).stackSize;
  }

  override newRegister(type: Type): VirtualRegister {
    if (type >= Type.F128) this.plan.hasWideValues = true;
    return super.newRegister(type);
  }

  registerOrZero(value: Value): VirtualRegister {
    const { fn } = this;
    return fn.op(value) === Op.Integer && fn.isInteger(value, 0) ? ZERO : this.register(value);
  }

  /** Appends an instruction. Its operands follow, in the order in which the recipe reads them. */
  append(recipe: Recipe, flags = InstructionFlag.None): void {
    this.code.append(this.plan.recipes.push(recipe) - 1);
    this.code.addFlags(flags);
  }

  /** Appends a recipe whose one result is a function of its other operands. */
  expand(result: VirtualRegister, uses: readonly VirtualRegister[], recipe: Recipe): void {
    this.append(recipe, InstructionFlag.Removable);
    this.code.define(result);
    for (const register of uses) this.code.use(register);
  }

  /** `name result, values...`. */
  compute(result: VirtualRegister, name: string, shape: string, ...values: number[]): void {
    const { uses, recipe } = this.prepare({ name, shape, values: [result, ...values] });
    this.append(recipe, InstructionFlag.Removable);
    this.code.define(result);
    for (let index = 1; index < uses.length; index++) this.code.use(uses[index]);
  }

  /** As `compute`, into a new register of the type. */
  derive(type: Type, name: string, shape: string, ...values: number[]): VirtualRegister {
    const result = this.newRegister(type);
    this.compute(result, name, shape, ...values);
    return result;
  }

  /** The virtual registers of an operation, and the recipe that emits it once they are real. */
  prepare({ name, shape, values }: Operation): { uses: VirtualRegister[]; recipe: Recipe } {
    const signature = this.out.table.signature(name, shape);
    const { fields } = signature.forms[0];
    const isRegister = (index: number): boolean =>
      index < fields.length && fields[index].notation === Notation.Register;
    return {
      uses: values.filter((value, index) => value !== ZERO && isRegister(index)),
      recipe: (out, cursor) => {
        const real = values.map((value, index) =>
          !isRegister(index) ? value : value === ZERO ? ZERO_REGISTER : cursor.next(),
        );
        out.write(signature, real, null);
      },
    };
  }
}
