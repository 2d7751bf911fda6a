/**
 * What must pass through memory just below the stack pointer. An `f80` rests in a vector register
 * or a spill slot like any other value, so the allocator knows nothing of the x87 stack, which is
 * empty between machine instructions.
 */
import { Type } from "../../../ir/types.ts";
import type { Operand } from "../instructions/operands.ts";
import { RegisterClass } from "../instructions/operands.ts";
import {
  LEA,
  MNEMONICS,
  MOV,
  MOVSS,
  MOVUPS,
  type Name,
  named,
  OR,
  PINSRW,
  Size,
  X87_LOAD,
  X87_STORE,
} from "../machine.ts";
import { Reg } from "../registers.ts";
import { MOVZX } from "../select/integers.ts";
import { X87Op } from "../select/x87.ts";
import type { Cursor } from "./cursor.ts";

const POP = named("fstp");
const SAVE_CONTROL = named("fnstcw");
const LOAD_CONTROL = named("fldcw");
const ROUND_TO_ZERO = 0xc00;
const SCRATCH_SIZE = 32;

const ST0 = RegisterClass.X87;
const ST1 = RegisterClass.X87 + 1;

/** Emits code that uses `scratch`. Nothing else may address the stack meanwhile. */
function withScratch(cursor: Cursor, emit: () => void): void {
  const { out, options } = cursor;
  if (!options.redZone) cursor.emit(LEA + Size.Quad, out.memory(Reg.Rsp, -SCRATCH_SIZE), Reg.Rsp);
  emit();
  if (!options.redZone) cursor.emit(LEA + Size.Quad, out.memory(Reg.Rsp, SCRATCH_SIZE), Reg.Rsp);
}

function scratch({ out, options }: Cursor, offset = 0): Operand {
  return out.memory(Reg.Rsp, options.redZone ? offset - SCRATCH_SIZE : offset);
}

export function pushX87(cursor: Cursor, vector: Operand, type = Type.F80): void {
  withScratch(cursor, () => {
    cursor.emit(MOVUPS, vector, scratch(cursor));
    cursor.emit(X87_LOAD + type - Type.F32, scratch(cursor));
  });
}

export function popX87(cursor: Cursor, vector: Operand, type = Type.F80): void {
  withScratch(cursor, () => {
    cursor.emit(X87_STORE + type - Type.F32, scratch(cursor));
    cursor.emit(MOVSS + (type === Type.F32 ? 0 : 1), scratch(cursor), vector);
    // One load of all sixteen bytes would have to wait for the store to reach the cache.
    if (type !== Type.F80) return;
    cursor.out.emit(MNEMONICS[PINSRW], cursor.out.immediate(4), scratch(cursor, 8), vector);
  });
}

export function dropX87(cursor: Cursor, depth = 0): void {
  cursor.emit(POP, ST0 + depth);
}

/** Sets the flags as a comparison of two floats does. */
export function compareX87(cursor: Cursor, left: Operand, right: Operand): void {
  pushX87(cursor, right);
  pushX87(cursor, left);
  cursor.emit(cursor.name, ST1, ST0);
  dropX87(cursor);
}

export function emitX87(cursor: Cursor): void {
  const result = cursor.next();
  for (const { op, name, constant } of cursor.plan.x87Programs[cursor.immediate]) {
    switch (op) {
      case X87Op.PushInteger:
        withScratch(cursor, () => {
          cursor.emit(MOV + Size.Quad, cursor.next(), scratch(cursor));
          cursor.emit(name, scratch(cursor));
        });
        break;
      case X87Op.PushFloat:
        pushX87(cursor, cursor.next(), Type.F32 + name - X87_LOAD);
        break;
      case X87Op.PushConstant:
        cursor.emit(name, cursor.out.labelMemory(cursor.constantLabels[constant]));
        break;
      case X87Op.Plain:
        cursor.emit(name);
        break;
      case X87Op.Binary:
        cursor.emit(name, ST0, ST1);
        break;
      case X87Op.PopInteger:
        truncateX87(cursor, name, result);
        break;
      case X87Op.PopFloat:
        popX87(cursor, result, Type.F32 + name - X87_STORE);
        break;
    }
  }
}

/** The x87 unit converts in its current rounding mode, so that is changed for a moment. */
function truncateX87(cursor: Cursor, store: Name, result: Operand): void {
  withScratch(cursor, () => {
    cursor.emit(SAVE_CONTROL, scratch(cursor, 8));
    cursor.emit(MOVZX + Size.Word, scratch(cursor, 8), result);
    cursor.emit(OR + Size.Long, cursor.out.immediate(ROUND_TO_ZERO), result);
    cursor.emit(MOV + Size.Word, result, scratch(cursor, 10));
    cursor.emit(LOAD_CONTROL, scratch(cursor, 10));
    cursor.emit(store, scratch(cursor));
    cursor.emit(LOAD_CONTROL, scratch(cursor, 8));
    cursor.emit(MOV + Size.Quad, scratch(cursor), result);
  });
}

export function emitByteLane(cursor: Cursor, isInsertion: boolean): void {
  const result = cursor.next();
  withScratch(cursor, () => {
    cursor.emit(MOVUPS, cursor.next(), scratch(cursor));
    if (isInsertion) {
      cursor.emit(MOV + Size.Byte, cursor.next(), scratch(cursor, cursor.immediate));
      cursor.emit(MOVUPS, scratch(cursor), result);
    } else {
      cursor.emit(MOVZX + Size.Byte, scratch(cursor, cursor.immediate), result);
    }
  });
}
