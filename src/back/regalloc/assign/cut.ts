/**
 * An approximate minimum cut, in nearly linear time. Each node of a footprint is to be labelled on
 * or off. It has a bias, which is what being on gains; a link costs something when its ends differ.
 *
 * Links are taken from the most frequent down, so hot code is decided as a whole and the borders
 * fall in cold places. A link joins its ends' clusters, unless they lean opposite ways and both
 * lean more than the link costs; then it is cut, and its cost is taken off both leanings.
 */

import { floats, ints, NO_FLOATS, NO_INTS } from "../scratch.ts";
import type { Footprint } from "./footprint.ts";

/** A bias that no link outweighs. */
export const CERTAIN = 1e30;
/** As a rise cost: the link does not count. */
export const VOID = -1;

export class Cut {
  /** The problem, to be filled in after `reset`: by node, and by link from off to on and back. */
  bias = NO_FLOATS;
  riseCost = NO_FLOATS;
  fallCost = NO_FLOATS;
  /** The answer: by node, 1 for on. */
  labels = NO_INTS;

  /** By the root of a cluster. */
  private leaning = NO_FLOATS;
  private parent = NO_INTS;

  constructor(private readonly footprint: Footprint) {}

  reset(): void {
    const size = Math.max(this.footprint.spanCount * 2, this.footprint.linkCount);
    this.labels = ints(this.labels, size);
    if (size <= this.parent.length) return;
    this.bias = floats(this.bias, size);
    this.riseCost = floats(this.riseCost, size);
    this.fallCost = floats(this.fallCost, size);
    this.leaning = floats(this.leaning, size);
    this.parent = ints(this.parent, size);
  }

  /** Sets `labels`, and returns what they gain over giving every node the label `baseline`. */
  solve(order: Int32Array, baseline: number): number {
    const { bias, leaning, parent, labels, riseCost, fallCost } = this;
    const { spanCount, linkCount, linkSource, linkTarget } = this.footprint;
    for (let node = 0; node < spanCount * 2; node++) {
      parent[node] = node;
      leaning[node] = bias[node];
    }
    this.cluster(order);
    let gain = 0;
    for (let node = 0; node < spanCount * 2; node++) {
      const label = leaning[rootOf(parent, node)] > 0 ? 1 : 0;
      labels[node] = label;
      gain += (label - baseline) * bias[node];
    }
    for (let link = 0; link < linkCount; link++) {
      const rise = labels[linkTarget[link]] - labels[linkSource[link]];
      if (rise !== 0 && riseCost[link] !== VOID) gain -= rise > 0 ? riseCost[link] : fallCost[link];
    }
    return gain;
  }

  private cluster(order: Int32Array): void {
    const { leaning, parent, riseCost, fallCost } = this;
    const { linkCount, linkSource, linkTarget } = this.footprint;
    for (let i = 0; i < linkCount; i++) {
      const link = order[i];
      const rise = riseCost[link];
      const fall = fallCost[link];
      if (rise === VOID) continue;
      const source = rootOf(parent, linkSource[link]);
      const target = rootOf(parent, linkTarget[link]);
      if (source === target) continue;
      const before = leaning[source];
      const after = leaning[target];
      // A node that is certainly off decides nothing for its neighbours; it only charges them.
      if (before <= -CERTAIN || (before < -rise && after > rise)) {
        leaning[source] = before + rise;
        leaning[target] = after - rise;
      } else if (after <= -CERTAIN || (before > fall && after < -fall)) {
        leaning[source] = before - fall;
        leaning[target] = after + fall;
      } else {
        parent[target] = source;
        leaning[source] = before + after;
      }
    }
  }
}

function rootOf(parent: Int32Array, node: number): number {
  let at = node;
  for (; parent[at] !== at; at = parent[at]) parent[at] = parent[parent[at]];
  return at;
}
