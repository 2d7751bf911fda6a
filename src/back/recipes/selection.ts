/**
 * The state of selection for a CPU with recipes. Asking for a value's register may append the code
 * of a constant, so an instruction's registers are found first and the instruction is appended last.
 */
import type { Value } from "../../ir/ids.ts";
import type { Module } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import type { Parameter, Signature } from "../../ir/signature.ts";
import { Type } from "../../ir/types.ts";
import {
  InstructionFlag,
  type MachineFunction,
  type VirtualRegister,
} from "../machine/function.ts";
import type { CodeOptions } from "../options.ts";
import { bindsLocally } from "../output/binding.ts";
import type { Clobbers, Places, ResultRule } from "../select/calls.ts";
import { Selection } from "../select/selection.ts";
import type { Recipe, RecipePlan } from "./cursor.ts";
import type { RecipeEmitter, SpecialRegisters } from "./emitter.ts";
import { Area } from "./frame.ts";

/** In place of a virtual register: the zero register. */
export const ZERO = -1;

export interface CallingConvention extends Clobbers, SpecialRegisters {
  readonly resultRegister: ResultRule;
  placesOf(signature: Signature): Places;
  /** From the frame pointer to the caller's, which the return address follows. */
  readonly frameRecordOffset: number;
}

export abstract class RecipeSelection<Out extends RecipeEmitter> extends Selection<
  RecipePlan<Out>
> {
  constructor(
    module: Module,
    options: CodeOptions,
    code: MachineFunction,
    plan: RecipePlan<Out>,
    readonly convention: CallingConvention,
  ) {
    super(module, options, code, plan);
  }

  /** What puts a number, or the bits of a vector, in the recipe's one register. */
  protected abstract recipeForNumber(value: Value): Recipe<Out>;

  /** The register of an argument or a result, widened as the other side expects. */
  widened(value: Value, _parameter: Parameter): VirtualRegister {
    return this.register(value);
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
  append(recipe: Recipe<Out>, flags = InstructionFlag.None): void {
    this.code.append(this.plan.recipes.push(recipe) - 1);
    this.code.addFlags(flags);
  }

  /** Appends a recipe whose one result is a function of its other operands. */
  expand(result: VirtualRegister, uses: readonly VirtualRegister[], recipe: Recipe<Out>): void {
    this.append(recipe, InstructionFlag.Removable);
    this.code.define(result);
    for (const register of uses) this.code.use(register);
  }

  /** The same bits in a new register of the type, which may be of the other class. */
  reinterpret(register: VirtualRegister, type: Type): VirtualRegister {
    const result = this.newRegister(type);
    const bytes = this.code.registerBytes(result);
    this.expand(result, [register], (out, cursor) =>
      out.move(cursor.register(), cursor.register(), bytes),
    );
    return result;
  }

  defineStackAddress(register: VirtualRegister, area: Area, slot: number, offset: number): void {
    this.append(
      (out, cursor) => {
        const { frame } = cursor;
        out.addOffset(cursor.register(), frame.baseOf(area), frame.offsetOf(area, slot) + offset);
      },
      InstructionFlag.Rematerialisable | (area === Area.Slot ? InstructionFlag.NeedsFrame : 0),
    );
    this.code.define(register);
  }

  protected defineConstant(value: Value, register: VirtualRegister): boolean {
    const { fn } = this;
    const op = fn.op(value);
    if (op === Op.SlotAddress) {
      const slot = this.plan.useSlot(fn.immediate(value));
      this.defineStackAddress(register, Area.Slot, slot, fn.addressOffset(value));
    } else if (op !== Op.Undefined) {
      this.append(
        op === Op.GlobalAddress ? this.recipeForAddress(value) : this.recipeForNumber(value),
        InstructionFlag.Rematerialisable,
      );
      this.code.define(register);
    }
    return true;
  }

  protected stackSizeOf(signature: Signature): number {
    return this.convention.placesOf(signature).stackSize;
  }

  private recipeForAddress(value: Value): Recipe<Out> {
    const global = this.fn.immediate(value);
    const addend = this.fn.addressOffset(value);
    const isLocal = bindsLocally(this.module.globals[global], this.options);
    return (out, cursor) => out.address(cursor.register(), global, addend, isLocal);
  }
}
