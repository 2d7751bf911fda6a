/**
 * Writes the heap in the format of V8's snapshots, which Chromium's developer tools open. Nothing
 * here allocates on the heap, so cells stay where they are and their addresses name them. Edges are
 * never stored: they are walked once to find the nodes, once to be counted, and once to be written.
 */
import { findRoots } from "../../heap/roots.ts";
import { integerOf } from "../../heap/values.ts";
import { namesCell, readWord, WORD, WordStack } from "../../heap/words.ts";
import {
  bitsOf,
  frameAddress,
  hasStackMaps,
  type int,
  min,
  nullPointer,
  type Pointer,
  quotient,
  reinterpret,
  staticBytes,
  store,
  type uint8,
  type Value,
  type word,
} from "../../system.ts";
import { cellOfString, flatUnitAt, IndirectString } from "../core/string.ts";
import { cellNamedBy, EdgeKind, type EdgeVisitor, visitEdges } from "./edges.ts";
import { findSnapshotNodes, kindOfNode, nameOfNode, sizeOfNode, snapshotNodes } from "./nodes.ts";
import { Numbering, UNNUMBERED } from "./numbering.ts";

declare function fwrite(bytes: Pointer, size: word, count: word, file: Pointer): word;

const NODE_FIELDS = 7;
/** A longer string is cut short. */
const LONGEST_NAME = 1024;
const BUFFER_SIZE = 16384;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;

const buffer = staticBytes(BUFFER_SIZE);
let buffered: int = 0;
let output: Pointer = nullPointer;
/** Whether the next item of the array that is being written is its first. */
let isFirstItem: boolean = true;
let edgeTotal: int = 0;
/** For each node, how many edges there are up to and with its own. */
const edgeTotals = new WordStack();
const names = new Numbering(new WordStack(), new WordStack());

/** @noinline @collects */
export function writeSnapshot(file: Pointer): void {
  output = file;
  findRoots(hasStackMaps ? frameAddress() : nullPointer);
  findSnapshotNodes();
  edgeTotal = 0;
  for (let number = 0; number < snapshotNodes.count; number++) {
    visitEdges(snapshotNodes.wordAt(number), countEdge, countEphemeron);
    edgeTotals.add(edgeTotal);
  }
  writeHeader();
  writeNodes();
  startArray('],\n"edges":[');
  for (let number = 0; number < snapshotNodes.count; number++) {
    visitEdges(snapshotNodes.wordAt(number), writeEdge, writeEphemeronEdges);
  }
  writeText('],\n"trace_function_infos":[],\n"trace_tree":[],\n"samples":[],\n"locations":[');
  startArray('],\n"strings":[');
  for (let number = 0; number < names.count; number++) {
    writeName(reinterpret<string>(cellNamedBy(names.wordAt(number))));
  }
  writeText("]}\n");
  flush();
  snapshotNodes.reset();
  names.reset();
  edgeTotals.reset();
}

function writeHeader(): void {
  writeText('{"snapshot":{"meta":{"node_fields":["type","name","id","self_size","edge_count",');
  writeText('"trace_node_id","detachedness"],"node_types":[["hidden","array","string","object",');
  writeText('"code","closure","regexp","number","native","synthetic","concatenated string",');
  writeText('"sliced string","symbol","bigint","object shape"],"string","number","number",');
  writeText('"number","number","number"],"edge_fields":["type","name_or_index","to_node"],');
  writeText('"edge_types":[["context","element","property","internal","hidden","shortcut",');
  writeText('"weak"],"string_or_number","node"],"trace_function_info_fields":[],');
  writeText('"trace_node_fields":[],"sample_fields":["timestamp_us","last_assigned_id"],');
  writeText('"location_fields":["object_index","script_id","line","column"]},"node_count":');
  writeDigits(snapshotNodes.count);
  writeText(',"edge_count":');
  writeDigits(edgeTotal);
  writeText(',"trace_function_count":0},\n');
}

