/**
 * The static cells that a program can reach, found as its code is. A built-in object starts with no
 * properties, and gains each one when something reachable names its key. At the end, objects and
 * shapes are spelt out as the plain cells that runtime/js/core expects.
 */
import { CellLayout, classOfString, isAtom } from "./cell-layout.ts";
import {
  CellForm,
  type Constant,
  constantsOf,
  dataProperty,
  type Fields,
  isReference,
  type ObjectCell,
  type Reference,
  type ShapeCell,
  type ShapeKey,
  type StaticCell,
  type StaticKey,
  type StaticProperty,
} from "./cells.ts";
import { type Image, isSameKey, KeyReach } from "./image.ts";
import { arrayIndexOf, hashTableOf } from "./keys.ts";
import { WORD_SIZE } from "./storage.ts";
import { tagNumber } from "./tags.ts";

/** What objects and shapes are spelt out with. */
const PART_CLASSES = ["Shape", "PropertyTable", "Overflow", "AccessorPair"];
/** A function that lacked these would not make them when asked, as a plain one does. */
const FUNCTION_KEYS: readonly StaticKey[] = ["length", "name", "prototype"];

interface Waiting {
  readonly property: StaticProperty;
  readonly isGlobal: boolean;
}

export class ReachableCells {
  private readonly cells: StaticCell[] = [];
  private readonly layout: CellLayout;
  private readonly classes = new Set<string>();
  /** Atoms by their text, and symbols by their globals. */
  private readonly namedKeys = new Set<string | number>();
  private readonly waiting = new Map<string | number, Waiting[]>();
  private readonly kept = new Set<StaticProperty>();
  private readonly allProperties = new Map<ObjectCell, readonly StaticProperty[]>();
  /** By a prototype's global, the last root shape to have it. */
  private readonly roots = new Map<number, Reference>();

  /** `reach` is told of each global that a cell refers to, and leads to `add` if that is a cell. */
  constructor(
    private readonly image: Image,
    private readonly reach: (id: number) => void,
  ) {
    this.layout = new CellLayout(image);
    for (const name of PART_CLASSES) this.reachClass(name);
  }

  add(cell: StaticCell): void {
    this.cells.push(cell);
    if (cell.form === CellForm.Atom) {
      this.reachClass(classOfString(cell.text));
      this.name(cell.text);
      return;
    }
    this.reachClass(cell.kind);
    if (cell.form === CellForm.Object) this.addObject(cell);
    else for (const constant of constantsOf(cell)) this.reachConstant(constant);
    if (cell.kind === "JSSymbol") this.name(cell.id);
  }

  widen(keyReach: KeyReach): void {
    if (keyReach <= this.image.keyReach) return;
    this.image.keyReach = keyReach;
    for (const one of [...this.waiting.values()].flat()) {
      if (this.isWantedUnnamed(one)) this.keep(one.property);
    }
  }

  /** Gives every cell that was added its data. */
  define(): void {
    const { cells, layout } = this;
    const atomList = this.image.runtimeCell("staticAtoms");
    for (const cell of cells) {
      if (cell.form === CellForm.Atom) layout.defineString(cell);
      else if (cell.form === CellForm.Shape) this.defineShape(cell);
      else if (cell.form === CellForm.Plain) {
        const items =
          cell === atomList
            ? hashTableOf(cells.filter((one) => one.form === CellForm.Atom).filter(isAtom))
            : cell.items;
        layout.defineCell(cell.id, cell.kind, cell.fields, items);
      }
    }
    // Objects go last, since a prototype's shape lists the roots that have it.
    for (const cell of cells) if (cell.form === CellForm.Object) this.defineObject(cell);
  }

  private reachClass(name: string): void {
    if (this.classes.has(name)) return;
    this.classes.add(name);
    const { layout, defaults } = this.image.runtimeClass(name);
    this.reach(layout);
    for (const constant of Object.values(defaults)) this.reachConstant(constant);
  }

  private reachConstant(constant: Constant): void {
    const { image } = this;
    if (typeof constant === "string") this.reach(image.atom(constant).id);
    else if (isReference(constant)) this.reach(constant.id);
    else if (typeof constant === "number" && needsHeapNumber(constant)) {
      this.reach(image.heapNumber(constant).id);
    }
  }

  private addObject(object: ObjectCell): void {
    const { image } = this;
    for (const constant of [object.prototype, ...Object.values(object.fields)])
      this.reachConstant(constant);
    if (this.isPlainFunction(object)) {
      this.reachConstant(image.runtimeConstant("FUNCTION_SHAPE"));
      return;
    }
    const isFunction = "info" in object.fields;
    const isGlobal = object === image.runtimeCell("GlobalObject");
    const properties = isFunction ? this.withNameAndLength(object) : object.properties;
    this.allProperties.set(object, properties);
    for (const property of properties) {
      const key = typeof property.key === "string" ? property.key : property.key.id;
      const entry = { property, isGlobal };
      const isNeeded = !object.isBuiltIn || (isFunction && FUNCTION_KEYS.includes(property.key));
      if (isNeeded || this.namedKeys.has(key) || this.isWantedUnnamed(entry)) this.keep(property);
      else this.waiting.set(key, [...(this.waiting.get(key) ?? []), entry]);
    }
  }

