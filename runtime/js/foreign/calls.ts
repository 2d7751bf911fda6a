/** What compiled code calls on its way into imported C and back; see src/front/ts/foreign. */
import { enterCallback, leaveCallback } from "../../heap/frames.ts";
import { reportFatalError } from "../../heap/messages.ts";
import { boxInteger, integerOf, isInteger, numberOf } from "../../heap/values.ts";
import {
  addressOf,
  cString,
  frameAddress,
  hasStackMaps,
  hole,
  type int,
  isWasm,
  likely,
  type Pointer,
  stackBytes,
  truncate,
  unlikely,
  type Value,
  type word,
} from "../../system.ts";
import { bigIntOfInt64, bigIntOfUint64, bigIntToInt64, JSBigInt } from "../bigint/bigint.ts";
import { prepareForC } from "../console/output.ts";
import { call2 } from "../core/call.ts";
import { defineFunction } from "../core/declare.ts";

declare function pthread_self(): word;

const LARGEST_EXACT = 0x1fffffffffffff;

export const nativeRunCallbacksWith = defineFunction("runCallbacksWith", runCallbacksWith);

/** Runs a callback, given its number and the address of its values. */
let dispatch: Value;
/** What the last callback to fail threw, or the hole. */
let failure: Value = hole;
let ownThread: int = 0;

function runCallbacksWith(dispatcher: Value): void {
  dispatch = dispatcher;
  if (!isWasm) ownThread = pthread_self();
}

/** Throws what a callback threw, if one did. @inline */
export function finishCallOfC(): void {
  if (unlikely(failure !== hole)) throwFailure();
}

/** @cold */
function throwFailure(): never {
  const exception = failure;
  failure = hole;
  throw exception;
}

/** The bits of a whole number or a BigInt. @inline */
export function cBitsOf(value: Value): int {
  return likely(isInteger(value)) ? integerOf(value) : cBitsOfAny(value);
}

/** @noinline */
function cBitsOfAny(value: Value): int {
  return value instanceof JSBigInt ? bigIntToInt64(value) : truncate(numberOf(value));
}

/** A number, unless `isBig` or no number is exact. @inline */
export function valueOfCBits(bits: int, isSigned: boolean, isBig: boolean): Value {
  const isExact = bits <= LARGEST_EXACT && bits >= (isSigned ? -LARGEST_EXACT : 0);
  if (!isBig && likely(isExact)) return boxInteger(bits);
  return isSigned ? bigIntOfInt64(bits) : bigIntOfUint64(bits);
}

/** The outermost frame of a callback that the collector sees. No exception leaves it. @noinline */
export function enterFromC(number: int, values: Pointer): void {
  if (!isWasm && pthread_self() !== ownThread)
    reportFatalError(cString("C called a script's function from another thread"));
  const crossing = stackBytes(24);
  if (hasStackMaps) enterCallback(crossing, frameAddress());
  try {
    // After an exception, C runs on to its end without the script.
    if (failure === hole) call2(dispatch, undefined, number, addressOf(values));
  } catch (exception) {
    failure = exception as Value;
  }
  if (hasStackMaps) leaveCallback(crossing);
  prepareForC();
}
