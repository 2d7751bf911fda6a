/** Where the shadow of an address is. runtime/checked/memory/shadow.h has the same numbers. */
import { Access } from "../../ir/access.ts";
import type { Builder } from "../../ir/builder.ts";
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import type { FunctionContext } from "../context.ts";
import { THREAD_SYMBOL } from "./checks.ts";

/** The shadow has this much to spare at each end, so a smaller offset can be added last. */
export const SHADOW_MARGIN = 1 << 15;

const WIDE_BASE = 0x7ffe0000;
const NARROW_BASE = 0x20010000;
const NARROW_MASK = (1 << 29) - 1;

export function shadowAddress(builder: Builder, pointer: Value): Value {
  const address = builder.convert(Op.Bitcast, builder.word, pointer);
  const isNarrow = builder.word === Type.I32;
  const index = isNarrow
    ? builder.withConstant(Op.And, address, NARROW_MASK)
    : builder.resize(Type.I64, builder.resize(Type.I32, address, false), false);
  const start = builder.convert(Op.Bitcast, Type.Ptr, index);
  return builder.offset(start, isNarrow ? NARROW_BASE : WIDE_BASE);
}

/**
 * For a CPU, the shadow's address is only worked out by `expandShadows`. Until then the optimiser
 * would keep it in a register beside each pointer, though it costs one instruction. WebAssembly has
 * locals to spare, and its IR may be run before the optimiser has finished.
 */
export function loadShadow(builder: Builder, type: Type, pointer: Value, offset: number): Value {
  if (builder.word === Type.I64) {
    return builder.load(type, pointer, offset, Access.Volatile | Access.Shadow);
  }
  return builder.load(type, shadowAddress(builder, pointer), offset, Access.Volatile);
}

/** A late pass. It leaves the graph as it is. */
export function expandShadows({ module, fn, graph, builder }: FunctionContext): boolean {
  if (module.find(THREAD_SYMBOL) === undefined) return false;
  for (const block of graph.blocks()) {
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      if (fn.op(inst) !== Op.Load || (fn.flags(inst) & Access.Shadow) === 0) continue;
      const offset = fn.immediate(inst);
      const early = Math.abs(offset) < SHADOW_MARGIN ? 0 : offset;
      const pointer = builder.at(inst).offset(fn.first(inst), early);
      fn.rewrite(inst, Op.Load, shadowAddress(builder, pointer), NO_VALUE, offset - early);
    }
  }
  return true;
}
