/** What single instructions do, where that depends on more than their op. */
import { Access } from "../../ir/access.ts";
import type { Func } from "../../ir/function.ts";
import type { Value } from "../../ir/ids.ts";
import { Attribute, type Global, type Module } from "../../ir/module.ts";
import { hasTrait, Op, Trait } from "../../ir/ops.ts";
import { returnsAggregate } from "../../ir/signature.ts";
import type { Type } from "../../ir/types.ts";

/** The function that a call names, or null for a call through a pointer. */
export function directCallee(module: Module, fn: Func, call: Value): Global | null {
  const callee = fn.first(call);
  if (fn.op(callee) !== Op.GlobalAddress || fn.addressOffset(callee) !== 0) return null;
  return module.globals[fn.immediate(callee)];
}

/** The callee's attributes, less its promises about memory if the call itself moves aggregates. */
export function callAttributes(module: Module, fn: Func, call: Value): number {
  const attributes = directCallee(module, fn, call)?.attributes ?? 0;
  if ((attributes & Attribute.WritesNothing) === 0) return attributes;
  const signature = fn.callSignature(call);
  if (returnsAggregate(signature)) {
    return attributes & ~(Attribute.WritesNothing | Attribute.ReadsNothing);
  }
  const copiesMemory = signature.parameters.some((parameter) => parameter.aggregate !== null);
  return copiesMemory ? attributes & ~Attribute.ReadsNothing : attributes;
}

export function accessedType(fn: Func, access: Value): Type {
  return fn.type(fn.op(access) === Op.Load ? access : fn.second(access));
}

export function isVolatile(fn: Func, access: Value): boolean {
  return (fn.flags(access) & Access.Volatile) !== 0;
}

const REMOVABLE_CALL = Attribute.WritesNothing | Attribute.AlwaysReturns;

/** Whether the instruction must stay even if nothing uses its value. */
export function hasEffect(module: Module, fn: Func, inst: Value): boolean {
  const op = fn.op(inst);
  if (op === Op.Load) return isVolatile(fn, inst);
  if (op === Op.Call) return (callAttributes(module, fn, inst) & REMOVABLE_CALL) !== REMOVABLE_CALL;
  return hasTrait(op, Trait.Effect);
}

/** Whether the instruction may run where the program would not have run it. */
export function isSpeculable(fn: Func, inst: Value): boolean {
  const op = fn.op(inst);
  if (!hasTrait(op, Trait.Pure)) return false;
  if (!hasTrait(op, Trait.MayTrap)) return true;
  const divisor = fn.second(inst);
  return fn.isSmallInteger(divisor) && fn.low(divisor) > 0;
}
