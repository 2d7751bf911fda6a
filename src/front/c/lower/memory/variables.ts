/** The lives of automatic variables: their storage, first values and cleanups. */
import { NO_VALUE, type Value } from "../../../../ir/ids.ts";
import { Op } from "../../../../ir/ops.ts";
import { Type } from "../../../../ir/types.ts";
import type { Cleanup, Initializer, Local } from "../../tree/declarations.ts";
import type { DeclareStatement } from "../../tree/statements.ts";
import { type Type as CType, TypeKind, UNKNOWN } from "../../types/type.ts";
import type { Context } from "../context.ts";
import { prepareLandings } from "../nested.ts";
import { irType, isInMemory } from "../types.ts";
import { lowerEffects, lowerInto, lowerValue } from "../values/expressions.ts";
import { vectorFromLanes } from "../values/vectors.ts";
import { volatilityOf } from "./aliasing.ts";
import { addressOf, localPlace, Place, store } from "./places.ts";

export function lowerDeclaration(context: Context, statement: DeclareStatement): void {
  const { local, initializer, cleanup } = statement;
  const address = context.frame.declare(local);
  if (local.type.size === UNKNOWN) allocateArray(context, local, address);
  if (context.flow.isReachable) initialize(context, local, initializer);
  if (cleanup !== null) context.cleanup = cleanup;
}

/** The size of a type in bytes, which a variable-length array keeps in a hidden variable. */
export function lowerSize(context: Context, type: CType): Value {
  const { builder } = context;
  if (type.sizeVariable === null) return context.fn.integer(builder.word, type.size);
  return builder.load(builder.word, context.frame.addressOf(type.sizeVariable));
}

export function allocateStack(context: Context, size: Value, alignment: number): Value {
  const address = context.builder.emit(Op.StackAllocate, Type.Ptr, size, NO_VALUE, alignment);
  prepareLandings(context, context.landings);
  return address;
}

function allocateArray(context: Context, local: Local, pointer: Value): void {
  const { builder, fn, allocaCount } = context;
  const { pointerSize } = fn.target;
  const slot = fn.slotAddress(fn.addSlot(pointerSize, pointerSize));
  context.savedStacks[local.index] = { slot, allocaCount };
  builder.store(slot, builder.emit(Op.StackSave, Type.Ptr));
  builder.store(pointer, allocateStack(context, lowerSize(context, local.type), local.align));
}

/** Performs the cleanups that are pending here and not at the destination of a jump. */
export function runCleanups(context: Context, destination: Cleanup | null): void {
  let kept = destination;
  for (let cleanup = context.cleanup; cleanup !== null; cleanup = cleanup.outer) {
    while (kept !== null && kept.depth > cleanup.depth) kept = kept.outer;
    if (cleanup === kept || !context.flow.isReachable) return;
    if (cleanup.call !== null) lowerEffects(context, cleanup.call);
    if (cleanup.local.type.size === UNKNOWN) freeArray(context, cleanup.local);
  }
}

function freeArray(context: Context, local: Local): void {
  const { builder } = context;
  const { slot, allocaCount } = context.savedStacks[local.index];
  // What `alloca` has taken since then must last until the function returns.
  if (allocaCount !== context.allocaCount) return;
  builder.emit(Op.StackRestore, Type.Void, builder.load(Type.Ptr, slot));
  prepareLandings(context, context.landings);
}

/** Starts the life of a variable or compound literal. */
export function initialize(context: Context, local: Local, initializer: Initializer | null): void {
  const { builder, fn } = context;
  const { type } = local;
  const address = addressOf(context, localPlace(context, local));
  const mayRepeat = context.loopDepth > 0 || context.targets.hasNamedLabels;
  if (mayRepeat && type.size !== UNKNOWN && !setsEveryByte(type, initializer)) {
    builder.emit(Op.Forget, Type.Void, address);
  }
  if (initializer === null) return;
  const access = volatilityOf(type);
  if (type.kind === TypeKind.Vector && !isInMemory(type) && listsLanes(initializer)) {
    builder.store(address, lowerLanes(context, type, initializer), 0, access);
    return;
  }
  if (initializer.zeroFill && type.size !== 0) {
    builder.emit(Op.Fill, Type.Void, address, fn.zero(Type.I8), lowerSize(context, type), access);
  }
  for (const { offset, bitField, value } of initializer.entries) {
    if (isInMemory(value.type) && !local.isAddressTaken) {
      lowerInto(context, value, builder.offset(address, offset));
    } else {
      const place = new Place(value.type.plain, address, offset, access, bitField);
      store(context, place, lowerValue(context, value));
    }
  }
}

function setsEveryByte(type: CType, initializer: Initializer | null): boolean {
  if (initializer === null) return false;
  const { zeroFill, entries } = initializer;
  if (zeroFill || entries.length === 0) return zeroFill;
  return entries[0].bitField === null && entries[0].value.type.size === type.size;
}

function listsLanes(initializer: Initializer): boolean {
  return initializer.entries.every(({ value }) => value.type.kind <= TypeKind.Float);
}

/** Builds a vector in registers; reading it back from separate stores would stall. */
function lowerLanes(context: Context, type: CType, initializer: Initializer): Value {
  const lanes = new Array<Value>(type.length).fill(context.fn.zero(irType(type.base)));
  for (const { offset, value } of initializer.entries) {
    lanes[offset / type.base.size] = lowerValue(context, value);
  }
  return vectorFromLanes(context, type, lanes);
}
