/** The proleptic Gregorian calendar. A *time* counts milliseconds from 1970, and a *day* days. */
import { type double, type int, magnitude, quotient, truncate } from "../../system.ts";
import { NOT_A_NUMBER } from "../core/convert.ts";
import { roundTowardZero } from "../math/rounding.ts";

export const ONE_SECOND = 1000;
export const ONE_MINUTE = 60 * ONE_SECOND;
export const ONE_HOUR = 60 * ONE_MINUTE;
export const ONE_DAY = 24 * ONE_HOUR;
export const LATEST_TIME = 100000000 * ONE_DAY;

/** The calendar repeats every 400 years. Eras start on 1 March, so a leap day comes last. */
const DAYS_PER_ERA = 146097;
/** From 1 March of the year 0 to 1970. */
const EPOCH_DAY = 719468;
const LARGEST_YEAR = 1000000;

/** In the order of the arguments of `Date`. */
export enum DatePart {
  Year,
  Month,
  Day,
  Hour,
  Minute,
  Second,
  Millisecond,
  Weekday,
}

/** @inline */
export function floorQuotient(dividend: int, divisor: int): int {
  return quotient(dividend < 0 ? dividend - divisor + 1 : dividend, divisor);
}

/** @inline */
function floorRemainder(dividend: int, divisor: int): int {
  return dividend - floorQuotient(dividend, divisor) * divisor;
}

/** @inline */
function daysBeforeYearOfEra(year: int): int {
  return 365 * year + (year >> 2) - quotient(year, 100);
}

/** For a month counted from March. @inline */
function daysBeforeMonth(month: int): int {
  return quotient(153 * month + 2, 5);
}

/** The month counts from 0, and may lie outside the year. */
function firstDayOfMonth(year: int, month: int): int {
  const months = 12 * year + month - 2;
  const years = floorQuotient(months, 12);
  const dayOfEra =
    daysBeforeYearOfEra(floorRemainder(years, 400)) + daysBeforeMonth(months - 12 * years);
  return floorQuotient(years, 400) * DAYS_PER_ERA + dayOfEra - EPOCH_DAY;
}

function partOfDay(day: int, part: DatePart): int {
  const dayOfEra = floorRemainder(day + EPOCH_DAY, DAYS_PER_ERA);
  const leapDays =
    quotient(dayOfEra, 1460) - quotient(dayOfEra, 36524) + quotient(dayOfEra, DAYS_PER_ERA - 1);
  const yearOfEra = quotient(dayOfEra - leapDays, 365);
  const dayOfYear = dayOfEra - daysBeforeYearOfEra(yearOfEra);
  const month = quotient(5 * dayOfYear + 2, 153);
  if (part === DatePart.Day) return dayOfYear - daysBeforeMonth(month) + 1;
  if (part === DatePart.Month) return month < 10 ? month + 2 : month - 10;
  return floorQuotient(day + EPOCH_DAY, DAYS_PER_ERA) * 400 + yearOfEra + (month < 10 ? 0 : 1);
}

export function partOfTime(time: int, part: DatePart): int {
  const day = floorQuotient(time, ONE_DAY);
  const withinDay = time - day * ONE_DAY;
  switch (part) {
    case DatePart.Hour:
      return quotient(withinDay, ONE_HOUR);
    case DatePart.Minute:
      return quotient(withinDay, ONE_MINUTE) % 60;
    case DatePart.Second:
      return quotient(withinDay, ONE_SECOND) % 60;
    case DatePart.Millisecond:
      return withinDay % ONE_SECOND;
    case DatePart.Weekday:
      return floorRemainder(day + 4, 7);
    default:
      return partOfDay(day, part);
  }
}

/** MakeDay. */
export function makeDay(year: double, month: double, day: double): double {
  if (!(magnitude(year) <= LARGEST_YEAR && magnitude(month) <= 10 * LARGEST_YEAR))
    return NOT_A_NUMBER;
  return firstDayOfMonth(truncate(year), truncate(month)) - 1 + roundTowardZero(day);
}

/** MakeTime. */
export function makeTime(
  hour: double,
  minute: double,
  second: double,
  millisecond: double,
): double {
  return (
    roundTowardZero(hour) * ONE_HOUR +
    roundTowardZero(minute) * ONE_MINUTE +
    roundTowardZero(second) * ONE_SECOND +
    roundTowardZero(millisecond)
  );
}

/** TimeClip. */
export function clipTime(time: double): double {
  return magnitude(time) <= LATEST_TIME ? truncate(time) : NOT_A_NUMBER;
}