  /** An enumerable property can be found by listing its object. */
  private isWantedUnnamed({ isGlobal, property }: Waiting): boolean {
    const { image } = this;
    if (isGlobal) return image.keyReach === KeyReach.Everything;
    const isEnumerable = (property.attributes & image.runtimeNumber("Attributes.Enumerable")) !== 0;
    return isEnumerable || image.keyReach >= KeyReach.Unknown;
  }

  private name(key: string | number): void {
    this.namedKeys.add(key);
    for (const { property } of this.waiting.get(key) ?? []) this.keep(property);
    this.waiting.delete(key);
  }

  private keep(property: StaticProperty): void {
    if (this.kept.has(property)) return;
    this.kept.add(property);
    const { key, value, getter, setter } = property;
    for (const constant of [key, value, getter, setter]) this.reachConstant(constant);
  }

  /** Such functions share one shape, and make their `length` and `name` when asked. */
  private isPlainFunction({ kind, properties, prototype }: ObjectCell): boolean {
    if (kind !== "JSFunction" || properties.length > 0) return false;
    return prototype?.id === this.image.runtimeCell("FunctionPrototype").id;
  }

  private withNameAndLength({ fields, properties }: ObjectCell): StaticProperty[] {
    const { image } = this;
    const info = image.cellOf(fields.info);
    if (info?.form !== CellForm.Plain) return properties;
    const attributes = image.runtimeNumber("Attributes.Configurable");
    const first = ["length", "name"].map(
      (name) =>
        properties.find(({ key }) => isSameKey(key, name)) ??
        dataProperty(name, info.fields[name], attributes),
    );
    return [...first, ...properties.filter((property) => !first.includes(property))];
  }

  private part(kind: string, fields: Fields, items: readonly Constant[] = []): Reference {
    const { id } = this.image.cell(kind, fields, items);
    this.layout.defineCell(id, kind, fields, items);
    return { id };
  }

  private shapeFields(
    className: string,
    prototype: Reference | null,
    keys: readonly ShapeKey[],
    inlineCount: number,
  ): Fields {
    const { image } = this;
    const kind = image.runtimeClass(className);
    const model = image.findCell(kind.layout);
    const items = keys.flatMap(({ key, attributes }) => [
      typeof key === "string" && arrayIndexOf(key) >= 0 ? Number(key) : key,
      attributes,
    ]);
    return {
      ...(model?.form === CellForm.Plain ? model.fields : {}),
      size: kind.size + inlineCount * WORD_SIZE,
      count: keys.length,
      inlineCount,
      prototype,
      ...(keys.length === 0
        ? {}
        : { table: this.part("PropertyTable", { used: keys.length }, items) }),
    };
  }

  private defineShape({ id, kind, prototype, keys, spareSlots, fields }: ShapeCell): void {
    const isRoot = keys.length === 0 && prototype !== null && Object.keys(fields).length === 0;
    const links = isRoot ? { parent: this.roots.get(prototype.id) } : {};
    if (isRoot) this.roots.set(prototype.id, { id });
    const common = this.shapeFields(kind, prototype, keys, keys.length + spareSlots);
    this.layout.defineCell(id, "Shape", { ...common, ...links, ...fields }, []);
  }

  private defineObject(object: ObjectCell): void {
    const { image, layout } = this;
    const { id, kind, prototype, fields, isBuiltIn } = object;
    const properties = this.allProperties
      .get(object)
      ?.filter((property) => this.kept.has(property));
    if (properties === undefined) {
      layout.defineCell(
        id,
        kind,
        { ...fields, layout: image.runtimeConstant("FUNCTION_SHAPE") },
        [],
      );
      return;
    }
    const accessor = image.runtimeNumber("Attributes.Accessor");
    const keys = properties.map(({ key, attributes, isAccessor }) => ({
      key,
      attributes: isAccessor ? attributes | accessor : attributes,
    }));
    const values = properties.map(({ isAccessor, value, getter, setter }) =>
      isAccessor ? this.part("AccessorPair", { getter, setter }) : value,
    );
    const flagNames = isBuiltIn ? ["Unique", "Unchanged", "Unextended"] : ["Unique"];
    if (keys.some(({ key }) => typeof key === "string" && arrayIndexOf(key) >= 0))
      flagNames.push("HasIndexKeys");
    const flags = flagNames.reduce(
      (all, name) => all | image.runtimeNumber(`ShapeFlag.${name}`),
      0,
    );
    const shape = this.part("Shape", {
      ...this.shapeFields(kind, prototype, keys, 0),
      flags,
      roots: this.roots.get(id),
    });
    const extra = values.length === 0 ? 0 : this.part("Overflow", {}, values);
    layout.defineCell(id, kind, { ...fields, layout: shape, extra }, []);
  }
}

function needsHeapNumber(value: number): boolean {
  return !Number.isSafeInteger(value) && tagNumber(value) === undefined;
}
