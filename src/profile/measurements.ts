/** What a profile says of one function, in terms of its blocks, edges and instructions. */
import { type Block, type Edge, ENTRY, NO_EDGE, type Value } from "../ir/ids.ts";
import { measuredFlags } from "../ir/odds.ts";
import type { FunctionRecord, Profile } from "./format.ts";
import { CALL_COUNTER, type FunctionSites, testsStatus } from "./sites.ts";

/** Each run may add labels of its own to a site. */
const MOST_SIGHTINGS = 32;

export interface Sighting {
  readonly label: string;
  readonly count: number;
}

export class Measurements {
  /** The function's own part of all that was counted. */
  readonly share: number;
  private readonly blockRuns: Float64Array;

  /** Undefined if the profile was made without the function as it now is. */
  static find(profile: Profile, sites: FunctionSites): Measurements | undefined {
    const record = profile.functions.get(sites.identity);
    return record === undefined ? undefined : new Measurements(sites, record, profile.total || 1);
  }

  private constructor(
    readonly sites: FunctionSites,
    private readonly record: FunctionRecord,
    private readonly total: number,
  ) {
    const { fn, blocks } = sites;
    this.share = record.counts.reduce((sum, count) => sum + count, 0) / total;
    this.blockRuns = new Float64Array(fn.blockCount);
    // The first round counts the edges that close loops, and the second carries them to the headers.
    for (const block of [...blocks, ...blocks]) {
      let runs = block === ENTRY ? this.calls : 0;
      for (let edge = fn.firstIncoming(block); edge !== NO_EDGE; edge = fn.nextIncoming(edge)) {
        runs += this.runsOfEdge(edge);
      }
      this.blockRuns[block] = runs;
    }
  }

  get calls(): number {
    return this.record.counts[CALL_COUNTER];
  }

  runsOf(block: Block): number {
    return this.blockRuns[block];
  }

  runsOfEdge(edge: Edge): number {
    const { fn, counters } = this.sites;
    const counter = counters.get(edge);
    if (counter !== undefined) return this.record.counts[counter] ?? 0;
    const source = fn.edgeSource(edge);
    return testsStatus(fn, source) && fn.edgeIndex(edge) === 0 ? 0 : this.blockRuns[source];
  }

  /** So many runs, as a part of all that was counted. */
  heatOf(runs: number): number {
    return runs / this.total;
  }

  /** For the branch that ends the block; 0 if it never ran. */
  flagsOfBranch(block: Block): number {
    const { fn } = this.sites;
    return measuredFlags(this.runsOfEdge(fn.edge(block, 0)), this.runsOfEdge(fn.edge(block, 1)));
  }

  /** The commonest first. */
  seenAt(inst: Value): Sighting[] {
    const labels = this.record.seen.get(this.sites.sites.get(inst) ?? -1) ?? [];
    const all = Array.from(labels, ([label, count]) => ({ label, count }))
      .filter(({ count }) => count > 0)
      .sort((one, other) => other.count - one.count);
    const rest = all.splice(MOST_SIGHTINGS);
    return rest.length === 0 ? all : [...all, { label: "other", count: totalOf(rest) }];
  }
}

export function totalOf(sightings: readonly { readonly count: number }[]): number {
  return sightings.reduce((sum, { count }) => sum + count, 0);
}
