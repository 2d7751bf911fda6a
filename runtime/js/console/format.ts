/** Node's `util.format`: a first argument with `%` specifiers, and then the rest, spaced. */
import type { ValueList } from "../../heap/cell.ts";
import type { int, Value } from "../../system.ts";
import { toNumber, toText } from "../core/convert.ts";
import { isCallable } from "../core/function.ts";
import { Numeric } from "../core/numeric.ts";
import { JSObject } from "../core/object.ts";
import { getProperty } from "../core/properties.ts";
import { isString, stringOfUnit } from "../core/string.ts";
import { StringBuilder } from "../core/string-builder.ts";
import { JSSymbol } from "../core/symbol.ts";
import { stringifyJson } from "../json/stringify.ts";
import { parseLeadingDecimal, parseLeadingInteger } from "../number/number.ts";
import { JSProxy } from "../proxy/proxy.ts";
import { hasTextAt } from "../string/search.ts";
import { Ascii } from "../unicode/ascii.ts";
import { isOneOf } from "../unicode/characters.ts";
import { inspectAt } from "./inspect.ts";
import { Inspector } from "./inspector.ts";
import { isBuiltInPrototype } from "./outline.ts";
import { plainPrimitive } from "./primitives.ts";

const SPECIFIERS = "sdifjoOc";

export function formatValues(values: ValueList, colors: boolean): string {
  if (values.length === 0) return "";
  const first = values[0];
  if (isString(first) && values.length === 1) return first;
  const result = new StringBuilder();
  let used = 0;
  if (isString(first)) used = expandTemplate(result, first, values, colors);
  for (; used < values.length; used++) {
    const value = values[used];
    if (used > 0) result.appendUnit(Ascii.Space);
    result.append(isString(value) ? value : inspectAt(new Inspector(colors), value, 0));
  }
  return result.finish();
}

/** Returns how many of the values it has used, with the template. */
function expandTemplate(
  result: StringBuilder,
  template: string,
  values: ValueList,
  colors: boolean,
): int {
  let used = 1;
  let copied = 0;
  for (let index = 0; index < template.length - 1; index++) {
    if (template.charCodeAt(index) !== Ascii.Percent) continue;
    const letter = template.charCodeAt(++index);
    if (letter === Ascii.Percent) {
      result.appendRange(template, copied, index);
      copied = index + 1;
    } else if (used < values.length && isOneOf(letter, SPECIFIERS)) {
      result.appendRange(template, copied, index - 1);
      result.append(formatSpecified(stringOfUnit(letter), values[used++], colors));
      copied = index + 1;
    }
  }
  result.appendRange(template, copied, template.length);
  return used;
}

function formatSpecified(specifier: string, value: Value, colors: boolean): string {
  const inspector = new Inspector(colors);
  switch (specifier) {
    case "c":
      return "";
    case "s":
      return formatAsText(value);
    case "j":
      return formatAsJson(value);
    case "o":
      inspector.showHidden = true;
      inspector.showProxy = true;
      inspector.depth = 4;
      return inspectAt(inspector, value, 0);
    case "O":
      return inspectAt(inspector, value, 0);
    default:
      return formatAsNumber(specifier, value);
  }
}

function formatAsNumber(specifier: string, value: Value): string {
  if (value instanceof JSSymbol) return "NaN";
  if (specifier === "f") return plainPrimitive(parseLeadingDecimal(value));
  if (value instanceof Numeric) return plainPrimitive(value);
  return plainPrimitive(
    specifier === "d" ? toNumber(value) : parseLeadingInteger(value, undefined),
  );
}

function formatAsText(value: Value): string {
  if (!(value instanceof JSObject)) return isString(value) ? value : plainPrimitive(value);
  if (isCallable(value) || hasCustomText(value)) return toText(value);
  const inspector = new Inspector(false);
  inspector.depth = 0;
  return inspectAt(inspector, value, 0);
}

/** Whether the program has given the object its own way of becoming a string. */
function hasCustomText(shown: JSObject): boolean {
  if (shown instanceof JSProxy && shown.handler === null) return false;
  const object = shown instanceof JSProxy ? shown.target : shown;
  const hasToString = isCallable(object.get("toString", object));
  const hasToPrimitive = isCallable(object.get(Symbol.toPrimitive, object));
  for (let holder: JSObject | null = object; holder !== null; holder = holder.getPrototype()) {
    if (
      (hasToString && holder.hasOwn("toString")) ||
      (hasToPrimitive && holder.hasOwn(Symbol.toPrimitive))
    ) {
      return holder === object || !isBuiltInPrototype(holder);
    }
  }
  return false;
}

function formatAsJson(value: Value): string {
  try {
    return toText(stringifyJson(value, undefined, undefined));
  } catch (error) {
    const message = getProperty((error as Value) ?? "", "message");
    if (isString(message) && hasTextAt(message, 0, "Converting circular structure"))
      return "[Circular]";
    throw error;
  }
}
