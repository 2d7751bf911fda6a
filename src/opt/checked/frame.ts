/**
 * Moves the variables that are still in memory off the machine's stack, into a frame from the
 * runtime. Forbidden bytes lie between them, and all of the frame is forbidden after the return.
 */
import type { Func, SlotVariable } from "../../ir/function.ts";
import { NO_VALUE, type Value } from "../../ir/ids.ts";
import { Op, ROUGH_STACK_TOP } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { Check } from "./checks.ts";
import type { Emitter } from "./emitter.ts";
import { forEachInstruction, mapOperands } from "./operands.ts";
import { POISON, Routine, ShadowByte, SiteFlag } from "./runtime.ts";
import { shadowAddress } from "./shadow.ts";
import type { PlacedVariable } from "./sites.ts";

const ALIGNMENT = 16;
const SMALLEST_GAP = 16;
const LARGEST_GAP = 256;

const PLAIN: SlotVariable = { name: "", position: 0 };

/** A slot of the pass's own, which stays on the machine's stack and is not checked. */
export function addPlainSlot(fn: Func, size: number, alignment: number): Value {
  const slot = fn.addSlot(size, alignment);
  fn.slots[slot].variable = PLAIN;
  return fn.slotAddress(slot);
}

function needsFrame(fn: Func, operand: Value): boolean {
  return fn.op(operand) === Op.SlotAddress && fn.slots[fn.immediate(operand)].variable !== PLAIN;
}

/** Whether any variable is in memory, and so has a life that ends with the function's. */
export function hasVariablesInMemory(fn: Func): boolean {
  let found = false;
  mapOperands(fn, (operand) => {
    found ||= needsFrame(fn, operand);
    return operand;
  });
  return found;
}

export interface LocalVariable extends PlacedVariable {
  readonly alignment: number;
}

export class Frame {
  /** By the value that stands for a variable's address until `finish`. */
  readonly variables = new Map<Value, LocalVariable>();
  private readonly fn: Func;
  private size = 0;
  private alignment = ALIGNMENT;
  private isNeeded = false;
  private start = NO_VALUE;
  private readonly addresses: Value[] = [];

  constructor(private readonly emitter: Emitter) {
    this.fn = emitter.fn;
    if (emitter.has(Check.Address)) this.gatherVariables();
  }

  enter(): void {
    if (!this.isNeeded) return;
    const { emitter } = this;
    const size = Math.max(this.size, SMALLEST_GAP);
    const layout = emitter.sites.layout(size, this.alignment, [...this.variables.values()]);
    this.start = emitter.call("enter", Routine.Plain, [emitter.record(layout)], Type.Ptr);
    for (const variable of this.variables.values()) {
      this.addresses.push(emitter.builder.offset(this.start, variable.offset));
      this.open(variable);
    }
  }

  /** Starts the life of a variable. */
  open({ offset, size }: LocalVariable): void {
    const { emitter } = this;
    const { builder } = emitter;
    const isPoisoned = emitter.has(Check.Uninitialised);
    this.mark(offset, size, isPoisoned ? ShadowByte.Uninitialised : ShadowByte.Initialised);
    if (isPoisoned) builder.fill(builder.offset(this.start, offset), POISON, size);
  }

  /** No other memory shares the shadow of a frame, so it can be written without a look. */
  mark(offset: number, size: number, state: ShadowByte): void {
    const { builder } = this.emitter;
    builder.fill(builder.offset(shadowAddress(builder, this.start), offset), state, size);
  }

  leave(): void {
    if (this.isNeeded) this.emitter.call("leave", Routine.Plain, [this.start]);
  }

  /** After a return from `setjmp` or the like. */
  land(): void {
    if (this.isNeeded) this.emitter.call("land", Routine.Plain, [this.start]);
  }

  /** Does what an instruction would do to the stack, if it is one of those; then it must go. */
  takeOver(inst: Value): boolean {
    const { emitter, fn, start } = this;
    const op = fn.op(inst);
    let result = NO_VALUE;
    if (!this.isNeeded || !movesStack(fn, inst)) return false;
    if (op === Op.StackAllocate) {
      const flags = emitter.has(Check.Uninitialised) ? SiteFlag.GetsUninitialised : SiteFlag.None;
      const alignment = fn.integer(emitter.builder.word, fn.immediate(inst));
      const values = [start, fn.first(inst), alignment, emitter.site(0, flags)];
      result = emitter.call("allocate", Routine.Plain, values, Type.Ptr);
    } else if (op === Op.StackSave) {
      result = emitter.call("save", Routine.Plain, [start], Type.Ptr);
    } else {
      emitter.call("restore", Routine.Plain, [start, fn.first(inst)]);
    }
    if (result !== NO_VALUE) fn.redefine(inst, result);
    return true;
  }

  finish(): void {
    let index = 0;
    for (const placeholder of this.variables.keys()) {
      this.fn.redefine(placeholder, this.addresses[index++]);
    }
  }

  private gatherVariables(): void {
    const { fn } = this;
    const placeholders = new Map<number, Value>();
    mapOperands(fn, (operand, user) => {
      if (!needsFrame(fn, operand)) return operand;
      const slot = fn.immediate(operand);
      const placeholder = placeholders.get(slot) ?? this.place(slot, fn.position(user));
      placeholders.set(slot, placeholder);
      return this.emitter.builder.at(user).offset(placeholder, fn.addressOffset(operand));
    });
    fn.notes = fn.notes.map((note) => {
      const isStart = fn.op(note.value) === Op.SlotAddress && fn.addressOffset(note.value) === 0;
      const value = isStart ? placeholders.get(fn.immediate(note.value)) : undefined;
      return value === undefined ? note : { ...note, value };
    });
    this.isNeeded = this.variables.size > 0 || fn.callsReturnsTwice;
    forEachInstruction(fn, (inst) => {
      this.isNeeded ||= movesStack(fn, inst);
    });
  }

  private place(slot: number, firstUse: number): Value {
    const { size, variable, alignment: asked } = this.fn.slots[slot];
    const alignment = Math.max(asked, ALIGNMENT);
    const offset = Math.ceil(this.size / alignment) * alignment;
    const description = variable?.name ? `'${variable.name}'` : "an unnamed object";
    const position = variable?.position || firstUse;
    const declaration = this.emitter.sites.declaration(description, position, true);
    const placeholder = this.fn.create(Op.Parameter, Type.Ptr, 0, 0, 0);
    this.variables.set(placeholder, { offset, size, declaration, alignment });
    const gap = Math.min(Math.max(size, SMALLEST_GAP), LARGEST_GAP);
    this.size = Math.ceil((offset + size + gap) / ALIGNMENT) * ALIGNMENT;
    this.alignment = Math.max(this.alignment, alignment);
    return placeholder;
  }
}

function movesStack(fn: Func, inst: Value): boolean {
  const op = fn.op(inst);
  return op >= Op.StackAllocate && op <= Op.StackRestore && fn.flags(inst) !== ROUGH_STACK_TOP;
}
