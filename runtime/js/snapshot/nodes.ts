/** Which cells a snapshot holds, and what each is called. */
import { Box, EphemeronList, Layout, Sequence } from "../../heap/cell.ts";
import { ExternalMemory } from "../../heap/external.ts";
import { CELL_TAG, HeapNumber } from "../../heap/values.ts";
import { namesCell, readWord, sizeOfCell, WORD, WordStack, writeWord } from "../../heap/words.ts";
import { type int, reinterpret, type Value } from "../../system.ts";
import { JSBigInt } from "../bigint/bigint.ts";
import { FunctionInfo, JSFunction } from "../core/function.ts";
import { JSObject, Overflow } from "../core/object.ts";
import { IndirectString, isString } from "../core/string.ts";
import { JSSymbol } from "../core/symbol.ts";
import { Anchor, cellNamedBy, EdgeKind, taggedSlotAt, visitEdges } from "./edges.ts";
import { Numbering, UNNUMBERED } from "./numbering.ts";

/** In the order of the file's `node_types`. */
export enum NodeKind {
  Hidden,
  Array,
  String,
  Object,
  Code,
  Closure,
  RegExp,
  Number,
  Native,
  Synthetic,
  Rope,
  Slice,
  Symbol,
  BigInt,
  Shape,
}

export const snapshotNodes = new Numbering(new WordStack(), new WordStack());
/** The keys of ephemerons that were met before them, and for each, where its last waiter ends. */
const awaitedKeys = new Numbering(new WordStack(), new WordStack());
const lastWaiters = new WordStack();
/** Pairs of a value, and where the waiter before it for the same key ends, or 0. */
const waiters = new WordStack();

/** Numbers the anchors and all that they keep alive. The roots must have been found. */
export function findSnapshotNodes(): void {
  snapshotNodes.numberOf(Anchor.Root);
  snapshotNodes.numberOf(Anchor.Variables);
  snapshotNodes.numberOf(Anchor.StaticCells);
  for (let number = 0; number < snapshotNodes.count; number++) {
    const node = snapshotNodes.wordAt(number);
    visitEdges(node, discoverTarget, discoverEphemeron);
    const awaited = awaitedKeys.find(node);
    let end = awaited === UNNUMBERED ? 0 : readWord(lastWaiters.start + awaited * WORD);
    for (; end !== 0; end = readWord(waiters.start + end - WORD)) {
      snapshotNodes.numberOf(readWord(waiters.start + end - 2 * WORD));
    }
  }
  awaitedKeys.reset();
  lastWaiters.reset();
  waiters.reset();
}

function discoverTarget(kind: EdgeKind, _name: Value, target: int): void {
  if (kind !== EdgeKind.Weak && namesCell(target)) snapshotNodes.numberOf(target);
}

function discoverEphemeron(key: int, value: int): void {
  if (!namesCell(value)) return;
  if (snapshotNodes.find(key) !== UNNUMBERED) {
    snapshotNodes.numberOf(value);
    return;
  }
  const offset = awaitedKeys.numberOf(key) * WORD;
  if (offset === lastWaiters.size) lastWaiters.add(0);
  waiters.addPair(value, readWord(lastWaiters.start + offset));
  writeWord(lastWaiters.start + offset, waiters.size);
}

/** Chromium measures distances only from the root's children that are not synthetic. */
export function kindOfNode(node: int): NodeKind {
  if (!namesCell(node)) return node === Anchor.Root ? NodeKind.Synthetic : NodeKind.Object;
  const cell = cellNamedBy(node);
  if (cell instanceof JSObject) {
    return cell instanceof JSFunction && !cell.isProxy() ? NodeKind.Closure : NodeKind.Object;
  }
  if (cell instanceof IndirectString)
    return cell.right === undefined ? NodeKind.Slice : NodeKind.Rope;
  if (isString(cell)) return NodeKind.String;
  if (cell instanceof JSSymbol) return NodeKind.Symbol;
  if (cell instanceof JSBigInt) return NodeKind.BigInt;
  if (cell instanceof HeapNumber) return NodeKind.Number;
  if (cell instanceof ExternalMemory) return NodeKind.Native;
  if (cell instanceof FunctionInfo) return NodeKind.Code;
  if (cell instanceof Layout) return NodeKind.Shape;
  if (cell instanceof Box) return NodeKind.Object;
  return cell instanceof Sequence ? NodeKind.Array : NodeKind.Hidden;
}

export function nameOfNode(node: int): string {
  if (node === Anchor.Root) return "";
  if (node === Anchor.Variables) return "(Variables)";
  if (node === Anchor.StaticCells) return "(Static objects)";
  const cell = cellNamedBy(node);
  if (cell instanceof JSObject) return nameOfObject(cell);
  if (cell instanceof IndirectString) {
    return cell.right === undefined ? reinterpret<string>(cell) : "(concatenated string)";
  }
  if (isString(cell)) return cell;
  if (cell instanceof JSSymbol) return cell.description ?? "symbol";
  if (cell instanceof JSBigInt) return "bigint";
  if (cell instanceof HeapNumber) return "heap number";
  if (cell instanceof ExternalMemory) return "system / JSArrayBufferData";
  if (cell instanceof FunctionInfo) return cell.name;
  if (cell instanceof Layout) return "system / Map";
  if (cell instanceof Box) return "system / Context";
  if (cell instanceof Overflow) return "(object properties)";
  if (cell instanceof EphemeronList) return "(weak table)";
  return cell instanceof Sequence ? "(object elements)" : "system";
}

export function sizeOfNode(node: int): int {
  if (!namesCell(node)) return 0;
  const cell = cellNamedBy(node);
  const size = sizeOfCell(node - CELL_TAG, cell.layout);
  return cell instanceof ExternalMemory ? size + cell.usedSize : size;
}

/**
 * That of the nearest constructor that has one, found without running any of the program's code.
 */
function nameOfObject(object: JSObject): string {
  if (object.isProxy()) return "Proxy";
  if (object instanceof JSFunction) return object.info.name;
  for (let link = object.shape.prototype; link !== null; link = link.shape.prototype) {
    const maker = ownConstructor(link);
    if (maker instanceof JSFunction && maker.info.name.length > 0) return maker.info.name;
  }
  return "Object";
}

/** A prototype is made with it, so it is among the first few properties if it is there at all. */
const LONGEST_SEARCH = 64;

function ownConstructor(prototype: JSObject): Value {
  const shape = prototype.shape;
  for (let slot = 0; slot < shape.count && slot < LONGEST_SEARCH; slot++) {
    if (shape.table.keyAt(slot) === "constructor") return taggedSlotAt(prototype, slot);
  }
  return undefined;
}
