/** Turns runaway recursion into a RangeError, well before the stack's real end. */
import { SHADOW_STACK_SIZE, shadowStack, shadowTop, startFrames } from "../../heap/frames.ts";
import { KILOBYTE, MEGABYTE } from "../../heap/memory.ts";
import {
  addressOf,
  hasStackMaps,
  type int,
  type int32,
  isWasm,
  load,
  min,
  type Pointer,
  stackAddress,
  stackBytes,
  unlikely,
} from "../../system.ts";
import { throwRangeError } from "../core/errors.ts";

declare function getrlimit(resource: int32, limits: Pointer): int32;

const STACK_RESOURCE = 3;
const USUAL_STACK_SIZE = 8 * MEGABYTE;
const LARGEST_STACK_SIZE = 256 * MEGABYTE;
/** On WebAssembly, a shadow frame is about as large as the host's, whose stack may be just 1 MB. */
const SHADOW_DEPTH = isWasm ? 672 * KILOBYTE : SHADOW_STACK_SIZE - MEGABYTE;

export let stackLimit: int = 0;
let stackRoom: int = 0;

/** `base` is in the frame of the caller, which must keep no reference across a call. */
export function startStack(base: Pointer): void {
  startFrames(base);
  if (!isWasm) {
    const limits = stackBytes(16);
    const given = getrlimit(STACK_RESOURCE, limits) === 0 ? load<int>(limits, 0) : -1;
    const size = given < 0 ? USUAL_STACK_SIZE : min(given, LARGEST_STACK_SIZE);
    // Arguments and the environment may take a quarter, and code that does not check needs some.
    stackRoom = (size >> 1) + (size >> 3);
    stackLimit = addressOf(base) - stackRoom;
  }
}

/** @inline */
export function checkStack(): void {
  if (!isWasm && unlikely(addressOf(stackAddress()) < stackLimit)) throwStackOverflow();
  if (!hasStackMaps && unlikely(addressOf(shadowTop) > addressOf(shadowStack) + SHADOW_DEPTH)) {
    throwStackOverflow();
  }
}

/** Whether more than so many quarters of what recursion may take are in use. @inline */
export function isStackUsedPast(quarters: int): boolean {
  const mark = stackLimit + (stackRoom >> 2) * (4 - quarters);
  if (!isWasm && addressOf(stackAddress()) < mark) return true;
  const shadowMark = addressOf(shadowStack) + (SHADOW_DEPTH >> 2) * quarters;
  return !hasStackMaps && addressOf(shadowTop) > shadowMark;
}

/** @cold */
export function throwStackOverflow(): never {
  throwRangeError("Maximum call stack size exceeded");
}
