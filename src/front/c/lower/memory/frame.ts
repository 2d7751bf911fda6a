/**
 * The stack slots of one function. Each gets the interval of its scope on a clock that ticks at the
 * ends of blocks and statements, so that the back end can overlap slots that never live together.
 */
import type { Func, Slot } from "../../../../ir/function.ts";
import { NO_VALUE, type Value } from "../../../../ir/ids.ts";
import { Holding } from "../../../../ir/variable-notes.ts";
import type { Local } from "../../tree/declarations.ts";
import { type Type as CType, membersOf, TypeKind, UNKNOWN } from "../../types/type.ts";
import { variableAlignment } from "../types.ts";

export class Frame {
  private readonly fn: Func;
  /** Indexed by `Local.index`. */
  private readonly addresses: Value[];
  /** The variables of enclosing functions. */
  private captured: Map<Local, Value> | null = null;
  private clock = 0;
  /** The slots whose scopes are still open, innermost last. */
  private readonly variables: Slot[] = [];
  private readonly temporaries: Slot[] = [];
  private readonly blockStarts: number[] = [0];

  constructor(fn: Func, localCount: number) {
    this.fn = fn;
    this.addresses = new Array<Value>(localCount).fill(NO_VALUE);
  }

  /** Where a local lies; for a variable-length array, where the pointer to it does. */
  addressOf(local: Local): Value {
    const known = this.captured?.get(local) ?? this.addresses[local.index];
    if (known !== NO_VALUE) return known;
    const { fn } = this;
    const { type } = local;
    const { pointerSize } = fn.target;
    const alignment = Math.max(local.align, variableAlignment(type));
    const slot =
      type.size === UNKNOWN
        ? fn.addSlot(pointerSize, pointerSize)
        : fn.addSlot(type.size, alignment, local.isAddressTaken && holdsArray(type));
    fn.slots[slot].variable = { name: local.name, position: local.position };
    const address = fn.slotAddress(slot);
    this.addresses[local.index] = address;
    return address;
  }

  /** Places a parameter in memory that the caller provided. */
  bind(local: Local, address: Value): void {
    this.addresses[local.index] = address;
  }

  capture(local: Local, address: Value): void {
    this.captured ??= new Map();
    this.captured.set(local, address);
  }

  /** Gives a local the scope of the innermost block, and returns its address. */
  declare(local: Local): Value {
    const address = this.addressOf(local);
    const slot = this.fn.slots[this.fn.immediate(address)];
    // A deferred statement is lowered several times, and its variables' scopes span them all.
    if (slot.scopeStart === 0) slot.scopeStart = this.blockStarts[this.blockStarts.length - 1];
    this.variables.push(slot);
    return address;
  }

  noteVariables(locals: readonly Local[]): void {
    for (const { name, index, position } of locals) {
      const value = this.addresses[index];
      if (name !== "" && value !== NO_VALUE)
        this.fn.notes.push({ value, variable: position, holding: Holding.Address });
    }
  }

  /** Memory that lasts until the end of the current statement. */
  temporary(size: number, alignment: number): Value {
    const index = this.fn.addSlot(size, alignment);
    const slot = this.fn.slots[index];
    slot.scopeStart = this.clock;
    this.temporaries.push(slot);
    return this.fn.slotAddress(index);
  }

  temporaryFor(type: CType): Value {
    return this.temporary(type.size, type.align);
  }

  /** Returns the mark that `endBlock` takes. */
  beginBlock(): number {
    this.blockStarts.push(++this.clock);
    return this.variables.length;
  }

  endBlock(mark: number): void {
    this.blockStarts.pop();
    this.close(this.variables, mark);
  }

  /** Returns the mark that `endStatement` takes. */
  beginStatement(): number {
    return this.temporaries.length;
  }

  endStatement(mark: number): void {
    if (this.temporaries.length > mark) this.close(this.temporaries, mark);
  }

  private close(open: Slot[], mark: number): void {
    for (let index = mark; index < open.length; index++) open[index].scopeEnd = this.clock + 1;
    open.length = mark;
    this.clock += 2;
  }
}

function holdsArray(type: CType): boolean {
  return type.kind === TypeKind.Array || membersOf(type).some((member) => holdsArray(member.type));
}
