/**
 * Turns a function into the interpreter's code. It starts with the WebAssembly back end's own last
 * steps, so that no operation's meaning is written twice, and ends by laying out *runs*: rows of
 * steps that are entered only at the top.
 */
import type { ModuleFacts } from "../../back/wasm/facts.ts";
import { Reshaper } from "../../back/wasm/lower/reshape.ts";
import { DepthFirstOrder } from "../../ir/analysis/order.ts";
import type { Func } from "../../ir/function.ts";
import { type Block, type Edge, NO_VALUE } from "../../ir/ids.ts";
import { Op } from "../../ir/ops.ts";
import { QuernError } from "../../source/error.ts";
import type { PositionMarks } from "../fragment.ts";
import { CELL_SIZE, FrameField, LARGEST_FRAME } from "../layout.ts";
import { Flattener, movedType, type Surroundings } from "./flatten.ts";
import { Action, Field, type Form, type InstructionSet, WORD_SIZE, wordCount } from "./forms.ts";
import { Registers } from "./registers.ts";
import { moveStep, ownPlace, Selection, Step } from "./select.ts";

/** A jump to a run of no more steps than this is replaced by a copy of it. */
const LONGEST_COPIED_RUN = 3;
/** How many jumps in a row are followed, since they may form a cycle. */
const MOST_HOPS = 8;

export interface Translation {
  readonly words: Int32Array;
  /** The indexes of the words that hold an offset in the code, and need its address added. */
  readonly targets: readonly number[];
  readonly marks: PositionMarks;
  readonly frameSize: number;
}

/** `fn` has been through the passes of level 0. Unless it `marksAll`, it marks what may trap. */
export function translate(
  fn: Func,
  facts: ModuleFacts,
  set: InstructionSet,
  surroundings: Surroundings,
  marksAll: boolean,
): Translation {
  const reshaper = new Reshaper(fn, facts);
  reshaper.run();
  const { sites, jumpValue } = reshaper;
  if (jumpValue !== NO_VALUE) {
    // The caller's frame is kept beside the value.
    fn.slots[fn.immediate(jumpValue)] = { ...fn.slots[fn.immediate(jumpValue)], size: CELL_SIZE };
    for (const { store } of sites) fn.setOperand(store, 1, jumpValue);
  }
  const order = new DepthFirstOrder(fn).reversePostorder;
  const flattener = new Flattener(fn, order, surroundings);
  flattener.run();
  const jumpSites = new Map(sites.map(({ store, block }) => [store, block]));
  const selection = new Selection(set, flattener, surroundings, jumpSites);
  selection.run(order);
  const registers = new Registers(fn, selection, order);
  if (registers.frameSize > LARGEST_FRAME / 2) {
    const { name, position } = facts.module.globals[fn.global];
    throw new QuernError(`'${name}' has too many values for the interpreter`, position);
  }
  return new Assembler(fn, set, registers, selection.steps, marksAll).assemble(order);
}

/** One of the moves that an edge makes all at once. */
interface Move {
  from: number;
  readonly to: number;
  readonly size: number;
}

class Assembler {
  /** The labels of the runs, in the order of the code. A block is its own label. */
  private readonly labels: number[] = [];
  private spare = 0;

  constructor(
    private readonly fn: Func,
    private readonly set: InstructionSet,
    private readonly registers: Registers,
    private readonly runs: Step[][],
    private readonly marksAll: boolean,
  ) {}

  assemble(order: readonly Block[]): Translation {
    const { runs, labels } = this;
    runs.length = this.fn.blockCount;
    for (const block of order) this.followEdges(block);
    for (const label of labels) for (const step of runs[label]) this.skipJumps(step);
    const needed = new Set(labels.flatMap((label) => runs[label].flatMap(targetsOf)));
    const kept = labels.filter((label, index) => index === 0 || needed.has(label));
    return this.encode(kept);
  }

  /** Gives the moves of each edge a place, and makes every target a label. */
  private followEdges(block: Block): void {
    const { fn, set, runs, labels } = this;
    const steps = runs[block];
    labels.push(block);
    const byEdge = new Map<number, number>();
    const labelOf = (target: number): number => {
      if (target < 0) return ~target;
      let label = byEdge.get(target);
      if (label === undefined) {
        const moves = this.movesAlong(target as Edge);
        label = fn.edgeTarget(target as Edge);
        if (moves.length > 0) {
          label = runs.push([...moves, new Step(set.jump, [label], 0)]) - 1;
          labels.push(label);
        }
        byEdge.set(target, label);
      }
      return label;
    };
    for (const { form, words } of steps) {
      if (form.fieldAt(words.length) !== Field.Target) continue;
      for (let index = 0; index < words.length; index++)
        if (form.fieldAt(index) === Field.Target) words[index] = labelOf(words[index]);
    }
  }

