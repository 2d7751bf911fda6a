/**
 * Descriptions of static cells: plain data, which the runtime's manifest stores as it is. They
 * become bytes only at the end of a build, once it is known what the program can reach.
 */

/** A static cell, a function or data, by the number of its global. A `Global` is one. */
export interface Reference {
  readonly id: number;
}

export const HOLE: Reference = { id: -1 };

/** What a field, an item or a property holds. A string stands for its atom; a bigint for raw bits. */
export type Constant = undefined | null | boolean | number | bigint | string | Reference;

export type Fields = Readonly<Record<string, Constant>>;

export function isReference(constant: Constant): constant is Reference {
  return typeof constant === "object" && constant !== null && constant.id !== HOLE.id;
}

export enum CellForm {
  Plain,
  Atom,
  Object,
  Shape,
}

/** A cell of any class. Fields that it does not name are zero; its layout is its class's. */
export interface PlainCell extends Reference {
  readonly form: CellForm.Plain;
  readonly kind: string;
  readonly fields: Record<string, Constant>;
  readonly items: readonly Constant[];
}

/** A string. */
export interface AtomCell extends Reference {
  readonly form: CellForm.Atom;
  readonly text: string;
  readonly isInterned: boolean;
}

/** A string, or a static symbol. */
export type StaticKey = string | Reference;

export interface StaticProperty {
  readonly key: StaticKey;
  /** The runtime's `Writable`, `Enumerable` and `Configurable`. */
  readonly attributes: number;
  /** An accessor has a getter and a setter in place of a value; either may be undefined. */
  readonly isAccessor: boolean;
  readonly value: Constant;
  readonly getter: Constant;
  readonly setter: Constant;
}

/** A JavaScript object. The image works out its shape and where its properties go. */
export interface ObjectCell extends Reference {
  readonly form: CellForm.Object;
  readonly kind: string;
  prototype: Reference | null;
  readonly fields: Record<string, Constant>;
  readonly properties: StaticProperty[];
  /** A built-in loses the properties that the program cannot name. */
  readonly isBuiltIn: boolean;
}

export interface ShapeKey {
  readonly key: StaticKey;
  readonly attributes: number;
}

/** The shape of objects that have `keys` in slots of their own, in order, and then spare slots. */
export interface ShapeCell extends Reference {
  readonly form: CellForm.Shape;
  readonly kind: string;
  readonly prototype: Reference | null;
  readonly keys: readonly ShapeKey[];
  readonly spareSlots: number;
  /** Any other fields of the `Shape` itself. */
  readonly fields: Record<string, Constant>;
}

export type StaticCell = PlainCell | AtomCell | ObjectCell | ShapeCell;

export function dataProperty(key: StaticKey, value: Constant, attributes: number): StaticProperty {
  return { key, attributes, isAccessor: false, value, getter: undefined, setter: undefined };
}

/** All that a cell holds, but for its layout and the defaults of its class. */
export function constantsOf(cell: Exclude<StaticCell, AtomCell>): Constant[] {
  const fields = Object.values(cell.fields);
  if (cell.form === CellForm.Plain) return [...fields, ...cell.items];
  if (cell.form === CellForm.Shape)
    return [...fields, cell.prototype, ...cell.keys.map(({ key }) => key)];
  const properties = cell.properties.flatMap(({ key, value, getter, setter }) => [
    key,
    value,
    getter,
    setter,
  ]);
  return [...fields, cell.prototype, ...properties];
}
