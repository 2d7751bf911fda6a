/** The options of one inspection, which are those of Node's `util.inspect`, and how far it has got. */
import { Cell } from "../../heap/cell.ts";
import { boxInteger, isNullish } from "../../heap/values.ts";
import { type int, max, min, type Value } from "../../system.ts";
import { INFINITY, toBoolean, toClampedInteger } from "../core/convert.ts";
import type { Key } from "../core/key.ts";
import { List } from "../core/list.ts";
import { makeObject } from "../core/make.ts";
import { JSObject } from "../core/object.ts";
import { paintText, Style } from "./style.ts";

/** Stands for an option that is null or infinite. */
export const NO_LIMIT = 1 << 40;
/** As `compact`: the older layout that `compact: true` asks for. */
export const FULLY_COMPACT = -1;

export class Inspector extends Cell {
  depth: int = 2;
  maxArrayLength: int = 100;
  maxStringLength: int = 10000;
  breakLength: int = 80;
  /** How many of the innermost levels may share a line. */
  compact: int = 3;
  showHidden: boolean = false;
  showProxy: boolean = false;
  customInspect: boolean = true;
  numericSeparator: boolean = false;
  /** A boolean, or a comparator. */
  sorted: Value = false;
  /** A boolean, "get" or "set". */
  getters: Value = false;

  indentation: int = 0;
  /** The level of the object that was entered last. */
  latestLevel: int = 0;
  /** The objects that are being shown, from the outermost. */
  readonly ancestors: List<JSObject> = new List<JSObject>();
  /** The objects that have been found within themselves. */
  readonly circular: List<JSObject> = new List<JSObject>();

  constructor(public colors: boolean) {
    super();
  }

  paint(text: string, style: Style): string {
    return this.colors ? paintText(text, style) : text;
  }

  special(text: string): string {
    return this.paint(text, Style.Special);
  }

  /** Takes the options that an object has. */
  configure(options: Value): void {
    if (!(options instanceof JSObject)) return;
    this.depth = limitOption(options, "depth", this.depth);
    this.maxArrayLength = max(limitOption(options, "maxArrayLength", this.maxArrayLength), 0);
    this.maxStringLength = max(limitOption(options, "maxStringLength", this.maxStringLength), 0);
    this.breakLength = limitOption(options, "breakLength", this.breakLength);
    const compact = readOption(options, "compact", this.compact);
    this.compact = compact === true ? FULLY_COMPACT : max(toClampedInteger(compact), 0);
    this.colors = toBoolean(readOption(options, "colors", this.colors));
    this.showHidden = toBoolean(readOption(options, "showHidden", this.showHidden));
    this.showProxy = toBoolean(readOption(options, "showProxy", this.showProxy));
    this.customInspect = toBoolean(readOption(options, "customInspect", this.customInspect));
    this.numericSeparator = toBoolean(readOption(options, "numericSeparator", false));
    this.sorted = readOption(options, "sorted", this.sorted);
    this.getters = readOption(options, "getters", this.getters);
  }

  /** The options as an object, for a custom inspection function. */
  describe(): JSObject {
    const options = makeObject();
    options.create("showHidden", this.showHidden);
    options.create("depth", describeLimit(this.depth));
    options.create("colors", this.colors);
    options.create("customInspect", this.customInspect);
    options.create("showProxy", this.showProxy);
    options.create("maxArrayLength", describeLimit(this.maxArrayLength) ?? INFINITY);
    options.create("maxStringLength", describeLimit(this.maxStringLength) ?? INFINITY);
    options.create("breakLength", describeLimit(this.breakLength) ?? INFINITY);
    options.create("compact", this.compact === FULLY_COMPACT ? true : boxInteger(this.compact));
    options.create("sorted", this.sorted);
    options.create("getters", this.getters);
    options.create("numericSeparator", this.numericSeparator);
    return options;
  }
}

function readOption(options: JSObject, key: Key, usual: Value): Value {
  return options.hasOwn(key) ? options.get(key, options) : usual;
}

function limitOption(options: JSObject, key: Key, usual: int): int {
  const value = readOption(options, key, usual);
  return isNullish(value) ? NO_LIMIT : min(toClampedInteger(value), NO_LIMIT);
}

/** Null for a limit that is `NO_LIMIT`, or is that less the levels already entered. */
export function describeLimit(limit: int): Value {
  return limit > NO_LIMIT >> 1 ? null : boxInteger(limit);
}
