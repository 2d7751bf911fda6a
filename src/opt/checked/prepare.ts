/**
 * What is done to a function before it gets its checks, so that it needs fewer. Unlike the
 * optimiser's passes, none of it can remove a fault or take an undefined value for another.
 */
import { Access } from "../../ir/access.ts";
import type { Func } from "../../ir/function.ts";
import { type Block, type Edge, NO_BLOCK, NO_VALUE, type Value } from "../../ir/ids.ts";
import { hasTrait, isPredicate, Op, Trait } from "../../ir/ops.ts";
import { sizeOf, Type } from "../../ir/types.ts";
import { accessedType, isVolatile } from "../analysis/effects.ts";
import { cleanGraph } from "../clean-graph.ts";
import type { FunctionContext } from "../context.ts";
import { promoteSlots } from "../promote.ts";
import { absorbOffset } from "../simplify/addresses.ts";
import { Available } from "../simplify/available.ts";
import { MemoryContents } from "../simplify/forward-loads.ts";
import { type Address, overlapPartly, splitAddress } from "./addresses.ts";
import { addPlainSlot } from "./frame.ts";
import { forEachInstruction, isRequiredTailCall } from "./operands.ts";

/** With more returns and variables than make this, only the last returns clear their copies. */
const MOST_CLEARING_STORES = 64;

/** Turns locals into values, but for those with an access that is plainly a fault. */
export function promoteSafely(context: FunctionContext): void {
  const { fn } = context;
  forEachInstruction(fn, (inst) => {
    if (isFaultInSlot(fn, inst)) fn.setFlags(inst, fn.flags(inst) | Access.Volatile);
  });
  promoteSlots(context);
  cleanGraph(context);
}

function isFaultInSlot(fn: Func, inst: Value): boolean {
  const isOutside = ({ base, offset }: Address, size: number): boolean =>
    fn.op(base) === Op.SlotAddress &&
    (offset < 0 || offset + size > fn.slots[fn.immediate(base)].size);
  const op = fn.op(inst);
  if (op === Op.Load || op === Op.Store) {
    const size = sizeOf(accessedType(fn, inst), fn.target);
    const address = splitAddress(fn, fn.first(inst), fn.immediate(inst));
    const mustAlign =
      (fn.flags(inst) & Access.Aligned) !== 0 && fn.op(address.base) === Op.SlotAddress;
    return isOutside(address, size) || (mustAlign && size <= 8 && address.offset % size !== 0);
  }
  if ((op !== Op.Copy && op !== Op.Fill) || !fn.isSmallInteger(fn.third(inst))) return false;
  const size = fn.low(fn.third(inst));
  const [target, source] = [splitAddress(fn, fn.first(inst)), splitAddress(fn, fn.second(inst))];
  return isOutside(target, size) || isOutside(source, size) || overlapPartly(target, source, size);
}

/**
 * Keeps a copy in memory of each variable that takes a pointer from a call, until its function
 * returns. A block that only such a variable holds when `exit` is called is then no leak.
 */
export function holdPointers({ fn, builder }: FunctionContext): void {
  const holders = new Map<Value, Value>();
  const storesPointer = (inst: Value): boolean =>
    fn.op(inst) === Op.Store &&
    fn.type(fn.second(inst)) === Type.Ptr &&
    fn.op(fn.first(inst)) === Op.SlotAddress;
  forEachInstruction(fn, (inst) => {
    if (!storesPointer(inst) || fn.op(fn.second(inst)) !== Op.Call) return;
    const { pointerSize } = fn.target;
    if (fn.slots[fn.immediate(fn.first(inst))].size !== pointerSize) return;
    if (!holders.has(fn.first(inst))) {
      holders.set(fn.first(inst), addPlainSlot(fn, pointerSize, pointerSize));
    }
  });
  if (holders.size === 0) return;
  const returns: Value[] = [];
  forEachInstruction(fn, (inst) => {
    const holder = storesPointer(inst) ? holders.get(fn.first(inst)) : undefined;
    if (holder !== undefined) builder.at(inst).store(holder, fn.second(inst), 0, Access.Volatile);
    if (fn.op(inst) === Op.Return) returns.push(inst);
  });
  for (const inst of returns.slice(-Math.ceil(MOST_CLEARING_STORES / holders.size))) {
    if (isRequiredTailCall(fn, fn.previous(inst))) continue;
    for (const holder of holders.values()) {
      builder.at(inst).store(holder, fn.zero(Type.Ptr), 0, Access.Volatile);
    }
  }
}

