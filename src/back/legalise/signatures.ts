/**
 * Rewrites parameters, returns and calls as a CPU's convention plans them, so that the optimiser
 * can take apart the small aggregates. Afterwards a signature has only scalars that fit one
 * register or stack cell, and aggregates that are copied onto the stack.
 */
import type { Builder } from "../../ir/builder.ts";
import { ENTRY, NO_VALUE, type Value } from "../../ir/ids.ts";
import { Op } from "../../ir/ops.ts";
import {
  type Aggregate,
  type Convention,
  Extension,
  type Leaf,
  NOT_VARIADIC,
  type Parameter,
  type Signature,
  scalar,
} from "../../ir/signature.ts";
import { integerOfSize, isInteger, sizeOf, Type } from "../../ir/types.ts";

export enum Route {
  /** A scalar as it is. */
  Direct,
  /** As the scalars in `pieces`. */
  Pieces,
  /** Copied onto the stack. */
  Stack,
  /** As the address of a copy; for a result, a first argument that is also returned. */
  Reference,
}

export interface Piece {
  readonly offset: number;
  readonly type: Type;
  /** The scalars of the aggregate that fill it, by offset; they do not overlap. */
  readonly parts: readonly Leaf[];
}

export interface Passing {
  readonly route: Route;
  readonly pieces: readonly Piece[];
}

export interface SignaturePlan {
  readonly parameters: readonly Passing[];
  readonly result: Passing;
  /** The lowered signature's, if it differs. */
  readonly convention?: Convention;
}

export const DIRECT: Passing = { route: Route.Direct, pieces: [] };
export const ON_STACK: Passing = { route: Route.Stack, pieces: [] };
export const BY_REFERENCE: Passing = { route: Route.Reference, pieces: [] };

/** A parameter as memory. A scalar is given the room of the largest. */
export function shapeOf(parameter: Parameter): Aggregate {
  const leaves = [{ offset: 0, type: parameter.type }];
  return (
    parameter.aggregate ?? {
      size: 16,
      alignment: 16,
      leaves,
      isComplex: false,
      isUniform: true,
      isFlat: false,
      memberAlignment: 16,
    }
  );
}

/** Integers that cover some bytes exactly, largest first. */
export function coveringIntegers(offset: number, size: number): Leaf[] {
  const parts: Leaf[] = [];
  for (let done = 0; done < size; ) {
    const step = 1 << (31 - Math.clz32(size - done));
    parts.push({ offset: offset + done, type: integerOfSize(step) });
    done += step;
  }
  return parts;
}

function isWhole({ type, parts }: Piece): boolean {
  return parts.length === 1 && parts[0].type === type;
}

/** Two floats are packed as lanes, which keeps them out of the integer registers. */
function isFloatPair({ type, parts }: Piece): boolean {
  return type === Type.F64 && parts.every((part) => part.type === Type.F32);
}

function loadPiece(builder: Builder, address: Value, piece: Piece): Value {
  const { target } = builder.fn;
  if (isWhole(piece)) return builder.load(piece.type, address, piece.offset);
  if (isFloatPair(piece)) {
    let pair = builder.fn.undefinedValue(Type.F32x4);
    for (const [lane, { offset }] of piece.parts.entries()) {
      pair = builder.emit(
        Op.InsertLane,
        Type.F32x4,
        pair,
        builder.load(Type.F32, address, offset),
        lane,
      );
    }
    return builder.emit(Op.ExtractLane, Type.F64, builder.convert(Op.Bitcast, Type.F64x2, pair));
  }
  const whole = integerOfSize(sizeOf(piece.type, target));
  let packed = builder.fn.zero(whole);
  for (const part of piece.parts) {
    const loaded = builder.load(part.type, address, part.offset);
    const bits = builder.convert(Op.Bitcast, integerOfSize(sizeOf(part.type, target)), loaded);
    const shift = (part.offset - piece.offset) * 8;
    const placed = builder.withConstant(Op.Shl, builder.resize(whole, bits, false), shift);
    packed = builder.binary(Op.Or, placed, packed);
  }
  return builder.convert(Op.Bitcast, piece.type, packed);
}

export function storePiece(builder: Builder, address: Value, piece: Piece, value: Value): void {
  const { target } = builder.fn;
  if (isWhole(piece)) {
    builder.store(address, value, piece.offset);
    return;
  }
  if (isFloatPair(piece)) {
    const wide = builder.emit(
      Op.InsertLane,
      Type.F64x2,
      builder.fn.undefinedValue(Type.F64x2),
      value,
    );
    const pair = builder.convert(Op.Bitcast, Type.F32x4, wide);
    for (const [lane, { offset }] of piece.parts.entries()) {
      builder.store(address, builder.emit(Op.ExtractLane, Type.F32, pair, NO_VALUE, lane), offset);
    }
    return;
  }
  const packed = builder.convert(Op.Bitcast, integerOfSize(sizeOf(piece.type, target)), value);
  for (const part of piece.parts) {
    const lowered = builder.withConstant(Op.LShr, packed, (part.offset - piece.offset) * 8);
    const bits = builder.resize(integerOfSize(sizeOf(part.type, target)), lowered, false);
    const stored = isInteger(part.type) ? bits : builder.convert(Op.Bitcast, part.type, bits);
    builder.store(address, stored, part.offset);
  }
}

function temporary(builder: Builder, parameter: Parameter): Value {
  const { size, alignment } = shapeOf(parameter);
  return builder.fn.slotAddress(builder.fn.addSlot(size, alignment));
}

