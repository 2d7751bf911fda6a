/** Hands each IR instruction to what selects its kind, and selects the rarer terminators. */
import type { Value } from "../../../ir/ids.ts";
import { isPredicate, OPS, Op } from "../../../ir/ops.ts";
import { isVector, Type } from "../../../ir/types.ts";
import { InstructionFlag } from "../../machine/function.ts";
import { Need } from "../../select/survey.ts";
import type { SelectionRules } from "../../select/walk.ts";
import { Area } from "../emit/frame.ts";
import { SCRATCH } from "../registers.ts";
import { Modifier } from "../shapes.ts";
import { selectAssembly } from "./assembly.ts";
import { selectAtomicAccess, selectAtomicUpdate, selectFence } from "./atomics.ts";
import { selectCall, selectEntry, selectReturn } from "./calls.ts";
import { selectBranch, selectSelect, selectSet } from "./conditions.ts";
import { defineStackAddress } from "./constants.ts";
import { selectFrameQuery, selectStackChange, selectThreadLocal } from "./environment.ts";
import { selectConversion, selectFloatArithmetic } from "./floats.ts";
import {
  selectDivision,
  selectExtension,
  selectLogical,
  selectMultiply,
  selectShift,
  selectSum,
  selectUnary,
} from "./integers.ts";
import { selectLoad, selectPrefetch, selectStore } from "./memory.ts";
import type { Selector } from "./selector.ts";
import {
  selectExtractLane,
  selectInsertLane,
  selectShuffle,
  selectSplat,
  selectVectorOperation,
} from "./vectors.ts";

type Select = (selector: Selector, inst: Value) => void;

/** Each with the first and the last of the ops that it takes. */
const RANGES: readonly (readonly [Select, Op, Op?])[] = [
  [selectSum, Op.Add, Op.Sub],
  [selectSum, Op.PtrAdd],
  [selectMultiply, Op.Mul],
  [selectMultiply, Op.SMulHigh, Op.UMulHigh],
  [selectDivision, Op.SDiv, Op.URem],
  [selectLogical, Op.And, Op.Xor],
  [selectShift, Op.Shl, Op.RotateLeft],
  [selectUnary, Op.Neg, Op.ByteSwap],
  [selectFloatArithmetic, Op.FAdd, Op.FSqrt],
  [selectSet, Op.Eq, Op.UMulOverflows],
  [selectExtension, Op.SignExtend, Op.ZeroExtend],
  [selectConversion, Op.Truncate, Op.Bitcast],
  [selectSelect, Op.Select],
  [selectSplat, Op.Splat],
  [selectExtractLane, Op.ExtractLane],
  [selectInsertLane, Op.InsertLane],
  [selectShuffle, Op.Shuffle],
  [selectThreadLocal, Op.ThreadLocalAddress],
  [selectLoad, Op.Load],
  [selectStore, Op.Store],
  [selectPrefetch, Op.Prefetch],
  [selectAtomicAccess, Op.AtomicLoad, Op.AtomicStore],
  [selectAtomicUpdate, Op.AtomicModify, Op.AtomicCompareExchange],
  [selectFence, Op.Fence],
  [selectStackChange, Op.StackAllocate, Op.StackRestore],
  [selectFrameQuery, Op.FrameAddress, Op.ReturnAddress],
  [selectAssembly, Op.Assembly],
  [selectStackArguments, Op.Machine],
];
const SELECTS: (Select | undefined)[] = [];
for (const [select, first, last = first] of RANGES) {
  for (let op = first; op <= last; op++) SELECTS[op] = select;
}

export const ARM64_SELECTION: SelectionRules<Selector> = {
  selectEntry,
  selectCall,
  selectInstruction,
  selectTerminator,
};

function selectInstruction(selector: Selector, inst: Value): void {
  const { fn } = selector;
  const op = fn.op(inst);
  if (isVector(fn.type(inst)) && (op <= Op.ByteSwap || isPredicate(op))) {
    selectVectorOperation(selector, inst);
    return;
  }
  // A result is defined by the instruction that it follows, and a test is made where it is used.
  if (op === Op.Result || (isPredicate(op) && !selector.survey.has(inst, Need.Register))) return;
  const select = SELECTS[op];
  if (select === undefined) throw new Error(`cannot select '${OPS[op].name}'`);
  select(selector, inst);
}

function selectStackArguments(selector: Selector, inst: Value): void {
  const address = selector.newRegister(Type.Ptr);
  defineStackAddress(selector, address, Area.Incoming, 0, 0);
  selector.alias(inst, address);
}

function selectTerminator(selector: Selector, inst: Value): void {
  const op = selector.fn.op(inst);
  if (op === Op.Branch) selectBranch(selector, inst);
  else if (op === Op.Return) selectReturn(selector, inst);
  else if (op === Op.JumpTable) selectJumpTable(selector, inst);
  else if (op === Op.IndirectJump) selectIndirectJump(selector, inst);
  else if (op === Op.Trap) selector.append((out) => out.emit("brk", "#", 1000));
  else {
    // A call's return address must lie inside its function, for the unwinder.
    selector.append((out, cursor) => cursor.isLastBlock && out.emit("udf", "#", 0));
  }
}

/** The table is a row of jumps, so that it is code like what surrounds it and always in reach. */
function selectJumpTable(selector: Selector, inst: Value): void {
  const ways = selector.fn.table(inst);
  const index = selector.register(selector.fn.first(inst));
  selector.append((out, cursor) => {
    const table = out.newLabel();
    out.refer(table, "adr", "x,#", SCRATCH, 0);
    out.emit("add", "x,x,x,%#", SCRATCH, SCRATCH, cursor.next(), Modifier.Lsl, 2);
    out.emit("br", "x", SCRATCH);
    out.bind(table);
    for (const way of ways) out.jump(cursor.target(way));
  });
  selector.code.use(index);
}

function selectIndirectJump(selector: Selector, inst: Value): void {
  const labels = selector.fn.table(inst);
  const address = selector.register(selector.fn.first(inst));
  selector.append((out, cursor) => {
    out.emit("br", "x", cursor.next());
    if (cursor.labelPlaces.size > 0) return;
    for (const [way, label] of labels.entries()) cursor.labelPlaces.set(label, cursor.target(way));
  }, InstructionFlag.Replicated);
  selector.code.use(address);
}
