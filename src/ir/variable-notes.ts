/**
 * Which of a function's values are the source's variables, for a debugger. Notes are no uses: they
 * keep nothing alive, so `-g` changes no code. A note follows its value through aliases, and lapses
 * when the value is removed.
 */
import type { Func } from "./function.ts";
import type { Value } from "./ids.ts";
import { Op } from "./ops.ts";

export enum Holding {
  /** The value is the address of the variable. */
  Address,
  /** The variable has no other value, ever. */
  OnlyValue,
  /** Of the variable's values that are live, it has the one that was defined last. */
  Value,
}

export interface VariableNote {
  readonly value: Value;
  /** The position of its name, with the calls that it was inlined at. */
  readonly variable: number;
  readonly holding: Holding;
}

/** Drops the notes that have lapsed, and ties the others to the values that will last longest. */
export function settleNotes(fn: Func): VariableNote[] {
  const settled: VariableNote[] = [];
  for (const note of fn.notes) {
    let value = fn.resolve(note.value);
    // A debugger reads only as many of a register's low bits as the variable has.
    if (fn.op(value) === Op.Truncate) value = fn.first(value);
    const isVain = note.holding === Holding.Value && fn.isConstant(value);
    if (isVain || fn.op(value) === Op.Nop || fn.op(value) === Op.Undefined) continue;
    settled.push(value === note.value ? note : { ...note, value });
  }
  fn.notes = settled;
  return settled;
}

/** Gives a variable to the parameters that building SSA form has added, from the value `first` on. */
export function noteJoins(fn: Func, first: number, variable: number, holding: Holding): void {
  for (let value = first as Value; value < fn.valueCount; value++) {
    if (fn.op(value) === Op.Parameter) fn.notes.push({ value, variable, holding });
  }
}
