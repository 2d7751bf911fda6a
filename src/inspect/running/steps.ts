/**
 * Records the machine before each instruction that the interpreter does. A worker cannot pause without
 * memory that it shares with the page, so the page steps through the record, in either direction.
 */

import { Type } from "../../ir/types.ts";
import { ValueType } from "../../object/wasm.ts";
import { heldType } from "../../vm/interpreter/flatten.ts";
import { Action, type InstructionSet, isCall, WORD_SIZE } from "../../vm/interpreter/forms.ts";
import type { Translation } from "../../vm/interpreter/translate.ts";
import { CELL_SIZE, FrameField } from "../../vm/layout.ts";
import type { Machine } from "../../vm/machine.ts";
import type { MachineObserver } from "../../vm/observer.ts";
import type { Placement } from "../../vm/program.ts";
import { Exit } from "../../vm/wasi/errors.ts";
import { NO_ORIGIN } from "../program.ts";
import { nameOf, type Survey, shortened } from "../survey.ts";
import { type Instruction, readInstruction, registerAt, spellInteger } from "./instructions.ts";
import { type InterpretedCode, type MachineState, MOST_STEPS } from "./model.ts";

const MOST_REGISTERS = 256;
const MOST_STACK_WORDS = 48;
const RESULT_TYPES = new Map([
  [ValueType.I64, Type.I64],
  [ValueType.F32, Type.F32],
  [ValueType.F64, Type.F64],
]);

interface Routine {
  readonly code: InterpretedCode;
  readonly instructions: readonly Instruction[];
  readonly parameters: readonly Type[];
  readonly registerCount: number;
  readonly doubles: ReadonlySet<number>;
}

/** A call that has not returned, with its last step. */
interface Call {
  readonly frame: number;
  readonly routine: Routine;
  readonly step: number;
}

export class StepRecorder {
  readonly steps: MachineState[] = [];
  readonly observer: MachineObserver;
  private readonly names = new Map<number, string>();
  /** By an instruction's address. */
  private readonly places = new Map<number, { routine: Routine; row: number }>();
  private readonly calls: Call[] = [];

  /** With `takesAll`, code that has no source is stepped through too. */
  constructor(
    private readonly survey: Survey,
    private readonly set: InstructionSet,
    private readonly takesAll: boolean,
    private readonly countPrinted: () => number,
  ) {
    let machine: Machine;
    this.observer = {
      started: (started) => {
        machine = started;
      },
      placed: (module, global, address) =>
        this.names.set(address, nameOf(module, module.globals[global])),
      translated: (placement, start, translation) => this.addRoutine(placement, start, translation),
      reached: (address, frame) => this.record(machine, address, frame),
    };
  }

  private addRoutine(
    { unit: { module }, fn }: Placement,
    start: number,
    translation: Translation,
  ): void {
    const { words, marks, frameSize } = translation;
    const global = module.globals[fn.global];
    let origin = this.survey.originIn(module, global.position);
    // A move has no position, and belongs to the instruction that it prepares for.
    const own = marks.positions.map((position) => this.survey.originIn(module, position));
    if (!this.takesAll && own.every((each) => each === NO_ORIGIN)) return;
    origin = own.findLast(Boolean) ?? origin;
    for (let row = own.length - 1; row >= 0; row--) origin = own[row] ||= origin;

    const rowsByOffset = new Map(marks.offsets.map((offset, row) => [offset, row]));
    const rowAt = (address: number): number => rowsByOffset.get(address - start) ?? -1;
    const legend = {
      set: this.set,
      frameSize,
      names: this.names,
      doubles: new Set<number>(),
      rowAt,
    };
    const instructions = marks.offsets.map((offset) =>
      readInstruction(words.subarray(offset / WORD_SIZE), legend),
    );
    const rows = instructions.map(({ text }, row) => ({ origin: own[row], text: shortened(text) }));
    const routine = {
      code: { name: nameOf(module, global), rows },
      instructions,
      parameters: fn.signature.parameters.map(({ type }) => heldType(type)),
      registerCount: Math.min(registerAt(frameSize), MOST_REGISTERS),
      doubles: legend.doubles,
    };
    for (const [row, offset] of marks.offsets.entries())
      this.places.set(start + offset, { routine, row });
  }

  private record(machine: Machine, address: number, frame: number): void {
    const { calls, steps } = this;
    const place = this.places.get(address);
    if (place === undefined) return;
    const { routine, row } = place;
    while ((calls.at(-1)?.frame ?? 0) > frame) calls.pop();
    const open = calls.at(-1)?.frame === frame ? calls.pop() : undefined;
    const last = open && steps[open.step];
    const done = last && open.routine.instructions[last.row];
    const hasLeft =
      done !== undefined &&
      done.form.action >= Action.TailCall &&
      done.form.action <= Action.Return;
    const previous = open?.routine === routine && !hasLeft ? last : undefined;
    // A call starts again once its callee has been given code.
    if (
      open !== undefined &&
      last?.row === row &&
      open.routine === routine &&
      done &&
      isCall(done.form.action)
    ) {
      calls.push(open);
      return;
    }
    if (steps.length === MOST_STEPS) throw new Exit(0);

    const read = (register: number, type: Type): string =>
      spellCell(
        machine.view(),
        frame + FrameField.Values + register * CELL_SIZE,
        type,
        routine.doubles.has(register),
      );
    const written =
      previous === undefined || done === undefined || done.output >= routine.registerCount
        ? -1
        : done.output;
    let registers =
      previous?.registers ??
      Array.from({ length: routine.registerCount }, (_, at) =>
        at < routine.parameters.length ? read(at, routine.parameters[at]) : "",
      );
    if (done !== undefined && written >= 0)
      registers = registers.with(written, read(written, outputType(machine, done)));
    const caller = calls.at(-1)?.step ?? -1;
    calls.push({ frame, routine, step: steps.length });
    steps.push({
      code: routine.code,
      row,
      caller,
      registers,
      written,
      ...this.readStack(machine),
      printed: this.countPrinted(),
    });
  }

  /** What lay on the stack before the first step is the C library's. */
  private readStack({ space }: Machine): Pick<MachineState, "stackPointer" | "stack"> {
    const stackPointer = space.stack.value >>> 0;
    const top = this.steps.at(0)?.stackPointer ?? stackPointer;
    const size = Math.min(Math.max(top - stackPointer, 0), MOST_STACK_WORDS * WORD_SIZE);
    const stack = new Int32Array(
      space.memory.buffer.slice(stackPointer, stackPointer + size - (size % WORD_SIZE)),
    );
    const last = this.steps.at(-1)?.stack;
    const isSame =
      last?.length === stack.length && last.every((word, index) => word === stack[index]);
    return { stackPointer, stack: isSame ? last : stack };
  }
}

function outputType(machine: Machine, { form, callee }: Instruction): Type {
  if (!isCall(form.action)) return form.trees[0].type;
  return RESULT_TYPES.get(machine.slots.typeAt(callee)?.results[0] ?? ValueType.I32) ?? Type.I32;
}

/** A double is moved as an integer, so only its readers tell what it is. */
function spellCell(memory: DataView, address: number, type: Type, mayBeDouble: boolean): string {
  const wide = memory.getBigInt64(address, true);
  const isDouble =
    type === Type.F64 || (type === Type.I64 && mayBeDouble && BigInt.asIntN(53, wide) !== wide);
  if (isDouble) return String(memory.getFloat64(address, true));
  if (type === Type.F32) return String(memory.getFloat32(address, true));
  return type <= Type.I32 ? spellInteger(BigInt.asIntN(32, wide), 32) : spellInteger(wide, 64);
}