/** The address of an argument: its own for an aggregate, and that of a new copy for a scalar. */
function inMemory(builder: Builder, parameter: Parameter, value: Value): Value {
  if (parameter.aggregate !== null) return value;
  const address = temporary(builder, parameter);
  builder.store(address, value);
  return address;
}

function fromMemory(builder: Builder, parameter: Parameter, address: Value): Value {
  return parameter.aggregate !== null ? address : builder.load(parameter.type, address);
}

function loweredParameters(parameter: Parameter, passing: Passing): Parameter[] {
  switch (passing.route) {
    case Route.Direct:
      return [parameter];
    case Route.Pieces:
      return passing.pieces.map((piece) => scalar(piece.type));
    case Route.Stack:
      return [{ type: Type.Ptr, extension: Extension.None, aggregate: shapeOf(parameter) }];
    case Route.Reference:
      return [scalar(Type.Ptr)];
  }
}

export function loweredSignature(signature: Signature, plan: SignaturePlan): Signature {
  const parameters = plan.result.route === Route.Reference ? [scalar(Type.Ptr)] : [];
  let fixedCount = signature.fixedCount === NOT_VARIADIC ? NOT_VARIADIC : parameters.length;
  signature.parameters.forEach((parameter, index) => {
    parameters.push(...loweredParameters(parameter, plan.parameters[index]));
    if (index < signature.fixedCount) fixedCount = parameters.length;
  });
  const results = signature.results.flatMap((result) => loweredParameters(result, plan.result));
  return { parameters, results, fixedCount, convention: plan.convention ?? signature.convention };
}

/** Rewrites the function's own parameters and its `returns`. */
export function rewriteDefinition(
  builder: Builder,
  plan: SignaturePlan,
  returns: readonly Value[],
): void {
  const { fn } = builder;
  const { signature } = fn;
  const old = fn.detachParameters(ENTRY);
  fn.signature = loweredSignature(signature, plan);
  builder.at(fn.firstInstruction(ENTRY));

  const [result] = signature.results;
  let resultAddress = NO_VALUE;
  let next = 0;
  if (plan.result.route !== Route.Direct) {
    const isPassed = plan.result.route === Route.Reference;
    resultAddress = isPassed ? fn.addParameter(ENTRY, Type.Ptr) : temporary(builder, result);
    if (result.aggregate !== null) fn.redefine(old[next++], resultAddress);
  }
  signature.parameters.forEach((parameter, index) => {
    fn.redefine(old[next++], receive(builder, parameter, plan.parameters[index]));
  });
  if (resultAddress === NO_VALUE) return;

  for (const inst of returns) {
    builder.at(inst);
    if (result.aggregate === null) builder.store(resultAddress, fn.argument(inst, 0));
    const pieces = plan.result.pieces.map((piece) => loadPiece(builder, resultAddress, piece));
    fn.setArguments(inst, plan.result.route === Route.Reference ? [resultAddress] : pieces);
  }
}

function receive(builder: Builder, parameter: Parameter, passing: Passing): Value {
  const { fn } = builder;
  if (passing.route === Route.Direct) return fn.addParameter(ENTRY, parameter.type);
  if (passing.route !== Route.Pieces) {
    return fromMemory(builder, parameter, fn.addParameter(ENTRY, Type.Ptr));
  }
  const address = temporary(builder, parameter);
  for (const piece of passing.pieces) {
    storePiece(builder, address, piece, fn.addParameter(ENTRY, piece.type));
  }
  return fromMemory(builder, parameter, address);
}

export function rewriteCall(builder: Builder, plan: SignaturePlan, inst: Value): void {
  const { fn } = builder;
  const signature = fn.callSignature(inst);
  const old = fn.arguments(inst);
  builder.at(inst);

  const [result] = signature.results;
  let resultAddress = NO_VALUE;
  let next = 0;
  if (plan.result.route !== Route.Direct) {
    resultAddress = result.aggregate !== null ? old[next++] : temporary(builder, result);
  }
  const values = plan.result.route === Route.Reference ? [resultAddress] : [];
  signature.parameters.forEach((parameter, index) => {
    values.push(...send(builder, parameter, plan.parameters[index], old[next++]));
  });
  const call = builder.call(fn.first(inst), loweredSignature(signature, plan), values);
  fn.setFlags(call, fn.flags(inst));
  if (resultAddress === NO_VALUE) {
    fn.replace(inst, call);
    return;
  }

  const { pieces } = plan.result;
  const results = pieces.map((piece, index) =>
    pieces.length === 1 ? call : builder.result(call, index, piece.type),
  );
  for (const [index, piece] of pieces.entries()) {
    storePiece(builder, resultAddress, piece, results[index]);
  }
  if (result.aggregate !== null) fn.remove(inst);
  else fn.replace(inst, builder.load(result.type, resultAddress));
}

function send(builder: Builder, parameter: Parameter, passing: Passing, value: Value): Value[] {
  if (passing.route === Route.Direct) return [value];
  const address = inMemory(builder, parameter, value);
  if (passing.route === Route.Pieces) {
    return passing.pieces.map((piece) => loadPiece(builder, address, piece));
  }
  if (passing.route === Route.Stack || parameter.aggregate === null) return [address];
  const copy = temporary(builder, parameter);
  builder.copy(copy, address, parameter.aggregate.size);
  return [copy];
}
