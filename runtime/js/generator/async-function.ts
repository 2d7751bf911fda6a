/** A call of an async function. It is itself the reaction to each value that it awaits. */
import type { ValueList } from "../../heap/cell.ts";
import type { Value } from "../../system.ts";
import { raise } from "../core/errors.ts";
import type { JSFunction } from "../core/function.ts";
import { type JSPromise, makePromise, Reaction, whenSettled } from "../promise/promise.ts";
import { checkStack } from "../start/stack.ts";
import { Pause, pauseOf, type Resume } from "./coroutine.ts";

class AsyncCall extends Reaction {
  constructor(
    private readonly resume: Resume,
    private readonly frame: ValueList,
    readonly promise: JSPromise,
  ) {
    super();
  }

  react(outcome: Value, isRejection: boolean): void {
    const resume = this.resume;
    let sent = outcome;
    for (let isThrow = isRejection; ; isThrow = true) {
      try {
        if (isThrow) raise(sent);
        const value = resume(this.frame, sent, isThrow);
        if (pauseOf(this.frame) === Pause.Await) whenSettled(value, this);
        else this.promise.resolve(value);
        return;
      } catch (exception) {
        sent = exception as Value;
      }
      // Unless the body threw, it was the `await`, when it asked a promise for its constructor.
      if (pauseOf(this.frame) === Pause.Finished) break;
    }
    this.promise.settle(sent, true);
  }
}

export function startAsyncFunction(
  _callee: JSFunction,
  resume: Resume,
  frame: ValueList,
): JSPromise {
  checkStack();
  const call = new AsyncCall(resume, frame, makePromise());
  call.react(undefined, false);
  return call.promise;
}
