/**
 * If-conversion: a branch whose two sides only compute a few cheap values becomes selects, which
 * cannot be mispredicted. Spoils the graph's analyses.
 */
import type { Builder } from "../ir/builder.ts";
import type { Func } from "../ir/function.ts";
import type { Block, Edge, Value } from "../ir/ids.ts";
import { isOrdinaryBranch } from "../ir/odds.ts";
import { Op } from "../ir/ops.ts";
import { Type } from "../ir/types.ts";
import { isSpeculable } from "./analysis/effects.ts";
import { absorbSuccessors } from "./clean-graph.ts";
import type { FunctionContext } from "./context.ts";
import { simplifySelect } from "./simplify/comparisons.ts";

/** The selects and the instructions of both sides, which will all run every time. */
const MOST_COST = 5;
const TOO_COSTLY = MOST_COST + 1;

export function convertBranches({ fn, graph, builder }: FunctionContext): boolean {
  const blocks = graph.blocks();
  let changed = false;
  // Inner branches come first, so that they can leave an outer one simple enough too.
  for (let rank = blocks.length - 1; rank >= 0; rank--) {
    const block = blocks[rank];
    const branch = fn.terminator(block);
    if (fn.op(branch) !== Op.Branch || !isOrdinaryBranch(fn.flags(branch))) continue;
    const yes = pastSide(fn, fn.edge(block, 0));
    const no = pastSide(fn, fn.edge(block, 1));
    const join = fn.edgeTarget(yes);
    if (join !== fn.edgeTarget(no)) continue;
    if (shareFloatSum(builder, branch, yes, no)) changed = true;
    const sides = [yes, no].map((edge) => fn.edgeSource(edge)).filter((side) => side !== block);
    const cost = sides.reduce(
      (sum, side) => sum + sideCost(fn, side),
      selectCost(fn, branch, yes, no),
    );
    if (cost > MOST_COST) continue;

    for (const side of sides) {
      while (fn.firstInstruction(side) !== fn.terminator(side)) {
        fn.moveBefore(fn.firstInstruction(side), branch);
      }
    }
    builder.at(branch);
    const values = fn.edgeArguments(yes).map((value, index) => {
      const other = fn.edgeArgument(no, index);
      if (value === other) return value;
      const select = builder.select(fn.first(branch), value, other);
      return simplifySelect(builder, select) || select;
    });
    fn.removeTerminator(block);
    for (const side of sides) fn.removeBlock(side);
    builder.atEnd(block).jump(join, values);
    absorbSuccessors(fn, block);
    changed = true;
  }
  return changed;
}

/** The edge out of the block that only this edge leads to, if it has just one; else this edge. */
function pastSide(fn: Func, edge: Edge): Edge {
  const side = fn.edgeTarget(edge);
  const isSide =
    fn.incomingCount(side) === 1 &&
    fn.parameterCount(side) === 0 &&
    fn.op(fn.terminator(side)) === Op.Jump;
  return isSide ? fn.edge(side, 0) : edge;
}

function sideCost(fn: Func, side: Block): number {
  let cost = 0;
  const end = fn.terminator(side);
  for (
    let inst = fn.firstInstruction(side);
    inst !== end && cost <= MOST_COST;
    inst = fn.next(inst)
  ) {
    const op = fn.op(inst);
    const isDivision = op >= Op.SDiv && op <= Op.UMulHigh;
    const changesSign = (op === Op.FNeg || op === Op.FAbs) && fn.type(inst) <= Type.F64;
    const isCheap =
      (fn.type(inst) <= Type.Ptr && !isDivision && op < Op.FloatConvert) || changesSign;
    if (!isSpeculable(fn, inst) || !(isCheap || op === Op.Select || op === Op.Bitcast))
      return TOO_COSTLY;
    if (op !== Op.Truncate && op !== Op.Bitcast) cost += op === Op.Mul ? 2 : 1;
  }
  return cost;
}

function selectCost(fn: Func, branch: Value, yes: Edge, no: Edge): number {
  let cost = 0;
  for (let index = 0; index < fn.edgeArgumentCount(yes); index++) {
    const one = fn.edgeArgument(yes, index);
    const other = fn.edgeArgument(no, index);
    if (one === other) continue;
    const isPlain = fn.type(one) <= Type.Ptr && fn.type(one) !== Type.I128;
    cost += isPlain || isFloatChoice(fn, fn.first(branch), fn.type(one)) ? 1.5 : TOO_COSTLY;
  }
  return cost;
}

/** A choice between floats by the order of floats, which vector units make with a mask. */
function isFloatChoice(fn: Func, condition: Value, type: Type): boolean {
  const op = fn.op(condition);
  return op >= Op.FLt && op <= Op.FLe && type <= Type.F64 && fn.type(fn.first(condition)) === type;
}

/**
 * Turns `c ? x - a : x + b`, as in rounding, into `x + (c ? -a : b)`. Doing both sums would do as
 * well, but could raise an exception that the program does not.
 */
function shareFloatSum(builder: Builder, branch: Value, yes: Edge, no: Edge): boolean {
  const { fn } = builder;
  const join = fn.edgeTarget(yes);
  if (fn.parameterCount(join) !== 1 || fn.incomingCount(join) !== 2) return false;
  const type = fn.type(fn.parameter(join, 0));
  if (!isFloatChoice(fn, fn.first(branch), type)) return false;
  const sums = [yes, no].map((edge) => fn.edgeArgument(edge, 0));
  const isAlone = (sum: Value, index: number): boolean =>
    (fn.op(sum) === Op.FAdd || fn.op(sum) === Op.FSub) &&
    fn.op(fn.second(sum)) === Op.Float &&
    !Number.isNaN(fn.floatValue(fn.second(sum))) &&
    fn.firstInstruction(fn.edgeSource(index === 0 ? yes : no)) === sum &&
    fn.op(fn.next(sum)) === Op.Jump;
  if (!sums.every(isAlone) || fn.first(sums[0]) !== fn.first(sums[1])) return false;
  const [one, other] = sums.map((sum) =>
    fn.float(type, fn.floatValue(fn.second(sum)) * (fn.op(sum) === Op.FSub ? -1 : 1)),
  );
  const term = builder.at(branch).select(fn.first(branch), one, other);
  const shared = builder.binary(Op.FAdd, fn.first(sums[0]), term);
  for (const sum of sums) fn.replace(sum, shared);
  return true;
}
