/** Folds address arithmetic into `displacement(base, index, scale)`. */
import { NO_VALUE, type Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { bindsLocally } from "../../output/binding.ts";
import { Need } from "../../select/survey.ts";
import { Base } from "../machine.ts";
import { ABSENT, MEMORY, type Selector, type Source } from "./selector.ts";

export class Address {
  base = Base.None;
  register = -1;
  /** The slot, global or constant that the base names. */
  subject = 0;
  displacement = 0;
  index = -1;
  shift = 0;

  set(base: Base, subject: number, displacement: number, register = ABSENT): Source {
    this.base = base;
    this.subject = subject;
    this.displacement = displacement;
    this.register = register;
    this.index = ABSENT;
    return MEMORY;
  }

  indexed(index: number, shift: number): Source {
    this.index = index;
    this.shift = shift;
    return MEMORY;
  }
}

/** Displacements stay below this, so that a few can be added, and a frame offset too. */
const FURTHEST = 1 << 29;
/** From a plain register, which adds nothing, they may come close to the encoding's limit. */
const FURTHEST_FROM_REGISTER = 2 ** 31 - 2 ** 16;

export function prepareAddress(selector: Selector, pointer: Value, offset: number): Source {
  const { fn, survey } = selector;
  const isFolded = fn.op(pointer) === Op.PtrAdd && !survey.has(pointer, Need.Register);
  if (!isFolded) return prepareSum(selector, pointer, NO_VALUE, offset);
  return prepareSum(selector, fn.first(pointer), fn.second(pointer), offset);
}

/** The address `base + addend + offset`, where the addend may be `NO_VALUE`. */
export function prepareSum(selector: Selector, base: Value, addend: Value, offset: number): Source {
  const { fn, address } = selector;
  let displacement = offset;
  let index = addend;
  const furthest = fn.isConstant(base) ? FURTHEST : FURTHEST_FROM_REGISTER - Math.abs(offset);
  if (fn.isSmallInteger(index) && Math.abs(fn.low(index)) < furthest) {
    displacement += fn.low(index);
    index = NO_VALUE;
  }
  const shift = scaleOf(selector, index);
  const indexRegister =
    index === NO_VALUE ? ABSENT : selector.register(shift > 0 ? fn.first(index) : index);

  const op = fn.op(base);
  if (op === Op.SlotAddress) {
    address.set(
      Base.Slot,
      selector.plan.useSlot(fn.immediate(base)),
      displacement + fn.addressOffset(base),
    );
  } else if (op === Op.GlobalAddress) {
    const global = fn.immediate(base);
    displacement += fn.addressOffset(base);
    if (index === NO_VALUE && bindsLocally(selector.module.globals[global], selector.options)) {
      return address.set(Base.Global, global, displacement);
    }
    address.set(Base.Register, 0, displacement, selector.register(fn.globalAddress(global)));
  } else {
    address.set(Base.Register, 0, displacement, selector.register(base));
  }
  return address.indexed(indexRegister, shift);
}

/** By how much an address can shift the value's first operand to give the value; else zero. */
export function scaleOf({ fn }: Selector, value: Value): number {
  if (fn.op(value) !== Op.Shl || !fn.isSmallInteger(fn.second(value))) return 0;
  const shift = fn.low(fn.second(value));
  return shift > 0 && shift <= 3 ? shift : 0;
}
