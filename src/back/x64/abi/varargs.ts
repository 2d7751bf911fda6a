/**
 * Variable arguments, spelled out in IR.
 *
 * A System V function stores its unnamed argument registers in a save area, and a `va_list` holds
 * an offset into that area for each class and a pointer to the arguments on the stack. Under
 * Microsoft's convention every argument has an eight-byte home on the stack, and the list is a
 * pointer to the next one. In both, the unnamed registers simply become more parameters.
 */
import type { Builder } from "../../../ir/builder.ts";
import { ENTRY, type Value } from "../../../ir/ids.ts";
import { BranchHint, Op } from "../../../ir/ops.ts";
import { Convention, type Parameter, scalar } from "../../../ir/signature.ts";
import { Type } from "../../../ir/types.ts";
import { BY_REFERENCE, type Piece, storePiece } from "../../legalise/signatures.ts";
import {
  finishVaArg,
  scalarCell,
  stackArguments,
  takeStackArgument,
} from "../../legalise/varargs.ts";
import {
  classifyArgument,
  countIntegerPieces,
  INTEGER_ARGUMENT_COUNT,
  planMicrosoftArgument,
  VECTOR_ARGUMENT_COUNT,
} from "./classify.ts";
import { ArgumentPlaces, MICROSOFT_REGISTER_COUNT } from "./places.ts";

/** The fields of a System V `va_list`. */
enum ListField {
  IntegerOffset = 0,
  VectorOffset = 4,
  StackArguments = 8,
  SaveArea = 16,
}

const VECTOR_AREA = INTEGER_ARGUMENT_COUNT * 8;
const SAVE_AREA_SIZE = VECTOR_AREA + VECTOR_ARGUMENT_COUNT * 16;

export function lowerVaStarts(builder: Builder, starts: readonly Value[]): void {
  const { fn } = builder;
  const named = new ArgumentPlaces().assign(fn.signature);
  const parameters = [...fn.signature.parameters];
  const saveRegister = (type: Type, area: Value, offset: number): void => {
    parameters.push(scalar(type));
    builder.store(area, fn.addParameter(ENTRY, type), offset);
  };
  builder.at(fn.firstInstruction(ENTRY));
  const incoming = stackArguments(builder);

  if (fn.signature.convention === Convention.Microsoft) {
    const unnamed = builder.offset(incoming, parameters.length * 8);
    while (parameters.length < MICROSOFT_REGISTER_COUNT) {
      saveRegister(Type.I64, incoming, parameters.length * 8);
    }
    for (const start of starts) builder.at(start).store(fn.first(start), unnamed);
  } else {
    const area = fn.slotAddress(fn.addSlot(SAVE_AREA_SIZE, 16));
    for (let index = named.integerCount; index < INTEGER_ARGUMENT_COUNT; index++) {
      saveRegister(Type.I64, area, index * 8);
    }
    for (let index = named.vectorCount; index < VECTOR_ARGUMENT_COUNT; index++) {
      saveRegister(Type.I64x2, area, VECTOR_AREA + index * 16);
    }
    for (const start of starts) {
      const list = fn.first(start);
      const vectorOffset = fn.integer(Type.I32, VECTOR_AREA + named.vectorCount * 16);
      builder.at(start);
      builder.store(list, fn.integer(Type.I32, named.integerCount * 8), ListField.IntegerOffset);
      builder.store(list, vectorOffset, ListField.VectorOffset);
      builder.store(list, builder.offset(incoming, named.stackSize), ListField.StackArguments);
      builder.store(list, area, ListField.SaveArea);
    }
  }
  for (const start of starts) fn.remove(start);
  fn.signature = { ...fn.signature, parameters };
}

export function lowerVaArg(builder: Builder, inst: Value): void {
  const { fn } = builder;
  const signature = fn.callSignature(inst);
  const [wanted] = signature.results;
  const list = fn.first(inst);
  let address: Value;
  if (signature.convention === Convention.Microsoft) {
    address = builder.load(Type.Ptr, list);
    builder.store(list, builder.offset(address, 8));
    if (planMicrosoftArgument(wanted) === BY_REFERENCE) address = builder.load(Type.Ptr, address);
  } else {
    const pieces = classifyArgument(wanted);
    address =
      pieces === null ? takeFromStack(builder, list, wanted) : take(builder, inst, wanted, pieces);
  }
  finishVaArg(builder, inst, address);
}

function takeFromStack(builder: Builder, list: Value, wanted: Parameter): Value {
  const { size, alignment } = wanted.aggregate ?? scalarCell(wanted.type);
  return takeStackArgument(builder, list, ListField.StackArguments, size, alignment);
}

/** The address of an argument that is in the save area if that still holds all its pieces. */
function take(builder: Builder, inst: Value, wanted: Parameter, pieces: readonly Piece[]): Value {
  const { fn } = builder;
  const list = fn.first(inst);
  const before = fn.blockOf(inst);
  const after = fn.splitBefore(inst);
  const onStack = fn.addBlock();
  builder.atEnd(onStack).jump(after, [takeFromStack(builder, list, wanted)]);

  builder.atEnd(before);
  const require = (field: ListField, bytes: number, end: number): void => {
    if (bytes === 0) return;
    const fits = builder.withConstant(Op.ULe, builder.load(Type.I32, list, field), end - bytes);
    const next = fn.addBlock();
    builder.branch(fits, next, onStack, BranchHint.Likely);
    builder.atEnd(next);
  };
  const integers = countIntegerPieces(pieces);
  require(ListField.IntegerOffset, integers * 8, VECTOR_AREA);
  require(ListField.VectorOffset, (pieces.length - integers) * 16, SAVE_AREA_SIZE);

  const area = builder.load(Type.Ptr, list, ListField.SaveArea);
  const addresses = pieces.map((piece) => {
    const isInteger = piece.type <= Type.Ptr;
    const field = isInteger ? ListField.IntegerOffset : ListField.VectorOffset;
    const offset = builder.load(Type.I32, list, field);
    builder.store(list, builder.withConstant(Op.Add, offset, isInteger ? 8 : 16), field);
    return builder.ptrAdd(area, builder.resize(Type.I64, offset, false));
  });
  let address = addresses[0];
  if (wanted.aggregate !== null) {
    address = fn.slotAddress(fn.addSlot(wanted.aggregate.size, wanted.aggregate.alignment));
    for (const [index, piece] of pieces.entries()) {
      storePiece(builder, address, piece, builder.load(piece.type, addresses[index]));
    }
  }
  builder.jump(after, [address]);
  builder.at(inst);
  return fn.addParameter(after, Type.Ptr);
}
