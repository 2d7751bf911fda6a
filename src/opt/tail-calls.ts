/**
 * Tail calls. A function's last call to itself becomes a loop, also where its result is still added
 * to or multiplied by something; other last calls are marked for the back end to jump to. Both need
 * a frame that the callee cannot see. Spoils the graph's analyses.
 */
import type { Func } from "../ir/function.ts";
import { type Block, ENTRY, NO_VALUE, type Value } from "../ir/ids.ts";
import { Op, ROUGH_STACK_TOP, TailCall } from "../ir/ops.ts";
import { argumentTypes, passedCount, returnsAggregate, type Signature } from "../ir/signature.ts";
import { Type } from "../ir/types.ts";
import { markEscapes } from "./analysis/alias.ts";
import { directCallee } from "./analysis/effects.ts";
import type { FunctionContext } from "./context.ts";

export function markTailCalls(
  context: FunctionContext,
  isWanted: (call: Value) => boolean = () => true,
): boolean {
  const { fn, graph, builder } = context;
  const calls: Value[] = [];
  for (const block of graph.blocks()) {
    let call = fn.previous(fn.terminator(block));
    const results: Value[] = [];
    for (; fn.op(call) === Op.Result; call = fn.previous(call)) results[fn.immediate(call)] = call;
    if (fn.op(call) !== Op.Call || fn.flags(call) !== TailCall.No || !isWanted(call)) continue;
    const returned = returnedValues(fn, block);
    if (fn.type(call) !== Type.Void) results.push(call);
    if (returned?.every((value, index) => value === results[index]) && canHandOver(fn, call)) {
      calls.push(call);
    }
  }
  if (calls.length === 0 || !isFrameUnseen(context)) return false;
  for (const call of calls) {
    const block = fn.blockOf(call);
    const returned = returnedValues(fn, block) ?? [];
    builder.at(fn.terminator(block));
    fn.removeTerminator(block);
    builder.atEnd(block).return(returned);
    fn.setFlags(call, TailCall.Allowed);
  }
  return true;
}

/** A call to the function itself, and the `Add` or `Mul` after it, if any. */
interface Recursion {
  readonly call: Value;
  readonly combination: Value;
}

export function loopTailRecursion(context: FunctionContext): boolean {
  const { fn, graph, builder } = context;
  if (passesAggregates(fn.signature) || fn.signature.results.length > 1) return false;
  let op = Op.Nop;
  const recursions: Recursion[] = [];
  for (const block of graph.blocks()) {
    const recursion = findRecursion(context, block);
    if (recursion === null) continue;
    if (op === Op.Nop) op = fn.op(recursion.combination);
    if (recursion.combination === NO_VALUE || fn.op(recursion.combination) === op) {
      recursions.push(recursion);
    }
  }
  if (recursions.length === 0 || !isFrameUnseen(context)) return false;

  const header = fn.splitBefore(fn.firstInstruction(ENTRY));
  const initial = fn.detachParameters(ENTRY).map((parameter) => {
    const type = fn.type(parameter);
    fn.redefine(parameter, fn.addParameter(header, type));
    return fn.addParameter(ENTRY, type);
  });
  const total = op === Op.Nop ? NO_VALUE : fn.addParameter(header, fn.signature.results[0].type);
  if (total !== NO_VALUE) initial.push(fn.integer(fn.type(total), op === Op.Mul ? 1 : 0));
  builder.atEnd(ENTRY).jump(header, initial);

  for (const { call, combination } of recursions) {
    const block = fn.blockOf(call);
    const values = fn.arguments(call);
    builder.at(call);
    if (combination !== NO_VALUE) {
      const term = fn.operand(combination, fn.first(combination) === call ? 1 : 0);
      values.push(builder.binary(op, total, term));
      fn.remove(combination);
    } else if (total !== NO_VALUE) {
      values.push(total);
    }
    fn.removeTerminator(block);
    fn.remove(call);
    builder.atEnd(block).jump(header, values);
  }
  for (const block of total === NO_VALUE ? [] : graph.blocks()) {
    const exit = fn.terminator(block);
    if (fn.op(exit) !== Op.Return) continue;
    fn.setOperand(exit, 0, builder.at(exit).binary(op, total, fn.argument(exit, 0)));
  }
  return true;
}

function findRecursion({ module, fn }: FunctionContext, block: Block): Recursion | null {
  const last = fn.previous(fn.terminator(block));
  const combines = (fn.op(last) === Op.Add || fn.op(last) === Op.Mul) && fn.type(last) <= Type.I64;
  const call = combines ? fn.previous(last) : last;
  if (fn.op(call) !== Op.Call || directCallee(module, fn, call)?.id !== fn.global) return null;
  if (combines && (fn.first(last) === call) === (fn.second(last) === call)) return null;
  const signature = fn.callSignature(call);
  const isSame = `${argumentTypes(signature)}` === `${argumentTypes(fn.signature)}`;
  if (!isSame || passesAggregates(signature) || !module.isDefinitive(module.globals[fn.global]))
    return null;
  const isTail = returnedValues(fn, block)?.every((value) => value === last);
  if (!isTail || (combines && fn.signature.results.length === 0)) return null;
  return { call, combination: combines ? last : NO_VALUE };
}

/** What the function returns, if the block's end leads straight to a return; else null. */
function returnedValues(fn: Func, block: Block): Value[] | null {
  const terminator = fn.terminator(block);
  if (fn.op(terminator) === Op.Return) return fn.arguments(terminator);
  if (fn.op(terminator) !== Op.Jump) return null;
  const next = fn.successor(block, 0);
  const exit = fn.firstInstruction(next);
  if (fn.op(exit) !== Op.Return) return null;
  const passed = (value: Value): Value =>
    fn.blockOf(value) === next ? fn.edgeArgument(fn.edge(block, 0), fn.immediate(value)) : value;
  return fn.arguments(exit).map(passed);
}

function canHandOver(fn: Func, call: Value): boolean {
  const callee = fn.callSignature(call);
  return (
    passedCount(callee) === callee.parameters.length &&
    !passesAggregates(callee) &&
    !passesAggregates(fn.signature) &&
    callee.convention === fn.signature.convention &&
    // An unused `long double` must still be taken off the x87 stack.
    callee.results.every(({ type }) => type !== Type.F80) &&
    fn.signature.results.every(
      ({ extension }, index) => extension === callee.results[index].extension,
    )
  );
}

function passesAggregates(signature: Signature): boolean {
  return (
    returnsAggregate(signature) || signature.parameters.some(({ aggregate }) => aggregate !== null)
  );
}

function isFrameUnseen({ fn, graph }: FunctionContext): boolean {
  if (fn.callsReturnsTwice) return false;
  for (const block of graph.blocks()) {
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      const op = fn.op(inst);
      if (op === Op.StackSave && fn.flags(inst) === ROUGH_STACK_TOP) continue;
      if ((op >= Op.StackAllocate && op <= Op.VaStart) || op === Op.Machine) return false;
    }
  }
  const escaped = fn.sideFlags(fn.slots.length);
  markEscapes(fn, Op.SlotAddress, escaped);
  return !escaped.includes(1);
}
