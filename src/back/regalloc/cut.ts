/**
 * An approximate minimum cut, in nearly linear time. Each node is to be labelled on or off. It has
 * a bias, which is what being on gains; a link costs something when its ends differ.
 *
 * Links are taken from the most frequent down, so hot code is decided as a whole and the borders
 * fall in cold places. A link joins its ends' clusters, unless they lean opposite ways and both
 * lean more than the link costs; then it is cut, and its cost is taken off both leanings.
 */

import { floats, ints, NO_FLOATS, NO_INTS } from "./scratch.ts";

/** A bias that no link outweighs. */
export const CERTAIN = 1e30;

export class Cut {
  /** By node; to be filled in after `reset`. */
  bias = NO_FLOATS;
  /** By node, or by root once links have been added. */
  private leaning = NO_FLOATS;
  private parent = NO_INTS;
  private nodeCount = 0;

  reset(nodeCount: number): void {
    this.nodeCount = nodeCount;
    this.bias = floats(this.bias, nodeCount);
    this.leaning = floats(this.leaning, nodeCount);
    this.parent = ints(this.parent, nodeCount);
  }

  /** Call this between setting the biases and adding the links. */
  start(): void {
    for (let node = 0; node < this.nodeCount; node++) {
      this.parent[node] = node;
      this.leaning[node] = this.bias[node];
    }
  }

  /** `riseCost` is paid if `from` is off and `to` on; `fallCost` if it is the other way round. */
  link(from: number, to: number, riseCost: number, fallCost: number): void {
    const { leaning } = this;
    const source = this.root(from);
    const target = this.root(to);
    if (source === target) return;
    if (leaning[source] < -riseCost && leaning[target] > riseCost) {
      leaning[source] += riseCost;
      leaning[target] -= riseCost;
    } else if (leaning[source] > fallCost && leaning[target] < -fallCost) {
      leaning[source] -= fallCost;
      leaning[target] += fallCost;
    } else {
      this.parent[target] = source;
      leaning[source] += leaning[target];
    }
  }

  isOn(node: number): boolean {
    return this.leaning[this.root(node)] > 0;
  }

  private root(node: number): number {
    const { parent } = this;
    let at = node;
    while (parent[at] !== at) {
      parent[at] = parent[parent[at]];
      at = parent[at];
    }
    return at;
  }
}
