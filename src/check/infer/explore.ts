/**
 * Follows the paths through one function, all together, block by block in source order. Where
 * paths meet, their number is brought back under a limit; each loop takes two turns, and an inner
 * loop only one while an outer one takes its second. So the work is linear in the function's size.
 */
import { ExprKind } from "../../front/c/tree/expressions.ts";
import { findLoopEnds, findMeetingPoints, findOuterLoopEnds } from "../flow/graph.ts";
import { assumeDifference } from "./arithmetic.ts";
import { Executor } from "./execute.ts";
import { allBut, type Bounds, between, intersect, shifted } from "./facts.ts";
import { type Fault, Inspector } from "./faults.ts";
import { reduce } from "./merge.ts";
import {
  type Entity,
  type Instruction,
  type Routine,
  type RoutineBlock,
  type Test,
  TestKind,
} from "./routine.ts";
import { isOwned, Life, State } from "./state.ts";
import { type Outcome, type Summary, summarise } from "./summary.ts";
import { Terms, type Value, ZERO } from "./values.ts";

const MOST_PATHS = 8;
/** Enough for null pointers, in a function that calls nothing that acquires or releases. */
const FEW_PATHS = 3;
/** Past this much work for each instruction, only two paths are kept; past twice that, none. */
const WORK_PER_INSTRUCTION = 64;
const REGISTERS_PER_UNIT_OF_WORK = 16;

const EQUAL = between(0, 0);
const UNEQUAL = allBut([0]);
const LESS = between(Number.NEGATIVE_INFINITY, -1);
const NOT_LESS = between(0, Number.POSITIVE_INFINITY);
/** By `TestKind`: what the difference of the operands is, for true and for false. */
const DIFFERENCES = [
  [EQUAL, UNEQUAL],
  [UNEQUAL, EQUAL],
  [LESS, NOT_LESS],
  [NOT_LESS, LESS],
];

export interface Exploration {
  readonly faults: readonly Fault[];
  /** Null if too little was seen to tell what the function does. */
  readonly summary: Summary | null;
}

export function explore(routine: Routine): Exploration {
  return new Explorer(routine).explore();
}

class Explorer {
  private readonly terms = new Terms();
  private readonly inspector: Inspector;
  private readonly executor: Executor;
  private readonly loopEnds: number[];
  private readonly outerLoopEnds: number[];
  private readonly meetings: number[];
  /** By block: the paths that have reached it. */
  private readonly arrivals: (State[] | null)[];
  private readonly visited: boolean[];
  /** By loop head: the paths that wait for the first turn to be over. */
  private readonly waiting = new Map<number, State[]>();
  private readonly faults: Fault[] = [];
  private readonly guardedFaults = new Map<Instruction, Fault>();
  private readonly mostPaths: number;
  private repeatUntil = -1;
  private hasCutLoop = false;
  private budget = 0;
  private work = 0;

  constructor(private readonly routine: Routine) {
    const { blocks } = routine;
    this.inspector = new Inspector(routine.sources);
    this.executor = new Executor(routine, this.inspector);
    this.mostPaths = routine.callees.some(dealsInResources) ? MOST_PATHS : FEW_PATHS;
    this.loopEnds = findLoopEnds(blocks);
    this.outerLoopEnds = findOuterLoopEnds(this.loopEnds);
    this.meetings = findMeetingPoints(blocks);
    this.arrivals = blocks.map(() => null);
    this.visited = blocks.map(() => false);
    for (const { steps } of blocks) this.budget += (steps.length + 1) * WORK_PER_INSTRUCTION;
  }

