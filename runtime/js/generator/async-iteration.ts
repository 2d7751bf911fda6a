/**
 * The iterators of `for await` and of `yield*` in an async generator. No program can reach the
 * wrapper that ECMA-262 puts round a synchronous one, so here it is only a flag.
 */
import { Cell } from "../../heap/cell.ts";
import { isNullish } from "../../heap/values.ts";
import { hole, type Value } from "../../system.ts";
import { call0, call1 } from "../core/call.ts";
import { toBoolean } from "../core/convert.ts";
import { defineProperties } from "../core/declare.ts";
import { throwTypeError } from "../core/errors.ts";
import {
  type IteratorRecord,
  iteratorFromMethod,
  makeIteratorResult,
  requireIteratorResult,
} from "../core/iteration.ts";
import type { JSObject } from "../core/object.ts";
import { getMethod } from "../core/properties.ts";
import { AsyncIteratorPrototype } from "../core/prototypes.ts";
import { type JSPromise, makePromise, Reaction, whenSettled } from "../promise/promise.ts";
import { NO_THROW_METHOD, Resumption } from "./coroutine.ts";

export class AsyncRecord extends Cell {
  constructor(
    private readonly record: IteratorRecord,
    private readonly isSynchronous: boolean,
  ) {
    super();
  }

  /** Calls a method, with no argument for the hole. Gives the hole if there is no such method. */
  invoke(how: Resumption, value: Value): Value {
    if (!this.isSynchronous) return this.callMethod(how, value);
    const promise = makePromise();
    try {
      const called = this.callMethod(how, value);
      if (called !== hole) this.unwrap(requireIteratorResult(called), how, promise);
      else if (how === Resumption.Return) {
        promise.resolve(makeIteratorResult(value === hole ? undefined : value, true));
      } else {
        this.record.close();
        throwTypeError(NO_THROW_METHOD);
      }
    } catch (exception) {
      promise.settle(exception as Value, true);
    }
    return promise;
  }

  /** A value that is rejected ends the loop over it, so the iterator is closed. */
  private unwrap(result: JSObject, how: Resumption, promise: JSPromise): void {
    const isDone = toBoolean(result.get("done", result));
    const value = result.get("value", result);
    const toClose = isDone || how === Resumption.Return ? undefined : this.record;
    const unwrapping = new Unwrapping(promise, isDone, toClose);
    try {
      whenSettled(value, unwrapping);
    } catch (exception) {
      unwrapping.react(exception as Value, true);
    }
  }

  private callMethod(how: Resumption, value: Value): Value {
    const iterator = this.record.iterator;
    let method = this.record.next;
    if (how !== Resumption.Next) {
      method = getMethod(iterator, how === Resumption.Throw ? "throw" : "return");
      if (method === undefined) return hole;
    }
    return value === hole ? call0(method, iterator) : call1(method, iterator, value);
  }
}

class Unwrapping extends Reaction {
  constructor(
    private readonly promise: JSPromise,
    private readonly isDone: boolean,
    private readonly toClose: IteratorRecord | undefined,
  ) {
    super();
  }

  react(outcome: Value, isRejection: boolean): void {
    const record = this.toClose;
    if (isRejection && record !== undefined) record.abort();
    this.promise.complete(
      isRejection ? outcome : makeIteratorResult(outcome, this.isDone),
      isRejection,
    );
  }
}

export function getAsyncIterator(iterable: Value, name: string): AsyncRecord {
  if (!isNullish(iterable)) {
    const method = getMethod(iterable, Symbol.asyncIterator);
    if (method !== undefined) return new AsyncRecord(iteratorFromMethod(iterable, method), false);
    const plain = getMethod(iterable, Symbol.iterator);
    if (plain !== undefined) return new AsyncRecord(iteratorFromMethod(iterable, plain), true);
  }
  throwTypeError(`${name} is not async iterable`);
}

export function callIteratorNext(record: AsyncRecord): Value {
  return record.invoke(Resumption.Next, hole);
}

export function callIteratorReturn(record: AsyncRecord): Value {
  return record.invoke(Resumption.Return, hole);
}

/** The hole if the iterator is done. */
export function valueOfIteratorResult(given: Value): Value {
  const result = requireIteratorResult(given);
  return toBoolean(result.get("done", result)) ? hole : result.get("value", result);
}

defineProperties(AsyncIteratorPrototype, {
  [Symbol.asyncIterator](): Value {
    return this;
  },
});
