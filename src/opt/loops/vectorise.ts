/**
 * Vectorises counted loops of one block over consecutive elements. A vector loop goes in front and
 * takes as many trips as it can; the original then runs the rest. The vector loop is built first and
 * joined to the function only if it proves possible and cheaper. Where double vectors exist, a loop
 * of those goes in front of both. Floats are never reordered. Spoils the graph's analyses.
 */

import { typesMayAlias } from "../../ir/access.ts";
import { Builder } from "../../ir/builder.ts";
import type { Func } from "../../ir/function.ts";
import { type Block, type Edge, NO_VALUE, type Value } from "../../ir/ids.ts";
import { measuredOdds } from "../../ir/odds.ts";
import { Arithmetic, BranchHint, hasTrait, Op, Trait } from "../../ir/ops.ts";
import { sizeOf, Type, vectorOf } from "../../ir/types.ts";
import { AliasAnalysis, objectOf } from "../analysis/alias.ts";
import { blockSize, instructionSize, isCopyableWithin } from "../analysis/cost.ts";
import { accessedType, isVolatile } from "../analysis/effects.ts";
import { countUses } from "../analysis/uses.ts";
import type { FunctionContext } from "../context.ts";
import { Duplicator } from "../transform/duplicate.ts";
import { asCountedLoop, type CountedLoop } from "./counted.ts";
import { inOrderOfMemory, inOrderOfParts, mayUseDoubleVectors, singleVectors } from "./halves.ts";
import { Lanes, type Parts, VECTOR_SIZE, vectorFor } from "./lanes.ts";
import { findReduction, type Reduction, reduceLanes, startOfLanes } from "./reductions.ts";
import { addPreheaders } from "./shape.ts";

const LARGEST_LOOP = 80;
/** How many pairs of accesses may have to be found apart at run time. */
const MOST_CHECKS = 8;
/** With fewer trips than this, setting up costs more than the vectors save. */
const FEWEST_TRIPS = 4;
const FEWEST_TRIPS_TO_REDUCE = 8;
/** The most that a vector trip may cost, as a share of the trips that it stands for. */
const LARGEST_COST_SHARE = 0.8;
/** SSE2 spells these in several instructions. */
const LONG_PRODUCT_COST = 6;
const SHUFFLE_COST = 2;

export function vectoriseLoops(context: FunctionContext): boolean {
  if (context.options.forSize || !context.fn.target.hasVectors) return false;
  const hasDoubled = mayUseDoubleVectors(context) && addVectorLoops(context, true);
  if (hasDoubled) addPreheaders(context);
  return addVectorLoops(context, false) || hasDoubled;
}

function addVectorLoops(context: FunctionContext, isDouble: boolean): boolean {
  const { fn, graph } = context;
  const aliases = new AliasAnalysis(context);
  const candidates: Vectoriser[] = [];
  for (const loop of graph.loops().innermostFirst) {
    const counted = asCountedLoop(fn, loop);
    if (counted === null || fn.incomingCount(loop.header) !== 2) continue;
    const accesses = isCopyableWithin(fn, loop.header, LARGEST_LOOP)
      ? findAccesses(fn, counted)
      : [];
    if (accesses.length === 0) continue;
    const vectoriser = new Vectoriser(fn, counted, accesses, isDouble);
    if (vectoriser.isLegal(aliases)) candidates.push(vectoriser);
  }
  if (candidates.length === 0) return false;
  const uses = countUses(fn, graph.blocks());
  for (const candidate of candidates) candidate.findResults(uses);
  const duplicator = new Duplicator(context);
  const done = candidates.filter((candidate) => candidate.run(duplicator));
  if (done.length > 0) duplicator.repair();
  return done.length > 0;
}

function sizeAccessed(fn: Func, access: Value): number {
  return sizeOf(accessedType(fn, access), fn.target);
}

/** The loop's loads and stores, if they are all it does and all sequential; otherwise none. */
function findAccesses(fn: Func, loop: CountedLoop): Value[] {
  const accesses: Value[] = [];
  for (
    let inst = fn.firstInstruction(loop.block);
    inst !== fn.terminator(loop.block);
    inst = fn.next(inst)
  ) {
    const op = fn.op(inst);
    if (hasTrait(op, Trait.Pure)) continue;
    if ((op !== Op.Load && op !== Op.Store) || isVolatile(fn, inst) || !loop.isSequential(inst))
      return [];
    if (vectorOf(accessedType(fn, inst)) === Type.Void) return [];
    accesses.push(inst);
  }
  return accesses;
}

