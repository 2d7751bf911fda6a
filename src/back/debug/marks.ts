/**
 * The places in one function's code that debugging information refers to: wherever the source
 * position changes, or a variable moves. An emitter binds a label at each.
 */
import type { Func } from "../../ir/function.ts";
import type { Value } from "../../ir/ids.ts";
import { Op } from "../../ir/ops.ts";
import { sizeOf } from "../../ir/types.ts";
import { Holding, settleNotes } from "../../ir/variable-notes.ts";
import type { Label } from "../code-buffer.ts";
import { type Allocation, type Step, StepKind } from "../machine/allocation.ts";
import type { MachineFunction } from "../machine/function.ts";
import {
  isArgumentSlot,
  isRegister,
  type Location,
  type Register,
  slotOffset,
} from "../machine/registers.ts";
import type { RegisterAllocator } from "../regalloc/allocator.ts";
import type { FunctionPlan } from "../select/plan.ts";
import { originalOf, StayFinder, TrackedVariable } from "./stays.ts";

/** Where a variable is. Registers have DWARF's numbers. */
export type Whereabouts =
  | { readonly register: number }
  | { readonly base: number; readonly offset: number }
  /** From the stack pointer of the caller, as it was before the call. */
  | { readonly argumentOffset: number }
  | { readonly bits: bigint; readonly size: number };

export interface VariablePlaces {
  readonly variable: number;
  /** One place for the whole function, or places that each hold from one mark up to another. */
  readonly places: Whereabouts | readonly (readonly [number, number, Whereabouts])[];
}

/** Plain data, so that it can come back from a worker. */
export interface FunctionDebug {
  /** Offsets in the code, or else labels of its text. The first is its start, and the last its end. */
  readonly marks: readonly number[] | readonly string[];
  /** For each mark but the last, the source position of the code that follows. */
  readonly positions: readonly number[];
  readonly variables: readonly VariablePlaces[];
  /** Where the tables and constants after its instructions start, if every step is marked. */
  readonly dataStart?: number | string;
}

/** A frame as it is after the prologue. */
export interface FrameShape {
  readonly localBase: Register;
  slotFromBase(slot: number): number;
  readonly spillFromBase: number;
}

export class Marks {
  /** The step that each mark comes before. The first is the function's start, before the prologue. */
  private readonly steps: Step[] = [0];
  private readonly positions: number[];
  private readonly markOfStep = new Map<Step, number>();
  private readonly tracked = new Map<number, TrackedVariable>();
  private readonly fixed = new Map<number, Value>();
  private labels: Label[] = [];
  private dataLabel: Label | undefined = undefined;
  private bindLabel: () => Label = () => 0;

  constructor(
    private readonly plan: FunctionPlan,
    private readonly code: MachineFunction,
    private readonly allocation: Allocation,
    allocator: RegisterAllocator,
    position: number,
    private readonly marksEveryStep = false,
  ) {
    this.positions = [position];
    this.sortNotes(plan.fn);
    if (this.tracked.size > 0)
      new StayFinder(code, allocation, [...this.tracked.values()]).run(allocator);
    this.choose();
  }

  /** Call it where the function's code starts; again, if that is written anew. */
  start(bindLabel: () => Label): void {
    this.bindLabel = bindLabel;
    this.labels = [bindLabel()];
  }

  /** Call it before each step, and before a prologue that is not the entry's. */
  reach(step: Step): void {
    if (this.steps[this.labels.length] === step) this.labels.push(this.bindLabel());
  }

  startData(): void {
    if (this.marksEveryStep) this.dataLabel = this.bindLabel();
  }

  end(): void {
    this.reach(this.allocation.stepCount);
  }

