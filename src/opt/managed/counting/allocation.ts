/**
 * Allocation takes a cleared cell off the list of spares for its size, or else calls the runtime.
 */
import type { Builder } from "../../../ir/builder.ts";
import type { Value } from "../../../ir/ids.ts";
import { REF_SIZE } from "../../../ir/managed.ts";
import { BranchHint, Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { COLLECTOR_ACCESS } from "../runtime.ts";
import {
  BLOCK_ALIGNMENT,
  COUNT_OFFSET,
  type Counter,
  FIRST_COUNT,
  HEADER_SIZE,
  LARGEST_LISTED_CELL,
} from "./runtime.ts";

export function expandCountedAllocation(
  builder: Builder,
  counter: Counter,
  allocation: Value,
): void {
  const { fn } = builder;
  const size = fn.second(allocation);
  const head = builder.at(allocation).block;
  const rest = fn.splitBefore(allocation);
  const [fast, slow] = [fn.addBlock(), fn.addBlock()];
  const pointerTo = (address: Value): Value =>
    builder.convert(Op.Bitcast, Type.Ptr, builder.resize(builder.word, address, false));

  builder.atEnd(head);
  const list = builder.ptrAdd(fn.globalAddress(counter.spareCells), listOffset(builder, size));
  const spare = builder.load(Type.I64, list, 0, COLLECTOR_ACCESS);
  builder.branch(builder.withConstant(Op.Ne, spare, 0), fast, slow, BranchHint.Likely);
  builder.atEnd(fast).store(list, builder.load(Type.I64, pointerTo(spare)), 0, COLLECTOR_ACCESS);
  builder.jump(rest, [spare]);
  builder.atEnd(slow).jump(rest, [counter.allocate.call(builder, size)]);

  builder.at(allocation);
  const address = pointerTo(fn.addParameter(rest, Type.I64));
  builder.store(address, fn.integer(Type.I32, FIRST_COUNT), COUNT_OFFSET, COLLECTOR_ACCESS);
  builder.store(address, fn.first(allocation));
  fn.rewrite(allocation, Op.CellOf, address);
}

/** There is a list for each size of block. */
function listOffset(builder: Builder, size: Value): Value {
  const { fn, word } = builder;
  const spare = HEADER_SIZE + BLOCK_ALIGNMENT - 1;
  const unlisted = LARGEST_LISTED_CELL + 1;
  if (fn.isSmallInteger(size)) {
    const list = Math.floor((Math.min(fn.low(size), unlisted) + spare) / BLOCK_ALIGNMENT);
    return fn.integer(word, list * REF_SIZE);
  }
  const isListed = builder.withConstant(Op.ULt, size, unlisted);
  const listed = builder.select(isListed, size, fn.integer(Type.I64, unlisted));
  const padded = builder.withConstant(Op.Add, builder.resize(word, listed, false), spare);
  const list = builder.withConstant(Op.LShr, padded, Math.log2(BLOCK_ALIGNMENT));
  return builder.withConstant(Op.Shl, list, Math.log2(REF_SIZE));
}
