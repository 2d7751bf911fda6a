/**
 * Atomic objects and the atomic built-ins. An object is accessed as the integer of its size: by the
 * IR's operations up to eight bytes, and by the support library's `__atomic_*` routines otherwise.
 */
import { NO_VALUE, type Value } from "../../../../ir/ids.ts";
import { AtomicUpdate, BranchHint, Op, Ordering } from "../../../../ir/ops.ts";
import { integerOfSize, Type } from "../../../../ir/types.ts";
import { QuernError } from "../../../../source/error.ts";
import { Builtin } from "../../tree/builtin.ts";
import { type BuiltinExpr, ExprKind, type UpdateExpr } from "../../tree/expressions.ts";
import { type Type as CType, TypeKind } from "../../types/type.ts";
import { callSupport } from "../calls/calls.ts";
import type { Context } from "../context.ts";
import { irType, isInMemory, isPowerOfTwo } from "../types.ts";
import { updatedValue } from "../values/assignment.ts";
import { addressOf, type Place, spill } from "./places.ts";

const LARGEST_INTEGER = 16;

/** Indexed by `AtomicUpdate`, whose order the built-ins share. */
const UPDATE_ROUTINES = [
  "exchange",
  "fetch_add",
  "fetch_sub",
  "fetch_and",
  "fetch_or",
  "fetch_xor",
  "fetch_nand",
];

function hasIntegerSize(type: CType): boolean {
  return isPowerOfTwo(type.size) && type.size <= LARGEST_INTEGER;
}

/** Whether a value has to pass through memory to become the integer of its size. */
function needsMemory(type: CType): boolean {
  return isInMemory(type) || irType(type) === Type.F80;
}

function toBits(context: Context, value: Value, type: CType): Value {
  const bits = integerOfSize(type.size);
  if (!needsMemory(type)) return context.builder.convert(Op.Bitcast, bits, value);
  return context.builder.load(bits, spill(context, value, type));
}

function fromBits(context: Context, bits: Value, type: CType): Value {
  const { builder } = context;
  if (!needsMemory(type)) return builder.convert(Op.Bitcast, irType(type), bits);
  const address = context.frame.temporaryFor(type);
  builder.store(address, bits);
  return isInMemory(type) ? address : builder.load(irType(type), address);
}

function orderValue(context: Context, order: Ordering): Value {
  return context.fn.integer(Type.I32, order);
}

function loadBits(context: Context, address: Value, type: Type, order: Ordering): Value {
  if (type !== Type.I128) {
    return context.builder.emit(Op.AtomicLoad, type, address, NO_VALUE, 0, order);
  }
  return callSupport(context, "__atomic_load_16", type, [address, orderValue(context, order)]);
}

function storeBits(context: Context, address: Value, bits: Value, order: Ordering): void {
  if (context.fn.type(bits) !== Type.I128) {
    context.builder.emit(Op.AtomicStore, Type.Void, address, bits, 0, order);
    return;
  }
  callSupport(context, "__atomic_store_16", Type.Void, [address, bits, orderValue(context, order)]);
}

function modifyBits(
  context: Context,
  update: AtomicUpdate,
  address: Value,
  bits: Value,
  order: Ordering,
): Value {
  const type = context.fn.type(bits);
  if (type !== Type.I128) {
    return context.builder.emit(Op.AtomicModify, type, address, bits, update, order);
  }
  const routine = `__atomic_${UPDATE_ROUTINES[update]}_16`;
  return callSupport(context, routine, type, [address, bits, orderValue(context, order)]);
}

/** Gives the bits that were found. */
function compareExchangeBits(
  context: Context,
  address: Value,
  expected: Value,
  desired: Value,
  order: Ordering,
): Value {
  const { builder } = context;
  const type = context.fn.type(expected);
  if (type !== Type.I128) {
    return builder.emit(Op.AtomicCompareExchange, type, address, expected, desired, order);
  }
  const found = context.frame.temporary(LARGEST_INTEGER, LARGEST_INTEGER);
  const strongest = orderValue(context, Ordering.Sequential);
  builder.store(found, expected);
  const values = [address, found, desired, strongest, strongest];
  callSupport(context, "__atomic_compare_exchange_16", Type.I8, values);
  return builder.load(type, found);
}

/** Copies between an object of any size and a buffer, under the support library's lock. */
function callGeneric(context: Context, routine: string, place: Place, buffer: Value): void {
  const size = context.fn.integer(context.builder.word, place.type.size);
  const order = orderValue(context, Ordering.Sequential);
  callSupport(context, routine, Type.Void, [size, addressOf(context, place), buffer, order]);
}