  private movesAlong(edge: Edge): Step[] {
    const { fn, set, registers } = this;
    const moves: Move[] = [];
    const constants: Step[] = [];
    for (let index = 0; index < fn.edgeArgumentCount(edge); index++) {
      const argument = fn.edgeArgument(edge, index);
      const parameter = fn.parameter(fn.edgeTarget(edge), index);
      const to = registers.offsetOf(parameter);
      const size = wordCount(movedType(fn.type(parameter)));
      if (to === FrameField.Discard || fn.op(argument) === Op.Undefined) continue;
      if (fn.isConstant(argument)) constants.push(moveStep(set, fn, argument, ownPlace(to), size));
      else if (registers.offsetOf(argument) !== to)
        moves.push({ from: registers.offsetOf(argument), to, size });
    }
    return moves.length === 0 ? constants : this.inSafeOrder(moves).concat(constants);
  }

  /** No move overwrites what a later one reads. A cycle is broken by way of a spare register. */
  private inSafeOrder(moves: readonly Move[]): Step[] {
    const steps: Step[] = [];
    const emit = (from: number, to: number, size: number): void => {
      steps.push(moveStep(this.set, this.fn, ownPlace(from), ownPlace(to), size));
    };
    const readers = new Map<number, number>();
    for (const { from } of moves) readers.set(from, (readers.get(from) ?? 0) + 1);
    const waiting = new Map(moves.map((move) => [move.to, move]));
    const release = (register: number): void => {
      for (
        let move = waiting.get(register);
        move && !readers.get(move.to);
        move = waiting.get(move.from)
      ) {
        emit(move.from, move.to, move.size);
        waiting.delete(move.to);
        readers.set(move.from, (readers.get(move.from) ?? 1) - 1);
      }
    };
    for (const { to } of moves) release(to);
    for (const move of waiting.values()) {
      this.spare ||= this.registers.spare();
      const { from } = move;
      emit(from, this.spare, move.size);
      move.from = this.spare;
      readers.set(from, 0);
      release(from);
    }
    return steps;
  }

  private skipJumps({ form, words }: Step): void {
    if (form.fieldAt(words.length) !== Field.Target) return;
    for (let index = 0; index < words.length; index++) {
      for (let hops = 0; form.fieldAt(index) === Field.Target && hops < MOST_HOPS; hops++) {
        const [first] = this.runs[words[index]];
        if (first.form.action !== Action.Jump) break;
        words[index] = first.words[0];
      }
    }
  }

  /** A run's steps as they are written, where `next` is the label of the one that follows. */
  private finalSteps(label: number, next: number | undefined): Step[] {
    let steps = this.runs[label];
    for (let hops = 0; hops < 2; hops++) {
      const last = steps[steps.length - 1];
      if (last.form.action !== Action.Jump) break;
      if (last.words[0] === next) return steps.slice(0, -1);
      const target = this.runs[last.words[0]];
      const isShort = target.length <= LONGEST_COPIED_RUN;
      if (!isShort || target[target.length - 1].form.action === Action.Table) break;
      steps = steps.slice(0, -1).concat(target);
    }
    return steps;
  }

  private encode(labels: readonly number[]): Translation {
    const { set, registers } = this;
    const code: number[] = [];
    const targets: number[] = [];
    const marks: PositionMarks = { offsets: [], positions: [] };
    const starts = new Int32Array(this.runs.length);
    let previous: Form | undefined;
    let previousStart = 0;
    for (const [place, label] of labels.entries()) {
      starts[label] = code.length * WORD_SIZE;
      for (const { form, words, position } of this.finalSteps(label, labels.at(place + 1))) {
        const pair = previous === undefined ? undefined : set.pairOf(previous, form);
        if (pair !== undefined) code[previousStart] = pair;
        previous = pair === undefined ? form : undefined;
        previousStart = code.length;
        if (form.mayTrap || this.marksAll) {
          marks.offsets.push(code.length * WORD_SIZE);
          marks.positions.push(position);
        }
        code.push(form.opcode);
        for (let index = 0; index < words.length; index++) {
          const field = form.fieldAt(index);
          if (field === Field.Target) targets.push(code.length);
          if (field === Field.Input || field === Field.Output)
            code.push(registers.offsetOf(words[index]));
          else code.push(field === Field.FrameSize ? registers.frameSize : words[index]);
        }
      }
    }
    for (const index of targets) code[index] = starts[code[index]];
    return { words: Int32Array.from(code), targets, marks, frameSize: registers.frameSize };
  }
}

function targetsOf({ form, words }: Step): number[] {
  return words.filter((_, index) => form.fieldAt(index) === Field.Target);
}
