// An engine refuses a call whose type is not its callee's, which C programs make all the same. These
// functions stand between the two and do what a CPU's registers would: integers go to integers and
// floats to floats in order, what is left over is ignored, and what is missing is zero.

import type { WasmWriter } from "../../back/wasm/writer.ts";
import { alignUp } from "../../object/elf.ts";
import {
  type CallType,
  loadOpcode,
  Opcode,
  STACK_ALIGNMENT,
  STACK_POINTER,
  storeOpcode,
  ValueType,
  valueSize,
} from "../../object/wasm.ts";
import type { LinkedType, TypeTable } from "./types.ts";

interface Callee {
  readonly type: LinkedType;
  readonly slot: number;
}

/** Takes a call's arguments and then its pointer, and tells the callee's type by its slot. */
export function writeDispatcher(
  out: WasmWriter,
  types: TypeTable,
  given: LinkedType,
  table: readonly Callee[],
): void {
  const pointer = given.parameters.length;
  const callAs = (type: LinkedType): void =>
    writeAdaptedCall(out, given, type, () => {
      out.indexed(Opcode.LocalGet, pointer);
      out.indexed(Opcode.CallIndirect, types.indexOf(type));
      out.byte(0);
    });
  const ranges: { type: LinkedType; first: number; count: number }[] = [];
  for (const { type, slot } of table) {
    const last = ranges.at(-1);
    if (last?.type === type) last.count++;
    else ranges.push({ type, first: slot, count: 1 });
  }
  // The right type is by far the most likely.
  ranges.sort((one, other) => Number(other.type === given) - Number(one.type === given));
  for (const { type, first, count } of ranges) {
    if (!isPlausible(given, type)) continue;
    out.indexed(Opcode.LocalGet, pointer);
    out.constant(first);
    out.byte(Opcode.I32Sub);
    out.constant(count);
    out.byte(Opcode.I32LtU);
    out.open(Opcode.If);
    callAs(type);
    out.byte(Opcode.Return);
    out.byte(Opcode.End);
  }
  // The engine reports whatever is wrong with any other pointer.
  callAs(given);
}

/** A program may leave out an argument that is not used, but hardly more than one. */
function isPlausible(given: CallType, wanted: CallType): boolean {
  return given.isVariadic || fixedParameters(wanted).length <= given.parameters.length + 1;
}

function fixedParameters({ parameters, isVariadic }: CallType): readonly ValueType[] {
  return isVariadic ? parameters.slice(0, -1) : parameters;
}

function isSameClass(one: ValueType, other: ValueType): boolean {
  return one >> 1 === other >> 1;
}

function convert(out: WasmWriter, from: ValueType, to: ValueType): void {
  if (from === to) return;
  if (from >= ValueType.I64)
    out.byte(to === ValueType.I32 ? Opcode.I32WrapI64 : Opcode.I64ExtendI32S);
  else out.byte(to === ValueType.F32 ? Opcode.F32DemoteF64 : Opcode.F64PromoteF32);
}

function moveStackPointer(out: WasmWriter, distance: number): void {
  out.indexed(Opcode.GlobalGet, STACK_POINTER);
  out.constant(distance);
  out.byte(Opcode.I32Add);
  out.indexed(Opcode.GlobalSet, STACK_POINTER);
}

export function writeAdaptedCall(
  out: WasmWriter,
  given: CallType,
  wanted: CallType,
  call: () => void,
): void {
  const types = fixedParameters(given);
  const buffer = types.length;
  const unused = Array.from(types.keys());
  let taken = 0;
  for (const type of fixedParameters(wanted)) {
    const at = unused.findIndex((local) => isSameClass(types[local], type));
    if (at >= 0) {
      const [local] = unused.splice(at, 1);
      out.indexed(Opcode.LocalGet, local);
      convert(out, types[local], type);
    } else if (given.isVariadic) {
      taken = alignUp(taken, valueSize(type));
      out.indexed(Opcode.LocalGet, buffer);
      out.access(loadOpcode(type), taken);
      taken += valueSize(type);
    } else {
      out.zero(type);
    }
  }
  const room = wanted.isVariadic ? passRest(out, given, unused, taken) : 0;
  call();
  if (room > 0) moveStackPointer(out, room);
  const [result] = wanted.results;
  if (
    given.results.length === 1 &&
    wanted.results.length === 1 &&
    isSameClass(result, given.results[0])
  ) {
    convert(out, result, given.results[0]);
  } else if (given.results.join() !== wanted.results.join()) {
    for (let count = wanted.results.length; count > 0; count--) out.byte(Opcode.Drop);
    for (const type of given.results) out.zero(type);
  }
}

/** Gives a variadic callee its buffer, and returns how much of the stack that took. */
function passRest(
  out: WasmWriter,
  given: CallType,
  unused: readonly number[],
  taken: number,
): number {
  if (unused.length === 0) {
    out.constant(taken);
    if (!given.isVariadic) return 0;
    out.indexed(Opcode.LocalGet, given.parameters.length - 1);
    out.byte(Opcode.I32Add);
    return 0;
  }
  const room = unused.length * STACK_ALIGNMENT;
  moveStackPointer(out, -room);
  let offset = 0;
  for (const local of unused) {
    const type = given.parameters[local];
    offset = alignUp(offset, valueSize(type));
    out.indexed(Opcode.GlobalGet, STACK_POINTER);
    out.indexed(Opcode.LocalGet, local);
    out.access(storeOpcode(type), offset);
    offset += valueSize(type);
  }
  out.indexed(Opcode.GlobalGet, STACK_POINTER);
  return room;
}
