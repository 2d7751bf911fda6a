/**
 * Estimates how often each edge is taken and each block runs. Branches get probabilities from
 * a profile, or else from hints and from the habits of C programs; these are then propagated, a loop at a time from the
 * inside out, as Wu and Larus describe.
 */
import { blocksOf, DEEPEST_LOOP, type Loop, type Loops } from "../../ir/analysis/loops.ts";
import type { Func } from "../../ir/function.ts";
import { type Block, type Edge, NO_EDGE, NO_VALUE, type Value } from "../../ir/ids.ts";
import { Attribute } from "../../ir/module.ts";
import { isNeverTaken, measuredOdds } from "../../ir/odds.ts";
import { BranchHint, Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import type { FunctionContext } from "../context.ts";
import { directCallee } from "./effects.ts";

// Odds, as the chance of the favoured way over that of the other.
const AGAINST_COLD = 2000;
const FOR_HINT = 20;
/** In managed code, hints come from guards, dozens of which lie along any path. */
const FOR_GUARD = 500;
const AGAINST_LOOP_EXIT = 8;
const MOST_AGAINST_LOOP_EXIT = 50;
const FOR_ENTERING_LOOP = 2;
const AGAINST_NULL = 2.3;
const AGAINST_EQUAL = 1.9;
const AGAINST_NEGATIVE = 3;
const AGAINST_CALL = 2;
const AGAINST_RETURN = 2;

const MOST_ITERATIONS = 32;
const MOST_MEASURED_ITERATIONS = 1000;
/** Frequencies stay within these, however deep the loops or long the ladders of branches. */
const RAREST = 1e-6;
const RAREST_LOOP_ENTRY = 0.05;
const COMMONEST = 1e9;

enum Character {
  Calls = 1,
  Cold = 2,
  NeverReached = 4,
}

export class Frequencies {
  /** By block: runs for each run of the entry. */
  readonly ofBlock: Float32Array;
  private readonly probabilities: Float32Array;
  private readonly characters: Uint8Array;
  private readonly context: FunctionContext;
  private readonly fn: Func;
  private readonly loops: Loops;
  private readonly exitCounts = new Map<Loop, number>();
  private isMeasured = false;

  constructor(context: FunctionContext) {
    const { fn, graph } = context;
    this.context = context;
    this.fn = fn;
    this.loops = graph.cycles();
    this.ofBlock = new Float32Array(fn.blockCount);
    this.probabilities = new Float32Array(fn.edgeCount);
    this.characters = fn.sideFlags(fn.blockCount);
    const blocks = graph.blocks();
    for (let rank = blocks.length - 1; rank >= 0; rank--) this.characterise(blocks[rank]);
    for (let rank = 0; rank < blocks.length; rank++) this.weighEdges(blocks[rank]);
    if (this.isMeasured) for (const block of blocks.slice(1)) this.coolIfNeverReached(block);
    const mostIterations = this.isMeasured ? MOST_MEASURED_ITERATIONS : MOST_ITERATIONS;

    const order = graph.order();
    const iterations = new Float32Array(fn.blockCount).fill(1);
    for (const loop of this.loops.innermostFirst) {
      if (loop.depth > DEEPEST_LOOP) continue;
      const body = blocksOf(loop).sort((a, b) => order.rank(a) - order.rank(b));
      this.propagate(body, iterations, loop);
      const repeats = loop.backEdges.reduce((sum, edge) => sum + this.ofEdge(edge), 0);
      iterations[loop.header] = 1 / Math.max(1 - repeats, 1 / mostIterations);
    }
    this.propagate(blocks, iterations, null);
  }

  ofEdge(edge: Edge): number {
    return this.ofBlock[this.fn.edgeSource(edge)] * this.probabilities[edge];
  }

  /** The share of its source's runs that take the edge. */
  probability(edge: Edge): number {
    return this.probabilities[edge];
  }

  /** Whether every path from the block ends the program or calls something cold, or no run came to it. */
  isCold(block: Block): boolean {
    return (this.characters[block] & Character.Cold) !== 0;
  }

  private propagate(blocks: readonly Block[], iterations: Float32Array, within: Loop | null): void {
    const { fn, loops } = this;
    const order = this.context.graph.order();
    this.ofBlock[blocks[0]] = 1;
    for (let index = 1; index < blocks.length; index++) {
      const block = blocks[index];
      let sum = 0;
      for (let edge = fn.firstIncoming(block); edge !== NO_EDGE; edge = fn.nextIncoming(edge)) {
        const source = fn.edgeSource(edge);
        if (order.rank(source) >= order.rank(block)) continue;
        if (within === null || loops.contains(within, source)) sum += this.ofEdge(edge);
      }
      // Guesses multiply, but a program's time goes where its loops are, however far down.
      const isOutermost = within === null && iterations[block] > 1 && loops.depth(block) === 1;
      if (isOutermost && !this.isCold(block) && !this.isMeasured)
        sum = Math.max(sum, RAREST_LOOP_ENTRY);
      this.ofBlock[block] = Math.min(Math.max(sum * iterations[block], RAREST), COMMONEST);
    }
  }

  private characterise(block: Block): void {
    const { fn } = this;
    let character = 0;
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      const op = fn.op(inst);
      if (op === Op.Unreachable || op === Op.Trap) character |= Character.Cold;
      if (op !== Op.Call) continue;
      character |= Character.Calls;
      if (directCallee(this.context.module, fn, inst)?.has(Attribute.Cold | Attribute.NoReturn))
        character |= Character.Cold;
    }
    const count = fn.successorCount(block);
    const loop = this.loops.innermost(block);
    let coldWays = 0;
    for (let way = 0; way < count; way++) {
      const successor = fn.successor(block, way);
      if (this.isCold(successor)) coldWays++;
      else if (loop !== null && !this.loops.contains(loop, successor)) {
        this.exitCounts.set(loop, (this.exitCounts.get(loop) ?? 0) + 1);
      }
    }
    this.characters[block] =
      count > 0 && coldWays === count ? character | Character.Cold : character;
  }

  private coolIfNeverReached(block: Block): void {
    const { fn } = this;
    const order = this.context.graph.order();
    for (let edge = fn.firstIncoming(block); edge !== NO_EDGE; edge = fn.nextIncoming(edge)) {
      const source = fn.edgeSource(edge);
      if (!order.isReachable(source) || order.rank(source) >= order.rank(block)) continue;
      if (!isNeverTaken(fn, edge) && (this.characters[source] & Character.NeverReached) === 0)
        return;
    }
    this.characters[block] |= Character.Cold | Character.NeverReached;
  }

  private weighEdges(block: Block): void {
    const { fn, probabilities } = this;
    const count = fn.successorCount(block);
    const terminator = fn.terminator(block);
    const isBranch = fn.op(terminator) === Op.Branch;
    const odds = isBranch ? measuredOdds(fn.flags(terminator)) : 0;
    if (odds !== 0) {
      this.isMeasured = true;
      probabilities[fn.edge(block, 0)] = odds / (odds + 1);
      probabilities[fn.edge(block, 1)] = 1 / (odds + 1);
      return;
    }
    const isWeighed = count > 1 && fn.edgeWeight(fn.edge(block, 0)) !== 0;
    this.isMeasured ||= isWeighed;
    let total = 0;
    for (let way = 0; way < count; way++) {
      const edge = fn.edge(block, way);
      let weight =
        count === 1 ? 1 : isWeighed ? fn.edgeWeight(edge) : this.appealOf(edge, isBranch);
      if (isBranch && way === 0) weight *= this.oddsOfTaking(terminator);
      probabilities[edge] = weight;
      total += weight;
    }
    for (let way = 0; way < count; way++) probabilities[fn.edge(block, way)] /= total;
  }

  /** What the place that an edge leads to says about its chances. */
  private appealOf(edge: Edge, isBranch: boolean): number {
    const { fn, loops } = this;
    const target = fn.edgeTarget(edge);
    if (this.isCold(target)) return 1 / AGAINST_COLD;
    const loop = loops.innermost(fn.edgeSource(edge));
    if (loop !== null && !loops.contains(loop, target)) {
      const exits = this.exitCounts.get(loop) ?? 1;
      const levels = Math.min(loop.depth - loops.depth(target), 3);
      const odds = Math.min(AGAINST_LOOP_EXIT * exits, MOST_AGAINST_LOOP_EXIT);
      // Leaving several loops at once must be rare for the outer ones too.
      return 1 / (odds * AGAINST_LOOP_EXIT ** Math.max(levels - 1, 0));
    }
    if (!isBranch) return 1;
    if (loops.isHeader(target) && loops.innermost(target) !== loop) return FOR_ENTERING_LOOP;
    if (fn.incomingCount(target) > 1) {
      const returnsAtOnce = fn.op(fn.firstInstruction(target)) === Op.Return;
      return returnsAtOnce && this.passesConstant(edge) ? 1 / AGAINST_RETURN : 1;
    }
    return this.characters[target] & Character.Calls ? 1 / AGAINST_CALL : 1;
  }

  private passesConstant(edge: Edge): boolean {
    return this.fn.edgeArgumentCount(edge) > 0 && this.fn.isConstant(this.fn.edgeArgument(edge, 0));
  }

  /** What a branch's hint or condition says about the chances of its first edge. */
  private oddsOfTaking(branch: Value): number {
    const { fn } = this;
    if (fn.flags(branch) !== BranchHint.None) {
      const odds = this.context.module.isManaged ? FOR_GUARD : FOR_HINT;
      return (fn.flags(branch) & BranchHint.Likely) !== 0 ? odds : 1 / odds;
    }
    const condition = fn.first(branch);
    const op = fn.op(condition);
    if (op === Op.FUnordered || (op >= Op.SAddOverflows && op <= Op.UMulOverflows)) {
      return 1 / FOR_HINT;
    }
    if (op < Op.Eq || op > Op.SLe || this.leavesLoop(fn.blockOf(branch))) return 1;
    const isAgainstZero = fn.isInteger(fn.second(condition), 0);
    if (op === Op.Eq || op === Op.Ne) {
      const isPointer = fn.type(fn.first(condition)) === Type.Ptr;
      const isAgainstCode = !isAgainstZero && fn.isConstant(fn.second(condition));
      const odds = isPointer ? AGAINST_NULL : isAgainstCode ? AGAINST_EQUAL : 1;
      return op === Op.Eq ? 1 / odds : odds;
    }
    if (!isAgainstZero) return 1;
    return op === Op.SLt || op === Op.SLe ? 1 / AGAINST_NEGATIVE : AGAINST_NEGATIVE;
  }

  private leavesLoop(block: Block): boolean {
    const { fn, loops } = this;
    const loop = loops.innermost(block);
    if (loop === null) return false;
    return (
      !loops.contains(loop, fn.successor(block, 0)) || !loops.contains(loop, fn.successor(block, 1))
    );
  }
}
