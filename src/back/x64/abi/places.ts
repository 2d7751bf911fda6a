/** Where each argument and result of a lowered signature goes. */

import { Convention, Extension, passedCount, type Signature } from "../../../ir/signature.ts";
import { Type } from "../../../ir/types.ts";
import { alignUp } from "../../../object/elf.ts";
import { IN_STACK, type Register } from "../../machine/registers.ts";
import { CONVENTIONS, Reg } from "../registers.ts";
import { VECTOR_ARGUMENT_COUNT } from "./classify.ts";

export const MICROSOFT_REGISTER_COUNT = 4;

export class ArgumentPlaces {
  /** By parameter: its register or `IN_STACK`, and its offset if it is there. */
  readonly registers: Register[] = [];
  readonly offsets: number[] = [];
  integerCount = 0;
  vectorCount = 0;
  stackSize = 0;
  stackAlignment = 16;

  assign(signature: Signature): this {
    const { parameters, convention } = signature;
    const { integerArguments } = CONVENTIONS[convention];
    const isMicrosoft = convention === Convention.Microsoft;
    this.integerCount = this.vectorCount = this.stackSize = 0;
    this.stackAlignment = 16;
    for (let index = 0, count = passedCount(signature); index < count; index++) {
      const { type, aggregate, extension } = parameters[index];
      if (isMicrosoft) this.integerCount = this.vectorCount = index;
      const vectorLimit = isMicrosoft ? MICROSOFT_REGISTER_COUNT : VECTOR_ARGUMENT_COUNT;
      let register = IN_STACK;
      if (extension === Extension.Chain) {
        register = Reg.R10;
      } else if (aggregate === null && type <= Type.Ptr) {
        if (this.integerCount < integerArguments.length)
          register = integerArguments[this.integerCount++];
      } else if (aggregate === null && type !== Type.F80 && this.vectorCount < vectorLimit) {
        register = Reg.Xmm0 + this.vectorCount++;
      }
      this.registers[index] = register;
      if (register !== IN_STACK && !isMicrosoft) continue;
      const size = aggregate?.size ?? (type >= Type.F80 ? 16 : 8);
      const alignment = size === 0 ? 8 : Math.max(aggregate?.alignment ?? size, 8);
      this.offsets[index] = alignUp(this.stackSize, alignment);
      this.stackSize = this.offsets[index] + alignUp(size, 8);
      this.stackAlignment = Math.max(this.stackAlignment, alignment);
    }
    // Microsoft's caller leaves a home for each register, used or not.
    if (isMicrosoft) this.stackSize = Math.max(this.stackSize, MICROSOFT_REGISTER_COUNT * 8);
    return this;
  }
}

/** The register of a result. One on the x87 stack passes through the vector register. */
export function resultRegister({ results }: Signature, index: number): Register {
  const isInteger = results[index].type <= Type.Ptr;
  const isSecond = index === 1 && results[0].type <= Type.Ptr === isInteger;
  if (isInteger) return isSecond ? Reg.Rdx : Reg.Rax;
  return isSecond ? Reg.Xmm1 : Reg.Xmm0;
}
