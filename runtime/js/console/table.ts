/** The boxes that `console.table` draws. */
import { Cell } from "../../heap/cell.ts";
import { hole, type int, max, reinterpret, type Value } from "../../system.ts";
import { JSTypedArray } from "../buffers/typed-array.ts";
import { Collection } from "../collections/collection.ts";
import { CollectionIterator } from "../collections/iterator.ts";
import { toKey, toObject, toText } from "../core/convert.ts";
import { isCallable } from "../core/function.ts";
import { describeKey } from "../core/key.ts";
import { List } from "../core/list.ts";
import { makeObjectWith } from "../core/make.ts";
import { JSObject } from "../core/object.ts";
import { getProperty, isArray, listOfArrayLike } from "../core/properties.ts";
import { Listing, listProperties } from "../object/enumerate.ts";
import { repeatedTo } from "../string/repeat.ts";
import { hasPairs, previewMembers } from "./contents.ts";
import { inspectAt } from "./inspect.ts";
import { Inspector, NO_LIMIT } from "./inspector.ts";
import { joinTexts, spaces } from "./text.ts";
import { displayWidth, withoutColours } from "./width.ts";

class Column extends Cell {
  /** By row. It ends at the last one that has anything. */
  private readonly cells: List<string> = new List<string>();
  width: int;

  constructor(readonly heading: string) {
    super();
    this.width = visibleWidth(heading);
  }

  put(row: int, text: string): void {
    while (this.cells.length <= row) this.cells.push("");
    this.cells.items[row] = text;
    this.width = max(this.width, visibleWidth(text));
  }

  /** Row -1 is the heading. */
  paddedAt(row: int): string {
    const text = row < 0 ? this.heading : row < this.cells.length ? this.cells.at(row) : "";
    return text + spaces(this.width - visibleWidth(text));
  }
}

function visibleWidth(text: string): int {
  return displayWidth(withoutColours(text));
}

/** `chosen` is an array of the properties to show, or undefined for all. */
export function drawTable(data: JSObject, chosen: Value, colors: boolean): string {
  const columns = new List<Column>();
  const isCollection = data instanceof Collection || data instanceof CollectionIterator;
  const rowCount = isCollection
    ? tabulateMembers(columns, data, colors)
    : tabulateProperties(columns, data, chosen, colors);
  const lines = new List<string>();
  lines.push(drawRule(columns, "┌", "┬", "┐"));
  lines.push(drawRow(columns, -1));
  lines.push(drawRule(columns, "├", "┼", "┤"));
  for (let row = 0; row < rowCount; row++) lines.push(drawRow(columns, row));
  lines.push(drawRule(columns, "└", "┴", "┘"));
  return joinTexts(lines, "\n");
}

function drawRule(columns: List<Column>, left: string, between: string, right: string): string {
  const parts = new List<string>();
  for (const column of columns.finish()) parts.push(repeatedTo("─", column.width + 2));
  return left + joinTexts(parts, between) + right;
}

function drawRow(columns: List<Column>, row: int): string {
  const parts = new List<string>();
  for (const column of columns.finish()) parts.push(column.paddedAt(row));
  return `│ ${joinTexts(parts, " │ ")} │`;
}

function inspectCell(value: Value, colors: boolean): string {
  const inspector = new Inspector(colors);
  const isRecord =
    value instanceof JSObject &&
    !isCallable(value) &&
    !isArray(value) &&
    !(value instanceof JSTypedArray);
  inspector.depth = isRecord && listProperties(toObject(value), Listing.Keys).length > 2 ? -1 : 0;
  inspector.maxArrayLength = 3;
  inspector.breakLength = NO_LIMIT;
  return inspectAt(inspector, value, 0);
}

/** Returns the number of rows, as does `tabulateProperties`. */
function tabulateMembers(columns: List<Column>, data: JSObject, colors: boolean): int {
  const indexes = new Column("(iteration index)");
  const keys = new Column("Key");
  const values = new Column("Values");
  columns.push(indexes);
  if (hasPairs(data)) columns.push(keys);
  columns.push(values);
  const members = previewMembers(data);
  if (members === undefined) return 0;
  let row = 0;
  for (let member = members.step(); member !== hole; member = members.step()) {
    indexes.put(row, inspectCell(row, colors));
    if (hasPairs(data)) keys.put(row, inspectCell(getProperty(member, 0), colors));
    values.put(row++, inspectCell(hasPairs(data) ? getProperty(member, 1) : member, colors));
  }
  return row;
}

function tabulateProperties(
  columns: List<Column>,
  data: JSObject,
  chosen: Value,
  colors: boolean,
): int {
  const indexes = new Column("(index)");
  const primitives = new Column("Values");
  let hasPrimitives = false;
  // An object keeps the columns, so that they come in the order of its keys.
  const byKey = makeObjectWith(null);
  const names = listProperties(data, Listing.Keys);
  for (let row = 0; row < names.length; row++) {
    indexes.put(row, toText(names.items[row]));
    const item = data.get(toKey(names.items[row]), data);
    if (chosen === undefined && !(item instanceof JSObject)) {
      hasPrimitives = true;
      primitives.put(row, inspectCell(item, colors));
      continue;
    }
    for (const name of listOfArrayLike(chosen ?? listProperties(toObject(item), Listing.Keys))) {
      const key = toKey(name);
      if (!byKey.hasOwn(key)) byKey.create(key, new Column(describeKey(key)));
      if (!(item instanceof JSObject) || !item.hasOwn(key)) continue;
      reinterpret<Column>(byKey.get(key, byKey)).put(row, inspectCell(item.get(key, item), colors));
    }
  }
  columns.push(indexes);
  for (const key of byKey.ownKeys()) columns.push(reinterpret<Column>(byKey.get(key, byKey)));
  if (hasPrimitives) columns.push(primitives);
  return names.length;
}
