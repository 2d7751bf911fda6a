/**
 * A *web* is a group of coalesced values, which share one spill slot. A *piece* is a part of a web
 * that gets one register. Each web starts as one piece; wherever no piece with a register covers
 * it in the end, it is in memory.
 */

import type { MachineFunction } from "../../machine/function.ts";
import { IntList } from "../../machine/int-list.ts";
import type { Register, RegisterClass } from "../../machine/registers.ts";
import { ints, NO_INTS, NONE, sortInts } from "../scratch.ts";
import type { Coalescer } from "./coalesce.ts";
import type { FlowGraph } from "./flow-graph.ts";
import type { Liveness } from "./liveness.ts";
import { type Occurrence, type Occurrences, Role } from "./occurrences.ts";
import { type Source, UNBACKED, type Value, type Values } from "./values.ts";

export class Web {
  /** Its backing, else its spill slot once it has one, else `UNBACKED`. */
  memory: Source;
  readonly isBacked: boolean;
  /** What it costs to store it after every definition. */
  storeCost = 0;
  /** The register that one of its pieces was last given, or else that a fixed operand wants. */
  hint: Register = NONE;
  /** The first piece, which spans the whole web, and heads the list of all later ones. */
  readonly whole: Piece;

  constructor(
    readonly registerClass: RegisterClass,
    readonly bytes: number,
    backing: Source,
    id: number,
  ) {
    this.memory = backing;
    this.isBacked = backing !== UNBACKED;
    this.whole = new Piece(this, id);
  }
}

export class Piece {
  /** Its list in `Liveness.ranges`. */
  rangeStart = 0;
  rangeEnd = 0;
  /** Its list in `Webs.members`, sorted by position. */
  memberStart = 0;
  memberEnd = 0;
  register: Register = NONE;
  /** What it costs to leave it in memory. */
  cost = 0;
  /** Its claim to a register: a piece evicts only lighter ones. */
  weight = 0;
  hasFixedOperand = false;
  /** How many splits it took to make it. */
  generation = 0;
  next: Piece | null = null;

  constructor(
    readonly web: Web,
    readonly id: number,
  ) {}
}

/** Recomputing a constant is cheaper than a load, and needs no store. */
export const RECIPE_COST = 0.5;
/** Added to a piece's length, so that short pieces are ranked by frequency more than by length. */
const BASE_LENGTH = 40;

export class Webs {
  readonly all: Web[] = [];
  /** Every piece by id. The first ones are the webs' whole pieces, with the same index as `all`. */
  readonly pieces: Piece[] = [];
  /** Lists of occurrences. */
  readonly members = new IntList();
  /** By value: an index into `all`, or `NONE` for a value with no live range. */
  private webIndex = NO_INTS;

  constructor(
    private readonly graph: FlowGraph,
    private readonly values: Values,
    private readonly occurrences: Occurrences,
    private readonly liveness: Liveness,
    private readonly coalescer: Coalescer,
  ) {}

  build(fn: MachineFunction): void {
    const { rangeStart } = this.liveness;
    const { leader } = this.coalescer;
    this.all.length = 0;
    this.pieces.length = 0;
    this.webIndex = ints(this.webIndex, this.values.count);
    for (let value = 0; value < this.values.count; value++) {
      if (rangeStart[value] === rangeStart[value + 1]) this.webIndex[value] = NONE;
      else if (leader[value] === value) this.addWeb(value);
    }
    this.distributeOccurrences();
    for (const web of this.all) {
      this.sortMembers(web.whole);
      this.describe(fn, web);
      this.weigh(web.whole);
    }
  }

  /** The web of an occurrence, unless its value has no live range. */
  webAt(occurrence: Occurrence): Web | null {
    const index = this.webIndex[this.occurrences.value[occurrence]];
    return index === NONE ? null : this.all[index];
  }

  /** Where a value is at an occurrence, once slots have been given out. */
  locationAt(occurrence: Occurrence): Source {
    const register = this.occurrences.register[occurrence];
    if (register !== NONE) return register;
    return (
      this.webAt(occurrence)?.memory ?? this.values.backing[this.occurrences.value[occurrence]]
    );
  }

  bytesAt(occurrence: Occurrence): number {
    return this.webAt(occurrence)?.bytes ?? this.values.bytes[this.occurrences.value[occurrence]];
  }

  /**
   * Makes a piece of the ranges appended since `rangeStart`, with the occurrences that they cover
   * among `parent`'s from `firstMember` on.
   */
  addPiece(parent: Piece, rangeStart: number, firstMember: number): Piece {
    const { members } = this;
    const { position } = this.occurrences;
    const { items: ranges, length: rangeEnd } = this.liveness.ranges;
    const piece = new Piece(parent.web, this.pieces.length);
    this.pieces.push(piece);
    piece.next = parent.web.whole.next;
    parent.web.whole.next = piece;
    piece.generation = parent.generation + 1;
    piece.rangeStart = rangeStart;
    piece.rangeEnd = rangeEnd;
    piece.memberStart = members.length;
    for (let i = firstMember, range = rangeStart; i < parent.memberEnd && range < rangeEnd; ) {
      const at = position[members.items[i]];
      if (at >= ranges[range + 1]) {
        range += 2;
      } else {
        if (at >= ranges[range]) members.push(members.items[i]);
        i++;
      }
    }
    piece.memberEnd = members.length;
    this.weigh(piece);
    return piece;
  }

  /** Makes a piece of what lies inside, or outside, a list of ranges, if anything does. */
  addClipped(parent: Piece, regionStart: number, regionEnd: number, inside: boolean): Piece | null {
    const { liveness } = this;
    const start = liveness.clip(parent.rangeStart, parent.rangeEnd, regionStart, regionEnd, inside);
    return liveness.ranges.length > start ? this.addPiece(parent, start, parent.memberStart) : null;
  }