class Vectoriser {
  private readonly narrowest: number;
  private readonly vectorSize: number;
  private readonly laneCount: number;
  private readonly checks: [Value, Value][] = [];
  private readonly reductions = new Map<Value, Reduction>();
  /**
   * What is used after the loop, if all of it is known from the parameters' next values. If not, the
   * last trip is left to the original loop.
   */
  private results: Value[] | null = null;

  constructor(
    private readonly fn: Func,
    private readonly loop: CountedLoop,
    private readonly accesses: readonly Value[],
    private readonly isDouble: boolean,
  ) {
    this.narrowest = Math.min(...accesses.map((access) => sizeAccessed(fn, access)));
    this.vectorSize = isDouble ? 2 * VECTOR_SIZE : VECTOR_SIZE;
    this.laneCount = this.vectorSize / this.narrowest;
  }

  isLegal(aliases: AliasAnalysis): boolean {
    const { fn, loop, accesses, reductions } = this;
    for (const parameter of fn.parameters(loop.block)) {
      if (!Number.isNaN(loop.strideOf(parameter))) continue;
      const reduction = findReduction(fn, loop, parameter);
      if (reduction === null || sizeOf(fn.type(parameter), fn.target) < this.narrowest)
        return false;
      reductions.set(parameter, reduction);
    }
    for (const { parameter, dependants } of reductions.values()) {
      const feeds = (other: Value): boolean =>
        other !== parameter && dependants.has(loop.nextOf(other));
      if (accesses.some((access) => dependants.has(access)) || [...reductions.keys()].some(feeds))
        return false;
    }
    const isOfUse = reductions.size > 0 || accesses.some((access) => fn.op(access) === Op.Store);
    return isOfUse && !this.isShortRun && this.findChecks(aliases);
  }

  /** Whether a profile says that the loop seldom makes enough trips. */
  private get isShortRun(): boolean {
    const { fn, loop } = this;
    const odds = measuredOdds(fn.flags(fn.terminator(loop.block)));
    const repeats = fn.edgeIndex(loop.backEdge) === 0 ? odds : 1 / odds;
    return odds !== 0 && repeats < this.laneCount / 2;
  }

  findResults(uses: Int32Array): void {
    const { fn, loop } = this;
    const own = fn.parameters(loop.block);
    const next = fn.edgeArguments(loop.backEdge);
    const used = next.slice();
    for (let inst = fn.firstInstruction(loop.block); inst !== NO_VALUE; inst = fn.next(inst)) {
      own.push(inst);
      for (let index = 0; index < fn.operandCount(inst); index++)
        used.push(fn.operand(inst, index));
    }
    const results = own.filter((value) => uses[value] > used.filter((one) => one === value).length);
    const isKnown = (value: Value): boolean =>
      next.includes(
        fn.op(value) === Op.Truncate && !next.includes(value) ? fn.first(value) : value,
      );
    this.results = results.every(isKnown) ? results : null;
  }

  /** Returns whether it was worth doing. */
  run(duplicator: Duplicator): boolean {
    const { fn, loop } = this;
    const entry = fn.incomingEdges(loop.block).find((edge) => edge !== loop.backEdge) as Edge;
    const starts = fn.edgeArguments(entry);
    const [preheader, body] = [fn.addBlock(), fn.addBlock()];
    const outside = new Builder(fn).at(fn.terminator(loop.block)).atEnd(preheader);
    const inside = new Builder(fn).at(fn.terminator(loop.block)).atEnd(body);
    const initial = fn
      .parameters(loop.block)
      .map((parameter, index) => this.startOf(outside, parameter, starts[index]));
    const current = initial.map((parts) =>
      parts.map((part) => fn.addParameter(body, fn.type(part))),
    );
    const next = this.emitBody(inside, outside, current);
    const scalarCost = blockSize(fn, loop.block) * this.laneCount;
    if (next === null || vectorCost(fn, body) > scalarCost * LARGEST_COST_SHARE) {
      fn.removeBlock(preheader);
      fn.removeBlock(body);
      return false;
    }

    const [guard, exit] = [fn.addBlock(), fn.addBlock()];
    fn.redirect(entry, guard, []);
    const trips = this.emitGuards(outside.atEnd(guard), starts, preheader);
    const counter = fn.immediate(loop.counter);
    const covered = outside.atEnd(preheader).withConstant(Op.And, trips, -this.laneCount);
    const end = loop.advance(outside, loop.counter, starts[counter], covered);
    outside.jump(body, initial.flat());
    const goesOn = inside.binary(Op.Ne, next[counter][0], end);
    inside.branch(goesOn, body, exit, BranchHint.None, next.flat());

    outside.atEnd(exit);
    const resumed = fn.parameters(loop.block).map((parameter, index) => {
      const reduction = this.reductions.get(parameter);
      return reduction === undefined
        ? next[index][0]
        : reduceLanes(
            outside,
            reduction,
            starts[index],
            next[index].flatMap((part) => singleVectors(outside, part)),
          );
    });
    if (this.results === null) outside.jump(loop.block, resumed);
    else this.leave(outside, duplicator, outside.binary(Op.Eq, covered, trips), resumed);
    return true;
  }

