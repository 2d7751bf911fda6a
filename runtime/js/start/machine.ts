/**
 * The runtime's side of running in the VM. There it is linked whole, ahead of any program, and the
 * host adds code as it goes: first the program, then each text that it evaluates.
 * src/driver/script/live has the other side.
 */
import { type Cell, Sequence, type ValueList } from "../../heap/cell.ts";
import { addStaticCells } from "../../heap/roots.ts";
import { CELL_TAG, integerOf } from "../../heap/values.ts";
import {
  addressOf,
  type int,
  type int32,
  isLinked,
  linkedWith,
  nullPointer,
  type Pointer,
  reinterpret,
  setWordAt,
  stackBytes,
  store,
  type uint16,
  type Value,
  valueFromBits,
  wordAt,
} from "../../system.ts";
import { call0 } from "../core/call.ts";
import { enter } from "../core/declare.ts";
import { throwSyntaxError } from "../core/errors.ts";
import type { JSFunction } from "../core/function.ts";
import { keyOfString } from "../core/key.ts";
import { EvalErrorPrototype } from "../core/prototypes.ts";
import { isString } from "../core/string.ts";
import { makeError } from "../error/error.ts";

/** The program's `Addition`. @symbol host.program */
declare function programOfHost(): Pointer;
/** Adds to the next of the texts for `compileInHost`. @symbol host.send */
declare function sendToHost(units: Pointer, count: int32, isLast: int32): void;
/** An `Addition` for the texts sent: a kind, an environment and then code. @symbol host.compile */
declare function compileInHost(): Pointer;

const UNITS_SENT_AT_ONCE = 2048;

/**
 * The first of a run of static cells that the host has laid out. Its items are pairs of a cell and
 * an offset, where a string lies that must become an atom: the heap may have one with its text.
 */
export class Addition extends Sequence {
  [index: int]: Value;
  /** In the convention of functions. Null if the text was refused. */
  declare entry: Pointer;
  declare refusal: string;
  declare isSyntaxError: boolean;
  /** The bytes of the whole run, or zero once it is part of the heap. */
  declare size: int;
}

/** The variables that scripts share, which are in scope of any text. */
let globalEnvironment: string | undefined;
let globalBoxes: Value;

/** @noinline */
export function runInMachine(): void {
  runAddition(programOfHost());
}

export function runAddition(address: Pointer): Value {
  const addition = reinterpret<Addition>(valueFromBits(addressOf(address) + CELL_TAG));
  if (addition.size !== 0) adopt(addition, addressOf(address));
  if (addition.entry === nullPointer) {
    if (addition.isSyntaxError) throwSyntaxError(addition.refusal);
    throw makeError(EvalErrorPrototype, addition.refusal);
  }
  const none = reinterpret<JSFunction>(undefined);
  return enter(addition.entry, none, undefined, 0, undefined, undefined, undefined);
}

function adopt(addition: Addition, start: int): void {
  addStaticCells(start, start + addition.size);
  addition.size = 0;
  for (let index = 0; index < addition.length; index += 2) {
    const cell = reinterpret<Cell>(addition[index]);
    const offset = integerOf(addition[index + 1]);
    const atom = keyOfString(reinterpret<string>(wordAt(cell, offset)));
    setWordAt(cell, offset, atom);
  }
}

/** Throws unless there is a compiler, which an executable does not hold. */
export function requireCompiler(): void {
  if (isLinked(runInMachine)) return;
  throw makeError(EvalErrorPrototype, "Code generation from strings disallowed for this context");
}

function sendText(text: string): void {
  const units = stackBytes(UNITS_SENT_AT_ONCE * 2);
  let count = 0;
  for (let index = 0; index < text.length; index++) {
    if (count === UNITS_SENT_AT_ONCE) {
      sendToHost(units, count, 0);
      count = 0;
    }
    store<uint16>(units, count * 2, text.charCodeAt(index));
    count++;
  }
  sendToHost(units, count, 1);
}

/** `code` is a string, or a list of them. */
function compileAndRun(kind: string, environment: string, code: Value, boxes: Value): Value {
  sendText(kind);
  sendText(environment);
  if (isString(code)) sendText(code);
  else for (const part of reinterpret<ValueList<string>>(code)) sendText(part);
  return call0(runAddition(compileInHost()), boxes);
}

/** `kind` is "indirect", or the keywords that start a function. @inline */
export function evaluateGlobally(kind: string, code: Value): Value {
  requireCompiler();
  return linkedWith(runInMachine, compileInGlobalScope)(kind, code);
}

function compileInGlobalScope(kind: string, code: Value): Value {
  return compileAndRun(kind, globalEnvironment ?? "", code, globalBoxes);
}

export function evaluateDirectly(text: Value, environment: string, boxes: Value): Value {
  if (!isString(text)) return text;
  requireCompiler();
  return linkedWith(runInMachine, compileAndRun)("direct", environment, text, boxes);
}

export function shareGlobalScope(environment: string, boxes: Value): void {
  globalEnvironment = environment;
  globalBoxes = boxes;
}
