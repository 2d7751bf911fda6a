/**
 * Moves the variables that are still in memory off the machine's stack, into a frame from the
 * runtime. Forbidden bytes lie between them, and all of the frame is forbidden after the return.
 * A frame costs two calls, so it is taken only on the paths that use it.
 */

import type { Dominators } from "../../ir/analysis/dominators.ts";
import type { Graph } from "../../ir/analysis/graph.ts";
import type { Func, SlotVariable } from "../../ir/function.ts";
import { type Block, ENTRY, NO_BLOCK, NO_VALUE, type Value } from "../../ir/ids.ts";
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
  /** The block that starts by taking the frame, if one is needed. */
  private home = NO_BLOCK;
  private block = ENTRY;
  /** If that is not the entry: a slot that holds the frame, or null before it is taken. */
  private holder = NO_VALUE;
  private readonly dominators: Dominators;
  private start = NO_VALUE;
  private readonly addresses: Value[] = [];

  constructor(
    private readonly emitter: Emitter,
    graph: Graph,
  ) {
    this.fn = emitter.fn;
    this.dominators = graph.dominators();
    if (emitter.has(Check.Address)) this.gatherVariables(graph);
  }

  /** At the start of each block. */
  enter(block: Block): void {
    const { emitter, fn } = this;
    this.block = block;
    if (block === ENTRY && this.home !== ENTRY && this.home !== NO_BLOCK) {
      this.holder = addPlainSlot(fn, fn.target.pointerSize, fn.target.pointerSize);
      emitter.builder.store(this.holder, fn.zero(Type.Ptr));
    }
    if (block !== this.home) return;
    const size = Math.max(this.size, SMALLEST_GAP);
    const layout = emitter.sites.layout(size, this.alignment, [...this.variables.values()]);
    this.start = emitter.call("enter", Routine.Plain, [emitter.record(layout)], Type.Ptr);
    if (this.holder !== NO_VALUE) emitter.builder.store(this.holder, this.start);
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
    const { emitter } = this;
    if (this.home === NO_BLOCK) return;
    if (this.dominators.dominates(this.home, this.block)) {
      emitter.call("leave", Routine.Plain, [this.start]);
      return;
    }
    const start = emitter.builder.load(Type.Ptr, this.holder);
    emitter.rarely(emitter.isNonZero(start), () => emitter.call("leave", Routine.Plain, [start]));
  }

  /** After a return from `setjmp` or the like. */
  land(): void {
    if (this.home !== NO_BLOCK) this.emitter.call("land", Routine.Plain, [this.start]);
  }

  /** Does what an instruction would do to the stack, if it is one of those; then it must go. */
  takeOver(inst: Value): boolean {
    const { emitter, fn, start } = this;
    const op = fn.op(inst);
    let result = NO_VALUE;
    if (this.home === NO_BLOCK || !movesStack(fn, inst)) return false;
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

  private gatherVariables(graph: Graph): void {
    const { fn, dominators } = this;
    const placeholders = new Map<number, Value>();
    mapOperands(fn, (operand, user) => {
      if (!needsFrame(fn, operand)) return operand;
      const block = fn.blockOf(user);
      this.home = this.home === NO_BLOCK ? block : dominators.commonDominator(this.home, block);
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
    if (fn.callsReturnsTwice) this.home = ENTRY;
    forEachInstruction(fn, (inst) => {
      if (movesStack(fn, inst)) this.home = ENTRY;
    });
    if (this.home === NO_BLOCK) return;
    const cycles = graph.cycles();
    while (cycles.innermost(this.home) !== null) this.home = dominators.parent(this.home);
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
