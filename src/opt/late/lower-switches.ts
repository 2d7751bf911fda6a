/**
 * Lowers each `Switch` to a search tree whose leaves are comparisons, bit tests and jump tables.
 * Spoils the graph's analyses.
 */
import type { Builder } from "../../ir/builder.ts";
import type { Func } from "../../ir/function.ts";
import type { Block, Value } from "../../ir/ids.ts";
import { measuredFlags } from "../../ir/odds.ts";
import { BranchHint, Op } from "../../ir/ops.ts";
import { bitWidth, Type } from "../../ir/types.ts";
import type { SwitchCase } from "../../ir/values.ts";
import type { FunctionContext } from "../context.ts";

const FEWEST_TABLE_COMPARISONS = 5;
/** A table may have this many entries for each comparison that it saves. */
const TABLE_ENTRIES_PER_COMPARISON = 8;
const TABLE_ENTRIES_FOR_SIZE = 2;
/** Stop growing a table after this many cases in a row that left it too sparse. */
const MOST_SPARSE_CASES = 64;
/** By the number of targets: how many comparisons bit tests must save to be worth it. */
const FEWEST_BIT_TEST_COMPARISONS = [0, 3, 5, 6];
const MOST_SEQUENTIAL_CLUSTERS = 3;
const DEFAULT = 0;

interface Cluster {
  readonly kind: "range" | "bits" | "table";
  readonly low: bigint;
  readonly high: bigint;
  readonly cases: readonly SwitchCase[];
}

export function lowerSwitches({ fn, graph, builder, options }: FunctionContext): boolean {
  const switches = graph.blocks().filter((block) => fn.op(fn.terminator(block)) === Op.Switch);
  const sparseness = options.forSize ? TABLE_ENTRIES_FOR_SIZE : TABLE_ENTRIES_PER_COMPARISON;
  for (const block of switches) new SwitchLowering(builder, block).run(sparseness);
  return switches.length > 0;
}

/** About how many branches the longest way through a switch with these cases takes. */
export function branchesNeeded(cases: readonly SwitchCase[], wordBits: number): number {
  const costs = { range: 1, bits: 2, table: 4 };
  const clusters = findClusters(
    mergeNeighbours(cases, (edge) => edge),
    wordBits,
    TABLE_ENTRIES_PER_COMPARISON,
  );
  return clusters.reduce((sum, { kind }) => sum + costs[kind], 0);
}

class SwitchLowering {
  private readonly fn: Func;
  private readonly builder: Builder;
  private readonly block: Block;
  /** By the switch's edge. They take no arguments. */
  private readonly targets: Block[] = [];
  /** Likewise, from a profile: the runs of each of its cases, or of the default. Else all zero. */
  private readonly weights: number[];
  private readonly cases: SwitchCase[];
  private readonly value: Value;

  constructor(builder: Builder, block: Block) {
    const { fn } = builder;
    this.fn = fn;
    this.builder = builder;
    this.block = block;
    const terminator = fn.terminator(block);
    const firstEdgeTo = new Map<string, number>();
    const canonical: number[] = [];
    for (let way = 0; way < fn.successorCount(block); way++) {
      const edge = fn.edge(block, way);
      const key = `${fn.edgeTarget(edge)}:${fn.edgeArguments(edge)}`;
      const earlier = firstEdgeTo.get(key);
      if (earlier === undefined) firstEdgeTo.set(key, way);
      canonical.push(earlier ?? way);
      const needsBlock = earlier === undefined && fn.edgeArgumentCount(edge) > 0;
      this.targets.push(needsBlock ? fn.splitEdge(edge) : fn.edgeTarget(edge));
    }
    this.cases = mergeNeighbours(fn.switchCases(terminator), (edge) => canonical[edge]);
    this.weights = canonical.map(() => 0);
    if (fn.hasEdgeWeights) this.weigh(canonical);
    const value = fn.first(terminator);
    const isNarrow = fn.type(value) < Type.I32;
    this.value = isNarrow ? builder.at(terminator).convert(Op.SignExtend, Type.I32, value) : value;
    builder.at(terminator);
  }