  explore(): Exploration {
    const { blocks, parameters } = this.routine;
    const entry = new State(this.terms);
    entry.registers = parameters.map((range, index) => this.terms.parameter(index, range).value);
    this.arrivals[0] = [entry];
    for (let index = 0; index < blocks.length; index = this.nextBlock(index)) {
      if (this.work > 2 * this.budget) return { faults: this.faults, summary: null };
      this.visit(blocks[index]);
    }
    for (const [{ isPassed }, fault] of this.guardedFaults) if (!isPassed) this.faults.push(fault);
    const { returned, hasCrashed } = this.executor;
    const isPartial = (this.hasCutLoop || hasCrashed) && this.hasUnseenCode();
    return { faults: this.faults, summary: isPartial ? null : summarise(returned) };
  }

  /** Whether a later turn of a loop, or a path that crashed, might have reached more than was seen. */
  private hasUnseenCode(): boolean {
    const { visited, executor } = this;
    return this.routine.blocks.some(({ index, successors, returns }) => {
      if (!visited[index]) return false;
      if (returns) return executor.returned.length === 0;
      const isInLoop = this.outerLoopEnds[index] >= 0 || executor.returned.length === 0;
      return (
        isInLoop &&
        successors.some((next) => !visited[next.index] && this.meetings[next.index] >= 0)
      );
    });
  }

  private nextBlock(index: number): number {
    if (index < this.repeatUntil) return index + 1;
    let next = index + 1;
    for (const [head, states] of this.waiting) {
      if (this.loopEnds[head] > index) continue;
      this.arrivals[head] = states;
      this.waiting.delete(head);
      next = Math.min(next, head);
    }
    this.executor.isRepeating = next <= index;
    this.repeatUntil = next <= index ? index : -1;
    return next;
  }

  private get limit(): number {
    return this.work > this.budget ? 2 : this.mostPaths;
  }

  private visit(block: RoutineBlock): void {
    const { index, steps, test, successors } = block;
    let states = this.arrivals[index];
    if (states === null) return;
    this.arrivals[index] = null;
    this.visited[index] = true;
    this.terms.now++;
    for (const state of states) this.enter(state, index);
    if (states.length > 1 && block.predecessorCount > 1) {
      for (const state of states) this.forgetDead(state, index);
      states = reduce(states, this.limit);
    }
    for (const instruction of steps) states = this.run(instruction, states, index);
    this.terms.now++;
    for (const state of states) {
      this.terms.restart();
      if (test !== null) this.branch(block, test, state);
      else
        for (const next of successors)
          this.send(successors.length === 1 ? state : state.copy(), index, next);
    }
  }

  private enter(state: State, index: number): void {
    const height = this.routine.heights[index];
    if (state.registers.length > height) state.registers.length = height;
    while (state.guards !== null && state.guards.meeting <= index)
      state.guards = state.guards.outer;
    this.work += 1 + state.registers.length / REGISTERS_PER_UNIT_OF_WORK;
  }

  /** A variable that is never read again is kept only for the sake of what it may leak. */
  private forgetDead(state: State, index: number): void {
    const { registers } = state;
    for (let binding = this.routine.bindings[index]; binding !== null; binding = binding.outer) {
      const { register, lastBlock } = binding;
      const value = registers[register];
      if (value === undefined || lastBlock >= index || this.outerLoopEnds[lastBlock] >= index)
        continue;
      const object = value.term?.object;
      if (object === undefined || !(object.isOnStack || isOwned(state.statusOf(object))))
        registers[register] = undefined;
    }
    state.collect();
    this.work += (state.statuses.size + state.cells.size) / 4;
  }

  private run(instruction: Instruction, states: readonly State[], block: number): State[] {
    const { terms, inspector } = this;
    const exits: State[] = [];
    terms.now++;
    inspector.position = instruction.position;
    this.work += states.length;
    for (const state of states) {
      terms.restart();
      this.executor.execute(instruction, state, exits);
      if (inspector.faults.length === 0) instruction.isPassed = true;
      else {
        for (const fault of inspector.faults.splice(0)) {
          if (!fault.isGuarded) this.faults.push(fault);
          else if (this.outerLoopEnds[block] < 0) this.guardedFaults.set(instruction, fault);
        }
      }
    }
    return exits.length > 2 * this.limit ? reduce(exits, this.limit) : exits;
  }

