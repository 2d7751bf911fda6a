import type { Dynamic } from "../../../ir/dynamic.ts";
import type { Value } from "../../../ir/ids.ts";
import type { Type } from "../../../ir/types.ts";
import type { Sighting } from "../../../profile/measurements.ts";
import type { Flow } from "../infer/flow.ts";
import type { ValueType } from "../infer/value-type.ts";
import type { Emitter, Operand } from "./emitter.ts";

/** One dynamic operation, as it is being turned into machine-level code. */
export interface Site {
  readonly emitter: Emitter;
  readonly flow: Flow;
  /** The instruction, in the flow's function. */
  readonly inst: Value;
  readonly operation: Dynamic;
  readonly operands: readonly Operand[];
  /** The type of its value, and the representation that would suit that value's uses. */
  readonly result: ValueType;
  readonly representation: Type;
  /** Whether only the low 32 bits of its value, as a number, matter. */
  readonly isTruncated: boolean;
  /** Whether it may run often enough to deserve code beyond a call. */
  readonly isWarm: boolean;
  readonly isInLoop: boolean;
  /** For the VM, whose optimising tier leaves out whatever code has not run. */
  readonly isSpeculative: boolean;
  /** What a profile saw here, the commonest first; empty unless the function is hot. */
  readonly seen: readonly Sighting[];
  /** In a program that records a profile: the address at which to count what is seen here. */
  readonly recordAt: Value | undefined;
  /** In a short cut that a profile suggested: goes on only where a condition holds. */
  readonly require?: (condition: Value) => void;
  /** Any value of the flow's function that is defined by now. */
  operandOf(value: Value): Operand;
  /** The number of tail calls that led to this function, or `NO_VALUE` if it is not counted. */
  readonly tailCount: Value;
}

/** A value of the site's result type, in the site's representation. */
export function asResult({ emitter, result, representation }: Site, value: Value): Value {
  return emitter.as(representation, { type: result, value });
}
