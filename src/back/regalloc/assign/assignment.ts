/** Which piece has which register: finding a free one, following hints, and evicting. */

import { IntList } from "../../machine/int-list.ts";
import {
  classOf,
  hardwareNumber,
  maskOf,
  REGISTER_COUNT,
  type Register,
  type RegisterClass,
  type RegisterFile,
  type RegisterMask,
  registerOf,
} from "../../machine/registers.ts";
import type { Analyses } from "../analysis/analyses.ts";

import { Role } from "../analysis/occurrences.ts";
import { type Piece, RECIPE_COST } from "../analysis/webs.ts";
import { floats, lowestBit, NO_FLOATS, NONE } from "../scratch.ts";

/** How much a hint counts when it is only where a partner would like to be. */
const INDIRECT_HINT = 0.4;
const SIBLING_HINT = 1 / 1024;

export class Assignment {
  /** By class. */
  readonly allocatable: RegisterMask[] = [0, 0];
  readonly calleeSaved: RegisterMask[] = [0, 0];
  /** Registers that cost nothing more to use: the caller-saved, and those already being saved. */
  readonly open: RegisterMask[] = [0, 0];
  /** Registers that pieces yet to be placed have hints for, which others take last. */
  readonly wanted: RegisterMask[] = [0, 0];
  /** What it costs to save and restore one more register. */
  saveCost = 0;
  /** Pieces that have lost their register and are yet to be looked at again. */
  readonly evicted: Piece[] = [];

  /** Set by `gatherHints`: the hinted registers, and by hardware number the moves each would save. */
  private hinted: RegisterMask = 0;
  private readonly hintWorth = new Float64Array(32);

  private file: RegisterFile | null = null;
  private readonly order: Register[][] = [[], []];
  private readonly victims = new IntList();
  /** Kept up to date only once `usage` has asked for it. */
  private usageTable = NO_FLOATS;
  private hasUsage = false;

  constructor(private readonly analyses: Analyses) {}

  reset(file: RegisterFile): void {
    if (file !== this.file) this.describe(file);
    for (let registerClass = 0; registerClass < 2; registerClass++) {
      const reserved = this.analyses.occupancy.reservedAnywhere[registerClass];
      const unsaved = this.calleeSaved[registerClass] & ~reserved;
      this.open[registerClass] = this.allocatable[registerClass] & ~unsaved;
    }
    this.evicted.length = 0;
    this.hasUsage = false;
  }

  assign(piece: Piece, register: Register): void {
    const { liveness, occupancy } = this.analyses;
    const ranges = liveness.ranges.items;
    for (let range = piece.rangeStart; range < piece.rangeEnd; range += 2) {
      occupancy.occupy(register, ranges[range], ranges[range + 1], piece.id);
    }
    this.record(piece, register);
    piece.web.hint = register;
    this.open[classOf(register)] |= maskOf(register);
  }

  unassign(piece: Piece): void {
    const { liveness, occupancy } = this.analyses;
    const ranges = liveness.ranges.items;
    for (let range = piece.rangeStart; range < piece.rangeEnd; range += 2) {
      occupancy.release(piece.register, ranges[range], ranges[range + 1]);
    }
    this.record(piece, NONE);
  }

  /** The best of `candidates` that is free throughout a piece, or `NONE`. */
  findFree(piece: Piece, candidates: RegisterMask): Register {
    this.gatherHints(piece);
    const hinted = this.findHinted(piece, candidates, 0);
    if (hinted !== NONE) return hinted;
    const rest = candidates & ~this.hinted;
    const wanted = rest & this.wanted[piece.web.registerClass];
    const unwanted = this.firstFree(piece, rest & ~wanted);
    return unwanted !== NONE || wanted === 0 ? unwanted : this.firstFree(piece, wanted);
  }

  private firstFree(piece: Piece, rest: RegisterMask): Register {
    const order = this.order[piece.web.registerClass];
    for (let i = 0; i < order.length; i++) {
      if ((rest & maskOf(order[i])) !== 0 && this.isFree(piece, order[i])) return order[i];
    }
    return NONE;
  }

