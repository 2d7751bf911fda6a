/** What the positions of a stored module mean: places in its source files, and inlined calls. */
import { damaged, type Reader, type Writer } from "../ir/binary/stream.ts";
import { ENTRY, NO_VALUE } from "../ir/ids.ts";
import type { Module, SourceLocation } from "../ir/module.ts";
import { hasTrait, mayTrap, Trait } from "../ir/ops.ts";

/** The positions of definitions, of what may trap, and of branches, which profiles name. */
function positionsOf(module: Module): Int32Array {
  const positions = new Set(module.inlinedPositions.flatMap((entry) => entry.slice(0, 2)));
  for (const { body: fn, position } of module.globals) {
    positions.add(position);
    for (let block = ENTRY; fn !== null && block < fn.blockCount; block++) {
      for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
        const op = fn.op(inst);
        if (module.keepsAllPlaces || mayTrap(op) || hasTrait(op, Trait.Terminator))
          positions.add(fn.position(inst));
      }
    }
  }
  return Int32Array.from(positions).sort();
}

/** The module's bodies must not be packed. Each number of a place is its change from the last. */
export function writePlaces(out: Writer, module: Module): void {
  const files = new Map<string, number>();
  const rows: number[][] = [];
  for (const position of positionsOf(module)) {
    const location = position > 0 ? module.locate(position) : null;
    if (location === null) continue;
    if (!files.has(location.file)) files.set(location.file, files.size);
    rows.push([position, files.get(location.file) ?? 0, location.line, location.column]);
  }
  out.list([...files.keys()], (file) => out.text(file));
  for (const table of [rows, module.inlinedPositions]) {
    out.unsigned(table.length);
    for (const [index, row] of table.entries())
      for (const [field, number] of row.entries())
        out.signed(number - (index === 0 ? 0 : table[index - 1][field]));
  }
}

const PLACE_FIELDS = 4;
const INLINING_FIELDS = 3;

function readTable(input: Reader, width: number): Int32Array {
  const table = new Int32Array(input.count() * width);
  for (let index = 0; index < table.length; index++)
    table[index] = input.signed() + (index < width ? 0 : table[index - width]);
  return table;
}

export function readPlaces(input: Reader, module: Module): void {
  const files = input.list(() => input.text());
  const places = readTable(input, PLACE_FIELDS);
  const inlinings = readTable(input, INLINING_FIELDS);
  const { inlinedPositions, globals } = module;
  for (let at = 0; at < inlinings.length; at += INLINING_FIELDS) {
    const [inner, outer, callee] = [inlinings[at], inlinings[at + 1], inlinings[at + 2]];
    // An entry names only earlier ones, so that following them ends.
    const isEarlier = ~Math.min(inner, outer) < inlinedPositions.length;
    if (!isEarlier || callee < 0 || callee >= globals.length) damaged();
    inlinedPositions.push([inner, outer, callee]);
  }
  module.tracksInlining = true;
  // Few runs ever ask.
  let rows: Map<number, number> | undefined;
  module.locate = (position): SourceLocation | null => {
    rows ??= new Map(
      Array.from({ length: places.length / PLACE_FIELDS }, (_, row) => [
        places[row * PLACE_FIELDS],
        row,
      ]),
    );
    const row = rows.get(module.innermostPosition(position));
    if (row === undefined) return null;
    const [, file, line, column] = places.subarray(row * PLACE_FIELDS);
    return { file: files[file] ?? "", line, column };
  };
}