  finish<Mark extends number | string>(
    resolve: (label: Label) => Mark,
    frame: FrameShape,
    dwarfNumber: (register: Register) => number,
  ): FunctionDebug {
    const { fn, usedSlots } = this.plan;
    const base = dwarfNumber(frame.localBase);
    const describe = (location: Location): Whereabouts => {
      if (isRegister(location)) return { register: dwarfNumber(location) };
      const offset = slotOffset(location);
      return isArgumentSlot(location)
        ? { argumentOffset: offset }
        : { base, offset: frame.spillFromBase + offset };
    };
    const markOf = (step: Step): number => this.markOfStep.get(step) ?? 0;
    const variables: VariablePlaces[] = [];
    for (const [variable, value] of this.fixed) {
      if (fn.op(value) !== Op.SlotAddress) {
        variables.push({
          variable,
          places: { bits: fn.bits(value), size: sizeOf(fn.type(value), fn.target) },
        });
      } else if (usedSlots.has(fn.immediate(value))) {
        const offset = frame.slotFromBase(fn.immediate(value)) + fn.addressOffset(value);
        variables.push({ variable, places: { base, offset } });
      }
    }
    for (const [variable, { stays, registers, isSteady }] of this.tracked) {
      const home = isSteady && registers.length === 1 ? this.code.homeSlot(registers[0]) : 0;
      const places = stays.map(
        ({ from, to, location }) => [markOf(from), markOf(to), describe(location)] as const,
      );
      if (home !== 0 || places.length > 0)
        variables.push({ variable, places: home === 0 ? places : describe(home) });
    }
    // All marks are of one kind, which the type cannot say.
    const marks = this.labels.map(resolve) as FunctionDebug["marks"];
    const dataStart = this.dataLabel === undefined ? undefined : resolve(this.dataLabel);
    return { marks, positions: this.positions.slice(0, -1), variables, dataStart };
  }

  /** Parts the variables with one place or constant from those that have to be followed. */
  private sortNotes(fn: Func): void {
    const { fixed, tracked, code, plan } = this;
    const counts = new Map<number, number>();
    for (const { value, variable, holding } of settleNotes(fn)) {
      const op = fn.op(value);
      const isNumber = op === Op.Integer || op === Op.Float || op === Op.Wide;
      if (fixed.get(variable) !== value) counts.set(variable, (counts.get(variable) ?? 0) + 1);
      if (holding === Holding.Address ? op === Op.SlotAddress : isNumber)
        fixed.set(variable, value);
      const register =
        holding === Holding.Address || fn.isConstant(value) ? -1 : plan.registerOf(value);
      if (register < 0) continue;
      const entry = tracked.get(variable) ?? new TrackedVariable();
      tracked.set(variable, entry);
      entry.registers.push(originalOf(code, register));
      entry.isSteady &&= holding === Holding.OnlyValue;
    }
    // Copies of a loop's body may each give the variable another constant.
    for (const variable of fixed.keys()) if (counts.get(variable) !== 1) fixed.delete(variable);
  }

  private choose(): void {
    const { allocation, steps, positions, markOfStep } = this;
    const moments = new Set([0]);
    for (const { stays } of this.tracked.values()) {
      for (const { from, to } of stays) moments.add(from).add(to);
    }
    const add = (step: Step, position: number): void => {
      markOfStep.set(step, steps.length);
      steps.push(step);
      positions.push(position);
    };
    for (let block = 0; block < allocation.blockCount; block++) {
      const end = allocation.stepEnd(block);
      for (let step = allocation.stepStart(block); step < end; step++) {
        const last = positions[positions.length - 1];
        const position = this.positionOf(step, end) || last;
        if (position !== last || moments.has(step) || this.marksEveryStep) add(step, position);
      }
    }
    add(allocation.stepCount, 0);
  }

  /** Moves and constants belong to the instruction that they prepare for. */
  private positionOf(from: Step, end: Step): number {
    const { allocation } = this;
    let step = from;
    while (step < end && allocation.kind(step) !== StepKind.Instruction) step++;
    return step === end ? 0 : this.code.position(allocation.instruction(step));
  }
}
