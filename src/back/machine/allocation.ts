/**
 * The register allocator's result: the function's final blocks, each a run of steps, and a
 * location for every operand. A target emits it by walking the blocks in order.
 *
 * These blocks are numbered afresh, in layout order. Edges that needed moves have gained a block,
 * and blocks left with only a jump are gone. So every branch target must be read through
 * `edgeTarget`: also jump-table entries and the address of a label, which is
 * the target of the dispatch block's edge to it. Thanks to that, any edge can be split.
 */

import type { Edge, MachineInstruction, Operand } from "./function.ts";
import { IntList } from "./int-list.ts";
import type { Location, RegisterMask } from "./registers.ts";

export type FinalBlock = number;
export type Step = number;

export enum StepKind {
  /** Emit `instruction(step)`, with `location` of its operands. It may be emitted more than once. */
  Instruction,
  /** Copy `bytes(step)` from `source(step)` to `destination(step)`. At most one is a slot. */
  Move,
  /** Emit `instruction(step)` with `destination(step)` as the location of its one operand. */
  Rematerialise,
  /** Go to `jumpTarget(step)`, which may be the next block. Always its block's last step. */
  Jump,
}

enum StepField {
  Kind,
  Subject,
  Destination,
  Bytes,
  Size,
}

export class Allocation {
  /** The size of the spill area. A slot is aligned to its size, given a base aligned as below. */
  spillBytes = 0;
  spillAlignment = 1;
  /** By register class: the callee-saved registers that the function changes. */
  readonly savedRegisters: RegisterMask[] = [0, 0];
  stepCount = 0;

  readonly operandLocations = new IntList();
  readonly edgeTargets = new IntList();
  /** By block: 1 if it runs with the frame set up. */
  readonly framed = new IntList();
  /** By block: 1 if the prologue goes at its start. */
  readonly prologues = new IntList();
  private readonly steps = new IntList();
  private readonly blockStarts = new IntList();
  private readonly frequencies: number[] = [];

  get blockCount(): number {
    return this.blockStarts.length;
  }

  frequency(block: FinalBlock): number {
    return this.frequencies[block];
  }

  /**
   * Whether to emit the prologue before the block's steps. Paths that need no frame skip it, so
   * there may be several such blocks, or none. Their predecessors never have a frame.
   */
  startsFrame(block: FinalBlock): boolean {
    return this.prologues.items[block] === 1;
  }

  /** Whether the block's steps run after a prologue, so that leaving needs an epilogue. */
  hasFrame(block: FinalBlock): boolean {
    return this.framed.items[block] === 1;
  }

  stepStart(block: FinalBlock): Step {
    return this.blockStarts.items[block];
  }

  stepEnd(block: FinalBlock): Step {
    return block + 1 < this.blockStarts.length ? this.blockStarts.items[block + 1] : this.stepCount;
  }

  kind(step: Step): StepKind {
    return this.steps.items[step * StepField.Size + StepField.Kind];
  }

  instruction(step: Step): MachineInstruction {
    return this.subject(step);
  }

  source(step: Step): Location {
    return this.subject(step);
  }

  jumpTarget(step: Step): FinalBlock {
    return this.subject(step);
  }

  destination(step: Step): Location {
    return this.steps.items[step * StepField.Size + StepField.Destination];
  }

  bytes(step: Step): number {
    return this.steps.items[step * StepField.Size + StepField.Bytes];
  }

  location(operand: Operand): Location {
    return this.operandLocations.items[operand];
  }

  /** Where an edge of a target's own terminator now leads. */
  edgeTarget(edge: Edge): FinalBlock {
    return this.edgeTargets.items[edge];
  }

  // Building, for the allocator

  clearSteps(): void {
    this.stepCount = 0;
    this.steps.clear();
    this.blockStarts.clear();
    this.frequencies.length = 0;
  }

  startBlock(frequency: number): void {
    this.blockStarts.push(this.stepCount);
    this.frequencies.push(frequency);
  }

  addStep(kind: StepKind, subject: number, destination: Location, bytes: number): void {
    const at = this.steps.extend(StepField.Size);
    const words = this.steps.items;
    words[at + StepField.Kind] = kind;
    words[at + StepField.Subject] = subject;
    words[at + StepField.Destination] = destination;
    words[at + StepField.Bytes] = bytes;
    this.stepCount++;
  }

  /** Whether two blocks have the same steps. */
  areAlike(first: FinalBlock, second: FinalBlock): boolean {
    const words = this.steps.items;
    const start = this.stepStart(first) * StepField.Size;
    const end = this.stepEnd(first) * StepField.Size;
    const distance = this.stepStart(second) * StepField.Size - start;
    if (this.stepEnd(second) * StepField.Size !== end + distance) return false;
    for (let at = start; at < end; at++) {
      if (words[at] !== words[at + distance]) return false;
    }
    return true;
  }

  removeLastBlock(): void {
    this.stepCount = this.blockStarts.pop();
    this.steps.length = this.stepCount * StepField.Size;
    this.frequencies.pop();
  }

  copySteps(from: Allocation, start: Step, end: Step): void {
    let at = this.steps.extend((end - start) * StepField.Size);
    const source = from.steps.items;
    const words = this.steps.items;
    for (let i = start * StepField.Size; i < end * StepField.Size; i++) words[at++] = source[i];
    this.stepCount += end - start;
  }

  /** The step's instruction, source or jump target, whichever its kind has. */
  private subject(step: Step): number {
    return this.steps.items[step * StepField.Size + StepField.Subject];
  }
}
