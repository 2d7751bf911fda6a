/** Puts a copy of a function's body in place of one call. Spoils the graph's analyses. */
import { Access } from "../../ir/access.ts";
import type { Builder } from "../../ir/builder.ts";
import { Copier } from "../../ir/copy.ts";
import { type Func, WHOLE_SCOPE } from "../../ir/function.ts";
import { type Block, ENTRY, type Value } from "../../ir/ids.ts";
import type { Module } from "../../ir/module.ts";
import { mayTrap, Op, TailCall } from "../../ir/ops.ts";
import {
  NOT_VARIADIC,
  type Parameter,
  resultTypes,
  returnsAggregate,
  type Signature,
} from "../../ir/signature.ts";
import { Type } from "../../ir/types.ts";
import { settleNotes } from "../../ir/variable-notes.ts";
import type { FunctionContext } from "../context.ts";
import { inheritHeat } from "../module/heat.ts";

/** `blocks` are the callee's, with dominators first. `number` tells this call's slots from others'. */
export function inlineCall(
  context: FunctionContext,
  call: Value,
  body: Func,
  blocks: readonly Block[],
  number: number,
): void {
  const { fn, builder } = context;
  const firstNewSlot = fn.slots.length;
  const firstNewValue = fn.valueCount as Value;
  const copier = new Copier(body, fn);
  for (const block of blocks) copier.declareBlock(block);
  for (const block of blocks) copier.fillBlock(block);
  const { module } = context;
  inheritHeat(fn, call, body, copier);
  if (module.globals[body.global].unit !== module.globals[fn.global].unit)
    forgetTypes(fn, firstNewValue);
  if (module.isManaged || module.tracksInlining || module.tracksAllInlining) {
    const place = inlinedPlaces(module, fn.position(call), body.global);
    adoptInstructions(context, call, firstNewValue, place);
    for (const { value, variable, holding } of settleNotes(body)) {
      if (copier.knows(value))
        fn.notes.push({ value: copier.value(value), variable: place(variable), holding });
    }
  }

  const caller = fn.blockOf(call);
  const values = passArguments(builder.at(call), call, body.signature);
  const rest = fn.splitBefore(call);
  builder.atEnd(caller).jump(copier.block(ENTRY), values);
  const results = resultTypes(body.signature).map((type) => fn.addParameter(rest, type));
  for (let user = fn.next(call); fn.op(user) === Op.Result; user = fn.next(user)) {
    fn.replace(user, results[fn.immediate(user)]);
  }
  if (fn.type(call) === Type.Void) fn.remove(call);
  else fn.replace(call, results[0]);

  for (const original of blocks) {
    const block = copier.block(original);
    const terminator = fn.terminator(block);
    if (fn.op(terminator) !== Op.Return) continue;
    const returned = fn.arguments(terminator);
    builder.at(terminator);
    fn.removeTerminator(block);
    builder.atEnd(block).jump(rest, returned);
  }

  for (const slot of fn.slots.slice(firstNewSlot)) {
    // Scopes mean nothing across the functions that were inlined into the callee.
    if (slot.inlinedCall !== 0) [slot.scopeStart, slot.scopeEnd] = [0, WHOLE_SCOPE];
    slot.inlinedCall = number;
  }
}

/**
 * Lets the copies from another source file touch memory of any type. Much C breaks the rule of
 * types between files, where no compiler that takes them one at a time can hold it to that rule.
 */
function forgetTypes(fn: Func, firstCopy: Value): void {
  for (let inst = firstCopy; inst < fn.valueCount; inst++) {
    const op = fn.op(inst);
    if (op >= Op.Load && op <= Op.Fill) fn.setFlags(inst, fn.flags(inst) & Access.Volatile);
  }
}

/** Turns the callee's positions into ones that tell of the call at `outer` too. */
function inlinedPlaces(module: Module, outer: number, callee: number): (inner: number) => number {
  const places = new Map([[0, outer]]);
  return (inner) => {
    const place =
      places.get(inner) ??
      (outer === 0 ? inner : ~(module.inlinedPositions.push([inner, outer, callee]) - 1));
    places.set(inner, place);
    return place;
  };
}

/** Lets the copies show the inlined call in stack traces, and be tail calls only if it was. */
function adoptInstructions(
  { module, fn }: FunctionContext,
  call: Value,
  firstCopy: Value,
  place: (inner: number) => number,
): void {
  for (let inst = firstCopy; inst < fn.valueCount; inst++) {
    const isCall = fn.op(inst) === Op.Call;
    const inner = fn.position(inst);
    const isReported = isCall || (module.tracksInlining && mayTrap(fn.op(inst)));
    if (isReported || (module.tracksAllInlining && !fn.isConstant(inst)))
      fn.setPosition(inst, place(inner));
    if (!isCall || !module.isManaged) continue;
    if (fn.flags(call) === TailCall.No) fn.setFlags(inst, TailCall.No);
    else if (inner === 0) fn.setFlags(inst, TailCall.Allowed);
  }
}

/** The callee's arguments, with a copy made of each aggregate. */
function passArguments(builder: Builder, call: Value, signature: Signature): Value[] {
  const { fn } = builder;
  const hidden = returnsAggregate(signature) ? 1 : 0;
  const values = fn.arguments(call).slice(0, hidden + signature.parameters.length);
  signature.parameters.forEach(({ aggregate }, index) => {
    if (aggregate === null) return;
    const copy = fn.slotAddress(fn.addSlot(aggregate.size, aggregate.alignment));
    builder.copy(copy, values[hidden + index], aggregate.size);
    values[hidden + index] = copy;
  });
  return values;
}

/** A call through an old-style declaration may pass anything. */
export function signaturesAgree(call: Signature, callee: Signature): boolean {
  if (call === callee) return true;
  const agree = (given: readonly Parameter[], wanted: readonly Parameter[]): boolean =>
    wanted.every(
      ({ type, aggregate }, index) =>
        given[index]?.type === type && given[index].aggregate?.size === aggregate?.size,
    );
  const hasExtras = call.parameters.length > callee.parameters.length;
  return (
    agree(call.parameters, callee.parameters) &&
    (!hasExtras || callee.fixedCount !== NOT_VARIADIC) &&
    agree(call.results, callee.results) &&
    call.results.length === callee.results.length
  );
}

/** Whether the instruction keeps its function from being inlined. */
export function isTiedToFrame(fn: Func, inst: Value): boolean {
  switch (fn.op(inst)) {
    case Op.StackAllocate:
    case Op.FrameAddress:
    case Op.ReturnAddress:
    case Op.VaStart:
    case Op.IndirectJump:
      return true;
    case Op.Call:
      return fn.flags(inst) === TailCall.Required;
    default:
      return false;
  }
}
