/**
 * Which values are live on entry to each block, found by walking back from each use to the value's
 * definition. That costs as much as the answer is large, so there is a budget.
 */
import { type Block, NO_EDGE } from "../../../ir/ids.ts";
import { Effect, type Node } from "../nodes.ts";
import type { Selector } from "../select/selector.ts";
import { Action, actionOf, nodeOfStep, type Schedule } from "../stackify.ts";

const LEAST_BUDGET = 4_000_000;
const BUDGET_PER_STEP = 100;
export const END = -1;

/** Many lists of numbers in one pair of arrays. Walk one from `heads[key]` by `links` to `END`. */
export class Chains {
  readonly items: number[] = [];
  readonly links: number[] = [];

  constructor(readonly heads: Int32Array) {
    heads.fill(END);
  }

  add(key: number, item: number): void {
    this.links.push(this.heads[key]);
    this.heads[key] = this.items.push(item) - 1;
  }
}

export class Liveness {
  /** By block: the nodes that are live on entry, apart from its parameters and what is pinned. */
  readonly liveIn: Chains;
  /** By node: whether it must have a local to itself, since its life is not known. */
  readonly isPinned: Uint8Array;
  /** By node: the other blocks that use it. */
  private readonly users: Chains;

  constructor(
    private readonly selector: Selector,
    schedule: Schedule,
    order: readonly Block[],
  ) {
    const { fn, nodes } = selector;
    this.liveIn = new Chains(fn.sideTable(fn.blockCount));
    this.users = new Chains(fn.sideTable(nodes.count));
    this.isPinned = fn.sideFlags(nodes.count);
    for (const block of order) this.findUses(block, schedule);

    // `longjmp` arrives by no edge of the graph.
    let budget = fn.callsReturnsTwice ? 0 : LEAST_BUDGET + BUDGET_PER_STEP * schedule.steps.length;
    const visited = fn.sideTable(fn.blockCount);
    for (const block of order) {
      for (let node = selector.starts[block] as Node; node < selector.ends[block]; node++) {
        if (this.users.heads[node] === END) continue;
        if (budget > 0) budget -= this.spread(node, block, visited);
        else this.isPinned[node] = 1;
      }
    }
  }

  private findUses(block: Block, { steps, bottoms, tops }: Schedule): void {
    const { selector, users } = this;
    const { fn, nodes } = selector;
    const start = selector.starts[block];
    for (let index = bottoms[block]; index < tops[block]; index++) {
      const node = nodeOfStep(steps[index]);
      if (node < start && actionOf(steps[index]) === Action.Get) users.add(node, block);
    }
    for (let way = 0; way < fn.successorCount(block); way++) {
      const edge = fn.edge(block, way);
      for (let index = fn.edgeArgumentCount(edge) - 1; index >= 0; index--) {
        const node = selector.nodeOf(fn.edgeArgument(edge, index));
        if (node < start && nodes.effect(node) !== Effect.Leaf) users.add(node, block);
      }
    }
  }

  /** Returns how many edges it followed. */
  private spread(node: Node, home: Block, visited: Int32Array): number {
    const { users, liveIn } = this;
    const { fn } = this.selector;
    const pending: Block[] = [];
    for (let at = users.heads[node]; at !== END; at = users.links[at])
      pending.push(users.items[at] as Block);
    let work = 0;
    visited[home] = node;
    for (let block = pending.pop(); block !== undefined; block = pending.pop()) {
      work++;
      if (visited[block] === node) continue;
      visited[block] = node;
      liveIn.add(block, node);
      for (let edge = fn.firstIncoming(block); edge !== NO_EDGE; edge = fn.nextIncoming(edge))
        pending.push(fn.edgeSource(edge));
    }
    return work;
  }
}
