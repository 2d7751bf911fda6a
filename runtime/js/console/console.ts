/** `console`. */

import { ValueList } from "../../heap/cell.ts";
import { Clock, readClock } from "../../heap/clock.ts";
import { copyValues } from "../../heap/manager.ts";
import { boxInteger, integerOf } from "../../heap/values.ts";
import { type int, quotient, type Value } from "../../system.ts";
import { toBoolean, toText } from "../core/convert.ts";
import { defineObject, defineProperties, type Rest } from "../core/declare.ts";
import { Attributes } from "../core/descriptor.ts";
import { throwTypeError } from "../core/errors.ts";
import { isCallable } from "../core/function.ts";
import { asList, NO_VALUES } from "../core/list.ts";
import { makeObject, makeObjectWith } from "../core/make.ts";
import { JSObject } from "../core/object.ts";
import { isArray } from "../core/properties.ts";
import { GlobalObject, ObjectPrototype } from "../core/prototypes.ts";
import { isString } from "../core/string.ts";
import { captureStackTrace } from "../error/capture.ts";
import { zeroPadded } from "../string/repeat.ts";
import { formatValues } from "./format.ts";
import { inspectAt } from "./inspect.ts";
import { Inspector } from "./inspector.ts";
import {
  indentConsole,
  isTerminal,
  printErrorLine,
  printLine,
  printLineTo,
  printTextTo,
  Stream,
} from "./output.ts";
import { isColoured } from "./style.ts";
import { drawTable } from "./table.ts";

const ConsoleObject = defineObject(ObjectPrototype);
const GROUP_INDENTATION = 2;

/** Both are keyed by label. */
let counts: JSObject | undefined;
let startTimes: JSObject | undefined;

function printValues(stream: Stream, values: ValueList): void {
  printLineTo(stream, formatValues(values, isColoured(stream)));
}

/** Prints a template of the runtime's own, followed by the program's values. */
function printValuesAfter(stream: Stream, template: string, values: ValueList): void {
  const all = new ValueList(values.length + 1);
  all[0] = template;
  copyValues(all, 1, values, 0, values.length);
  printValues(stream, all);
}

function printWarning(text: string): void {
  printErrorLine(`Warning: ${text}`);
}

function startGroup(values: ValueList): void {
  if (values.length > 0) printValues(Stream.Output, values);
  indentConsole(GROUP_INDENTATION);
}

function toLabel(value: Value): string {
  return value === undefined ? "default" : toText(value);
}

function padToDigits(value: int, digits: int): string {
  return zeroPadded(`${value}`, digits);
}

function describeDuration(microseconds: int): string {
  if (microseconds < 1000000) return `${microseconds / 1000}ms`;
  const milliseconds = quotient(microseconds + 500, 1000);
  const seconds = quotient(milliseconds, 1000);
  const fraction = padToDigits(milliseconds % 1000, 3);
  if (seconds < 60) return `${seconds}.${fraction}s`;
  const minutes = quotient(seconds, 60);
  const rest = `${padToDigits(seconds % 60, 2)}.${fraction}`;
  if (minutes < 60) return `${minutes}:${rest} (m:ss.mmm)`;
  return `${quotient(minutes, 60)}:${padToDigits(minutes % 60, 2)}:${rest} (h:mm:ss.mmm)`;
}

function currentMicroseconds(): int {
  return quotient(readClock(Clock.Monotonic), 1000);
}

function printElapsed(label: string, method: string, values: ValueList): void {
  const times = startTimes;
  const start = times === undefined ? undefined : times.get(label, times);
  if (start === undefined) {
    printWarning(`No such label '${label}' for console.${method}()`);
    return;
  }
  let line = `${label}: ${describeDuration(currentMicroseconds() - integerOf(start))}`;
  const inspector = new Inspector(isColoured(Stream.Output));
  for (const value of values)
    line += ` ${isString(value) ? value : inspectAt(inspector, value, 0)}`;
  printLine(line);
}

defineProperties(
  ConsoleObject,
  {
    log(...values: Rest): void {
      printValues(Stream.Output, asList(values));
    },

    warn(...values: Rest): void {
      printValues(Stream.Error, asList(values));
    },

    dir(value?: Value, options?: Value): void {
      const inspector = new Inspector(isColoured(Stream.Output));
      inspector.customInspect = false;
      inspector.configure(options);
      printLine(inspectAt(inspector, value, 0));
    },

    time(name?: Value): void {
      const label = toLabel(name);
      const times = startTimes ?? makeObjectWith(null);
      startTimes = times;
      if (times.hasOwn(label)) printWarning(`Label '${label}' already exists for console.time()`);
      else times.create(label, boxInteger(currentMicroseconds()));
    },

    timeEnd(name?: Value): void {
      const label = toLabel(name);
      printElapsed(label, "timeEnd", NO_VALUES);
      const times = startTimes;
      if (times !== undefined) times.delete(label);
    },

    timeLog(name?: Value, ...values: Rest): void {
      printElapsed(toLabel(name), "timeLog", asList(values));
    },

    trace(...values: Rest): void {
      const trace = makeObject();
      trace.create("name", "Trace");
      trace.create("message", formatValues(asList(values), isColoured(Stream.Error)));
      captureStackTrace(trace, undefined);
      printErrorLine(toText(trace.get("stack", trace)));
    },

    assert(argumentCount: int, condition?: Value, message?: Value, ...values: Rest): void {
      if (toBoolean(condition)) return;
      const detail = argumentCount > 1 ? `: ${toText(message)}` : "";
      printValuesAfter(Stream.Error, `Assertion failed${detail}`, asList(values));
    },

    clear(): void {
      if (isTerminal(Stream.Output)) printTextTo(Stream.Output, "\x1b[1;1H\x1b[0J");
    },

    count(name?: Value): void {
      const label = toLabel(name);
      const known = counts ?? makeObjectWith(null);
      counts = known;
      const count = integerOf(known.get(label, known) ?? 0) + 1;
      known.create(label, count);
      printLine(`${label}: ${count}`);
    },

    countReset(name?: Value): void {
      const label = toLabel(name);
      const known = counts;
      if (known !== undefined && known.hasOwn(label)) known.delete(label);
      else printWarning(`Count for '${label}' does not exist`);
    },

    group(...values: Rest): void {
      startGroup(asList(values));
    },

    groupCollapsed(...values: Rest): void {
      startGroup(asList(values));
    },

    groupEnd(): void {
      indentConsole(-GROUP_INDENTATION);
    },

    table(data?: Value, properties?: Value): void {
      if (properties !== undefined && !isArray(properties)) {
        throwTypeError('The "properties" argument must be an instance of Array');
      }
      const colors = isColoured(Stream.Output);
      if (data instanceof JSObject && !isCallable(data))
        printLine(drawTable(data, properties, colors));
      else printLine(isString(data) ? data : inspectAt(new Inspector(colors), data, 0));
    },

    debug(...values: Rest): void {
      printValues(Stream.Output, asList(values));
    },

    info(...values: Rest): void {
      printValues(Stream.Output, asList(values));
    },

    dirxml(...values: Rest): void {
      printValues(Stream.Output, asList(values));
    },

    error(...values: Rest): void {
      printValues(Stream.Error, asList(values));
    },
  },
  Attributes.Plain,
);

defineProperties(ConsoleObject, { [Symbol.toStringTag]: "console" }, Attributes.Configurable);
defineProperties(GlobalObject, { console: ConsoleObject });
