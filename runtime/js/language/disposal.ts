/** What a scope with `using` declarations has to dispose of, last first, and the error so far. */
import { Cell } from "../../heap/cell.ts";
import { isNullish } from "../../heap/values.ts";
import { hole, type Value } from "../../system.ts";
import { call0 } from "../core/call.ts";
import { throwTypeError } from "../core/errors.ts";
import { JSObject } from "../core/object.ts";
import { getMethod } from "../core/properties.ts";
import { makeSuppressedError } from "../error/constructors.ts";

class Disposable extends Cell {
  constructor(
    readonly value: Value,
    readonly method: Value,
    /** An `await` follows it, and with `awaitsResult`, that is of what the method gives. */
    readonly isAsync: boolean,
    readonly awaitsResult: boolean,
    readonly earlier: Disposable | undefined,
  ) {
    super();
  }
}

export class Disposals extends Cell {
  latest: Disposable | undefined = undefined;
  failure: Value = hole;
}

export function makeDisposals(): Disposals {
  return new Disposals();
}

export function addDisposable(disposals: Disposals, value: Value, isAsync: boolean): void {
  let method: Value;
  let awaitsResult = false;
  if (!isNullish(value)) {
    if (!(value instanceof JSObject))
      throwTypeError("An object is expected with `using` declarations");
    if (isAsync) method = getMethod(value, Symbol.asyncDispose);
    awaitsResult = method !== undefined;
    if (!awaitsResult) method = getMethod(value, Symbol.dispose);
    if (method === undefined) throwTypeError("Symbol(Symbol.dispose) is not a function");
  }
  disposals.latest = new Disposable(value, method, isAsync, awaitsResult, disposals.latest);
}

export function noteDisposalFailure(disposals: Disposals, exception: Value): void {
  const earlier = disposals.failure;
  disposals.failure = earlier === hole ? exception : makeSuppressedError(exception, earlier);
}

/** Gives the next value to await, or the hole once all are disposed of. */
export function disposeUntilAwait(disposals: Disposals): Value {
  for (let next = disposals.latest; next !== undefined; next = disposals.latest) {
    disposals.latest = next.earlier;
    try {
      const result = next.method === undefined ? undefined : call0(next.method, next.value);
      if (next.isAsync) return next.awaitsResult ? result : undefined;
    } catch (exception) {
      noteDisposalFailure(disposals, exception as Value);
    }
  }
  return hole;
}

export function finishDisposal(disposals: Disposals): void {
  disposeUntilAwait(disposals);
  if (disposals.failure !== hole) throw disposals.failure;
}
