/**
 * Jump threading: where an edge into a small block already settles which way that block's branch
 * goes, the edge gets its own copy of the block, without the branch. Loop headers are left alone,
 * since a way round one would give its loop two entries. Spoils the graph's analyses.
 */
import { fold, isNumber } from "../ir/fold.ts";
import type { Func } from "../ir/function.ts";
import { type Block, type Edge, NO_VALUE, type Value } from "../ir/ids.ts";
import { fixedOperandCount, isIntegerComparison, isPredicate, Op } from "../ir/ops.ts";
import { Type } from "../ir/types.ts";
import { instructionSize, isCopyableWithin } from "./analysis/cost.ts";
import { Facts, Truth } from "./analysis/facts.ts";
import type { FunctionContext } from "./context.ts";
import { edgeTaken } from "./simplify/simplify.ts";
import { Duplicator } from "./transform/duplicate.ts";

/** What may be copied besides the terminator. */
const LARGEST_BLOCK = 8;
const LARGEST_BLOCK_FOR_SIZE = 1;
/** Copying a switch copies all its edges. */
const MOST_SUCCESSORS = 16;
const DEEPEST_EVALUATION = 3;

/** An edge is not threaded, takes successor `way`, or gets a copy that keeps the branch. */
const NOT_THREADED = -2;
const KEEPS_BRANCH = -1;

interface Thread {
  readonly edge: Edge;
  readonly block: Block;
  readonly way: number;
}

export function threadJumps(context: FunctionContext): boolean {
  const { fn } = context;
  const threads = findThreads(context);
  if (threads.length === 0) return false;
  const duplicator = new Duplicator(context);
  const copies = new Map<number, Block>();
  // A block's edges are threaded before it is copied, so that its copies share the gain.
  for (const { edge, block, way } of threads.reverse()) {
    const key = block * MOST_SUCCESSORS + way;
    let copy = way === KEEPS_BRANCH ? undefined : copies.get(key);
    if (copy === undefined) {
      [copy] = duplicator.duplicate([block]);
      if (way !== KEEPS_BRANCH) {
        fn.keepOnlyEdge(fn.edge(copy, way));
        copies.set(key, copy);
      }
    }
    duplicator.reroute(edge, copy);
  }
  duplicator.repair();
  return true;
}

function findThreads(context: FunctionContext): Thread[] {
  const { fn, graph } = context;
  const threads: Thread[] = [];
  const isCandidate = fn.sideFlags(fn.blockCount);
  let hasCandidates = false;
  for (const block of graph.blocks()) {
    if (!isThreadable(context, block)) continue;
    isCandidate[block] = 1;
    hasCandidates = true;
  }
  if (!hasCandidates) return threads;

  const dominators = graph.dominators();
  const facts = new Facts(context, dominators);
  for (const source of dominators.treeOrder) {
    facts.enter(source);
    for (let index = 0; index < fn.successorCount(source); index++) {
      const edge = fn.edge(source, index);
      const block = fn.edgeTarget(edge);
      if (isCandidate[block] === 0) continue;
      const mark = facts.follow(edge);
      const way = wayThrough(fn, facts, edge);
      facts.rewind(mark);
      if (way !== NOT_THREADED) threads.push({ edge, block, way });
    }
  }
  return threads;
}

function isThreadable({ fn, graph, options }: FunctionContext, block: Block): boolean {
  const terminator = fn.terminator(block);
  const op = fn.op(terminator);
  if (fn.incomingCount(block) < 2 || (op !== Op.Branch && op !== Op.Switch)) return false;
  if (fn.successorCount(block) > MOST_SUCCESSORS) return false;
  const limit = options.forSize ? LARGEST_BLOCK_FOR_SIZE : LARGEST_BLOCK;
  if (!isCopyableWithin(fn, block, limit + instructionSize(fn, terminator))) return false;
  return !graph.order().headsCycle(block);
}

function wayThrough(fn: Func, facts: Facts, edge: Edge): number {
  const block = fn.edgeTarget(edge);
  const terminator = fn.terminator(block);
  const condition = fn.first(terminator);
  const value = evaluate(fn, facts, edge, condition, 0);
  if (fn.op(value) === Op.Integer) return fn.edgeIndex(edgeTaken(fn, block, value));
  // A comparison that is only passed here to be tested is better tested where it is made.
  const testsParameter = fn.op(terminator) === Op.Branch && fn.op(condition) === Op.Parameter;
  const isBare = fn.firstInstruction(block) === terminator;
  return testsParameter && isBare && value !== condition && isPredicate(fn.op(value))
    ? KEEPS_BRANCH
    : NOT_THREADED;
}

/** What a value is when its block is entered by the edge, in terms of what comes before it. */
function evaluate(fn: Func, facts: Facts, edge: Edge, value: Value, depth: number): Value {
  if (fn.blockOf(value) !== fn.edgeTarget(edge)) return facts.constantFor(value);
  const op = fn.op(value);
  if (op === Op.Parameter) return facts.constantFor(fn.edgeArgument(edge, fn.immediate(value)));
  if (op >= Op.Select || depth === DEEPEST_EVALUATION) return NO_VALUE;
  const left = evaluate(fn, facts, edge, fn.first(value), depth + 1);
  const right =
    fixedOperandCount(op) === 2 ? evaluate(fn, facts, edge, fn.second(value), depth + 1) : left;
  if (left === NO_VALUE || right === NO_VALUE) return NO_VALUE;
  if (isNumber(fn, left) && isNumber(fn, right)) return fold(fn, op, fn.type(value), left, right);
  if (!isIntegerComparison(op) || fn.type(value) !== Type.I32) return NO_VALUE;
  const truth = facts.decide(op, left, right);
  return truth === Truth.Unknown ? NO_VALUE : fn.integer(Type.I32, truth);
}
