/** GNU inline assembly, carried through the IR for the back end to bind and assemble. */
import type { Type } from "./types.ts";

export interface AssemblyOperand {
  /** As written, with its `=`, `+` and `&`. */
  readonly constraint: string;
  /** The name in brackets, or the empty string. */
  readonly name: string;
  /** The register of a `register ... asm("name")` variable, or the empty string. */
  readonly register: string;
  /** The type of the value; for a memory operand, of the object where it is a scalar. */
  readonly type: Type;
  /** The instruction's argument that gives its value, or its address if `inMemory`; or -1. */
  readonly argument: number;
  /** The `Result` that it yields, or -1. */
  readonly result: number;
  readonly inMemory: boolean;
}

export interface InlineAssembly {
  readonly template: string;
  /** A basic `asm` statement, in which `%` is not special. */
  readonly isBasic: boolean;
  /** The outputs and then the inputs, numbered as in the template. */
  readonly operands: readonly AssemblyOperand[];
  readonly clobbers: readonly string[];
  /**
   * The labels of an `asm goto`. It is not a terminator: one more `Result`, after the outputs, is
   * an `i32` that is 0 when it fell through and `i + 1` when it jumped to label `i`.
   */
  readonly labels: readonly string[];
}

/** Whether a constraint leaves no place for its operand but memory. */
export function allowsOnlyMemory(constraint: string): boolean {
  return /^[=+&%,]*[moV<>][=+&%,moV<>]*$/.test(constraint);
}

/** As for gcc, only one that says so reads or writes memory. */
export function touchesMemory({ isBasic, operands, clobbers }: InlineAssembly): boolean {
  return isBasic || clobbers.includes("memory") || operands.some(({ inMemory }) => inMemory);
}

/** Whether it is only instructions, with no label or directive that a second copy would repeat. */
export function isRepeatable({ template, labels }: InlineAssembly): boolean {
  return labels.length === 0 && !/:|(^|[\n;])\s*\./.test(template);
}