  /** Goes past the original loop if `isFinished`. */
  private leave(
    builder: Builder,
    duplicator: Duplicator,
    isFinished: Value,
    resumed: Value[],
  ): void {
    const { fn, loop } = this;
    const next = fn.edgeArguments(loop.backEdge);
    const results = this.results ?? [];
    const finals = results.map((value) =>
      next.includes(value)
        ? resumed[next.indexOf(value)]
        : builder.convert(Op.Truncate, fn.type(value), resumed[next.indexOf(fn.first(value))]),
    );
    const finished = fn.addBlock();
    builder.branch(isFinished, finished, loop.block, BranchHint.None, finals, resumed);
    const copies = results.map((value) => fn.addParameter(finished, fn.type(value)));
    for (const [index, value] of results.entries()) duplicator.define(value, copies[index]);
    const exit = fn.edge(loop.block, 1 - fn.edgeIndex(loop.backEdge));
    const passed = fn.edgeArguments(exit).map((value) => copies[results.indexOf(value)] ?? value);
    builder.atEnd(finished).jump(fn.edgeTarget(exit), passed);
  }

  private startOf(builder: Builder, parameter: Value, start: Value): Parts {
    const { fn } = this;
    const reduction = this.reductions.get(parameter);
    if (reduction === undefined) return [start];
    const width = sizeOf(fn.type(parameter), fn.target);
    const vector = builder.emit(
      Op.Splat,
      vectorFor(fn.type(parameter), width, this.isDouble),
      startOfLanes(fn, reduction, start),
    );
    return Array.from({ length: width / this.narrowest }, () => vector);
  }

  /** Returns the number of trips that the vector loop may take. */
  private emitGuards(builder: Builder, starts: readonly Value[], preheader: Block): Value {
    const { fn, loop } = this;
    const repeats = loop.repeatCount(builder, starts[fn.immediate(loop.counter)]);
    const trips = this.results === null ? repeats : builder.withConstant(Op.Add, repeats, 1);
    const fewest = this.reductions.size > 0 ? FEWEST_TRIPS_TO_REDUCE : FEWEST_TRIPS;
    // As a signed number, so that a count that wrapped is left to the original loop.
    let holds = builder.withConstant(Op.SGe, trips, Math.max(this.laneCount, fewest));
    for (const [earlier, later] of this.checks) {
      const following = fn.addBlock();
      const hint = builder.block === fn.blockOf(trips) ? BranchHint.None : BranchHint.Likely;
      builder.branch(holds, following, loop.block, hint, [], starts);
      holds = this.areApart(builder.atEnd(following), earlier, later, starts, trips);
    }
    const hint = this.checks.length === 0 ? BranchHint.None : BranchHint.Likely;
    builder.branch(holds, preheader, loop.block, hint, [], starts);
    return trips;
  }

