/**
 * The heap that a program starts with: the runtime's static cells and the program's own. Each is a
 * global of the module. Code may name any of them freely; those that stay unreachable take no room.
 */

import type { Func } from "../../../ir/function.ts";
import type { Value } from "../../../ir/ids.ts";
import { Attribute, GlobalKind, Linkage, type Module } from "../../../ir/module.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { QuernError } from "../../../source/error.ts";
import type { Thunk } from "../foreign/thunks.ts";
import {
  type AtomCell,
  CellForm,
  type Constant,
  type Fields,
  HOLE,
  isReference,
  type ObjectCell,
  type PlainCell,
  type Reference,
  type ShapeCell,
  type ShapeKey,
  type StaticCell,
  type StaticKey,
  type StaticProperty,
} from "./cells.ts";
import type { Runtime, RuntimeFunction } from "./runtime.ts";
import type { RuntimeClass } from "./storage.ts";
import { Oddball, untagNumber } from "./tags.ts";

/** Which properties of built-ins the program may look up, beside those whose keys it names. */
export enum KeyReach {
  Named,
  /** It computes a key, or reflects: every property of the built-ins that it can reach. */
  Unknown,
  /** The global object escapes, so that it can reach every built-in. */
  Everything,
}

const LONGEST_NAME = 32;

export class Image {
  /** The names of the natives that have been asked for, by number. */
  readonly nativeNames = new Map<number, string>();
  keyReach = KeyReach.Named;
  /** Those made here, by the numbers of their globals. */
  readonly cells = new Map<number, StaticCell>();
  /** Of imported C, by the numbers of their gates. */
  readonly thunks = new Map<number, Thunk>();
  private readonly atoms = new Map<string, AtomCell>();
  private readonly heapNumbers = new Map<number, PlainCell>();

  constructor(
    readonly module: Module,
    readonly runtime: Runtime,
  ) {}

  // The runtime's exports

  runtimeFunction(name: string): RuntimeFunction {
    return this.runtime.findFunction(name) ?? missing("function", name);
  }

  runtimeClass(name: string): RuntimeClass {
    return this.runtime.findClass(name) ?? missing("class", name);
  }

  runtimeConstant(name: string): Constant {
    return (this.runtime.findConstant(name) ?? missing("constant", name)).value;
  }

  /** One of the functions in runtime/js/node. Undefined if there is none of that name. */
  native(name: string): Constant {
    const value = /^native[A-Z]/.test(name) ? this.runtime.findConstant(name)?.value : undefined;
    if (isReference(value)) this.nativeNames.set(value.id, name);
    return value;
  }

  runtimeNumber(name: string): number {
    const value = this.runtimeConstant(name);
    return typeof value === "number" ? value : missing("number", name);
  }

  /** A declared built-in, shape or symbol, or any other constant that is a cell. */
  runtimeCell(name: string): StaticCell {
    return this.cellOf(this.runtimeConstant(name)) ?? missing("static cell", name);
  }

  // Making cells

  hasAtom(text: string): boolean {
    return this.atoms.has(text);
  }

  atom(text: string): AtomCell {
    let atom = this.atoms.get(text);
    if (atom !== undefined) return atom;
    const id =
      this.runtime.findAtom(text) ??
      this.declare(`atom.${text.slice(0, LONGEST_NAME).replace(/\W/g, "_")}`, text);
    atom = { form: CellForm.Atom, id, text, isInterned: true };
    this.atoms.set(text, atom);
    return this.add(atom);
  }

  /** A new string that is no atom: for long text that will hardly be a key, such as source. */
  text(text: string): AtomCell {
    const id = this.declare("text");
    this.setCold({ id }, true);
    return this.add({ form: CellForm.Atom, id, text, isInterned: false });
  }

  /** Cold cells are laid out apart from those that a run is likely to touch. */
  setCold({ id }: Reference, isCold: boolean): void {
    const global = this.module.globals[id];
    global.attributes = (global.attributes & ~Attribute.Cold) | (isCold ? Attribute.Cold : 0);
  }

  /** A new cell of a class. Its fields may be changed until the build ends, to close a cycle. */
  cell(kind: string, fields: Fields, items: readonly Constant[] = [], name = kind): PlainCell {
    const id = this.declare(name);
    return this.add({ form: CellForm.Plain, id, kind, fields: { ...fields }, items });
  }

