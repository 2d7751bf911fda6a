/** A growable list of 32-bit integers that keeps its storage when cleared. */
export class IntList {
  /** Only the first `length` items count. Replaced on growth: do not hold it across a `push`. */
  items = new Int32Array(16);
  length = 0;

  clear(): void {
    this.length = 0;
  }

  push(item: number): void {
    if (this.length === this.items.length) this.grow(this.length + 1);
    this.items[this.length++] = item;
  }

  pop(): number {
    return this.items[--this.length];
  }

  /** Appends `count` items of unspecified content and returns the index of the first. */
  extend(count: number): number {
    const first = this.length;
    if (first + count > this.items.length) this.grow(first + count);
    this.length = first + count;
    return first;
  }

  /** Makes this a list of `count` copies of `item`, and returns its storage. */
  reset(count: number, item: number): Int32Array {
    this.length = 0;
    this.extend(count);
    return this.items.fill(item, 0, count);
  }

  private grow(needed: number): void {
    const larger = new Int32Array(Math.max(needed * 2, 512));
    larger.set(this.items);
    this.items = larger;
  }
}
