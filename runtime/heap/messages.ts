/** What the collector writes to standard error. It can use no strings, since they are cells. */

import { flushOutput } from "../js/console/output.ts";
import { strlen, write } from "../js/core/libc.ts";
import {
  advance,
  cString,
  type int,
  type int32,
  type Pointer,
  quotient,
  stackBytes,
  store,
  type uint8,
} from "../system.ts";

declare function _exit(status: int32): never;

const STANDARD_ERROR = 2;
/** What a shell reports for Node when its heap is exhausted. */
const FATAL_STATUS = 134;
const MOST_DIGITS = 24;

/** @noinline */
export function reportText(text: Pointer): void {
  write(STANDARD_ERROR, text, strlen(text));
}

/** Writes a number that is not negative, and then a text. */
export function reportNumber(value: int, text: Pointer): void {
  const digits = stackBytes(MOST_DIGITS);
  let start = MOST_DIGITS;
  for (let rest = value; rest > 0 || start === MOST_DIGITS; rest = quotient(rest, 10)) {
    store<uint8>(digits, --start, 0x30 + (rest % 10));
  }
  write(STANDARD_ERROR, advance(digits, start), MOST_DIGITS - start);
  reportText(text);
}

/** @cold */
export function reportExhaustion(): never {
  reportFatalError(cString("JavaScript heap out of memory\n"));
}

/** @cold @neverDrops */
export function reportFatalError(text: Pointer): never {
  flushOutput();
  reportText(cString("FATAL ERROR: "));
  reportText(text);
  _exit(FATAL_STATUS);
}
