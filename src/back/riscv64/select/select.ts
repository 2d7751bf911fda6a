/** Which function selects each op. */
import { Op } from "../../../ir/ops.ts";
import { selectionRules } from "../../recipes/dispatch.ts";
import type { Emitter } from "../emit/emitter.ts";
import { selectAssembly } from "./assembly.ts";
import { selectAtomicAccess, selectAtomicUpdate, selectFence } from "./atomics.ts";
import { selectBranch, selectJumpTable, selectSelect, selectSet } from "./conditions.ts";
import { selectBitcast, selectConversion, selectFloatArithmetic } from "./floats.ts";
import {
  selectDivision,
  selectExtension,
  selectLogical,
  selectMultiply,
  selectNegation,
  selectShift,
  selectSum,
  selectTruncation,
} from "./integers.ts";
import { selectLoad, selectStore, selectThreadLocal } from "./memory.ts";
import type { Selector } from "./selector.ts";

export const RISCV64_SELECTION = selectionRules<Emitter, Selector>([
  [selectSum, Op.Add, Op.Sub],
  [selectSum, Op.PtrAdd],
  [selectMultiply, Op.Mul],
  [selectMultiply, Op.SMulHigh, Op.UMulHigh],
  [selectDivision, Op.SDiv, Op.URem],
  [selectLogical, Op.And, Op.Xor],
  [selectShift, Op.Shl, Op.AShr],
  [selectNegation, Op.Neg, Op.Not],
  [selectFloatArithmetic, Op.FAdd, Op.FSqrt],
  [selectSet, Op.Eq, Op.UMulOverflows],
  [selectExtension, Op.SignExtend, Op.ZeroExtend],
  [selectTruncation, Op.Truncate],
  [selectConversion, Op.FloatConvert, Op.FloatToUnsigned],
  [selectBitcast, Op.Bitcast],
  [selectSelect, Op.Select],
  [selectThreadLocal, Op.ThreadLocalAddress],
  [selectLoad, Op.Load],
  [selectStore, Op.Store],
  // RV64GC has no such instruction.
  [() => {}, Op.Prefetch],
  [selectAtomicAccess, Op.AtomicLoad, Op.AtomicStore],
  [selectAtomicUpdate, Op.AtomicModify, Op.AtomicCompareExchange],
  [selectFence, Op.Fence],
  [selectAssembly, Op.Assembly],
  [selectBranch, Op.Branch],
  [selectJumpTable, Op.JumpTable],
]);
