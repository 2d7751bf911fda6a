/**
 * Lays out the static cells of a program in a machine that is already running, in one run that
 * starts with an `Addition`; runtime/js/start/machine.ts takes it from there.
 *
 * The heap may have an atom for the text of any of the program's own. So those are laid out as
 * plain strings, and the `Addition` lists each word that names one, for the runtime to intern.
 */
import { CellLayout, isAtom } from "../../../front/ts/image/cell-layout.ts";
import {
  CellForm,
  type Constant,
  type Fields,
  type StaticCell,
} from "../../../front/ts/image/cells.ts";
import type { Image } from "../../../front/ts/image/image.ts";
import { ReachableCells } from "../../../front/ts/image/reachable-cells.ts";
import { WORD_SIZE } from "../../../front/ts/image/storage.ts";
import type { Data, Global } from "../../../ir/module.ts";
import type { CodeSpace } from "../../../vm/program.ts";

/** A word in a static list, by the list's global. */
export interface AtomSlot {
  readonly list: number;
  readonly offset: number;
}

export interface LaidOutCells {
  /** Of the `Addition`. */
  readonly address: number;
  /** For each of the program's own atoms, by its global: where code finds the true one. */
  readonly atomSlots: ReadonlyMap<number, AtomSlot>;
}

export interface Placer {
  readonly machine: CodeSpace;
  /** The globals below this are the runtime's. */
  readonly firstOwn: number;
  place(global: Global, address: number): void;
  addressOf(id: number): number;
}

/** `fields` are those of the `Addition`, but for its size. */
export function layOutCells(image: Image, fields: Fields, placer: Placer): LaidOutCells {
  const { globals } = image.module;
  const layout = new CellLayout(image);
  const ownCells = (): StaticCell[] =>
    [...image.cells.values()].filter(({ id }) => id >= placer.firstOwn);
  const others = new ReachableCells(image, () => undefined);
  // The map grows as it is walked.
  for (const cell of image.cells.values()) if (cell.form !== CellForm.Atom) others.add(cell);
  others.define();

  const strings = ownCells().filter((cell) => cell.form === CellForm.Atom);
  for (const string of strings) layout.defineString({ ...string, isInterned: false });
  const atoms = strings.filter(isAtom);
  const list = image.list(atoms);
  layout.defineCell(list.id, list.kind, {}, atoms);
  const firstItem = image.runtimeClass(list.kind).size;
  const atomSlots = new Map(
    atoms.map(({ id }, index) => [id, { list: list.id, offset: firstItem + index * WORD_SIZE }]),
  );

  const cells = ownCells().map(({ id }) => globals[id]);
  const uses = cells.flatMap((cell) =>
    dataOf(cell).relocations.flatMap(({ target, offset }): Constant[] =>
      atomSlots.has(target) ? [{ id: cell.id }, offset] : [],
    ),
  );
  const addition = image.cell("Addition", {});
  const size = cells.reduce(
    (sum, cell) => sum + dataOf(cell).size,
    image.runtimeClass(addition.kind).size + uses.length * WORD_SIZE,
  );
  layout.defineCell(addition.id, addition.kind, { ...fields, size }, uses);
  return { address: copyToMemory([globals[addition.id], ...cells], size, placer), atomSlots };
}

function dataOf({ data }: Global): Data {
  return data as Data;
}

function copyToMemory(cells: readonly Global[], size: number, placer: Placer): number {
  // The runtime links the run to the next by the word after it.
  const start = placer.machine.allocate(size + WORD_SIZE, WORD_SIZE);
  const bytes = new Uint8Array(size);
  const view = new DataView(bytes.buffer);
  let offset = 0;
  for (const cell of cells) {
    placer.place(cell, start + offset);
    offset += dataOf(cell).size;
  }
  offset = 0;
  for (const cell of cells) {
    const data = dataOf(cell);
    bytes.set(data.bytes, offset);
    for (const { offset: at, target, addend } of data.relocations)
      view.setUint32(offset + at, placer.addressOf(target) + addend, true);
    offset += data.size;
    cell.data = null;
  }
  new Uint8Array(placer.machine.view().buffer).set(bytes, start);
  return start;
}
