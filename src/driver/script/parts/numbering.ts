/** Numbers for globals that mean the same in every program that has a given part. */
import { CellForm, type StaticCell } from "../../../front/ts/image/cells.ts";

/** The runtime's globals keep their numbers. Others follow, in the order in which they are met. */
export class Numbering {
  /** The globals that are not the runtime's. */
  readonly ids: number[] = [];
  private readonly numbers = new Map<number, number>();

  constructor(readonly runtimeCount: number) {}

  numberOf(id: number): number {
    if (id < this.runtimeCount) return id;
    let number = this.numbers.get(id);
    if (number === undefined) {
      number = this.runtimeCount + this.ids.push(id) - 1;
      this.numbers.set(id, number);
    }
    return number;
  }
}

/** A copy of a cell, with other numbers for itself and for all that it refers to. */
export function renumberCell(cell: StaticCell, numberOf: (id: number) => number): StaticCell {
  const copy = (value: unknown): unknown => {
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map(copy);
    return "id" in value ? { id: numberOf(value.id as number) } : copyFields(value);
  };
  const copyFields = (holder: object): Record<string, unknown> => {
    const fields: Record<string, unknown> = { ...holder };
    for (const name in fields) fields[name] = copy(fields[name]);
    return fields;
  };
  const id = numberOf(cell.id);
  if (cell.form === CellForm.Atom) return { ...cell, id };
  // A class may have a field of any name, so the record of them is not taken for a reference.
  const { fields, ...rest } = cell;
  return { ...copyFields(rest), id, fields: copyFields(fields) } as unknown as StaticCell;
}
