/**
 * Promises and their reactions. A reaction is itself the job that runs it, and the runtime's own
 * are classes in place of callbacks, so that `await` makes no closures and no promise.
 */
import { Box } from "../../heap/cell.ts";
import { isCell } from "../../heap/values.ts";
import { hole, reinterpret, type uint8, type Value } from "../../system.ts";
import { call2 } from "../core/call.ts";
import { defineObject, defineShape, entryOf, methodOf } from "../core/declare.ts";
import {
  FunctionInfo,
  isCallable,
  type JSFunction,
  makeNativeClosure,
  type NativeClosure,
} from "../core/function.ts";
import { List } from "../core/list.ts";
import { isUnchanged, JSObject } from "../core/object.ts";
import { ObjectPrototype, TypeErrorPrototype } from "../core/prototypes.ts";
import { makeError } from "../error/error.ts";
import { emitOnProcess } from "../timers/hooks.ts";
import { PromiseConstructor } from "./constructor.ts";
import { asyncContext, hasAsyncContexts } from "./context.ts";
import { enqueueJob, enqueueLateJob, Job } from "./jobs.ts";

export enum PromiseState {
  Pending,
  Fulfilled,
  Rejected,
}

export abstract class Reaction extends Job {
  private outcome: Value = undefined;
  private isRejection: boolean = false;

  abstract react(outcome: Value, isRejection: boolean): void;

  /** @inline */
  trigger(outcome: Value, isRejection: boolean): void {
    this.outcome = outcome;
    this.isRejection = isRejection;
    enqueueJob(this);
  }

  run(): void {
    const outcome = this.outcome;
    this.outcome = undefined;
    this.react(outcome, this.isRejection);
  }
}

export class JSPromise extends JSObject {
  state: uint8 = PromiseState.Pending;
  isHandled: boolean = false;
  /** While it is pending: its latest reaction, from which the others follow, or undefined. */
  result: Value = undefined;

  subscribe(reaction: Reaction): void {
    this.isHandled = true;
    if (this.state !== PromiseState.Pending) {
      reaction.trigger(this.result, this.state === PromiseState.Rejected);
      return;
    }
    reaction.following = reinterpret<Job | undefined>(this.result);
    this.result = reaction;
  }

  settle(outcome: Value, isRejection: boolean): void {
    let earliest: Job | undefined;
    for (let job = reinterpret<Job | undefined>(this.result); job !== undefined; ) {
      const earlier = job.following;
      job.following = earliest;
      earliest = job;
      job = earlier;
    }
    this.state = isRejection ? PromiseState.Rejected : PromiseState.Fulfilled;
    this.result = outcome;
    while (earliest !== undefined) {
      const reaction = reinterpret<Reaction>(earliest);
      earliest = reaction.following;
      reaction.following = undefined;
      reaction.trigger(outcome, isRejection);
    }
    if (isRejection && !this.isHandled) watchRejection(this);
  }

  /** What its resolving function does. */
  resolve(resolution: Value): void {
    if (!(resolution instanceof JSObject)) {
      this.settle(resolution, false);
    } else if (resolution === this) {
      const message = "Chaining cycle detected for promise #<Promise>";
      this.settle(makeError(TypeErrorPrototype, message), true);
    } else {
      try {
        const then = resolution.get("then", resolution);
        if (isCallable(then)) enqueueJob(new ThenableJob(this, resolution, then));
        else this.settle(resolution, false);
      } catch (reason) {
        this.settle(reason as Value, true);
      }
    }
  }

  /** @inline */
  complete(outcome: Value, isRejection: boolean): void {
    if (isRejection) this.settle(outcome, true);
    else this.resolve(outcome);
  }
}

export const PromisePrototype = defineObject(ObjectPrototype);
const PROMISE_THEN = methodOf(PromisePrototype, "then");
export const PROMISE_SHAPE = defineShape(JSPromise, PromisePrototype);

