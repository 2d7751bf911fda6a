/**
 * Inlining. Functions are visited callees first, so a callee has already been simplified, with its
 * own calls inlined, when its size is weighed. Spoils the graph's analyses.
 */

import { decodeFunction, encodeFunction } from "../../ir/binary/function.ts";
import type { Func } from "../../ir/function.ts";
import { type Block, NO_VALUE, type Value } from "../../ir/ids.ts";
import { Attribute, type Global, Linkage } from "../../ir/module.ts";
import { Op, TailCall } from "../../ir/ops.ts";
import { instructionSize } from "../analysis/cost.ts";
import { directCallee } from "../analysis/effects.ts";
import { Frequencies } from "../analysis/frequency.ts";
import { FunctionContext } from "../context.ts";
import { inlineCall, isTiedToFrame, signaturesAgree } from "../transform/inline-call.ts";
import type { CallGraph } from "./call-graph.ts";

// How much a call may grow by being inlined, in rough machine instructions.
const GROWTH = 12;
const GROWTH_IN_LOOP = 30;
const GROWTH_WITH_HINT = 70;
const GROWTH_PER_CONSTANT = 6;
// Managed code is mostly guards and their slow paths, and inlining it also saves allocations.
const MANAGED_GROWTH = 70;
const MANAGED_GROWTH_IN_LOOP = 160;
/** How much a whole program may grow so. */
const MANAGED_BUDGET = 60_000;
/** A block that runs less often than this for each call is a slow path. */
const SELDOM = 0.02;
/** With a profile, a callee may be this large for each part of the run that the call is. */
const SIZE_PER_HEAT = 600_000;
const LARGEST_HOT_CALLEE = 350;
/** A caller takes no optional growth beyond this size; the allocator does worse on huge ones. */
const LARGEST_CALLER = 6000;
const LARGEST_ONLY_CALLEE = 1500;
const LARGEST_UNROLLED_RECURSION = 70;
/** Big frames do not move into their callers, which may be recursive or seldom need them. */
const LARGEST_FRAME = 512;

/** What is known of a function whose own inlining is done. */
interface Summary {
  readonly body: Func;
  readonly blocks: readonly Block[];
  readonly size: number;
  /** The same, less what guards seldom lead to; only worked out for managed code. */
  readonly usualSize: number;
  readonly frameSize: number;
  readonly callees: readonly number[];
  readonly isInlinable: boolean;
  readonly isRecursive: boolean;
  /** It is inlined only into functions of its own source file; see `forgetTypes`. */
  readonly staysInUnit: boolean;
}

export class Inliner {
  private readonly calls: CallGraph;
  private readonly summaries = new Map<number, Summary>();
  private readonly numberingStep: number;
  private inlinedCalls = 0;
  private managedBudget = MANAGED_BUDGET;

  /** In the second round, the functions may hold what the first has inlined. */
  constructor(calls: CallGraph, isSecondRound = false) {
    this.calls = calls;
    this.numberingStep = isSecondRound ? -1 : 1;
  }

  /** Offers a function, which will not change again while inlining lasts, to its callers. */
  offer(context: FunctionContext): void {
    this.summaries.set(context.fn.global, summarise(context));
  }

  /** Inlines a small function into itself, which leaves a fraction of its calls. */
  unrollRecursion(context: FunctionContext): boolean {
    const { module, fn, options } = context;
    const global = module.globals[fn.global];
    const isRecursive = this.calls.sites[global.id].some(({ caller }) => caller === fn);
    if (!isRecursive || options.forSize || !module.isDefinitive(global)) return false;
    const body = decodeFunction(fn.target, encodeFunction(fn));
    const summary = summarise(new FunctionContext(module, body, options));
    if (!summary.isInlinable || summary.frameSize > 0) return false;
    const sites = selfCalls(context).filter((call) =>
      signaturesAgree(fn.callSignature(call), body.signature),
    );
    if (summary.size * (sites.length + 1) > LARGEST_UNROLLED_RECURSION) return false;
    for (const call of sites) {
      this.inline(context, call, summary);
      this.recount(summary);
    }
    return sites.length > 0;
  }

  /** Inlines what is worth it into one function. */
  run(context: FunctionContext): boolean {
    const { module, fn, graph, options } = context;
    const sites: Value[] = [];
    let size = 0;
    for (const block of graph.blocks()) {
      for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
        size += instructionSize(fn, inst);
        if (fn.op(inst) === Op.Call && this.summaryFor(context, inst) !== null) sites.push(inst);
      }
    }
    if (sites.length === 0) return false;

