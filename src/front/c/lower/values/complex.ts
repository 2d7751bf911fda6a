/**
 * Complex arithmetic, as Annex G of the C standard has it. A real operand has no imaginary part at
 * all, rather than one of zero, which matters for infinities and for the sign of zero.
 */
import { NO_VALUE, type Value } from "../../../../ir/ids.ts";
import { BranchHint, Op } from "../../../../ir/ops.ts";
import { type BinaryKind, ExprKind } from "../../tree/expressions.ts";
import { type Type as CType, TypeKind } from "../../types/type.ts";
import type { Context } from "../context.ts";
import { irType } from "../types.ts";
import { scalarBinary, scalarUnary } from "./arithmetic.ts";

/** How the names of the support library's routines spell each format. */
const MODES = { f16: "hc", f32: "sc", f64: "dc", f80: "xc", f128: "tc" } as const;

/** The operands `a + bi` and `c + di`, of which `b` or `d` may be `NO_VALUE`. */
type Parts = readonly [a: Value, b: Value, c: Value, d: Value];

export function realPart(context: Context, value: Value, type: CType): Value {
  return type.kind === TypeKind.Complex ? context.builder.load(irType(type.base), value) : value;
}

export function imaginaryPart(context: Context, value: Value, type: CType): Value {
  if (type.kind !== TypeKind.Complex) return NO_VALUE;
  return context.builder.load(irType(type.base), value, type.base.size);
}

export function makeComplex(context: Context, type: CType, real: Value, imaginary: Value): Value {
  const address = context.frame.temporaryFor(type);
  context.builder.store(address, real);
  context.builder.store(address, imaginary, type.base.size);
  return address;
}

/** Negation, or else the conjugate. */
export function complexUnary(context: Context, negates: boolean, type: CType, value: Value): Value {
  const part = realPart(context, value, type);
  const real = negates ? scalarUnary(context, true, type.base, part) : part;
  const imaginary = scalarUnary(context, true, type.base, imaginaryPart(context, value, type));
  return makeComplex(context, type, real, imaginary);
}

export function complexBinary(
  context: Context,
  kind: BinaryKind,
  left: Value,
  leftType: CType,
  right: Value,
  rightType: CType,
): Value {
  const type = leftType.kind === TypeKind.Complex ? leftType : rightType;
  const apply = (x: Value, y: Value): Value => scalarBinary(context, kind, type.base, x, y);
  const a = realPart(context, left, leftType);
  const b = imaginaryPart(context, left, leftType);
  const c = realPart(context, right, rightType);
  const d = imaginaryPart(context, right, rightType);
  if (kind === ExprKind.Equal || kind === ExprKind.NotEqual) {
    const both = kind === ExprKind.Equal ? Op.And : Op.Or;
    return context.builder.binary(both, apply(a, c), apply(b, d));
  }
  if (kind === ExprKind.Add || kind === ExprKind.Subtract) {
    let imaginary = b;
    if (b === NO_VALUE) {
      imaginary = kind === ExprKind.Add ? d : scalarUnary(context, true, type.base, d);
    } else if (d !== NO_VALUE) {
      imaginary = apply(b, d);
    }
    return makeComplex(context, type, apply(a, c), imaginary);
  }
  if (d === NO_VALUE) return makeComplex(context, type, apply(a, c), apply(b, c));
  if (b === NO_VALUE) return makeComplex(context, type, apply(a, c), apply(a, d));
  return (kind === ExprKind.Multiply ? multiply : divide)(context, type, [a, b, c, d]);
}

/** `w * x` plus or minus `y * z`. */
function combineProducts(context: Context, kind: BinaryKind, type: CType, factors: Parts): Value {
  const first = scalarBinary(context, ExprKind.Multiply, type, factors[0], factors[1]);
  const second = scalarBinary(context, ExprKind.Multiply, type, factors[2], factors[3]);
  return scalarBinary(context, kind, type, first, second);
}

function multiply(context: Context, type: CType, parts: Parts): Value {
  const { builder, flow, fn } = context;
  const [a, b, c, d] = parts;
  const real = combineProducts(context, ExprKind.Subtract, type.base, [a, c, b, d]);
  const imaginary = combineProducts(context, ExprKind.Add, type.base, [a, d, b, c]);
  const result = makeComplex(context, type, real, imaginary);
  if (type.base.kind !== TypeKind.Float) return result;
  // A NaN may be a lost infinity, which the careful routine recovers.
  const careful = fn.addBlock();
  const done = fn.addBlock();
  flow.branch(builder.binary(Op.FUnordered, real, imaginary), careful, done, BranchHint.Unlikely);
  flow.start(careful);
  builder.copy(result, callRoutine(context, "mul", type, parts), type.size);
  flow.fallInto(done);
  return result;
}

function divide(context: Context, type: CType, parts: Parts): Value {
  const { base } = type;
  if (base.kind === TypeKind.Float) return callRoutine(context, "div", type, parts);
  const [a, b, c, d] = parts;
  const norm = combineProducts(context, ExprKind.Add, base, [c, c, d, d]);
  const real = combineProducts(context, ExprKind.Add, base, [a, c, b, d]);
  const imaginary = combineProducts(context, ExprKind.Subtract, base, [b, c, a, d]);
  const scaled = (part: Value): Value => scalarBinary(context, ExprKind.Divide, base, part, norm);
  return makeComplex(context, type, scaled(real), scaled(imaginary));
}

function callRoutine(context: Context, operation: string, type: CType, parts: Parts): Value {
  const { base } = type;
  const routine = context.supportRoutine(`__${operation}${MODES[base.format]}3`);
  const signature = context.unit.signatures.describe(type, [base, base, base, base]);
  const result = context.frame.temporaryFor(type);
  context.builder.call(routine, signature, [result, ...parts]);
  return result;
}
