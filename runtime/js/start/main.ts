/** A program from start to end: its modules, then its jobs and timers, then its exit status. */
import { Clock, readClock } from "../../heap/clock.ts";
import { finishManager } from "../../heap/manager.ts";
import { reportHeapStatistics } from "../../heap/statistics.ts";
import {
  type int,
  type int32,
  isLinked,
  linkedWith,
  nullPointer,
  type Pointer,
  stackAddress,
  type Value,
} from "../../system.ts";
import { inspectValue } from "../console/inspect.ts";
import { Inspector } from "../console/inspector.ts";
import { flushOutput, printErrorLine } from "../console/output.ts";
import { describeValue, raise } from "../core/errors.ts";
import { isString } from "../core/string.ts";
import { JSError } from "../error/error.ts";
import { hasUnsettledModule } from "../promise/jobs.ts";
import { emitOnProcess } from "../timers/hooks.ts";
import { runEventLoop } from "../timers/loop.ts";
import { startStack } from "./stack.ts";

/** The compiled program. @symbol js.main @throws @collects */
declare function runModules(): void;
declare function exit(status: int32): never;

/** Node's status when a module still awaits something that can never come. */
const UNSETTLED_STATUS = 13;
const FAILED_HANDLER_STATUS = 7;
export const NO_EXIT_CODE = -1;

export let startTime: int = 0;
export let programArguments: Pointer = nullPointer;
export let exitCode: int = NO_EXIT_CODE;

export function setExitCode(code: int): void {
  exitCode = code;
}

/** @export main */
export function startProgram(_count: int32, values: Pointer): int32 {
  startStack(stackAddress());
  startTime = readClock(Clock.Monotonic);
  programArguments = values;
  const status = runProgram();
  finishProgram(true);
  return status;
}

/** Whatever jobs and timers are left. */
export function exitProgram(): never {
  finishProgram(false);
  exit(exitCode === NO_EXIT_CODE ? 0 : exitCode);
}

/** `hasReturned` unless the program ends in the middle of a call. */
function finishProgram(hasReturned: boolean): void {
  flushOutput();
  reportHeapStatistics();
  finishManager(hasReturned);
}

/** @noinline */
function runProgram(): int {
  for (let hasBegun = false; ; hasBegun = true) {
    try {
      if (!hasBegun) runModules();
      runEventLoop();
      if (emitOnProcess("beforeExit", undefined, undefined)) continue;
      if (exitCode === NO_EXIT_CODE && hasUnsettledModule()) exitCode = UNSETTLED_STATUS;
      emitOnProcess("exit", undefined, undefined);
      return exitCode === NO_EXIT_CODE ? 0 : exitCode;
    } catch (exception) {
      if (isHandled(exception as Value)) continue;
      linkedWith(raise, reportUncaught)(exception as Value);
      return exitCode;
    }
  }
}

/** If it is not, the program is about to end. */
function isHandled(exception: Value): boolean {
  try {
    if (emitOnProcess("uncaughtException", exception, undefined)) return true;
    exitCode = 1;
    emitOnProcess("exit", undefined, undefined);
  } catch {
    exitCode = FAILED_HANDLER_STATUS;
  }
  return false;
}

export function reportUncaught(exception: Value): void {
  try {
    printErrorLine(`Uncaught ${describeUncaught(exception)}`);
  } catch {
    printErrorLine(`Uncaught ${describeValue(exception)}`);
  }
}

/** A program with no `throw` of its own need not carry the inspector for this alone. */
function describeUncaught(exception: Value): string {
  if (isString(exception)) return exception;
  if (isLinked(Inspector)) return linkedWith(Inspector, inspectValue)(exception);
  const stack = exception instanceof JSError ? exception.get("stack", exception) : undefined;
  return isString(stack) ? stack : describeValue(exception);
}
