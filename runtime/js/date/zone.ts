/** The clock and the local time zone, from the C library. */
import {
  type double,
  type int,
  type int32,
  load,
  magnitude,
  type Pointer,
  pointerSize,
  stackBytes,
  staticBytes,
  store,
  truncate,
  type uint8,
  type word,
} from "../../system.ts";
import { NOT_A_NUMBER } from "../core/convert.ts";
import { stringOfBytes } from "../core/string.ts";
import { floorQuotient, LATEST_TIME, ONE_DAY, ONE_SECOND } from "./calendar.ts";

declare function clock_gettime(clock: int32, time: Pointer): int32;
declare function localtime_r(seconds: Pointer, result: Pointer): Pointer;

const REAL_TIME_CLOCK = 0;
/** In `struct tm`, `tm_gmtoff` follows nine ints, and `tm_zone` follows it. */
const OFFSET_FIELD = 32 + pointerSize;

/** The `struct tm` of the second last asked about. */
const localParts = staticBytes(64);
let lastSecond: int = 1 << 62;

export function currentTime(): int {
  const time = stackBytes(16);
  clock_gettime(REAL_TIME_CLOCK, time);
  return load<int>(time, 0) * ONE_SECOND + floorQuotient(load<word>(time, 8), 1000000);
}

/** How far local time is ahead at a moment, in milliseconds. */
export function zoneOffsetAt(time: int): int {
  const second = floorQuotient(time, ONE_SECOND);
  if (second !== lastSecond) {
    const argument = stackBytes(8);
    store<int>(argument, 0, second);
    localtime_r(argument, localParts);
    lastSecond = second;
  }
  return load<word>(localParts, OFFSET_FIELD) * ONE_SECOND;
}

export function zoneAbbreviationAt(time: int): string {
  zoneOffsetAt(time);
  const name = load<Pointer>(localParts, OFFSET_FIELD + pointerSize);
  let length = 0;
  while (load<uint8>(name, length) !== 0) length++;
  return stringOfBytes(name, length);
}

/** A local time that occurs twice, or not at all, is read with the offset from before the change. */
export function universalTimeOf(localTime: double): double {
  if (!(magnitude(localTime) <= LATEST_TIME + ONE_DAY)) return NOT_A_NUMBER;
  const local = truncate(localTime);
  const before = zoneOffsetAt(local - ONE_DAY);
  const found = zoneOffsetAt(local - before);
  if (found === before || zoneOffsetAt(local - found) !== found) return local - before;
  return local - found;
}
