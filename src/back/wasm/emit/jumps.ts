/** The branches that do not depend on how a function is laid out: by table, and from `longjmp`. */
import { Opcode, ValueType, WasmRelocation } from "../../../object/wasm.ts";
import { JumpBuffer } from "../lower/reshape.ts";
import type { StepEmitter } from "./steps.ts";

/** The most entries that engines accept in a `br_table`, less a margin. */
const LONGEST_TABLE = 65_000;

export function getRelative({ out }: StepEmitter, local: number, base: number): void {
  out.indexed(Opcode.LocalGet, local);
  out.constant(base);
  out.byte(Opcode.I32Sub);
}

/** Takes an index from the stack. One past the end goes where the last does. */
export function branchByIndex(steps: StepEmitter, depths: readonly number[]): void {
  const { out } = steps;
  const index = depths.length > LONGEST_TABLE ? steps.locals.scratch(ValueType.I32) : -1;
  if (index >= 0) out.indexed(Opcode.LocalSet, index);
  for (let first = 0; first < depths.length; first += LONGEST_TABLE) {
    const part = depths.slice(first, first + LONGEST_TABLE);
    const goesOn = first + LONGEST_TABLE < depths.length;
    if (goesOn) out.open(Opcode.Block);
    if (index >= 0) getRelative(steps, index, first);
    out.indexed(Opcode.BrTable, goesOn ? part.length : part.length - 1);
    for (const depth of part) out.unsignedLeb(goesOn ? depth + 1 : depth);
    if (!goesOn) return;
    out.byte(0);
    out.byte(Opcode.End);
  }
}

/** Opens the two scopes around all the code of a function that calls `setjmp`. */
export function expectJumps({ out }: StepEmitter): void {
  out.open(Opcode.Loop);
  out.open(Opcode.Try);
}

/**
 * Closes those scopes. If this run of the function filled the buffer that is thrown, it starts
 * again with the buffer's site in `entryLocal`, and its value in the frame at `valueOffset`.
 */
export function catchJumps(steps: StepEmitter, entryLocal: number, valueOffset: number): void {
  const { out, records } = steps;
  const buffer = steps.locals.scratch(ValueType.I32);
  const load = (field: JumpBuffer): void => {
    out.indexed(Opcode.LocalGet, buffer);
    out.access(Opcode.I32Load, field);
  };
  out.byte(Opcode.Catch);
  records.relocate(WasmRelocation.Tag);
  out.indexed(Opcode.LocalSet, buffer);
  load(JumpBuffer.Owner);
  steps.frameAddress(valueOffset);
  out.byte(Opcode.I32Ne);
  out.open(Opcode.If);
  out.indexed(Opcode.LocalGet, buffer);
  out.byte(Opcode.Throw);
  records.relocate(WasmRelocation.Tag);
  out.byte(Opcode.End);
  steps.frameAddress(0);
  load(JumpBuffer.Value);
  out.access(Opcode.I32Store, valueOffset);
  load(JumpBuffer.Site);
  out.indexed(Opcode.LocalSet, entryLocal);
  out.indexed(Opcode.Br, 1);
  out.byte(Opcode.End);
  out.byte(Opcode.End);
}
