/** Which function selects each op. */

import type { Value } from "../../../ir/ids.ts";
import { Op } from "../../../ir/ops.ts";
import { isVector } from "../../../ir/types.ts";
import { selectionRules } from "../../recipes/dispatch.ts";
import type { Emitter } from "../emit/emitter.ts";
import { SCRATCH } from "../registers.ts";
import { Modifier } from "../shapes.ts";
import { selectAssembly } from "./assembly.ts";
import { selectAtomicAccess, selectAtomicUpdate, selectFence } from "./atomics.ts";
import { selectBranch, selectSelect, selectSet } from "./conditions.ts";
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
import { selectThreadLocal } from "./thread-locals.ts";
import {
  selectExtractLane,
  selectInsertLane,
  selectShuffle,
  selectSplat,
  selectVectorOperation,
} from "./vectors.ts";

type Select = (selector: Selector, inst: Value) => void;

/** For ops that take scalars and vectors alike. */
function orVector(select: Select): Select {
  return (selector, inst) =>
    (isVector(selector.fn.type(inst)) ? selectVectorOperation : select)(selector, inst);
}

export const ARM64_SELECTION = selectionRules<Emitter, Selector>([
  [orVector(selectSum), Op.Add, Op.Sub],
  [selectSum, Op.PtrAdd],
  [orVector(selectMultiply), Op.Mul],
  [selectMultiply, Op.SMulHigh, Op.UMulHigh],
  [selectDivision, Op.SDiv, Op.URem],
  [orVector(selectLogical), Op.And, Op.Xor],
  [orVector(selectShift), Op.Shl, Op.RotateLeft],
  [orVector(selectUnary), Op.Neg, Op.ByteSwap],
  [selectFloatArithmetic, Op.FAdd, Op.FSqrt],
  [orVector(selectSet), Op.Eq, Op.UMulOverflows],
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
  [selectAssembly, Op.Assembly],
  [selectBranch, Op.Branch],
  [selectJumpTable, Op.JumpTable],
]);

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
