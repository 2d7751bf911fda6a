/** Reads, at compile time, from data that can never change. */
import type { Func } from "../../ir/function.ts";
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import {
  Attribute,
  type Data,
  type DataRelocation,
  type Module,
  NO_GLOBAL,
} from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { sizeOf, Type } from "../../ir/types.ts";
import { staticAddressOf } from "../analysis/alias.ts";

export function loadConstant(module: Module, fn: Func, load: Value): Value {
  const address = staticAddressOf(fn, fn.first(load));
  const data = constantData(module, fn, address);
  if (data === null) return NO_VALUE;
  const type = fn.type(load);
  const size = sizeOf(type, fn.target);
  const offset = fn.addressOffset(address) + fn.immediate(load);
  if (offset < 0 || offset + size > data.size) return NO_VALUE;
  const relocation = firstRelocationPast(data, offset);
  if (relocation !== null && relocation.offset < offset + size) {
    const { target, addend, minus } = relocation;
    const isPointer = type === Type.Ptr && relocation.offset === offset && relocation.size === size;
    const isPlain = minus === NO_GLOBAL && Math.abs(addend) < 1 << 28;
    return isPointer && isPlain ? fn.globalAddress(target, addend) : NO_VALUE;
  }
  const bytes = data.bytes.subarray(offset, offset + size);
  return fn.fromBits(
    type,
    bytes.reduceRight((bits, byte) => (bits << 8n) | BigInt(byte), 0n),
  );
}

export function constantData(module: Module, fn: Func, address: Value): Data | null {
  if (fn.op(address) !== Op.GlobalAddress) return null;
  const global = module.globals[fn.immediate(address)];
  return global.has(Attribute.Constant) && module.isDefinitive(global) ? global.data : null;
}

/** The first relocation that ends after the offset. */
function firstRelocationPast({ relocations }: Data, offset: number): DataRelocation | null {
  let low = 0;
  for (let high = relocations.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (relocations[middle].offset + relocations[middle].size > offset) high = middle;
    else low = middle + 1;
  }
  return low < relocations.length ? relocations[low] : null;
}
