/** Gives plain cells and strings their bytes. */
import { CELL_SECTION } from "../../../ir/managed.ts";
import { Linkage, NO_GLOBAL } from "../../../ir/module.ts";
import { QuernError } from "../../../source/error.ts";
import {
  type AtomCell,
  CellForm,
  type Constant,
  constantsOf,
  type Fields,
  isReference,
} from "./cells.ts";
import { DataWriter } from "./data-writer.ts";
import type { Image } from "./image.ts";
import { arrayIndexOf } from "./keys.ts";
import { cellSize, Storage, storageSize, WORD_SIZE } from "./storage.ts";

export function isAtom({ text, isInterned }: AtomCell): boolean {
  return isInterned && arrayIndexOf(text) < 0;
}

export function classOfString(text: string): string {
  return /[\u0100-\uffff]/.test(text) ? "WideString" : "Latin1String";
}

export class CellLayout {
  constructor(private readonly image: Image) {}

  /** Shows the optimiser what the program's own cells refer to, so that it keeps what they need. */
  outlineOwnCells(): void {
    const { cells, module } = this.image;
    const size = module.target.pointerSize;
    for (const cell of cells.values()) {
      if (cell.form === CellForm.Atom) continue;
      const relocations = constantsOf(cell)
        .filter(isReference)
        .map(({ id }, index) => ({
          offset: index * size,
          size,
          target: id,
          minus: NO_GLOBAL,
          addend: 0,
        }));
      const global = module.globals[cell.id];
      global.data = { size: relocations.length * size, bytes: new Uint8Array(0), relocations };
      global.section = CELL_SECTION;
    }
  }

  defineCell(id: number, className: string, given: Fields, items: readonly Constant[]): void {
    const { image } = this;
    const kind = image.runtimeClass(className);
    const length = kind.items === null ? 0 : Math.max(items.length, Number(given.length ?? 0));
    const fields: Fields = { layout: { id: kind.layout }, ...kind.defaults, ...given };
    const writer = new DataWriter(image, cellSize(kind, length));
    for (const name in fields) {
      if (!Object.hasOwn(kind.fields, name))
        throw new QuernError(`${className} has no field '${name}'`);
      writer.write(kind.fields[name].offset, kind.fields[name].storage, fields[name]);
    }
    if (kind.items !== null) {
      const { offset, storage } = kind.items;
      writer.write(kind.fields.length.offset, Storage.Uint32, length);
      for (const [index, item] of items.entries()) {
        writer.write(offset + index * storageSize(storage), storage, item);
      }
    }
    const holdsWords =
      (length > 0 && kind.items?.storage === Storage.Tagged) ||
      Object.values(kind.fields).some(
        ({ offset, storage }) => offset > 0 && storage === Storage.Tagged,
      );
    this.define(id, writer, holdsWords ? CELL_SECTION : "");
  }

  defineString(cell: AtomCell): void {
    const { image } = this;
    const { id, text } = cell;
    const kind = image.runtimeClass(classOfString(text));
    const writer = new DataWriter(image, cellSize(kind, text.length));
    writer.write(0, Storage.Tagged, { id: kind.layout });
    writer.write(kind.fields.length.offset, Storage.Uint32, text.length);
    if (isAtom(cell))
      writer.write(kind.fields.hash.offset, Storage.Uint32, image.runtimeNumber("INTERNED"));
    writer.writeText(kind.size, text, kind.items?.storage === Storage.Uint16);
    this.define(id, writer, "");
  }

  private define(id: number, writer: DataWriter, section: string): void {
    const global = this.image.module.globals[id];
    global.data = writer.finish();
    global.linkage = Linkage.Internal;
    global.alignment = WORD_SIZE;
    global.section = section;
  }
}
