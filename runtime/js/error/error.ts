/** Error objects. As in Node, `stack` gets its text when it is first looked at. */
import { Cell, type Uint32List } from "../../heap/cell.ts";
import { isNumber, numberOf } from "../../heap/values.ts";
import { type int, min, truncate, type Value } from "../../system.ts";
import { arrayOfList } from "../core/array.ts";
import { call2 } from "../core/call.ts";
import { toText } from "../core/convert.ts";
import { defineShape } from "../core/declare.ts";
import { Attributes } from "../core/descriptor.ts";
import { isCallable } from "../core/function.ts";
import type { Key } from "../core/key.ts";
import { JSObject } from "../core/object.ts";
import { NOT_FOUND } from "../core/property-table.ts";
import { ErrorPrototype } from "../core/prototypes.ts";
import { rootShape } from "../core/shape.ts";
import { ErrorConstructor } from "./constructors.ts";
import { captureSites, readSites } from "./trace.ts";

const LONGEST_TRACE = 1000000.0;

/** While `Error.prepareStackTrace` runs, any other trace gets the usual text. */
let isPreparing: boolean = false;

/** What is needed to write a stack trace later. */
export class Trace extends Cell {
  constructor(
    private readonly sites: Uint32List,
    private readonly limit: int,
    private readonly skipped: string,
  ) {
    super();
  }

  /** The value of `stack`. */
  formatFor(error: JSObject): Value {
    const frames = readSites(this.sites, this.limit, this.skipped);
    const prepare = ErrorConstructor.get("prepareStackTrace", ErrorConstructor);
    if (isCallable(prepare) && !isPreparing) {
      isPreparing = true;
      try {
        return call2(prepare, ErrorConstructor, error, arrayOfList(frames.finish()));
      } finally {
        isPreparing = false;
      }
    }
    let text = describeError(error);
    for (let index = 0; index < frames.length; index++)
      text += `\n    at ${frames.at(index).describe()}`;
    return text;
  }
}

export class JSError extends JSObject {
  /** Until `stack` has its text. */
  trace: Trace | undefined = undefined;

  override isOrdinary(key: Key): boolean {
    if (key !== "stack") return true;
    const trace = this.trace;
    if (trace !== undefined) {
      this.trace = undefined;
      const stack = trace.formatFor(this);
      const slot = this.findSlot("stack");
      if (slot !== NOT_FOUND) this.setSlot(slot, stack);
    }
    return false;
  }
}

const ERROR_SHAPE = defineShape(JSError, ErrorPrototype, [], 4);

/** Undefined if `Error.stackTraceLimit` is no number. It leaves out the frames up to `skipped`. */
export function captureTrace(skipped: string): Trace | undefined {
  const slot = ErrorConstructor.findSlot("stackTraceLimit");
  const setting = slot === NOT_FOUND ? undefined : ErrorConstructor.slotAt(slot);
  if (!isNumber(setting)) return undefined;
  const limit = numberOf(setting) > 0.0 ? truncate(min(numberOf(setting), LONGEST_TRACE)) : 0;
  return new Trace(captureSites(limit), limit, skipped);
}

/** An error that has only its `stack`. */
export function makeBareError(prototype: JSObject, skipped: string): JSError {
  const error = new JSError(rootShape(ERROR_SHAPE, prototype, ERROR_SHAPE.inlineCount));
  error.addProperty("stack", undefined, Attributes.Hidden);
  error.trace = captureTrace(skipped);
  return error;
}

export function makeError(prototype: JSObject, message: string): JSObject {
  const error = makeBareError(prototype, "");
  error.addProperty("message", message, Attributes.Hidden);
  return error;
}

/** What `Error.prototype.toString` gives. */
export function describeError(error: JSObject): string {
  const name = textOf(error.get("name", error), "Error");
  const message = textOf(error.get("message", error), "");
  if (name.length === 0) return message;
  return message.length === 0 ? name : `${name}: ${message}`;
}

function textOf(value: Value, ifUndefined: string): string {
  return value === undefined ? ifUndefined : toText(value);
}