  /**
   * Doing one access for several trips before a later one of its size is wrong only when the later
   * one's address is ahead by less than those trips. Accesses of two sizes must not meet at all.
   */
  private areApart(
    builder: Builder,
    earlier: Value,
    later: Value,
    starts: readonly Value[],
    trips: Value,
  ): Value {
    const { fn } = this;
    const [one, other] = [earlier, later].map((access) => {
      const address = builder.offset(
        this.scalar(builder, fn.first(access), starts),
        fn.immediate(access),
      );
      return builder.convert(Op.Bitcast, builder.word, address);
    });
    const ahead = builder.binary(Op.Sub, other, one);
    const [size, otherSize] = [sizeAccessed(fn, earlier), sizeAccessed(fn, later)];
    if (size === otherSize)
      return builder.withConstant(
        Op.UGe,
        builder.withConstant(Op.Add, ahead, -1),
        size * this.laneCount - 1,
      );
    const clears = (distance: Value, elementSize: number): Value =>
      builder.binary(Op.UGe, distance, builder.withConstant(Op.Mul, trips, elementSize));
    return builder.binary(
      Op.And,
      clears(ahead, size),
      clears(builder.unary(Op.Neg, ahead), otherSize),
    );
  }

  /** Returns the parameters' values for the next vector trip, or null if something has no vector. */
  private emitBody(inside: Builder, outside: Builder, current: readonly Parts[]): Parts[] | null {
    const { fn, loop, isDouble } = this;
    const scalars = current.map(([first]) => first);
    const lanes = new Lanes(fn, loop, this.narrowest, isDouble, { inside, outside, scalars });
    for (const parameter of this.reductions.keys())
      lanes.give(parameter, current[fn.immediate(parameter)]);
    for (const access of this.accesses) {
      const address = this.scalar(inside, fn.first(access), scalars);
      const offsetOf = (part: number): number => fn.immediate(access) + part * this.vectorSize;
      if (fn.op(access) === Op.Store) {
        const stored = lanes.get(fn.second(access));
        if (lanes.hasFailed) return null;
        for (const [part, vector] of inOrderOfMemory(inside, stored).entries())
          inside.store(address, vector, offsetOf(part));
        continue;
      }
      const width = sizeAccessed(fn, access);
      const type = vectorFor(fn.type(access), width, isDouble);
      const parts = Array.from({ length: width / this.narrowest }, (_, part) =>
        inside.load(type, address, offsetOf(part)),
      );
      lanes.give(access, inOrderOfParts(inside, parts));
    }
    const next = fn.parameters(loop.block).map((parameter, index): Parts => {
      if (this.reductions.has(parameter)) return lanes.get(loop.nextOf(parameter));
      const stride = loop.strideOf(parameter) * this.laneCount;
      const isPointer = fn.type(parameter) === Type.Ptr;
      return [
        isPointer
          ? inside.offset(scalars[index], stride)
          : inside.withConstant(Op.Add, scalars[index], stride),
      ];
    });
    return lanes.hasFailed ? null : next;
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

  /** Lists the pairs for `areApart`. Returns false if one is known to meet, or they are too many. */
  private findChecks(aliases: AliasAnalysis): boolean {
    const { fn, loop, accesses } = this;
    for (const [index, earlier] of accesses.entries()) {
      for (const later of accesses.slice(index + 1)) {
        if (fn.op(earlier) === Op.Load && fn.op(later) === Op.Load) continue;
        if (fn.first(earlier) === fn.first(later)) {
          const gap = fn.immediate(later) - fn.immediate(earlier);
          if (gap > 0 && gap < sizeAccessed(fn, later) * this.laneCount) return false;
          continue;
        }
        const objects = [earlier, later].map((access) => objectOf(fn, fn.first(access)));
        const areApart =
          !typesMayAlias(fn.flags(earlier), fn.flags(later)) ||
          (objects.every((object) => loop.isInvariant(object)) &&
            !aliases.mayBeSame(objects[0], objects[1]));
        if (!areApart) this.checks.push([earlier, later]);
      }
    }
    return this.checks.length <= MOST_CHECKS;
  }
}

/** With the test and the branch that are still to come. */
function vectorCost(fn: Func, body: Block): number {
  let cost = 2;
  for (let inst = fn.firstInstruction(body); inst !== NO_VALUE; inst = fn.next(inst)) {
    const isLongProduct =
      fn.op(inst) === Op.Mul &&
      fn.type(inst) === Type.I32x4 &&
      fn.flags(inst) !== Arithmetic.ShortOperands;
    if (isLongProduct) cost += LONG_PRODUCT_COST;
    else cost += fn.op(inst) === Op.Shuffle ? SHUFFLE_COST : instructionSize(fn, inst);
  }
  return cost;
}
