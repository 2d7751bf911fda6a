/** The state of selection for AArch64, and the appending of single instructions. */
import type { Value } from "../../../ir/ids.ts";
import type { Module } from "../../../ir/module.ts";
import type { Type } from "../../../ir/types.ts";
import {
  InstructionFlag,
  type MachineFunction,
  type VirtualRegister,
} from "../../machine/function.ts";
import type { CodeOptions } from "../../options.ts";
import type { Recipe, RecipePlan } from "../../recipes/cursor.ts";
import { RecipeSelection, ZERO } from "../../recipes/selection.ts";
import { AAPCS64 } from "../abi/places.ts";
import type { Emitter } from "../emit/emitter.ts";
import { Notation, ZERO_REGISTER } from "../instructions/operands.ts";
import { recipeForNumber } from "./constants.ts";

/** One instruction. Registers among the values are virtual. */
interface Operation {
  readonly name: string;
  readonly shape: string;
  readonly values: readonly number[];
}

export class Selector extends RecipeSelection<Emitter> {
  constructor(
    module: Module,
    options: CodeOptions,
    code: MachineFunction,
    plan: RecipePlan<Emitter>,
    /** Only to ask what instructions can hold. */
    readonly out: Emitter,
  ) {
    super(module, options, code, plan, AAPCS64);
  }

  protected recipeForNumber(value: Value): Recipe<Emitter> {
    return recipeForNumber(this.fn, value);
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
  prepare({ name, shape, values }: Operation): {
    uses: VirtualRegister[];
    recipe: Recipe<Emitter>;
  } {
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