  /** Moves a piece to a free register that saves more moves than its own, if there is one. */
  followBetterHint(piece: Piece, candidates: RegisterMask): void {
    this.gatherHints(piece);
    if ((this.hinted & ~maskOf(piece.register)) === 0) return;
    const better = this.findHinted(
      piece,
      candidates,
      this.worthOf(piece.register) + 2 * SIBLING_HINT,
    );
    if (better === NONE) return;
    this.unassign(piece);
    this.assign(piece, better);
  }

  /** Gives a piece the register whose heaviest holder is lightest, if that is lighter than it. */
  evictFor(piece: Piece): boolean {
    const { pieces } = this.analyses.webs;
    const order = this.order[piece.web.registerClass];
    let best = NONE;
    let bestWeight = piece.weight;
    for (let i = 0; i < order.length; i++) {
      const weight = this.collectVictims(piece, order[i], bestWeight);
      if (weight < bestWeight) {
        best = order[i];
        bestWeight = weight;
      }
    }
    if (best === NONE) return false;
    this.collectVictims(piece, best, piece.weight);
    for (let i = 0; i < this.victims.length; i++) {
      const victim = pieces[this.victims.items[i]];
      if (victim.register === NONE) continue;
      this.unassign(victim);
      this.evicted.push(victim);
    }
    this.assign(piece, best);
    return true;
  }

  gatherHints(piece: Piece): void {
    const { occurrences, coalescer, webs } = this.analyses;
    const { role, cost, register } = occurrences;
    const members = webs.members.items;
    this.hinted = 0;
    this.addHint(piece.web.hint, SIBLING_HINT);
    for (let i = piece.memberStart; i < piece.memberEnd; i++) {
      const member = members[i];
      if ((role[member] & Role.Fixed) !== 0) {
        this.addHint(occurrences.fixedRegister[member], cost[member]);
      }
      for (let end = coalescer.firstEnd[member]; end !== NONE; end = coalescer.nextEnd[end]) {
        const partner = coalescer.endOccurrence.items[end ^ 1];
        const worth = coalescer.worth[end >> 1];
        if (register[partner] !== NONE) this.addHint(register[partner], worth);
        else this.addHint(webs.webAt(partner)?.hint ?? NONE, worth * INDIRECT_HINT);
      }
    }
  }

  /** What `gatherHints` found a register to be worth. */
  worthOf(register: Register): number {
    return (this.hinted & maskOf(register)) !== 0 ? this.hintWorth[hardwareNumber(register)] : 0;
  }

  /** Closes the callee-saved registers that were opened but ended up unused, and returns the rest. */
  settleSavedRegisters(registerClass: RegisterClass): RegisterMask {
    const { webs, occupancy } = this.analyses;
    const calleeSaved = this.calleeSaved[registerClass];
    let written = occupancy.reservedAnywhere[registerClass];
    if ((this.open[registerClass] & calleeSaved) !== 0) {
      for (const { register } of webs.pieces) {
        if (register !== NONE && classOf(register) === registerClass) written |= maskOf(register);
      }
    }
    this.open[registerClass] &= written | ~calleeSaved;
    return written & calleeSaved;
  }

  /** By block and register: what it would cost the holders to be in memory throughout the block. */
  usage(): Float64Array {
    if (this.hasUsage) return this.usageTable;
    const size = this.analyses.graph.blockCount * REGISTER_COUNT;
    this.usageTable = floats(this.usageTable, size).fill(0, 0, size);
    this.hasUsage = true;
    for (const piece of this.analyses.webs.pieces) {
      if (piece.register !== NONE) this.addUsage(piece, piece.register, 1);
    }
    return this.usageTable;
  }

