/**
 * Timsort: find the runs that are already in order, extend short ones by binary insertion, and
 * merge neighbours of like length, galloping where one side keeps winning. Elements are compared in
 * the order in which V8 compares them, so that an inconsistent comparator gives Node's result too.
 */
import { Cell, IntList, ValueList } from "../../heap/cell.ts";
import { copyValues } from "../../heap/manager.ts";
import { type int, max, min, type Value } from "../../system.ts";
import { type Comparator, precedes } from "./order.ts";

/** A list shorter than this is sorted by insertion alone. */
const MINIMUM_MERGE = 64;
/** How many wins in a row make galloping worth trying at first. */
const GALLOP_THRESHOLD = 7;
/** Pending runs grow at least as Fibonacci's numbers do, so this many cover any list. */
const MAXIMUM_RUNS = 64;

/** Sorts the first `count` items. If the comparator throws, they are left in no useful state. */
export function timsort(items: ValueList, count: int, comparator: Comparator): void {
  if (count < 2) return;
  if (count < MINIMUM_MERGE) {
    insertSorted(items, 0, findRun(items, 0, count, comparator), count, comparator);
    return;
  }
  const merger = new RunMerger(items, comparator);
  const shortest = shortestRun(count);
  for (let start = 0; start < count; ) {
    const natural = findRun(items, start, count, comparator);
    const end = max(natural, min(start + shortest, count));
    insertSorted(items, start, natural, end, comparator);
    merger.add(end);
    start = end;
  }
  merger.finish();
}

/** A length that splits the list into a power of two of runs, or a few less. */
function shortestRun(count: int): int {
  let length = count;
  let dropped = 0;
  for (; length >= MINIMUM_MERGE; length >>= 1) dropped |= length & 1;
  return length + dropped;
}

/** The end of the run at `start`. One that strictly descends is reversed, which keeps it stable. */
function findRun(items: ValueList, start: int, limit: int, comparator: Comparator): int {
  if (start + 1 === limit) return limit;
  const descends = precedes(comparator, items[start + 1], items[start]);
  let end = start + 2;
  while (end < limit && precedes(comparator, items[end], items[end - 1]) === descends) end++;
  if (descends) reverseValues(items, start, end);
  return end;
}

export function reverseValues(items: ValueList, start: int, end: int): void {
  for (let low = start, high = end - 1; low < high; low++, high--) {
    const item = items[low];
    items[low] = items[high];
    items[high] = item;
  }
}

/** Extends the sorted range from `start` to `sorted` until it reaches `end`. */
function insertSorted(
  items: ValueList,
  start: int,
  sorted: int,
  end: int,
  comparator: Comparator,
): void {
  for (let next = sorted; next < end; next++) {
    const item = items[next];
    let low = start;
    let high = next;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (precedes(comparator, item, items[middle])) high = middle;
      else low = middle + 1;
    }
    copyValues(items, low + 1, items, low, next - low);
    items[low] = item;
  }
}

/** Where a key goes among the items that equal it. */
enum Side {
  Before,
  After,
}

/** The stack of sorted runs that wait to be merged. Run `n` lies from bound `n` to the next. */
class RunMerger extends Cell {
  private readonly bounds: IntList = new IntList(MAXIMUM_RUNS + 1);
  private runs: int = 0;
  private scratch: ValueList = new ValueList(0);
  private threshold: int = GALLOP_THRESHOLD;

  constructor(
    private readonly items: ValueList,
    private readonly comparator: Comparator,
  ) {
    super();
  }

  /** Pushes the run that ends at `end`, and merges until each run outweighs the two above it. */
  add(end: int): void {
    this.runs++;
    this.bounds[this.runs] = end;
    while (this.runs > 1) {
      const second = this.runs - 2;
      if (!this.outweighsNext(second - 1) || !this.outweighsNext(second - 2)) this.mergeSmaller();
      else if (this.lengthOf(second) <= this.lengthOf(second + 1)) this.mergeWithNext(second);
      else break;
    }
  }

  finish(): void {
    while (this.runs > 1) this.mergeSmaller();
  }

  private lengthOf(run: int): int {
    return this.bounds[run + 1] - this.bounds[run];
  }

  private outweighsNext(run: int): boolean {
    return run < 0 || this.lengthOf(run) > this.lengthOf(run + 1) + this.lengthOf(run + 2);
  }

  /** Merges the second run from the top with the shorter of its neighbours. */
  private mergeSmaller(): void {
    const second = this.runs - 2;
    const lowerIsShorter = second > 0 && this.lengthOf(second - 1) < this.lengthOf(second + 1);
    this.mergeWithNext(lowerIsShorter ? second - 1 : second);
  }

  private mergeWithNext(run: int): void {
    const items = this.items;
    const first = this.bounds[run];
    const middle = this.bounds[run + 1];
    const last = this.bounds[run + 2];
    for (let bound = run + 1; bound < this.runs; bound++) {
      this.bounds[bound] = this.bounds[bound + 1];
    }
    this.runs--;

    // What is in place already at either end takes no part.
    const start = this.gallop(items, first, middle, first, items[middle], Side.After);
    if (start === middle) return;
    const end = this.gallop(items, middle, last, last - 1, items[middle - 1], Side.Before);
    if (end === middle) return;
    if (middle - start <= end - middle) this.mergeUpward(start, middle, end);
    else this.mergeDownward(start, middle, end);
  }

