/** Walks an allocated function, and runs the recipe of each instruction. */
import { Type } from "../../ir/types.ts";
import type { Label } from "../code-buffer.ts";
import type { Marks } from "../debug/marks.ts";
import { type Allocation, type FinalBlock, type Step, StepKind } from "../machine/allocation.ts";
import type { MachineFunction, MachineInstruction } from "../machine/function.ts";
import {
  classOf,
  hardwareNumber,
  isArgumentSlot,
  isRegister,
  type Location,
  type Register,
  RegisterClass,
  slotOffset,
} from "../machine/registers.ts";
import { FunctionPlan } from "../select/plan.ts";
import type { RecipeEmitter } from "./emitter.ts";
import { Area, type StackFrame } from "./frame.ts";

export type Recipe<Out extends RecipeEmitter> = (out: Out, cursor: Cursor<Out>) => void;

export class RecipePlan<Out extends RecipeEmitter> extends FunctionPlan {
  readonly recipes: Recipe<Out>[] = [];
  /** Whether any value takes sixteen bytes of a register. */
  hasWideValues = false;
  /** The registers that inline assembly asks for by name. */
  readonly namedRegisters: Register[] = [];
}

const AS_ALLOCATED = -1;

export class Cursor<Out extends RecipeEmitter> {
  /** For each label global of the function, where it is. */
  readonly labelPlaces = new Map<number, Label>();
  /** Counts the pieces of inline assembly so far. */
  assemblies = 0;
  private readonly labels: Label[] = [];
  private guardFailure: Label = -1;
  private block: FinalBlock = 0;
  private instruction: MachineInstruction = 0;
  private operand = 0;
  private destination: Location = AS_ALLOCATED;

  constructor(
    private readonly out: Out,
    private readonly code: MachineFunction,
    private readonly allocation: Allocation,
    private readonly plan: RecipePlan<Out>,
    readonly frame: StackFrame,
    private readonly marks: Marks | null,
  ) {}

  run(guardRoutine: number): void {
    const { out, allocation, frame } = this;
    for (let block = 0; block < allocation.blockCount; block++) this.labels.push(out.newLabel());
    for (let block = 0; block < allocation.blockCount; block++) {
      this.block = block;
      const startsFrame = allocation.startsFrame(block);
      frame.continueWith(!startsFrame && allocation.hasFrame(block));
      out.bind(this.labels[block]);
      if (block > 0) this.marks?.reach(allocation.stepStart(block));
      if (startsFrame) frame.emitPrologue();
      const end = allocation.stepEnd(block);
      for (let step = allocation.stepStart(block); step < end; step++) this.step(step);
    }
    for (const label of this.plan.fn.labels) {
      if (!this.labelPlaces.has(label)) this.labelPlaces.set(label, this.labels[0]);
    }
    if (this.guardFailure < 0) return;
    frame.continueWith(true);
    out.bind(this.guardFailure);
    out.callGlobal(guardRoutine, false);
    out.trap();
  }

  /** The next operand's register. */
  register(): Register {
    const isMoved = this.destination !== AS_ALLOCATED;
    return isMoved ? this.destination : this.allocation.location(this.operand++);
  }

  /** As `register`, numbered within its class. */
  next(): number {
    return hardwareNumber(this.register());
  }

  /** Where one of the terminator's edges leads. */
  target(way: number): Label {
    const firstEdge = this.plan.firstEdges.get(this.instruction) ?? 0;
    return this.labels[this.allocation.edgeTarget(firstEdge + way)];
  }

  isNext(label: Label): boolean {
    return this.labels[this.block + 1] === label;
  }

  get isLastBlock(): boolean {
    return this.block === this.labels.length - 1;
  }

  goTo(label: Label): void {
    if (!this.isNext(label)) this.out.jump(label);
  }

  /** Where to go when the canary has changed. */
  get smashedStack(): Label {
    if (this.guardFailure < 0) this.guardFailure = this.out.newLabel();
    return this.guardFailure;
  }

  private step(step: Step): void {
    const { allocation } = this;
    const kind = allocation.kind(step);
    this.marks?.reach(step);
    if (kind === StepKind.Jump) {
      this.goTo(this.labels[allocation.jumpTarget(step)]);
    } else if (kind === StepKind.Move) {
      if (this.undoesPrevious(step)) return;
      this.move(allocation.source(step), allocation.destination(step), allocation.bytes(step));
    } else {
      this.instruction = allocation.instruction(step);
      this.operand = this.code.operandStart(this.instruction);
      this.destination =
        kind === StepKind.Instruction ? AS_ALLOCATED : allocation.destination(step);
      this.plan.recipes[this.code.opcode(this.instruction)](this.out, this);
    }
  }

  /** Whether a move only fetches back what the one before it put away. */
  private undoesPrevious(step: Step): boolean {
    const { allocation } = this;
    return (
      step > allocation.stepStart(this.block) &&
      allocation.kind(step - 1) === StepKind.Move &&
      allocation.source(step - 1) === allocation.destination(step) &&
      allocation.destination(step - 1) === allocation.source(step) &&
      allocation.bytes(step - 1) === allocation.bytes(step)
    );
  }

  private move(source: Location, destination: Location, bytes: number): void {
    const { out, frame } = this;
    const isLoad = !isRegister(source);
    const register = isLoad ? destination : source;
    const other = isLoad ? source : destination;
    if (isRegister(other)) {
      out.move(destination, source, bytes);
      return;
    }
    let type = bytes === 4 ? Type.I32 : Type.I64;
    if (classOf(register) === RegisterClass.Float)
      type = bytes === 4 ? Type.F32 : bytes === 8 ? Type.F64 : Type.I8x16;
    const area = isArgumentSlot(other) ? Area.Incoming : Area.Spill;
    const offset = frame.offsetOf(area) + slotOffset(other);
    if (isLoad) out.load(type, register, frame.baseOf(area), offset);
    else out.store(type, register, frame.baseOf(area), offset);
  }
}
