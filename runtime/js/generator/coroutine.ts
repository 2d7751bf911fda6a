/**
 * What the compiler makes of a generator or an async function: a frame, which holds its state and
 * its live values, and a function that runs it to its next pause.
 */
import type { ValueList } from "../../heap/cell.ts";
import { integerOf } from "../../heap/values.ts";
import { type Compiled, hole, type int, type Value } from "../../system.ts";
import { raise } from "../core/errors.ts";

/** If it is to throw, or if `sent` is the hole and it is to return, the value is the exception. */
export type Resume = Compiled<(frame: ValueList, sent: Value, isThrow: boolean) => Value>;

/** Numbered as in src/front/ts/lower/suspension.ts. */
export enum Pause {
  Finished,
  Await,
  Yield,
  Delegate,
}

export enum Resumption {
  Next,
  Throw,
  Return,
}

export const NO_THROW_METHOD = "The iterator does not provide a 'throw' method";

/** Why it stopped. One that threw has finished. @inline */
export function pauseOf(frame: ValueList): int {
  return integerOf(frame[0]) & 3;
}

/** @inline */
export function resumeWith(resume: Resume, frame: ValueList, how: Resumption, value: Value): Value {
  if (how !== Resumption.Next) raise(value);
  return resume(frame, how === Resumption.Return ? hole : value, how === Resumption.Throw);
}