  run(sparseness: number): void {
    this.fn.removeTerminator(this.block);
    this.builder.atEnd(this.block);
    this.search(
      findClusters(this.cases, bitWidth(this.builder.word), sparseness),
      this.weights[DEFAULT],
    );
  }

  private weigh(canonical: readonly number[]): void {
    const { fn, weights } = this;
    const sharers = canonical.map(() => 0);
    for (const { edge } of this.cases) sharers[edge]++;
    for (const [way, edge] of canonical.entries())
      weights[edge] += fn.edgeWeight(fn.edge(this.block, way)) / Math.max(sharers[edge], 1);
  }

  private weightOf(clusters: readonly Cluster[]): number {
    let weight = 0;
    for (const { cases } of clusters) for (const { edge } of cases) weight += this.weights[edge];
    return weight;
  }

  /** Recursive, but only to the logarithm of the number of cases. `missed` weighs the default. */
  private search(clusters: readonly Cluster[], missed: number): void {
    const { fn, builder } = this;
    if (clusters.length > MOST_SEQUENTIAL_CLUSTERS) {
      const middle = clusters.length >> 1;
      const [below, above] = [fn.addBlock(), fn.addBlock()];
      const [lower, upper] = [clusters.slice(0, middle), clusters.slice(middle)];
      const odds = measuredFlags(
        this.weightOf(lower) + missed / 2,
        this.weightOf(upper) + missed / 2,
      );
      builder.branch(this.compare(Op.SLt, this.value, clusters[middle].low), below, above, odds);
      builder.atEnd(below);
      this.search(lower, missed / 2);
      builder.atEnd(above);
      this.search(upper, missed / 2);
      return;
    }
    const fallback = this.targets[DEFAULT];
    if (clusters.length === 0) builder.jump(fallback);
    const likeliestFirst = clusters.toSorted(
      (a, b) => this.weightOf([b]) - this.weightOf([a]) || b.cases.length - a.cases.length,
    );
    likeliestFirst.forEach((cluster, index) => {
      const isLast = index === clusters.length - 1;
      const next = isLast ? fallback : fn.addBlock();
      const odds = measuredFlags(
        this.weightOf([cluster]),
        this.weightOf(likeliestFirst.slice(index + 1)) + missed,
      );
      this.test(
        cluster,
        next,
        isLast && fn.op(fn.firstInstruction(fallback)) === Op.Unreachable,
        odds,
      );
      builder.atEnd(next);
    });
  }

  /** Goes to the cluster's targets, or to `otherwise` for a value that is in none of its cases. */
  private test(
    { kind, low, high, cases }: Cluster,
    otherwise: Block,
    isCertain: boolean,
    odds: number,
  ): void {
    const { fn, builder } = this;
    // Bit tests that start from zero save a subtraction.
    const start = kind === "bits" && low > 0n && high < bitWidth(builder.word) ? 0n : low;
    const inside = kind === "range" ? this.targets[cases[0].edge] : fn.addBlock();
    const index =
      start === 0n ? this.value : builder.binary(Op.Add, this.value, this.constant(-start));
    if (isCertain) {
      builder.jump(inside);
    } else if (low === high) {
      builder.branch(this.compare(Op.Eq, this.value, low), inside, otherwise, odds);
    } else {
      const hint = kind === "table" ? BranchHint.Likely : odds;
      builder.branch(this.compare(Op.ULe, index, high - start), inside, otherwise, hint);
    }
    builder.atEnd(inside);
    if (kind === "table") this.emitTable(index, start, cases);
    else if (kind === "bits") this.emitBitTests(index, start, cases, otherwise);
  }

  private emitTable(index: Value, low: bigint, cases: readonly SwitchCase[]): void {
    const { builder } = this;
    const successors = new Map<number, number>();
    const successorOf = (edge: number): number => {
      if (!successors.has(edge)) successors.set(edge, successors.size);
      return successors.get(edge) ?? 0;
    };
    const table: number[] = [];
    for (const entry of cases) {
      while (table.length < entry.low - low) table.push(successorOf(DEFAULT));
      while (table.length <= entry.high - low) table.push(successorOf(entry.edge));
    }
    const targets = Array.from(successors.keys(), (edge) => this.targets[edge]);
    builder.jumpTable(builder.resize(builder.word, index, false), targets, table);
    if (this.weights[DEFAULT] === 0) return;
    const weights = Array.from(successors.keys(), (edge) =>
      edge === DEFAULT ? this.weights[edge] : 0,
    );
    for (const { edge } of cases) weights[successorOf(edge)] += this.weights[edge];
    for (const [way, weight] of weights.entries())
      this.fn.setEdgeWeight(this.fn.edge(builder.block, way), Math.ceil(weight));
  }