  /** @inline */
  private isPassed(item: Value, key: Value, side: Side): boolean {
    if (side === Side.Before) return precedes(this.comparator, item, key);
    return !precedes(this.comparator, key, item);
  }

  /** The place for `key` in a sorted range, sought in doubling steps from `hint`. */
  private gallop(list: ValueList, start: int, end: int, hint: int, key: Value, side: Side): int {
    const upward = this.isPassed(list[hint], key, side);
    const direction = upward ? 1 : -1;
    const limit = upward ? end - hint : hint - start + 1;
    let near = 0;
    let far = 1;
    while (far < limit && this.isPassed(list[hint + direction * far], key, side) === upward) {
      near = far;
      far = 2 * far + 1;
    }
    far = min(far, limit);
    let low = (upward ? hint + near : hint - far) + 1;
    let high = upward ? hint + far : hint - near;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.isPassed(list[middle], key, side)) low = middle + 1;
      else high = middle;
    }
    return high;
  }

  private setAside(start: int, count: int): ValueList {
    if (this.scratch.length < count) this.scratch = new ValueList(count);
    copyValues(this.scratch, 0, this.items, start, count);
    return this.scratch;
  }

  /**
   * Merges from the low end, with the lower run set aside. Trimming has shown that the upper run's
   * first item is the least and the lower run's last is the greatest, so neither is compared.
   */
  private mergeUpward(start: int, middle: int, end: int): void {
    const items = this.items;
    const comparator = this.comparator;
    const count = middle - start;
    const lower = this.setAside(start, count);
    let left = 0;
    let right = middle;
    let to = start;
    items[to++] = items[right++];

    merging: while (right < end && left < count - 1) {
      let threshold = this.threshold;
      let leftWins = 0;
      let rightWins = 0;
      while ((leftWins | rightWins) < threshold) {
        if (precedes(comparator, items[right], lower[left])) {
          items[to++] = items[right++];
          if (right === end) break merging;
          rightWins++;
          leftWins = 0;
        } else {
          items[to++] = lower[left++];
          if (left === count - 1) break merging;
          leftWins++;
          rightWins = 0;
        }
      }
      threshold++;
      do {
        threshold = max(1, threshold - 1);
        this.threshold = threshold;
        leftWins = this.gallop(lower, left, count, left, items[right], Side.After) - left;
        copyValues(items, to, lower, left, leftWins);
        to += leftWins;
        left += leftWins;
        if (left >= count - 1) break merging;
        items[to++] = items[right++];
        if (right === end) break merging;

        rightWins = this.gallop(items, right, end, right, lower[left], Side.Before) - right;
        copyValues(items, to, items, right, rightWins);
        to += rightWins;
        right += rightWins;
        if (right === end) break merging;
        items[to++] = lower[left++];
        if (left === count - 1) break merging;
      } while (leftWins >= GALLOP_THRESHOLD || rightWins >= GALLOP_THRESHOLD);
      this.threshold = threshold + 1;
    }
    copyValues(items, to, items, right, end - right);
    copyValues(items, to + end - right, lower, left, count - left);
  }

  /** The mirror of `mergeUpward`. Here `left`, `right` and `to` are the ends of what remains. */
  private mergeDownward(start: int, middle: int, end: int): void {
    const items = this.items;
    const comparator = this.comparator;
    const upper = this.setAside(middle, end - middle);
    let left = middle;
    let right = end - middle;
    let to = end;
    items[--to] = items[--left];

    merging: while (left > start && right > 1) {
      let threshold = this.threshold;
      let leftWins = 0;
      let rightWins = 0;
      while ((leftWins | rightWins) < threshold) {
        if (precedes(comparator, upper[right - 1], items[left - 1])) {
          items[--to] = items[--left];
          if (left === start) break merging;
          leftWins++;
          rightWins = 0;
        } else {
          items[--to] = upper[--right];
          if (right === 1) break merging;
          rightWins++;
          leftWins = 0;
        }
      }
      threshold++;
      do {
        threshold = max(1, threshold - 1);
        this.threshold = threshold;
        leftWins = left - this.gallop(items, start, left, left - 1, upper[right - 1], Side.After);
        to -= leftWins;
        left -= leftWins;
        copyValues(items, to, items, left, leftWins);
        if (left === start) break merging;
        items[--to] = upper[--right];
        if (right === 1) break merging;

        rightWins = right - this.gallop(upper, 0, right, right - 1, items[left - 1], Side.Before);
        to -= rightWins;
        right -= rightWins;
        copyValues(items, to, upper, right, rightWins);
        if (right <= 1) break merging;
        items[--to] = items[--left];
        if (left === start) break merging;
      } while (leftWins >= GALLOP_THRESHOLD || rightWins >= GALLOP_THRESHOLD);
      this.threshold = threshold + 1;
    }
    copyValues(items, start + right, items, start, left - start);
    copyValues(items, start, upper, 0, right);
  }
}
