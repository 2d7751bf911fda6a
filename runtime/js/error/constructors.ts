/** `Error` and its kin, ECMA-262 §20.5, with V8's additions and the error that `using` throws. */
import type { ValueList } from "../../heap/cell.ts";
import type { Value } from "../../system.ts";
import { arrayOfList } from "../core/array.ts";
import { toText } from "../core/convert.ts";
import { defineConstructor, defineObject, defineProperties } from "../core/declare.ts";
import { Attributes } from "../core/descriptor.ts";
import { throwIncompatibleReceiver } from "../core/errors.ts";
import { JSFunction } from "../core/function.ts";
import { listOfIterable } from "../core/iteration.ts";
import { JSObject } from "../core/object.ts";
import {
  ErrorPrototype,
  EvalErrorPrototype,
  GlobalObject,
  RangeErrorPrototype,
  ReferenceErrorPrototype,
  SyntaxErrorPrototype,
  TypeErrorPrototype,
  URIErrorPrototype,
} from "../core/prototypes.ts";
import { captureStackTrace } from "./capture.ts";
import { describeError, type JSError, makeBareError } from "./error.ts";

const AggregateErrorPrototype = defineObject(ErrorPrototype);
const SuppressedErrorPrototype = defineObject(ErrorPrototype);

export const ErrorConstructor = defineConstructor("Error", ErrorPrototype, constructPlainError);
const TypeErrorConstructor = defineConstructor(
  "TypeError",
  TypeErrorPrototype,
  constructTypeError,
  ErrorConstructor,
);
const RangeErrorConstructor = defineConstructor(
  "RangeError",
  RangeErrorPrototype,
  constructRangeError,
  ErrorConstructor,
);
const ReferenceErrorConstructor = defineConstructor(
  "ReferenceError",
  ReferenceErrorPrototype,
  constructReferenceError,
  ErrorConstructor,
);
const SyntaxErrorConstructor = defineConstructor(
  "SyntaxError",
  SyntaxErrorPrototype,
  constructSyntaxError,
  ErrorConstructor,
);
const EvalErrorConstructor = defineConstructor(
  "EvalError",
  EvalErrorPrototype,
  constructEvalError,
  ErrorConstructor,
);
const URIErrorConstructor = defineConstructor(
  "URIError",
  URIErrorPrototype,
  constructURIError,
  ErrorConstructor,
);
const AggregateErrorConstructor = defineConstructor(
  "AggregateError",
  AggregateErrorPrototype,
  constructAggregateError,
  ErrorConstructor,
);
const SuppressedErrorConstructor = defineConstructor(
  "SuppressedError",
  SuppressedErrorPrototype,
  constructSuppressedError,
  ErrorConstructor,
);

defineProperties(GlobalObject, {
  Error: ErrorConstructor,
  TypeError: TypeErrorConstructor,
  RangeError: RangeErrorConstructor,
  ReferenceError: ReferenceErrorConstructor,
  SyntaxError: SyntaxErrorConstructor,
  EvalError: EvalErrorConstructor,
  URIError: URIErrorConstructor,
  AggregateError: AggregateErrorConstructor,
  SuppressedError: SuppressedErrorConstructor,
});

defineProperties(ErrorConstructor, { captureStackTrace });
defineProperties(ErrorConstructor, { stackTraceLimit: 10 }, Attributes.Plain);

defineProperties(ErrorPrototype, {
  name: "Error",
  message: "",
  toString(): string {
    if (!(this instanceof JSObject)) throwIncompatibleReceiver("Error.prototype.toString", this);
    return describeError(this);
  },
});
defineProperties(TypeErrorPrototype, { name: "TypeError", message: "" });
defineProperties(RangeErrorPrototype, { name: "RangeError", message: "" });
defineProperties(ReferenceErrorPrototype, { name: "ReferenceError", message: "" });
defineProperties(SyntaxErrorPrototype, { name: "SyntaxError", message: "" });
defineProperties(EvalErrorPrototype, { name: "EvalError", message: "" });
defineProperties(URIErrorPrototype, { name: "URIError", message: "" });
defineProperties(AggregateErrorPrototype, { name: "AggregateError", message: "" });
defineProperties(SuppressedErrorPrototype, { name: "SuppressedError", message: "" });

function constructError(
  usual: JSObject,
  newTarget: Value,
  message: Value,
  options: Value,
): JSError {
  const given = newTarget instanceof JSObject ? newTarget.get("prototype", newTarget) : usual;
  const prototype = given instanceof JSObject ? given : usual;
  // A subclass's constructors are left out of the trace.
  const skipped = prototype !== usual && newTarget instanceof JSFunction ? newTarget.info.name : "";
  const error = makeBareError(prototype, skipped);
  if (message !== undefined) error.addProperty("message", toText(message), Attributes.Hidden);
  if (options instanceof JSObject && options.has("cause")) {
    error.addProperty("cause", options.get("cause", options), Attributes.Hidden);
  }
  return error;
}

function constructPlainError(newTarget: Value, message: Value, options?: Value): JSError {
  return constructError(ErrorPrototype, newTarget, message, options);
}

function constructTypeError(newTarget: Value, message: Value, options?: Value): JSError {
  return constructError(TypeErrorPrototype, newTarget, message, options);
}

function constructRangeError(newTarget: Value, message: Value, options?: Value): JSError {
  return constructError(RangeErrorPrototype, newTarget, message, options);
}

function constructReferenceError(newTarget: Value, message: Value, options?: Value): JSError {
  return constructError(ReferenceErrorPrototype, newTarget, message, options);
}

function constructSyntaxError(newTarget: Value, message: Value, options?: Value): JSError {
  return constructError(SyntaxErrorPrototype, newTarget, message, options);
}

function constructEvalError(newTarget: Value, message: Value, options?: Value): JSError {
  return constructError(EvalErrorPrototype, newTarget, message, options);
}

function constructURIError(newTarget: Value, message: Value, options?: Value): JSError {
  return constructError(URIErrorPrototype, newTarget, message, options);
}

function constructAggregateError(
  newTarget: Value,
  errors: Value,
  message: Value,
  options?: Value,
): JSError {
  const error = constructError(AggregateErrorPrototype, newTarget, message, options);
  error.addProperty("errors", arrayOfList(listOfIterable(errors)), Attributes.Hidden);
  return error;
}

/** The error takes the list over. */
export function makeAggregateError(errors: ValueList, message: string): JSObject {
  const error = constructError(AggregateErrorPrototype, undefined, message, undefined);
  error.addProperty("errors", arrayOfList(errors), Attributes.Hidden);
  return error;
}

function constructSuppressedError(
  newTarget: Value,
  latest: Value,
  suppressed: Value,
  message: Value,
): JSError {
  const error = constructError(SuppressedErrorPrototype, newTarget, message, undefined);
  error.addProperty("error", latest, Attributes.Hidden);
  error.addProperty("suppressed", suppressed, Attributes.Hidden);
  return error;
}

export function makeSuppressedError(latest: Value, suppressed: Value): JSObject {
  return constructSuppressedError(
    undefined,
    latest,
    suppressed,
    "An error was suppressed during disposal.",
  );
}
