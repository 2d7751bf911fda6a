/**
 * Which values each block needs from the blocks before it. A stack slot counts as a value that the
 * entry defines, since code that takes over from a frame must use that frame's slots.
 */
import type { Func } from "../../ir/function.ts";
import { type Block, ENTRY, NO_EDGE, NO_VALUE, type Value } from "../../ir/ids.ts";
import { Op } from "../../ir/ops.ts";
import { Chains, END } from "../../opt/transform/chains.ts";

/** All the sets together may have this many members, and some more for each value. */
const LEAST_BUDGET = 1_000_000;
const BUDGET_PER_VALUE = 32;

/** By block: its live values, without its own parameters. Null if they are too many to list. */
export function findLiveValues(fn: Func, blocks: readonly Block[]): Chains | null {
  const { values, users } = findDistantUses(fn, blocks);
  const live = new Chains(fn, fn.blockCount);
  const visitors = fn.sideTable(fn.blockCount);
  const pending: Block[] = [];
  let budget = LEAST_BUDGET + fn.valueCount * BUDGET_PER_VALUE;
  for (const value of values) {
    visitors[homeOf(fn, value)] = value;
    for (let link = users.first(value); link !== END; link = users.next(link)) {
      pending.push(users.item(link) as Block);
    }
    for (let block = pending.pop(); block !== undefined; block = pending.pop()) {
      if (visitors[block] === value) continue;
      if (--budget < 0) return null;
      visitors[block] = value;
      live.add(block, value);
      for (let edge = fn.firstIncoming(block); edge !== NO_EDGE; edge = fn.nextIncoming(edge)) {
        pending.push(fn.edgeSource(edge));
      }
    }
  }
  return live;
}

function homeOf(fn: Func, value: Value): Block {
  return fn.op(value) === Op.SlotAddress ? ENTRY : fn.blockOf(value);
}

/** The values that are used outside their own blocks, and for each one the blocks that use it. */
function findDistantUses(fn: Func, blocks: readonly Block[]): { values: Value[]; users: Chains } {
  const slots = fn.slots.map((_, slot) => fn.slotAddress(slot));
  const users = new Chains(fn, fn.valueCount);
  const values: Value[] = [];
  const note = (operand: Value, block: Block): void => {
    const value = fn.op(operand) === Op.SlotAddress ? slots[fn.immediate(operand)] : operand;
    const home = homeOf(fn, value);
    if (home < 0 || home === block) return;
    if (users.first(value) === END) values.push(value);
    users.add(value, block);
  };
  for (const block of blocks) {
    for (let inst = fn.firstInstruction(block); inst !== NO_VALUE; inst = fn.next(inst)) {
      for (let index = fn.operandCount(inst) - 1; index >= 0; index--) {
        note(fn.operand(inst, index), block);
      }
    }
    for (let way = 0; way < fn.successorCount(block); way++) {
      const edge = fn.edge(block, way);
      for (let index = fn.edgeArgumentCount(edge) - 1; index >= 0; index--) {
        note(fn.edgeArgument(edge, index), block);
      }
    }
  }
  return { values, users };
}
