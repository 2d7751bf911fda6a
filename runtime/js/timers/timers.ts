/** `setTimeout` and its kin, as Node has them. */
import { MILLISECOND } from "../../heap/clock.ts";
import { isNumber } from "../../heap/values.ts";
import { type int, truncate, type Value } from "../../system.ts";
import { type JSMap, makeMap } from "../collections/map.ts";
import { toDouble, toNumber } from "../core/convert.ts";
import { defineObject, defineProperties, defineShape, type Rest } from "../core/declare.ts";
import { Attributes } from "../core/descriptor.ts";
import { throwIncompatibleReceiver } from "../core/errors.ts";
import { asList } from "../core/list.ts";
import { GlobalObject, ObjectPrototype } from "../core/prototypes.ts";
import { isString } from "../core/string.ts";
import { holdTimer, scheduleTimer, Timer, unscheduleTimer } from "./queue.ts";
import { requireCallback } from "./task.ts";

const LONGEST_DELAY = 2147483647.0;

const TimeoutPrototype = defineObject(ObjectPrototype);
export const TIMER_SHAPE = defineShape(Timer, TimeoutPrototype);

/** The timers that a program has turned into numbers. */
let timersById: JSMap | undefined;
let idCount: int = 0;

function startTimer(callback: Value, values: Rest, delay: int, repeats: boolean): Timer {
  const timer = new Timer(TIMER_SHAPE, requireCallback(callback), asList(values), delay, repeats);
  scheduleTimer(timer);
  return timer;
}

function delayOf(milliseconds: Value): int {
  const delay = toDouble(milliseconds);
  return (delay >= 1.0 && delay <= LONGEST_DELAY ? truncate(delay) : 1) * MILLISECOND;
}

function clearTimer(handle: Value): undefined {
  const known = timersById;
  const isId = isNumber(handle) || isString(handle);
  const timer = isId && known !== undefined ? known.lookUp(toNumber(handle)) : handle;
  if (!(timer instanceof Timer)) return undefined;
  timer.isCleared = true;
  unscheduleTimer(timer);
  if (known !== undefined) known.remove(timer.id);
  return undefined;
}

defineProperties(
  GlobalObject,
  {
    setTimeout(callback: Value, delay: Value, ...values: Rest): Timer {
      return startTimer(callback, values, delayOf(delay), false);
    },
    setInterval(callback: Value, delay: Value, ...values: Rest): Timer {
      return startTimer(callback, values, delayOf(delay), true);
    },
    setImmediate(callback: Value, ...values: Rest): Timer {
      return startTimer(callback, values, 0, false);
    },
    clearTimeout(handle: Value): undefined {
      return clearTimer(handle);
    },
    clearInterval(handle: Value): undefined {
      return clearTimer(handle);
    },
    clearImmediate(handle: Value): undefined {
      return clearTimer(handle);
    },
  },
  Attributes.Plain,
);

function thisTimer(receiver: Value, method: string): Timer {
  if (receiver instanceof Timer) return receiver;
  throwIncompatibleReceiver(`Timeout.prototype.${method}`, receiver);
}

defineProperties(TimeoutPrototype, {
  ref(): Value {
    holdTimer(thisTimer(this, "ref"), true);
    return this;
  },
  unref(): Value {
    holdTimer(thisTimer(this, "unref"), false);
    return this;
  },
  hasRef(): boolean {
    return thisTimer(this, "hasRef").isHeld;
  },
  refresh(): Value {
    const timer = thisTimer(this, "refresh");
    if (!timer.isCleared && timer.delay !== 0) scheduleTimer(timer);
    return timer;
  },
  close(): Value {
    clearTimer(thisTimer(this, "close"));
    return this;
  },
  [Symbol.toPrimitive](): int {
    const timer = thisTimer(this, "[Symbol.toPrimitive]");
    if (timer.id !== 0) return timer.id;
    timer.id = ++idCount;
    const known = timersById ?? makeMap();
    known.put(timer.id, timer);
    timersById = known;
    return timer.id;
  },
});
