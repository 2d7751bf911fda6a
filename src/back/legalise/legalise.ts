/**
 * Rewrites a function, from IR to IR, into what a CPU can select: first the instructions that it
 * lacks, then signatures and variable arguments, and last `i128`. It runs before the optimiser,
 * which cleans up after it.
 */
import { Builder } from "../../ir/builder.ts";
import type { Func } from "../../ir/function.ts";
import { type Block, NO_VALUE, type Value } from "../../ir/ids.ts";
import type { Module } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import type { Signature } from "../../ir/signature.ts";
import { isVector, Type } from "../../ir/types.ts";
import { expandToLanes, expandToRoutine } from "./expansions.ts";
import { rewriteCall, rewriteDefinition, type SignaturePlan } from "./signatures.ts";
import { splitWideIntegers } from "./wide-integers.ts";

export interface LegalityRules {
  /** Whether the CPU has this arithmetic, comparison, conversion or shuffle of vectors. */
  hasVectorOperation(fn: Func, inst: Value): boolean;
  /** Builds the replacement of a scalar instruction that the CPU lacks, or gives `NO_VALUE`. */
  expand(builder: Builder, inst: Value, module: Module): Value;
  /** Null for a signature that needs no change. */
  planSignature(signature: Signature): SignaturePlan | null;
  /** Rewrites every `VaStart`, once the function's own signature is lowered. */
  lowerVaStarts(builder: Builder, starts: readonly Value[]): void;
  lowerVaArg(builder: Builder, inst: Value): void;
}

export function legalise(fn: Func, module: Module, rules: LegalityRules): void {
  const builder = new Builder(fn);
  const returns: Value[] = [];
  const starts: Value[] = [];
  const calls: Value[] = [];
  for (let block = 0 as Block; block < fn.blockCount; block++) {
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; ) {
      const op = fn.op(inst);
      if (op >= Op.Add && op <= Op.AtomicCompareExchange && op !== Op.Load && op !== Op.Store) {
        const previous = fn.previous(inst);
        const replacement = expand(builder, module, rules, inst);
        if (replacement !== NO_VALUE) {
          fn.replace(inst, replacement);
          // What was built may need expanding in turn.
          inst = previous === NO_VALUE ? fn.firstInstruction(block) : fn.next(previous);
          continue;
        }
      } else if (op === Op.Call || op === Op.VaArg) calls.push(inst);
      else if (op === Op.Return) returns.push(inst);
      else if (op === Op.VaStart) starts.push(inst);
      inst = fn.next(inst);
    }
  }

  for (const inst of calls) {
    if (fn.op(inst) === Op.VaArg) {
      rules.lowerVaArg(builder.at(inst), inst);
    } else {
      const plan = rules.planSignature(fn.callSignature(inst));
      if (plan !== null) rewriteCall(builder, plan, inst);
    }
  }
  const plan = rules.planSignature(fn.signature);
  if (plan !== null) rewriteDefinition(builder, plan, returns);
  if (starts.length > 0) rules.lowerVaStarts(builder, starts);
  splitWideIntegers(fn);
}

function expand(builder: Builder, module: Module, rules: LegalityRules, inst: Value): Value {
  const { fn } = builder;
  const op = fn.op(inst);
  const type = fn.type(inst);
  if (op < Op.Bitcast || op === Op.Shuffle) {
    if (isVector(type)) {
      return rules.hasVectorOperation(fn, inst) ? NO_VALUE : expandToLanes(builder.at(inst), inst);
    }
    const source = fn.type(fn.first(inst));
    const isQuad = type === Type.F128 || source === Type.F128;
    const isWide = type === Type.I128 || source === Type.I128;
    if (isQuad || (isWide && (op >= Op.SignedToFloat || (op >= Op.SDiv && op <= Op.URem)))) {
      return expandToRoutine(builder.at(inst), module, inst);
    }
  }
  return rules.expand(builder, inst, module);
}
