/** Property attributes, and the descriptors of ECMA-262 §6.2.6. */
import { Cell } from "../../heap/cell.ts";
import type { int, Value } from "../../system.ts";

export enum Attributes {
  None = 0,
  Writable = 1,
  Enumerable = 2,
  Configurable = 4,
  /** The property's slot holds an `AccessorPair`. */
  Accessor = 8,
  /** Of a property made by assignment. */
  Plain = 7,
  /** Of a method. */
  Hidden = 5,
  All = 15,
  /** In a table only: some cache holds the property's value. */
  Watched = 16,
  /** In a table only: it changed while it was watched, so no cache will hold its value again. */
  Restless = 32,
}

/** Which fields a descriptor has. The first three are numbered as their attributes. */
export enum Fields {
  Writable = 1,
  Enumerable = 2,
  Configurable = 4,
  Value = 8,
  Getter = 16,
  Setter = 32,
  WholeData = 15,
  WholeAccessor = 54,
}

/** Each is a function or undefined. */
export class AccessorPair extends Cell {
  constructor(
    readonly getter: Value,
    readonly setter: Value,
  ) {
    super();
  }
}

/** An attribute is false, and any other field undefined, unless `fields` has it. */
export class Descriptor extends Cell {
  constructor(
    public fields: int,
    public attributes: int,
    public value: Value = undefined,
    public getter: Value = undefined,
    public setter: Value = undefined,
  ) {
    super();
  }

  /** @inline */
  has(fields: int): boolean {
    return (this.fields & fields) !== 0;
  }

  get isAccessor(): boolean {
    return this.has(Fields.Getter | Fields.Setter);
  }

  get isData(): boolean {
    return this.has(Fields.Value | Fields.Writable);
  }

  get isWritable(): boolean {
    return (this.attributes & Attributes.Writable) !== 0;
  }

  get isEnumerable(): boolean {
    return (this.attributes & Attributes.Enumerable) !== 0;
  }

  get isConfigurable(): boolean {
    return (this.attributes & Attributes.Configurable) !== 0;
  }
}

export function dataDescriptor(value: Value, attributes: int): Descriptor {
  return new Descriptor(Fields.WholeData, attributes & Attributes.Plain, value);
}

export function accessorDescriptor(getter: Value, setter: Value, attributes: int): Descriptor {
  const kept = attributes & (Attributes.Enumerable | Attributes.Configurable);
  return new Descriptor(Fields.WholeAccessor, kept, undefined, getter, setter);
}
