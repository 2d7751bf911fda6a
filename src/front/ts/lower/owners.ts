/** Which function each source position lies in, by the name that a stack trace shows. */
import type { Position } from "../../../source/source-map.ts";

interface Span {
  readonly start: Position;
  readonly end: Position;
  readonly name: string;
  outer: Span | undefined;
}

export class Owners {
  private readonly spans: Span[] = [];
  private isSorted = true;

  add(start: Position, end: Position, name: string): void {
    this.spans.push({ start, end, name, outer: undefined });
    this.isSorted = false;
  }

  /** Empty outside any function. */
  at(position: Position): string {
    if (!this.isSorted) this.sort();
    const { spans } = this;
    let low = 0;
    for (let high = spans.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (spans[middle].start <= position) low = middle + 1;
      else high = middle;
    }
    return enclosing(spans[low - 1], position)?.name ?? "";
  }

  private sort(): void {
    this.spans.sort((one, other) => one.start - other.start || other.end - one.end);
    for (const [index, span] of this.spans.entries()) {
      span.outer = enclosing(this.spans[index - 1], span.start);
    }
    this.isSorted = true;
  }
}

function enclosing(innermost: Span | undefined, position: Position): Span | undefined {
  let span = innermost;
  while (span !== undefined && span.end <= position) span = span.outer;
  return span;
}
