/** Many short, growable lists of integers in one typed array. A list is its offset there. */

/** The list that every owner starts with. Appending to it gives a new one. */
export const EMPTY_LIST = 0;

const CAPACITY = 0;
const LENGTH = 1;
const HEADER = 2;

/** A copy of the array with room for at least `length` elements. */
export function enlarged(array: Int32Array, length: number): Int32Array {
  const larger = new Int32Array(Math.max(length, array.length * 2));
  larger.set(array);
  return larger;
}

export class ListPool {
  private words: Int32Array = new Int32Array(128);
  private used = HEADER;

  /** Takes the same lists as another pool, under the same numbers. */
  copyFrom(other: ListPool): void {
    this.words = other.words.slice();
    this.used = other.used;
  }

  length(list: number): number {
    return this.words[list + LENGTH];
  }

  get(list: number, index: number): number {
    return this.words[list + HEADER + index];
  }

  set(list: number, index: number, item: number): void {
    this.words[list + HEADER + index] = item;
  }

  create(items: readonly number[]): number {
    if (items.length === 0) return EMPTY_LIST;
    const list = this.allocate(items.length, items.length);
    for (let index = 0; index < items.length; index++) this.set(list, index, items[index]);
    return list;
  }

  toArray(list: number): number[] {
    const items: number[] = [];
    for (let index = 0; index < this.length(list); index++) items.push(this.get(list, index));
    return items;
  }

  /** Appends an item and returns the list, which may have moved. */
  push(list: number, item: number): number {
    const length = this.length(list);
    let result = list;
    if (length === this.words[list + CAPACITY]) {
      result = this.allocate(length * 2 + 2, length);
      for (let index = 0; index < length; index++) this.set(result, index, this.get(list, index));
    }
    this.words[result + LENGTH] = length + 1;
    this.set(result, length, item);
    return result;
  }

  /** Removes an item by moving the last one into its place. */
  swapRemove(list: number, index: number): void {
    const last = this.length(list) - 1;
    this.set(list, index, this.get(list, last));
    this.words[list + LENGTH] = last;
  }

  private allocate(capacity: number, length: number): number {
    const list = this.used;
    this.used += HEADER + capacity;
    if (this.used > this.words.length) this.words = enlarged(this.words, this.used);
    this.words[list + CAPACITY] = capacity;
    this.words[list + LENGTH] = length;
    return list;
  }
}
