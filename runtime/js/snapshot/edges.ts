/** What each node of a snapshot refers to, in the terms that V8 uses for its own heap. */
import { Box, type Cell, EphemeronList, WeakList } from "../../heap/cell.ts";
import { readEphemeronValue, readWeak } from "../../heap/manager.ts";
import { nextStaticCell, rootSlots } from "../../heap/roots.ts";
import { CELL_TAG, integerOf, isCell, isInteger } from "../../heap/values.ts";
import { isTaggedAt, readWord, scannedSize, sizeOfCell, WORD } from "../../heap/words.ts";
import {
  bitsOf,
  type int,
  load,
  reinterpret,
  staticBytes,
  store,
  type Value,
  wordAt,
} from "../../system.ts";
import { Collection } from "../collections/collection.ts";
import { JSArray } from "../core/array.ts";
import { JSFunction } from "../core/function.ts";
import { JSObject } from "../core/object.ts";
import { Shape } from "../core/shape.ts";
import { IndirectString } from "../core/string.ts";
import { JSSymbol } from "../core/symbol.ts";

/** In the order of the file's `edge_types`. */
export enum EdgeKind {
  Context,
  Element,
  Property,
  Internal,
  Hidden,
  Shortcut,
  Weak,
}

/**
 * The first nodes stand for no cell. Their words are their numbers, shifted to look like integers.
 */
export enum Anchor {
  Root = 0,
  Variables = 4,
  StaticCells = 8,
}

/** An element or a hidden edge is named by an integer, and any other by a string. */
export type EdgeVisitor = (kind: EdgeKind, name: Value, target: int) => void;
/** The value is held only while the key is. */
export type EphemeronVisitor = (key: int, value: int) => void;

const parkedWord = staticBytes(WORD);

/** It goes through memory, since a reference made of computed bits would never be counted. */
export function cellNamedBy(word: int): Cell {
  park(word);
  return reinterpret<Cell>(load<Value>(parkedWord, 0));
}

/** @noinline */
function park(word: int): void {
  store<int>(parkedWord, 0, word);
}

/** A target may be any tagged word. */
export function visitEdges(node: int, visit: EdgeVisitor, visitEphemeron: EphemeronVisitor): void {
  if (node <= Anchor.StaticCells) {
    visitAnchor(node, visit);
    return;
  }
  const cell = cellNamedBy(node);
  if (cell instanceof WeakList) {
    for (let at = 0; at < cell.length; at++) {
      if (cell[at] !== 0) visit(EdgeKind.Weak, "target", bitsOf(readWeak(cell, at)));
    }
  } else if (cell instanceof EphemeronList) {
    for (let at = 0; at < cell.length; at += 2) {
      const key = cell[at] === 0 ? undefined : readWeak(cell, at);
      if (isCell(key)) visitEphemeron(bitsOf(key), bitsOf(readEphemeronValue(cell, at)));
    }
  } else if (cell instanceof JSObject) {
    visitObject(cell, visit);
  } else {
    visitFields(cell, scannedSize(sizeOfCell(node - CELL_TAG, cell.layout), cell.layout), visit);
  }
}

function visitAnchor(anchor: int, visit: EdgeVisitor): void {
  let index = 0;
  if (anchor === Anchor.Root) {
    visit(EdgeKind.Shortcut, "variables", Anchor.Variables);
    visit(EdgeKind.Shortcut, "static", Anchor.StaticCells);
  } else if (anchor === Anchor.Variables) {
    for (let at = rootSlots.start; at < rootSlots.top; at += WORD) {
      visit(EdgeKind.Element, index++, readWord(readWord(at)));
    }
  } else {
    for (let cell = nextStaticCell(0); cell !== 0; cell = nextStaticCell(cell)) {
      visit(EdgeKind.Element, index++, cell + CELL_TAG);
    }
  }
}

function visitObject(object: JSObject, visit: EdgeVisitor): void {
  const shape = object.shape;
  for (let slot = 0; slot < shape.count; slot++) {
    const value = taggedSlotAt(object, slot);
    if (shape.table.isDeleted(slot) || !isCell(value)) continue;
    const key: Value = shape.table.keyAt(slot);
    if (isInteger(key) && integerOf(key) < 1 << 31) visit(EdgeKind.Element, key, bitsOf(value));
    else visit(EdgeKind.Property, nameOfKey(key), bitsOf(value));
  }
  if (object instanceof JSArray && object.isDense) {
    for (let index = 0; index < object.length; index++) {
      if (isCell(object.items[index])) visit(EdgeKind.Element, index, bitsOf(object.items[index]));
    }
  }
  if (shape.prototype !== null) visit(EdgeKind.Property, "__proto__", bitsOf(shape.prototype));
  visitFields(object, shape.offsetOfSlot(0), visit);
}

/** Undefined for a bare double, which might have to be boxed. */
export function taggedSlotAt(object: JSObject, slot: int): Value {
  const shape = object.shape;
  return slot < shape.inlineCount && shape.isUnboxed(slot) ? undefined : object.slotAt(slot);
}

function nameOfKey(key: Value): Value {
  if (key instanceof JSSymbol) return key.description ?? "<symbol>";
  return isInteger(key) ? "<index>" : key;
}

function visitFields(cell: Cell, end: int, visit: EdgeVisitor): void {
  if (cell.layout instanceof Shape) visit(EdgeKind.Internal, "map", bitsOf(cell.layout));
  for (let offset = WORD; offset < end; offset += WORD) {
    if (!isTaggedAt(offset, cell.layout)) continue;
    const field = wordAt(cell, offset);
    if (!isCell(field)) continue;
    const name = nameOfField(cell, field);
    if (name !== undefined) visit(EdgeKind.Internal, name, bitsOf(field));
    else if (cell instanceof JSFunction) visit(EdgeKind.Context, "captured", bitsOf(field));
    else visit(EdgeKind.Hidden, offset >> 3, bitsOf(field));
  }
}

function nameOfField(cell: Cell, field: Value): string | undefined {
  if (cell instanceof JSObject && field === cell.extra) return "properties";
  if (cell instanceof JSArray && field === cell.items) return "elements";
  if (cell instanceof Collection && field === cell.entries) return "table";
  if (cell instanceof JSFunction && field === cell.info) return "shared";
  if (cell instanceof Box) return "value";
  if (!(cell instanceof IndirectString)) return undefined;
  if (cell.right === undefined) return "parent";
  return bitsOf(field) === bitsOf(cell.left) ? "first" : "second";
}
