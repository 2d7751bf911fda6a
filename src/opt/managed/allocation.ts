/**
 * Allocation moves a pointer up through memory that the collector has already cleared. Past the
 * limit, a cold call finds room, and may collect. Code that seldom runs calls a function for it all.
 */
import { Builder } from "../../ir/builder.ts";
import { Func } from "../../ir/function.ts";
import { ENTRY, type Value } from "../../ir/ids.ts";
import { REF_SIZE } from "../../ir/managed.ts";
import { type Global, GlobalKind, type Module } from "../../ir/module.ts";
import { BranchHint, Op } from "../../ir/ops.ts";
import { scalarSignature } from "../../ir/signature.ts";
import { Type } from "../../ir/types.ts";
import type { Collector } from "./runtime.ts";

export function expandAllocation(builder: Builder, collector: Collector, allocation: Value): void {
  const { fn } = builder;
  const head = builder.at(allocation).block;
  const size = roundedSize(builder, fn.second(allocation));
  const rest = fn.splitBefore(allocation);
  const [fast, slow] = [fn.addBlock(), fn.addBlock()];

  const top = collector.allocationTop.load(builder.atEnd(head));
  const end = builder.binary(Op.Add, top, size);
  const fits = builder.binary(Op.ULe, end, collector.allocationLimit.load(builder));
  builder.branch(fits, fast, slow, BranchHint.Likely);
  collector.allocationTop.store(builder.atEnd(fast), end);
  builder.jump(rest, [top]);
  builder.atEnd(slow).jump(rest, [collector.allocateSlowly.call(builder, size)]);

  const start = builder.at(allocation).resize(builder.word, fn.addParameter(rest, Type.I64), false);
  const address = builder.convert(Op.Bitcast, Type.Ptr, start);
  builder.store(address, fn.first(allocation));
  fn.rewrite(allocation, Op.CellOf, address);
}

const ALLOCATOR_SIGNATURE = scalarSignature([Type.Ref, Type.I64], Type.Ref);

/** A function that does what `Op.Allocate` does, and is itself still to be lowered. */
export function defineAllocator(module: Module): Global {
  const global = module.declareUnique("allocate", GlobalKind.Function);
  global.body = new Func(module.target, global.id, ALLOCATOR_SIGNATURE);
  const builder = new Builder(global.body).atEnd(ENTRY);
  const [layout, size] = global.body.parameters(ENTRY);
  builder.return([builder.emit(Op.Allocate, Type.Ref, layout, size)]);
  return global;
}

export function callAllocator(builder: Builder, allocator: Global, allocation: Value): void {
  const { fn } = builder;
  const values = [fn.first(allocation), fn.second(allocation)];
  const address = fn.globalAddress(allocator.id);
  fn.replace(allocation, builder.at(allocation).call(address, ALLOCATOR_SIGNATURE, values));
}

function roundedSize(builder: Builder, size: Value): Value {
  const { fn } = builder;
  const spare = REF_SIZE - 1;
  if (fn.isSmallInteger(size)) {
    return fn.integer(Type.I64, Math.ceil(fn.low(size) / REF_SIZE) * REF_SIZE);
  }
  return builder.withConstant(Op.And, builder.withConstant(Op.Add, size, spare), ~spare);
}
