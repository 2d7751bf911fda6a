/** Where each argument and result of a lowered signature goes. */
import { Convention, type Signature } from "../../../ir/signature.ts";
import { alignUp } from "../../../object/elf.ts";
import { scalarCell } from "../../legalise/varargs.ts";
import { IN_STACK, type Register } from "../../machine/registers.ts";
import { isFloatClass } from "../../select/selection.ts";
import { ARGUMENT_COUNT, RESULT_ADDRESS, V0 } from "../registers.ts";
import { argumentAlignment, classify, usesVectors } from "./classify.ts";

export class ArgumentPlaces {
  /** By parameter: its register or `IN_STACK`, and its offset if it is there. */
  readonly registers: Register[] = [];
  readonly offsets: number[] = [];
  integerCount = 0;
  vectorCount = 0;
  stackSize = 0;

  constructor({ parameters, convention }: Signature) {
    parameters.forEach((parameter, index) => {
      const { type, aggregate } = parameter;
      let register = IN_STACK;
      if (index === 0 && convention === Convention.ResultAddress) {
        register = RESULT_ADDRESS;
      } else if (aggregate !== null) {
        if (usesVectors(classify(aggregate))) this.vectorCount = ARGUMENT_COUNT;
        else this.integerCount = ARGUMENT_COUNT;
      } else if (!isFloatClass(type)) {
        if (this.integerCount < ARGUMENT_COUNT) register = this.integerCount++;
      } else if (this.vectorCount < ARGUMENT_COUNT) {
        register = V0 + this.vectorCount++;
      }
      this.registers[index] = register;
      if (register !== IN_STACK) return;
      this.offsets[index] = alignUp(this.stackSize, argumentAlignment(parameter));
      this.stackSize = this.offsets[index] + alignUp((aggregate ?? scalarCell(type)).size, 8);
    });
  }
}

/** All the results of a lowered signature are of one class. */
export function resultRegister({ results }: Signature, index: number): Register {
  return isFloatClass(results[index].type) ? V0 + index : index;
}
