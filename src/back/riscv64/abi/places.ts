/** Where each argument and result of a lowered signature goes. */

import { Extension, type Signature } from "../../../ir/signature.ts";
import { IN_STACK, type Register } from "../../machine/registers.ts";
import type { CallingConvention } from "../../recipes/selection.ts";
import { nthResultRegister } from "../../select/calls.ts";
import { isFloatClass } from "../../select/selection.ts";
import {
  A0,
  ARGUMENT_COUNT,
  CLOBBERED,
  FA0,
  SPECIAL_REGISTERS,
  STATIC_CHAIN,
} from "../registers.ts";

export class ArgumentPlaces {
  readonly registers: Register[] = [];
  readonly offsets: number[] = [];
  integerCount = 0;
  stackSize = 0;

  constructor({ parameters }: Signature) {
    let floatCount = 0;
    parameters.forEach(({ type, extension }, index) => {
      if (extension === Extension.Chain) {
        this.registers[index] = STATIC_CHAIN;
      } else if (isFloatClass(type)) {
        this.registers[index] = FA0 + floatCount++;
      } else if (this.integerCount < ARGUMENT_COUNT) {
        this.registers[index] = A0 + this.integerCount++;
      } else {
        this.registers[index] = IN_STACK;
        this.offsets[index] = this.stackSize;
        this.stackSize += 8;
      }
    });
  }
}

export const LP64D: CallingConvention = {
  ...SPECIAL_REGISTERS,
  clobberedIntegers: CLOBBERED,
  clobberedFloats: CLOBBERED,
  frameRecordOffset: -16,
  placesOf: (signature) => new ArgumentPlaces(signature),
  resultRegister: (signature, index) => nthResultRegister(signature, index, A0, FA0),
};
