/**
 * Selects loads and stores, and what moves the stack pointer.
 *
 * An access adds its offset without wrapping, where the IR wraps. So a constant goes there only if
 * it is too small to undo a wrap, as nothing lies below `LOWEST_ADDRESS`; and a global's address
 * only if what it is added to cannot be negative.
 */
import { Access } from "../../../ir/access.ts";
import type { Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import {
  LOWEST_ADDRESS,
  loadOpcode,
  Opcode,
  STACK_ALIGNMENT,
  storeOpcode,
  ValueType,
} from "../../../object/wasm.ts";
import { valueTypeOf } from "../lower/abi.ts";
import { Effect, NO_NODE, NO_SYMBOL, type Node, Pseudo } from "../nodes.ts";
import { strideOf } from "./counters.ts";
import type { Selector } from "./selector.ts";

export function selectLoad(selector: Selector, inst: Value): Node {
  const type = selector.fn.type(inst);
  let opcode = loadOpcode(valueTypeOf(type));
  if (type < Type.I32)
    opcode = (type === Type.I8 ? Opcode.I32Load8U : Opcode.I32Load16U) - selector.wantsSign[inst];
  const effect = selector.fn.flags(inst) & Access.Volatile ? Effect.Writes : Effect.Reads;
  return addAccess(selector, inst, opcode, effect);
}

export function selectStore(selector: Selector, inst: Value): Node {
  const value = selector.fn.second(inst);
  const type = selector.fn.type(value);
  let opcode = storeOpcode(valueTypeOf(type));
  if (type < Type.I32) opcode = type === Type.I8 ? Opcode.I32Store8 : Opcode.I32Store16;
  const stored = selector.nodeOf(value);
  const node = addAccess(selector, inst, opcode, Effect.Writes);
  selector.nodes.push(stored);
  return node;
}

function isSymbolic({ nodes }: Selector, node: Node): boolean {
  return nodes.opcode(node) === Opcode.I32Const && nodes.extra(node) !== NO_SYMBOL;
}

function addAccess(selector: Selector, inst: Value, opcode: Opcode, effect: Effect): Node {
  const { fn, nodes } = selector;
  let address = fn.first(inst);
  let offset = fn.immediate(inst);
  if (fn.op(address) === Op.PtrAdd && fn.isSmallInteger(fn.second(address))) {
    const sum = offset + fn.low(fn.second(address));
    if (sum >= 0 && sum < LOWEST_ADDRESS) [address, offset] = [fn.first(address), sum];
  }
  let base = selector.nodeOf(address);
  let symbol = NO_SYMBOL;
  let global = isSymbolic(selector, base) ? base : NO_NODE;
  if (global !== NO_NODE) {
    base = selector.constant(0);
  } else if (nodes.opcode(base) === Opcode.I32Add && isSymbolic(selector, nodes.operand(base, 0))) {
    const [start, index] = [nodes.operand(base, 0), nodes.operand(base, 1)];
    const addend = nodes.immediate(start) + offset;
    // A counter that had wrapped would point before the global, unless the addend made up for it.
    const stride = fn.op(address) === Op.PtrAdd ? strideOf(fn, fn.second(address)) : 0;
    const isPositive = (stride > 0 && addend < stride) || selector.significantBits(index, 0) < 32;
    if (isPositive && addend > -LOWEST_ADDRESS) {
      [global, base] = [start, index];
    } else if (offset < 0) {
      base = selector.pure(
        Opcode.I32Add,
        ValueType.I32,
        selector.constant(addend, nodes.extra(start)),
        index,
      );
      offset = 0;
    }
  }
  if (global !== NO_NODE) {
    symbol = nodes.extra(global);
    offset += nodes.immediate(global);
  } else if (nodes.opcode(base) === Pseudo.FrameAddress && nodes.immediate(base) + offset >= 0) {
    offset += nodes.immediate(base);
    base = selector.frameAddress(0);
  } else if (offset < 0 || offset >= LOWEST_ADDRESS) {
    base = selector.offset(base, offset);
    offset = 0;
  }
  const node = nodes.add(opcode, valueTypeOf(fn.type(inst)), effect, offset, symbol);
  nodes.push(base);
  return node;
}

export function getStackPointer({ nodes }: Selector): Node {
  return nodes.add(Opcode.GlobalGet, ValueType.I32, Effect.Reads);
}

export function setStackPointer({ nodes, frame }: Selector, address: Node): Node {
  frame.grows = true;
  const node = nodes.add(Opcode.GlobalSet, ValueType.None, Effect.Writes);
  nodes.push(address);
  return node;
}

export function selectStackAllocation(selector: Selector, inst: Value): Node {
  const { fn } = selector;
  const size = selector.nodeOf(fn.first(inst));
  const lowered = selector.pure(Opcode.I32Sub, ValueType.I32, getStackPointer(selector), size);
  const mask = selector.constant(-Math.max(fn.immediate(inst), STACK_ALIGNMENT));
  const address = selector.pure(Opcode.I32And, ValueType.I32, lowered, mask);
  setStackPointer(selector, address);
  return address;
}
