/**
 * Follows variables that live in registers and spill slots through a function's final steps. The
 * allocator says where each live value is at each instruction; this carries that over the moves in
 * between, and keeps a dead variable in sight until its place is reused.
 */
import { type Allocation, type FinalBlock, type Step, StepKind } from "../machine/allocation.ts";
import { Constraint } from "../machine/constraints.ts";
import type { MachineFunction, MachineInstruction, VirtualRegister } from "../machine/function.ts";
import { IntList } from "../machine/int-list.ts";
import { classOf, isRegister, type Location, maskOf, RegisterClass } from "../machine/registers.ts";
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
  // For the `StayFinder`: where it is at the current step, and whether it is in the list in sight.
  location: Location | undefined = undefined;
  isListed = false;
}

/** The words of a sighting: a variable that is live as an instruction starts. */
enum Sighting {
  Variable,
  Location,
  Age,
  Next,
  Size,
}

const NO_SIGHTING = -1;

export function originalOf(code: MachineFunction, register: VirtualRegister): VirtualRegister {
  let original = register;
  while (code.copySource(original) !== original) original = code.copySource(original);
  return original;
}

export class StayFinder {
  private readonly sightings = new IntList();
  /** By instruction: where its list starts in `sightings`. */
  private readonly firstSighting: Int32Array;
  private readonly steadyByRegister = new Map<VirtualRegister, TrackedVariable[]>();
  /** Those that have a location, and some that have lost it since the last step. */
  private readonly inSight: TrackedVariable[] = [];

  constructor(
    private readonly code: MachineFunction,
    private readonly allocation: Allocation,
    private readonly variables: readonly TrackedVariable[],
  ) {
    this.firstSighting = new Int32Array(code.instructionCount).fill(NO_SIGHTING);
  }

  /** Fills in the variables' stays. */
  run(allocator: RegisterAllocator): void {
    for (const [number, { registers }] of this.variables.entries()) {
      for (const register of registers) this.sight(number, register, allocator);
    }
    for (let block = 0; block < this.allocation.blockCount; block++) this.walk(block);
  }

  private sight(number: number, register: VirtualRegister, allocator: RegisterAllocator): void {
    const { sightings, firstSighting, steadyByRegister } = this;
    const variable = this.variables[number];
    if (variable.isSteady && !steadyByRegister.get(register)?.push(variable))
      steadyByRegister.set(register, [variable]);
    allocator.visitWhereabouts(register, (instruction, location, age) => {
      let at = firstSighting[instruction];
      if (at === NO_SIGHTING || sightings.items[at + Sighting.Variable] !== number) {
        at = sightings.extend(Sighting.Size);
        sightings.items[at + Sighting.Variable] = number;
        sightings.items[at + Sighting.Next] = firstSighting[instruction];
        firstSighting[instruction] = at;
      } else if (age <= sightings.items[at + Sighting.Age]) {
        return;
      }
      sightings.items[at + Sighting.Location] = location;
      sightings.items[at + Sighting.Age] = age;
    });
  }

  private walk(block: FinalBlock): void {
    const { allocation } = this;
    const end = allocation.stepEnd(block);
    for (const variable of this.inSight) variable.location = undefined;
    for (let step = allocation.stepStart(block), isAfterMove = false; step < end; step++) {
      const isInstruction = allocation.kind(step) === StepKind.Instruction;
      if (isInstruction || !isAfterMove) this.lookAhead(step, end);
      // A caller's frame is inspected in the middle of a call, when what that destroys is gone.
      if (isInstruction) this.forgetClobbered(allocation.instruction(step));
      this.extendStays(step);
      if (isInstruction) this.define(allocation.instruction(step));
      else this.move(step);
      isAfterMove = !isInstruction;
    }
  }

  private place(variable: TrackedVariable, location: Location): void {
    variable.location = location;
    if (!variable.isListed) this.inSight.push(variable);
    variable.isListed = true;
  }

  private extendStays(step: Step): void {
    const { inSight } = this;
    for (let index = inSight.length - 1; index >= 0; index--) {
      const variable = inSight[index];
      const { stays, location } = variable;
      if (location === undefined) {
        variable.isListed = false;
        inSight[index] = inSight[inSight.length - 1];
        inSight.pop();
        continue;
      }
      const last = stays.length > 0 ? stays[stays.length - 1] : undefined;
      if (last?.to === step && last.location === location) last.to++;
      else stays.push({ from: step, to: step + 1, location });
    }
  }

  /** Takes the live variables from the next instruction, back through the moves that lead to it. */
  private lookAhead(from: Step, end: Step): void {
    const { allocation } = this;
    let next = from;
    while (next < end && allocation.kind(next) !== StepKind.Instruction) next++;
    if (next === end) return;
    for (const variable of this.inSight) if (!variable.isSteady) variable.location = undefined;
    const words = this.sightings.items;
    const first = this.firstSighting[allocation.instruction(next)];
    for (let at = first; at !== NO_SIGHTING; at = words[at + Sighting.Next]) {
      let location: Location | undefined = words[at + Sighting.Location];
      for (let step = next - 1; step >= from && location !== undefined; step--) {
        if (allocation.destination(step) !== location) continue;
        location = allocation.kind(step) === StepKind.Move ? allocation.source(step) : undefined;
      }
      if (location !== undefined)
        this.place(this.variables[words[at + Sighting.Variable]], location);
    }
  }

  private forget(written: Location): void {
    for (const variable of this.inSight)
      if (variable.location === written) variable.location = undefined;
  }

  private forgetClobbered(instruction: MachineInstruction): void {
    const { code } = this;
    const integers = code.clobbers(instruction, RegisterClass.Integer);
    if ((integers | code.clobbers(instruction, RegisterClass.Float)) === 0) return;
    for (const variable of this.inSight) {
      const { location } = variable;
      if (location === undefined || !isRegister(location)) continue;
      if ((code.clobbers(instruction, classOf(location)) & maskOf(location)) !== 0)
        variable.location = undefined;
    }
  }

  private move(step: Step): void {
    const { allocation } = this;
    if (allocation.kind(step) === StepKind.Jump) return;
    const destination = allocation.destination(step);
    this.forget(destination);
    const source = allocation.source(step);
    if (allocation.kind(step) !== StepKind.Move || !isRegister(source)) return;
    for (const variable of this.inSight)
      if (variable.location === source) variable.location = destination;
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
        this.place(variable, location);
    }
  }
}
