/** `Promise.all`, `allSettled`, `any` and `race`: one loop, and a class for what each collects. */
import { Cell, type ValueList } from "../../heap/cell.ts";
import { hole, type int, reinterpret, type Value } from "../../system.ts";
import { arrayOfList } from "../core/array.ts";
import { call1 } from "../core/call.ts";
import { defineProperties, entryOf } from "../core/declare.ts";
import { throwTypeError } from "../core/errors.ts";
import { isCallable, makeNativeClosure, type NativeClosure } from "../core/function.ts";
import { getIterator, type IteratorRecord } from "../core/iteration.ts";
import { List } from "../core/list.ts";
import { makeObject } from "../core/make.ts";
import { getProperty } from "../core/properties.ts";
import { makeAggregateError } from "../error/constructors.ts";
import { type Capability, makeCapability } from "./capability.ts";
import { invokeThen, PromiseConstructor } from "./constructor.ts";
import { CALLBACK_INFO, isPlainPromise, Reaction } from "./promise.ts";

/** As it is, a race: the first outcome of either kind decides. */
class Combination extends Cell {
  /** The hole for an outcome that has not come. */
  private readonly outcomes: List = new List();
  /** One more than are awaited, until the iterable has ended. */
  private remaining: int = 1;

  constructor(readonly capability: Capability) {
    super();
  }

  /** Whether outcomes of this kind are collected, rather than passed on at once. */
  collects(_isRejection: boolean): boolean {
    return false;
  }

  entryFor(outcome: Value, _isRejection: boolean): Value {
    return outcome;
  }

  finish(_outcomes: ValueList): Value {
    return undefined;
  }

  /** As `finish`, if all have come by the time that the iterable ends. */
  finishAtOnce(outcomes: ValueList): void {
    this.finish(outcomes);
  }

  expectAnother(): int {
    this.remaining++;
    this.outcomes.push(hole);
    return this.outcomes.length - 1;
  }

  collect(index: int, outcome: Value, isRejection: boolean): Value {
    if (this.outcomes.at(index) !== hole) return undefined;
    this.outcomes.items[index] = this.entryFor(outcome, isRejection);
    return --this.remaining === 0 ? this.finish(this.outcomes.finish()) : undefined;
  }

  noteEnd(): void {
    if (--this.remaining === 0) this.finishAtOnce(this.outcomes.finish());
  }
}

class All extends Combination {
  override collects(isRejection: boolean): boolean {
    return !isRejection;
  }

  override finish(outcomes: ValueList): Value {
    return call1(this.capability.resolve, undefined, arrayOfList(outcomes));
  }
}

class AllSettled extends All {
  override collects(_isRejection: boolean): boolean {
    return true;
  }

  override entryFor(outcome: Value, isRejection: boolean): Value {
    const entry = makeObject();
    entry.create("status", isRejection ? "rejected" : "fulfilled");
    entry.create(isRejection ? "reason" : "value", outcome);
    return entry;
  }
}

const ALL_REJECTED = "All promises were rejected";

class Any extends Combination {
  override collects(isRejection: boolean): boolean {
    return isRejection;
  }

  override finish(reasons: ValueList): Value {
    return call1(this.capability.reject, undefined, makeAggregateError(reasons, ALL_REJECTED));
  }

  override finishAtOnce(reasons: ValueList): void {
    throw makeAggregateError(reasons, ALL_REJECTED);
  }
}

/** One promise's part: a reaction to a built-in promise, or else the state of its handlers. */
class Part extends Reaction {
  constructor(
    readonly whole: Combination,
    readonly index: int,
  ) {
    super();
  }

  react(outcome: Value, isRejection: boolean): void {
    if (this.whole.collects(isRejection)) this.whole.collect(this.index, outcome, isRejection);
    else this.whole.capability.complete(outcome, isRejection);
  }

  handler(isRejection: boolean): Value {
    const capability = this.whole.capability;
    if (!this.whole.collects(isRejection))
      return isRejection ? capability.reject : capability.resolve;
    const entry = isRejection ? entryOf(collectReason) : entryOf(collectValue);
    return makeNativeClosure(entry, CALLBACK_INFO, this);
  }
}

function collectValue(callee: NativeClosure, value: Value): Value {
  const part = reinterpret<Part>(callee.state);
  return part.whole.collect(part.index, value, false);
}

function collectReason(callee: NativeClosure, reason: Value): Value {
  const part = reinterpret<Part>(callee.state);
  return part.whole.collect(part.index, reason, true);
}

function combine(maker: Value, iterable: Value, whole: Combination): Value {
  let record: IteratorRecord | undefined;
  try {
    const resolve = getProperty(maker, "resolve");
    if (!isCallable(resolve)) throwTypeError("Promise resolve or reject function is not callable");
    const items = getIterator(iterable);
    record = items;
    for (let item = items.step(); item !== hole; item = items.step()) {
      const promise = call1(resolve, maker, item);
      const part = new Part(whole, whole.expectAnother());
      if (maker === PromiseConstructor && isPlainPromise(promise)) promise.subscribe(part);
      else invokeThen(promise, part.handler(false), part.handler(true));
    }
    whole.noteEnd();
  } catch (reason) {
    if (record !== undefined) record.abort();
    whole.capability.complete(reason as Value, true);
  }
  return whole.capability.promise;
}

defineProperties(PromiseConstructor, {
  all(iterable: Value): Value {
    return combine(this, iterable, new All(makeCapability(this)));
  },

  allSettled(iterable: Value): Value {
    return combine(this, iterable, new AllSettled(makeCapability(this)));
  },

  any(iterable: Value): Value {
    return combine(this, iterable, new Any(makeCapability(this)));
  },

  race(iterable: Value): Value {
    return combine(this, iterable, new Combination(makeCapability(this)));
  },
});
