/** What the making of every function of a module needs. */
import type { Module } from "../../ir/module.ts";
import type { InstructionTable } from "./instructions.ts";

export interface ModuleFacts {
  readonly module: Module;
  readonly instructions: InstructionTable;
  /** See `numberLabels`. */
  readonly labelNumbers: Int32Array;
}
