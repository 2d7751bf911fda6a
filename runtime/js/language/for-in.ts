/** `for-in`: the enumerable string keys of an object and its prototypes, each once. */
import { Cell, type ValueList } from "../../heap/cell.ts";
import { isNullish } from "../../heap/values.ts";
import { type int, reinterpret, type Value } from "../../system.ts";
import { toObject } from "../core/convert.ts";
import { Attributes } from "../core/descriptor.ts";
import { type Key, keyToValue } from "../core/key.ts";
import { List, NO_VALUES } from "../core/list.ts";
import { isPristine, type JSObject } from "../core/object.ts";
import { ArrayPrototype, OBJECT_SHAPE, ObjectPrototype } from "../core/prototypes.ts";
import { type Shape, ShapeFlag } from "../core/shape.ts";
import { JSSymbol } from "../core/symbol.ts";
import { isEnumerableOwn } from "../object/enumerate.ts";

export class Enumeration extends Cell {
  key: Key = "";
  private index: int = 0;
  private holder: JSObject | null = null;
  /** While the holder has this shared shape, its slots are walked with no list of keys. */
  private shape: Shape | undefined = undefined;
  private keys: ValueList = NO_VALUES;
  /** The objects before the holder, whose keys hide its own. */
  private passed: List<JSObject> | undefined = undefined;

  enter(holder: JSObject | null): void {
    this.holder = holder;
    this.index = 0;
    this.shape = undefined;
    if (holder === null) return;
    const shape = holder.shape;
    if (shape.classId === OBJECT_SHAPE.classId && !shape.has(ShapeFlag.Unique)) this.shape = shape;
    else this.keys = holder.ownKeys();
  }

  advance(): boolean {
    for (let holder = this.holder; holder !== null; holder = this.holder) {
      const shape = this.shape;
      while (this.index < (shape === undefined ? this.keys.length : shape.count)) {
        const index = this.index++;
        const key =
          shape === undefined ? reinterpret<Key>(this.keys[index]) : shape.table.keyAt(index);
        if (key instanceof JSSymbol) continue;
        const isListed =
          holder.shape === shape
            ? (holder.attributesAt(index) & Attributes.Enumerable) !== 0
            : isEnumerableOwn(holder, key);
        if (!isListed || this.isHidden(key)) continue;
        this.key = key;
        return true;
      }
      this.leave(holder);
    }
    return false;
  }

  private leave(holder: JSObject): void {
    const prototype = holder.getPrototype();
    const isBuiltIn =
      prototype === ObjectPrototype || (prototype === ArrayPrototype && isPristine(ArrayPrototype));
    if (prototype === null || (isBuiltIn && isPristine(ObjectPrototype))) {
      this.holder = null;
      return;
    }
    const passed = this.passed ?? new List<JSObject>();
    this.passed = passed;
    passed.push(holder);
    this.enter(prototype);
  }

  private isHidden(key: Key): boolean {
    const passed = this.passed;
    if (passed === undefined) return false;
    for (let index = 0; index < passed.length; index++)
      if (passed.at(index).hasOwn(key)) return true;
    return false;
  }
}

export function startEnumeration(subject: Value): Enumeration {
  const enumeration = new Enumeration();
  if (!isNullish(subject)) enumeration.enter(toObject(subject));
  return enumeration;
}

export function advanceEnumeration(enumeration: Enumeration): boolean {
  return enumeration.advance();
}

export function enumeratedKey(enumeration: Enumeration): string {
  return reinterpret<string>(keyToValue(enumeration.key));
}
