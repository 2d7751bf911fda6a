/**
 * The pass behind `--checked`. It runs on a module as the front end made it, before the optimiser
 * can remove a fault; after it, every check is ordinary code, which the optimiser improves like any
 * other. See docs/reference/checked.md.
 */
import type { Module } from "../../ir/module.ts";
import { FunctionContext, type OptimizeOptions } from "../context.ts";
import { CallGraph } from "../module/call-graph.ts";
import { Inliner } from "../module/inline.ts";
import { removeUnusedGlobals } from "../module/remove-unused.ts";
import { Callees } from "./callees.ts";
import { Check, type CheckRequest } from "./checks.ts";
import { hasVariablesInMemory } from "./frame.ts";
import { checkFunction } from "./function.ts";
import { StaticVariables } from "./globals.ts";
import { holdPointers, promoteSafely } from "./prepare.ts";
import { declareThread } from "./runtime.ts";
import { SiteTable } from "./sites.ts";

export function instrument(module: Module, request: CheckRequest, options: OptimizeOptions): void {
  const sites = new SiteTable(module);
  declareThread(module);
  const callees = new Callees(module, request);
  inlineSimpleFunctions(module, request, options, callees);
  removeUnusedGlobals(module);
  const statics = new StaticVariables(module, sites);
  for (const { body } of module.globals.slice()) {
    if (body === null) continue;
    checkFunction(new FunctionContext(module, body, options), { sites, statics, callees });
  }
  callees.defineMarkers(sites.global);
  if (request.checks & Check.Memory) statics.register(request.checks);
  sites.finish();
}

/**
 * Inlining first spares a callee its entry and lets the caller's checks serve it. A function with
 * variables in memory must keep its own frame, or a use after its return would go unseen.
 */
function inlineSimpleFunctions(
  module: Module,
  request: CheckRequest,
  options: OptimizeOptions,
  callees: Callees,
): void {
  const calls = new CallGraph(module);
  const inliner = new Inliner(calls);
  module.isBeingChecked = true;
  for (const global of calls.calleesFirst) {
    if (global.body === null) continue;
    const context = new FunctionContext(module, global.body, options);
    const checks = callees.checksOf(global);
    if (checks & Check.Leak) holdPointers(context);
    if (checks !== request.checks) continue;
    promoteSafely(context);
    if (inliner.run(context)) promoteSafely(context);
    if (!hasVariablesInMemory(global.body)) inliner.offer(context);
  }
  module.isBeingChecked = false;
}
