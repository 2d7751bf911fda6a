/** Turns a function's instructions into nodes, block by block, each after its dominators. */
import { type Block, NO_VALUE, type Value } from "../../../ir/ids.ts";
import { OPS, Op, TailCall } from "../../../ir/ops.ts";
import { Opcode, ValueType } from "../../../object/wasm.ts";
import { valueTypeOf } from "../lower/abi.ts";
import { barrierResults } from "../lower/barriers.ts";
import { Effect, NO_NODE, type Node, Pseudo } from "../nodes.ts";
import { isSignedOp, selectArithmetic, selectCondition } from "./arithmetic.ts";
import { passed, selectCall } from "./calls.ts";
import {
  getStackPointer,
  selectLoad,
  selectStackAllocation,
  selectStore,
  setStackPointer,
} from "./memory.ts";
import type { Selector } from "./selector.ts";

export function selectFunction(selector: Selector, order: readonly Block[]): void {
  const { fn, nodes } = selector;
  survey(selector, order);
  for (const block of order) {
    selector.starts[block] = selector.blockStart = nodes.count;
    for (let index = 0; index < fn.parameterCount(block); index++) {
      const parameter = fn.parameter(block, index);
      const type = valueTypeOf(fn.type(parameter));
      selector.define(parameter, nodes.add(Pseudo.Parameter, type, Effect.Fixed));
    }
    const terminator = fn.terminator(block);
    for (let inst = fn.firstInstruction(block); inst !== terminator; inst = fn.next(inst)) {
      nodes.currentPosition = fn.position(inst);
      if (fn.op(inst) !== Op.Result) selector.define(inst, selectInstruction(selector, inst));
    }
    selectExit(selector, block);
    selector.ends[block] = nodes.count;
  }
}

/** Finds what loads should extend by sign, and lays out the slots in use, the smallest first. */
function survey(selector: Selector, order: readonly Block[]): void {
  const { fn } = selector;
  const used = new Set<number>();
  const note = (value: Value): void => {
    if (fn.op(value) !== Op.SlotAddress) return;
    used.add(fn.immediate(value));
    selector.frame.holdsArray ||= fn.slots[fn.immediate(value)].holdsArray;
  };
  for (const block of order) {
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      if (isSignedOp(fn.op(inst))) selector.wantsSign[fn.first(inst)] = 1;
      if (fn.slots.length === 0) continue;
      for (let index = fn.operandCount(inst) - 1; index >= 0; index--)
        note(fn.operand(inst, index));
    }
    for (let way = 0; way < fn.successorCount(block) && fn.slots.length > 0; way++) {
      const edge = fn.edge(block, way);
      for (let index = fn.edgeArgumentCount(edge) - 1; index >= 0; index--)
        note(fn.edgeArgument(edge, index));
    }
  }
  for (const slot of [...used].sort((one, other) => fn.slots[one].size - fn.slots[other].size))
    selector.slotOffsets[slot] = selector.frame.reserve(
      fn.slots[slot].size,
      fn.slots[slot].alignment,
    );
}

function selectInstruction(selector: Selector, inst: Value): Node {
  const { fn } = selector;
  const op = fn.op(inst);
  if (op <= Op.Shuffle) return selectArithmetic(selector, inst);
  switch (op) {
    case Op.Load:
      return selectLoad(selector, inst);
    case Op.Store:
      return selectStore(selector, inst);
    case Op.Call:
      return selectCall(selector, inst);
    case Op.Prefetch:
    case Op.Fence:
      return NO_NODE;
    case Op.StackAllocate:
      return selectStackAllocation(selector, inst);
    case Op.StackSave:
      return getStackPointer(selector);
    case Op.StackRestore:
      return setStackPointer(selector, selector.nodeOf(fn.first(inst)));
    // The engine keeps its own frames out of reach, and C lets both builtins answer with null.
    case Op.ReturnAddress:
      return selector.constant(0);
    case Op.FrameAddress:
      if (fn.immediate(inst) > 0) return selector.constant(0);
      return selector.frameAddress(selector.frame.reserve(1, 1));
    case Op.Assembly:
      return selectBarrier(selector, inst);
    default:
      throw new Error(`cannot select ${OPS[op].name}`);
  }
}

function selectBarrier(selector: Selector, inst: Value): Node {
  const { fn } = selector;
  for (const [result, input] of barrierResults(fn, inst)) {
    const [from, to] = [valueTypeOf(fn.type(input)), valueTypeOf(fn.type(result))];
    let node = selector.nodeOf(input);
    if (from !== to) {
      node = selector.pure(
        to === ValueType.I32 ? Opcode.I32WrapI64 : Opcode.I64ExtendI32U,
        to,
        node,
      );
    }
    selector.define(result, node);
  }
  return NO_NODE;
}

/** Whether the block's terminator is a return that a tail call has already made. */
export function endsInTailCall({ fn }: Pick<Selector, "fn">, block: Block): boolean {
  let last = fn.previous(fn.terminator(block));
  while (fn.op(last) === Op.Result) last = fn.previous(last);
  return fn.op(last) === Op.Call && fn.flags(last) === TailCall.Required;
}

function selectExit(selector: Selector, block: Block): void {
  const { fn, nodes } = selector;
  for (let way = 0; way < fn.successorCount(block); way++) {
    const edge = fn.edge(block, way);
    for (let index = fn.edgeArgumentCount(edge) - 1; index >= 0; index--)
      nodes.countUse(selector.nodeOf(fn.edgeArgument(edge, index)), 1);
  }
  const inst = fn.terminator(block);
  const op = fn.op(inst);
  let operands: Node[] = [];
  if (op === Op.Branch) operands = [selectCondition(selector, fn.first(inst))];
  else if (op === Op.JumpTable) operands = [selector.nodeOf(fn.first(inst))];
  else if (op === Op.Return && !endsInTailCall(selector, block)) {
    operands = fn.signature.results.map((result, index) =>
      passed(selector, fn.argument(inst, index), result),
    );
  }
  nodes.add(Pseudo.Exit, ValueType.None, Effect.Writes);
  for (const operand of operands) nodes.push(operand);
}
