/**
 * The code between compiled calls, which pass values, and interpreted ones, which pass a frame. A
 * *stub* leads into the interpreter, and a *thunk* out of it.
 */
import type { WasmWriter } from "../back/wasm/writer.ts";
import { MACHINE_IMPORTS } from "../link/wasm/tenancy.ts";
import {
  type CallType,
  loadOpcode,
  Opcode,
  storeOpcode,
  ValueType,
  valueSize,
} from "../object/wasm.ts";
import type { Fragment, Member } from "./fragment.ts";
import { CELL_SIZE, CURRENT_FRAME, FrameField, MOST_SLOTS, RECORDS, SlotRecord } from "./layout.ts";

/** A function of so many `i32`s. */
export function wordCallType(parameterCount: number, resultCount: number): CallType {
  const words = (length: number): ValueType[] => Array.from({ length }, () => ValueType.I32);
  return { parameters: words(parameterCount), results: words(resultCount), isVariadic: false };
}

/** Runs the function in a slot on the arguments above the current frame. */
export const ENTER = "enter";
/** From a slot and the type that it is called as, to the slot of a function of that type. */
export const ADAPT = "adapt";

/** The current frame's header, then the gate's frame, and then the callee's. */
export const GATE_FRAME = FrameField.Values;
const ENTERED_VALUES = GATE_FRAME + 2 * FrameField.Values;

/** The offset of each value in a row of cells, and last of all where the row ends. */
export function cellOffsets(types: readonly ValueType[]): number[] {
  const offsets = [0];
  for (const [index, type] of types.entries())
    offsets.push(offsets[index] + Math.max(valueSize(type), CELL_SIZE));
  return offsets;
}

export function loadCurrentFrame(out: WasmWriter): void {
  out.constant(0);
  out.access(Opcode.I32Load, CURRENT_FRAME);
}

/** `enter` pushes the slot and calls `ENTER`. */
export function writeStub(out: WasmWriter, type: CallType, enter: () => void): void {
  const offsets = cellOffsets(type.parameters);
  for (const [index, parameter] of type.parameters.entries()) {
    loadCurrentFrame(out);
    out.indexed(Opcode.LocalGet, index);
    out.access(storeOpcode(parameter), ENTERED_VALUES + offsets[index]);
  }
  enter();
  const resultOffsets = cellOffsets(type.results);
  for (const [index, result] of type.results.entries()) {
    loadCurrentFrame(out);
    out.access(loadOpcode(result), ENTERED_VALUES + resultOffsets[index]);
  }
}

export function defineStub(fragment: Fragment, type: CallType, slot: number): Member {
  const enter = fragment.import(MACHINE_IMPORTS, ENTER, wordCallType(1, 0));
  return fragment.define(BRIDGE_NAME, type, (out) =>
    writeStub(out, type, () => {
      out.constant(slot);
      fragment.call(out, enter);
    }),
  );
}

/** What the engine calls the functions that a report of a trap leaves out, or looks for. */
export const BRIDGE_NAME = "vm.bridge";
export const THUNK_NAME = "vm.thunk";
export const ENTER_NAME = "vm.enter";

/** A thunk takes a frame and a slot. */
export const THUNK_TYPE = wordCallType(2, 0);

export function defineThunk(fragment: Fragment, type: CallType): Member {
  const [frame, slot, firstResult] = [0, 1, 2];
  const { parameters, results } = type;
  const write = (out: WasmWriter): void => {
    const offsets = cellOffsets(parameters);
    for (const [index, parameter] of parameters.entries()) {
      out.indexed(Opcode.LocalGet, frame);
      out.access(loadOpcode(parameter), FrameField.Values + offsets[index]);
    }
    out.indexed(Opcode.LocalGet, slot);
    fragment.callIndirect(out, type);
    const resultOffsets = cellOffsets(results);
    for (let index = results.length - 1; index >= 0; index--) {
      out.indexed(Opcode.LocalSet, firstResult + index);
      out.indexed(Opcode.LocalGet, frame);
      out.indexed(Opcode.LocalGet, firstResult + index);
      out.access(storeOpcode(results[index]), FrameField.Values + resultOffsets[index]);
    }
  };
  return fragment.define(THUNK_NAME, THUNK_TYPE, write, results);
}

/** As `ADAPT`, but it calls the host only if the types differ. */
export function defineTypeCheck(fragment: Fragment): Member {
  const [slot, wanted] = [0, 1];
  const type = wordCallType(2, 1);
  const adapt = fragment.import(MACHINE_IMPORTS, ADAPT, type);
  return fragment.define(BRIDGE_NAME, type, (out) => {
    out.indexed(Opcode.LocalGet, slot);
    out.constant(MOST_SLOTS - 1);
    out.byte(Opcode.I32And);
    out.constant(Math.log2(SlotRecord.Size));
    out.byte(Opcode.I32Shl);
    out.access(Opcode.I32Load, RECORDS + SlotRecord.Type);
    out.indexed(Opcode.LocalGet, wanted);
    out.byte(Opcode.I32Ne);
    out.open(Opcode.If);
    out.indexed(Opcode.LocalGet, slot);
    out.indexed(Opcode.LocalGet, wanted);
    fragment.call(out, adapt);
    out.byte(Opcode.Return);
    out.byte(Opcode.End);
    out.indexed(Opcode.LocalGet, slot);
  });
}
