/** The functions of runtime/system.ts, and those of declare.ts that a body may call. */
import type { CallExpression, Node } from "@babel/types";
import { NO_VALUE, type Value } from "../../../ir/ids.ts";
import { CELL_TAG } from "../../../ir/managed.ts";
import { GlobalKind } from "../../../ir/module.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { isReference, type Reference } from "../image/cells.ts";
import { WORD_ACCESS, WORD_SIZE } from "../image/storage.ts";
import { ENTRY_SIGNATURE } from "../managed.ts";
import { type Body, NOTHING, type Operand } from "./body.ts";
import { convert, operandOf, unbox } from "./conversions.ts";
import { lowerAs, lowerExpression } from "./expressions.ts";
import { receiverOf } from "./places.ts";
import { nameOf } from "./sources.ts";
import { BOOLEAN, DOUBLE, INT, Kind, POINTER, type SystemType, VALUE, VOID } from "./types.ts";

type Emit = (body: Body, first: Value, second: Value, third: Value) => Value;
/** Parameters, result and code. */
type Row = readonly [readonly SystemType[], SystemType, Emit];

function unary(op: Op, type: SystemType): Row {
  return [[type], type, (body, operand) => body.unary(op, operand)];
}

function binary(op: Op, result: SystemType): Row {
  return [[INT, INT], result, (body, left, right) => body.binary(op, left, right)];
}

function conversion(from: SystemType, to: SystemType, ...steps: [Op, Type][]): Row {
  const emit: Emit = (body, operand) =>
    steps.reduce((value, [op, type]) => body.emit(op, type, value), operand);
  return [[from], to, emit];
}

/** As the locality of `__builtin_prefetch`. */
const INTO_ALL_CACHES = 3;

const IDENTITY: Row = [[BOOLEAN], BOOLEAN, (_, condition) => condition];

const ROWS: Readonly<Record<string, Row>> = {
  bitsOf: [[VALUE], INT, (body, value) => body.bitsOf(value)],
  valueFromBits: [[INT], VALUE, (body, bits) => body.fromBits(bits)],
  doubleToBits: conversion(DOUBLE, INT, [Op.Bitcast, Type.I64]),
  doubleFromBits: conversion(INT, DOUBLE, [Op.Bitcast, Type.F64]),
  roundToFloat32: conversion(
    DOUBLE,
    DOUBLE,
    [Op.FloatConvert, Type.F32],
    [Op.FloatConvert, Type.F64],
  ),
  truncate: conversion(DOUBLE, INT, [Op.FloatToSigned, Type.I64]),
  wrapInt32: conversion(INT, INT, [Op.Truncate, Type.I32], [Op.SignExtend, Type.I64]),
  squareRoot: unary(Op.FSqrt, DOUBLE),
  magnitude: unary(Op.FAbs, DOUBLE),
  quotient: binary(Op.SDiv, INT),
  unsignedQuotient: binary(Op.UDiv, INT),
  unsignedRemainder: binary(Op.URem, INT),
  unsignedLess: binary(Op.ULt, BOOLEAN),
  multiplyHigh: binary(Op.UMulHigh, INT),
  addOverflows: binary(Op.SAddOverflows, BOOLEAN),
  subtractOverflows: binary(Op.SSubOverflows, BOOLEAN),
  multiplyOverflows: binary(Op.SMulOverflows, BOOLEAN),
  rotateLeft: [
    [INT, INT],
    INT,
    (body, value, count) => body.binary(Op.RotateLeft, value, body.resize(Type.I32, count, true)),
  ],
  leadingZeros: unary(Op.LeadingZeros, INT),
  trailingZeros: unary(Op.TrailingZeros, INT),
  popCount: unary(Op.PopCount, INT),
  byteSwap: unary(Op.ByteSwap, INT),
  likely: IDENTITY,
  unlikely: IDENTITY,
  advance: [[POINTER, INT], POINTER, (body, base, bytes) => body.advance(base, bytes)],
  addressOf: [
    [POINTER],
    INT,
    (body, pointer) => body.resize(Type.I64, body.convert(Op.Bitcast, body.word, pointer), false),
  ],
  pointerTo: [
    [INT],
    POINTER,
    (body, address) => body.convert(Op.Bitcast, Type.Ptr, body.resize(body.word, address, false)),
  ],
  prefetch: [
    [POINTER],
    VOID,
    (body, pointer) => body.emit(Op.Prefetch, Type.Void, pointer, undefined, INTO_ALL_CACHES),
  ],
  stackAddress: [[], POINTER, (body) => body.emit(Op.StackSave, Type.Ptr)],
  frameAddress: [[], POINTER, (body) => body.emit(Op.FrameAddress, Type.Ptr)],
  wordAt: [
    [VALUE, INT],
    VALUE,
    (body, cell, offset) =>
      body.load(Type.Ref, body.advance(body.cellAddress(cell), offset), 0, WORD_ACCESS),
  ],
  doubleAt: [
    [VALUE, INT],
    DOUBLE,
    (body, cell, offset) =>
      body.load(Type.F64, body.advance(body.cellAddress(cell), offset), 0, WORD_ACCESS),
  ],
  setDoubleAt: [
    [VALUE, INT, DOUBLE],
    VOID,
    (body, cell, offset, value) =>
      body.store(body.advance(body.cellAddress(cell), offset), value, 0, WORD_ACCESS),
  ],
  setWordAt: [
    [VALUE, INT, VALUE],
    VOID,
    (body, cell, offset, value) =>
      body.store(body.advance(body.cellAddress(cell), offset), value, 0, WORD_ACCESS),
  ],
};

