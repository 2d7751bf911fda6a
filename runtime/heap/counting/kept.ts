/** The few references that outlast their last use, and when each is let go. */
import { extraArguments } from "../../js/core/call.ts";
import { isStackUsedPast } from "../../js/start/stack.ts";
import { addressOf, bitsOf, type int, min, unlikely, type Value } from "../../system.ts";
import { ValueList } from "../cell.ts";
import { clearBytes } from "../memory.ts";
import { WORD, WordStack } from "../words.ts";
import { releaseWord, releaseWords, retainWord } from "./release.ts";

const RECENT_SHAPES = 256;

/** The words of `extraArguments` have counts, until they are written again or the turn ends. */
let extraArgumentCount: int = 0;
/**
 * The arguments of calls that took their callers' frames; see
 * src/opt/managed/counting/tail-calls.ts.
 */
const handedOver = new WordStack();
/** Or a loop that builds and drops one object at a time would make each shape anew. */
const recentShapes = new ValueList(RECENT_SHAPES);
let shapeCount: int = 0;

/** @inline */
export function noteExtraArgument(index: int): void {
  if (unlikely(index >= extraArgumentCount)) extraArgumentCount = index + 1;
}

export function noteTurnEnd(): void {
  releaseExtraArguments();
  if (!handedOver.isEmpty) releaseHandedOver();
}

export function releaseExtraArguments(): void {
  if (extraArgumentCount === 0) return;
  releaseWords(extraArguments, extraArgumentCount);
  clearBytes(addressOf(extraArguments), extraArgumentCount * WORD);
  extraArgumentCount = 0;
}

/**
 * Every call that was handed anything has ended by the time the stack is shallow.
 * @noinline @neverDrops
 */
export function needsTailCall(): boolean {
  if (unlikely(!handedOver.isEmpty) && !isStackUsedPast(1)) releaseHandedOver();
  return isStackUsedPast(2);
}

/** @noinline @neverDrops */
export function handOver(value: Value): void {
  retainWord(bitsOf(value));
  handedOver.push(bitsOf(value));
}

/** @noinline */
function releaseHandedOver(): void {
  while (!handedOver.isEmpty) releaseWord(handedOver.pop());
  handedOver.reset();
}

export function keepRecentShape(shape: Value): void {
  recentShapes[shapeCount++ & (RECENT_SHAPES - 1)] = shape;
}

/** A shape keeps its prototype alive, so this comes before each search for cycles. */
export function forgetRecentShapes(): void {
  for (let index = min(shapeCount, RECENT_SHAPES) - 1; index >= 0; index--) recentShapes[index] = 0;
  shapeCount = 0;
}
