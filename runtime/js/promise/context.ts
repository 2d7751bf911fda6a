/**
 * What `AsyncLocalStorage` holds at present. A job, timer or tick takes it along when it is made,
 * and enters it before it runs. A program that makes no such storage has none of this.
 */
import { isLinked, type Value } from "../../system.ts";

let current: Value;
let isStarted: boolean = false;

/** @noinline */
export function startAsyncContexts(): void {
  isStarted = true;
}

/** @inline */
export function hasAsyncContexts(): boolean {
  return isLinked(startAsyncContexts) && isStarted;
}

/** @inline */
export function asyncContext(): Value {
  if (!hasAsyncContexts()) return undefined;
  return current;
}

/** @inline */
export function enterAsyncContext(context: Value): void {
  if (hasAsyncContexts()) current = context;
}
