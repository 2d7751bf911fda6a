/**
 * Joins values that would otherwise need a move between them (an argument and its parameter, a
 * tied pair) unless their live ranges overlap. The most frequent moves go first. Joining is
 * aggressive because splitting can undo it, at a better place than where the move stood.
 * The pairs that stay apart are kept as affinities, which hint at each other's registers.
 */

import { Constraint } from "../../machine/constraints.ts";
import type { MachineFunction } from "../../machine/function.ts";
import { IntList } from "../../machine/int-list.ts";
import { FrequencyOrder, filled, floats, ints, NO_FLOATS, NO_INTS, NONE } from "../scratch.ts";
import type { FlowGraph } from "./flow-graph.ts";
import type { Liveness } from "./liveness.ts";
import { type Occurrence, type Occurrences, Role } from "./occurrences.ts";
import { PositionSets } from "./position-sets.ts";
import { UNBACKED, type Value, type Values } from "./values.ts";

/** A tied move is worth less than one on an edge, which may also cost a jump. */
const TIE_WORTH = 0.45;
/** Without its move, a loosely tied instruction is only a little shorter or faster. */
const LOOSE_TIE_WORTH = 0.1;

export class Coalescer {
  /** By value: the value that stands for its group, and the group's next member or `NONE`. */
  leader = NO_INTS;
  nextMember = NO_INTS;

  /**
   * An affinity has two ends, numbered 2n and 2n + 1. Each occurrence has a list of the ends at
   * it, of the affinities that were not coalesced.
   */
  readonly endOccurrence = new IntList();
  firstEnd = NO_INTS;
  nextEnd = NO_INTS;
  /** By affinity. */
  worth = NO_FLOATS;

  private readonly mayJoin = new IntList();
  /** By leader: the length of its members' range lists, negated once they are in `sets`. */
  private size = NO_INTS;
  private lastRefused = NO_INTS;
  private readonly sets: PositionSets;
  private readonly order = new FrequencyOrder();

  constructor(
    private readonly graph: FlowGraph,
    private readonly values: Values,
    private readonly occurrences: Occurrences,
    private readonly liveness: Liveness,
  ) {
    this.sets = new PositionSets(liveness.ranges);
  }

  run(fn: MachineFunction): void {
    this.separateAll();
    this.collectEdges(fn);
    this.collectTies(fn);
    const count = this.mayJoin.length;
    const { value } = this.occurrences;
    const ends = this.endOccurrence.items;
    // After a `longjmp`, a slot must still hold the one value that was put there.
    if (count > 0 && !fn.returnsTwice) {
      this.sets.clear();
      const order = this.order.sort(this.worth, count);
      for (let i = 0; i < count; i++) {
        const end = order[i] * 2;
        if (this.mayJoin.items[order[i]] === 1) this.join(value[ends[end]], value[ends[end + 1]]);
      }
    }
    this.keepAffinities();
    this.settleTies(fn);
  }

  areJoined(first: Occurrence, second: Occurrence): boolean {
    const { value } = this.occurrences;
    return this.leader[value[first]] === this.leader[value[second]];
  }

  private separateAll(): void {
    const { count } = this.values;
    const { rangeStart } = this.liveness;
    this.leader = ints(this.leader, count);
    this.nextMember = ints(this.nextMember, count);
    this.size = ints(this.size, count);
    this.lastRefused = ints(this.lastRefused, count);
    for (let value = 0; value < count; value++) {
      this.leader[value] = value;
      this.nextMember[value] = NONE;
      this.size[value] = rangeStart[value + 1] - rangeStart[value];
      this.lastRefused[value] = NONE;
    }
    this.endOccurrence.clear();
    this.mayJoin.clear();
    this.worth = floats(this.worth, this.occurrences.count);
  }

  private add(source: Occurrence, target: Occurrence, worth: number, mayJoin: boolean): void {
    const isOrdinary = this.values.backing[this.occurrences.value[source]] === UNBACKED;
    this.worth[this.mayJoin.length] = worth;
    this.mayJoin.push(mayJoin && isOrdinary ? 1 : 0);
    this.endOccurrence.push(source);
    this.endOccurrence.push(target);
  }

