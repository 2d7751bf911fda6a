/** The `this` of the methods of strings. */
import { isNullish } from "../../heap/values.ts";
import { likely, reinterpret, type Value } from "../../system.ts";
import { toText } from "../core/convert.ts";
import { throwTypeError } from "../core/errors.ts";
import { isString } from "../core/string.ts";

/** RequireObjectCoercible. */
export function checkStringReceiver(receiver: Value, method: string): void {
  if (isNullish(receiver)) throwTypeError(`String.prototype.${method} called on null or undefined`);
}

/** @inline */
export function thisText(receiver: Value, method: string): string {
  return likely(isString(receiver))
    ? reinterpret<string>(receiver)
    : otherThisText(receiver, method);
}

/** @cold */
function otherThisText(receiver: Value, method: string): string {
  checkStringReceiver(receiver, method);
  return toText(receiver);
}
