/**
 * Turns a switch whose cases only pick constants into loads from tables, which no processor
 * mispredicts. It adds globals, so it belongs to the module stage. Spoils the graph's analyses.
 */
import type { Func } from "../../ir/function.ts";
import type { Block, Edge, Value } from "../../ir/ids.ts";
import {
  Attribute,
  type DataRelocation,
  GlobalKind,
  type Module,
  NO_GLOBAL,
} from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { sizeOf, Type } from "../../ir/types.ts";
import type { FunctionContext } from "../context.ts";

const FEWEST_EDGES = 4;
const MOST_ENTRIES_PER_CASE = 8;

export function makeLookupTables(context: FunctionContext): boolean {
  const { fn, graph } = context;
  let changed = false;
  for (const block of graph.blocks()) {
    if (fn.op(fn.terminator(block)) !== Op.Switch || fn.successorCount(block) < FEWEST_EDGES)
      continue;
    const entries = tableEntries(fn, block);
    if (entries === null) continue;
    replaceSwitch(context, block, entries);
    changed = true;
  }
  return changed;
}

/** The edge for each value from the least case to the greatest, if they all only pick constants. */
function tableEntries(fn: Func, block: Block): Edge[] | null {
  const cases = fn.switchCases(fn.terminator(block));
  if (cases.length === 0) return null;
  const { low } = cases[0];
  if (cases[cases.length - 1].high - low >= cases.length * MOST_ENTRIES_PER_CASE) return null;
  const entries: Edge[] = [];
  for (const entry of cases) {
    while (entries.length < entry.low - low) entries.push(fn.edge(block, 0));
    while (entries.length <= entry.high - low) entries.push(fn.edge(block, entry.edge));
  }
  const join = fn.edgeTarget(entries[0]);
  if (entries.some((edge) => fn.edgeTarget(edge) !== join)) return null;
  const isTabular = (_: Value, index: number): boolean => {
    const column = entries.map((edge) => fn.edgeArgument(edge, index));
    return isUniform(column) || column.every((value) => fitsTable(fn, value));
  };
  return fn.parameters(join).every(isTabular) ? entries : null;
}

function isUniform(column: readonly Value[]): boolean {
  return column.every((value) => value === column[0]);
}

function fitsTable(fn: Func, value: Value): boolean {
  const op = fn.op(value);
  return op === Op.Integer || op === Op.Float || op === Op.GlobalAddress;
}

function replaceSwitch(
  { module, fn, builder }: FunctionContext,
  block: Block,
  entries: Edge[],
): void {
  const terminator = fn.terminator(block);
  const value = fn.first(terminator);
  const type = fn.type(value);
  const { low } = fn.switchCases(terminator)[0];
  const join = fn.edgeTarget(entries[0]);
  const columns = fn
    .parameters(join)
    .map((_, at) => entries.map((edge) => fn.edgeArgument(edge, at)));
  const fallback = fn.successor(block, 0);
  const fallbackValues = fn.edgeArguments(fn.edge(block, 0));

  builder.at(terminator);
  fn.removeTerminator(block);
  const lookup = fn.addBlock();
  const index = builder.atEnd(block).binary(Op.Add, value, fn.fromBits(type, -low));
  const isInside = builder.withConstant(Op.ULe, index, entries.length - 1);
  builder.branch(isInside, lookup, fallback, undefined, [], fallbackValues);
  const wideIndex = builder.atEnd(lookup).resize(builder.word, index, false);
  const values = columns.map((column) => {
    if (isUniform(column)) return column[0];
    const isByte = column.every((entry) => fn.isSmallInteger(entry) && fn.low(entry) >>> 8 === 0);
    const wanted = fn.type(column[0]);
    const stored = isByte && wanted <= Type.I64 ? Type.I8 : wanted;
    const size = sizeOf(stored, fn.target);
    const table = fn.globalAddress(addTable(module, fn, column, size));
    const address = builder.ptrAdd(table, builder.withConstant(Op.Mul, wideIndex, size));
    return builder.convert(Op.ZeroExtend, wanted, builder.load(stored, address));
  });
  builder.jump(join, values);
}

function addTable(module: Module, fn: Func, column: readonly Value[], size: number): number {
  const bytes = new Uint8Array(column.length * size);
  const relocations: DataRelocation[] = [];
  column.forEach((value, index) => {
    const offset = index * size;
    if (fn.op(value) === Op.GlobalAddress) {
      const addend = fn.addressOffset(value);
      relocations.push({ offset, size, target: fn.immediate(value), minus: NO_GLOBAL, addend });
      return;
    }
    for (let byte = 0; byte < size; byte++) {
      bytes[offset + byte] = (byte < 4 ? fn.low(value) : fn.high(value)) >> ((byte % 4) * 8);
    }
  });
  const table = module.declareUnique("switch_table", GlobalKind.Data);
  table.attributes = Attribute.Constant;
  table.alignment = size;
  table.data = { size: bytes.length, bytes, relocations };
  return table.id;
}
