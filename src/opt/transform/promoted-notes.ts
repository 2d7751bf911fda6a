/**
 * Turns the notes on a slot that is being promoted into notes on its values. A note marks no point
 * of assignment, so a value is noted only where that cannot mislead: if the variable has no other,
 * or if it was computed for this assignment.
 */
import type { Func } from "../../ir/function.ts";
import type { Value } from "../../ir/ids.ts";
import { Op } from "../../ir/ops.ts";
import { Holding, noteJoins, settleNotes } from "../../ir/variable-notes.ts";

class History {
  readonly ownValues: Value[] = [];
  storeCount = 0;
  lastValue: Value | undefined = undefined;
  /** Some assignment other than the first gives it a constant, or another variable's value. */
  isOverwrittenUnseen = false;
  /** Its values may outlive it, under another name. */
  isCopied = false;

  constructor(readonly variable: number) {}

  get holding(): Holding | undefined {
    if (this.storeCount === 1) return Holding.OnlyValue;
    return this.isOverwrittenUnseen && this.isCopied ? undefined : Holding.Value;
  }
}

export class PromotedNotes {
  /** By slot. */
  private readonly histories = new Map<number, History>();

  /** `isWhole` tells whether a slot becomes one value; `isPromoted`, whether it goes at all. */
  constructor(
    private readonly fn: Func,
    isPromoted: (slot: number) => boolean,
    isWhole: (slot: number) => boolean,
  ) {
    fn.notes = settleNotes(fn).filter(({ value, variable, holding }) => {
      if (holding !== Holding.Address || fn.op(value) !== Op.SlotAddress) return true;
      const slot = fn.immediate(value);
      if (isWhole(slot)) this.histories.set(slot, new History(variable));
      return !isPromoted(slot);
    });
  }

  /** Call it for every store, before any load is replaced. */
  surveyStore(store: Value, isWhole: boolean): void {
    const { fn } = this;
    const value = fn.second(store);
    const source = fn.op(value) === Op.Load ? this.historyAt(fn.first(value)) : undefined;
    if (source !== undefined) source.isCopied = true;
    const history = this.historyAt(fn.first(store));
    if (history === undefined) return;
    if (!isWhole) this.histories.delete(fn.immediate(fn.first(store)));
    if (source === undefined && !fn.isConstant(value)) history.ownValues.push(value);
    else if (history.storeCount > 0) history.isOverwrittenUnseen = true;
    history.storeCount++;
    history.lastValue = value;
  }

  /** Call it once the slot's variable is in SSA form, with the first value that doing so made. */
  finish(slot: number, firstJoin: number): void {
    const { fn } = this;
    const history = this.histories.get(slot);
    const holding = history?.holding;
    if (history?.lastValue === undefined || holding === undefined) return;
    const { variable, lastValue, ownValues } = history;
    for (const value of holding === Holding.OnlyValue ? [lastValue] : ownValues)
      fn.notes.push({ value, variable, holding });
    noteJoins(fn, firstJoin, variable, holding);
  }

  private historyAt(address: Value): History | undefined {
    const { fn } = this;
    return fn.op(address) === Op.SlotAddress
      ? this.histories.get(fn.immediate(address))
      : undefined;
  }
}
