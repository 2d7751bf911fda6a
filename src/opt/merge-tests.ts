/**
 * Turns a chain of branches that compare one value with constants into a `Switch`, when lowering
 * that takes fewer branches: `c >= '0' && c <= '9'` becomes one range test, and a row of `==` a bit
 * test or a jump table. Spoils the graph's analyses.
 */
import { fold } from "../ir/fold.ts";
import type { Func } from "../ir/function.ts";
import { type Block, type Edge, NO_VALUE, type Value } from "../ir/ids.ts";
import { isOrdinaryBranch } from "../ir/odds.ts";
import { isIntegerComparison, Op } from "../ir/ops.ts";
import { bitWidth, Type } from "../ir/types.ts";
import type { SwitchCase } from "../ir/values.ts";
import { areSameWay } from "./clean-graph.ts";
import type { FunctionContext } from "./context.ts";
import { branchesNeeded } from "./late/lower-switches.ts";

const LONGEST_CHAIN = 24;

export function mergeTests({ fn, graph, builder }: FunctionContext): boolean {
  let changed = false;
  for (const block of graph.blocks()) {
    const value = testedValue(fn, block);
    if (value === NO_VALUE) continue;
    const chain = findChain(fn, block, value);
    if (chain.length < 2) continue;
    const { exits, cases } = asSwitch(fn, chain, value);
    if (branchesNeeded(cases, bitWidth(builder.word)) >= chain.length) continue;

    const targets = exits.map((edge) => fn.edgeTarget(edge));
    const values = exits.map((edge) => fn.edgeArguments(edge));
    builder.at(fn.terminator(block));
    for (const link of chain.slice(1)) {
      // Later code may use the comparison too.
      const first = fn.firstInstruction(link);
      if (first !== fn.terminator(link)) fn.moveBefore(first, fn.terminator(block));
      fn.removeBlock(link);
    }
    fn.removeTerminator(block);
    builder.atEnd(block).switch(value, targets, cases);
    for (let way = 0; way < targets.length; way++) {
      fn.redirect(fn.edge(block, way), targets[way], values[way]);
    }
    changed = true;
  }
  return changed;
}

/** The value that the block's branch compares with a constant, if it does. */
function testedValue(fn: Func, block: Block): Value {
  const branch = fn.terminator(block);
  if (fn.op(branch) !== Op.Branch || !isOrdinaryBranch(fn.flags(branch))) return NO_VALUE;
  const test = fn.first(branch);
  if (!isIntegerComparison(fn.op(test)) || !fn.isSmallInteger(fn.second(test))) return NO_VALUE;
  return fn.type(fn.first(test)) <= Type.I64 ? fn.first(test) : NO_VALUE;
}

function findChain(fn: Func, start: Block, value: Value): Block[] {
  const continues = (block: Block): boolean => {
    if (fn.incomingCount(block) > 1 || fn.parameterCount(block) > 0) return false;
    if (testedValue(fn, block) !== value) return false;
    const branch = fn.terminator(block);
    const first = fn.firstInstruction(block);
    return first === branch || (first === fn.first(branch) && fn.next(first) === branch);
  };
  const chain = [start];
  for (let index = 0; index < chain.length && chain.length < LONGEST_CHAIN; index++) {
    for (let way = 0; way < 2; way++) {
      if (continues(fn.successor(chain[index], way))) chain.push(fn.successor(chain[index], way));
    }
  }
  return chain;
}

/** Between the constants that the chain names, all values go the same way: try one of each. */
function asSwitch(fn: Func, chain: Block[], value: Value): { exits: Edge[]; cases: SwitchCase[] } {
  const type = fn.type(value);
  const limit = 1n << BigInt(bitWidth(type) - 1);
  const starts = new Set([-limit, 0n, limit]);
  for (const block of chain) {
    const constant = BigInt(fn.low(fn.second(fn.first(fn.terminator(block)))));
    starts.add(constant).add(constant + 1n);
  }
  const bounds = [...starts].sort((a, b) => (a < b ? -1 : 1));
  const exits: Edge[] = [];
  const cases: SwitchCase[] = [];
  // From the top, so that the way of the greatest values is the default.
  for (let index = bounds.length - 2; index >= 0; index--) {
    const exit = exitFor(fn, chain, fn.fromBits(type, bounds[index]));
    let edge = exits.findIndex((known) => areSameWay(fn, known, exit));
    if (edge < 0) edge = exits.push(exit) - 1;
    cases.unshift({ low: bounds[index], high: bounds[index + 1] - 1n, edge });
  }
  return { exits, cases };
}

function exitFor(fn: Func, chain: readonly Block[], constant: Value): Edge {
  for (let block = chain[0]; ; ) {
    const test = fn.first(fn.terminator(block));
    const holds = fn.isInteger(fold(fn, fn.op(test), Type.I32, constant, fn.second(test)), 1);
    const edge = fn.edge(block, holds ? 0 : 1);
    block = fn.edgeTarget(edge);
    if (chain.indexOf(block) <= 0) return edge;
  }
}
