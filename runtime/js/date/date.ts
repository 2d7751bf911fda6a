/** The `Date` function and its prototype. */
import { ValueList } from "../../heap/cell.ts";
import { boxNumber, isNumber, numberOf } from "../../heap/values.ts";
import { type double, type int, max, min, truncate, type Value } from "../../system.ts";
import {
  NOT_A_NUMBER,
  ordinaryToPrimitive,
  toDouble,
  toNumber,
  toObject,
  toPrimitive,
  toText,
} from "../core/convert.ts";
import {
  defineConstructor,
  defineObject,
  defineProperties,
  defineShape,
  methodOf,
  type Rest,
} from "../core/declare.ts";
import { Attributes } from "../core/descriptor.ts";
import {
  describeValue,
  throwIncompatibleReceiver,
  throwRangeError,
  throwTypeError,
} from "../core/errors.ts";
import { asList } from "../core/list.ts";
import { shapeFromConstructor } from "../core/make.ts";
import { JSObject } from "../core/object.ts";
import { invoke } from "../core/properties.ts";
import { GlobalObject, ObjectPrototype } from "../core/prototypes.ts";
import type { Shape } from "../core/shape.ts";
import { isString } from "../core/string.ts";
import { isFiniteDouble } from "../number/print.ts";
import {
  clipTime,
  DatePart,
  makeDay,
  makeTime,
  ONE_DAY,
  ONE_MINUTE,
  partOfTime,
} from "./calendar.ts";
import {
  formatIso,
  formatLocalDate,
  formatLocalDateAndTime,
  formatLocalTime,
  formatUniversal,
} from "./format.ts";
import { formatDateForLocale } from "./locale.ts";
import { parseDate } from "./parse.ts";
import { currentTime, universalTimeOf, zoneOffsetAt } from "./zone.ts";

const PART_COUNT = DatePart.Millisecond + 1;
const INVALID_DATE = "Invalid Date";

class JSDate extends JSObject {
  constructor(
    shape: Shape,
    public time: double,
  ) {
    super(shape);
  }

  override builtInTag(): string {
    return "Date";
  }

  override inspectedText(): string {
    return isFiniteDouble(this.time) ? formatIso(truncate(this.time)) : INVALID_DATE;
  }
}

const DatePrototype = defineObject(ObjectPrototype);
const DateConstructor = defineConstructor("Date", DatePrototype, constructDate);
const DATE_SHAPE = defineShape(JSDate, DatePrototype);

/** @length 7 */
function constructDate(newTarget: Value, ...rest: Rest): Value {
  if (newTarget === undefined) return formatLocalDateAndTime(currentTime());
  const given = asList(rest);
  let time: double;
  if (given.length === 0) time = currentTime();
  else time = given.length === 1 ? toTime(given[0]) : universalTimeOf(timeOfArguments(given));
  return new JSDate(shapeFromConstructor(newTarget, DATE_SHAPE), clipTime(time));
}

function toTime(value: Value): double {
  if (value instanceof JSDate) return value.time;
  const primitive = toPrimitive(value, "default");
  return isString(primitive) ? parseDate(primitive) : toDouble(primitive);
}

/** All the parts, with those from `first` on taken from arguments: at least one, at most `most`. */
function partsFrom(given: ValueList, first: DatePart, most: int): ValueList {
  const parts = new ValueList(PART_COUNT);
  parts[DatePart.Day] = 1;
  parts[first] = NOT_A_NUMBER;
  for (let index = 0; index < min(given.length, most); index++)
    parts[first + index] = toNumber(given[index]);
  return parts;
}

function timeOfParts(parts: ValueList): double {
  const day = makeDay(numberOf(parts[0]), numberOf(parts[1]), numberOf(parts[2]));
  return (
    day * ONE_DAY +
    makeTime(numberOf(parts[3]), numberOf(parts[4]), numberOf(parts[5]), numberOf(parts[6]))
  );
}

/** MakeFullYear. */
function toFullYear(given: Value): double {
  const year = toDouble(given);
  return year > -1 && year < 100 ? 1900 + truncate(year) : year;
}

function timeOfArguments(given: ValueList): double {
  const parts = partsFrom(given, DatePart.Year, PART_COUNT);
  parts[DatePart.Year] = toFullYear(parts[DatePart.Year]);
  return timeOfParts(parts);
}

