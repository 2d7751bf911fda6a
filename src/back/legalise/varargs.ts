/** The steps of `va_start` and `va_arg` that are the same under every convention. */
import type { Builder } from "../../ir/builder.ts";
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { alignUp } from "../../object/elf.ts";
import { Intrinsic } from "./intrinsics.ts";
import { leafSize } from "./pieces.ts";

export function stackArguments(builder: Builder): Value {
  return builder.emitWithArguments(Op.Machine, Type.Ptr, NO_VALUE, [], Intrinsic.StackArguments);
}

/** The room that a scalar takes among the arguments on the stack. */
export function scalarCell(type: Type): { size: number; alignment: number } {
  const size = Math.max(leafSize(type), 8);
  return { size, alignment: size };
}

/** Steps the pointer at `field` of the list over one argument, and gives that argument's address. */
export function takeStackArgument(
  builder: Builder,
  list: Value,
  field: number,
  size: number,
  alignment: number,
): Value {
  let address = builder.load(Type.Ptr, list, field);
  if (alignment > 8) {
    const negated = builder.unary(Op.Neg, builder.convert(Op.Bitcast, Type.I64, address));
    address = builder.ptrAdd(address, builder.withConstant(Op.And, negated, alignment - 1));
  }
  builder.store(list, builder.offset(address, alignUp(size, 8)), field);
  return address;
}

/** Replaces a `VaArg` with a read of the argument at `address`. */
export function finishVaArg(builder: Builder, inst: Value, address: Value): void {
  const { fn } = builder;
  const [wanted] = fn.callSignature(inst).results;
  if (wanted.aggregate === null) {
    fn.replace(inst, builder.load(wanted.type, address));
  } else {
    builder.copy(fn.argument(inst, 0), address, wanted.aggregate.size);
    fn.remove(inst);
  }
}
