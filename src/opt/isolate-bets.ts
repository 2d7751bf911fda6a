/**
 * Keeps the code after a lost bet apart from the code after a won one. Where a test for a short cut
 * fails, or a way is taken that a profile never saw, control goes on in a cold copy of the function
 * until it returns or starts a turn of a hot loop. The hot code is then left with no calls of slow
 * paths to rejoin it, so one test of a shape or a kind serves every later one. The cold copy tries
 * no short cuts, which keeps it small. Spoils the graph's analyses.
 */
import type { Func } from "../ir/function.ts";
import { type Block, type Edge, ENTRY, NO_VALUE, type Value } from "../ir/ids.ts";
import { isGeneral, isNeverTaken } from "../ir/odds.ts";
import { Op } from "../ir/ops.ts";
import { Type } from "../ir/types.ts";
import type { FunctionContext } from "./context.ts";
import { Duplicator } from "./transform/duplicate.ts";

/** Restoring SSA form takes time in proportion to the copies times the values that cross them. */
const MOST_COPIES = 3000;
/** A cast, a subtraction, a mask and a comparison. */
const TAG_TEST_LENGTH = 4;

export function isolateBets(context: FunctionContext): boolean {
  const { module, fn, graph } = context;
  if (!module.isManaged || fn.heat === null) return false;
  const order = graph.order();
  const hot = reachable(fn, [ENTRY], (block) =>
    edgesOf(fn, block).filter((edge) => !isNeverTaken(fn, edge)),
  );
  const exits = [...hot].flatMap((block) =>
    edgesOf(fn, block).filter((edge) => isNeverTaken(fn, edge)),
  );
  const staysCold = (edge: Edge): boolean =>
    !(hot.has(fn.edgeTarget(edge)) && order.headsCycle(fn.edgeTarget(edge)));
  const starts = exits.filter(staysCold).map((edge) => fn.edgeTarget(edge));
  const cold = reachable(fn, starts, (block) => coldEdgesOf(fn, block).filter(staysCold));
  const shared = [...cold].filter((block) => hot.has(block));
  if (shared.length === 0 || shared.length > MOST_COPIES) return false;

  for (const block of shared) localiseTest(context, block);
  const duplicator = new Duplicator(context);
  const copies = new Map(shared.map((block) => [block, duplicator.duplicate([block])[0]]));
  const leadToCopy = (edge: Edge): void => {
    const copy = copies.get(fn.edgeTarget(edge));
    if (copy !== undefined) duplicator.reroute(edge, copy);
  };
  exits.forEach(leadToCopy);
  for (const original of cold) {
    const block = copies.get(original) ?? original;
    const edges = coldEdgesOf(fn, block);
    if (edges.length < fn.successorCount(block)) fn.keepOnlyEdge(edges[0]);
    edges.forEach(leadToCopy);
  }
  duplicator.repair();
  return true;
}

/**
 * Makes a branch's test anew if an earlier block made it, or the two copies of that would meet in a
 * parameter: a flag in a register, which costs more than the test and says nothing of what it tested.
 */
function localiseTest({ fn }: FunctionContext, block: Block): void {
  const branch = fn.terminator(block);
  if (fn.op(branch) !== Op.Branch) return;
  const localise = (value: Value, depth: number): Value => {
    const op = fn.op(value);
    if (depth === 0 || (op !== Op.Bitcast && !isCheapWithConstant(fn, value))) return value;
    const first = localise(fn.first(value), depth - 1);
    if (first === fn.first(value) && fn.blockOf(value) === block) return value;
    // The bits of a reference do not last, but a reference that is made from bits must stay as it is.
    if (op === Op.Bitcast && fn.type(first) !== Type.Ref) return value;
    const second = op === Op.Bitcast ? NO_VALUE : fn.second(value);
    const copy = fn.create(op, fn.type(value), first, second, 0, fn.position(value));
    fn.insert(copy, block, branch);
    return copy;
  };
  fn.setOperand(branch, 0, localise(fn.first(branch), TAG_TEST_LENGTH));
}

function isCheapWithConstant(fn: Func, value: Value): boolean {
  const op = fn.op(value);
  const isCheap = op === Op.Eq || op === Op.Ne || op === Op.And || op === Op.Add;
  return isCheap && fn.isConstant(fn.second(value));
}

function edgesOf(fn: Func, block: Block): Edge[] {
  return Array.from({ length: fn.successorCount(block) }, (_, way) => fn.edge(block, way));
}

function coldEdgesOf(fn: Func, block: Block): Edge[] {
  const edges = edgesOf(fn, block);
  const general = edges.find((edge) => isGeneral(fn, edge));
  return general === undefined ? edges : [general];
}

function reachable(fn: Func, starts: Block[], follow: (block: Block) => Edge[]): Set<Block> {
  const found = new Set(starts);
  // The set grows as it is walked.
  for (const block of found) for (const edge of follow(block)) found.add(fn.edgeTarget(edge));
  return found;
}
