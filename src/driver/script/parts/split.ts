/**
 * Divides a lowered program into *parts*, one for each file, which are compiled apart. A part's key
 * is taken from its IR and from all that the IR names, and not from what led to those, so that
 * whatever an edit elsewhere changes in it, the key changes too.
 */
import { CellForm, type StaticCell } from "../../../front/ts/image/cells.ts";
import type { Image } from "../../../front/ts/image/image.ts";
import { globalsOf, type ScriptFunction, type ScriptProgram } from "../../../front/ts/program.ts";
import { encodeFunction } from "../../../ir/binary/function.ts";
import { Writer } from "../../../ir/binary/stream.ts";
import { Dynamic } from "../../../ir/dynamic.ts";
import type { Func } from "../../../ir/function.ts";
import type { Value } from "../../../ir/ids.ts";
import type { Global } from "../../../ir/module.ts";
import { Op } from "../../../ir/ops.ts";
import { NO_POSITION, type SourceFile, type SourceMap } from "../../../source/source-map.ts";
import { stringify } from "../manifest.ts";
import { Numbering, renumberCell } from "./numbering.ts";

export class Part {
  readonly bodies: Global[] = [];
  readonly functions: ScriptFunction[] = [];
  /** Its bodies, and then every other global of the program's that they lead to. */
  readonly named: Numbering;
  /** The boxes that its code writes. */
  readonly written = new Set<number>();
  /** Those that it shares: the ones that only it writes, and the rest. */
  readonly exported: number[] = [];
  readonly imported: number[] = [];
  /** All that its machine code depends on, but for the compiler, the runtime and the flags. */
  readonly description: (string | Uint8Array)[] = [];

  /** `js.main` lies in no file. */
  constructor(
    readonly file: SourceFile | undefined,
    runtimeCount: number,
  ) {
    this.named = new Numbering(runtimeCount);
  }
}

export function splitProgram(
  program: ScriptProgram,
  image: Image,
  sources: SourceMap,
  runtimeCount: number,
): Part[] {
  const byFile = new Map<SourceFile | undefined, Part>();
  const partOf = ({ position }: Global): Part => {
    const file = position === NO_POSITION ? undefined : sources.fileAt(position);
    const part = byFile.get(file) ?? new Part(file, runtimeCount);
    byFile.set(file, part);
    return part;
  };
  // The runtime has declared `js.main`, and so it may be among the runtime's globals.
  for (const global of globalsOf(program))
    if (global.body !== null) partOf(global).bodies.push(global);
  for (const script of program.functions) partOf(script.body).functions.push(script);
  const parts = [...byFile.values()];
  const out = new Writer();
  for (const part of parts) describe(part, image, out);
  findSharedBoxes(parts, image);
  return parts;
}

function describe(part: Part, image: Image, out: Writer): void {
  const { file, named, description } = part;
  for (const { id } of part.bodies) named.numberOf(id);
  const start = (file?.start ?? 1) - 1;
  const renaming = {
    global: (id: number): number => named.numberOf(id),
    position: (position: number): number =>
      position === NO_POSITION ? position : position - start,
  };
  // Lines, columns and the names in stack traces follow from the text.
  description.push(file?.path ?? "", file?.bytes ?? "");
  const scratch = new Writer();
  for (const { body, position } of part.bodies) {
    out.signed(renaming.position(position));
    out.bytes(encodeFunction(body as Func, scratch, renaming));
    noteWrites(part, body as Func, image);
  }
  description.push(out.take());
  const functions = part.functions.map(({ body, place, ...rest }) => [
    named.numberOf(body.id),
    place?.start,
    rest,
  ]);
  const cells: unknown[] = [];
  // The list grows as it is walked.
  for (const id of named.ids) cells.push(describeCell(image.cells.get(id), named));
  description.push(JSON.stringify(functions), JSON.stringify(cells));
}

function describeCell(cell: StaticCell | undefined, named: Numbering): unknown {
  if (cell === undefined) return null;
  if (cell.form === CellForm.Atom) return [cell.text, cell.isInterned];
  return stringify(renumberCell(cell, (id) => named.numberOf(id)));
}

function noteWrites({ written }: Part, fn: Func, image: Image): void {
  for (let inst = 1 as Value; inst < fn.valueCount; inst++) {
    if (fn.op(inst) !== Op.Dynamic || fn.immediate(inst) !== Dynamic.WriteBox) continue;
    const box = image.cellNamedBy(fn, fn.argument(inst, 0));
    if (box !== undefined) written.add(box.id);
  }
}

function findSharedBoxes(parts: readonly Part[], image: Image): void {
  const users = new Int32Array(image.module.globals.length);
  const writers = new Int32Array(users.length);
  for (const { named, written } of parts) {
    for (const id of named.ids) users[id]++;
    for (const id of written) writers[id]++;
  }
  for (const { named, written, exported, imported, description } of parts) {
    for (const id of named.ids) {
      const cell = users[id] > 1 ? image.cells.get(id) : undefined;
      if (cell?.form !== CellForm.Plain || cell.kind !== "Box") continue;
      (writers[id] === 1 && written.has(id) ? exported : imported).push(id);
    }
    for (const boxes of [exported, imported])
      description.push(boxes.map((id) => named.numberOf(id)).join());
  }
}
