/**
 * Readies a script's functions for the machine, each when it is first called. The runtime's small
 * functions are inlined first, so that their tests are counted for each place on its own, and the
 * optimising tier can prune them by what that place has seen.
 */
import { decodeFunction, encodeFunction } from "../../../ir/binary/function.ts";
import type { Func } from "../../../ir/function.ts";
import { type Block, NO_VALUE, type Value } from "../../../ir/ids.ts";
import { Attribute, type Global, type Module } from "../../../ir/module.ts";
import { Op } from "../../../ir/ops.ts";
import { directCallee } from "../../../opt/analysis/effects.ts";
import { FunctionContext, type OptimizeOptions } from "../../../opt/context.ts";
import { ManagedLowering } from "../../../opt/managed/lower.ts";
import { Sites, type SitesPiece, type SitesPlace } from "../../../opt/managed/sites.ts";
import { runSteps } from "../../../opt/optimize.ts";
import { AFTER_MANAGED_STEPS, MANAGED_STEPS, PROFILING_STEPS } from "../../../opt/passes.ts";
import { inlineCall } from "../../../opt/transform/inline-call.ts";
import type { CodeLevel } from "../../../vm/program.ts";
import type { Manifest } from "../manifest.ts";

interface Inlinable {
  readonly body: Func;
  readonly blocks: readonly Block[];
}

export class Bodies {
  private readonly sites: Sites;
  private readonly lowering: ManagedLowering;
  /** By global; null for one that is not to be inlined. */
  private readonly inlinable = new Map<number, Inlinable | null>();

  constructor(
    private readonly module: Module,
    private readonly manifest: Manifest,
    private readonly options: OptimizeOptions,
    place: SitesPlace,
  ) {
    this.sites = new Sites(module, place);
    this.lowering = new ManagedLowering(module, [], this.sites);
  }

  /**
   * `own` gives the program's functions that are to be inlined too, in this one alone. `adjust`
   * sees the code before the optimiser does.
   */
  prepare(
    fn: Func,
    own: (callee: Global) => Func | undefined,
    adjust: (context: FunctionContext) => void,
  ): Func {
    const context = this.contextOf(decodeFunction(fn.target, encodeFunction(fn)));
    this.inlineCalls(context, (callee) => this.asInlinable(own(callee)));
    adjust(context);
    this.inlineCalls(context, (callee) => this.ofRuntime(callee));
    runSteps(context, PROFILING_STEPS);
    return context.fn;
  }

  /** Gives what the table of sites has gained. */
  lowerManaged(fn: Func, level: CodeLevel): SitesPiece {
    const context = this.contextOf(fn);
    if (level > 0) runSteps(context, MANAGED_STEPS);
    this.lowering.run(context);
    runSteps(context, AFTER_MANAGED_STEPS);
    return this.sites.takeNew();
  }

  private contextOf(fn: Func): FunctionContext {
    return new FunctionContext(this.module, fn, this.options);
  }

  private asInlinable(body: Func | undefined): Inlinable | null {
    return body === undefined ? null : { body, blocks: this.contextOf(body).graph.blocks() };
  }

  private ofRuntime(callee: Global): Inlinable | null {
    let found = this.inlinable.get(callee.id);
    if (found !== undefined) return found;
    const packed = this.manifest.record(callee.id)?.compiled?.packedBody;
    const isWanted = packed !== undefined && !callee.has(Attribute.Cold);
    found = this.asInlinable(isWanted ? decodeFunction(this.module.target, packed) : undefined);
    if (packed !== undefined) this.inlinable.set(callee.id, found);
    return found;
  }

  private inlineCalls(context: FunctionContext, find: (callee: Global) => Inlinable | null): void {
    const { fn, graph } = context;
    const chosen: [Value, Inlinable][] = [];
    for (const block of graph.blocks()) {
      for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
        const callee = fn.op(inst) === Op.Call ? directCallee(this.module, fn, inst) : null;
        const found = callee === null ? null : find(callee);
        if (found !== null) chosen.push([inst, found]);
      }
    }
    // Last first, so that splitting a block moves each instruction once.
    for (const [index, [call, { body, blocks }]] of chosen.reverse().entries())
      inlineCall(context, call, body, blocks, index + 1);
  }
}
