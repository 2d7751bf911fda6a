/**
 * Breaks an object's entries into lines as Node does: on one line if they fit and the object is
 * among the innermost, in columns if it is a list of many short ones, or else one to a line.
 */

import { IntList } from "../../heap/cell.ts";
import { isNumber } from "../../heap/values.ts";
import { type int, max, min, quotient, squareRoot, truncate } from "../../system.ts";
import { List } from "../core/list.ts";
import { Numeric } from "../core/numeric.ts";
import type { JSObject } from "../core/object.ts";
import { getIndex } from "../core/properties.ts";
import { StringBuilder } from "../core/string-builder.ts";
import { FULLY_COMPACT, type Inspector } from "./inspector.ts";
import type { Outline } from "./outline.ts";
import { containsText, joinTexts, spaces } from "./text.ts";
import { displayWidth, withoutColours } from "./width.ts";

/** A list needs more entries than this to be set in columns. */
const MOST_UNGROUPED = 6;
const MOST_COLUMNS = 15;
/** The comma and the space after an entry. */
const SEPARATOR_WIDTH = 2;
/** About how much taller than wide a character is. Columns aim at a square block. */
const CHARACTER_ASPECT = 2.5;

export function layOutEntries(
  inspector: Inspector,
  outline: Outline,
  entries: List<string>,
  level: int,
): string {
  if (inspector.compact === FULLY_COMPACT) return layOutCompactly(inspector, outline, entries);
  const opening = outline.base === "" ? outline.opening : `${outline.base} ${outline.opening}`;
  let lines = entries;
  if (inspector.compact > 0) {
    if (outline.isList && entries.length > MOST_UNGROUPED)
      lines = setInColumns(inspector, outline, entries);
    const isInnermost = inspector.latestLevel - level < inspector.compact;
    const taken =
      entries.length + inspector.indentation + outline.opening.length + outline.base.length + 10;
    if (
      isInnermost &&
      lines.length === entries.length &&
      fitsOnLine(inspector, outline, lines, taken)
    ) {
      const line = joinTexts(lines, ", ");
      if (!containsText(line, "\n")) return `${opening} ${line} ${outline.closing}`;
    }
  }
  const margin = `\n${spaces(inspector.indentation)}`;
  return `${opening}${margin}  ${joinTexts(lines, `,${margin}  `)}${margin}${outline.closing}`;
}

function layOutCompactly(inspector: Inspector, outline: Outline, entries: List<string>): string {
  const opening = outline.base === "" ? outline.opening : `${outline.opening} ${outline.base}`;
  if (fitsOnLine(inspector, outline, entries, 0)) {
    return `${opening} ${joinTexts(entries, ", ")} ${outline.closing}`;
  }
  const margin = `\n${spaces(inspector.indentation)}  `;
  const gap = opening.length === 1 ? " " : margin;
  return `${opening}${gap}${joinTexts(entries, `,${margin}`)} ${outline.closing}`;
}

function fitsOnLine(
  inspector: Inspector,
  outline: Outline,
  entries: List<string>,
  taken: int,
): boolean {
  let length = taken + entries.length;
  if (length + entries.length > inspector.breakLength) return false;
  for (let index = 0; index < entries.length; index++) {
    length += visibleText(inspector, entries.at(index)).length;
  }
  return length <= inspector.breakLength && !containsText(outline.base, "\n");
}

export function visibleText(inspector: Inspector, text: string): string {
  return inspector.colors ? withoutColours(text) : text;
}

/** Gives the rows, or the entries themselves if they are too long or too uneven for columns. */
function setInColumns(inspector: Inspector, outline: Outline, entries: List<string>): List<string> {
  // A last entry of "... more items" has a row to itself.
  const count = entries.length > inspector.maxArrayLength ? entries.length - 1 : entries.length;
  const widths = new IntList(count);
  for (let index = 0; index < count; index++) {
    widths[index] = displayWidth(visibleText(inspector, entries.at(index)));
  }
  const columns = columnCount(inspector, widths, entries.length);
  if (columns <= 1) return entries;
  const columnWidths = new IntList(columns);
  for (let index = 0; index < count; index++) {
    columnWidths[index % columns] = max(columnWidths[index % columns], widths[index]);
  }

  const alignsRight = holdsOnlyNumbers(outline.object, entries.length);
  const rows = new List<string>();
  const row = new StringBuilder();
  for (let index = 0; index < count; index++) {
    const padding = spaces(columnWidths[index % columns] - widths[index]);
    if (alignsRight) row.append(padding);
    row.append(entries.at(index));
    if ((index + 1) % columns === 0 || index + 1 === count) {
      rows.push(row.finish());
      row.length = 0;
    } else {
      row.append(alignsRight ? ", " : `, ${padding}`);
    }
  }
  if (count < entries.length) rows.push(entries.at(count));
  return rows;
}

function columnCount(inspector: Inspector, widths: IntList, entryCount: int): int {
  let total = 0;
  let widest = 0;
  for (let index = 0; index < widths.length; index++) {
    total += widths[index] + SEPARATOR_WIDTH;
    widest = max(widest, widths[index]);
  }
  const column = widest + SEPARATOR_WIDTH;
  const room = inspector.breakLength - inspector.indentation;
  if (column * 3 >= room || (total <= column * 5 && widest > 6)) return 1;
  const unevenness = squareRoot(column - total / entryCount);
  const effective = max(column - 3 - unevenness, 1.0);
  const forSquare = squareRoot(CHARACTER_ASPECT * effective * widths.length) / effective;
  const most = min(quotient(room, column), min(inspector.compact * 4, MOST_COLUMNS));
  return min(truncate(forSquare + 0.5), most);
}

function holdsOnlyNumbers(list: JSObject, count: int): boolean {
  for (let index = 0; index < count; index++) {
    const item = getIndex(list, index);
    if (!isNumber(item) && !(item instanceof Numeric)) return false;
  }
  return true;
}
