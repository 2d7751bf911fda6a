/**
 * Nested functions. One with a closure takes its address as a first parameter, the static chain. A
 * pointer to it is a trampoline, which puts the chain in a register that no argument uses.
 */
import { NO_VALUE, type Value } from "../../../ir/ids.ts";
import { Extension, NOT_VARIADIC, type Signature, scalar } from "../../../ir/signature.ts";
import { Type } from "../../../ir/types.ts";
import type { Global, Label } from "../tree/declarations.ts";
import type { TreeNode } from "../tree/walk.ts";
import { callSupport } from "./calls/calls.ts";
import type { Context } from "./context.ts";
import { lowerBranch } from "./control/conditions.ts";

export function hasChain({ nesting }: Global): boolean {
  return nesting !== null && nesting.captured.size > 0;
}

export function withChain(signature: Signature, { nesting }: Global): Signature {
  const { parameters, fixedCount } = signature;
  const chain = scalar(Type.Ptr, nesting?.isAddressTaken ? Extension.Chain : Extension.None);
  return {
    ...signature,
    parameters: [chain, ...parameters],
    fixedCount: fixedCount === NOT_VARIADIC ? NOT_VARIADIC : fixedCount + 1,
  };
}

/** The argument that a call of this function needs. */
export function chainOf({ frame }: Context, { nesting }: Global): Value {
  return nesting?.closure == null ? NO_VALUE : frame.addressOf(nesting.closure);
}

export function trampolineOf(context: Context, global: Global): Value {
  const values = [context.addressOfGlobal(global), chainOf(context, global)];
  return callSupport(context, "__quern_trampoline", Type.Ptr, values);
}

/** Reads the function's own closure, and fills in those of its children. No address ever changes. */
export function connectClosures(context: Context, { nesting }: Global, chain: Value): void {
  if (nesting === null) return;
  const { builder, frame, fn } = context;
  const { pointerSize } = fn.target;
  for (const [index, local] of [...nesting.captured].entries())
    frame.capture(local, builder.load(Type.Ptr, chain, index * pointerSize));
  for (const { closure, captured } of nesting.children) {
    if (closure === null) continue;
    for (const [index, local] of [...captured].entries())
      builder.store(frame.addressOf(closure), frame.addressOf(local), index * pointerSize);
  }
}

/** Readies the labels of a body or statement expression for jumps from nested functions. */
export function openLandings(context: Context, region: TreeNode): void {
  const labels = context.nesting?.landings.get(region);
  if (labels === undefined) return;
  context.landings = [...context.landings, ...labels];
  prepareLandings(context, labels);
}

/** A jump restores the stack pointer that this saw, so it is repeated whenever that moves. */
export function prepareLandings(context: Context, labels: readonly Label[]): void {
  for (const label of labels) {
    if (label.landing === null || !context.flow.isReachable) continue;
    const next = context.fn.addBlock();
    lowerBranch(context, label.landing.test, context.targets.blockOf(label), next);
    context.flow.start(next);
  }
}
