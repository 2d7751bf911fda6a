/** Working storage that one function after another reuses, and sorting within it. */

export const NONE = -1;

/** `array` if it holds `length` items, or else a larger one. The content is unspecified. */
export function ints(array: Int32Array, length: number): Int32Array {
  return array.length >= length ? array : new Int32Array(length + (length >> 1) + 1024);
}

export function floats(array: Float64Array, length: number): Float64Array {
  return array.length >= length ? array : new Float64Array(length + (length >> 1) + 1024);
}

/** Like `ints`, with the first `length` items set to `item`. */
export function filled(array: Int32Array, length: number, item: number): Int32Array {
  return ints(array, length).fill(item, 0, length);
}

export const NO_INTS: Int32Array = new Int32Array(0);
export const NO_FLOATS: Float64Array = new Float64Array(0);

/** Below this many items, insertion beats the cost of calling the built-in sort. */
const SHORT_SORT = 24;

export function sortInts(items: Int32Array, start: number, end: number): void {
  if (end - start > SHORT_SORT) {
    items.subarray(start, end).sort();
    return;
  }
  for (let next = start + 1; next < end; next++) {
    const item = items[next];
    let at = next;
    for (; at > start && items[at - 1] > item; at--) items[at] = items[at - 1];
    items[at] = item;
  }
}

/** The index of the first of some sorted items that is greater than `item`, or `end`. */
export function firstAbove(items: Int32Array, start: number, end: number, item: number): number {
  let low = start;
  let high = end;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (items[middle] > item) high = middle;
    else low = middle + 1;
  }
  return low;
}

const RANKS = 512;

/** Orders items by falling, positive frequency, to within a factor of the square root of two. */
export class FrequencyOrder {
  private keys = NO_INTS;
  private sorted = NO_INTS;
  private readonly starts = new Int32Array(RANKS);
  private readonly float = new Float32Array(1);
  private readonly floatBits = new Int32Array(this.float.buffer);

  /** The numbers below `count`, most frequent first, otherwise in order. Valid until the next call. */
  sort(frequencies: Float64Array, count: number): Int32Array {
    this.keys = ints(this.keys, count);
    this.sorted = ints(this.sorted, count);
    const { keys, sorted, starts, float, floatBits } = this;
    let first = RANKS;
    let last = 0;
    for (let i = 0; i < count; i++) {
      // A float's exponent and top fraction bit are its logarithm.
      float[0] = frequencies[i];
      const rank = RANKS - 1 - (floatBits[0] >> 22);
      keys[i] = rank;
      starts[rank]++;
      if (rank < first) first = rank;
      if (rank > last) last = rank;
    }
    for (let rank = first; rank < last; rank++) starts[rank + 1] += starts[rank];
    for (let i = count - 1; i >= 0; i--) sorted[--starts[keys[i]]] = i;
    for (let rank = first; rank <= last; rank++) starts[rank] = 0;
    return sorted;
  }
}

/** The number of the lowest set bit. */
export function lowestBit(mask: number): number {
  return 31 - Math.clz32(mask & -mask);
}