  private emitBitTests(
    index: Value,
    low: bigint,
    cases: readonly SwitchCase[],
    otherwise: Block,
  ): void {
    const { fn, builder } = this;
    const masks = new Map<number, bigint>();
    for (const entry of cases) {
      const bits = ((2n << (entry.high - entry.low)) - 1n) << (entry.low - low);
      masks.set(entry.edge, (masks.get(entry.edge) ?? 0n) | bits);
    }
    const count = builder.resize(Type.I32, index, false);
    let remaining = masks.size;
    for (const [edge, mask] of masks) {
      const shifted = builder.binary(Op.LShr, fn.fromBits(builder.word, mask), count);
      const isSet = builder.withConstant(Op.Ne, builder.withConstant(Op.And, shifted, 1), 0);
      const next = --remaining === 0 ? otherwise : fn.addBlock();
      builder.branch(isSet, this.targets[edge], next);
      builder.atEnd(next);
    }
  }

  private compare(op: Op, value: Value, constant: bigint): Value {
    return this.builder.binary(op, value, this.constant(constant));
  }

  private constant(value: bigint): Value {
    return this.fn.fromBits(this.fn.type(this.value), value);
  }
}

/** Drops the cases that do as the default does, and joins neighbours that go the same way. */
function mergeNeighbours(
  cases: readonly SwitchCase[],
  canonical: (edge: number) => number,
): SwitchCase[] {
  const merged: SwitchCase[] = [];
  for (const { low, high, edge: original } of cases) {
    const edge = canonical(original);
    if (edge === DEFAULT) continue;
    const last = merged.at(-1);
    const continues = last !== undefined && last.edge === edge && last.high + 1n === low;
    if (continues) merged[merged.length - 1] = { low: last.low, high, edge };
    else merged.push({ low, high, edge });
  }
  return merged;
}

function comparisonsFor(entry: SwitchCase): number {
  return entry.low === entry.high ? 1 : 2;
}

function findClusters(
  cases: readonly SwitchCase[],
  wordBits: number,
  sparseness: number,
): Cluster[] {
  const clusters: Cluster[] = [];
  for (let start = 0; start < cases.length; ) {
    const tableEnd = longestTable(cases, start, sparseness);
    const bitsEnd = longestBitTest(cases, start, wordBits);
    const end = Math.max(tableEnd, bitsEnd, start + 1);
    const kind = end === start + 1 ? "range" : end === bitsEnd ? "bits" : "table";
    clusters.push({
      kind,
      low: cases[start].low,
      high: cases[end - 1].high,
      cases: cases.slice(start, end),
    });
    start = end;
  }
  return clusters;
}

function longestTable(cases: readonly SwitchCase[], start: number, sparseness: number): number {
  let best = start;
  let comparisons = 0;
  for (let end = start; end < cases.length && end - best < MOST_SPARSE_CASES; end++) {
    comparisons += comparisonsFor(cases[end]);
    const isDense = cases[end].high - cases[start].low < comparisons * sparseness;
    if (isDense && comparisons >= FEWEST_TABLE_COMPARISONS && end - start >= 3) best = end + 1;
  }
  return best;
}

function longestBitTest(cases: readonly SwitchCase[], start: number, wordBits: number): number {
  let best = start;
  let comparisons = 0;
  const edges = new Set<number>();
  for (
    let end = start;
    end < cases.length && cases[end].high - cases[start].low < wordBits;
    end++
  ) {
    comparisons += comparisonsFor(cases[end]);
    if (edges.add(cases[end].edge).size >= FEWEST_BIT_TEST_COMPARISONS.length) break;
    if (comparisons >= FEWEST_BIT_TEST_COMPARISONS[edges.size]) best = end + 1;
  }
  return best;
}
