/**
 * A pointer that was read from a cell may lead to memory that is freed when the cell dies, as a
 * typed array's does. So wherever it is followed or passed on, the cell gets a use too, which keeps
 * it alive until then and is dropped once roots are placed.
 */
import { NO_EDGE, NO_VALUE, type Value } from "../../ir/ids.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { objectOf } from "../analysis/alias.ts";
import type { FunctionContext } from "../context.ts";
import { flagByFlow } from "./references.ts";

export function keepOwnersAlive(context: FunctionContext, safepoints: Int32Array): void {
  const { fn, graph, builder } = context;
  const owners = findOwners(context);
  if (owners === null) return;
  const keepAliveFor = (user: Value): void => {
    const block = fn.blockOf(user);
    const after = safepoints[block] === user ? fn.successor(block, 0) : block;
    // What a call goes to is code.
    for (let index = fn.op(user) === Op.Call ? 1 : 0; index < fn.operandCount(user); index++) {
      const owner = owners[fn.operand(user, index)] as Value;
      if (!owner || fn.blockOf(owner) === after) continue;
      builder.at(fn.firstInstruction(after)).convert(Op.Bitcast, Type.I64, owner);
    }
  };
  for (const block of graph.blocks()) {
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      const op = fn.op(inst);
      if (op === Op.Call || (op >= Op.Load && op <= Op.AtomicCompareExchange)) keepAliveFor(inst);
    }
  }
}

/** By pointer: its owner; null if none has one. Derived pointers must be in their normal form. */
export function findOwners({ fn, graph, builder }: FunctionContext): Int32Array | null {
  const blocks = graph.blocks();
  const holderOf = (load: Value): Value => objectOf(fn, fn.first(load));
  const isOwned = flagByFlow(
    fn,
    blocks,
    Type.Ptr,
    (value) => fn.op(value) === Op.Load && fn.op(holderOf(value)) === Op.CellAddress,
  );
  if (!isOwned.includes(1)) return null;
  const owners = fn.sideTable(isOwned.length);
  const ownerOf = (pointer: Value): Value => (owners[pointer] as Value) || fn.zero(Type.Ref);
  const parameters: Value[] = [];

  const inherit = (inst: Value): Value => {
    if (fn.op(inst) === Op.Load) return fn.first(holderOf(inst));
    if (fn.op(inst) === Op.PtrAdd) return ownerOf(fn.first(inst));
    return builder
      .at(inst)
      .select(fn.first(inst), ownerOf(fn.second(inst)), ownerOf(fn.third(inst)));
  };

  for (const block of blocks) {
    for (const parameter of fn.parameters(block)) {
      if (isOwned[parameter] !== 1) continue;
      owners[parameter] = fn.addParameter(block, Type.Ref);
      parameters.push(parameter);
    }
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      if (isOwned[inst] === 1) owners[inst] = inherit(inst);
    }
  }
  for (const parameter of parameters) {
    const block = fn.blockOf(parameter);
    for (let edge = fn.firstIncoming(block); edge !== NO_EDGE; edge = fn.nextIncoming(edge)) {
      fn.addEdgeArgument(edge, ownerOf(fn.edgeArgument(edge, fn.immediate(parameter))));
    }
  }
  return owners;
}
