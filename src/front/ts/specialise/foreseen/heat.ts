/**
 * Estimates how often each function runs, from the calls that inference knows or predicts and the
 * loops around them. Only the order matters: it decides where code is spent on speed.
 */
import { type Block, ENTRY, NO_EDGE } from "../../../../ir/ids.ts";
import { type Flow, isNormalReturn } from "../../infer/flow.ts";

const TURNS_OF_LOOP = 8;
const DEEPEST_LOOP = 3;
/** The weight of a block that only some runs of its function reach. */
const SOMETIMES = 0.6;
/** For a function that only foreign code calls. */
const FOREIGN_CALLS = 4;
const MOST_CALLS = 1e6;
/** Heat travels at least one call further in each round, and recursion adds to it. */
const ROUNDS = 16;
/** How often the blocks of a function must run, on average, for it to bet. */
const LEAST_BETTING_HEAT = 12;
/** In blocks: all functions that bet may have so many, or this share of the program if that is more. */
const BETTING_BUDGET = 7000;
const BETTING_SHARE = 1 / 12;
const LARGEST_BETTOR = 1500;

export class Heat {
  /** The hottest functions, for which a second, cold copy is worth its size. */
  readonly bettors = new Set<Flow>();
  private readonly weights = new Map<Flow, Float32Array>();
  private readonly calls = new Map<Flow, number>();

  constructor(flows: readonly Flow[]) {
    for (const flow of flows) this.weights.set(flow, weighBlocks(flow));
    for (let round = 0; round < ROUNDS; round++) {
      for (const flow of flows) this.calls.set(flow, this.countCalls(flow));
    }
    this.chooseBettors(flows);
  }

  /** How often the block runs in the life of the program. */
  runsOf(flow: Flow, block: Block): number {
    return (this.calls.get(flow) ?? 0) * (this.weights.get(flow)?.[block] ?? 0);
  }

  private countCalls(flow: Flow): number {
    if (flow.runsOnce) return 1;
    let count = flow.callers.size === 0 ? FOREIGN_CALLS : 0;
    for (const caller of flow.callers) count += this.runsOf(caller.flow, caller.block);
    return Math.min(count, MOST_CALLS);
  }

  private chooseBettors(flows: readonly Flow[]): void {
    const candidates = flows.map((flow) => {
      const blocks = flow.graph.blocks();
      const calls = this.calls.get(flow) ?? 0;
      const runs = blocks.map((block) => this.runsOf(flow, block)).filter((count) => count > 1);
      const heat = runs.reduce((sum, count) => sum + count, 0) / Math.max(runs.length, 1);
      // A function's own loops say more than its count of calls, in which errors multiply.
      const rank = heat / Math.sqrt(Math.max(calls, 1)) / blocks.length ** 0.25;
      return { flow, heat, rank, size: blocks.length };
    });
    const total = candidates.reduce((sum, { size }) => sum + size, 0);
    let budget = Math.max(BETTING_BUDGET, total * BETTING_SHARE);
    candidates.sort((one, other) => other.rank - one.rank);
    for (const { flow, heat, size } of candidates) {
      if (heat < LEAST_BETTING_HEAT || size > Math.min(budget, LARGEST_BETTOR)) continue;
      this.bettors.add(flow);
      budget -= size;
    }
  }
}

/** Runs for each call. A block outside any loop that can only end in a throw gets none. */
function weighBlocks(flow: Flow): Float32Array {
  const { fn, graph } = flow;
  const weights = new Float32Array(fn.blockCount);
  const returns = graph.blocks().filter((block) => isNormalReturn(fn, fn.terminator(block)));
  const dominators = graph.dominators();
  const lastCertain = returns.reduce(
    (one, other) => dominators.commonDominator(one, other),
    returns[0] ?? ENTRY,
  );
  const useful = new Set([...returns, ...graph.blocks().filter((block) => flow.isInLoop(block))]);
  // The set grows as it is walked.
  for (const block of useful) {
    const depth = Math.min(graph.cycles().depth(block), DEEPEST_LOOP);
    const isCertain = dominators.dominates(block, lastCertain);
    weights[block] = TURNS_OF_LOOP ** depth * (isCertain ? 1 : SOMETIMES);
    for (let edge = fn.firstIncoming(block); edge !== NO_EDGE; edge = fn.nextIncoming(edge)) {
      if (flow.takenEdges[edge] === 1) useful.add(fn.edgeSource(edge));
    }
  }
  return weights;
}
