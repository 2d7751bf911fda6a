/**
 * The calling convention, close to clang's. An aggregate of one scalar travels as that scalar, and
 * any other by the address of a copy. Variable arguments go in a buffer in the caller's frame, whose
 * address is one more argument and is all there is to a `va_list`.
 */
import type { Builder } from "../../../ir/builder.ts";
import { type Block, ENTRY, NO_VALUE, type Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import {
  NOT_VARIADIC,
  type Parameter,
  returnsAggregate,
  type Signature,
  scalar,
} from "../../../ir/signature.ts";
import { WASM32_WASI } from "../../../ir/target.ts";
import { sizeOf, Type } from "../../../ir/types.ts";
import { alignUp } from "../../../object/elf.ts";
import { type CallType, STACK_ALIGNMENT, ValueType } from "../../../object/wasm.ts";
import { inPieces, isCompound, wholePiece } from "../../legalise/pieces.ts";
import {
  BY_REFERENCE,
  DIRECT,
  loweredSignature,
  type Passing,
  type SignaturePlan,
} from "../../legalise/signatures.ts";
import { finishVaArg } from "../../legalise/varargs.ts";

const SMALLEST_CELL = 4;

/** Pointers and narrow integers are held in an `i32`, and `f128` in a vector. */
export function valueTypeOf(type: Type): ValueType {
  if (type === Type.Void) return ValueType.None;
  if (type <= Type.I32 || type === Type.Ptr) return ValueType.I32;
  if (type === Type.I64 || type === Type.Ref) return ValueType.I64;
  return type === Type.F32 ? ValueType.F32 : type === Type.F64 ? ValueType.F64 : ValueType.V128;
}

/** For a signature that has been lowered. */
export function callTypeOf({ parameters, results, fixedCount }: Signature): CallType {
  return {
    parameters: parameters.map(heldAs),
    results: results.map(heldAs),
    isVariadic: fixedCount !== NOT_VARIADIC,
  };
}

/** For the signature of a function or a pointer, as it is before `lowerAbi`. */
export function loweredCallType(signature: Signature): CallType {
  const fixed = signature.fixedCount === NOT_VARIADIC ? signature : withBuffer(signature);
  const plan = planSignature(fixed);
  return callTypeOf(plan === null ? fixed : loweredSignature(fixed, plan));
}

function heldAs({ type }: Parameter): ValueType {
  return valueTypeOf(type);
}

function planParameter(parameter: Parameter | undefined): Passing {
  if (parameter === undefined || !isCompound(parameter)) return DIRECT;
  if (parameter.aggregate === null)
    return inPieces([wholePiece(0, Type.I64), wholePiece(8, Type.I64)]);
  const { size, leaves } = parameter.aggregate;
  if (size === 0) return inPieces([]);
  const type = leaves.length === 1 ? leaves[0].type : Type.Void;
  const isScalar = type !== Type.I128 && sizeOf(type, WASM32_WASI) === size;
  return isScalar ? inPieces([wholePiece(0, type)]) : BY_REFERENCE;
}

export function planSignature({ parameters, results }: Signature): SignaturePlan | null {
  if (!parameters.some(isCompound) && !results.some(isCompound)) return null;
  return { parameters: parameters.map(planParameter), result: planParameter(results[0]) };
}

/** The room that a variable argument takes in the buffer, which holds even aggregates whole. */
function cellOf({ type, aggregate }: Parameter): { size: number; alignment: number } {
  const size = aggregate?.size ?? sizeOf(type, WASM32_WASI);
  const alignment = Math.min(aggregate?.alignment ?? size, STACK_ALIGNMENT);
  return { size: alignUp(size, SMALLEST_CELL), alignment: Math.max(alignment, SMALLEST_CELL) };
}

function withBuffer(signature: Signature): Signature {
  const parameters = [...signature.parameters.slice(0, signature.fixedCount), scalar(Type.Ptr)];
  return { ...signature, parameters, fixedCount: parameters.length };
}

/** Gives the function, if it is variadic, and each variadic call in it the buffer's address. */
export function passVariableArguments(builder: Builder): void {
  const { fn } = builder;
  if (fn.signature.fixedCount !== NOT_VARIADIC) {
    fn.addParameter(ENTRY, Type.Ptr);
    fn.signature = withBuffer(fn.signature);
  }
  if (fn.signatures.every(({ fixedCount }) => fixedCount === NOT_VARIADIC)) return;
  // All calls share one buffer, since each fills it just before.
  const slot = fn.addSlot(0, STACK_ALIGNMENT);
  let size = 0;
  for (let block = 0 as Block; block < fn.blockCount; block++) {
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      if (fn.op(inst) !== Op.Call || fn.callSignature(inst).fixedCount === NOT_VARIADIC) continue;
      size = Math.max(size, fillBuffer(builder.at(inst), inst, fn.slotAddress(slot)));
    }
  }
  fn.slots[slot] = { ...fn.slots[slot], size };
}

/** Returns how much of the buffer the call uses. */
function fillBuffer(builder: Builder, call: Value, buffer: Value): number {
  const { fn } = builder;
  const signature = fn.callSignature(call);
  const values = fn.arguments(call);
  const firstVariable = signature.fixedCount + (returnsAggregate(signature) ? 1 : 0);
  let end = 0;
  values.slice(firstVariable).forEach((value, index) => {
    const parameter = signature.parameters[signature.fixedCount + index];
    const { size, alignment } = cellOf(parameter);
    const offset = alignUp(end, alignment);
    if (parameter.aggregate === null) builder.store(buffer, value, offset);
    else builder.copy(builder.offset(buffer, offset), value, parameter.aggregate.size);
    end = offset + size;
  });
  fn.setArguments(call, [...values.slice(0, firstVariable), end > 0 ? buffer : fn.zero(Type.Ptr)]);
  fn.setImmediate(call, fn.signatures.push(withBuffer(signature)) - 1);
  return end;
}

export function lowerVaStarts(builder: Builder, starts: readonly Value[]): void {
  const { fn } = builder;
  const buffer = fn.parameter(ENTRY, fn.parameterCount(ENTRY) - 1);
  for (const start of starts) {
    builder.at(start).store(fn.first(start), buffer);
    fn.remove(start);
  }
}

export function lowerVaArg(builder: Builder, inst: Value): void {
  const { fn } = builder;
  const { size, alignment } = cellOf(fn.callSignature(inst).results[0]);
  let address = builder.load(Type.Ptr, fn.first(inst));
  if (alignment > SMALLEST_CELL) {
    const negated = builder.unary(Op.Neg, builder.convert(Op.Bitcast, Type.I32, address));
    address = builder.ptrAdd(address, builder.withConstant(Op.And, negated, alignment - 1));
  }
  builder.store(fn.first(inst), builder.offset(address, size));
  finishVaArg(builder, inst, address);
}
