/**
 * Finds the parameters of internal functions that every call gives the same constant, and uses the
 * constant in their place; the calls then leave them undefined. It runs before anything is
 * simplified, so that callees gain first.
 */
import type { Func } from "../../ir/function.ts";
import { ENTRY, NO_VALUE, type Value } from "../../ir/ids.ts";
import { Attribute, type Module } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { returnsAggregate } from "../../ir/signature.ts";
import type { CallGraph, CallSite } from "./call-graph.ts";

/** Returns the functions that it changed. */
export function propagateConstantArguments(module: Module, calls: CallGraph): Set<Func> {
  const changed = new Set<Func>();
  for (const global of calls.calleesFirst) {
    const { body } = global;
    const sites = calls.sites[global.id];
    if (body === null || calls.hasOtherUses[global.id] === 1 || sites.length === 0) continue;
    if (!module.isDefinitive(global) || global.has(Attribute.NeverInline)) continue;
    if (returnsAggregate(body.signature)) continue;
    const constants = body.signature.parameters.map(({ type, aggregate }, index) => {
      const constant = aggregate === null ? commonArgument(body, sites, index) : NO_VALUE;
      return body.type(constant) === type ? constant : NO_VALUE;
    });
    if (constants.every((constant) => constant === NO_VALUE)) continue;
    body.detachParameters(ENTRY).forEach((parameter, index) => {
      const fresh = body.addParameter(ENTRY, body.type(parameter));
      body.redefine(parameter, constants[index] || fresh);
    });
    // A reference that is passed may be counted or rooted, even if the callee never reads it.
    for (const [index, constant] of module.isManaged ? [] : constants.entries()) {
      for (const { caller, call } of constant === NO_VALUE ? [] : sites)
        caller.setOperand(call, 1 + index, caller.undefinedValue(body.type(constant)));
    }
    changed.add(body);
  }
  return changed;
}

function commonArgument(callee: Func, sites: readonly CallSite[], index: number): Value {
  let common = NO_VALUE;
  for (const { caller, call } of sites) {
    if (index >= caller.argumentCount(call)) return NO_VALUE;
    const given = caller.argument(call, index);
    const op = caller.op(given);
    if (op !== Op.Integer && op !== Op.Float && op !== Op.GlobalAddress) return NO_VALUE;
    const constant =
      op === Op.GlobalAddress
        ? callee.globalAddress(caller.immediate(given), caller.addressOffset(given))
        : callee.fromWords(caller.type(given), caller.low(given), caller.high(given));
    if (common !== NO_VALUE && constant !== common) return NO_VALUE;
    common = constant;
  }
  return common;
}
