/** Hands each IR instruction to what selects its kind. */
import type { Value } from "../../../ir/ids.ts";
import { isPredicate, OPS, Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { InstructionFlag } from "../../machine/function.ts";
import { RegisterClass } from "../../machine/registers.ts";
import { Need } from "../../select/survey.ts";
import type { SelectionRules } from "../../select/walk.ts";
import { Base, LEA, NO_NAME, Shape, Size } from "../machine.ts";
import { selectAssembly } from "./assembly.ts";
import { selectCall, selectEntry, selectReturn } from "./calls.ts";
import { selectBranch, selectSelect, selectSet } from "./conditions.ts";
import { defineFrom } from "./constants.ts";
import { selectBitcast, selectFloatArithmetic, selectFloatConversion } from "./floats.ts";
import {
  selectArithmetic,
  selectDivision,
  selectExtension,
  selectMultiply,
  selectMultiplyHigh,
  selectShift,
  selectUnary,
} from "./integers.ts";
import {
  selectAtomic,
  selectLoad,
  selectPrefetch,
  selectStackOperation,
  selectStore,
  selectThreadLocal,
} from "./memory.ts";
import { ABSENT, type Selector } from "./selector.ts";
import {
  selectExtractLane,
  selectInsertLane,
  selectShuffle,
  selectSplat,
  selectVectorOperation,
} from "./vectors.ts";

export const X64_SELECTION: SelectionRules<Selector> = {
  selectEntry,
  selectCall,
  selectInstruction,
  selectTerminator,
};

function selectTerminator(selector: Selector, inst: Value): void {
  const { fn, code, plan } = selector;
  const op = fn.op(inst);
  if (op === Op.Branch) {
    selectBranch(selector, inst);
  } else if (op === Op.Return) {
    selectReturn(selector, inst);
  } else if (op === Op.JumpTable || op === Op.IndirectJump) {
    const operand = selector.register(fn.first(inst));
    const table = selector.constant(plan.tables.push(fn.table(inst)) - 1);
    selector.start(op === Op.JumpTable ? Shape.JumpTable : Shape.IndirectJump, NO_NAME, table);
    code.use(operand);
    if (op === Op.IndirectJump) code.addFlags(InstructionFlag.Replicated);
    for (let left = op === Op.JumpTable ? 2 : 0; left > 0; left--)
      code.temporary(RegisterClass.Integer);
  } else {
    selector.start(op === Op.Trap ? Shape.Trap : Shape.Unreachable, NO_NAME, ABSENT);
  }
}

function selectInstruction(selector: Selector, inst: Value): void {
  const { fn } = selector;
  const op = fn.op(inst);
  if (fn.type(inst) >= Type.I8x16 && (op <= Op.ByteSwap || isPredicate(op))) {
    selectVectorOperation(selector, inst);
  } else if (op === Op.PtrAdd || isPredicate(op)) {
    if (selector.survey.has(inst, Need.Register))
      (op === Op.PtrAdd ? selectArithmetic : selectSet)(selector, inst);
  } else {
    selectorFor(op)(selector, inst);
  }
}

function selectorFor(op: Op): (selector: Selector, inst: Value) => void {
  switch (op) {
    case Op.Load:
    case Op.AtomicLoad:
      return selectLoad;
    case Op.Store:
      return selectStore;
    case Op.Add:
    case Op.Sub:
    case Op.And:
    case Op.Or:
    case Op.Xor:
      return selectArithmetic;
    case Op.SignExtend:
    case Op.ZeroExtend:
      return selectExtension;
    case Op.Truncate:
    case Op.Bitcast:
      return selectBitcast;
    case Op.Mul:
      return selectMultiply;
    case Op.SMulHigh:
    case Op.UMulHigh:
      return selectMultiplyHigh;
    case Op.SDiv:
    case Op.UDiv:
    case Op.SRem:
    case Op.URem:
      return selectDivision;
    case Op.Shl:
    case Op.LShr:
    case Op.AShr:
    case Op.RotateLeft:
      return selectShift;
    case Op.Neg:
    case Op.Not:
    case Op.LeadingZeros:
    case Op.TrailingZeros:
    case Op.PopCount:
    case Op.ByteSwap:
      return selectUnary;
    case Op.Select:
      return selectSelect;
    case Op.Splat:
      return selectSplat;
    case Op.ExtractLane:
      return selectExtractLane;
    case Op.InsertLane:
      return selectInsertLane;
    case Op.Shuffle:
      return selectShuffle;
    case Op.ThreadLocalAddress:
      return selectThreadLocal;
    case Op.Prefetch:
      return selectPrefetch;
    case Op.Assembly:
      return selectAssembly;
    case Op.Machine:
      return selectStackArguments;
    case Op.Result:
      return selectNothing;
    default:
      if (op >= Op.FAdd && op <= Op.FSqrt) return selectFloatArithmetic;
      if (op >= Op.FloatConvert && op <= Op.FloatToUnsigned) return selectFloatConversion;
      if (op >= Op.AtomicStore && op <= Op.Fence) return selectAtomic;
      if (op >= Op.StackAllocate && op <= Op.ReturnAddress) return selectStackOperation;
      throw new Error(`cannot select '${OPS[op].name}'`);
  }
}

function selectStackArguments(selector: Selector, inst: Value): void {
  const address = selector.newRegister(Type.Ptr);
  defineFrom(selector, address, LEA + Size.Quad, Base.Incoming, 0, 0);
  selector.alias(inst, address);
}

/** A result is defined by the instruction that it follows. */
function selectNothing(): void {}
