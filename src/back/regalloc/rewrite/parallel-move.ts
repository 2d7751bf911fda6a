/**
 * Turns moves that happen at once into a sequence of steps, in linear time. A move is ready when
 * nothing still has to read its destination; what is never ready forms cycles, and each is broken
 * through a spare register, or failing that a slot. A move from memory to memory borrows a
 * register, saving it meanwhile if none is spare.
 */

import { type Allocation, StepKind } from "../../machine/allocation.ts";
import { Constraint } from "../../machine/constraints.ts";
import type { MachineFunction } from "../../machine/function.ts";
import { IntList } from "../../machine/int-list.ts";
import {
  classOf,
  isRegister,
  type Location,
  maskOf,
  REGISTER_COUNT,
  type Register,
  RegisterClass,
  type RegisterMask,
  registerOf,
} from "../../machine/registers.ts";
import type { Analyses } from "../analysis/analyses.ts";
import type { Position } from "../analysis/flow-graph.ts";
import { recipeInstruction, type Source, UNDEFINED } from "../analysis/values.ts";
import type { Assignment } from "../assign/assignment.ts";
import { filled, lowestBit, NO_INTS, NONE } from "../scratch.ts";
import type { SpillSlots } from "./spill-slots.ts";

enum Field {
  Source,
  Destination,
  Class,
  SourceBytes,
  DestinationBytes,
  Size,
}

enum Emergency {
  Cycle,
  Borrow,
}

export class ParallelMove {
  private readonly pending = new IntList();
  /** By `key` of a location: how many pending moves read it, and which one writes it. */
  private readers = NO_INTS;
  private writer = NO_INTS;
  /** By class: registers that pending moves read, and those that they have yet to write. */
  private readonly unread: RegisterMask[] = [0, 0];
  private readonly unwritten: RegisterMask[] = [0, 0];
  private position: Position = 0;
  private widestValue = 0;
  private readonly emergencySlots: Location[] = [NONE, NONE];

  constructor(
    private readonly analyses: Analyses,
    private readonly assignment: Assignment,
    private readonly slots: SpillSlots,
    private readonly code: Allocation,
  ) {}

  /** Call this once all webs have their slots. */
  reset(): void {
    // Room for the emergency slots, at their largest.
    const keyCount = this.key(REGISTER_COUNT + (this.slots.bytes + 256) * 2);
    this.readers = filled(this.readers, keyCount, 0);
    this.writer = filled(this.writer, keyCount, NONE);
    this.widestValue = 0;
    this.emergencySlots[Emergency.Cycle] = NONE;
    this.emergencySlots[Emergency.Borrow] = NONE;
  }

  add(
    source: Source,
    destination: Location,
    registerClass: RegisterClass,
    sourceBytes: number,
    destinationBytes: number,
  ): void {
    if (source === destination || source === UNDEFINED) return;
    const move = this.pending.extend(Field.Size);
    const pending = this.pending.items;
    pending[move + Field.Source] = source;
    pending[move + Field.Destination] = destination;
    pending[move + Field.Class] = registerClass;
    pending[move + Field.SourceBytes] = sourceBytes;
    pending[move + Field.DestinationBytes] = destinationBytes;
  }

  get length(): number {
    return this.pending.length / Field.Size;
  }

  /** Whether the moves write only registers, which hold nothing at an instruction's positions. */
  isHarmlessAt(position: Position): boolean {
    const { items: pending, length } = this.pending;
    for (let move = 0; move < length; move += Field.Size) {
      const destination = pending[move + Field.Destination];
      if (!isRegister(destination)) return false;
      if (!this.analyses.occupancy.isFree(destination, position, position + 2)) return false;
    }
    return true;
  }

  discard(): void {
    this.pending.clear();
  }

  /** Emits the moves added so far. Registers that are taken at `position` matter afterwards. */
  emit(fn: MachineFunction, position: Position): void {
    const { items: pending, length } = this.pending;
    if (length === 0) return;
    this.position = position;
    for (let move = 0; move < length; move += Field.Size) this.register(move);
    // Constants go last: they read nothing, and their destinations may serve as spares meanwhile.
    for (let move = 0; move < length; move += Field.Size) {
      if (pending[move + Field.Source] >= 0) this.emitChain(fn, move);
    }
    for (let move = 0; move < length; move += Field.Size) this.emitChain(fn, move);
    for (let move = 0; move < length; move += Field.Size) {
      if (pending[move + Field.Destination] !== NONE) this.emitCycle(fn, move);
    }
    this.pending.clear();
  }

  /** Numbers registers and spill slots densely. Other sources are never written: `NONE`. */
  private key(source: Source): number {
    if (source < REGISTER_COUNT) return source < 0 ? NONE : source;
    return (source & 1) === 1 ? NONE : REGISTER_COUNT + ((source - REGISTER_COUNT) >> 3);
  }

