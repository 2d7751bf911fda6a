/**
 * Variable arguments, spelled out in IR. A function stores its unnamed argument registers just
 * below the arguments on the stack, so a `va_list` is one pointer that walks along both.
 */
import type { Builder } from "../../../ir/builder.ts";
import { ENTRY, type Value } from "../../../ir/ids.ts";
import { NOT_VARIADIC, type Signature, scalar } from "../../../ir/signature.ts";
import { Type } from "../../../ir/types.ts";
import { alignUp } from "../../../object/elf.ts";
import {
  finishVaArg,
  scalarCell,
  stackArguments,
  takeStackArgument,
} from "../../legalise/varargs.ts";
import { ARGUMENT_COUNT } from "../registers.ts";
import { cellAlignment, LARGEST_IN_CELLS } from "./classify.ts";
import { ArgumentPlaces } from "./places.ts";

/** The room that the frame leaves for the registers, given a function's lowered signature. */
export function saveAreaSize({ parameters, fixedCount }: Signature): number {
  return fixedCount === NOT_VARIADIC ? 0 : alignUp((parameters.length - fixedCount) * 8, 16);
}

export function lowerVaStarts(builder: Builder, starts: readonly Value[]): void {
  const { fn } = builder;
  const named = new ArgumentPlaces(fn.signature);
  const parameters = [...fn.signature.parameters];
  const stack = stackArguments(builder.at(fn.firstInstruction(ENTRY)));
  const lowest = (named.integerCount - ARGUMENT_COUNT) * 8;
  for (let offset = lowest; offset < 0; offset += 8) {
    parameters.push(scalar(Type.I64));
    builder.store(stack, fn.addParameter(ENTRY, Type.I64), offset);
  }
  for (const start of starts) {
    builder.at(start).store(fn.first(start), builder.offset(stack, lowest + named.stackSize));
    fn.remove(start);
  }
  fn.signature = { ...fn.signature, parameters };
}

export function lowerVaArg(builder: Builder, inst: Value): void {
  const { fn } = builder;
  const [wanted] = fn.callSignature(inst).results;
  const { size } = wanted.aggregate ?? scalarCell(wanted.type);
  const list = fn.first(inst);
  if (size === 0) fn.remove(inst);
  else if (size > LARGEST_IN_CELLS)
    finishVaArg(builder, inst, builder.load(Type.Ptr, takeStackArgument(builder, list, 0, 8, 8)));
  else finishVaArg(builder, inst, takeStackArgument(builder, list, 0, size, cellAlignment(wanted)));
}