  isWithinBlock(piece: Piece): boolean {
    const ranges = this.liveness.ranges.items;
    const { graph } = this;
    return (
      graph.blockAt(ranges[piece.rangeStart]) === graph.blockAt(ranges[piece.rangeEnd - 1] - 1)
    );
  }

  /** The growth of a running total, such as `Occurrences.workBefore`, over a piece's ranges. */
  totalOver(piece: Piece, before: Float64Array): number {
    const ranges = this.liveness.ranges.items;
    let total = 0;
    for (let range = piece.rangeStart; range < piece.rangeEnd; range += 2) {
      total += before[ranges[range + 1] >> 1] - before[(ranges[range] + 1) >> 1];
    }
    return total;
  }

  /**
   * Weight is cost per instruction spanned. Instructions count in proportion to how often they run,
   * beside the piece's hottest occurrence: a register held through cold code denies little to others.
   */
  private weigh(piece: Piece): void {
    const { cost, role, workBefore } = this.occurrences;
    const members = this.members.items;
    let total = 0;
    let hottest = 0;
    let roles = 0;
    for (let i = piece.memberStart; i < piece.memberEnd; i++) {
      total += cost[members[i]];
      hottest = Math.max(hottest, cost[members[i]]);
      roles |= role[members[i]];
    }
    piece.hasFixedOperand = (roles & Role.Fixed) !== 0;
    piece.cost = piece.web.memory < 0 ? total * RECIPE_COST : total;
    if (total === 0) return;
    const length = Math.max(0, this.totalOver(piece, workBefore)) / hottest;
    piece.weight = piece.cost / (length + BASE_LENGTH);
  }

  private addWeb(leader: Value): void {
    const { values } = this;
    const { nextMember } = this.coalescer;
    const { rangeStart } = this.liveness;
    const id = this.all.length;
    let bytes = 0;
    for (let member = leader; member !== NONE; member = nextMember[member]) {
      bytes = Math.max(bytes, values.bytes[member]);
      this.webIndex[member] = id;
    }
    const web = new Web(values.registerClass[leader], bytes, values.backing[leader], id);
    this.all.push(web);
    this.pieces.push(web.whole);
    if (nextMember[leader] === NONE) {
      web.whole.rangeStart = rangeStart[leader];
      web.whole.rangeEnd = rangeStart[leader + 1];
    } else {
      this.mergeRanges(leader, web.whole);
    }
  }

  /** The members' ranges are disjoint, so sorting their starts and ends together pairs them up. */
  private mergeRanges(leader: Value, piece: Piece): void {
    const { ranges, rangeStart } = this.liveness;
    const start = ranges.length;
    for (let member = leader; member !== NONE; member = this.coalescer.nextMember[member]) {
      for (let i = rangeStart[member]; i < rangeStart[member + 1]; i++)
        ranges.push(ranges.items[i]);
    }
    const end = ranges.length;
    sortInts(ranges.items, start, end);
    ranges.length = start;
    for (let i = start; i < end; i += 2) {
      this.liveness.append(start, ranges.items[i], ranges.items[i + 1]);
    }
    piece.rangeStart = start;
    piece.rangeEnd = ranges.length;
  }

  private wholePieceAt(occurrence: Occurrence): Piece | null {
    const { occurrences } = this;
    const value = occurrences.value[occurrence];
    if (value === NONE || this.webIndex[value] === NONE) return null;
    if (occurrences.role[occurrence] === Role.Fixed && occurrences.isForwarded(occurrence))
      return null;
    return this.pieces[this.webIndex[value]];
  }

  private distributeOccurrences(): void {
    const { count } = this.occurrences;
    for (let occurrence = 0; occurrence < count; occurrence++) {
      const piece = this.wholePieceAt(occurrence);
      if (piece !== null) piece.memberEnd++;
    }
    this.members.clear();
    for (const piece of this.pieces) {
      piece.memberStart = this.members.extend(piece.memberEnd);
      piece.memberEnd = piece.memberStart;
    }
    for (let occurrence = 0; occurrence < count; occurrence++) {
      const piece = this.wholePieceAt(occurrence);
      if (piece !== null) this.members.items[piece.memberEnd++] = occurrence;
    }
  }

  /** They are out of order only within an instruction and its neighbours. */
  private sortMembers(piece: Piece): void {
    const { position } = this.occurrences;
    const members = this.members.items;
    for (let next = piece.memberStart + 1; next < piece.memberEnd; next++) {
      const member = members[next];
      let at = next;
      for (; at > piece.memberStart && position[members[at - 1]] > position[member]; at--) {
        members[at] = members[at - 1];
      }
      members[at] = member;
    }
  }

  private describe(fn: MachineFunction, web: Web): void {
    const { cost, role, fixedRegister, value } = this.occurrences;
    let hintCost = 0;
    for (let i = web.whole.memberStart; i < web.whole.memberEnd; i++) {
      const member = this.members.items[i];
      if ((role[member] & Role.Definition) !== 0) web.storeCost += cost[member];
      const mayWriteSlot = (~role[member] & (Role.Definition | Role.Foldable)) === 0;
      if (mayWriteSlot && fn.registerBytes(value[member]) !== web.bytes) {
        // It would fill only part of the slot.
        role[member] ^= Role.Foldable | Role.NeedsRegister;
      }
      if ((role[member] & Role.Fixed) !== 0 && cost[member] > hintCost) {
        hintCost = cost[member];
        web.hint = fixedRegister[member];
      }
    }
  }
}