function writeNodes(): void {
  startArray('"nodes":[');
  let earlierEdges = 0;
  for (let number = 0; number < snapshotNodes.count; number++) {
    const node = snapshotNodes.wordAt(number);
    const edges = readWord(edgeTotals.start + number * WORD);
    writeItem(kindOfNode(node));
    writeItem(names.numberOf(bitsOf(nameOfNode(node))));
    // Chromium takes an even id for an object that is not JavaScript's.
    writeItem(2 * number + 1);
    writeItem(sizeOfNode(node));
    writeItem(edges - earlierEdges);
    writeText(",0,0\n");
    earlierEdges = edges;
  }
}

/** The target of a weak edge may be no node. */
function isWritten(kind: EdgeKind, target: int): boolean {
  if (kind === EdgeKind.Weak) return namesCell(target) && snapshotNodes.find(target) !== UNNUMBERED;
  return kind === EdgeKind.Shortcut || namesCell(target);
}

function countEdge(kind: EdgeKind, _name: Value, target: int): void {
  if (isWritten(kind, target)) edgeTotal++;
}

function writeEdge(kind: EdgeKind, name: Value, target: int): void {
  if (!isWritten(kind, target)) return;
  const isIndex = kind === EdgeKind.Element || kind === EdgeKind.Hidden;
  writeItem(kind);
  writeItem(isIndex ? integerOf(name) : names.numberOf(bitsOf(name)));
  writeItem(snapshotNodes.find(target) * NODE_FIELDS);
  writeText("\n");
}

function countEphemeron(key: int, value: int): void {
  visitEphemeron(key, value, countEdge);
}

function writeEphemeronEdges(key: int, value: int): void {
  visitEphemeron(key, value, writeEdge);
}

function visitEphemeron(key: int, value: int, visit: EdgeVisitor): void {
  if (!isWritten(EdgeKind.Weak, key)) return;
  visit(EdgeKind.Weak, "key", key);
  visit(EdgeKind.Internal, "value", value);
}

/** Of a rope, which could not be flattened without allocating, only its first piece is written. */
function writeName(name: string): void {
  let cell = cellOfString(name);
  let start = 0;
  let length = min(cell.length, LONGEST_NAME);
  while (cell instanceof IndirectString) {
    if (cell.right === undefined) start = cell.start;
    cell = cellOfString(cell.left);
    length = min(length, cell.length);
  }
  writeText(isFirstItem ? '"' : ',\n"');
  isFirstItem = false;
  for (let index = start; index < start + length; index++) {
    const unit = flatUnitAt(cell, index);
    if (unit >= 0x20 && unit < 0x7f && unit !== QUOTE && unit !== BACKSLASH) {
      writeByte(unit);
      continue;
    }
    writeText("\\u");
    for (let shift = 12; shift >= 0; shift -= 4) {
      writeByte("0123456789abcdef".charCodeAt((unit >> shift) & 15));
    }
  }
  writeByte(QUOTE);
}

function startArray(opening: string): void {
  writeText(opening);
  isFirstItem = true;
}

function writeItem(number: int): void {
  if (!isFirstItem) writeByte(0x2c);
  isFirstItem = false;
  writeDigits(number);
}

function writeDigits(number: int): void {
  if (number >= 10) writeDigits(quotient(number, 10));
  writeByte(0x30 + (number % 10));
}

/** @noinline */
function writeText(literal: string): void {
  const cell = cellOfString(literal);
  for (let index = 0; index < cell.length; index++) writeByte(flatUnitAt(cell, index));
}

/** @inline */
function writeByte(byte: int): void {
  if (buffered === BUFFER_SIZE) flush();
  store<uint8>(buffer, buffered++, byte);
}

/** @noinline */
function flush(): void {
  fwrite(buffer, 1, buffered, output);
  buffered = 0;
}
