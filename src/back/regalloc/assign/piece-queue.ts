import type { Piece } from "../analysis/webs.ts";

/** A binary heap that yields the heaviest piece first. */
export class PieceQueue {
  private readonly heap: Piece[] = [];

  clear(): void {
    this.heap.length = 0;
  }

  add(piece: Piece): void {
    const { heap } = this;
    let at = heap.push(piece) - 1;
    for (; at > 0 && heap[(at - 1) >> 1].weight < piece.weight; at = (at - 1) >> 1) {
      heap[at] = heap[(at - 1) >> 1];
    }
    heap[at] = piece;
  }

  take(): Piece | undefined {
    const { heap } = this;
    const last = heap.pop();
    if (last === undefined || heap.length === 0) return last;
    const heaviest = heap[0];
    let at = 0;
    for (let child = 1; child < heap.length; child = at * 2 + 1) {
      if (child + 1 < heap.length && heap[child + 1].weight > heap[child].weight) child++;
      if (heap[child].weight <= last.weight) break;
      heap[at] = heap[child];
      at = child;
    }
    heap[at] = last;
    return heaviest;
  }
}
