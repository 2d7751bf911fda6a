/**
 * Divides by a constant by multiplying with its reciprocal, scaled and rounded up, as Granlund and
 * Montgomery describe. Leaves the graph as it is.
 */
import type { Builder } from "../ir/builder.ts";
import { NO_VALUE, type Value } from "../ir/ids.ts";
import { Op } from "../ir/ops.ts";
import { bitWidth, Type } from "../ir/types.ts";
import { possibleBits } from "./analysis/bits.ts";
import type { FunctionContext } from "./context.ts";

export function expandDivisions({ fn, graph, builder, options }: FunctionContext): boolean {
  // An engine that runs WebAssembly does this itself, and has the multiplication for it.
  if (options.forSize || fn.target.cpu === "wasm32") return false;
  let changed = false;
  for (const block of graph.blocks()) {
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      const op = fn.op(inst);
      if (op < Op.SDiv || op > Op.URem || fn.op(fn.second(inst)) !== Op.Integer) continue;
      const type = fn.type(inst);
      const isSigned = op === Op.SDiv || op === Op.SRem;
      const bits = fn.bits(fn.second(inst));
      const divisor = isSigned ? BigInt.asIntN(bitWidth(type), bits) : bits;
      if (type < Type.I32 || (divisor >= -1n && divisor <= 1n)) continue;
      const dividend = fn.first(inst);
      let result = (isSigned ? divideSigned : divideUnsigned)(builder.at(inst), dividend, divisor);
      if (op === Op.SRem || op === Op.URem) {
        result = builder.binary(Op.Sub, dividend, builder.binary(Op.Mul, result, fn.second(inst)));
      }
      fn.replace(inst, result);
      changed = true;
    }
  }
  return changed;
}

/** The least shift, with its multiplier, that divides every number below `2 ** bits` exactly. */
function reciprocal(divisor: bigint, bits: number, leastShift: number): [bigint, number] {
  for (let shift = leastShift; ; shift++) {
    const scale = 1n << BigInt(shift);
    const multiplier = (scale + divisor - 1n) / divisor;
    if ((multiplier * divisor - scale) << BigInt(bits) <= scale) return [multiplier, shift];
  }
}

function divideUnsigned(builder: Builder, x: Value, divisor: bigint): Value {
  const { fn } = builder;
  const type = fn.type(x);
  const width = bitWidth(type);
  const known = possibleBits(fn, x);
  const bits = known >= 0 ? 32 - Math.clz32(known) : width;
  const [multiplier, shift] = reciprocal(divisor, bits, width);
  const fits = multiplier >> BigInt(width) === 0n;
  if (type === Type.I32) {
    const wide = builder.convert(Op.ZeroExtend, Type.I64, x);
    const quotient = fits
      ? builder.withConstant(
          Op.LShr,
          builder.binary(Op.Mul, wide, fn.fromBits(Type.I64, multiplier)),
          shift,
        )
      : builder.binary(Op.UMulHigh, wide, fn.fromBits(Type.I64, multiplier << BigInt(64 - shift)));
    return builder.convert(Op.Truncate, type, quotient);
  }
  const high = builder.binary(Op.UMulHigh, x, fn.fromBits(type, multiplier));
  if (fits) return builder.withConstant(Op.LShr, high, shift - width);
  // The multiplier's 65th bit adds `x` once more, which is averaged in to avoid a carry.
  const half = builder.withConstant(Op.LShr, builder.binary(Op.Sub, x, high), 1);
  return builder.withConstant(Op.LShr, builder.binary(Op.Add, half, high), shift - width - 1);
}

function divideSigned(builder: Builder, x: Value, divisor: bigint): Value {
  if (divisor < 0n) return builder.unary(Op.Neg, divideSigned(builder, x, -divisor));
  const { fn } = builder;
  const type = fn.type(x);
  const width = bitWidth(type);
  const sign = builder.withConstant(Op.AShr, x, width - 1);
  if ((divisor & (divisor - 1n)) === 0n) {
    // A shift rounds down, so a negative number is first raised by one less than the divisor.
    const log = divisor.toString(2).length - 1;
    const bias = builder.withConstant(Op.LShr, log === 1 ? x : sign, width - log);
    return builder.withConstant(Op.AShr, builder.binary(Op.Add, x, bias), log);
  }
  const [multiplier, shift] = reciprocal(divisor, width - 1, width);
  const constant = fn.fromBits(Type.I64, multiplier);
  let floor: Value;
  if (type === Type.I32) {
    const product = builder.binary(Op.Mul, builder.convert(Op.SignExtend, Type.I64, x), constant);
    floor = builder.convert(Op.Truncate, type, builder.withConstant(Op.AShr, product, shift));
  } else {
    const high = builder.binary(Op.SMulHigh, x, constant);
    // A multiplier with its top bit set was taken as negative, which left out `x` times 2 ** 64.
    const whole = multiplier >> 63n === 0n ? high : builder.binary(Op.Add, high, x);
    floor = builder.withConstant(Op.AShr, whole, shift - width);
  }
  return builder.binary(Op.Sub, floor, sign);
}
