/** Finds the functions that run at most once, and so the closures that can be static. */
import { Dynamic } from "../../../ir/dynamic.ts";
import { ENTRY, type Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { BodyParameter, FunctionKind } from "../program.ts";
import type { Analysis } from "./analysis.ts";
import { type Flow, forEachUse, isOperation } from "./flow.ts";

import { runtimeCalleeOf } from "./runtime-calls.ts";

interface Mention {
  readonly flow: Flow;
  readonly inst: Value;
}

export function markSingleRuns(analysis: Analysis): void {
  const { flows } = analysis;
  const mentions = new Map<Flow, Mention[]>([...flows.values()].map((flow) => [flow, []]));
  const closureUses = new Map<Flow, Mention[]>([...flows.values()].map((flow) => [flow, []]));
  const inner = new Map<Flow, Flow[]>([...flows.values()].map((flow) => [flow, []]));
  for (const flow of flows.values()) {
    const { fn } = flow;
    forEachUse(flow, (value, inst) => {
      if (isOperation(fn, value, Dynamic.MakeClosure)) {
        closureUses
          .get(flows.get(fn.immediate(fn.argument(value, 0))) as Flow)
          ?.push({ flow, inst });
      }
      const named = fn.op(value) === Op.GlobalAddress ? flows.get(fn.immediate(value)) : undefined;
      if (named === undefined || isOperation(fn, inst, Dynamic.Captured)) return;
      mentions.get(named)?.push({ flow, inst });
      inner.get(flow)?.push(named);
    });
  }

  const pending = [...flows.values()].filter(
    (flow) => flow.script === undefined && mentions.get(flow)?.length === 0,
  );
  for (const outer of pending) {
    outer.runsOnce = true;
    const { fn } = outer;
    for (const flow of inner.get(outer) ?? []) {
      const [{ inst }, ...others] = mentions.get(flow) ?? [];
      if (others.length > 0 || !outer.isOnce(inst)) continue;
      if (flow.script === undefined) {
        if (fn.op(inst) === Op.Call && fn.immediate(fn.first(inst)) === flow.fn.global)
          pending.push(flow);
        continue;
      }
      flow.hasOneClosure = true;
      flow.hasStaticClosure =
        fn.argumentCount(inst) === 1 && flow.script.kind < FunctionKind.Generator;
      const [use, ...otherUses] = closureUses.get(flow) ?? [];
      const isCalledAtOnce =
        use !== undefined &&
        otherUses.length === 0 &&
        ((isOperation(fn, use.inst, Dynamic.Call) && fn.argument(use.inst, 0) === inst) ||
          runtimeCalleeOf(analysis, outer, use.inst) === "defineModule") &&
        outer.isOnce(use.inst);
      if (isCalledAtOnce && !mayNameItself(flow)) pending.push(flow);
    }
  }
}

function mayNameItself(flow: Flow): boolean {
  const callee = flow.fn.parameter(ENTRY, BodyParameter.Callee);
  let isNamed = false;
  forEachUse(flow, (value, user) => {
    isNamed ||= value === callee && !isOperation(flow.fn, user, Dynamic.Captured);
  });
  return isNamed;
}
