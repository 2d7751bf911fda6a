/**
 * Where a function's slots are, and how the collector finds them; runtime/heap/frames.ts reads what
 * is written here. A frame holds the pinned slots and then the others.
 */
import type { Builder } from "../../ir/builder.ts";
import type { Value } from "../../ir/ids.ts";
import { HAS_MOVABLE_SITE, MASKED_SLOTS, REF_SIZE } from "../../ir/managed.ts";
import { NO_GLOBAL } from "../../ir/module.ts";
import { Op, TailCall } from "../../ir/ops.ts";
import { Extension, type Signature, scalar } from "../../ir/signature.ts";
import { Type } from "../../ir/types.ts";
import type { LiveRanges } from "./live-ranges.ts";
import { COLLECTOR_ACCESS, type Collector } from "./runtime.ts";

export interface Frame {
  /** The address of the first slot, computed at the builder's cursor. */
  base(): Value;
  /** Lets the collector see the live slots, and a stack trace the site, during a call. */
  describe(call: Value, mask: number, site: number, anchor: number): void;
}

/** Slots are in the machine's frame, and the back end describes it after each call. */
export class MappedFrame implements Frame {
  private readonly slot: number;
  private readonly signatures = new Map<Signature, number>();

  constructor(
    private readonly builder: Builder,
    private readonly ranges: LiveRanges,
  ) {
    const count = ranges.pinnedCount + ranges.maskedCount;
    this.slot = count === 0 ? -1 : builder.fn.addSlot(count * REF_SIZE, REF_SIZE);
  }

  base(): Value {
    return this.builder.fn.slotAddress(this.slot);
  }

  describe(call: Value, mask: number, site: number, anchor: number): void {
    const { fn } = this.builder;
    const low = site !== 0 && anchor !== NO_GLOBAL ? mask | HAS_MOVABLE_SITE : mask;
    const pinned = fn.flags(call) === TailCall.No ? this.ranges.pinnedCount : 0;
    const slots =
      mask === 0 && pinned === 0 ? fn.zero(Type.Ptr) : fn.slotAddress(this.slot, pinned * REF_SIZE);
    fn.setArguments(call, [...fn.arguments(call), slots, fn.fromWords(Type.I64, low, site)]);
    fn.setImmediate(call, this.withFrameMap(fn.callSignature(call)));
  }

  private withFrameMap(signature: Signature): number {
    let index = this.signatures.get(signature);
    if (index === undefined) {
      const map = [Type.Ptr, Type.I64].map((type) => scalar(type, Extension.FrameMap));
      const parameters = [...signature.parameters, ...map];
      index = this.builder.fn.signatures.push({ ...signature, parameters }) - 1;
      this.signatures.set(signature, index);
    }
    return index;
  }
}

const HAS_PINNED_SLOTS = 1 << MASKED_SLOTS;
const PADDING_SHIFT = MASKED_SLOTS + 1;
const PADDING_UNIT = 2 * REF_SIZE;
const MOST_PADDING = 127;

/**
 * Slots are just above the top of a stack of their own, which is raised past them only while a call
 * lasts. After them come padding, the count of pinned slots if there are any, and a descriptor.
 */
export class ShadowFrame implements Frame {
  /** A frame is padded up to `leastSize` bytes. */
  constructor(
    private readonly builder: Builder,
    private readonly ranges: LiveRanges,
    private readonly collector: Collector,
    private readonly leastSize: number,
  ) {}

  base(): Value {
    return this.collector.shadowTop.load(this.builder);
  }

  describe(call: Value, mask: number, site: number, anchor: number): void {
    const { builder, leastSize } = this;
    const { fn } = builder;
    const { pinnedCount } = this.ranges;
    if (fn.flags(call) !== TailCall.No || (mask | site | pinnedCount | leastSize) === 0) return;
    builder.at(call);
    const base = this.base();
    let size = (pinnedCount + 32 - Math.clz32(mask)) * REF_SIZE;
    const shortfall = Math.max(leastSize - size - REF_SIZE, 0);
    const padding = Math.min(Math.ceil(shortfall / PADDING_UNIT), MOST_PADDING);
    size += padding * PADDING_UNIT;
    const push = (low: number, high: number): void => {
      let word = fn.fromWords(Type.I64, low, high);
      if (high !== 0 && anchor !== NO_GLOBAL)
        word = builder.binary(Op.Add, builder.load(Type.I64, fn.globalAddress(anchor)), word);
      builder.store(base, word, size, COLLECTOR_ACCESS);
      size += REF_SIZE;
    };
    if (pinnedCount > 0) push(pinnedCount, 0);
    push(mask | (pinnedCount > 0 ? HAS_PINNED_SLOTS : 0) | (padding << PADDING_SHIFT), site);
    this.collector.shadowTop.store(builder, builder.offset(base, size));
    this.collector.shadowTop.store(builder.at(fn.terminator(fn.blockOf(call))), base);
  }
}
