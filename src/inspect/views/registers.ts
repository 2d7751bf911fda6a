/**
 * Where each of a function's values is at each instruction. Values are followed as a debugger's
 * variables are, and the marks before the steps say which instructions each step became.
 */
import { originalOf, StayFinder, TrackedVariable } from "../../back/debug/stays.ts";
import { type Allocation, StepKind } from "../../back/machine/allocation.ts";
import { Constraint } from "../../back/machine/constraints.ts";
import {
  classOf,
  hardwareNumber,
  isArgumentSlot,
  isRegister,
  type Location,
  RegisterClass,
  slotOffset,
} from "../../back/machine/registers.ts";
import type { AllocatedFunction } from "../../back/observer.ts";
import { registerNames } from "../../back/riscv64/instructions/registers.ts";
import { registerName } from "../../back/x64/instructions/registers.ts";
import type { Observer } from "../../driver/observer.ts";
import { Holding, settleNotes } from "../../ir/variable-notes.ts";
import { findLastAtMost, type Location as SourceLocation } from "../../source/source-map.ts";
import {
  type CodeRow,
  NO_VALUE_HELD,
  PADDING,
  type RegisterRow,
  type Registers,
  type Views,
} from "../model.ts";
import { NO_ORIGIN, type Origin, type TargetName } from "../program.ts";
import type { Recorder, Setting } from "../recorder.ts";
import { nameOf, type Survey } from "../survey.ts";

const MOST_STEPS = 10_000;
/** Spill slots past this many get no lane. */
const MOST_LANES = 96;

/** A step reads or writes a place. */
interface Access {
  readonly step: number;
  readonly location: Location;
  readonly isWrite: boolean;
  /** A virtual register, unless the step is a move. */
  readonly value: number;
}

/** What is kept of an allocation until the function's code is known. Values are virtual registers. */
interface Outline {
  readonly variables: readonly TrackedVariable[];
  readonly values: { name: string; origin: Origin }[];
  readonly accesses: readonly Access[];
  /** For each jump: the first of the moves that lead up to it, its own step, and its target's. */
  readonly jumps: readonly (readonly [number, number, number])[];
}

function keyOf(location: SourceLocation | null): string {
  return `${location?.file}:${location?.line}:${location?.column}`;
}

export function recordRegisters({ survey, listings }: Setting): Recorder<Views["registers"]> {
  const target = survey.program.target === "wasm32-wasi" ? "x86_64-linux" : survey.program.target;
  const names = new Map<string, string>();
  let outline: Outline | undefined;
  let found: Registers | null = null;

  const holdsFocus = ({ module, code }: AllocatedFunction): boolean => {
    const { first = NO_ORIGIN, last = -1 } = survey.focused ?? {};
    for (let instruction = 0; instruction < code.instructionCount; instruction++) {
      const origin = survey.originIn(module, code.position(instruction));
      if (origin >= first && origin <= last) return true;
    }
    return false;
  };
  const observer: Observer = {
    parsed: ({ globals }, sources) => {
      const locate = sources.locator();
      for (const { name, position } of globals.flatMap(
        ({ definition }) => definition?.locals ?? [],
      ))
        names.set(keyOf(locate(position)), name);
    },
    lowered: (module) => {
      // Only so do the variables of an inlined function keep their notes.
      if (!module.isManaged) module.tracksInlining = true;
    },
    code: {
      allocated: (allocated) => {
        const isFocus = survey.isFocus(allocated.module, allocated.plan.fn.global);
        const isWanted = isFocus || (found === null && holdsFocus(allocated));
        const fits = allocated.allocation.stepCount <= MOST_STEPS;
        outline = isWanted && fits ? outlineOf(survey, allocated, names) : undefined;
      },
      emitted: (module, code) => {
        if (outline === undefined || !("bytes" in code) || code.debug === undefined) return;
        const rows = listings.list(survey, module, code).filter(({ text }) => text !== PADDING);
        const name = nameOf(module, module.globals[code.global]);
        found = { target, name, ...chart(target, outline, rows, code.debug.marks.map(Number)) };
      },
    },
  };
  const onlyCodeOf = survey.mayBeInView.bind(survey);
  return { observer, shortcut: { onlyCodeOf }, target, finish: () => found };
}

