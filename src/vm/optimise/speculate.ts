/**
 * Turns a copy of one template into code that bets on the profile: edges never taken become exits,
 * and operands that have had one value become constants behind guards.
 */
import { type Block, type Edge, ENTRY, NO_BLOCK, NO_VALUE, type Value } from "../../ir/ids.ts";
import { measuredFlags } from "../../ir/odds.ts";
import { BranchHint, Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import type { FunctionContext } from "../../opt/context.ts";
import type { Compilation } from "./compilation.ts";
import { addExitBlock, Exit, type Guard } from "./exits.ts";
import { openStart, stepCountdown } from "./instrument.ts";
import { type Probe, ProbeKind } from "./probes.ts";
import type { Counts } from "./profile.ts";
import { Pruning } from "./prune.ts";
import type { Routine } from "./routine.ts";

/** When guards fail at random, one in this many branches that have no guard gets one too. */
const BRANCHES_PER_RANDOM_GUARD = 4;

/** An edge that fails a guard leads to `block` with these arguments. */
export interface WayOut {
  readonly block: Block;
  readonly values: readonly Value[];
}

export class Speculation {
  readonly context: FunctionContext;
  readonly counts: Counts;
  readonly pruning: Pruning;
  /** Of what pruning leaves. */
  readonly size: number;
  /** By checkpoint. */
  private readonly exits = new Map<Block, { exit: Exit; block: Block }>();

  constructor(
    private readonly compilation: Compilation,
    readonly routine: Routine,
    private readonly start: Block,
  ) {
    const { template } = routine;
    this.context = template.copy();
    this.counts = compilation.countsOf(routine);
    this.pruning = new Pruning(template, this.counts, start, compilation.evidence);
    this.size = this.pruning.blocks.reduce((size, block) => size + template.sizes[block], 0);
  }

  placeBets(): void {
    const { pruning, routine } = this;
    for (const block of pruning.blocks) this.noteOdds(block);
    for (const edge of pruning.edges) this.prune(edge);
    for (const [index, probe] of routine.template.probes.entries()) this.betOnValue(index, probe);
    this.addRandomGuards();
  }

  /** The way out for a bet on a probe's values, or null if that bet is not to be made. */
  wayOutOfProbe(index: number, reason: string): WayOut | null {
    const { template, profile } = this.routine;
    const { block, user } = template.probes[index];
    const isSound = this.counts.ofBlock[block] >= this.compilation.evidence;
    if (!isSound || profile.lostProbes.has(index) || template.liveAt(block) === null) return null;
    return this.wayOut(this.pruning.checkpointOf(block), user, reason, () => {
      profile.lostProbes.add(index);
    });
  }

  private noteOdds(block: Block): void {
    const { fn } = this.context;
    const branch = fn.terminator(block);
    if (fn.op(branch) !== Op.Branch) return;
    const [first, second] = [0, 1].map((way) => this.counts.ofEdge[fn.edge(block, way)]);
    if (first + second > 0) fn.setFlags(branch, measuredFlags(first, second));
  }

  private prune(edge: Edge): void {
    const { fn } = this.context;
    const source = fn.edgeSource(edge);
    const terminator = fn.terminator(source);
    const isBranch = fn.op(terminator) === Op.Branch;
    const { lostEdges } = this.routine.profile;
    // A switch that has had one surprise will have more, as an interpreter's does.
    const lose = (): void => {
      const { fn: original } = this.routine.template;
      lostEdges.add(edge);
      for (let way = 0; !isBranch && way < original.successorCount(source); way++) {
        lostEdges.add(original.edge(source, way));
      }
    };
    const reason = isBranch ? "a branch went a new way" : "a switch took a new case";
    const before = this.pruning.checkpointAfter(source);
    const { block, values } =
      before === NO_BLOCK
        ? this.wayOut(fn.edgeTarget(edge), terminator, reason, lose, edge)
        : this.wayOut(before, terminator, reason, lose);
    fn.redirect(edge, block, values);
    if (isBranch) {
      fn.setFlags(terminator, fn.edgeIndex(edge) === 0 ? BranchHint.Unlikely : BranchHint.Likely);
    }
  }

  private betOnValue(index: number, probe: Probe): void {
    const { fn, builder } = this.context;
    const { kind, block, user, operand } = probe;
    if (kind === ProbeKind.Callee || !this.pruning.has(block) || this.skipsGuard(probe)) return;
    const { values, strangers } = this.routine.profile.seen(index);
    if (strangers !== 1 || !probe.isUseful(values[0])) return;
    const subject = kind === ProbeKind.Divisor ? "a divisor" : "a loop's bound";
    const wayOut = this.wayOutOfProbe(index, `${subject} was not ${values[0]}`);
    if (wayOut === null) return;
    const value = fn.operand(user, operand);
    const constant = fn.fromBits(fn.type(value), values[0]);
    this.guard(block, wayOut, () => builder.binary(Op.Eq, value, constant));
    fn.setOperand(user, operand, constant);
  }

  /** Whether the version starts within a loop, and so past the test of its bound. */
  private skipsGuard({ kind, user }: Probe): boolean {
    if (kind !== ProbeKind.LoopBound || this.start === ENTRY) return false;
    const { fn, graph } = this.routine.template.context;
    return graph.loops().innermost(this.start)?.header === fn.blockOf(user);
  }

  private addRandomGuards(): void {
    const { failures } = this.compilation;
    if (failures === null) return;
    const { template } = this.routine;
    const guarded = new Set(this.pruning.edges.map((edge) => template.fn.edgeSource(edge)));
    for (const block of this.pruning.blocks) {
      if (template.fn.successorCount(block) < 2 && template.callIn(block) === NO_VALUE) continue;
      const isPicked = guarded.has(block) || failures.oneIn(BRANCHES_PER_RANDOM_GUARD);
      if (!isPicked || template.liveAt(block) === null) continue;
      const place = template.fn.firstInstruction(block);
      const checkpoint = this.pruning.checkpointOf(block);
      const wayOut = this.wayOut(checkpoint, place, "a guard was made to fail", null);
      this.guard(block, wayOut, () => stepCountdown(this.context.builder, failures.address));
    }
  }

  /** Starts a block with a test that must hold. */
  private guard(block: Block, { block: exit, values }: WayOut, test: () => Value): void {
    const { builder } = this.context;
    const rest = openStart(builder, block);
    builder.branch(test(), rest, exit, BranchHint.Likely, [], values);
  }

  /** With `edge`, the interpreter resumes in its target, with the arguments that it passes. */
  private wayOut(
    checkpoint: Block,
    place: Value,
    reason: string,
    lose: Guard["lose"],
    edge?: Edge,
  ): WayOut {
    const { compilation, routine, context } = this;
    const { template } = routine;
    let known = edge === undefined ? this.exits.get(checkpoint) : undefined;
    if (known === undefined) {
      const values = template.liveAt(checkpoint) ?? [];
      const frame = { routine, block: checkpoint, values, call: NO_VALUE };
      const exit = new Exit(compilation.version, [frame]);
      const passed = edge === undefined ? [] : context.fn.edgeArguments(edge);
      const stored = [...passed, ...values.slice(passed.length)];
      known = { exit, block: addExitBlock(context.builder, compilation.addExit(exit), stored) };
      if (edge === undefined) this.exits.set(checkpoint, known);
    }
    const describe = (): string => reason + template.placeOf(place);
    const number = compilation.addGuard({ exit: known.exit, reason: describe, lose });
    return { block: known.block, values: [context.fn.integer(Type.I32, number)] };
  }
}
