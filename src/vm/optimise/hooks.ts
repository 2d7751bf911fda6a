/** The calls by which generated code reaches the policy in tiers.ts. They take only small integers. */
import type { Builder } from "../../ir/builder.ts";
import type { Value } from "../../ir/ids.ts";
import { type Signature, scalarSignature } from "../../ir/signature.ts";
import { Type } from "../../ir/types.ts";
import type { CodeSpace } from "../program.ts";

export interface Hook {
  readonly slot: number;
  readonly signature: Signature;
}

export interface Hooks {
  /** (routine): its calls have run out. */
  readonly hotFunction: Hook;
  /** (routine, header): gives the slot of the version to go on in, or 0 to stay. */
  readonly hotLoop: Hook;
  /** (guard): gives the slot of the version to go on in. */
  readonly failedGuard: Hook;
  /** (routine): a call that lost its optimised code is about to return. */
  readonly returned: Hook;
  /** Where live values wait on their way between two versions. */
  readonly buffer: number;
}

/** The callback takes an `i32` for each parameter that it declares. */
export function makeHook(
  machine: CodeSpace,
  result: Type,
  callback: (...values: number[]) => unknown,
): Hook {
  const signature = scalarSignature(new Array<Type>(callback.length).fill(Type.I32), result);
  return { slot: machine.hostFunction(signature, callback), signature };
}

export function callHook(builder: Builder, hook: Hook, numbers: readonly number[]): Value {
  const values = numbers.map((number) => builder.fn.integer(Type.I32, number));
  return callHookWith(builder, hook, values);
}

export function callHookWith(builder: Builder, hook: Hook, values: readonly Value[]): Value {
  return builder.call(builder.fn.integer(Type.Ptr, hook.slot), hook.signature, values);
}
