/** The rule that turns a number put together from neighbouring bytes into one load. */
import type { Builder } from "../../ir/builder.ts";
import type { Func } from "../../ir/function.ts";
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import { hasTrait, Op, Trait } from "../../ir/ops.ts";
import { bitWidth, integerOfSize } from "../../ir/types.ts";
import { isVolatile } from "../analysis/effects.ts";
import { smallRight } from "./rule.ts";

/** How far back from the last `or` the loads may lie. */
const FURTHEST = 48;
const DEEPEST = 12;

export function combineLoads(builder: Builder, inst: Value): Value {
  const { fn } = builder;
  if (!fn.target.hasFastUnaligned) return NO_VALUE;
  if (!mayBeLoadedBytes(fn, fn.first(inst)) || !mayBeLoadedBytes(fn, fn.second(inst)))
    return NO_VALUE;
  const offsets: number[] = [];
  const loads: Value[] = [];
  if (!collect(fn, inst, 0, bitWidth(fn.type(inst)) / 8, offsets, loads, 0)) return NO_VALUE;
  const size = offsets.length;
  if (size !== 2 && size !== 4 && size !== 8) return NO_VALUE;
  const step = offsets[1] - offsets[0];
  for (let byte = 0; byte < size; byte++) {
    if (Math.abs(step) !== 1 || offsets[byte] !== offsets[0] + byte * step) return NO_VALUE;
  }
  if (!areStillCurrent(fn, inst, loads)) return NO_VALUE;
  const start = Math.min(offsets[0], offsets[size - 1]);
  const loaded = builder.load(integerOfSize(size), fn.first(loads[0]), start);
  const ordered = step === 1 ? loaded : builder.unary(Op.ByteSwap, loaded);
  return builder.convert(Op.ZeroExtend, fn.type(inst), ordered);
}

function mayBeLoadedBytes(fn: Func, value: Value): boolean {
  const op = fn.op(value);
  return op === Op.ZeroExtend || op === Op.Shl || op === Op.Or;
}

/** Sets `offsets[byte]` to where each byte of the value, moved up by `shift`, is loaded from. */
function collect(
  fn: Func,
  value: Value,
  shift: number,
  limit: number,
  offsets: number[],
  loads: Value[],
  depth: number,
): boolean {
  if (depth === DEEPEST) return false;
  const size = bitWidth(fn.type(value)) / 8;
  const end = Math.min(limit, shift + size);
  const op = fn.op(value);
  if (op === Op.Or || op === Op.ZeroExtend) {
    if (!collect(fn, fn.first(value), shift, end, offsets, loads, depth + 1)) return false;
    return op !== Op.Or || collect(fn, fn.second(value), shift, end, offsets, loads, depth + 1);
  }
  const count = smallRight(fn, value, Op.Shl);
  if (count > 0 && count % 8 === 0) {
    return collect(fn, fn.first(value), shift + count / 8, end, offsets, loads, depth + 1);
  }
  const load = op === Op.ByteSwap ? fn.first(value) : value;
  if (fn.op(load) !== Op.Load || isVolatile(fn, load) || shift + size > limit) return false;
  if (loads.length > 0 && fn.first(loads[0]) !== fn.first(load)) return false;
  loads.push(load);
  for (let byte = 0; byte < size; byte++) {
    if (offsets[shift + byte] !== undefined) return false;
    offsets[shift + byte] = fn.immediate(load) + (op === Op.ByteSwap ? size - 1 - byte : byte);
  }
  return true;
}

/** Whether nothing has written memory since the loads. */
function areStillCurrent(fn: Func, inst: Value, loads: readonly Value[]): boolean {
  let remaining = loads.length;
  let earlier = fn.previous(inst);
  for (let steps = 0; remaining > 0; steps++, earlier = fn.previous(earlier)) {
    if (earlier === NO_VALUE || steps === FURTHEST || hasTrait(fn.op(earlier), Trait.Writes)) {
      return false;
    }
    if (loads.includes(earlier)) remaining--;
  }
  return true;
}
