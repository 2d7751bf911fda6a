/** A growing list, for the runtime's own use. */
import { Cell, ValueList } from "../../heap/cell.ts";
import { copyValues } from "../../heap/manager.ts";
import { type int, reinterpret, unlikely, type Value } from "../../system.ts";
import type { Rest } from "./declare.ts";

export const NO_VALUES = new ValueList(0);

export class List<Item extends Value = Value> extends Cell {
  /** The first `length` are in use. */
  items: ValueList = NO_VALUES;
  length: int = 0;

  /** @inline */
  at(index: int): Item {
    return this.items[index] as Item;
  }

  push(item: Item): void {
    if (unlikely(this.length === this.items.length)) {
      this.items = resizedList(this.items, this.length, this.length * 2 + 8);
    }
    this.items[this.length++] = item;
  }

  pop(): Item {
    const item = this.at(--this.length);
    this.items[this.length] = undefined;
    return item;
  }

  /** The position of the same tagged word, or -1. */
  indexOf(item: Item): int {
    for (let index = 0; index < this.length; index++) if (this.items[index] === item) return index;
    return -1;
  }

  /** A copy of exactly its length. */
  finish(): ValueList<Item> {
    return reinterpret<ValueList<Item>>(resizedList(this.items, this.length, this.length));
  }
}

/** A new list that starts with the first `kept` items of another. The rest are zero. @neverDrops */
export function resizedList(list: ValueList, kept: int, length: int): ValueList {
  const resized = new ValueList(length);
  copyValues(resized, 0, list, 0, kept);
  return resized;
}

/** @inline */
export function asList(rest: Rest): ValueList {
  return rest as unknown as ValueList;
}
