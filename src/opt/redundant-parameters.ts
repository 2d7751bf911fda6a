/**
 * Removes block parameters that always hold one value. It starts from the hope that each does and
 * iterates, so it sees through cycles of parameters that only pass a value round a loop. An
 * undefined argument agrees with anything. Needs dominators, and leaves the graph as it is.
 */
import type { Func } from "../ir/function.ts";
import { NO_EDGE, NO_VALUE, type Value } from "../ir/ids.ts";
import { Op } from "../ir/ops.ts";
import { removeUnreachableBlocks } from "./clean-graph.ts";
import type { FunctionContext } from "./context.ts";

/** Loops nested deeper than this keep their parameters until a later run. */
const MOST_ROUNDS = 12;

export function removeRedundantParameters(context: FunctionContext): boolean {
  const { fn, graph } = context;
  removeUnreachableBlocks(context);
  const parameters: Value[] = [];
  const blocks = graph.blocks();
  for (let rank = 1; rank < blocks.length; rank++) {
    for (let index = 0; index < fn.parameterCount(blocks[rank]); index++) {
      parameters.push(fn.parameter(blocks[rank], index));
    }
  }
  if (parameters.length === 0) return false;

  // A parameter's meaning is `NO_VALUE` while nothing is known, and itself once it is a real join.
  const meanings = fn.sideTable(fn.valueCount);
  let isSettled = false;
  for (let round = 0; !isSettled; round++) {
    if (round === MOST_ROUNDS) return false;
    isSettled = true;
    for (let index = 0; index < parameters.length; index++) {
      const parameter = parameters[index];
      if (meanings[parameter] === parameter) continue;
      const meaning = meet(context, parameter, meanings);
      if (meaning !== meanings[parameter]) isSettled = false;
      meanings[parameter] = meaning;
    }
  }

  let changed = false;
  for (const parameter of parameters) {
    const meaning = meanings[parameter] as Value;
    if (meaning === parameter) continue;
    fn.removeParameter(parameter, meaning || fn.undefinedValue(fn.type(parameter)));
    changed = true;
  }
  return changed;
}

function meet({ fn, graph }: FunctionContext, parameter: Value, meanings: Int32Array): Value {
  const block = fn.blockOf(parameter);
  let common = NO_VALUE;
  let sawUnknown = false;
  for (let edge = fn.firstIncoming(block); edge !== NO_EDGE; edge = fn.nextIncoming(edge)) {
    const meaning = meaningOf(fn, fn.edgeArgument(edge, fn.immediate(parameter)), meanings);
    if (meaning === NO_VALUE) sawUnknown = true;
    else if (common === NO_VALUE) common = meaning;
    else if (meaning !== common) return parameter;
  }
  if (!sawUnknown || common === NO_VALUE || fn.isConstant(common)) return common;
  // The value must exist on the paths that brought nothing, too. An operation that throws gives none.
  if (fn.op(common) === Op.Result && fn.op(fn.first(common)) === Op.Dynamic) return parameter;
  const home = fn.blockOf(common);
  return home !== block && graph.dominators().dominates(home, block) ? common : parameter;
}

function meaningOf(fn: Func, value: Value, meanings: Int32Array): Value {
  const op = fn.op(value);
  if (op === Op.Undefined) return NO_VALUE;
  return op === Op.Parameter && fn.incomingCount(fn.blockOf(value)) > 0
    ? (meanings[value] as Value)
    : value;
}
