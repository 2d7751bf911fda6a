/** The clocks of `performance`. */
import { Clock, MILLISECOND, readClock } from "../../heap/clock.ts";
import type { double, int } from "../../system.ts";
import { defineObject, defineProperties } from "../core/declare.ts";
import { Attributes } from "../core/descriptor.ts";
import { GlobalObject, ObjectPrototype } from "../core/prototypes.ts";
import { startTime } from "../start/main.ts";

const Performance = defineObject(ObjectPrototype);
let timeOrigin: int = 0;

/** In milliseconds. */
export function timeSinceStart(): double {
  return (readClock(Clock.Monotonic) - startTime) / MILLISECOND;
}

defineProperties(GlobalObject, { performance: Performance }, Attributes.Plain);
defineProperties(Performance, {
  now(): double {
    return timeSinceStart();
  },
  get timeOrigin(): double {
    if (timeOrigin === 0) {
      timeOrigin = readClock(Clock.Calendar) - (readClock(Clock.Monotonic) - startTime);
    }
    return timeOrigin / MILLISECOND;
  },
});