function outlineOf(
  survey: Survey,
  allocated: AllocatedFunction,
  names: ReadonlyMap<string, string>,
): Outline {
  const { module, plan, code, allocation, allocator } = allocated;
  const variables = Array.from({ length: code.registerCount }, (_, register) => {
    const variable = Object.assign(new TrackedVariable(), { isSteady: false });
    if (originalOf(code, register) === register) variable.registers.push(register);
    return variable;
  });
  new StayFinder(code, allocation, variables).run(allocator);

  const values = variables.map(() => ({ name: "", origin: NO_ORIGIN }));
  const accesses: Access[] = [];
  for (let step = 0; step < allocation.stepCount; step++) {
    const kind = allocation.kind(step);
    const add = (location: Location, isWrite: boolean, value = NO_VALUE_HELD): void => {
      if (location >= 0) accesses.push({ step, location, isWrite, value });
    };
    if (kind === StepKind.Move) add(allocation.source(step), false);
    if (kind === StepKind.Move || kind === StepKind.Rematerialise)
      add(allocation.destination(step), true);
    if (kind !== StepKind.Instruction) continue;
    const instruction = allocation.instruction(step);
    for (
      let operand = code.operandStart(instruction);
      operand < code.operandEnd(instruction);
      operand++
    ) {
      const value = originalOf(code, code.operandRegister(operand));
      const isWrite = (code.operandConstraint(operand) & Constraint.Definition) !== 0;
      add(allocation.location(operand), isWrite, value);
      if (isWrite) values[value].origin = survey.originIn(module, code.position(instruction));
    }
  }
  for (const { value, variable, holding } of settleNotes(plan.fn)) {
    const register = holding === Holding.Address ? -1 : plan.registerOf(value);
    if (register < 0) continue;
    const noted = values[originalOf(code, register)];
    const declaration = module.locate(module.innermostPosition(variable));
    noted.name ||= names.get(keyOf(declaration)) ?? "";
    noted.origin ||= survey.originOf(declaration);
  }
  return { variables, values, accesses, jumps: jumpsOf(allocation) };
}

function jumpsOf(allocation: Allocation): Outline["jumps"] {
  const jumps: [number, number, number][] = [];
  for (let block = 0; block < allocation.blockCount; block++) {
    const [start, last] = [allocation.stepStart(block), allocation.stepEnd(block) - 1];
    if (last < start || allocation.kind(last) !== StepKind.Jump) continue;
    let first = last;
    while (first > start && allocation.kind(first - 1) !== StepKind.Instruction) first--;
    jumps.push([first, last, allocation.stepStart(allocation.jumpTarget(last))]);
  }
  return jumps;
}

/** No instruction of their block follows these moves, so what they hold comes from the jump's target. */
function holdBackwards(rows: readonly RegisterRow[], atTarget: readonly number[]): void {
  const held = [...atTarget];
  for (const { holders, reads, writes } of rows.toReversed()) {
    const moved = writes.length === 0 ? NO_VALUE_HELD : held[writes[0]];
    for (const lane of writes) held[lane] = NO_VALUE_HELD;
    for (const lane of reads) held[lane] = moved;
    holders.splice(0, held.length, ...held);
  }
}

/** `marks` has the function's start, then the offset of each step, then its end. */
function chart(
  target: TargetName,
  { variables, values, accesses, jumps }: Outline,
  listed: readonly CodeRow[],
  marks: readonly number[],
): Omit<Registers, "target" | "name"> {
  const used = [...accesses, ...variables.flatMap(({ stays }) => stays)].map(
    ({ location }) => location,
  );
  const locations = [...new Set(used)].sort((one, other) => one - other).slice(0, MOST_LANES);
  const lanes = new Map(locations.map((location, lane) => [location, lane]));
  const rows = listed.map((row): RegisterRow => {
    return { ...row, holders: locations.map(() => NO_VALUE_HELD), reads: [], writes: [] };
  });
  const offsets = rows.map(({ offset }) => offset);
  const firstRowOf = (step: number): number =>
    findLastAtMost(offsets, offsets.length, marks[step + 1] - 1) + 1;

  for (const [value, { stays }] of variables.entries()) {
    for (const { from, to, location } of stays) {
      const lane = lanes.get(location);
      // An argument is there from the start, through the prologue.
      const start = from <= 1 ? 0 : firstRowOf(from);
      for (let row = start; lane !== undefined && row < firstRowOf(to); row++)
        rows[row].holders[lane] = value;
    }
  }
  for (const { step, location, isWrite, value } of accesses) {
    const [lane, first, end] = [lanes.get(location), firstRowOf(step), firstRowOf(step + 1)];
    if (lane === undefined || first === end) continue;
    if (isWrite) rows[end - 1].writes.push(lane);
    else rows[first].reads.push(lane);
    if (!isWrite && value !== NO_VALUE_HELD) rows[first].holders[lane] = value;
  }
  for (const [first, jump, target] of jumps.toReversed())
    holdBackwards(
      rows.slice(firstRowOf(first), firstRowOf(jump + 1)),
      rows[firstRowOf(target)]?.holders ?? [],
    );
  const slots = accesses.filter(
    ({ location }) => !isRegister(location) && !isArgumentSlot(location),
  );
  return {
    lanes: locations.map((location) => ({
      name: laneName(target, location),
      isInMemory: !isRegister(location),
    })),
    values,
    rows,
    spills: slots.filter(({ isWrite }) => isWrite).length,
    reloads: slots.filter(({ isWrite }) => !isWrite).length,
  };
}

function laneName(target: TargetName, location: Location): string {
  if (!isRegister(location))
    return `${isArgumentSlot(location) ? "arg" : "+"}${slotOffset(location)}`;
  const [number, isInteger] = [
    hardwareNumber(location),
    classOf(location) === RegisterClass.Integer,
  ];
  if (target === "riscv64-linux") return registerNames()[location];
  if (target === "aarch64-linux") return `${isInteger ? "x" : "v"}${number}`;
  return isInteger ? registerName(number) : `xmm${number}`;
}
