/**
 * The matcher's memory: its registers, and its stack of choices. Both lie outside the heap, so that
 * matching never collects and can keep a pointer to its input.
 *
 * An entry of the stack is three 32-bit words. A choice holds the step to resume, a position, and
 * a limit for `Retreat`. An entry that undoes a write holds `~register` and the old value.
 */
import {
  addressOf,
  advance,
  type int,
  type int32,
  likely,
  load,
  max,
  nullPointer,
  type Pointer,
  store,
  type word,
} from "../../system.ts";
import { ENTRY_SIZE, EntryField } from "./pattern/program.ts";

declare function realloc(block: Pointer, size: word): Pointer;
declare function free(block: Pointer): void;

const LARGEST_STACK = 1 << 30;
const LARGEST_KEPT_STACK = 1 << 22;

let matchRegisters: Pointer = nullPointer;
let registerCapacity: int = 0;
let choiceStack: Pointer = nullPointer;
let choiceStackSize: int = 0;

/** @inline */
export function matchRegister(index: int): int {
  return load<int32>(matchRegisters, index * 4);
}

/** @inline */
export function setMatchRegister(index: int, value: int): void {
  store<int32>(matchRegisters, index * 4, value);
}

/** Returns whether there is room. @inline */
export function reserveMatchRegisters(count: int): boolean {
  return count <= registerCapacity || growRegisters(count);
}

/** @cold */
function growRegisters(count: int): boolean {
  const grown = realloc(matchRegisters, count * 8);
  if (addressOf(grown) === 0) return false;
  matchRegisters = grown;
  registerCapacity = count * 2;
  return true;
}

/** Returns whether it could. @cold */
function growChoiceStack(): boolean {
  const size = max(2 * choiceStackSize, 256 * ENTRY_SIZE);
  const grown = size > LARGEST_STACK ? nullPointer : realloc(choiceStack, size);
  if (addressOf(grown) === 0) return false;
  choiceStack = grown;
  choiceStackSize = size;
  return true;
}

/** Gives back the memory that one deep match took. @inline */
export function trimChoiceStack(): void {
  if (likely(choiceStackSize <= LARGEST_KEPT_STACK)) return;
  free(choiceStack);
  choiceStack = nullPointer;
  choiceStackSize = 0;
}

/** @inline */
export function choiceField(entry: int, field: EntryField): int {
  return load<int32>(choiceStack, entry + field);
}

/** Returns the new top. @inline */
export function pushChoice(top: int, step: int, position: int, limit: int): int {
  const entry = advance(choiceStack, top);
  store<int32>(entry, EntryField.Step, step);
  store<int32>(entry, EntryField.Position, position);
  store<int32>(entry, EntryField.Limit, limit);
  return top + ENTRY_SIZE;
}

/** Returns the new top. @inline */
export function writeMatchRegister(top: int, register: int, value: int): int {
  const next = pushChoice(top, ~register, matchRegister(register), 0);
  setMatchRegister(register, value);
  return next;
}

/** @inline */
export function hasRoomForChoice(top: int): boolean {
  return likely(top !== choiceStackSize) || growChoiceStack();
}

/** Drops the choices between two heights, but keeps what undoes writes. Returns the new top. */
export function dropChoices(height: int, top: int): int {
  let kept = height;
  for (let entry = height; entry < top; entry += ENTRY_SIZE) {
    if (choiceField(entry, EntryField.Step) >= 0) continue;
    store<int>(choiceStack, kept, load<int>(choiceStack, entry));
    kept += ENTRY_SIZE;
  }
  return kept;
}

/** Undoes the writes between two heights. */
export function undoWrites(height: int, top: int): void {
  for (let entry = top - ENTRY_SIZE; entry >= height; entry -= ENTRY_SIZE) {
    const step = choiceField(entry, EntryField.Step);
    if (step < 0) setMatchRegister(~step, choiceField(entry, EntryField.Position));
  }
}