/** @inline */
function thisDate(receiver: Value): JSDate {
  if (receiver instanceof JSDate) return receiver;
  throwTypeError("this is not a Date object.");
}

function shownTime(time: double, isLocal: boolean): int {
  return truncate(time) + (isLocal ? zoneOffsetAt(truncate(time)) : 0);
}

function getPart(receiver: Value, part: DatePart, isLocal: boolean): Value {
  const time = thisDate(receiver).time;
  if (!isFiniteDouble(time)) return time;
  return partOfTime(shownTime(time, isLocal), part);
}

/** Sets a part, and any smaller ones of the day or of the time that are given. */
function setParts(receiver: Value, given: ValueList, first: DatePart, isLocal: boolean): Value {
  const date = thisDate(receiver);
  const old = date.time;
  const most = (first <= DatePart.Day ? DatePart.Day + 1 : PART_COUNT) - first;
  const parts = partsFrom(given, first, most);
  if (!isFiniteDouble(old) && first !== DatePart.Year) return old;
  const shown = isFiniteDouble(old) ? shownTime(old, isLocal) : 0;
  const end = first + max(1, min(given.length, most));
  for (let part = 0; part < PART_COUNT; part++) {
    if (part < first || part >= end) parts[part] = partOfTime(shown, part);
  }
  date.time = clipTime(isLocal ? universalTimeOf(timeOfParts(parts)) : timeOfParts(parts));
  return boxNumber(date.time);
}

function formatWith(receiver: Value, format: (time: int) => string): string {
  const time = thisDate(receiver).time;
  return isFiniteDouble(time) ? format(truncate(time)) : INVALID_DATE;
}

function formatForUser(
  receiver: Value,
  locales: Value,
  options: Value,
  wantsDate: boolean,
  wantsTime: boolean,
): string {
  const time = thisDate(receiver).time;
  if (!isFiniteDouble(time)) return INVALID_DATE;
  return formatDateForLocale(truncate(time), locales, options, wantsDate, wantsTime);
}

defineProperties(GlobalObject, { Date: DateConstructor });

defineProperties(DateConstructor, {
  now(): int {
    return currentTime();
  },
  parse(text: Value): Value {
    return boxNumber(parseDate(toText(text)));
  },
  /** @length 7 */
  UTC(...given: Rest): Value {
    return boxNumber(clipTime(timeOfArguments(asList(given))));
  },
});

