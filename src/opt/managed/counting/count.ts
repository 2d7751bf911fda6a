/**
 * Reference counting, as docs/internals/counting.md describes it: the steps that take the place of the
 * tracing collector's allocation and barriers. Frames still show their roots, for stack traces and
 * heap snapshots.
 */
import { NO_VALUE, type Value } from "../../../ir/ids.ts";
import { Attribute } from "../../../ir/module.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { objectOf } from "../../analysis/alias.ts";
import { directCallee } from "../../analysis/effects.ts";
import { Frequencies } from "../../analysis/frequency.ts";
import type { FunctionContext } from "../../context.ts";
import { removeDeadCode } from "../../dead-code.ts";
import { removeRedundantParameters } from "../../redundant-parameters.ts";
import { recomputeDerivedPointers } from "../derived.ts";
import { findOwners } from "../owners.ts";
import { findMovableReferences, instructionsOf } from "../references.ts";
import { expandCountedAllocation } from "./allocation.ts";
import { CountChanges } from "./changes.ts";
import { findReplacingStores } from "./drops.ts";
import { CountPlacer } from "./placement.ts";
import type { Counter } from "./runtime.ts";
import { splitTailCalls } from "./tail-calls.ts";

/** Gives the changes, which are left as calls for the caller to expand. */
export function countReferences(context: FunctionContext, counter: Counter): CountChanges {
  const { fn, builder } = context;
  const coveredCalls = splitTailCalls(context, counter);
  recomputeDerivedPointers(context);
  removeDeadCode(context);
  for (const call of instructionsOf(context, Op.Call)) exposeResult(context, call);
  const owners = findOwners(context);
  isolateEdges(context);
  const ownerOf = (pointer: Value): Value => {
    const object = objectOf(fn, pointer);
    return fn.op(object) === Op.CellAddress
      ? fn.first(object)
      : ((owners?.[pointer] ?? 0) as Value);
  };
  const frequencies = new Frequencies(context);
  const replacingStores = findReplacingStores(context);
  const changes = new CountChanges(context, counter);
  new CountPlacer(context, { frequencies, replacingStores, coveredCalls, ownerOf }, changes).run();
  removeRedundantParameters(context);
  changes.prune();
  // The last goes first, so that splitting a block moves each instruction once.
  for (const inst of instructionsOf(context, Op.Allocate).reverse()) {
    expandCountedAllocation(builder, counter, inst);
  }
  return changes;
}

/** A reference that a call gives has a count, so it needs a value even if nothing uses it. */
function exposeResult({ module, fn, builder }: FunctionContext, call: Value): void {
  const { results } = fn.callSignature(call);
  if (results[0]?.type !== Type.Ref) return;
  const callee = directCallee(module, fn, call);
  if (callee !== null) callee.attributes &= ~(Attribute.WritesNothing | Attribute.ReadsNothing);
  if (results.length === 1) return;
  let found = NO_VALUE;
  for (let inst = fn.next(call); fn.op(inst) === Op.Result; inst = fn.next(inst)) {
    if (fn.immediate(inst) !== 0) continue;
    if (found === NO_VALUE) found = inst;
    else fn.replace(inst, found);
  }
  if (found === NO_VALUE) builder.at(fn.next(call)).result(call, 0, Type.Ref);
}

/** Gives each edge that passes a cell a block of its own, where its count can change. */
function isolateEdges({ fn, graph }: FunctionContext): void {
  const blocks = graph.blocks();
  const mayBeCell = findMovableReferences(fn, blocks);
  for (const block of blocks) {
    for (let way = 0; way < fn.successorCount(block); way++) {
      const edge = fn.edge(block, way);
      for (const [index, value] of fn.edgeArguments(edge).entries()) {
        // Later passes could take it for a cell, which would then be released.
        const isUnset = fn.op(value) === Op.Undefined && fn.type(value) === Type.Ref;
        if (isUnset) fn.setEdgeArgument(edge, index, fn.zero(Type.Ref));
      }
      if (fn.op(fn.terminator(block)) === Op.Jump) continue;
      const matters = (value: Value): boolean =>
        mayBeCell[value] === 1 || fn.type(value) === Type.Ptr;
      if (fn.edgeArguments(edge).some(matters)) fn.splitEdge(edge);
    }
  }
}