  /**
   * Gives a piece a register whose holders keep it everywhere else. The parts that they lose are
   * added to `rest`. Returns a measure of the work that this took.
   */
  displaceFor(newcomer: Piece, register: Register, rest: Piece[]): number {
    const { liveness, webs } = this.analyses;
    const { ranges } = liveness;
    const { victims } = this;
    this.collectVictims(newcomer, register, Number.POSITIVE_INFINITY);
    // A piece may begin only in a gap between instructions.
    const start = ranges.length;
    for (
      let range = newcomer.rangeStart;
      range < newcomer.rangeEnd && victims.length > 0;
      range += 2
    ) {
      liveness.append(start, ranges.items[range] & ~1, (ranges.items[range + 1] + 1) & ~1);
    }
    const end = ranges.length;
    let work = 0;
    for (let i = 0; i < victims.length; i++) {
      const victim = webs.pieces[victims.items[i]];
      if (victim.register === NONE) continue;
      work += (victim.rangeEnd - victim.rangeStart + victim.memberEnd - victim.memberStart) >> 2;
      this.unassign(victim);
      const kept = webs.addClipped(victim, start, end, false);
      const lost = webs.addClipped(victim, start, end, true);
      if (kept !== null) this.assign(kept, register);
      if (lost !== null) rest.push(lost);
    }
    this.assign(newcomer, register);
    return work;
  }

  private addUsage(piece: Piece, register: Register, sign: number): void {
    const { occurrences, webs, graph } = this.analyses;
    const scale = piece.web.memory < 0 && !webs.isWithinBlock(piece) ? sign * RECIPE_COST : sign;
    for (let i = piece.memberStart; i < piece.memberEnd; i++) {
      const member = webs.members.items[i];
      const block = graph.blockAt(occurrences.position[member]);
      this.usageTable[block * REGISTER_COUNT + register] += scale * occurrences.cost[member];
    }
  }

  private describe(file: RegisterFile): void {
    this.file = file;
    for (let registerClass = 0; registerClass < 2; registerClass++) {
      const isInClass = (register: Register): boolean => classOf(register) === registerClass;
      const maskOfAll = (registers: readonly Register[]): RegisterMask =>
        registers.filter(isInClass).reduce((mask, register) => mask | maskOf(register), 0);
      this.order[registerClass] = file.order.filter(isInClass);
      this.allocatable[registerClass] = maskOfAll(file.order);
      this.calleeSaved[registerClass] = maskOfAll(file.calleeSaved);
    }
  }

  private record(piece: Piece, register: Register): void {
    const { occurrences, webs } = this.analyses;
    if (this.hasUsage) {
      if (register === NONE) this.addUsage(piece, piece.register, -1);
      else this.addUsage(piece, register, 1);
    }
    piece.register = register;
    for (let i = piece.memberStart; i < piece.memberEnd; i++) {
      occurrences.register[webs.members.items[i]] = register;
    }
  }

  private isFree(piece: Piece, register: Register): boolean {
    const { liveness, occupancy } = this.analyses;
    const ranges = liveness.ranges.items;
    for (let range = piece.rangeStart; range < piece.rangeEnd; range += 2) {
      if (!occupancy.isFree(register, ranges[range], ranges[range + 1])) return false;
    }
    return true;
  }

  private addHint(register: Register, worth: number): void {
    if (register === NONE) return;
    this.hintWorth[hardwareNumber(register)] = this.worthOf(register) + worth;
    this.hinted |= maskOf(register);
  }

  private findHinted(piece: Piece, candidates: RegisterMask, worthToBeat: number): Register {
    let best = NONE;
    let bestWorth = worthToBeat;
    for (let left = this.hinted & candidates; left !== 0; left &= left - 1) {
      const register = registerOf(piece.web.registerClass, lowestBit(left));
      const worth = this.worthOf(register);
      if (worth > bestWorth && this.isFree(piece, register)) {
        best = register;
        bestWorth = worth;
      }
    }
    return best;
  }

  /** Lists who is in a piece's way and returns their top weight, or gives up once that is `limit`. */
  private collectVictims(piece: Piece, register: Register, limit: number): number {
    const { liveness, occupancy, webs } = this.analyses;
    const { victims } = this;
    const ranges = liveness.ranges.items;
    let heaviest = 0;
    victims.clear();
    for (let range = piece.rangeStart; range < piece.rangeEnd && heaviest < limit; range += 2) {
      const known = victims.length;
      if (!occupancy.collectOwners(register, ranges[range], ranges[range + 1], victims))
        return limit;
      for (let i = known; i < victims.length; i++) {
        heaviest = Math.max(heaviest, webs.pieces[victims.items[i]].weight);
      }
    }
    return heaviest;
  }
}
