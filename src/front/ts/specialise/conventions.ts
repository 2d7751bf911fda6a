/**
 * How each function's body is called. It takes only the parameters that it uses, unboxed where
 * their types allow, and so gives its result.
 */
import { Dynamic } from "../../../ir/dynamic.ts";
import { ENTRY, type Value } from "../../../ir/ids.ts";
import type { Signature } from "../../../ir/signature.ts";
import { Type } from "../../../ir/types.ts";
import type { Analysis } from "../infer/analysis.ts";
import { isClass } from "../infer/calls.ts";
import { type Flow, forEachInstruction, isOperation } from "../infer/flow.ts";
import { Form, type Thing } from "../infer/things.ts";
import { Kind, mayBe, type ValueType } from "../infer/value-type.ts";
import { managedSignature } from "../managed.ts";
import { BodyParameter, FunctionKind } from "../program.ts";
import { representationOf, Usage } from "./representation.ts";

/** With more possible callees than this, a call goes through its callee's entry. */
const MOST_DIRECT_TARGETS = 6;

export interface Convention {
  readonly usage: Usage;
  /** Which of the natural parameters it takes. */
  readonly kept: readonly number[];
  /** It may be part of an endless chain of tail calls, and takes their count as a last parameter. */
  readonly countsTailCalls: boolean;
  readonly signature: Signature;
}

/** The functions of the program that a call tests for, to call them directly. */
export function directTargets(callee: ValueType, isHot = false): Thing[] {
  const targets = callee.things.filter(
    ({ flow }) => flow?.script !== undefined && !isClass(flow.script),
  );
  const mostPredicted = isHot ? 4 : 2;
  return targets.length > (mayBe(callee, Kind.Foreign) ? mostPredicted : MOST_DIRECT_TARGETS)
    ? []
    : targets;
}

/** Whether a call may reach a function of the program through its entry. */
export function mayCallIndirectly(callee: ValueType): boolean {
  const closures = callee.things.filter(({ form }) => form === Form.Closure);
  return mayBe(callee, Kind.Foreign) || closures.length > directTargets(callee).length;
}

export function chooseConventions(analysis: Analysis, conventions: Map<Flow, Convention>): void {
  const flows = [...analysis.flows.values()].filter((flow) => analysis.isReached(flow));
  const chaining = findEndlessChains(analysis, flows);
  for (const flow of flows) {
    const { fn, script } = flow;
    const usage = new Usage(analysis, flow);
    const parameters = fn.parameters(ENTRY);
    const everyIndex = parameters.map((_, index) => index);
    if (script === undefined || script.kind >= FunctionKind.Generator) {
      conventions.set(flow, {
        usage,
        kept: everyIndex,
        countsTailCalls: false,
        signature: fn.signature,
      });
      continue;
    }
    const isWanted = (index: number): boolean => {
      if (index === BodyParameter.This && flow.plan !== undefined) return true;
      return (
        usage.uses(parameters[index]) && !(index === BodyParameter.Callee && flow.hasStaticClosure)
      );
    };
    const kept = everyIndex.filter(isWanted);
    const countsTailCalls = chaining.has(flow);
    const types = kept.map((index) => usage.representationOf(parameters[index]));
    const result =
      analysis.isSolved && !countsTailCalls ? representationOf(flow.result.type) : Type.Ref;
    const signature = managedSignature(
      countsTailCalls ? [...types, Type.I64] : types,
      result,
      true,
    );
    conventions.set(flow, { usage, kept, countsTailCalls, signature });
  }
}

/** The functions whose tail calls cannot be shown to come to an end. The others' keep their frames. */
function findEndlessChains(analysis: Analysis, flows: readonly Flow[]): Set<Flow> {
  const openCalls = new Map<Flow, number>();
  const callers = new Map<Flow, Flow[]>(flows.map((flow) => [flow, []]));
  for (const flow of flows) {
    const { fn } = flow;
    let count = 0;
    forEachInstruction(flow, (inst: Value) => {
      if (!isOperation(fn, inst, Dynamic.TailCall)) return;
      const callee = analysis.typeAt(flow, fn.argument(inst, 0), fn.blockOf(inst));
      if (mayCallIndirectly(callee)) count++;
      for (const target of directTargets(callee)) {
        const known = callers.get(target.flow as Flow);
        known?.push(flow);
        if (known !== undefined) count++;
      }
    });
    openCalls.set(flow, count);
  }
  const ending = flows.filter((flow) => openCalls.get(flow) === 0);
  for (const flow of ending) {
    for (const caller of callers.get(flow) ?? []) {
      openCalls.set(caller, (openCalls.get(caller) ?? 0) - 1);
      if (openCalls.get(caller) === 0) ending.push(caller);
    }
  }
  return new Set(flows.filter((flow) => openCalls.get(flow) !== 0));
}
