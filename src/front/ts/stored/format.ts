/**
 * A lowered program as bytecode stores it; docs/reference/bytecode.md has the layout. It must outlive any
 * runtime and any numbering in the compiler. So it holds constants as values and not as tagged
 * words, calls and cells by name and not by layout, and regular expressions as their text. The
 * numbers of the enums here are the only ones that it holds: they may grow, but never change.
 */
import { Type } from "../../../ir/types.ts";
import type { Runtime, RuntimeFunction } from "../image/runtime.ts";
import { managedSignature } from "../managed.ts";

export const SCRIPT_VERSION = 1;

export enum Step {
  /** A dynamic operation, by name. */
  Operation,
  /** A call of the runtime, by name. */
  RuntimeCall,
  /** A call of the body of a module. */
  OwnCall,
  Suspend,
  /** The value, or the status, of the last of the four above. */
  Value,
  Status,
  Equal,
  Jump,
  Branch,
  Return,
  Unreachable,
}

export enum Tag {
  /** An operand that an earlier step, or a parameter, defines. */
  Defined,
  /** An operand that has no value, since it lies on a way that is never taken. */
  Unset,
  Flag,
  Count,
  Function,
  Undefined,
  Null,
  False,
  True,
  Hole,
  Integer,
  Double,
  String,
  Cell,
  GlobalObject,
  /** A function that Node's modules call, by name. */
  Native,
}

export enum CellKind {
  /** A string that is no atom. */
  Text,
  Pattern,
  /** Any of `CELL_CLASSES`. */
  Plain,
}

/** The classes of the runtime that lowering makes cells of, with the fields that it gives them. */
export const CELL_CLASSES: ReadonlyMap<string, readonly string[]> = new Map([
  ["Box", ["value"]],
  ["ValueList", []],
  ["TableObject", []],
  ["JSSymbol", ["description", "isPrivate"]],
  ["ModuleExports", ["names", "read", "namespace"]],
  ["ImportTarget", ["name", "record", "exports", "failure", "isMissing"]],
]);

/** By the number that stands for each. */
export const STORED_TYPES: readonly Type[] = [Type.Void, Type.Ref, Type.I32, Type.I64];

/**
 * The runtime as a program to be stored must see it: any function may throw, so that each call has
 * a way to its handler whatever a later runtime does. The reader drops those that are not needed.
 */
export function asIfAllThrow(runtime: Runtime): Runtime {
  const throwing = (found: RuntimeFunction): RuntimeFunction => {
    const { parameters, results } = found.signature;
    const types = parameters.map(({ type }) => type);
    const signature = managedSignature(types, results[0]?.type ?? Type.Void, true);
    return { ...found, signature, throws: true };
  };
  return {
    findFunction(name) {
      const found = runtime.findFunction(name);
      return found === undefined || found.throws ? found : throwing(found);
    },
    findClass: (name) => runtime.findClass(name),
    findConstant: (name) => runtime.findConstant(name),
    findAtom: (text) => runtime.findAtom(text),
    findCell: (id) => runtime.findCell(id),
  };
}
