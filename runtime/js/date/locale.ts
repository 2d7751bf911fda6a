/** `toLocaleString` and its kin for dates, in American English. */
import { Cell } from "../../heap/cell.ts";
import type { int, Value } from "../../system.ts";
import { toBoolean } from "../core/convert.ts";
import { throwRangeError } from "../core/errors.ts";
import { integerToString } from "../number/print.ts";
import { localeChoice, localeOption, refuseOptions, requireEnglish } from "../string/locale.ts";
import { zeroPadded } from "../string/repeat.ts";
import { DatePart, partOfTime } from "./calendar.ts";
import { calendarName, MONTH_NAMES, twoDigitPart, WEEKDAY_NAMES } from "./format.ts";
import { zoneOffsetAt } from "./zone.ts";

const NUMERIC = " numeric 2-digit ";

function joined(left: string, separator: string, right: string): string {
  return left === "" || right === "" ? left + right : left + separator + right;
}

function numberIn(style: string, value: int): string {
  if (style === "") return "";
  return style === "2-digit" ? zeroPadded(integerToString(value % 100), 2) : integerToString(value);
}

/** The style of each part, or "" to leave it out. */
class DateStyles extends Cell {
  weekday: string;
  year: string;
  month: string;
  day: string;
  hour: string;
  minute: string;
  second: string;

  constructor(options: Value) {
    super();
    this.weekday = localeChoice(options, "weekday", " long short ");
    this.year = localeChoice(options, "year", NUMERIC);
    this.month = localeChoice(options, "month", " numeric 2-digit long short ");
    this.day = localeChoice(options, "day", NUMERIC);
    this.hour = localeChoice(options, "hour", NUMERIC);
    this.minute = localeChoice(options, "minute", NUMERIC);
    this.second = localeChoice(options, "second", NUMERIC);
    const dateStyle = localeChoice(options, "dateStyle", " full long medium short ");
    if (dateStyle !== "")
      this.showDate(dateStyle === "short" ? "numeric" : dateStyle === "medium" ? "short" : "long");
    if (dateStyle === "short") this.year = "2-digit";
    if (dateStyle === "full") this.weekday = "long";
    const timeStyle = localeChoice(options, "timeStyle", " medium short ");
    if (timeStyle !== "") this.showTime(timeStyle === "medium" ? "numeric" : "");
  }

  showDate(month: string): void {
    this.year = "numeric";
    this.month = month;
    this.day = "numeric";
  }

  showTime(second: string): void {
    this.hour = "numeric";
    this.minute = "numeric";
    this.second = second;
  }

  dateText(time: int): string {
    if (this.month === "" && this.day !== "" && this.year + this.weekday !== "") {
      throwRangeError("A day with a year or a weekday, but no month, is not supported");
    }
    const signedYear = partOfTime(time, DatePart.Year);
    const year = numberIn(this.year, signedYear > 0 ? signedYear : 1 - signedYear);
    const month = partOfTime(time, DatePart.Month);
    const day = numberIn(this.day, partOfTime(time, DatePart.Day));
    let text = joined(joined(numberIn(this.month, month + 1), "/", day), "/", year);
    if (this.month === "long" || this.month === "short") {
      const name = calendarName(MONTH_NAMES, month, this.month === "long");
      text = joined(joined(name, " ", day), day === "" ? " " : ", ", year);
    }
    if (this.weekday === "") return text;
    const weekday = calendarName(
      WEEKDAY_NAMES,
      partOfTime(time, DatePart.Weekday),
      this.weekday === "long",
    );
    return day === "" ? joined(text, " ", weekday) : joined(weekday, ", ", text);
  }

  timeText(time: int, options: Value): string {
    const minute = this.minute === "" ? "" : twoDigitPart(time, DatePart.Minute);
    const rest = joined(minute, ":", this.second === "" ? "" : twoDigitPart(time, DatePart.Second));
    if (this.hour === "") {
      if (this.minute !== "" && this.second !== "") return rest;
      return rest === ""
        ? ""
        : integerToString(partOfTime(time, minute === "" ? DatePart.Second : DatePart.Minute));
    }
    const hour = partOfTime(time, DatePart.Hour);
    const hour12 = localeOption(options, "hour12");
    const cycle = localeChoice(options, "hourCycle", " h12 h23 ");
    if (hour12 === undefined ? cycle === "h23" : !toBoolean(hour12)) {
      return joined(numberIn("2-digit", hour === 0 && hour12 !== undefined ? 24 : hour), ":", rest);
    }
    return `${joined(numberIn(this.hour, ((hour + 11) % 12) + 1), ":", rest)} ${hour < 12 ? "AM" : "PM"}`;
  }
}

export function formatDateForLocale(
  time: int,
  locales: Value,
  options: Value,
  wantsDate: boolean,
  wantsTime: boolean,
): string {
  requireEnglish(locales);
  refuseOptions(
    options,
    "era dayPeriod fractionalSecondDigits timeZoneName calendar numberingSystem ",
  );
  const isUniversal = localeChoice(options, "timeZone", " UTC utc GMT Etc/UTC ") !== "";
  const shown = isUniversal ? time : time + zoneOffsetAt(time);
  const styles = new DateStyles(options);
  const hasDate = styles.weekday + styles.year + styles.month + styles.day !== "";
  const hasTime = styles.hour + styles.minute + styles.second !== "";
  if (!(wantsDate && hasDate) && !(wantsTime && hasTime)) {
    if (wantsDate) styles.showDate("numeric");
    if (wantsTime) styles.showTime("numeric");
  }
  const isWeekdayAlone = styles.year + styles.month + styles.day === "";
  const separator = styles.month === "long" ? " at " : isWeekdayAlone ? " " : ", ";
  return joined(styles.dateText(shown), separator, styles.timeText(shown, options));
}
