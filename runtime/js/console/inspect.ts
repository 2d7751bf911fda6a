/** Values as Node's `util.inspect` shows them. */
import type { Value } from "../../system.ts";
import { toText } from "../core/convert.ts";
import { describeValue } from "../core/errors.ts";
import { JSError } from "../error/error.ts";

export function inspectValue(value: Value): string {
  return value instanceof JSError ? toText(value.get("stack", value)) : describeValue(value);
}
