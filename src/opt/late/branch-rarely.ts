/**
 * Turns back into a branch a select that saturates a value: `(unsigned)x > 255 ? (x < 0 ? 0 : 255) : x`.
 * If-conversion makes it for the vectoriser's sake, but the value is nearly always in range, and then
 * a branch neither works out the other arm nor waits for the test. `sink` must follow, before the empty
 * block that it leaves for that arm is cleaned away. Spoils the graph's analyses.
 */
import type { Func } from "../../ir/function.ts";
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import { BranchHint, Op } from "../../ir/ops.ts";
import type { FunctionContext } from "../context.ts";
import { isExtension } from "../simplify/rule.ts";

const LEAST_BOUND = 127;

export function branchAroundRareArms({ fn, graph, builder, options }: FunctionContext): boolean {
  const selects: Value[] = [];
  for (const block of options.forSize ? [] : graph.blocks()) {
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      if (fn.op(inst) === Op.Select && rareArm(fn, inst) !== NO_VALUE) selects.push(inst);
    }
  }
  // Last first, so that splitting a block moves each instruction once.
  for (const select of selects.reverse()) {
    const [condition, rare] = [fn.first(select), rareArm(fn, select)];
    if (rare === NO_VALUE) continue;
    const isFirstRare = rare === fn.second(select);
    const usual = [isFirstRare ? fn.third(select) : fn.second(select)];
    const head = builder.at(select).block;
    const [side, rest] = [fn.addBlock(), fn.splitBefore(select)];
    builder.atEnd(head);
    if (isFirstRare) builder.branch(condition, side, rest, BranchHint.Unlikely, [], usual);
    else builder.branch(condition, rest, side, BranchHint.Likely, usual);
    // A use in that block, so that the arm's work sinks into it.
    builder.atEnd(side).jump(rest, [rare]);
    fn.replace(select, fn.addParameter(rest, fn.type(select)));
  }
  return selects.length > 0;
}

function rareArm(fn: Func, select: Value): Value {
  const test = fn.first(select);
  const op = fn.op(test);
  if (op < Op.ULt || op > Op.ULe || !fn.isSmallInteger(fn.second(test))) return NO_VALUE;
  const arm = op === Op.UGt || op === Op.UGe ? fn.second(select) : fn.third(select);
  const choice = isExtension(fn.op(arm)) || fn.op(arm) === Op.Truncate ? fn.first(arm) : arm;
  const picksLimit =
    fn.op(choice) === Op.Select &&
    fn.isConstant(fn.second(choice)) &&
    fn.isConstant(fn.third(choice));
  return picksLimit && fn.low(fn.second(test)) >= LEAST_BOUND ? arm : NO_VALUE;
}