  private branch(block: RoutineBlock, test: Test, state: State): void {
    const { index, successors } = block;
    const first = this.comparable(state, test, this.executor.operand(state, test.first));
    const second = this.comparable(state, test, this.executor.operand(state, test.second));
    const meeting = this.meetings[index];
    const rejoins = meeting < this.meetings.length;
    const ways = test.kind === TestKind.Switch ? waysOfSwitch(test) : DIFFERENCES[test.kind];
    const known = second.term === null ? shifted(state.bounds(first), -second.offset) : null;
    const open: number[] = [];
    for (let way = 0; way < ways.length; way++) {
      if (known === null || intersect(known, ways[way]) !== null) open.push(way);
    }
    const taken: number[] = [];
    const states: State[] = [];
    for (const way of open) {
      const trial = way === open[open.length - 1] ? state : state.copy();
      if (!assumeDifference(trial, first, second, ways[way], rejoins)) continue;
      taken.push(way);
      states.push(trial);
    }
    for (let at = 0; at < taken.length; at++) {
      if (taken.length > 1) this.noteAssumption(states[at], block, test, taken[at], first);
      this.send(states[at], index, successors[taken[at]]);
    }
  }

  /** An unsigned difference wraps, so `c - '0' < 10` says nothing simple of `c`. */
  private comparable(state: State, { isUnsigned, kind }: Test, value: Value): Value {
    const isOrder = kind === TestKind.Less || kind === TestKind.NotLess;
    if (!isUnsigned || !isOrder || value.term === null || value.offset >= 0) return value;
    return state.terms.derived(ExprKind.Or, value, ZERO).value;
  }

  private noteAssumption(
    state: State,
    block: RoutineBlock,
    test: Test,
    way: number,
    tested: Value,
  ): void {
    const { now: time } = this.terms;
    const { position, cases, ifTrue, ifFalse } = test;
    const isLast = way === block.successors.length - 1;
    const message = isLast
      ? ifFalse
      : test.kind === TestKind.Switch
        ? ifTrue + cases[way][0]
        : ifTrue;
    state.trail = { previous: state.trail, position, message, time };
    state.guards = { outer: state.guards, meeting: this.meetings[block.index], time };
    if (test.isInMacro || block.successors[way].isFallback) state.lastFallback = time;
    const { facts } = state;
    if (!test.doubtsPointer || facts?.term !== tested.term || facts.high !== 0) return;
    this.inspector.position = position;
    facts.foundNull = this.inspector.step(state, message);
  }

  private send(state: State, from: number, { index: to }: RoutineBlock): void {
    if (to > from) {
      const arrivals = this.arrivals[to];
      if (arrivals === null) this.arrivals[to] = [state];
      else arrivals.push(state);
    } else if (this.loopEnds[to] <= this.repeatUntil) {
      this.hasCutLoop = true;
      for (const leak of state.leaks) this.faults.push(leak);
    } else {
      const waiting = this.waiting.get(to);
      if (waiting === undefined) this.waiting.set(to, [state]);
      else waiting.push(state);
    }
  }
}

function dealsInResources({ library, releasers, releasedArgument, summary }: Entity): boolean {
  if (library !== null) return library.releaser !== "";
  const isEventful = ({ statuses }: Outcome): boolean =>
    statuses.some(([, { life }]) => life !== Life.Foreign);
  return (
    releasers.length > 0 || releasedArgument >= 0 || summary?.outcomes.some(isEventful) === true
  );
}

/** The values of each case, and then of the default. */
function waysOfSwitch({ cases }: Test): Bounds[] {
  const listed = cases.filter(([low, high]) => low === high).map(([low]) => low);
  return [...cases.map(([low, high]) => between(low, high)), allBut(listed)];
}
