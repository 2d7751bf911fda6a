/** An error is shown as its stack, put right where that misnames its class or repeats its cause's. */
import { type int, min, reinterpret, type Value } from "../../system.ts";
import { inheritsFrom } from "../core/compare.ts";
import { toBoolean, toText } from "../core/convert.ts";
import type { Key } from "../core/key.ts";
import { List } from "../core/list.ts";
import { JSObject } from "../core/object.ts";
import { isArray } from "../core/properties.ts";
import { ErrorPrototype } from "../core/prototypes.ts";
import { isString, stringsEqual, substring } from "../core/string.ts";
import { describeError, JSError } from "../error/error.ts";
import { hasTextAt, indexOfText } from "../string/search.ts";
import { isOneOf } from "../unicode/characters.ts";
import type { Inspector } from "./inspector.ts";
import { displayText, type Outline } from "./outline.ts";
import { Style } from "./style.ts";
import { containsText, indentLines, joinTexts, splitLines } from "./text.ts";

const FRAME_START = "\n    at";
/** Fewer frames than this in common with the cause are not worth leaving out. */
const FEWEST_SHARED_FRAMES = 4;

export function isErrorLike(value: Value): boolean {
  return (
    value instanceof JSError || (value instanceof JSObject && inheritsFrom(value, ErrorPrototype))
  );
}

/** Also adjusts the outline's keys. */
export function inspectError(inspector: Inspector, outline: Outline): string {
  const error = outline.object;
  const name = displayText(error.get("name", error) ?? "Error");
  let stack = stackOf(error);
  if (!inspector.showHidden) dropRepeatedKeys(outline, stack);
  if (error.has("cause") && outline.keys.indexOf("cause") < 0) outline.keys.push("cause");
  if (isArray(error.get("errors", error)) && outline.keys.indexOf("errors") < 0) {
    outline.keys.push("errors");
  }
  stack = withClassName(outline, stack, name);

  // A message may itself hold what looks like a frame.
  const message = error.get("message", error);
  const messageStart = isString(message) ? indexOfText(stack, message, 0) : -1;
  const messageEnd = isString(message) && messageStart > 0 ? messageStart + message.length : 0;
  const headEnd = indexOfText(stack, FRAME_START, messageEnd);
  if (headEnd < 0) return indentLines(`[${stack}]`, inspector.indentation);
  const frames = withoutCauseFrames(inspector, error, framesAfter(stack, headEnd));
  const text = substring(stack, 0, headEnd + 1) + joinTexts(frames, "\n");
  return indentLines(text, inspector.indentation);
}

function stackOf(error: JSObject): string {
  const stack = error.get("stack", error);
  return toBoolean(stack) ? displayText(stack) : describeError(error);
}

function framesAfter(stack: string, headEnd: int): List<string> {
  return splitLines(substring(stack, headEnd + 1, stack.length));
}

/** Leaves out the properties that the stack shows already. */
function dropRepeatedKeys(outline: Outline, stack: string): void {
  const error = outline.object;
  const kept = new List<Key>();
  for (const key of outline.keys.finish()) {
    const isInStack = key === "name" || key === "message" || key === "stack";
    if (!isInStack || !containsText(stack, toText(error.get(key, error)))) kept.push(key);
  }
  outline.keys = kept;
}

/** A subclass that sets no `name` has a stack that starts with its parent's. */
function withClassName(outline: Outline, stack: string, name: string): string {
  const length = headingLength(stack);
  const heading = substring(stack, 0, length);
  const isUsual = heading === name && length >= 5 && hasTextAt(name, length - 5, "Error");
  if (outline.className !== undefined && !isUsual) return stack;
  const title = outline.title(length > 0 ? heading : "Error");
  if (title === name) return stack;
  const rest = substring(stack, length, stack.length);
  return containsText(title, name) ? title + rest : `${title} [${name}]${rest}`;
}

/** The length of the name with which a stack starts. */
function headingLength(stack: string): int {
  let length = 0;
  while (length < stack.length && !isOneOf(stack.charCodeAt(length), ":\n")) length++;
  return length;
}

function causeIfReadable(error: JSObject): Value {
  try {
    return error.get("cause", error);
  } catch {
    return undefined;
  }
}

function withoutCauseFrames(
  inspector: Inspector,
  error: JSObject,
  frames: List<string>,
): List<string> {
  const cause = causeIfReadable(error);
  if (!isErrorLike(cause)) return frames;
  const stack = stackOf(reinterpret<JSObject>(cause));
  const headEnd = indexOfText(stack, FRAME_START, 0);
  if (headEnd < 0) return frames;
  const causeFrames = framesAfter(stack, headEnd);
  for (let start = 0; start < frames.length; start++) {
    const shared = sharedFrameCount(frames, start, causeFrames);
    if (shared < FEWEST_SHARED_FRAMES) continue;
    const note = `    ... ${shared - 2} lines matching cause stack trace ...`;
    const kept = new List<string>();
    for (let index = 0; index < frames.length; index++) {
      if (index <= start || index >= start + shared - 1) kept.push(frames.at(index));
      if (index === start) kept.push(inspector.paint(note, Style.Undefined));
    }
    return kept;
  }
  return frames;
}

/** How many frames from `start` on are the same as the others from where that frame first is. */
function sharedFrameCount(frames: List<string>, start: int, others: List<string>): int {
  let first = 0;
  while (first < others.length && !stringsEqual(others.at(first), frames.at(start))) first++;
  const most = min(frames.length - start, others.length - first);
  let count = 0;
  while (count < most && stringsEqual(frames.at(start + count), others.at(first + count))) count++;
  return count;
}
