/** The objects that stand for primitive values. */
import type { ValueList } from "../../heap/cell.ts";
import { integerOf, isInteger } from "../../heap/values.ts";
import { reinterpret, type Value } from "../../system.ts";
import { Attributes, type Descriptor, dataDescriptor } from "./descriptor.ts";
import type { Key } from "./key.ts";
import { List } from "./list.ts";
import { JSObject } from "./object.ts";
import { appendIndexKeys, appendNamedKeys } from "./own-keys.ts";
import { isCompatibleDescriptor } from "./redefine.ts";
import type { Shape } from "./shape.ts";
import { stringOfUnit } from "./string.ts";

export class JSWrapper extends JSObject {
  constructor(
    shape: Shape,
    readonly value: Value,
  ) {
    super(shape);
  }
}

export class StringWrapper extends JSWrapper {
  private get text(): string {
    return reinterpret<string>(this.value);
  }

  private isFixed(key: Key): boolean {
    return key === "length" || (isInteger(key) && integerOf(key) < this.text.length);
  }

  override isOrdinary(key: Key): boolean {
    return key !== "length" && !isInteger(key);
  }

  override getOwn(key: Key): Descriptor | undefined {
    if (!this.isFixed(key)) return super.getOwn(key);
    if (key === "length") return dataDescriptor(this.text.length, Attributes.None);
    const unit = this.text.charCodeAt(integerOf(key));
    return dataDescriptor(stringOfUnit(unit), Attributes.Enumerable);
  }

  override defineOwn(key: Key, descriptor: Descriptor): boolean {
    if (!this.isFixed(key)) return super.defineOwn(key, descriptor);
    return isCompatibleDescriptor(false, descriptor, this.getOwn(key));
  }

  override delete(key: Key): boolean {
    return !this.isFixed(key) && super.delete(key);
  }

  override ownKeys(): ValueList<Key> {
    const keys = new List<Key>();
    for (let index = 0; index < this.text.length; index++) keys.push(index);
    appendIndexKeys(this, keys);
    keys.push("length");
    appendNamedKeys(this, keys);
    return keys.finish();
  }
}