    const frequencies = options.level === 0 ? null : new Frequencies(context);
    const chosen: [Value, Summary][] = [];
    for (const call of sites) {
      const callee = this.summaryFor(context, call);
      if (callee === null) continue;
      const isRequired = module.globals[callee.body.global].has(Attribute.AlwaysInline);
      if (
        isRequired ||
        (frequencies !== null && this.pays(context, call, callee, size, frequencies))
      ) {
        chosen.push([call, callee]);
        size += callee.size;
      }
    }
    // Last first, so that splitting a block moves each instruction once.
    for (const [call, callee] of chosen.reverse()) {
      this.inline(context, call, callee);
      this.recount(callee);
    }
    return chosen.length > 0;
  }

  private summaryFor({ module, fn }: FunctionContext, call: Value): Summary | null {
    const global = directCallee(module, fn, call);
    const summary = global === null ? undefined : this.summaries.get(global.id);
    if (global === null || summary === undefined || !summary.isInlinable) return null;
    if (summary.isRecursive) return null;
    if (summary.staysInUnit && global.unit !== module.globals[fn.global].unit) return null;
    if (!global.has(Attribute.AlwaysInline)) {
      if (!module.isDefinitive(global) || fn.callsReturnsTwice) return null;
      if (fn.flags(call) === TailCall.Required) return null;
    }
    return signaturesAgree(fn.callSignature(call), summary.body.signature) ? summary : null;
  }

  private pays(
    { module, fn, graph, options }: FunctionContext,
    call: Value,
    callee: Summary,
    callerSize: number,
    frequencies: Frequencies,
  ): boolean {
    const global = module.globals[callee.body.global];
    const growth = callee.size - instructionSize(fn, call);
    if (growth <= 0 && callee.frameSize <= LARGEST_FRAME) return true;
    const block = fn.blockOf(call);
    if (callee.frameSize > LARGEST_FRAME || global.has(Attribute.Cold)) return false;
    if (callerSize + growth > LARGEST_CALLER && callee.size > GROWTH_WITH_HINT) return false;
    const heat = fn.heat?.get(call);
    if (heat === 0) return false;
    const isSetUp = module.globals[fn.global].has(Attribute.SetsUp);
    if (isSetUp && heat === undefined && graph.loops().depth(block) === 0) return false;
    if (this.isOnlyCall(global)) return callee.size <= LARGEST_ONLY_CALLEE;
    if (heat !== undefined && !options.forSize) {
      const size = module.isManaged ? callee.usualSize : growth;
      if (size <= Math.min(heat * SIZE_PER_HEAT, LARGEST_HOT_CALLEE)) return true;
      if (module.isManaged) return false;
    }
    if (options.forSize || frequencies.isCold(block)) return false;
    if (module.isManaged && global.has(Attribute.InlineHint)) {
      const allowance = graph.loops().depth(block) > 0 ? MANAGED_GROWTH_IN_LOOP : MANAGED_GROWTH;
      const isWorthIt = callee.usualSize <= allowance && frequencies.ofBlock[block] >= SELDOM;
      if (!isWorthIt || growth > Math.min(this.managedBudget, LARGEST_ONLY_CALLEE)) return false;
      this.managedBudget -= growth;
      return true;
    }

    let allowance = graph.loops().depth(block) > 0 ? GROWTH_IN_LOOP : GROWTH;
    if (global.has(Attribute.InlineHint)) allowance = GROWTH_WITH_HINT;
    else if (options.level < 2) return false;
    for (let index = 0; index < fn.argumentCount(call); index++) {
      const op = fn.op(fn.argument(call, index));
      if (op === Op.Integer || op === Op.SlotAddress) allowance += GROWTH_PER_CONSTANT;
    }
    return growth <= allowance;
  }

  private isOnlyCall(global: Global): boolean {
    return (
      global.linkage === Linkage.Internal &&
      this.calls.callCounts[global.id] === 1 &&
      this.calls.hasOtherUses[global.id] === 0
    );
  }

  private recount({ body, callees }: Summary): void {
    const { callCounts, hasOtherUses } = this.calls;
    const isGone = --callCounts[body.global] === 0 && hasOtherUses[body.global] === 0;
    if (!isGone) for (const callee of callees) callCounts[callee]++;
  }

  private inline(context: FunctionContext, call: Value, { body, blocks }: Summary): void {
    inlineCall(context, call, body, blocks, ++this.inlinedCalls * this.numberingStep);
  }
}

function selfCalls({ module, fn, graph }: FunctionContext): Value[] {
  const calls: Value[] = [];
  for (const block of graph.blocks()) {
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      if (fn.op(inst) === Op.Call && directCallee(module, fn, inst)?.id === fn.global)
        calls.push(inst);
    }
  }
  return calls;
}

function summarise(context: FunctionContext): Summary {
  const { module, fn, graph } = context;
  const isHinted = module.isManaged && module.globals[fn.global].has(Attribute.InlineHint);
  const frequencies = isHinted && context.options.level > 0 ? new Frequencies(context) : null;
  let usualSize = 0;
  const blocks = graph.blocks();
  const callees: number[] = [];
  const slots = new Set<number>();
  let size = 0;
  let hasStores = false;
  let hasFills = false;
  let isInlinable =
    fn.labels.length === 0 &&
    !fn.callsReturnsTwice &&
    !module.globals[fn.global].has(Attribute.NeverInline | Attribute.ReturnsTwice);
  for (const block of blocks) {
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      const op = fn.op(inst);
      size += instructionSize(fn, inst);
      if (frequencies !== null && frequencies.ofBlock[block] >= SELDOM)
        usualSize += instructionSize(fn, inst);
      if (isTiedToFrame(fn, inst)) isInlinable = false;
      hasStores ||= op === Op.Store;
      hasFills ||= op === Op.Fill && !fn.isConstant(fn.third(inst));
      const callee = op === Op.Call ? directCallee(module, fn, inst) : null;
      if (callee !== null) callees.push(callee.id);

      if (fn.slots.length === 0) continue;
      for (let index = fn.operandCount(inst) - 1; index >= 0; index--) {
        const operand = fn.operand(inst, index);
        if (fn.op(operand) === Op.SlotAddress) slots.add(fn.immediate(operand));
      }
    }
  }
  let frameSize = 0;
  for (const slot of slots) frameSize += fn.slots[slot].size;
  return {
    body: fn,
    blocks,
    size,
    usualSize,
    frameSize,
    callees,
    isInlinable,
    isRecursive: callees.includes(fn.global),
    // Such a loop needs its types, and a fill may be there to wipe a secret that nothing reads.
    staysInUnit: hasFills || (hasStores && blocks.some((block) => graph.order().headsCycle(block))),
  };
}
