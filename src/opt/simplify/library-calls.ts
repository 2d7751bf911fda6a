/** Rules for calls to the C library whose arguments say enough. */
import type { Builder } from "../../ir/builder.ts";
import type { Func } from "../../ir/function.ts";
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import { Attribute, type Module } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { integerOfSize, Type } from "../../ir/types.ts";
import { directCallee } from "../analysis/effects.ts";
import { constantData } from "./constant-data.ts";

const LONGEST_INLINE_COMPARISON = 32;

/** The length of a constant string. */
export function foldStringLength(module: Module, fn: Func, call: Value): Value {
  if (!calls(module, fn, call, "strlen", 1)) return NO_VALUE;
  const text = fn.argument(call, 0);
  const data = constantData(module, fn, text);
  if (data === null || data.relocations.length > 0) return NO_VALUE;
  const start = fn.addressOffset(text);
  const terminator = data.bytes.indexOf(0, start);
  const end = terminator < 0 ? Math.max(data.bytes.length, start) : terminator;
  return start >= 0 && end < data.size ? fn.integer(fn.type(call), end - start) : NO_VALUE;
}

/** `memcmp(a, b, size) == 0` for a small size, as a comparison of words. */
export function compareInline(module: Module, builder: Builder, equality: Value): Value {
  const { fn } = builder;
  const call = fn.first(equality);
  if (!fn.isInteger(fn.second(equality), 0) || !calls(module, fn, call, "memcmp", 3))
    return NO_VALUE;
  const size = fn.isSmallInteger(fn.argument(call, 2)) ? fn.low(fn.argument(call, 2)) : 0;
  // The loads take the call's place, so nothing may come between the two.
  if (size <= 0 || size > LONGEST_INLINE_COMPARISON || fn.next(call) !== equality) return NO_VALUE;
  const width = Math.min(8, 1 << (31 - Math.clz32(size)));
  const type = integerOfSize(width);
  const wordsAt = (offset: number): Value[] =>
    [0, 1].map((side) =>
      builder.load(type, fn.argument(call, side), Math.min(offset, size - width)),
    );
  let [left, right] = wordsAt(0);
  for (let offset = width; offset < size; offset += width) {
    const [one, other] = wordsAt(offset);
    left = builder.binary(
      Op.Or,
      builder.binary(Op.Xor, left, right),
      builder.binary(Op.Xor, one, other),
    );
    right = fn.zero(type);
  }
  return builder.binary(fn.op(equality), left, right);
}

function calls(module: Module, fn: Func, call: Value, name: string, count: number): boolean {
  const callee = fn.op(call) === Op.Call ? directCallee(module, fn, call) : null;
  return (
    callee?.has(Attribute.Library) === true &&
    callee.name === name &&
    fn.argumentCount(call) === count &&
    fn.type(call) !== Type.Void &&
    fn
      .arguments(call)
      .slice(0, 2)
      .every((value) => fn.type(value) === Type.Ptr)
  );
}
