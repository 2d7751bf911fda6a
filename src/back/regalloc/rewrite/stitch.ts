/**
 * Joins the pieces of each split web: gives it a slot, and lists the moves, loads and stores.
 *
 * A move or load goes wherever a register takes over. Stores are placed apart from that, since a
 * slot stays valid until the web is defined again. A cut decides at which block boundaries it is
 * valid, so each store lands at the cheapest point between a definition and the need for it.
 */

import type { Edge } from "../../machine/function.ts";
import { IntList } from "../../machine/int-list.ts";
import { hardwareNumber, isRegister, registerOf } from "../../machine/registers.ts";
import type { Analyses } from "../analysis/analyses.ts";
import type { Position } from "../analysis/flow-graph.ts";
import { type Occurrence, Role } from "../analysis/occurrences.ts";
import type { Source } from "../analysis/values.ts";
import type { Piece, Web } from "../analysis/webs.ts";
import { CERTAIN, Cut, VOID } from "../assign/cut.ts";
import { endNode, type Footprint, type Span, startNode } from "../assign/footprint.ts";
import { firstAbove, ints, NO_INTS, NONE, sortInts } from "../scratch.ts";
import type { Moves } from "./moves.ts";
import type { SpillSlots } from "./spill-slots.ts";

/** Stores that run less often than this stay at the definitions, where they are fewest. */
const NEGLIGIBLE_STORES = 0.02;

export class Stitcher {
  /** The web's stays in registers, in order: each start, shifted over a hardware number, and end. */
  private readonly stayStarts = new IntList();
  private readonly stayEnds = new IntList();
  /** By node of the footprint: where the web is. */
  private nodeLocation = NO_INTS;
  /** By span: 1 if the value that enters it goes to memory within it. */
  private spillsIncoming = NO_INTS;
  private readonly cut: Cut;

  constructor(
    private readonly analyses: Analyses,
    private readonly footprint: Footprint,
    private readonly slots: SpillSlots,
    private readonly moves: Moves,
  ) {
    this.cut = new Cut(footprint);
  }

  run(): void {
    const { all } = this.analyses.webs;
    // Slots first, as a store on an edge may read another web's.
    for (const web of all) {
      if (web.whole.register !== NONE || web.isBacked) continue;
      const length = this.length(web.whole);
      if (this.lengthInRegisters(web) < length) web.memory = this.slots.slotFor(web, length);
    }
    for (const web of all) {
      if (web.whole.register === NONE || web.isBacked) this.stitch(web);
    }
  }

  private length(piece: Piece): number {
    const ranges = this.analyses.liveness.ranges.items;
    let length = 0;
    for (let i = piece.rangeStart; i < piece.rangeEnd; i += 2) length += ranges[i + 1] - ranges[i];
    return length;
  }

  private lengthInRegisters(web: Web): number {
    let length = 0;
    for (let piece = web.whole.next; piece !== null; piece = piece.next) {
      if (piece.register !== NONE) length += this.length(piece);
    }
    return length;
  }

  private stitch(web: Web): void {
    this.collectStays(web);
    this.moveWithinBlocks(web);
    if (!this.crossesEdgeInRegister()) {
      if (!web.isBacked && web.memory > 0) this.storeBetweenBlocks(web);
      return;
    }
    this.footprint.build(web.whole);
    this.locateNodes(web);
    this.moveAlongEdges(web);
    if (!web.isBacked && web.memory > 0) this.placeStores(web);
  }

  private collectStays(web: Web): void {
    const { stayStarts, stayEnds } = this;
    const ranges = this.analyses.liveness.ranges.items;
    stayStarts.clear();
    stayEnds.clear();
    for (let piece: Piece | null = web.whole; piece !== null; piece = piece.next) {
      if (piece.register === NONE) continue;
      for (let range = piece.rangeStart; range < piece.rangeEnd; range += 2) {
        stayStarts.push((ranges[range] << 5) | hardwareNumber(piece.register));
        stayEnds.push(ranges[range + 1]);
      }
    }
    sortInts(stayStarts.items, 0, stayStarts.length);
    sortInts(stayEnds.items, 0, stayEnds.length);
  }

  private stayStart(stay: number): Position {
    return this.stayStarts.items[stay] >> 5;
  }

  private stayRegister(web: Web, stay: number): Source {
    return registerOf(web.registerClass, hardwareNumber(this.stayStarts.items[stay]));
  }

  /** Whether the value that the web has at `from` is ever in memory before it dies, or `limit`. */
  private spills(web: Web, from: Position, limit: Position): boolean {
    const ranges = this.analyses.liveness.ranges.items;
    const to = Math.min(
      limit,
      ranges[firstAbove(ranges, web.whole.rangeStart, web.whole.rangeEnd, from)],
    );
    let reached = from;
    for (
      let stay = firstAbove(this.stayEnds.items, 0, this.stayEnds.length, from);
      reached < to;
      stay++
    ) {
      if (stay === this.stayEnds.length || this.stayStart(stay) > reached) return true;
      reached = this.stayEnds.items[stay];
    }
    return false;
  }

