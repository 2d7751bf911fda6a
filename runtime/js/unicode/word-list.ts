/** A growing list of 32-bit numbers, such as code points. */
import { Cell, Uint32List } from "../../heap/cell.ts";
import type { int } from "../../system.ts";

export class WordList extends Cell {
  items: Uint32List;
  count: int;

  constructor() {
    super();
    this.items = new Uint32List(8);
    this.count = 0;
  }

  push(word: int): void {
    if (this.count === this.items.length) this.grow();
    this.items[this.count++] = word;
  }

  /** Appends zeros until there are `count` words. */
  padTo(count: int): void {
    while (this.count < count) this.push(0);
  }

  append(other: WordList): void {
    for (let index = 0; index < other.count; index++) this.push(other.items[index]);
  }

  equals(other: WordList): boolean {
    if (this.count !== other.count) return false;
    for (let index = 0; index < this.count; index++) {
      if (this.items[index] !== other.items[index]) return false;
    }
    return true;
  }

  /** @noinline */
  grow(): void {
    const larger = new Uint32List(2 * this.count);
    for (let index = 0; index < this.count; index++) larger[index] = this.items[index];
    this.items = larger;
  }
}
