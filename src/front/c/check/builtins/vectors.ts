/** Builtins that rearrange or convert the lanes of vectors. */
import { builtinExpr } from "../../tree/build.ts";
import { Builtin } from "../../tree/builtin.ts";
import type { InitializerEntry } from "../../tree/declarations.ts";
import { type Expr, ExprKind } from "../../tree/expressions.ts";
import { compatibleUnqualified } from "../../types/compatible.ts";
import { isInteger, type Type, TypeKind } from "../../types/type.ts";
import { checkSubscript } from "../access.ts";
import type { Checker } from "../checker.ts";
import { isInvalid } from "../conversions.ts";
import { convert } from "../fold.ts";
import { calculate } from "../integers.ts";
import { aggregateOf } from "../temporaries.ts";
import type { Expansion } from "./expansion.ts";

export function checkConvertVector(
  checker: Checker,
  value: Expr,
  type: Type,
  position: number,
): Expr {
  if (isInvalid(value) || type.kind === TypeKind.Error) return checker.invalid(position);
  const areVectors = value.type.kind === TypeKind.Vector && type.kind === TypeKind.Vector;
  if (!areVectors || value.type.length !== type.length) {
    return checker.error(
      position,
      "__builtin_convertvector needs two vector types with as many lanes",
    );
  }
  return builtinExpr(type.plain, position, Builtin.ConvertVector, [value]);
}

/** The lanes of a mask that is written as a literal of constants, reduced modulo `range`. */
function constantMask(mask: Expr, range: number): number[] | null {
  if (mask.kind !== ExprKind.CompoundLiteral) return null;
  const lanes = new Array<number>(mask.type.length).fill(0);
  for (const { offset, value } of mask.initializer.entries) {
    if (value.kind !== ExprKind.Integer) return null;
    lanes[offset / mask.type.base.size] = Number(calculate(ExprKind.And, value.value, range - 1));
  }
  return lanes;
}

/** `__builtin_shuffle(a, mask)` and `__builtin_shuffle(a, b, mask)`. */
function shuffleByMask(call: Expansion, inputs: readonly Expr[]): Expr {
  const { checker, position } = call;
  const type = inputs[0].type.plain;
  const { length } = type;
  const mask = call.value(inputs.length);
  const isMask = mask.type.kind === TypeKind.Vector && isInteger(mask.type.base);
  if (!isMask || mask.type.length !== length || mask.type.size !== type.size) {
    return call.reject(inputs.length, "a vector of integers, shaped like the first");
  }
  if (inputs.length > 1 && inputs[1].type.length !== length)
    return call.reject(1, "like the first");
  const [first, second = first] = inputs.map((input) => call.hold(input));
  const constants = constantMask(mask, length * inputs.length);
  if (constants !== null) {
    const indices = constants.map((index) => call.integer(index));
    return call.node(Builtin.ShuffleVector, type, first, second, ...indices);
  }
  const indices = call.hold(mask);
  const entries: InitializerEntry[] = [];
  for (let lane = 0; lane < length; lane++) {
    const index = checkSubscript(checker, indices, call.integer(lane), position);
    const within = call.binary(ExprKind.And, index, call.integer(length - 1));
    let value = checkSubscript(checker, first, within, position);
    if (second !== first) {
      const isInSecond = call.binary(ExprKind.And, index, call.integer(length));
      value = call.choose(isInSecond, checkSubscript(checker, second, within, position), value);
    }
    entries.push({
      offset: lane * type.base.size,
      bitField: null,
      value: convert(value, type.base),
    });
  }
  return aggregateOf(checker, type, position, { zeroFill: false, entries });
}

export function checkShuffle(call: Expansion): Expr {
  const { operands } = call;
  const inputCount = call.stem === "shuffle" ? operands.length - 1 : 2;
  const inputs = operands.slice(0, inputCount);
  const element = inputs[0].type.base;
  const wrong = inputs.findIndex(
    ({ type }) => type.kind !== TypeKind.Vector || !compatibleUnqualified(type.base, element),
  );
  if (wrong >= 0)
    return call.reject(wrong, wrong === 0 ? "a vector" : "a vector of the same elements");
  if (call.stem === "shuffle") return shuffleByMask(call, inputs);

  const count = operands.length - inputCount;
  if ((count & (count - 1)) !== 0) {
    return call.checker.error(call.position, "the number of lanes must be a power of two");
  }
  const last = inputs[0].type.length + inputs[1].type.length - 1;
  // An index of -1 means that any lane will do.
  const indices = operands
    .slice(inputCount)
    .map((_, lane) => call.integer(Math.max(call.constant(inputCount + lane, -1, last), 0)));
  const type = call.types.vectorOf(element, count);
  return builtinExpr(type, call.position, Builtin.ShuffleVector, inputs.concat(indices));
}
