/**
 * What the sources of Node's modules, in runtime/node, call in the runtime. There, a free name that
 * starts with `native` means the constant of that name, from this file or any other.
 */
import {
  addressOf,
  cString,
  type int,
  type int32,
  itemsOf,
  type Pointer,
  type Value,
} from "../../system.ts";
import { defineFunction } from "../core/declare.ts";
import { encodeUtf8 } from "../core/utf8.ts";
import { asyncContext, enterAsyncContext, startAsyncContexts } from "../promise/context.ts";
import { writeSnapshot } from "../snapshot/write.ts";
import { executablePath } from "../start/location.ts";
import { setPoller, setProcessHook } from "../timers/hooks.ts";
import { finishTurn, setTimerRunner } from "../timers/loop.ts";
import { isLoopAlive, runRound } from "../timers/queue.ts";
import { lastError } from "./system.ts";

declare function fopen(path: Pointer, mode: Pointer): Pointer;
declare function ferror(file: Pointer): int32;
declare function fclose(file: Pointer): int32;
declare function getpid(): int32;

export const nativeProcessId = defineFunction("processId", processId);
export const nativeWriteHeapSnapshot = defineFunction("writeHeapSnapshot", writeHeapSnapshot);

export const nativeExecutablePath = defineFunction("executablePath", executablePath);
export const nativeWatchFiles = defineFunction("watchFiles", watchFiles);
export const nativeWatchProcess = defineFunction("watchProcess", watchProcess);
export const nativeFinishTurn = defineFunction("finishTurn", finishTurn);
export const nativeIsLoopAlive = defineFunction("isLoopAlive", isLoopAlive);
export const nativeAsyncContext = defineFunction("asyncContext", asyncContext);
export const nativeEnterAsyncContext = defineFunction("enterAsyncContext", enterAsyncContext);
export const nativeStartAsyncContexts = defineFunction("startAsyncContexts", startAsyncContexts);

function processId(): int {
  return getpid();
}

/** Gives 0, or the system's error number: negated if the file could not even be opened. */
function writeHeapSnapshot(path: Value): int {
  const file = fopen(itemsOf(encodeUtf8(path as string, 1)), cString("w"));
  if (addressOf(file) === 0) return -lastError();
  writeSnapshot(file);
  const error = ferror(file) === 0 ? 0 : lastError();
  return fclose(file) === 0 ? error : lastError();
}

function watchFiles(poll: Value, isHeld: Value): void {
  setPoller(poll, isHeld === true);
  setTimerRunner(runRound);
}

function watchProcess(hook: Value): void {
  setProcessHook(hook);
}