defineProperties(DatePrototype, {
  toString(): string {
    return formatWith(this, formatLocalDateAndTime);
  },
  toDateString(): string {
    return formatWith(this, formatLocalDate);
  },
  toTimeString(): string {
    return formatWith(this, formatLocalTime);
  },
  toISOString(): string {
    const time = thisDate(this).time;
    if (!isFiniteDouble(time)) throwRangeError("Invalid time value");
    return formatIso(truncate(time));
  },
  toUTCString(): string {
    return formatWith(this, formatUniversal);
  },
  toGMTString: methodOf(DatePrototype, "toUTCString"),
  toLocaleString(locales?: Value, options?: Value): string {
    return formatForUser(this, locales, options, true, true);
  },
  toLocaleDateString(locales?: Value, options?: Value): string {
    return formatForUser(this, locales, options, true, false);
  },
  toLocaleTimeString(locales?: Value, options?: Value): string {
    return formatForUser(this, locales, options, false, true);
  },
  toJSON(_key: Value): Value {
    const object = toObject(this);
    const time = toPrimitive(object, "number");
    return isNumber(time) && !isFiniteDouble(numberOf(time)) ? null : invoke(object, "toISOString");
  },
  valueOf(): Value {
    return boxNumber(thisDate(this).time);
  },
  getTime(): Value {
    return boxNumber(thisDate(this).time);
  },
  setTime(time: Value): Value {
    const date = thisDate(this);
    date.time = clipTime(toDouble(time));
    return boxNumber(date.time);
  },
  getTimezoneOffset(): Value {
    const time = thisDate(this).time;
    return boxNumber(isFiniteDouble(time) ? -zoneOffsetAt(truncate(time)) / ONE_MINUTE : time);
  },
  getYear(): Value {
    return boxNumber(numberOf(getPart(this, DatePart.Year, true)) - 1900);
  },
  setYear(year: Value): Value {
    const date = new JSDate(DATE_SHAPE, thisDate(this).time);
    const given = new ValueList(1);
    given[0] = toFullYear(year);
    thisDate(this).time = numberOf(setParts(date, given, DatePart.Year, true));
    return boxNumber(date.time);
  },
  getFullYear(): Value {
    return getPart(this, DatePart.Year, true);
  },
  /** @length 3 */
  setFullYear(...given: Rest): Value {
    return setParts(this, asList(given), DatePart.Year, true);
  },
  getMonth(): Value {
    return getPart(this, DatePart.Month, true);
  },
  /** @length 2 */
  setMonth(...given: Rest): Value {
    return setParts(this, asList(given), DatePart.Month, true);
  },
  getDate(): Value {
    return getPart(this, DatePart.Day, true);
  },
  /** @length 1 */
  setDate(...given: Rest): Value {
    return setParts(this, asList(given), DatePart.Day, true);
  },
  getDay(): Value {
    return getPart(this, DatePart.Weekday, true);
  },
  getHours(): Value {
    return getPart(this, DatePart.Hour, true);
  },
  /** @length 4 */
  setHours(...given: Rest): Value {
    return setParts(this, asList(given), DatePart.Hour, true);
  },
  getMinutes(): Value {
    return getPart(this, DatePart.Minute, true);
  },
  /** @length 3 */
  setMinutes(...given: Rest): Value {
    return setParts(this, asList(given), DatePart.Minute, true);
  },
  getSeconds(): Value {
    return getPart(this, DatePart.Second, true);
  },
  /** @length 2 */
  setSeconds(...given: Rest): Value {
    return setParts(this, asList(given), DatePart.Second, true);
  },
  getMilliseconds(): Value {
    return getPart(this, DatePart.Millisecond, true);
  },
  /** @length 1 */
  setMilliseconds(...given: Rest): Value {
    return setParts(this, asList(given), DatePart.Millisecond, true);
  },
  getUTCFullYear(): Value {
    return getPart(this, DatePart.Year, false);
  },
  /** @length 3 */
  setUTCFullYear(...given: Rest): Value {
    return setParts(this, asList(given), DatePart.Year, false);
  },
  getUTCMonth(): Value {
    return getPart(this, DatePart.Month, false);
  },
  /** @length 2 */
  setUTCMonth(...given: Rest): Value {
    return setParts(this, asList(given), DatePart.Month, false);
  },
  getUTCDate(): Value {
    return getPart(this, DatePart.Day, false);
  },
  /** @length 1 */
  setUTCDate(...given: Rest): Value {
    return setParts(this, asList(given), DatePart.Day, false);
  },
  getUTCDay(): Value {
    return getPart(this, DatePart.Weekday, false);
  },
  getUTCHours(): Value {
    return getPart(this, DatePart.Hour, false);
  },
  /** @length 4 */
  setUTCHours(...given: Rest): Value {
    return setParts(this, asList(given), DatePart.Hour, false);
  },
  getUTCMinutes(): Value {
    return getPart(this, DatePart.Minute, false);
  },
  /** @length 3 */
  setUTCMinutes(...given: Rest): Value {
    return setParts(this, asList(given), DatePart.Minute, false);
  },
  getUTCSeconds(): Value {
    return getPart(this, DatePart.Second, false);
  },
  /** @length 2 */
  setUTCSeconds(...given: Rest): Value {
    return setParts(this, asList(given), DatePart.Second, false);
  },
  getUTCMilliseconds(): Value {
    return getPart(this, DatePart.Millisecond, false);
  },
  /** @length 1 */
  setUTCMilliseconds(...given: Rest): Value {
    return setParts(this, asList(given), DatePart.Millisecond, false);
  },
});

defineProperties(
  DatePrototype,
  {
    [Symbol.toPrimitive](hint: Value): Value {
      if (!(this instanceof JSObject))
        throwIncompatibleReceiver("Date.prototype [ @@toPrimitive ]", this);
      if (hint !== "string" && hint !== "default" && hint !== "number")
        throwTypeError(`Invalid hint: ${describeValue(hint)}`);
      return ordinaryToPrimitive(this, hint !== "number");
    },
  },
  Attributes.Configurable,
);