  box(value: Constant, name = "box"): PlainCell {
    return this.cell("Box", { value }, [], name);
  }

  list(items: readonly Constant[]): PlainCell {
    return this.cell("ValueList", {}, items);
  }

  /** The cell for a double that cannot carry its own tag. */
  heapNumber(value: number): PlainCell {
    const cell = this.heapNumbers.get(value) ?? this.cell("HeapNumber", { value });
    this.heapNumbers.set(value, cell);
    return cell;
  }

  /** A new shape, for instances of a class that extends `JSObject`. */
  shape(
    kind: string,
    prototype: Reference | null,
    keys: readonly ShapeKey[],
    spareSlots = 0,
    name = "shape",
  ): ShapeCell {
    const id = this.declare(name);
    return this.add({ form: CellForm.Shape, id, kind, prototype, keys, spareSlots, fields: {} });
  }

  /** A new object with no properties yet. */
  object(
    kind: string,
    prototype: Reference | null,
    fields: Fields = {},
    name = "object",
    isBuiltIn = false,
  ): ObjectCell {
    const form = CellForm.Object;
    const id = this.declare(name);
    return this.add({
      form,
      id,
      kind,
      prototype,
      fields: { ...fields },
      properties: [],
      isBuiltIn,
    });
  }

  /** Takes in a cell that was made elsewhere, under a number that this module has declared. */
  adopt(cell: StaticCell): void {
    this.add(cell);
    if (cell.form === CellForm.Atom && cell.isInterned) this.atoms.set(cell.text, cell);
  }

  // Looking cells up

  findCell(id: number): StaticCell | undefined {
    return this.cells.get(id) ?? this.runtime.findCell(id);
  }

  /** The cell that a constant names. */
  cellOf(constant: Constant): StaticCell | undefined {
    if (typeof constant === "string") return this.atom(constant);
    return isReference(constant) ? this.findCell(constant.id) : undefined;
  }

  /** The cell that an IR value names. */
  cellNamedBy(fn: Func, value: Value): StaticCell | undefined {
    if (fn.op(value) !== Op.CellOf) return undefined;
    const address = fn.first(value);
    return fn.op(address) === Op.GlobalAddress ? this.findCell(fn.immediate(address)) : undefined;
  }

  /** The constant that a `ref` is, if it is one. An atom comes as its text, and the hole as `HOLE`. */
  constantOf(fn: Func, value: Value): { readonly value: Constant } | undefined {
    if (fn.op(value) === Op.Integer && fn.type(value) === Type.Ref) {
      return { value: untag(fn, value) };
    }
    const cell = this.cellNamedBy(fn, value);
    if (cell === undefined) return undefined;
    if (cell.form === CellForm.Atom) return { value: cell.text };
    const isNumber = cell.form === CellForm.Plain && cell.kind === "HeapNumber";
    return { value: isNumber ? cell.fields.value : cell };
  }

  /** An object's own property, as the program starts. */
  ownProperty(object: ObjectCell, key: StaticKey): StaticProperty | undefined {
    return object.properties.find((property) => isSameKey(property.key, key));
  }

  /** `identity` tells apart, for a subclass that wants lasting names, cells of the same stem. */
  protected declare(stem: string, _identity = ""): number {
    const global = this.module.declareUnique(stem, GlobalKind.Data);
    global.linkage = Linkage.Internal;
    return global.id;
  }

  private add<Cell extends StaticCell>(cell: Cell): Cell {
    this.cells.set(cell.id, cell);
    return cell;
  }
}

export function isSameKey(one: StaticKey, other: StaticKey): boolean {
  return typeof one === "string" || typeof other === "string" ? one === other : one.id === other.id;
}

function untag(fn: Func, word: Value): Constant {
  switch (fn.isSmallInteger(word) ? fn.low(word) : 0) {
    case Oddball.Undefined:
      return undefined;
    case Oddball.Null:
      return null;
    case Oddball.False:
      return false;
    case Oddball.True:
      return true;
    case Oddball.Hole:
      return HOLE;
    default:
      return untagNumber(fn.bits(word));
  }
}

function missing(what: string, name: string): never {
  throw new QuernError(`the runtime exports no ${what} '${name}'`);
}
