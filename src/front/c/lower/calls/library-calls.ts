/** The library functions that are cheaper as a few instructions than as a call. */
import { NO_VALUE, type Value } from "../../../../ir/ids.ts";
import { GlobalKind } from "../../../../ir/module.ts";
import { Op } from "../../../../ir/ops.ts";
import { scalarSignature } from "../../../../ir/signature.ts";
import { integerOfSize, isFloat, isInteger, Type } from "../../../../ir/types.ts";
import type { Global } from "../../tree/declarations.ts";
import type { CallExpr } from "../../tree/expressions.ts";
import type { Context } from "../context.ts";
import { irType, isInMemory, isPowerOfTwo } from "../types.ts";
import { copySign } from "./builtins.ts";
import { callSupport } from "./calls.ts";
import { CONST_FUNCTION } from "./library-effects.ts";

/** As the bundled libc numbers it. */
const EDOM = 33;

/**
 * Gives the result of a call without making it, or else `NO_VALUE`. Old code declares these
 * functions in its own ways, so the types are checked.
 */
export function expandLibraryCall(
  context: Context,
  global: Global,
  call: CallExpr,
  values: readonly Value[],
): Value {
  if (isInMemory(call.type) || call.operands.some(({ type }) => isInMemory(type))) return NO_VALUE;
  const { builder, fn } = context;
  const type = irType(call.type);
  const takes = (...types: Type[]): boolean =>
    types[0] === type &&
    values.length === types.length &&
    values.every((value, index) => fn.type(value) === types[index]);
  const first = values[0];
  switch (global.symbol) {
    case "memcpy":
      if (!takes(Type.Ptr, Type.Ptr, builder.word)) return NO_VALUE;
      builder.emit(Op.Copy, Type.Void, first, values[1], values[2]);
      return first;
    case "memmove":
      return takes(Type.Ptr, Type.Ptr, builder.word) ? moveScalar(context, values) : NO_VALUE;
    case "memset":
      if (!takes(Type.Ptr, Type.I32, builder.word)) return NO_VALUE;
      builder.emit(Op.Fill, Type.Void, first, builder.resize(Type.I8, values[1], false), values[2]);
      return first;
    case "abs":
    case "labs":
    case "llabs": {
      if (!isInteger(type) || !takes(type)) return NO_VALUE;
      const isNegative = builder.withConstant(Op.SLt, first, 0);
      return builder.select(isNegative, builder.unary(Op.Neg, first), first);
    }
    case "fabs":
    case "fabsf":
    case "fabsl":
      return isFloat(type) && takes(type) ? builder.unary(Op.FAbs, first) : NO_VALUE;
    case "copysign":
    case "copysignf":
    case "copysignl":
      return isFloat(type) && takes(type, type) ? copySign(context, first, values[1]) : NO_VALUE;
    case "sqrt":
    case "sqrtf":
    case "sqrtl": {
      const isInHardware = isFloat(type) && type !== Type.F128;
      return isInHardware && takes(type) ? squareRoot(context, global, first) : NO_VALUE;
    }
    default:
      return fn.target.cpu === "wasm32" && takes(type)
        ? roundInWasm(context, global, first)
        : NO_VALUE;
  }
}

/** Calls the reserved name that the back end turns into an instruction. */
function roundInWasm(context: Context, { symbol }: Global, value: Value): Value {
  const type = context.fn.type(value);
  const match = /^(?:(floor|ceil|trunc)|rint|nearbyint)(f?)$/.exec(symbol);
  if (match === null || type !== (match[2] === "" ? Type.F64 : Type.F32)) return NO_VALUE;
  const name = `__wasm_${match[1] ?? "nearest"}`;
  context.unit.module.declare(name, GlobalKind.Function).attributes = CONST_FUNCTION;
  return callSupport(context, name, type, [value]);
}

/** What fits a register is read before it is written, so overlap does no harm. */
function moveScalar(context: Context, [destination, source, size]: readonly Value[]): Value {
  const { builder, fn } = context;
  const bytes = fn.isSmallInteger(size) ? fn.low(size) : 0;
  if (!isPowerOfTwo(bytes) || bytes > fn.target.pointerSize) return NO_VALUE;
  builder.store(destination, builder.load(integerOfSize(bytes), source));
  return destination;
}

function squareRoot(context: Context, global: Global, value: Value): Value {
  const { builder, fn } = context;
  const root = builder.unary(Op.FSqrt, value);
  if (!context.unit.options.mathErrno) return root;
  const type = fn.type(value);
  if (fn.target.system === "wasi") {
    // A call anywhere in a loop, however rare, makes an engine keep the loop's values in memory.
    return context.flow.unlessRare(builder.binary(Op.FLt, value, fn.zero(type)), root, () => {
      const errno = context.unit.module.declare("__errno", GlobalKind.Data);
      builder.store(fn.globalAddress(errno.id), fn.integer(Type.I32, EDOM));
      return root;
    });
  }
  // A NaN sends the argument to the library after all, which may set `errno`.
  return context.flow.unlessRare(builder.binary(Op.FUnordered, root, root), root, () =>
    builder.call(context.addressOfGlobal(global), scalarSignature([type], type), [value]),
  );
}
