/**
 * What a program's build knows of the compiled runtime. A program's module starts with all of the
 * runtime's globals, under the same numbers, so that their IR and machine code fit it as they are.
 */
import type { Signature } from "../../../ir/signature.ts";
import type { Constant, StaticCell } from "./cells.ts";
import type { RuntimeClass } from "./storage.ts";

/**
 * In its signature an `int` is an `i64`, a `double` an `f64`, a `boolean` an `i32`, and any tagged
 * word a `ref`. Every parameter must be passed, whether it has a default or not.
 */
export interface RuntimeFunction {
  /** The number of its global, which has its attributes. */
  readonly id: number;
  readonly signature: Signature;
  /** Whether its last result is a status. */
  readonly throws: boolean;
  /** It throws, and its result type is `never`. */
  readonly alwaysThrows: boolean;
}

/** A word that holds the target's address if the trigger can be reached, and else zero. All are globals. */
export interface Link {
  readonly word: number;
  readonly trigger: number;
  readonly target: number;
}

/** Exported names, which are unique. A method is `Class.method`, and an enum's member `Enum.Member`. */
export interface Runtime {
  findFunction(name: string): RuntimeFunction | undefined;
  findClass(name: string): RuntimeClass | undefined;
  /**
   * A top-level `const`, or `Symbol.iterator` and its kin. A `let` gives its data.
   */
  findConstant(name: string): { readonly value: Constant } | undefined;
  findAtom(text: string): number | undefined;
  /** The static cell that a global of the runtime is, if it is one. */
  findCell(id: number): StaticCell | undefined;
}
