/** A list of integers, or of pairs of them, for each of many dense keys; newest first. */
import type { Func } from "../../ir/function.ts";
import { enlarged } from "../../ir/lists.ts";

export const END = 0;

enum Field {
  Next,
  Item,
  Detail,
  Count,
}

export class Chains {
  /** The head of each key's list, followed by the links. */
  private words: Int32Array;
  private used: number;

  constructor(fn: Func, keyCount: number) {
    this.words = fn.sideTable(keyCount * 2 + 16);
    this.used = keyCount + 1;
  }

  add(key: number, item: number, detail = 0): void {
    const link = this.used;
    this.used += Field.Count;
    if (this.used > this.words.length) this.words = enlarged(this.words, this.used);
    this.words[link + Field.Next] = this.words[key];
    this.words[link + Field.Item] = item;
    this.words[link + Field.Detail] = detail;
    this.words[key] = link;
  }

  /** The key's newest link, or `END`. */
  first(key: number): number {
    return this.words[key];
  }

  /** Removes the key's newest link, and returns the one that is now newest. */
  dropFirst(key: number): number {
    this.words[key] = this.next(this.first(key));
    return this.words[key];
  }

  next(link: number): number {
    return this.words[link + Field.Next];
  }

  item(link: number): number {
    return this.words[link + Field.Item];
  }

  detail(link: number): number {
    return this.words[link + Field.Detail];
  }

  setDetail(link: number, detail: number): void {
    this.words[link + Field.Detail] = detail;
  }
}
