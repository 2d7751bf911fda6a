/** Lowers calls. Arguments are evaluated from left to right, and then the callee. */

import { NO_VALUE, type Value } from "../../../../ir/ids.ts";
import { Attribute } from "../../../../ir/module.ts";
import { Op, TailCall } from "../../../../ir/ops.ts";
import { NOT_VARIADIC, type Signature, scalarSignature } from "../../../../ir/signature.ts";
import type { Type } from "../../../../ir/types.ts";
import { QuernError } from "../../../../source/error.ts";
import { directCallee } from "../../check/calls.ts";
import type { Global } from "../../tree/declarations.ts";
import { type CallExpr, passesArgumentPack } from "../../tree/expressions.ts";
import { type Type as CType, TypeKind } from "../../types/type.ts";
import type { Context } from "../context.ts";
import { chainOf, hasChain, withChain } from "../nested.ts";
import { lowerValue } from "../values/expressions.ts";
import { asPassed, asReceived } from "../values/halves.ts";
import { addressOfCopy, currentCopy, forwardsArguments } from "./forwarding.ts";
import { expandLibraryCall } from "./library-calls.ts";
import { isSpeltAsBuiltin } from "./library-effects.ts";
import { narrowRounding } from "./replacing.ts";

/** A result that is held in memory goes to `destination`, which is otherwise `NO_VALUE`. */
export function lowerCall(
  context: Context,
  call: CallExpr,
  destination: Value,
  tail = TailCall.No,
): Value {
  const { builder, fn } = context;
  const values = destination === NO_VALUE ? [] : [destination];
  const global = directCallee(call.callee);
  const isChained = global !== null && hasChain(global);
  if (isChained && tail !== TailCall.No) {
    const reason = `'${global.name}' is nested, and needs its enclosing function's frame`;
    throw new QuernError(`cannot perform a 'musttail' call: ${reason}`, call.position);
  }
  if (isChained) values.push(chainOf(context, global));
  const hasPack = isPackPassed(call);
  for (const operand of hasPack ? call.operands.slice(0, -1) : call.operands)
    values.push(asPassed(context, lowerValue(context, operand), operand.type));
  if (hasPack) values.push(...context.forwarded);
  const attributes = global === null ? 0 : context.unit.symbolOf(global).attributes;
  builder.position = call.position;
  if (global !== null && tail === TailCall.No && !isChained) {
    let expansion = narrowRounding(context, global, call, values);
    if (expansion === NO_VALUE && isLibrary(global, attributes)) {
      expansion = expandLibraryCall(context, global, call, values);
    }
    if (expansion !== NO_VALUE) return expansion;
  }

  const callee = addressOfCallee(context, call, global);
  const signature = signatureOf(context, call, global);
  builder.position = call.position;
  const inst = builder.call(callee, isChained ? withChain(signature, global) : signature, values);
  if (tail !== TailCall.No) fn.setFlags(inst, tail);
  else if ((attributes & Attribute.NoReturn) !== 0) context.flow.halt(Op.Unreachable);
  if ((attributes & Attribute.ReturnsTwice) !== 0) fn.callsReturnsTwice = true;
  if (destination !== NO_VALUE) return destination;
  if (call.type.kind === TypeKind.Void) return NO_VALUE;
  return tail === TailCall.No ? asReceived(context, inst, call.type) : inst;
}

/** Calls a routine of the support library that takes and returns scalars. */
export function callSupport(
  context: Context,
  name: string,
  result: Type,
  values: readonly Value[],
): Value {
  const types = values.map((value) => context.fn.type(value));
  return context.builder.call(context.supportRoutine(name), scalarSignature(types, result), values);
}

function isLibrary(global: Global, attributes: number): boolean {
  return (attributes & Attribute.Library) !== 0 || isSpeltAsBuiltin(global);
}

function isPackPassed(call: CallExpr): boolean {
  return passesArgumentPack(call) && call.operands.length > call.callee.type.base.parameters.length;
}

function operandTypes(context: Context, call: CallExpr): CType[] {
  const types = call.operands.map((operand) => operand.type);
  if (!isPackPassed(call)) return types;
  return types.slice(0, -1).concat(currentCopy(context, call.position).types);
}

function addressOfCallee(context: Context, call: CallExpr, global: Global | null): Value {
  if (global !== null && forwardsArguments(global))
    return addressOfCopy(context, global, operandTypes(context, call), call.position);
  if (global !== null && hasChain(global)) return context.addressOfGlobal(global);
  return lowerValue(context, call.callee);
}

function signatureOf(context: Context, call: CallExpr, global: Global | null): Signature {
  const { signatures } = context.unit;
  const type = call.callee.type.base;
  if (type.hasPrototype && !type.isVariadic) return signatures.ofPrototype(type);
  const types = operandTypes(context, call);
  // Without a prototype, the callee may turn out to be variadic, unless it is defined here.
  let fixedCount = type.hasPrototype ? type.parameters.length : types.length;
  const isDefined = global !== null && global.definition !== null;
  if (isDefined && (!global.type.isVariadic || forwardsArguments(global)))
    fixedCount = NOT_VARIADIC;
  return signatures.describe(call.type, types, fixedCount, type.isMsAbi);
}