  private register(move: number): void {
    const pending = this.pending.items;
    const destination = pending[move + Field.Destination];
    if (this.writer[this.key(destination)] !== NONE) {
      // Two operands fix one value in the same register.
      pending[move + Field.Destination] = NONE;
      return;
    }
    this.writer[this.key(destination)] = move;
    if (isRegister(destination)) this.unwritten[classOf(destination)] |= maskOf(destination);
    this.countReader(pending[move + Field.Source], 1);
  }

  private countReader(source: Source, change: number): void {
    const key = this.key(source);
    if (key === NONE) return;
    this.readers[key] += change;
    if (!isRegister(source)) return;
    if (this.readers[key] > 0) this.unread[classOf(source)] |= maskOf(source);
    else this.unread[classOf(source)] &= ~maskOf(source);
  }

  /** Emits a move if it is ready, then the one that this frees, and so on. */
  private emitChain(fn: MachineFunction, first: number): void {
    const pending = this.pending.items;
    for (let move = first; move !== NONE; ) {
      const source = pending[move + Field.Source];
      const destination = pending[move + Field.Destination];
      if (destination === NONE || this.readers[this.key(destination)] > 0) return;
      this.emitMove(fn, move, destination);
      pending[move + Field.Destination] = NONE;
      this.writer[this.key(destination)] = NONE;
      if (isRegister(destination)) this.unwritten[classOf(destination)] &= ~maskOf(destination);
      this.countReader(source, -1);
      move = this.key(source) === NONE ? NONE : this.writer[this.key(source)];
    }
  }

  private emitCycle(fn: MachineFunction, move: number): void {
    const pending = this.pending.items;
    const source = pending[move + Field.Source];
    const spare = this.spareRegister(pending[move + Field.Class]);
    const temporary = spare === NONE ? this.emergencySlot(Emergency.Cycle) : spare;
    this.emitMove(fn, move, temporary);
    pending[move + Field.Source] = temporary;
    pending[move + Field.SourceBytes] = pending[move + Field.DestinationBytes];
    this.countReader(temporary, 1);
    this.countReader(source, -1);
    this.emitChain(fn, this.writer[this.key(source)]);
  }

  private emitMove(fn: MachineFunction, move: number, destination: Location): void {
    const { code } = this;
    const pending = this.pending.items;
    const source = pending[move + Field.Source];
    const bytes = pending[move + Field.DestinationBytes];
    const readBytes = Math.min(pending[move + Field.SourceBytes], bytes);
    if (isRegister(destination)) {
      this.load(source, destination, readBytes);
    } else if (isRegister(source) || this.canWriteDirectly(fn, source, bytes)) {
      this.load(source, destination, bytes);
    } else {
      const registerClass = pending[move + Field.Class];
      const spare = this.spareRegister(registerClass);
      const borrowed = registerOf(registerClass, lowestBit(this.assignment.open[registerClass]));
      const register = spare === NONE ? borrowed : spare;
      const saved = spare === NONE ? this.emergencySlot(Emergency.Borrow) : NONE;
      const savedBytes = spare === NONE ? this.widestIn(registerClass) : 0;
      if (spare === NONE) code.addStep(StepKind.Move, register, saved, savedBytes);
      this.load(source, register, readBytes);
      code.addStep(StepKind.Move, register, destination, bytes);
      if (spare === NONE) code.addStep(StepKind.Move, saved, register, savedBytes);
    }
  }

  load(source: Source, destination: Location, bytes: number): void {
    if (source >= 0) this.code.addStep(StepKind.Move, source, destination, bytes);
    else this.code.addStep(StepKind.Rematerialise, recipeInstruction(source), destination, bytes);
  }

  private canWriteDirectly(fn: MachineFunction, source: Source, bytes: number): boolean {
    if (source >= 0) return false;
    const operand = fn.operandStart(recipeInstruction(source));
    return (
      (fn.operandConstraint(operand) & Constraint.OrSlot) !== 0 &&
      fn.registerBytes(fn.operandRegister(operand)) === bytes
    );
  }

  private spareRegister(registerClass: RegisterClass): Register {
    const { position } = this;
    const usable = this.assignment.open[registerClass] & ~this.unread[registerClass];
    const dead = this.analyses.occupancy.freeAmong(registerClass, usable, position, position + 1);
    const spare = dead !== 0 ? dead : usable & this.unwritten[registerClass];
    return spare === 0 ? NONE : registerOf(registerClass, lowestBit(spare));
  }

  private emergencySlot(purpose: Emergency): Location {
    if (this.emergencySlots[purpose] === NONE) {
      this.emergencySlots[purpose] = this.slots.newSlot(this.widestIn(RegisterClass.Float));
    }
    return this.emergencySlots[purpose];
  }

  private widestIn(registerClass: RegisterClass): number {
    if (registerClass === RegisterClass.Integer) return 8;
    const { bytes, count } = this.analyses.values;
    if (this.widestValue === 0) {
      this.widestValue = 8;
      for (let value = 0; value < count; value++)
        this.widestValue = Math.max(this.widestValue, bytes[value]);
    }
    return this.widestValue;
  }
}
