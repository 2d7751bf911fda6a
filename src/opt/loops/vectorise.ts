/**
 * Vectorises counted loops of one block over consecutive elements of one size. A vector loop goes
 * in front and takes as many trips as it can but the last; the original then runs the rest, so all
 * that follows it is unchanged. Floats are never reordered. Spoils the graph's analyses.
 */

import { Builder } from "../../ir/builder.ts";
import type { Func } from "../../ir/function.ts";
import { type Edge, NO_VALUE, type Value } from "../../ir/ids.ts";
import { BranchHint, hasTrait, Op, Trait } from "../../ir/ops.ts";
import { laneType, sizeOf, Type } from "../../ir/types.ts";
import { AliasAnalysis, objectOf } from "../analysis/alias.ts";
import { isCopyableWithin } from "../analysis/cost.ts";
import { accessedType, isVolatile } from "../analysis/effects.ts";
import type { FunctionContext } from "../context.ts";
import { asCountedLoop, type CountedLoop } from "./counted.ts";
import { Lanes } from "./lanes.ts";

const VECTOR_SIZE = 16;
const LARGEST_LOOP = 80;
/** How many pairs of accesses may have to be found apart at run time. */
const MOST_CHECKS = 6;
/** With fewer vector trips than this, setting up costs more than they save. */
const FEWEST_VECTOR_TRIPS = 2;
const REDUCING = [Op.Add, Op.Or, Op.Xor];

export function vectoriseLoops(context: FunctionContext): boolean {
  const { fn, graph, options } = context;
  const aliases = new AliasAnalysis(context);
  const chosen: Vectoriser[] = [];
  for (const loop of options.forSize || !fn.target.hasVectors ? [] : graph.loops().innermostFirst) {
    const counted = asCountedLoop(fn, loop);
    if (counted === null || fn.incomingCount(loop.header) !== 2) continue;
    const accesses = isCopyableWithin(fn, loop.header, LARGEST_LOOP)
      ? findAccesses(fn, counted)
      : [];
    const vectoriser = accesses.length === 0 ? null : new Vectoriser(fn, counted, accesses);
    if (vectoriser?.isPossible(aliases)) chosen.push(vectoriser);
  }
  for (const vectoriser of chosen) vectoriser.run();
  return chosen.length > 0;
}

/** The loop's loads and stores, if they are all it does and all alike; otherwise none. */
function findAccesses(fn: Func, loop: CountedLoop): Value[] {
  const accesses: Value[] = [];
  const sizeAccessed = (access: Value): number => sizeOf(accessedType(fn, access), fn.target);
  for (
    let inst = fn.firstInstruction(loop.block);
    inst !== fn.terminator(loop.block);
    inst = fn.next(inst)
  ) {
    const op = fn.op(inst);
    if (hasTrait(op, Trait.Pure)) continue;
    if ((op !== Op.Load && op !== Op.Store) || isVolatile(fn, inst) || !loop.isSequential(inst))
      return [];
    accesses.push(inst);
    if (sizeAccessed(inst) > 8 || sizeAccessed(inst) !== sizeAccessed(accesses[0])) return [];
  }
  return accesses;
}

class Vectoriser {
  private readonly fn: Func;
  private readonly loop: CountedLoop;
  private readonly accesses: readonly Value[];
  private readonly lanes: Lanes;
  private readonly laneCount: number;
  private readonly checks: [Value, Value][] = [];

  constructor(fn: Func, loop: CountedLoop, accesses: readonly Value[]) {
    const size = sizeOf(accessedType(fn, accesses[0]), fn.target);
    this.fn = fn;
    this.loop = loop;
    this.accesses = accesses;
    this.lanes = new Lanes(fn, loop, size);
    this.laneCount = VECTOR_SIZE / size;
  }

  isPossible(aliases: AliasAnalysis): boolean {
    const { fn, loop, lanes } = this;
    const parameters = fn.parameters(loop.block);
    for (const parameter of parameters) lanes.consider(parameter, false);
    for (let inst = fn.firstInstruction(loop.block); inst !== NO_VALUE; inst = fn.next(inst)) {
      lanes.consider(inst, fn.op(inst) === Op.Load);
    }
    const carried = parameters.filter((parameter) => !this.isCounter(parameter));
    const results = this.accesses.map((access) =>
      fn.op(access) === Op.Load ? access : fn.second(access),
    );
    return (
      carried.every((parameter) => this.termOf(parameter) !== NO_VALUE) &&
      results.every((value) => lanes.has(value)) &&
      (carried.length > 0 || this.accesses.some((access) => fn.op(access) === Op.Store)) &&
      this.findChecks(aliases)
    );
  }

  run(): void {
    const { fn, loop } = this;
    const entry = fn.incomingEdges(loop.block).find((edge) => edge !== loop.backEdge) as Edge;
    const starts = fn.edgeArguments(entry);
    const outside = new Builder(fn).at(fn.terminator(loop.block));
    const [guard, preheader, body, exit] = [0, 1, 2, 3].map(() => fn.addBlock());
    fn.redirect(entry, guard, []);
    const trips = this.emitGuard(outside.atEnd(guard), starts, (isWorthIt) =>
      outside.branch(isWorthIt, preheader, loop.block, BranchHint.None, [], starts),
    );

    const parameters = fn.parameters(loop.block);
    const initial = parameters.map((parameter, index) =>
      this.isCounter(parameter) ? starts[index] : fn.zero(this.lanes.typeFor(fn.type(parameter))),
    );
    const current = initial.map((value) => fn.addParameter(body, fn.type(value)));
    const inside = new Builder(fn).at(fn.terminator(loop.block)).atEnd(body);
    const next = this.emitBody(inside, outside.atEnd(preheader), current);
    const counter = fn.immediate(loop.counter);
    const covered = outside.withConstant(Op.And, trips, -this.laneCount);
    const end = loop.advance(outside, loop.counter, starts[counter], covered);
    outside.jump(body, initial);
    inside.branch(inside.binary(Op.Ne, next[counter], end), body, exit, BranchHint.None, next);

    outside.atEnd(exit);
    const resumed = parameters.map((parameter, index) =>
      this.isCounter(parameter)
        ? next[index]
        : this.reduce(outside, parameter, starts[index], next[index]),
    );
    outside.jump(loop.block, resumed);
  }

