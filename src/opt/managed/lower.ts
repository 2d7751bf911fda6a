/**
 * Lowers managed code to plain integers and memory, between inlining and the lowering of calls.
 * Afterwards a reference before a safepoint and the same one after it are two unrelated values, so
 * no later pass needs to know of the collector.
 */
import type { Value } from "../../ir/ids.ts";
import { hasStackMaps } from "../../ir/managed.ts";
import { Attribute, type Global, GlobalKind, type Module, Visibility } from "../../ir/module.ts";
import { Op, ROUGH_STACK_TOP, TailCall } from "../../ir/ops.ts";
import { removeUnreachableBlocks } from "../clean-graph.ts";
import type { FunctionContext } from "../context.ts";
import { removeDeadCode } from "../dead-code.ts";
import { markTailCalls } from "../tail-calls.ts";
import { callAllocator, defineAllocator, expandAllocation } from "./allocation.ts";
import { findBarriers, insertBarrier } from "./barriers.ts";
import { countReferences } from "./counting/count.ts";
import { inferNeverDrops } from "./counting/drops.ts";
import { Counter } from "./counting/runtime.ts";
import { recomputeDerivedPointers } from "./derived.ts";
import { eraseReferences } from "./erase.ts";
import { MappedFrame, ShadowFrame } from "./frames.ts";
import { hostFrameSize } from "./host-stack.ts";
import { LiveRanges } from "./live-ranges.ts";
import { keepOwnersAlive } from "./owners.ts";
import { instructionsOf, isSafepoint } from "./references.ts";
import { RootPlacer } from "./roots.ts";
import { Collector } from "./runtime.ts";
import { Sites } from "./sites.ts";

export class ManagedLowering {
  private readonly collector: Collector;
  private readonly counter: Counter | null;
  /** It joins the module's functions when first wanted, and is lowered after them. */
  private allocator: Global | undefined;

  constructor(
    private readonly module: Module,
    functions: Iterable<FunctionContext>,
    private readonly sites = new Sites(module),
  ) {
    this.collector = new Collector(module);
    this.counter = module.countsReferences ? new Counter(module) : null;
    if (this.counter !== null)
      inferNeverDrops(module, functions, this.counter.releaseSlowly.global);
    for (const global of module.globals) {
      if (global.kind === GlobalKind.Data) {
        // The runtime is always in the same executable, so its data needs no indirection.
        global.visibility = Visibility.Hidden;
      } else if (!global.has(Attribute.NeverCollects)) {
        // From here on, such a call changes memory, whatever the program can see of it.
        global.attributes &= ~(Attribute.WritesNothing | Attribute.ReadsNothing);
      }
    }
  }

  run(context: FunctionContext, sites = this.sites): boolean {
    const { fn, builder } = context;
    removeUnreachableBlocks(context);
    for (const inst of instructionsOf(context, Op.StackSave)) fn.setFlags(inst, ROUGH_STACK_TOP);
    const changes = this.counter && countReferences(context, this.counter);
    const barriers = changes === null ? findBarriers(context) : [];
    const isRare = this.findRare(context, barriers);
    // Here and below, the last goes first, so that splitting a block moves each instruction once.
    for (const inst of instructionsOf(context, Op.Allocate).reverse()) {
      if (isRare.has(inst)) {
        this.allocator ??= defineAllocator(this.module);
        callAllocator(builder, this.allocator, inst);
      } else expandAllocation(builder, this.collector, inst);
    }
    const calls = instructionsOf(context, Op.Call);
    this.settleTailCalls(context, calls);
    const safepoints = calls.filter((call) => isSafepoint(this.module, fn, call));
    if (safepoints.length > 0) this.exposeRoots(context, safepoints, sites);
    for (const store of barriers.reverse())
      insertBarrier(builder, this.collector, store, isRare.has(store));
    changes?.expand();
    removeDeadCode(context);
    eraseReferences(context);
    return true;
  }

  finish(): void {
    this.sites.define();
  }

  /** The allocations, and those of the stores, that had better be small than fast. */
  private findRare(context: FunctionContext, stores: readonly Value[]): Set<Value> {
    const { fn, graph } = context;
    if (this.counter !== null || !this.module.globals[fn.global].has(Attribute.SetsUp))
      return new Set();
    const cycles = graph.cycles();
    const candidates = [...instructionsOf(context, Op.Allocate), ...stores];
    return new Set(candidates.filter((inst) => cycles.depth(fn.blockOf(inst)) === 0));
  }

  /** A tail call leaves no line in a stack trace, so one that has a site must have asked for it. */
  private settleTailCalls(context: FunctionContext, calls: readonly Value[]): void {
    const { fn } = context;
    const wanted = new Set(calls.filter((call) => fn.flags(call) === TailCall.Allowed));
    for (const call of wanted) fn.setFlags(call, TailCall.No);
    const isWanted = (call: Value): boolean =>
      (wanted.has(call) || !this.sites.isTraced(fn.position(call))) &&
      fn.callSignature(call).results.length === fn.signature.results.length;
    if (!markTailCalls(context, isWanted)) return;
    // WebAssembly's back end uses the engine's tail calls only where it must.
    for (const call of fn.target.cpu === "wasm32" ? calls : []) {
      if (fn.flags(call) === TailCall.Allowed) fn.setFlags(call, TailCall.Required);
    }
    removeUnreachableBlocks(context);
  }

  private exposeRoots(context: FunctionContext, calls: readonly Value[], sites: Sites): void {
    const { fn, graph, builder } = context;
    const returning = calls.filter((call) => fn.flags(call) === TailCall.No).reverse();
    for (const call of returning) {
      let after = fn.next(call);
      while (fn.op(after) === Op.Result) after = fn.next(after);
      const block = builder.at(call).block;
      builder.atEnd(block).jump(fn.splitBefore(after));
    }
    const safepoints = fn.sideTable(fn.blockCount);
    for (const call of returning) safepoints[fn.blockOf(call)] = call;

    recomputeDerivedPointers(context);
    keepOwnersAlive(context, safepoints);
    const ranges = new LiveRanges(fn, graph.blocks(), safepoints);
    const frame = hasStackMaps(fn.target)
      ? new MappedFrame(builder, ranges)
      : new ShadowFrame(builder, ranges, this.collector, hostFrameSize(context));
    if (ranges.roots.length > 0) new RootPlacer(context, safepoints, ranges, frame).run();
    for (const call of calls) {
      const mask = ranges.masks[fn.blockOf(call)];
      frame.describe(call, mask, sites.siteAt(fn.position(call), mask), sites.anchor);
    }
  }
}
