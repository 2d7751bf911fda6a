/** Carries the heat of a function's calls (see `Func.heat`) past inlining, and through its binary form. */
import { DepthFirstOrder } from "../../ir/analysis/order.ts";
import type { Copier } from "../../ir/copy.ts";
import type { Func } from "../../ir/function.ts";
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import { Op } from "../../ir/ops.ts";

/** Heat is stored in parts of this many. */
const WHOLE = 1 << 30;
const UNKNOWN = 0;

/** Gives the calls that were copied from `callee` the share of their heat that `call` caused. */
export function inheritHeat(caller: Func, call: Value, callee: Func, copier: Copier): void {
  const own = caller.heat?.get(call);
  const total = callee.heat?.get(NO_VALUE);
  if (own === undefined || total === undefined || total === 0) return;
  for (const [inner, heat] of callee.heat ?? []) {
    if (callee.op(inner) === Op.Call && copier.knows(inner))
      caller.heat?.set(copier.value(inner), heat * Math.min(own / total, 1));
  }
}

/** A number for the function itself and one for each call; none if the profile did not know it. */
export function packHeat(fn: Func): number[] {
  const { heat } = fn;
  if (heat === null) return [];
  return placesOf(fn).map((place) => {
    const share = heat.get(place);
    return share === undefined ? UNKNOWN : 1 + Math.ceil(Math.min(share, 1) * (WHOLE - 2));
  });
}

export function unpackHeat(fn: Func, numbers: readonly number[]): void {
  if (numbers.length === 0) return;
  fn.heat = new Map();
  for (const [index, place] of placesOf(fn).entries()) {
    if (numbers[index] !== UNKNOWN) fn.heat.set(place, (numbers[index] - 1) / WHOLE);
  }
}

/** The order is that of the binary form. */
function placesOf(fn: Func): Value[] {
  const places = [NO_VALUE];
  for (const block of new DepthFirstOrder(fn).reversePostorder) {
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      if (fn.op(inst) === Op.Call) places.push(inst);
    }
  }
  return places;
}