  /** Returns the number of trips but the last. */
  private emitGuard(
    builder: Builder,
    starts: readonly Value[],
    branch: (isWorthIt: Value) => void,
  ): Value {
    const { fn, loop } = this;
    const trips = loop.repeatCount(builder, starts[fn.immediate(loop.counter)]);
    // As a signed number, so that a count that wrapped is left to the original loop.
    let isWorthIt = builder.withConstant(Op.SGe, trips, this.laneCount * FEWEST_VECTOR_TRIPS);
    for (const pair of this.checks) {
      const [earlier, later] = pair.map((access) => {
        const address = builder.offset(
          this.scalar(builder, fn.first(access), starts),
          fn.immediate(access),
        );
        return builder.convert(Op.Bitcast, builder.word, address);
      });
      const gap = builder.withConstant(Op.Add, builder.binary(Op.Sub, later, earlier), -1);
      isWorthIt = builder.binary(
        Op.And,
        isWorthIt,
        builder.withConstant(Op.UGe, gap, VECTOR_SIZE - 1),
      );
    }
    branch(isWorthIt);
    return trips;
  }

  /** Returns the parameters' values for the next vector trip. */
  private emitBody(inside: Builder, outside: Builder, current: readonly Value[]): Value[] {
    const { fn, loop, lanes } = this;
    const vectorOf = (value: Value): Value =>
      lanes.get(value, inside, outside, (counter) => current[fn.immediate(counter)]);
    for (const access of this.accesses) {
      const address = this.scalar(inside, fn.first(access), current);
      if (fn.op(access) === Op.Store)
        inside.store(address, vectorOf(fn.second(access)), fn.immediate(access));
      else
        lanes.vectors.set(
          access,
          inside.load(lanes.typeFor(fn.type(access)), address, fn.immediate(access)),
        );
    }
    return fn.parameters(loop.block).map((parameter, index) => {
      const op = fn.op(loop.nextOf(parameter));
      if (!this.isCounter(parameter))
        return inside.binary(op, current[index], vectorOf(this.termOf(parameter)));
      const stride = loop.strideOf(parameter) * this.laneCount;
      return op === Op.PtrAdd
        ? inside.offset(current[index], stride)
        : inside.withConstant(op, current[index], stride);
    });
  }

  private reduce(builder: Builder, parameter: Value, start: Value, vector: Value): Value {
    const { fn } = this;
    let total = start;
    for (let lane = 0; lane < this.laneCount; lane++) {
      const part = builder.emit(Op.ExtractLane, laneType(fn.type(vector)), vector, NO_VALUE, lane);
      total = builder.binary(fn.op(this.loop.nextOf(parameter)), total, part);
    }
    return total;
  }

  /** A sequential access's address on the trip where the parameters have the given values. */
  private scalar(builder: Builder, value: Value, parameters: readonly Value[]): Value {
    const { fn } = this;
    if (this.loop.isInvariant(value)) return value;
    if (fn.op(value) === Op.Parameter) return parameters[fn.immediate(value)];
    const [left, right] = [0, 1].map((index) =>
      this.scalar(builder, fn.operand(value, index), parameters),
    );
    return builder.binary(fn.op(value), left, right);
  }

  private isCounter(parameter: Value): boolean {
    return !Number.isNaN(this.loop.strideOf(parameter));
  }

  /** What each trip combines into a reduction, which may be done in any order; else `NO_VALUE`. */
  private termOf(parameter: Value): Value {
    const { fn, loop } = this;
    const next = loop.nextOf(parameter);
    const type = fn.type(parameter);
    if (
      !REDUCING.includes(fn.op(next)) ||
      type < Type.I32 ||
      type !== laneType(this.lanes.typeFor(type))
    )
      return NO_VALUE;
    if (fn.first(next) !== parameter && fn.second(next) !== parameter) return NO_VALUE;
    const term = fn.first(next) === parameter ? fn.second(next) : fn.first(next);
    return this.lanes.has(term) ? term : NO_VALUE;
  }

  /**
   * Doing one access for several trips before a later one is wrong only when the later one's
   * address is ahead by less than a vector. Returns false if that is so, or too costly to check.
   */
  private findChecks(aliases: AliasAnalysis): boolean {
    const { fn, loop, accesses } = this;
    for (const [index, earlier] of accesses.entries()) {
      for (const later of accesses.slice(index + 1)) {
        if (fn.op(earlier) === Op.Load && fn.op(later) === Op.Load) continue;
        if (fn.first(earlier) === fn.first(later)) {
          const gap = fn.immediate(later) - fn.immediate(earlier);
          if (gap > 0 && gap < VECTOR_SIZE) return false;
          continue;
        }
        const objects = [earlier, later].map((access) => objectOf(fn, fn.first(access)));
        const areApart =
          objects.every((object) => loop.isInvariant(object)) &&
          !aliases.mayBeSame(objects[0], objects[1]);
        if (!areApart) this.checks.push([earlier, later]);
      }
    }
    return this.checks.length <= MOST_CHECKS;
  }
}
