/** A callback that waits for the event loop, with its arguments. */
import type { ValueList } from "../../heap/cell.ts";
import { isNullish } from "../../heap/values.ts";
import type { Value } from "../../system.ts";
import { typeOf } from "../core/convert.ts";
import { describeValue } from "../core/errors.ts";
import { isCallable } from "../core/function.ts";
import { JSObject } from "../core/object.ts";
import { TypeErrorPrototype } from "../core/prototypes.ts";
import type { Shape } from "../core/shape.ts";
import { isString } from "../core/string.ts";
import { makeError } from "../error/error.ts";
import { asyncContext } from "../promise/context.ts";

export class Task extends JSObject {
  readonly context: Value = asyncContext();

  constructor(
    shape: Shape,
    readonly callback: Value,
    readonly values: ValueList,
  ) {
    super(shape);
  }
}

export function requireCallback(callback: Value): Value {
  if (!isCallable(callback)) throwInvalidArgument("callback", "function", callback);
  return callback;
}

/** Throws as Node's own functions do. */
export function throwInvalidArgument(name: string, wanted: string, value: Value): never {
  const text = isString(value) ? `'${value}'` : describeValue(value);
  const isPlain = isNullish(value) || value instanceof JSObject;
  const received = isPlain ? text : `type ${typeOf(value)} (${text})`;
  const message = `The "${name}" argument must be of type ${wanted}. Received ${received}`;
  const error = makeError(TypeErrorPrototype, message);
  error.create("code", "ERR_INVALID_ARG_TYPE");
  throw error;
}
