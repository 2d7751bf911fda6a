/**
 * Turns a trap into the calls of the source program that led to it. The engine's stack has the
 * compiled calls, and one entry for each time that the interpreter was entered; the interpreter's
 * own frames then tell what it was doing.
 */
import type { SourceCall } from "../host/system.ts";
import type { Module } from "../ir/module.ts";
import { BRIDGE_NAME, ENTER_NAME, GATE_FRAME, THUNK_NAME } from "./bridges.ts";
import type { PositionMarks } from "./fragment.ts";
import { CallField, WORD_SIZE } from "./interpreter/forms.ts";
import {
  CURRENT_FRAME,
  CURRENT_INSTRUCTION,
  FIRST_FRAME,
  FrameField,
  LAST_FRAME,
} from "./layout.ts";

/** The machine ends a program with this where an engine would with an error of its own. */
export class Trap extends Error {
  override readonly name = "Trap";
}

/** One function's code in some tier. */
export interface CodeOrigin {
  readonly module: Module;
  readonly global: number;
  /** Its address if it is interpreted; otherwise where it starts in its module. */
  start: number;
  readonly marks: PositionMarks;
}

/** A call on the engine's stack. */
interface EngineCall {
  readonly name: string;
  readonly offset: number;
}

export const MOST_CALLS = 1000;
const COMPILED_NAME = "vm.code.";
/** V8 writes `at name (url)`, and the other engines `name@url`. */
const ENGINE_CALL = /^ *(?:at )?(?:(\S+?)(?: \(|@))?\S*?(wasm-function\[\d+\])(?::0x([\da-f]+))?/gm;

/** The WebAssembly calls that an error passed through, innermost first. */
export function engineCalls(error: Error): EngineCall[] {
  return Array.from(error.stack?.matchAll(ENGINE_CALL) ?? [], (found) => ({
    name: (found[1] ?? found[2]).replace(/^\$/, ""),
    offset: Number.parseInt(found[3] ?? "0", 16),
  }));
}

export class CodeMap {
  /** By rising address. */
  private readonly interpreted: CodeOrigin[] = [];
  private readonly compiled: CodeOrigin[][] = [];

  addInterpreted(origin: CodeOrigin): void {
    this.interpreted.push(origin);
  }

  /** Gives the name that the engine is to know a function by, whose parts will be in `parts`. */
  addCompiled(parts: CodeOrigin[]): string {
    return COMPILED_NAME + (this.compiled.push(parts) - 1);
  }

  /** `read` gives a word of the machine's memory, which must be as the error left it. */
  callsOf(error: Error, read: (address: number) => number): SourceCall[] {
    const calls: SourceCall[] = [];
    const walk = new FrameWalk(read);
    let hasLeftInterpreter = false;
    let isStub = false;
    for (const { name, offset } of engineCalls(error)) {
      if (name === ENTER_NAME) {
        for (const pc of walk.takeEntry(hasLeftInterpreter)) addCalls(calls, this.interpreted, pc);
      } else if (name.startsWith(COMPILED_NAME) && !isStub) {
        addCalls(calls, this.compiled[Number(name.slice(COMPILED_NAME.length))] ?? [], offset);
      } else if (!isStub && name !== BRIDGE_NAME && name !== THUNK_NAME) {
        calls.push({ name, place: "" });
      }
      isStub = name === ENTER_NAME;
      hasLeftInterpreter ||= isStub || name === THUNK_NAME;
    }
    return calls;
  }
}

class FrameWalk {
  private frame: number;

  constructor(private readonly read: (address: number) => number) {
    this.frame = read(CURRENT_FRAME);
  }

  /** An address in the current instruction of each frame since the interpreter was last entered. */
  takeEntry(isInCompiledCode: boolean): number[] {
    const { read } = this;
    const places = isInCompiledCode ? [] : [read(CURRENT_INSTRUCTION)];
    while (this.frame > FIRST_FRAME && this.frame <= LAST_FRAME) {
      const next = read(this.frame + FrameField.Return);
      if (next === 0) break;
      if (places.length < MOST_CALLS) places.push(next - WORD_SIZE);
      this.frame -= Math.max(read(next + CallField.FrameSize), FrameField.Values);
    }
    this.frame -= GATE_FRAME;
    // The last is the gate's own.
    return places.length < MOST_CALLS ? places.slice(0, -1) : places;
  }
}

/** The index of the last of some rising numbers that is at most the limit, or -1. */
function lastAtMost(count: number, numberAt: (index: number) => number, limit: number): number {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (numberAt(middle) <= limit) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

function addCalls(calls: SourceCall[], origins: readonly CodeOrigin[], address: number): void {
  const origin = origins[lastAtMost(origins.length, (index) => origins[index].start, address)];
  if (origin === undefined) return;
  const { module, start, marks } = origin;
  const mark = lastAtMost(marks.offsets.length, (index) => marks.offsets[index], address - start);
  const pending = [[marks.positions[mark] ?? 0, origin.global]];
  for (
    let next = pending.pop();
    next !== undefined && calls.length < MOST_CALLS;
    next = pending.pop()
  ) {
    const [position, global] = next;
    if (position < 0) {
      const [inner, outer, callee] = module.inlinedPositions[~position];
      pending.push([outer, global], [inner, callee]);
      continue;
    }
    const location = module.locate(position);
    const place = location === null ? "" : `${location.file}:${location.line}:${location.column}`;
    const name = location?.owner || module.globals[global].name;
    // A call that has moved to another tier leaves its first frame behind, at no position.
    if (position !== 0 || calls.at(-1)?.name !== name) calls.push({ name, place });
  }
}
