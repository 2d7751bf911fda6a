/** The fixed forms in which dates are written. */
import { advance, type int, itemsOf, quotient } from "../../system.ts";
import { asString, copyText, Latin1String, substring } from "../core/string.ts";
import { integerToString, writeDigits } from "../number/print.ts";
import { zeroPadded } from "../string/repeat.ts";
import { indexOfText } from "../string/search.ts";
import { DatePart, ONE_MINUTE, partOfTime } from "./calendar.ts";
import { zoneAbbreviationAt, zoneOffsetAt } from "./zone.ts";

/** Each name is padded to `NAME_WIDTH`. */
export const MONTH_NAMES =
  "January   February  March     April     May       June      July      August    September October   November  December  ";
export const WEEKDAY_NAMES =
  "Sunday    Monday    Tuesday   Wednesday Thursday  Friday    Saturday  ";
const NAME_WIDTH = 10;

/** The names that Node gives the most used zones, by their abbreviations and offsets. */
const ZONE_NAMES =
  ";UTC+0000 Coordinated Universal;GMT+0000 Greenwich Mean;BST+0100 British Summer" +
  ";IST+0100 Irish Standard;WET+0000 Western European Standard;WEST+0100 Western European Summer" +
  ";CET+0100 Central European Standard;CEST+0200 Central European Summer" +
  ";EET+0200 Eastern European Standard;EEST+0300 Eastern European Summer;MSK+0300 Moscow Standard" +
  ";IST+0200 Israel Standard;IDT+0300 Israel Daylight;WAT+0100 West Africa;CAT+0200 Central Africa" +
  ";EAT+0300 East Africa;SAST+0200 South Africa Standard;PKT+0500 Pakistan Standard" +
  ";IST+0530 India Standard;WIB+0700 Western Indonesia;CST+0800 China Standard" +
  ";HKT+0800 Hong Kong Standard;PST+0800 Philippine Standard;JST+0900 Japan Standard" +
  ";KST+0900 Korean Standard;AWST+0800 Australian Western Standard" +
  ";ACST+0930 Australian Central Standard;ACDT+1030 Australian Central Daylight" +
  ";AEST+1000 Australian Eastern Standard;AEDT+1100 Australian Eastern Daylight" +
  ";NZST+1200 New Zealand Standard;NZDT+1300 New Zealand Daylight" +
  ";NST-0330 Newfoundland Standard;NDT-0230 Newfoundland Daylight" +
  ";AST-0400 Atlantic Standard;ADT-0300 Atlantic Daylight;EST-0500 Eastern Standard" +
  ";EDT-0400 Eastern Daylight;CST-0600 Central Standard;CDT-0500 Central Daylight" +
  ";MST-0700 Mountain Standard;MDT-0600 Mountain Daylight;PST-0800 Pacific Standard" +
  ";PDT-0700 Pacific Daylight;AKST-0900 Alaska Standard;AKDT-0800 Alaska Daylight" +
  ";HST-1000 Hawaii-Aleutian Standard;";

export function calendarName(names: string, index: int, isLong: boolean): string {
  const start = index * NAME_WIDTH;
  return substring(names, start, isLong ? indexOfText(names, " ", start) : start + 3);
}

function padded(value: int, width: int): string {
  return zeroPadded(integerToString(value), width);
}

export function twoDigitPart(time: int, part: DatePart): string {
  return padded(partOfTime(time, part), 2);
}

function yearText(time: int): string {
  const year = partOfTime(time, DatePart.Year);
  return year < 0 ? `-${padded(-year, 4)}` : padded(year, 4);
}

function clockText(time: int): string {
  return `${twoDigitPart(time, DatePart.Hour)}:${twoDigitPart(time, DatePart.Minute)}:${twoDigitPart(time, DatePart.Second)}`;
}

function weekdayText(time: int): string {
  return calendarName(WEEKDAY_NAMES, partOfTime(time, DatePart.Weekday), false);
}

function monthText(time: int): string {
  return calendarName(MONTH_NAMES, partOfTime(time, DatePart.Month), false);
}

export function formatLocalDate(time: int): string {
  const local = time + zoneOffsetAt(time);
  return `${weekdayText(local)} ${monthText(local)} ${twoDigitPart(local, DatePart.Day)} ${yearText(local)}`;
}

export function formatLocalTime(time: int): string {
  const offset = zoneOffsetAt(time);
  const size = quotient(offset < 0 ? -offset : offset, ONE_MINUTE);
  const hours = (offset < 0 ? "-" : "+") + padded(quotient(size, 60), 2);
  const minutes = padded(size % 60, 2);
  const key = `;${zoneAbbreviationAt(time)}${hours}${minutes} `;
  const entry = indexOfText(ZONE_NAMES, key, 0);
  const name =
    entry < 0
      ? `GMT${hours}:${minutes}`
      : `${substring(ZONE_NAMES, entry + key.length, indexOfText(ZONE_NAMES, ";", entry + 1))} Time`;
  return `${clockText(time + offset)} GMT${hours}${minutes} (${name})`;
}

export function formatLocalDateAndTime(time: int): string {
  return `${formatLocalDate(time)} ${formatLocalTime(time)}`;
}

export function formatUniversal(time: int): string {
  const day = twoDigitPart(time, DatePart.Day);
  return `${weekdayText(time)}, ${day} ${monthText(time)} ${yearText(time)} ${clockText(time)} GMT`;
}

export function formatIso(time: int): string {
  const year = partOfTime(time, DatePart.Year);
  const rest = new Latin1String(20);
  copyText(rest, 0, "-00-00T00:00:00.000Z");
  writeDigits(advance(itemsOf(rest), 1), partOfTime(time, DatePart.Month) + 1, 2);
  for (let part: int = DatePart.Day; part <= DatePart.Millisecond; part++) {
    const width = part === DatePart.Millisecond ? 3 : 2;
    writeDigits(advance(itemsOf(rest), 3 * part - 2), partOfTime(time, part), width);
  }
  if (year >= 0 && year <= 9999) return padded(year, 4) + asString(rest);
  return (year < 0 ? `-${padded(-year, 6)}` : `+${padded(year, 6)}`) + asString(rest);
}
