/**
 * `Error.captureStackTrace`. On an object that is no error, `stack` starts as an accessor, so that
 * its first line can still show a name and a message that are set afterwards.
 */
import { Cell } from "../../heap/cell.ts";
import { reinterpret, type Value } from "../../system.ts";
import { entryOf } from "../core/declare.ts";
import { Attributes, accessorDescriptor, dataDescriptor } from "../core/descriptor.ts";
import { throwTypeError } from "../core/errors.ts";
import {
  FunctionInfo,
  JSFunction,
  makeNativeClosure,
  type NativeClosure,
} from "../core/function.ts";
import { JSObject } from "../core/object.ts";
import { defineProperty } from "../core/properties.ts";
import { captureTrace, JSError, type Trace } from "./error.ts";

class PendingStack extends Cell {
  constructor(
    readonly holder: JSObject,
    readonly trace: Trace,
  ) {
    super();
  }
}

const GETTER = new FunctionInfo("", 0);
const SETTER = new FunctionInfo("", 1);

export function captureStackTrace(target: Value, skipped: Value): undefined {
  if (!(target instanceof JSObject)) throwTypeError("invalid_argument");
  const trace = captureTrace(skipped instanceof JSFunction ? skipped.info.name : "");
  if (target instanceof JSError) target.trace = undefined;
  if (target instanceof JSError || trace === undefined) {
    defineProperty(target, "stack", dataDescriptor(undefined, Attributes.Hidden));
    if (target instanceof JSError) target.trace = trace;
    return undefined;
  }
  const pending = new PendingStack(target, trace);
  const getter = makeNativeClosure(entryOf(getPendingStack), GETTER, pending);
  const setter = makeNativeClosure(entryOf(setPendingStack), SETTER, pending);
  defineProperty(target, "stack", accessorDescriptor(getter, setter, Attributes.Hidden));
  return undefined;
}

function getPendingStack(callee: NativeClosure): Value {
  const pending = reinterpret<PendingStack>(callee.state);
  const stack = pending.trace.formatFor(pending.holder);
  pending.holder.defineOwn("stack", dataDescriptor(stack, Attributes.Hidden));
  return stack;
}

function setPendingStack(this: Value, value: Value): undefined {
  if (this instanceof JSObject) this.defineOwn("stack", dataDescriptor(value, Attributes.Hidden));
  return undefined;
}
