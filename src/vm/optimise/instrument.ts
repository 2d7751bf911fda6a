/**
 * Makes the code of the two lower tiers: a copy of a template that counts its calls and the trips
 * of its loops, calls back when they are hot, and records edges and probes for the optimiser.
 */
import type { Builder } from "../../ir/builder.ts";
import { type Block, type Edge, ENTRY, type Value } from "../../ir/ids.ts";
import { BranchHint, Op, TailCall } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { absorbSuccessors } from "../../opt/clean-graph.ts";
import type { FunctionContext } from "../../opt/context.ts";
import { callHook, type Hooks } from "./hooks.ts";
import type { Probe } from "./probes.ts";
import { Seen, uncountedWay } from "./profile.ts";
import type { Routine } from "./routine.ts";
import { type Entrance, enterAt, handOver, pointersToKeep, storeValues } from "./transfer.ts";

export interface Instrumentation {
  readonly hooks: Hooks;
  readonly countsCalls: boolean;
  readonly leavesLoops: boolean;
  readonly profiles: boolean;
  /** It calls back just before it returns. */
  readonly reportsReturn?: boolean;
  readonly entrance?: Entrance;
}

export function instrument(routine: Routine, request: Instrumentation): FunctionContext {
  const { template, profile } = routine;
  const context = template.copy();
  const { fn, builder } = context;
  if (request.reportsReturn) reportReturns(builder, routine, request.hooks);
  if (request.profiles) {
    for (const block of template.blocks) countEdges(builder, routine, block);
    for (const [index, probe] of template.probes.entries()) {
      recordValue(builder, probe, profile.probeAddress(index));
    }
  }
  for (const [header, { address }] of profile.trips) {
    const live = request.leavesLoops ? template.liveAt(header) : null;
    if (live !== null) watchLoop(context, routine, request.hooks, header, live, address);
    else if (request.profiles) increment(builder.at(fn.firstInstruction(header)), address);
  }
  if (request.entrance !== undefined) {
    enterAt(context, request.entrance, false);
  } else if (request.countsCalls) {
    const rest = whenRunOut(builder, ENTRY, profile.calls.address);
    callHook(builder, request.hooks.hotFunction, [routine.id]);
    builder.jump(rest);
  }
  for (let block = ENTRY; block < fn.blockCount; block++) absorbSuccessors(fn, block);
  return context;
}

/** Adds one to a word, and gives the sum. */
function increment(builder: Builder, address: number): Value {
  const pointer = builder.fn.integer(Type.Ptr, address);
  const sum = builder.withConstant(Op.Add, builder.load(Type.I32, pointer), 1);
  builder.store(pointer, sum);
  return sum;
}

/** Leaves the builder in the emptied block, and gives the block that now has its instructions. */
export function openStart(builder: Builder, block: Block): Block {
  const { fn } = builder;
  const rest = fn.splitBefore(fn.firstInstruction(block));
  // What is added belongs to no line, and so stays out of stack traces.
  builder.atEnd(block).position = 0;
  return rest;
}

/** Steps a countdown, and gives whether it still has a way to go. */
export function stepCountdown(builder: Builder, address: number): Value {
  return builder.withConstant(Op.SLt, increment(builder, address), 0);
}

/** Starts a block with a countdown, and leaves the builder where that has run out. */
function whenRunOut(builder: Builder, block: Block, address: number): Block {
  const rest = openStart(builder, block);
  const runOut = builder.fn.addBlock();
  builder.branch(stepCountdown(builder, address), rest, runOut, BranchHint.Likely);
  builder.atEnd(runOut);
  return rest;
}

function watchLoop(
  context: FunctionContext,
  routine: Routine,
  hooks: Hooks,
  header: Block,
  live: readonly Value[],
  address: number,
): void {
  const { fn, builder } = context;
  const rest = whenRunOut(builder, header, address);
  const slot = callHook(builder, hooks.hotLoop, [routine.id, header]);
  const leave = fn.addBlock();
  builder.branch(builder.withConstant(Op.Eq, slot, 0), rest, leave);
  storeValues(builder.atEnd(leave), hooks.buffer, live);
  handOver(builder, slot, hooks.buffer, pointersToKeep(context, live));
}

function countEdges(builder: Builder, { template, profile }: Routine, block: Block): void {
  const { fn } = builder;
  const uncounted = uncountedWay(template.fn, block);
  for (let way = 0; way < fn.successorCount(block); way++) {
    if (way === uncounted) continue;
    const edge = fn.edge(block, way);
    increment(
      builder.at(fn.firstInstruction(ownBlockOf(builder, edge))),
      profile.edgeAddress(edge),
    );
  }
}

/** A block that runs exactly when the edge is taken. */
function ownBlockOf({ fn }: Builder, edge: Edge): Block {
  const target = fn.edgeTarget(edge);
  return fn.incomingCount(target) === 1 ? target : fn.splitEdge(edge);
}

function recordValue(builder: Builder, { block, user, operand }: Probe, address: number): void {
  const { fn } = builder;
  const value = fn.operand(user, operand);
  const field = (offset: Seen): Value => fn.integer(Type.Ptr, address + offset);
  const rest = openStart(builder, block);
  const [changed, strange, shift] = [fn.addBlock(), fn.addBlock(), fn.addBlock()];
  const latest = builder.load(fn.type(value), field(Seen.Latest));
  builder.branch(builder.binary(Op.Eq, value, latest), rest, changed, BranchHint.Likely);
  const previous = builder.atEnd(changed).load(fn.type(value), field(Seen.Previous));
  builder.branch(builder.binary(Op.Eq, value, previous), shift, strange);
  increment(builder.atEnd(strange), address + Seen.Strangers);
  builder.jump(shift);
  builder.atEnd(shift).store(field(Seen.Previous), latest);
  builder.store(field(Seen.Latest), value);
  builder.jump(rest);
}

function reportReturns(builder: Builder, { id, template }: Routine, hooks: Hooks): void {
  const { fn } = builder;
  for (const block of template.blocks) {
    const exit = fn.terminator(block);
    const previous = fn.previous(exit);
    const last = fn.op(previous) === Op.Result ? fn.first(previous) : previous;
    const isTail = fn.op(last) === Op.Call && fn.flags(last) === TailCall.Required;
    if (fn.op(exit) !== Op.Return || isTail) continue;
    builder.at(exit).position = 0;
    callHook(builder, hooks.returned, [id]);
  }
}