  private moveWithinBlocks(web: Web): void {
    const { graph, occurrences, webs } = this.analyses;
    const members = webs.members.items;
    let next = web.whole.memberStart;
    for (let stay = 0; stay < this.stayStarts.length; stay++) {
      const start = this.stayStart(stay);
      let isDefined = start === graph.label(graph.blockAt(start));
      for (; next < web.whole.memberEnd && occurrences.position[members[next]] <= start; next++) {
        const isDefinition = (occurrences.role[members[next]] & Role.Definition) !== 0;
        if (isDefinition && occurrences.position[members[next]] === start) isDefined = true;
      }
      if (isDefined) continue;
      const follows = stay > 0 && this.stayEnds.items[stay - 1] === start;
      const source = follows ? this.stayRegister(web, stay - 1) : web.memory;
      this.moves.add(this.moves.gap(start), source, this.stayRegister(web, stay), web);
    }
  }

  private crossesEdgeInRegister(): boolean {
    const { graph } = this.analyses;
    for (let stay = 0; stay < this.stayEnds.length; stay++) {
      const block = graph.blockAt(this.stayStart(stay));
      if (this.stayStart(stay) === graph.label(block)) return true;
      if (this.stayEnds.items[stay] >= graph.label(block + 1)) return true;
    }
    return false;
  }

  /** For a web that is in memory on every edge, there is nothing to choose. */
  private storeBetweenBlocks(web: Web): void {
    const { graph, occurrences, webs, coalescer } = this.analyses;
    let to = graph.positionCount;
    for (let i = web.whole.memberEnd - 1; i >= web.whole.memberStart; i--) {
      const member = webs.members.items[i];
      if ((occurrences.role[member] & Role.Definition) === 0) continue;
      const from = occurrences.position[member];
      if ((occurrences.role[member] & Role.Parameter) === 0) {
        if (this.spills(web, from, to)) this.storeAfter(web, member);
      } else {
        const block = graph.blockAt(from);
        for (let at = graph.incomingStart[block]; at < graph.incomingStart[block + 1]; at++) {
          const argument = occurrences.argumentOf(member, graph.incoming[at]);
          if (!coalescer.areJoined(argument, member))
            this.storeArgument(web, argument, graph.incoming[at]);
        }
      }
      to = from;
    }
  }

  private locateNodes(web: Web): void {
    const { spanCount, from, to } = this.footprint;
    const { items: stayEnds, length: stayCount } = this.stayEnds;
    this.nodeLocation = ints(this.nodeLocation, spanCount * 2);
    for (let node = 0, stay = 0; node < spanCount * 2; node++) {
      const position = node === startNode(node >> 1) ? from[node >> 1] : to[node >> 1] - 1;
      while (stay < stayCount && stayEnds[stay] <= position) stay++;
      const isHeld = stay < stayCount && this.stayStart(stay) <= position;
      this.nodeLocation[node] = isHeld ? this.stayRegister(web, stay) : NONE;
    }
  }

  /** Arguments of other webs are moved to their parameters' registers later, with all the rest. */
  private moveAlongEdges(web: Web): void {
    const { footprint, nodeLocation, moves } = this;
    const { linkEdge, linkSource, linkTarget, entrances } = footprint;
    for (let link = 0; link < footprint.linkCount; link++) {
      const source = nodeLocation[linkSource[link]];
      const target = nodeLocation[linkTarget[link]];
      if (linkEdge[link] === NONE || target === NONE) continue;
      moves.add(linkEdge[link], source === NONE ? web.memory : source, target, web);
    }
    for (let i = 0; i < entrances.length && web.isBacked; i += 2) {
      const target = nodeLocation[startNode(entrances.items[i])];
      if (target !== NONE) moves.add(entrances.items[i + 1], web.memory, target, web);
    }
  }

  private placeStores(web: Web): void {
    const { footprint, cut } = this;
    const { spanCount, entrances, memberStart } = footprint;
    const { graph } = this.analyses;
    cut.reset();
    this.spillsIncoming = ints(this.spillsIncoming, spanCount);
    const { spillsIncoming, nodeLocation } = this;
    for (let span = 0; span < spanCount; span++) {
      if (memberStart[span] === memberStart[span + 1] && nodeLocation[startNode(span)] === NONE) {
        spillsIncoming[span] = 1;
        cut.bias[startNode(span)] = CERTAIN;
        cut.bias[endNode(span)] = CERTAIN;
      } else {
        this.storeWithinSpan(web, span);
      }
    }
    for (let i = 0; i < entrances.length; i += 2) {
      cut.bias[startNode(entrances.items[i])] -= graph.edgeFrequency[entrances.items[i + 1]];
    }
    if (!this.findCheaperStores()) cut.labels.fill(1, 0, spanCount * 2);
    this.storeAtBorders(web);
  }