export function lowerIntrinsic(
  body: Body,
  name: string,
  node: CallExpression,
  wanted?: SystemType,
): Operand {
  const { scope, compilation, fn } = body;
  const given = node.arguments;
  const argument = (index: number, type: SystemType): Value =>
    lowerAs(body, given[index] ?? body.fail(node, "too few arguments"), type).value;
  const typeArgument = (): SystemType =>
    scope.typeArguments(node.typeParameters)[0] ??
    wanted ??
    body.fail(node, "this needs a type argument");
  if (Object.hasOwn(ROWS, name)) {
    const [parameters, type, emit] = ROWS[name];
    const [first, second, third] = parameters.map((parameter, index) => argument(index, parameter));
    return { type, value: emit(body, first, second, third) };
  }
  switch (name) {
    case "reinterpret": {
      const type = typeArgument();
      if (type.kind !== Kind.Tagged) body.fail(node, "the result must be a tagged word");
      return { type, value: argument(0, VALUE) };
    }
    case "min":
    case "max":
      return lowerExtreme(body, name === "min", node);
    case "trap":
      body.trap();
      return NOTHING;
    case "load": {
      const type = typeArgument();
      const address = body.advance(argument(0, POINTER), argument(1, INT));
      return {
        type,
        value: body.loadStored(address, { offset: 0, storage: type.storage, access: 0 }),
      };
    }
    case "store": {
      const [type] = scope.typeArguments(node.typeParameters);
      if (type === undefined) body.fail(node, "this needs a type argument");
      const [base, offset, value] = [argument(0, POINTER), argument(1, INT), argument(2, type)];
      body.storeStored(
        body.advance(base, offset),
        { offset: 0, storage: type.storage, access: 0 },
        value,
      );
      return { type: VOID, value: NO_VALUE };
    }
    case "stackBytes": {
      const size = Number(compilation.constants.integer(scope, given[0]));
      return { type: POINTER, value: fn.slotAddress(fn.addSlot(size, 2 * WORD_SIZE)) };
    }
    case "symbolAddress": {
      const symbol = compilation.constants.text(scope, given[0]);
      return {
        type: POINTER,
        value: body.addressOf(compilation.module.declare(symbol, GlobalKind.Data)),
      };
    }
    case "itemsOf": {
      const receiver = receiverOf(body, lowerExpression(body, given[0]), node);
      return {
        type: POINTER,
        value: body.offset(body.cellAddress(receiver.value), receiver.class.size),
      };
    }
    case "enter": {
      const [entry, ...values] = [POINTER, VALUE, VALUE, INT, VALUE, VALUE, VALUE].map(
        (type, index) => argument(index, type),
      );
      return {
        type: VALUE,
        value: body.callChecked(compilation.anything, entry, ENTRY_SIGNATURE, values, {}),
      };
    }
    case "isStaticCell": {
      const address = body.convert(Op.Bitcast, body.word, loadLink(body, given[1]));
      const bits = body.withConstant(Op.Add, body.resize(Type.I64, address, false), CELL_TAG);
      return { type: BOOLEAN, value: body.binary(Op.Eq, body.bitsOf(argument(0, VALUE)), bits) };
    }
    case "isLinked":
      return {
        type: BOOLEAN,
        value: body.binary(Op.Ne, loadLink(body, given[0]), fn.zero(Type.Ptr)),
      };
    case "cString":
    case "layoutOf":
    case "entryOf":
      return operandOf(body, compilation.constants.evaluate(scope, node));
    default:
      return body.fail(node, `'${name}' cannot be called here`);
  }
}

/** Reads a word that each program's build fills in, if it has the trigger: with `target`'s address. */
export function loadLink(body: Body, node: Node, target?: Reference): Value {
  const { compilation } = body;
  const trigger = triggerOf(body, node);
  const word = compilation.declareData(`${body.routine.global.name}.link`);
  compilation.links.push({ word: word.id, trigger, target: target?.id ?? trigger });
  return body.load(Type.Ptr, body.addressOf(word));
}

function triggerOf(body: Body, node: Node): number {
  const { compilation } = body;
  const declaration = body.scope.file.find(nameOf(node));
  if (declaration?.node.type === "ClassDeclaration")
    return compilation.classOf(declaration).layout.id;
  const routine = compilation.functionOf(declaration);
  if (routine?.tags.has("noinline") || routine?.tags.has("cold")) return routine.global.id;
  const data =
    declaration?.node.type === "VariableDeclarator"
      ? compilation.constants.ofDeclaration(declaration).value
      : null;
  return isReference(data) ? data.id : body.fail(node, "this cannot be a trigger");
}

function lowerExtreme(body: Body, isLeast: boolean, node: CallExpression): Operand {
  const operands = node.arguments.map((argument) => unbox(body, lowerExpression(body, argument)));
  const type = operands.every((operand) => operand.type.kind === Kind.Int) ? INT : DOUBLE;
  const [left, right] = operands.map((operand) => convert(body, operand, type, node).value);
  const isLess = body.binary(type === INT ? Op.SLt : Op.FLt, left, right);
  return {
    type,
    value: isLeast ? body.select(isLess, left, right) : body.select(isLess, right, left),
  };
}
