/** Where each argument and result of a lowered signature goes. */

import { Convention, Extension, type Signature } from "../../../ir/signature.ts";
import { alignUp } from "../../../object/elf.ts";
import { scalarCell } from "../../legalise/varargs.ts";
import { IN_STACK, type Register } from "../../machine/registers.ts";
import type { CallingConvention } from "../../recipes/selection.ts";
import { nthResultRegister } from "../../select/calls.ts";
import { isFloatClass } from "../../select/selection.ts";
import {
  ARGUMENT_COUNT,
  CLOBBERED_INTEGERS,
  CLOBBERED_VECTORS,
  RESULT_ADDRESS,
  SPECIAL_REGISTERS,
  STATIC_CHAIN,
  V0,
} from "../registers.ts";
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
      } else if (parameter.extension === Extension.Chain) {
        register = STATIC_CHAIN;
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

export const AAPCS64: CallingConvention = {
  ...SPECIAL_REGISTERS,
  clobberedIntegers: CLOBBERED_INTEGERS,
  clobberedFloats: CLOBBERED_VECTORS,
  frameRecordOffset: 0,
  placesOf: (signature) => new ArgumentPlaces(signature),
  resultRegister: (signature, index) => nthResultRegister(signature, index, 0, V0),
};