  /** Whether the cut, which is only approximate, beats storing after every definition. */
  private findCheaperStores(): boolean {
    const { footprint, cut, spillsIncoming } = this;
    const { linkSource, linkEdge, linkFrequency } = footprint;
    let avoidable = 0;
    for (let node = 0; node < footprint.spanCount * 2; node++)
      avoidable -= Math.min(0, cut.bias[node]);
    if (avoidable < NEGLIGIBLE_STORES) return false;
    for (let link = 0; link < footprint.linkCount; link++) {
      const isVoid = linkEdge[link] === NONE && spillsIncoming[linkSource[link] >> 1] === 1;
      cut.riseCost[link] = isVoid ? VOID : linkFrequency[link];
      cut.fallCost[link] = 0;
    }
    return cut.solve(footprint.sortLinks(), 1) > 0;
  }

  /**
   * Stores the values that are defined in a span and go to memory within it, and sets the span's
   * biases towards the slot being valid.
   */
  private storeWithinSpan(web: Web, span: Span): void {
    const { footprint } = this;
    const { graph, occurrences, webs } = this.analyses;
    const frequency = graph.frequency[footprint.block[span]];
    let to = footprint.to[span];
    let endBias = 0;
    for (let i = footprint.memberStart[span + 1] - 1; i >= footprint.memberStart[span]; i--) {
      const member = webs.members.items[i];
      if ((occurrences.role[member] & (Role.Definition | Role.Parameter)) !== Role.Definition)
        continue;
      const from = occurrences.position[member];
      const spills = this.spills(web, from, to);
      if (spills) this.storeAfter(web, member);
      if (member === footprint.lastDefinition[span]) endBias = spills ? CERTAIN : -frequency;
      to = from;
    }
    const from = footprint.from[span];
    const spills = footprint.isLiveIn(span) && this.spills(web, from, to);
    this.spillsIncoming[span] = spills ? 1 : 0;
    const startsInMemory = spills && this.nodeLocation[startNode(span)] === NONE;
    this.cut.bias[startNode(span)] = startsInMemory ? CERTAIN : spills ? frequency : 0;
    this.cut.bias[endNode(span)] =
      spills && footprint.lastDefinition[span] === NONE ? CERTAIN : endBias;
  }

  private storeAtBorders(web: Web): void {
    const { footprint, moves, nodeLocation } = this;
    const { linkSource, linkTarget, linkEdge, entrances } = footprint;
    const { labels: isValid, bias } = this.cut;
    for (let span = 0; span < footprint.spanCount; span++) {
      const definition = footprint.lastDefinition[span];
      const endsValid = isValid[endNode(span)] === 1 && footprint.isLiveOut(span);
      if (definition !== NONE && endsValid && bias[endNode(span)] < 0)
        this.storeAfter(web, definition);
      const isNeeded = this.spillsIncoming[span] === 1 || (definition === NONE && endsValid);
      if (isNeeded && isValid[startNode(span)] === 0) {
        moves.add(
          moves.gap(footprint.from[span] + 2),
          nodeLocation[startNode(span)],
          web.memory,
          web,
        );
      }
    }
    for (let link = 0; link < footprint.linkCount; link++) {
      if (isValid[linkSource[link]] >= isValid[linkTarget[link]] || linkEdge[link] === NONE)
        continue;
      moves.add(linkEdge[link], nodeLocation[linkSource[link]], web.memory, web);
    }
    for (let i = 0; i < entrances.length; i += 2) {
      const span = entrances.items[i];
      const edge = entrances.items[i + 1];
      const argument = footprint.argument(span, edge);
      if (argument === NONE || isValid[startNode(span)] === 0) continue;
      this.storeArgument(web, argument, edge);
    }
  }

  private storeArgument(web: Web, argument: Occurrence, edge: Edge): void {
    const { webs } = this.analyses;
    this.moves.add(edge, webs.locationAt(argument), web.memory, web, webs.bytesAt(argument));
  }

  private storeAfter(web: Web, definition: Occurrence): void {
    const { occurrences, webs } = this.analyses;
    const position = occurrences.position[definition];
    const isMovedOut = occurrences.isMovedOut(definition);
    const source = isMovedOut ? occurrences.fixedRegister[definition] : webs.locationAt(definition);
    if (!isRegister(source)) return;
    this.moves.add(
      this.moves.gap(isMovedOut ? position : (position | 1) + 1),
      source,
      web.memory,
      web,
    );
  }
}