  private collectEdges(fn: MachineFunction): void {
    const { graph, occurrences } = this;
    for (let edge = 0; edge < fn.edgeCount; edge++) {
      const count = fn.argumentCount(edge);
      if (count === 0) continue;
      const worth = graph.edgeCost[edge];
      const firstParameter = occurrences.ofBlock[graph.edgeTarget[edge]];
      for (let i = 0; i < count; i++) {
        const argument = occurrences.ofEdge[edge] + i;
        if (occurrences.value[argument] !== NONE)
          this.add(argument, firstParameter + i, worth, true);
      }
    }
  }

  private collectTies(fn: MachineFunction): void {
    const { graph, occurrences } = this;
    for (let i = 0; i < occurrences.tieCount; i += 2) {
      const definition = occurrences.ties[i];
      const constraint = fn.operandConstraint(this.tiedOperand(fn, i));
      const isStrict = (constraint & Constraint.Tied) !== 0;
      const frequency = graph.frequency[graph.blockAt(occurrences.position[definition])];
      const worth = frequency * (isStrict ? TIE_WORTH : LOOSE_TIE_WORTH);
      this.add(definition + 1, definition, worth, isStrict);
      if ((constraint & Constraint.Commutative) !== 0) {
        this.add(definition + 2, definition, worth, isStrict);
      }
    }
  }

  private tiedOperand(fn: MachineFunction, tieIndex: number): number {
    const { ties, ofInstruction } = this.occurrences;
    const instruction = ties[tieIndex + 1];
    return fn.operandStart(instruction) + ties[tieIndex] - ofInstruction[instruction];
  }

  private join(first: Value, second: Value): void {
    const { leader, nextMember, size, sets } = this;
    const { rangeStart } = this.liveness;
    const isFirstLarger = Math.abs(size[leader[first]]) >= Math.abs(size[leader[second]]);
    const large = leader[isFirstLarger ? first : second];
    const small = leader[isFirstLarger ? second : first];
    if (large === small || this.lastRefused[small] === large) return;
    if (size[large] > 0) {
      sets.add(large, rangeStart[large], rangeStart[large + 1]);
      size[large] = -size[large];
    }
    let last = small;
    for (let member = small; member !== NONE; member = nextMember[member]) {
      last = member;
      if (sets.overlaps(large, rangeStart[member], rangeStart[member + 1])) {
        this.lastRefused[small] = large;
        return;
      }
    }
    for (let member = small; member !== NONE; member = nextMember[member]) {
      sets.add(large, rangeStart[member], rangeStart[member + 1]);
      leader[member] = large;
    }
    nextMember[last] = nextMember[large];
    nextMember[large] = small;
    size[large] -= Math.abs(size[small]);
  }

  private keepAffinities(): void {
    const { role, cost, count } = this.occurrences;
    const { items: ends, length } = this.endOccurrence;
    this.firstEnd = filled(this.firstEnd, count, NONE);
    this.nextEnd = ints(this.nextEnd, length);
    for (let end = 0; end < length; end++) {
      const occurrence = ends[end];
      if (this.areJoined(occurrence, ends[end ^ 1])) {
        if ((role[occurrence] & Role.Argument) !== 0) cost[occurrence] = 0;
        continue;
      }
      this.nextEnd[end] = this.firstEnd[occurrence];
      this.firstEnd[occurrence] = end;
      if ((role[occurrence] & Role.Parameter) !== 0) cost[occurrence] += cost[ends[end ^ 1]];
    }
  }

  /** A tied definition may be in memory only where it modifies its own slot. */
  private settleTies(fn: MachineFunction): void {
    const { occurrences } = this;
    const { role, value } = occurrences;
    for (let i = 0; i < occurrences.tieCount; i += 2) {
      const definition = occurrences.ties[i];
      if ((role[definition] & Role.Foldable) === 0) continue;
      const operand = this.tiedOperand(fn, i);
      const allowsSlot = (fn.operandConstraint(operand + 1) & Constraint.OrSlot) !== 0;
      if (allowsSlot && this.areJoined(definition, definition + 1)) continue;
      const mayExchange =
        allowsSlot &&
        (fn.operandConstraint(operand) & Constraint.Commutative) !== 0 &&
        role[definition + 1] === Role.Use &&
        role[definition + 2] === Role.Foldable &&
        this.values.backing[value[definition + 1]] === UNBACKED;
      if (mayExchange && this.areJoined(definition, definition + 2)) {
        const first = value[definition + 1];
        value[definition + 1] = value[definition + 2];
        value[definition + 2] = first;
      } else {
        role[definition] ^= Role.Foldable | Role.NeedsRegister;
      }
    }
  }
}