/** @inline */
export function makePromise(): JSPromise {
  return new JSPromise(PROMISE_SHAPE);
}

/** Whether its `then`, its `constructor` and that one's species are all the built-in ones. @inline */
export function isPlainPromise(value: Value): value is JSPromise {
  if (!isCell(value) || value.layout !== PROMISE_SHAPE) return false;
  return isUnchanged(PromisePrototype) && isUnchanged(PromiseConstructor);
}

/** PromiseResolve, with the built-in constructor. */
export function toPromise(value: Value): JSPromise {
  if (isPlainPromise(value)) return value;
  const given: Value = value;
  if (given instanceof JSPromise && given.get("constructor", given) === PromiseConstructor) {
    return given;
  }
  const promise = makePromise();
  promise.resolve(given);
  return promise;
}

/** The first half of Await: the reaction runs when the value has settled. @inline */
export function whenSettled(value: Value, reaction: Reaction): void {
  if (hasAsyncContexts()) reaction.context = asyncContext();
  if (value instanceof JSObject) toPromise(value).subscribe(reaction);
  else reaction.trigger(value, false);
}

/** A pair of resolving functions share a box, which holds the hole once either has been called. */
export function makeResolver(state: Box, isRejection: boolean): JSFunction {
  const entry = isRejection ? entryOf(rejectOnce) : entryOf(resolveOnce);
  return makeNativeClosure(entry, CALLBACK_INFO, state);
}

/** Of the nameless functions of one argument that promises hand out. */
export const CALLBACK_INFO = new FunctionInfo("", 1);

function completeOnce(state: Box, outcome: Value, isRejection: boolean): undefined {
  const promise = state.value;
  state.value = hole;
  if (promise instanceof JSPromise) promise.complete(outcome, isRejection);
  return undefined;
}

function resolveOnce(callee: NativeClosure, resolution: Value): undefined {
  return completeOnce(reinterpret<Box>(callee.state), resolution, false);
}

function rejectOnce(callee: NativeClosure, reason: Value): undefined {
  return completeOnce(reinterpret<Box>(callee.state), reason, true);
}

/** Calls a function with a promise's resolving functions. An exception rejects the promise. */
export function callWithResolvers(promise: JSPromise, callee: Value, receiver: Value): void {
  const state = new Box(promise);
  try {
    call2(callee, receiver, makeResolver(state, false), makeResolver(state, true));
  } catch (reason) {
    completeOnce(state, reason as Value, true);
  }
}

class ThenableJob extends Job {
  constructor(
    private readonly promise: JSPromise,
    private readonly thenable: JSObject,
    private readonly method: JSFunction,
  ) {
    super();
  }

  run(): void {
    const thenable: Value = this.thenable;
    if (isPlainPromise(thenable) && this.method === PROMISE_THEN) {
      thenable.subscribe(new Forwarding(this.promise));
    } else callWithResolvers(this.promise, this.method, thenable);
  }
}

class Forwarding extends Reaction {
  constructor(private readonly target: JSPromise) {
    super();
  }

  react(outcome: Value, isRejection: boolean): void {
    this.target.complete(outcome, isRejection);
  }
}

// Rejections that have no handler yet

let watch: RejectionWatch | undefined;

function watchRejection(promise: JSPromise): void {
  let current = watch;
  if (current === undefined) {
    current = new RejectionWatch();
    watch = current;
    enqueueLateJob(current);
  }
  const rejected = current.rejected;
  while (rejected.length > 0 && rejected.at(rejected.length - 1).isHandled) rejected.pop();
  rejected.push(promise);
}

class RejectionWatch extends Job {
  readonly rejected: List<JSPromise> = new List<JSPromise>();

  run(): void {
    watch = undefined;
    for (let index = 0; index < this.rejected.length; index++) {
      const promise = this.rejected.at(index);
      if (!promise.isHandled && !emitOnProcess("unhandledRejection", promise.result, promise))
        throw promise.result;
    }
  }
}
