// A *tenant* is a module that joins a running machine, and shares its memory, table of functions,
// stack pointer and `longjmp` with all the others there.

import { type CallType, ExternalKind, ValueType } from "../../object/wasm.ts";
import { FUNCTION_REFERENCE, type Import } from "./sections.ts";

/** The module that what is shared comes from. */
export const MACHINE_IMPORTS = "machine";
/** The module whose names are numbers, each the function in that slot. */
export const SLOT_IMPORTS = "slots";

/** The type of the tag that `longjmp` throws. */
export const JUMP_TYPE: CallType = { parameters: [ValueType.I32], results: [], isVariadic: false };

export interface Tenancy {
  readonly stackTop: number;
  /** The first address, and the first slot, that the module may take. */
  readonly dataStart: number;
  readonly firstSlot: number;
  /** The type of the function in a slot; undefined for any other address. */
  typeAt(address: number): CallType | undefined;
}

/** An engine copies the table for each module that imports it, so those that can do without. */
export function sharedImports(jumpType: number, usesTable: boolean): Import[] {
  const module = MACHINE_IMPORTS;
  const imports: Import[] = [
    { module, name: "memory", kind: ExternalKind.Memory, details: [0, 0] },
    { module, name: "stack", kind: ExternalKind.Global, details: [ValueType.I32, 1] },
    { module, name: "jump", kind: ExternalKind.Tag, details: [0, jumpType] },
  ];
  const details = [FUNCTION_REFERENCE, 0, 0];
  if (usesTable) imports.push({ module, name: "table", kind: ExternalKind.Table, details });
  return imports;
}
