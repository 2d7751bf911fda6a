/** The moves that wait to be inserted: one list per gap between instructions, and one per edge. */

import type { Edge } from "../../machine/function.ts";
import { IntList } from "../../machine/int-list.ts";
import type { Location } from "../../machine/registers.ts";
import type { Position } from "../analysis/flow-graph.ts";
import type { Source } from "../analysis/values.ts";
import type { Web } from "../analysis/webs.ts";
import { filled, NO_INTS, NONE } from "../scratch.ts";
import type { ParallelMove } from "./parallel-move.ts";

enum Field {
  Source,
  Destination,
  Class,
  SourceBytes,
  DestinationBytes,
  Next,
  Size,
}

export class Moves {
  private first = NO_INTS;
  private edgeCount = 0;
  private readonly entries = new IntList();

  reset(positionCount: number, edgeCount: number): void {
    this.edgeCount = edgeCount;
    this.first = filled(this.first, edgeCount + (positionCount >> 1), NONE);
    this.entries.clear();
  }

  /** The list for the gap before an even position. An edge is the name of its own list. */
  gap(position: Position): number {
    return this.edgeCount + (position >> 1);
  }

  add(list: Edge, source: Source, destination: Location, web: Web, sourceBytes = web.bytes): void {
    if (source === destination) return;
    const entry = this.entries.extend(Field.Size);
    const entries = this.entries.items;
    entries[entry + Field.Source] = source;
    entries[entry + Field.Destination] = destination;
    entries[entry + Field.Class] = web.registerClass;
    entries[entry + Field.SourceBytes] = sourceBytes;
    entries[entry + Field.DestinationBytes] = web.bytes;
    entries[entry + Field.Next] = this.first[list];
    this.first[list] = entry;
  }

  transfer(list: number, parallelMove: ParallelMove): void {
    const entries = this.entries.items;
    for (let entry = this.first[list]; entry !== NONE; entry = entries[entry + Field.Next]) {
      parallelMove.add(
        entries[entry + Field.Source],
        entries[entry + Field.Destination],
        entries[entry + Field.Class],
        entries[entry + Field.SourceBytes],
        entries[entry + Field.DestinationBytes],
      );
    }
  }
}
