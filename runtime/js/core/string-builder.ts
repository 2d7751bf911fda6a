/** Builds a flat string piece by piece. It stays Latin-1 until a wider unit comes. */
import { Cell } from "../../heap/cell.ts";
import { advance, type int, itemsOf, max, min, reinterpret, unlikely } from "../../system.ts";
import {
  asString,
  baseOf,
  checkStringLength,
  copyBytes,
  copyUnits,
  flatUnitAt,
  Latin1String,
  LONGEST_STRING,
  makeFlatString,
  type StringCell,
  startOf,
  stringOfUnit,
  WideString,
} from "./string.ts";

const NO_UNITS = new Latin1String(0);

export class StringBuilder extends Cell {
  /** The first `length` are in use. */
  units: StringCell = NO_UNITS;
  length: int = 0;
  isWide: boolean = false;

  /** @inline */
  appendUnit(unit: int): void {
    if (unlikely(this.length === this.units.length || (unit > 0xff && !this.isWide))) {
      this.reserve(1, unit > 0xff);
    }
    if (this.isWide) reinterpret<WideString>(this.units)[this.length++] = unit;
    else reinterpret<Latin1String>(this.units)[this.length++] = unit;
  }

  appendCodePoint(point: int): void {
    if (point <= 0xffff) {
      this.appendUnit(point);
      return;
    }
    this.appendUnit(0xd7c0 + (point >> 10));
    this.appendUnit(0xdc00 | (point & 0x3ff));
  }

  append(text: string): void {
    this.appendRange(text, 0, text.length);
  }

  appendRange(text: string, start: int, end: int): void {
    const base = baseOf(text);
    const count = end - start;
    const needsWide = base instanceof WideString;
    if (this.length + count > this.units.length || (needsWide && !this.isWide)) {
      this.reserve(count, needsWide);
    }
    const from = startOf(text) + start;
    if (this.isWide) copyUnits(this.units, this.length, base, from, count);
    else copyBytes(advance(itemsOf(this.units), this.length), advance(itemsOf(base), from), count);
    this.length += count;
  }

  /** Makes room for `count` more units. @noinline */
  reserve(count: int, needsWide: boolean): void {
    const needed = this.length + count;
    checkStringLength(needed);
    this.isWide = this.isWide || needsWide;
    const units = makeFlatString(
      min(max(needed, this.length * 2 + 48), LONGEST_STRING),
      this.isWide,
    );
    copyUnits(units, 0, this.units, 0, this.length);
    this.units = units;
  }

  /** The text so far. The builder may go on being used. */
  finish(): string {
    if (this.length <= 1) return this.length === 0 ? "" : stringOfUnit(flatUnitAt(this.units, 0));
    const flat = makeFlatString(this.length, this.isWide);
    copyUnits(flat, 0, this.units, 0, this.length);
    return asString(flat);
  }
}
