/** Where the event loop calls Node's modules: to wait for files, and to emit the events of `process`. */
import type { ValueList } from "../../heap/cell.ts";
import { type int, isLinked, linkedWith, type Value } from "../../system.ts";
import { call1, call3, callWithList } from "../core/call.ts";

/** Takes a time in milliseconds, or -1, and runs the callbacks of what is ready by then. */
let poller: Value;
/** Whether the program stays alive for a file. */
export let isPollerHeld: boolean = false;
let processHook: Value;

/** @noinline */
export function setPoller(poll: Value, isHeld: boolean): void {
  poller = poll;
  isPollerHeld = isHeld;
}

/** @inline */
export function hasPoller(): boolean {
  return isLinked(setPoller) && poller !== undefined;
}

export function pollFiles(milliseconds: int): void {
  call1(poller, undefined, milliseconds);
}

/** @noinline */
export function setProcessHook(hook: Value): void {
  processHook = hook;
}

/** Gives whether the event had a listener. @inline */
export function emitOnProcess(event: string, first: Value, second: Value): boolean {
  return isLinked(setProcessHook) && linkedWith(setProcessHook, callHook)(event, first, second);
}

function callHook(event: string, first: Value, second: Value): boolean {
  return processHook !== undefined && call3(processHook, undefined, event, first, second) === true;
}

/** For a callback of the loop's. If `process` handles what it throws, the loop goes on. */
export function runCallback(callback: Value, receiver: Value, values: ValueList): void {
  try {
    callWithList(callback, receiver, values);
  } catch (exception) {
    if (!emitOnProcess("uncaughtException", exception as Value, undefined)) throw exception;
  }
}
