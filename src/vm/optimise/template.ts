/**
 * The form of a function from which every tier's code is made. It never changes, and each version
 * starts as a copy with the same ids. So its blocks, edges and values name what the profile counts,
 * and say where one version takes over from another and with what.
 *
 * That only happens at the start of a block. So each call ends one and each probe starts one, and
 * no pointer into a cell is live between them.
 */
import type { Func } from "../../ir/function.ts";
import { type Block, ENTRY, NO_VALUE, type Value } from "../../ir/ids.ts";
import { Attribute, type Module } from "../../ir/module.ts";
import { Op, TailCall } from "../../ir/ops.ts";
import { instructionSize } from "../../opt/analysis/cost.ts";
import { removeUnreachableBlocks } from "../../opt/clean-graph.ts";
import { FunctionContext } from "../../opt/context.ts";
import { recomputeDerivedPointers } from "../../opt/managed/derived.ts";
import { type Chains, END } from "../../opt/transform/chains.ts";
import { isTiedToFrame } from "../../opt/transform/inline-call.ts";
import { findLiveValues } from "./liveness.ts";
import { type Probe, placeProbes } from "./probes.ts";

/** A block with more live values than this is no place to change versions. */
export const MOST_LIVE_VALUES = 1000;
const FURTHEST_PLACE = 50;

export class Template {
  /** Its entry holds only a jump, so that a version can start in its own way. */
  readonly fn: Func;
  readonly context: FunctionContext;
  /** In reverse postorder. */
  readonly blocks: readonly Block[];
  /** Every cycle passes through one of these. */
  readonly headers: readonly Block[];
  readonly probes: readonly Probe[];
  /** By block, in rough machine instructions. */
  readonly sizes: Int32Array;
  size = 0;
  isInlinable: boolean;
  private showsFrame = false;
  private live: Chains | null | undefined = undefined;

  constructor(module: Module, fn: Func) {
    this.fn = fn;
    this.context = new FunctionContext(module, fn, { level: 2 });
    const { graph, builder } = this.context;
    removeUnreachableBlocks(this.context);
    builder.atEnd(ENTRY).jump(fn.splitBefore(fn.firstInstruction(ENTRY)));
    this.probes = placeProbes(this.context);
    for (const block of graph.blocks()) this.splitAfterCalls(block);
    if (module.isManaged) recomputeDerivedPointers(this.context);
    // Live sets name slots by these, so copies must have them.
    for (let slot = 0; slot < fn.slots.length; slot++) fn.slotAddress(slot);

    const order = graph.order();
    this.blocks = order.reversePostorder;
    this.headers = this.blocks.filter((block) => order.headsCycle(block));
    this.sizes = fn.sideTable(fn.blockCount);
    this.isInlinable =
      fn.labels.length === 0 &&
      !fn.callsReturnsTwice &&
      !module.globals[fn.global].has(Attribute.NeverInline | Attribute.ReturnsTwice);
    for (const block of this.blocks) this.survey(block);
  }

  copy(): FunctionContext {
    const { module, options } = this.context;
    return new FunctionContext(module, this.fn.clone(), options);
  }

  /** A block's parameters, then what it needs from before; null if no version can take over there. */
  liveAt(block: Block): Value[] | null {
    if (this.live === undefined) {
      this.live = this.showsFrame ? null : findLiveValues(this.fn, this.blocks);
    }
    const { live } = this;
    if (live === null) return null;
    const values = this.fn.parameters(block);
    for (let link = live.first(block); link !== END; link = live.next(link)) {
      values.push(live.item(link) as Value);
    }
    return values.length <= MOST_LIVE_VALUES ? values : null;
  }

  /** The call that ends the block, or `NO_VALUE`. Its block jumps to one that nothing else does. */
  callIn(block: Block): Value {
    const { fn } = this;
    let inst = fn.previous(fn.terminator(block));
    if (fn.op(inst) === Op.Result) inst = fn.first(inst);
    return fn.op(inst) === Op.Call && fn.flags(inst) !== TailCall.Required ? inst : NO_VALUE;
  }

  /** The file and line of an instruction, or else of one soon after it; or the empty string. */
  placeOf(start: Value): string {
    const { fn, module } = this.context;
    let inst = start;
    for (let step = 0; step < FURTHEST_PLACE && inst !== NO_VALUE; step++) {
      const location = module.locate(module.innermostPosition(fn.position(inst)));
      if (location !== null) return ` at ${location.file}:${location.line}`;
      const block = fn.blockOf(inst);
      const goesOn = inst === fn.terminator(block) && fn.successorCount(block) > 0;
      inst = goesOn ? fn.firstInstruction(fn.successor(block, 0)) : fn.next(inst);
    }
    return "";
  }

  private splitAfterCalls(block: Block): void {
    const { fn, builder } = this.context;
    let after = fn.terminator(block);
    for (let inst = fn.previous(after); inst !== NO_VALUE; inst = fn.previous(inst)) {
      if (fn.op(inst) === Op.Result) continue;
      if (fn.op(inst) === Op.Call && fn.flags(inst) !== TailCall.Required) {
        builder.atEnd(block).jump(fn.splitBefore(after));
      }
      after = inst;
    }
  }

  private survey(block: Block): void {
    const { fn } = this;
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      this.sizes[block] += instructionSize(fn, inst);
      if (isTiedToFrame(fn, inst)) this.isInlinable = false;
      if (fn.op(inst) === Op.FrameAddress) this.showsFrame = true;
    }
    this.size += this.sizes[block];
  }
}
