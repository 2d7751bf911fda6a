/**
 * Variable arguments, spelled out in IR. A function stores its unnamed argument registers in two
 * save areas. A `va_list` points to the end of each, with a negative offset to the next register
 * in it, and to the next argument on the stack.
 */
import type { Builder } from "../../../ir/builder.ts";
import { ENTRY, type Value } from "../../../ir/ids.ts";
import { BranchHint, Op } from "../../../ir/ops.ts";
import { type Parameter, scalar } from "../../../ir/signature.ts";
import { Type } from "../../../ir/types.ts";
import { wholePiece } from "../../legalise/pieces.ts";
import { type Piece, storePiece } from "../../legalise/signatures.ts";
import {
  finishVaArg,
  scalarCell,
  stackArguments,
  takeStackArgument,
} from "../../legalise/varargs.ts";
import { ARGUMENT_COUNT } from "../registers.ts";
import { argumentAlignment, classifyArgument, usesVectors } from "./classify.ts";
import { ArgumentPlaces } from "./places.ts";

/** Where a `va_list` keeps its pointer to the stack. */
const STACK_FIELD = 0;
/** For each class: the fields with its area's end and its offset, and how a register is saved. */
const INTEGERS = { endField: 8, offsetField: 24, type: Type.I64, step: 8 };
const VECTORS = { endField: 16, offsetField: 28, type: Type.I64x2, step: 16 };

export function lowerVaStarts(builder: Builder, starts: readonly Value[]): void {
  const { fn } = builder;
  const named = new ArgumentPlaces(fn.signature);
  const parameters = [...fn.signature.parameters];
  builder.at(fn.firstInstruction(ENTRY));
  const fields: [number, Value][] = [
    [STACK_FIELD, builder.offset(stackArguments(builder), named.stackSize)],
  ];
  for (const area of [INTEGERS, VECTORS]) {
    const { endField, offsetField, type, step } = area;
    const first = area === INTEGERS ? named.integerCount : named.vectorCount;
    const size = ARGUMENT_COUNT * step;
    const start = fn.slotAddress(fn.addSlot(size, 16));
    for (let index = first; index < ARGUMENT_COUNT; index++) {
      parameters.push(scalar(type));
      builder.store(start, fn.addParameter(ENTRY, type), index * step);
    }
    fields.push([endField, builder.offset(start, size)]);
    fields.push([offsetField, fn.integer(Type.I32, first * step - size)]);
  }
  for (const start of starts) {
    for (const [field, value] of fields) builder.at(start).store(fn.first(start), value, field);
    fn.remove(start);
  }
  fn.signature = { ...fn.signature, parameters };
}

export function lowerVaArg(builder: Builder, inst: Value): void {
  const [wanted] = builder.fn.callSignature(inst).results;
  const pieces = classifyArgument(wanted);
  if (pieces === null) {
    const cell = take(builder, inst, scalar(Type.Ptr), [wholePiece(0, Type.Ptr)]);
    finishVaArg(builder, inst, builder.load(Type.Ptr, cell));
  } else if (pieces.length === 0) {
    builder.fn.remove(inst);
  } else {
    finishVaArg(builder, inst, take(builder, inst, wanted, pieces));
  }
}

/** The address of an argument that is in a save area if that still holds all its pieces. */
function take(builder: Builder, inst: Value, wanted: Parameter, pieces: readonly Piece[]): Value {
  const { fn } = builder;
  const list = fn.first(inst);
  const area = usesVectors(pieces) ? VECTORS : INTEGERS;
  const alignment = argumentAlignment(wanted);
  const before = fn.blockOf(inst);
  const after = fn.splitBefore(inst);
  const [inRegisters, onStack] = [fn.addBlock(), fn.addBlock()];

  builder.atEnd(before);
  let offset = builder.load(Type.I32, list, area.offsetField);
  if (area === INTEGERS && alignment === 16)
    offset = builder.withConstant(Op.And, builder.withConstant(Op.Add, offset, 15), -16);
  const next = builder.withConstant(Op.Add, offset, pieces.length * area.step);
  builder.branch(builder.withConstant(Op.SLe, next, 0), inRegisters, onStack, BranchHint.Likely);

  builder.atEnd(onStack).store(list, fn.zero(Type.I32), area.offsetField);
  const { size } = wanted.aggregate ?? scalarCell(wanted.type);
  builder.jump(after, [takeStackArgument(builder, list, STACK_FIELD, size, alignment)]);

  builder.atEnd(inRegisters).store(list, next, area.offsetField);
  const end = builder.load(Type.Ptr, list, area.endField);
  const saved = builder.ptrAdd(end, builder.resize(Type.I64, offset, true));
  let address = saved;
  if (area === VECTORS && pieces.length > 1) {
    address = fn.slotAddress(fn.addSlot(size, 16));
    pieces.forEach((piece, index) => {
      storePiece(builder, address, piece, builder.load(piece.type, saved, index * area.step));
    });
  }
  builder.jump(after, [address]);
  builder.at(inst);
  return fn.addParameter(after, Type.Ptr);
}
