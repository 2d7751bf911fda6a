/** Finds the variables into which a loop's trips may be combined in any order: sums, extremes and the like. */
import type { Builder } from "../../ir/builder.ts";
import type { Func } from "../../ir/function.ts";
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import { mirrorComparison, Op } from "../../ir/ops.ts";
import { isInteger, laneCount, laneType, Type } from "../../ir/types.ts";
import type { CountedLoop } from "./counted.ts";
import type { Parts } from "./lanes.ts";

/** The link leaves the variable as it is, and so suits any kind of reduction. */
const UNCHANGED = Op.Alias;
const NO_REDUCTION = Op.Nop;
const KINDS_OF_COMPARISON = [Op.SLt, Op.SGt, Op.SGt, Op.SLt, Op.ULt, Op.UGt, Op.UGt, Op.ULt];

export interface Reduction {
  readonly parameter: Value;
  /** `Add`, `And`, `Or` or `Xor`, or the strict comparison that the winner of two values passes. */
  readonly op: Op;
  /** The values that depend on it, which differ between a lane and the trip that it stands for. */
  readonly dependants: ReadonlySet<Value>;
}

export function findReduction(fn: Func, loop: CountedLoop, parameter: Value): Reduction | null {
  if (!isInteger(fn.type(parameter)) || fn.type(parameter) === Type.I128) return null;
  const kinds = new Map<Value, Op>([[parameter, UNCHANGED]]);
  for (let inst = fn.firstInstruction(loop.block); inst !== NO_VALUE; inst = fn.next(inst)) {
    let isDependant = false;
    for (let index = 0; index < fn.operandCount(inst); index++)
      isDependant ||= kinds.has(fn.operand(inst, index));
    if (isDependant) kinds.set(inst, kindOf(fn, inst, kinds));
  }
  const op = kinds.get(loop.nextOf(parameter)) ?? NO_REDUCTION;
  if (op === NO_REDUCTION || op === UNCHANGED) return null;
  return { parameter, op, dependants: new Set(kinds.keys()) };
}

function kindOf(fn: Func, inst: Value, kinds: ReadonlyMap<Value, Op>): Op {
  const op = fn.op(inst);
  if (op === Op.Select) {
    const [yes, no] = [kinds.get(fn.second(inst)), kinds.get(fn.third(inst))];
    if (kinds.has(fn.first(inst))) return extremeOf(fn, inst, kinds);
    return yes === undefined || no === undefined ? NO_REDUCTION : agreed(yes, no);
  }
  if (op !== Op.Add && op !== Op.Sub && (op < Op.And || op > Op.Xor)) return NO_REDUCTION;
  const [left, right] = [kinds.get(fn.first(inst)), kinds.get(fn.second(inst))];
  if (right !== undefined && (left !== undefined || op === Op.Sub)) return NO_REDUCTION;
  return agreed(left ?? right ?? NO_REDUCTION, op === Op.Sub ? Op.Add : op);
}

/** `a < b ? a : b` and its kin, where one of the two is the variable. */
function extremeOf(fn: Func, select: Value, kinds: ReadonlyMap<Value, Op>): Op {
  const [test, yes, no] = [fn.first(select), fn.second(select), fn.third(select)];
  const op = fn.op(test);
  if (op < Op.SLt || op > Op.ULe || kinds.has(yes) === kinds.has(no)) return NO_REDUCTION;
  const isInOrder = fn.first(test) === yes && fn.second(test) === no;
  if (!isInOrder && (fn.first(test) !== no || fn.second(test) !== yes)) return NO_REDUCTION;
  const kind = KINDS_OF_COMPARISON[(isInOrder ? op : mirrorComparison(op)) - Op.SLt];
  return agreed(kinds.get(yes) ?? kinds.get(no) ?? NO_REDUCTION, kind);
}

function agreed(one: Op, other: Op): Op {
  if (one === UNCHANGED) return other;
  return other === UNCHANGED || other === one ? one : NO_REDUCTION;
}

/** What every lane starts from. Only a sum and an `xor` would count the first value many times. */
export function startOfLanes(fn: Func, { op }: Reduction, start: Value): Value {
  return op === Op.Add || op === Op.Xor ? fn.zero(fn.type(start)) : start;
}

/** Combines the variable's first value with every lane. */
export function reduceLanes(
  builder: Builder,
  { op }: Reduction,
  start: Value,
  parts: Parts,
): Value {
  const { fn } = builder;
  const isExtreme = op >= Op.SLt;
  const combine = (one: Value, other: Value): Value =>
    isExtreme
      ? builder.select(builder.binary(op, one, other), one, other)
      : builder.binary(op, one, other);
  let total = start;
  for (const vector of isExtreme ? parts : [parts.reduce(combine)]) {
    const type = fn.type(vector);
    for (let lane = 0; lane < laneCount(type); lane++)
      total = combine(total, builder.emit(Op.ExtractLane, laneType(type), vector, NO_VALUE, lane));
  }
  return total;
}