/** Lets an operation or a load take the value of an equal one before it. */
export function reuseValues(context: FunctionContext): void {
  const { fn, graph } = context;
  const available = new Available(fn, graph.dominators());
  const memory = new MemoryContents(context);
  const earlierValue = (inst: Value): Value => {
    const earlier = available.find(inst);
    if (earlier === NO_VALUE || fn.op(inst) === Op.Store) return NO_VALUE;
    // The flags of arithmetic say whether it is to be checked.
    if (fn.op(inst) !== Op.Load) return fn.flags(earlier) === fn.flags(inst) ? earlier : NO_VALUE;
    const held = memory.stillHeld(earlier, inst);
    return fn.type(held) === fn.type(inst) ? held : NO_VALUE;
  };
  for (const block of graph.dominators().treeOrder) {
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      const op = fn.op(inst);
      const isAccess = (op === Op.Load || op === Op.Store) && !isVolatile(fn, inst);
      if (!isAccess && !hasTrait(op, Trait.Pure)) continue;
      if (isAccess) absorbOffset(fn, inst);
      const earlier = earlierValue(inst);
      if (earlier === NO_VALUE) available.add(inst);
      else fn.replace(inst, earlier);
    }
  }
}

/**
 * Turns the likes of `*p = x > limit ? x - limit : 0` into a select. That is arithmetic on `x`, so
 * if `x` is uninitialised, the result merely is too.
 */
export function selectClamps({ fn, graph, builder }: FunctionContext): void {
  for (const block of graph.blocks()) {
    const branch = fn.terminator(block);
    if (fn.op(branch) !== Op.Branch || !isPredicate(fn.op(fn.first(branch)))) continue;
    const condition = fn.first(branch);
    const arms = [armOf(fn, fn.edge(block, 0)), armOf(fn, fn.edge(block, 1))];
    const exits = arms.map((arm, way) =>
      arm === NO_BLOCK ? fn.edge(block, way) : fn.edge(arm, 0),
    );
    const join = fn.edgeTarget(exits[0]);
    if (join !== fn.edgeTarget(exits[1]) || !onlyStoresParameter(fn, join)) continue;
    const values = exits.map((exit) => fn.edgeArgument(exit, 0));
    const tested = fn.first(condition);
    const isFromTested = (value: Value): boolean =>
      value === tested || (arms.includes(fn.blockOf(value)) && fn.first(value) === tested);
    if (fn.isConstant(tested) || !values.some(isFromTested)) continue;
    for (const arm of arms.filter((arm) => arm !== NO_BLOCK)) {
      while (fn.op(fn.firstInstruction(arm)) !== Op.Jump) {
        fn.moveBefore(fn.firstInstruction(arm), branch);
      }
      fn.removeBlock(arm);
    }
    const chosen = builder.at(branch).select(condition, values[0], values[1]);
    fn.removeTerminator(block);
    builder.atEnd(block).jump(join, [chosen]);
  }
}

/** The block that an edge alone leads to, if all it does is arithmetic that cannot be a fault. */
function armOf(fn: Func, edge: Edge): Block {
  const block = fn.edgeTarget(edge);
  if (fn.incomingCount(block) !== 1 || fn.parameterCount(block) > 0) return NO_BLOCK;
  let inst = fn.firstInstruction(block);
  while ((fn.op(inst) === Op.Add || fn.op(inst) === Op.Sub) && fn.flags(inst) === 0) {
    inst = fn.next(inst);
  }
  return fn.op(inst) === Op.Jump ? block : NO_BLOCK;
}

function onlyStoresParameter(fn: Func, join: Block): boolean {
  if (fn.incomingCount(join) !== 2 || fn.parameterCount(join) !== 1) return false;
  let [value, user] = [fn.parameter(join, 0), fn.firstInstruction(join)];
  for (; hasTrait(fn.op(user), Trait.Pure); user = fn.next(user)) {
    if (fn.op(user) === Op.Truncate && fn.first(user) === value) value = user;
  }
  return fn.op(user) === Op.Store && fn.second(user) === value;
}