export function loadAtomic(context: Context, place: Place): Value {
  const { type } = place;
  if (hasIntegerSize(type)) {
    const address = addressOf(context, place);
    const bits = loadBits(context, address, integerOfSize(type.size), Ordering.Sequential);
    return fromBits(context, bits, type);
  }
  const copy = context.frame.temporaryFor(type);
  callGeneric(context, "__atomic_load", place, copy);
  return copy;
}

export function storeAtomic(context: Context, place: Place, value: Value): void {
  if (hasIntegerSize(place.type)) {
    const bits = toBits(context, value, place.type);
    storeBits(context, addressOf(context, place), bits, Ordering.Sequential);
  } else {
    callGeneric(context, "__atomic_store", place, value);
  }
}

/** The single operation that performs a compound assignment, if there is one. */
function directUpdate({ target, computation, operator }: UpdateExpr): AtomicUpdate | null {
  const { kind, bits, size } = target.type;
  if (kind !== TypeKind.Integer || computation.kind !== kind || bits !== size * 8) return null;
  switch (operator) {
    case ExprKind.Add:
      return AtomicUpdate.Add;
    case ExprKind.Subtract:
      return AtomicUpdate.Sub;
    case ExprKind.And:
      return AtomicUpdate.And;
    case ExprKind.Or:
      return AtomicUpdate.Or;
    case ExprKind.Xor:
      return AtomicUpdate.Xor;
    default:
      return null;
  }
}

/** A compound assignment to an atomic object. */
export function updateAtomic(
  context: Context,
  expr: UpdateExpr,
  place: Place,
  operand: Value,
): Value {
  const { builder, flow, fn } = context;
  const { type } = place;
  if (!hasIntegerSize(type)) {
    const message = `compound assignment to an atomic object of ${type.size} bytes is not supported`;
    throw new QuernError(message, expr.position);
  }
  const address = addressOf(context, place);
  const bitsType = integerOfSize(type.size);
  const update = directUpdate(expr);
  if (update !== null) {
    const bits = builder.resize(bitsType, operand, expr.computation.isSigned);
    const old = modifyBits(context, update, address, bits, Ordering.Sequential);
    return expr.isPostfix ? old : updatedValue(context, expr, old, operand);
  }

  const retry = fn.addBlock();
  const failed = fn.addBlock();
  const done = fn.addBlock();
  const expected = fn.addParameter(retry, bitsType);
  flow.jump(retry, [loadBits(context, address, bitsType, Ordering.Relaxed)]);
  flow.start(retry);
  const old = fromBits(context, expected, type);
  const updated = updatedValue(context, expr, old, operand);
  const desired = toBits(context, updated, type);
  const found = compareExchangeBits(context, address, expected, desired, Ordering.Sequential);
  flow.branch(builder.binary(Op.Eq, found, expected), done, failed, BranchHint.Likely);
  flow.start(failed);
  flow.jump(retry, [found]);
  flow.start(done);
  return expr.isPostfix ? old : updated;
}

export function lowerAtomicBuiltin(
  context: Context,
  expr: BuiltinExpr,
  values: readonly Value[],
): Value {
  const { builder, fn } = context;
  const { builtin, operands, type } = expr;
  const order: Ordering = fn.low(values[values.length - 1]);
  const address = values[0];
  const bitsOf = (index: number): Value => toBits(context, values[index], operands[index].type);
  switch (builtin) {
    case Builtin.AtomicThreadFence:
    case Builtin.AtomicSignalFence: {
      const strength = builtin === Builtin.AtomicThreadFence ? order : Ordering.Signal;
      builder.emit(Op.Fence, Type.Void, NO_VALUE, NO_VALUE, 0, strength);
      return NO_VALUE;
    }
    case Builtin.AtomicLoad:
      return fromBits(context, loadBits(context, address, integerOfSize(type.size), order), type);
    case Builtin.AtomicStore:
      storeBits(context, address, bitsOf(1), order);
      return NO_VALUE;
    case Builtin.AtomicCompareExchange: {
      const found = compareExchangeBits(context, address, bitsOf(1), bitsOf(2), order);
      return fromBits(context, found, type);
    }
    default: {
      const update: AtomicUpdate = builtin - Builtin.AtomicExchange;
      return fromBits(context, modifyBits(context, update, address, bitsOf(1), order), type);
    }
  }
}
