/** Puts constants in registers, with instructions that the allocator may move and repeat. */
import type { Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { Constraint } from "../../machine/constraints.ts";
import { InstructionFlag, type VirtualRegister } from "../../machine/function.ts";
import { bindsLocally } from "../../output/binding.ts";
import { isFloatClass } from "../../select/selection.ts";
import {
  Base,
  Field,
  LEA,
  MOV,
  MOVAPS,
  MOVSS,
  type Name,
  Place,
  SHAPE_BITS,
  Shape,
  Size,
} from "../machine.ts";
import { type Selector, type Source, workingSize } from "./selector.ts";

/**
 * Appends the definition, leaving the selector's prepared operands as they are. Returns false if it
 * holds only from here on, so that the next use needs its own.
 */
export function defineConstant(
  selector: Selector,
  value: Value,
  register: VirtualRegister,
): boolean {
  const { fn, code, module } = selector;
  const type = fn.type(value);
  const op = fn.op(value);
  if (op === Op.Undefined) return true;
  if (op === Op.SlotAddress) {
    const slot = selector.plan.useSlot(fn.immediate(value));
    defineFrom(selector, register, LEA + Size.Quad, Base.Slot, slot, fn.addressOffset(value));
    code.addFlags(InstructionFlag.NeedsFrame);
  } else if (op === Op.GlobalAddress) {
    const global = fn.immediate(value);
    const offset = fn.addressOffset(value);
    if (bindsLocally(module.globals[global], selector.options)) {
      defineFrom(selector, register, LEA + Size.Quad, Base.Global, global, offset);
    } else if (offset === 0) {
      defineFrom(selector, register, MOV + Size.Quad, Base.Got, global, 0);
    } else {
      const start = selector.register(fn.globalAddress(global));
      code.append(
        Shape.Unary | ((LEA + Size.Quad) << SHAPE_BITS),
        memoryForm(Base.Register),
        offset,
      );
      code.define(register);
      code.use(start);
      return false;
    }
  } else if (isFloatClass(type) && fn.bits(value) !== 0n) {
    const name = type <= Type.F64 ? MOVSS + type - Type.F32 : MOVAPS;
    defineFrom(selector, register, name, Base.Constant, constantIndex(selector, value), 0);
  } else {
    if (isFloatClass(type)) code.append(Shape.Zero);
    else
      code.append(
        Shape.WideConstant,
        workingSize(type) << Field.Detail,
        0,
        fn.low(value),
        fn.high(value),
      );
    code.addFlags(InstructionFlag.Rematerialisable);
    code.define(
      register,
      fn.isSmallInteger(value) && type >= Type.I64 ? Constraint.OrSlot : Constraint.Register,
    );
  }
  return true;
}

/** Prepares the address of a float or vector constant. */
export function constantMemory(selector: Selector, value: Value): Source {
  return selector.address.set(Base.Constant, constantIndex(selector, value), 0);
}

/** Defines a register by an instruction whose only operand is an address that needs no register. */
export function defineFrom(
  { code }: Selector,
  register: VirtualRegister,
  name: Name,
  base: Base,
  subject: number,
  displacement: number,
): void {
  code.append(Shape.Unary | (name << SHAPE_BITS), memoryForm(base), displacement, subject);
  code.addFlags(InstructionFlag.Rematerialisable);
  code.define(register);
}

function memoryForm(base: Base): number {
  return (Place.Memory << Field.Source) | (base << Field.Base);
}

export function constantIndex({ plan, constantIndexes }: Selector, value: Value): number {
  let index = constantIndexes.get(value);
  if (index === undefined) {
    index = plan.constants.push(value) - 1;
    constantIndexes.set(value, index);
  }
  return index;
}
