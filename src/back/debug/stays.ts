/**
 * Follows variables that live in registers and spill slots through a function's final steps. The
 * allocator says where each live value is at each instruction; this carries that over the moves in
 * between, and keeps a dead variable in sight until its place is reused.
 */
import { type Allocation, type FinalBlock, type Step, StepKind } from "../machine/allocation.ts";
import { Constraint } from "../machine/constraints.ts";
import type { MachineFunction, MachineInstruction, VirtualRegister } from "../machine/function.ts";
import { classOf, isRegister, type Location, maskOf } from "../machine/registers.ts";
import type { RegisterAllocator } from "../regalloc/allocator.ts";

/** A variable is at a location from the start of one step to the start of another. */
export interface Stay {
  readonly from: Step;
  to: Step;
  readonly location: Location;
}

export class TrackedVariable {
  readonly registers: VirtualRegister[] = [];
  readonly stays: Stay[] = [];
  /** It has one value only, which stays right after it dies. */
  isSteady = true;
}

interface Sighting {
  readonly variable: TrackedVariable;
  location: Location;
  age: number;
}

const NO_SIGHTINGS: readonly Sighting[] = [];

export function originalOf(code: MachineFunction, register: VirtualRegister): VirtualRegister {
  let original = register;
  while (code.copySource(original) !== original) original = code.copySource(original);
  return original;
}

export class StayFinder {
  /** By instruction: the variables that are live as it starts. */
  private readonly sightings: (Sighting[] | undefined)[];
  private readonly steadyByRegister = new Map<VirtualRegister, TrackedVariable[]>();
  private readonly current = new Map<TrackedVariable, Location>();

  constructor(
    private readonly code: MachineFunction,
    private readonly allocation: Allocation,
  ) {
    this.sightings = new Array(code.instructionCount);
  }

  /** Fills in the variables' stays. */
  run(variables: Iterable<TrackedVariable>, allocator: RegisterAllocator): void {
    for (const variable of variables) {
      for (const register of variable.registers) this.sight(variable, register, allocator);
    }
    for (let block = 0; block < this.allocation.blockCount; block++) this.walk(block);
  }

  private sight(
    variable: TrackedVariable,
    register: VirtualRegister,
    allocator: RegisterAllocator,
  ): void {
    const { sightings, steadyByRegister } = this;
    if (variable.isSteady && !steadyByRegister.get(register)?.push(variable))
      steadyByRegister.set(register, [variable]);
    allocator.visitWhereabouts(register, (instruction, location, age) => {
      sightings[instruction] ??= [];
      const last = sightings[instruction].at(-1);
      if (last?.variable !== variable) sightings[instruction].push({ variable, location, age });
      else if (age > last.age) Object.assign(last, { location, age });
    });
  }

  private walk(block: FinalBlock): void {
    const { allocation, current } = this;
    const end = allocation.stepEnd(block);
    current.clear();
    for (let step = allocation.stepStart(block), isAfterMove = false; step < end; step++) {
      const isInstruction = allocation.kind(step) === StepKind.Instruction;
      if (isInstruction || !isAfterMove) this.lookAhead(step, end);
      // A caller's frame is inspected in the middle of a call, when what that destroys is gone.
      if (isInstruction) this.forgetClobbered(allocation.instruction(step));
      for (const [{ stays }, location] of current) {
        const last = stays.at(-1);
        if (last?.to === step && last.location === location) last.to++;
        else stays.push({ from: step, to: step + 1, location });
      }
      if (isInstruction) this.define(allocation.instruction(step));
      else this.move(step);
      isAfterMove = !isInstruction;
    }
  }

  /** Takes the live variables from the next instruction, back through the moves that lead to it. */
  private lookAhead(from: Step, end: Step): void {
    const { allocation, current } = this;
    let next = from;
    while (next < end && allocation.kind(next) !== StepKind.Instruction) next++;
    if (next === end) return;
    for (const variable of current.keys()) if (!variable.isSteady) current.delete(variable);
    for (const sighting of this.sightings[allocation.instruction(next)] ?? NO_SIGHTINGS) {
      let location: Location | undefined = sighting.location;
      for (let step = next - 1; step >= from && location !== undefined; step--) {
        if (allocation.destination(step) !== location) continue;
        location = allocation.kind(step) === StepKind.Move ? allocation.source(step) : undefined;
      }
      if (location !== undefined) current.set(sighting.variable, location);
    }
  }

  private forget(written: Location): void {
    for (const [variable, location] of this.current)
      if (location === written) this.current.delete(variable);
  }

  private forgetClobbered(instruction: MachineInstruction): void {
    const { code, current } = this;
    for (const [variable, location] of current) {
      if (
        isRegister(location) &&
        (code.clobbers(instruction, classOf(location)) & maskOf(location)) !== 0
      )
        current.delete(variable);
    }
  }

  private move(step: Step): void {
    const { allocation, current } = this;
    if (allocation.kind(step) === StepKind.Jump) return;
    const destination = allocation.destination(step);
    this.forget(destination);
    if (allocation.kind(step) !== StepKind.Move) return;
    for (const [variable, location] of current) {
      if (location === allocation.source(step) && isRegister(location))
        current.set(variable, destination);
    }
  }

  private define(instruction: MachineInstruction): void {
    const { code, allocation } = this;
    for (
      let operand = code.operandStart(instruction);
      operand < code.operandEnd(instruction);
      operand++
    ) {
      if ((code.operandConstraint(operand) & Constraint.Definition) === 0) continue;
      const location = allocation.location(operand);
      this.forget(location);
      if (location < 0) continue;
      for (const variable of this.steadyByRegister.get(code.operandRegister(operand)) ?? [])
        this.current.set(variable, location);
    }
  }
}
